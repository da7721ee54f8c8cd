/* An axis of a plot. Numbers and dates lie on a scale. Other values have a band each, as does
** missing; if there are too many, the rarest share one.
**
** Positions are pixels from the axis's start, which is the left or the bottom. */
#ifndef VS_RENDER_SVG_AXIS_H
#define VS_RENDER_SVG_AXIS_H

#include "language/examples.h"
#include "render/svg/canvas.h"

#define VS_SVG_AXIS_LONGEST 560
#define VS_SVG_AXIS_MOST_BANDS 24
#define VS_SVG_AXIS_MOST_TICKS (VS_SVG_AXIS_MOST_BANDS + 12)

typedef struct {
  int from, to;
} vs_stretch;

/* The canvas's pool owns the arrays. */
typedef struct {
  const vs_column *column;
  const vs_example_column *cells;
  int length;
  int scale_length; /* zero if there are only bands, which otherwise follow the scale */
  double low, high; /* of the scale */
  bool fractional;  /* some number on it is not whole */
  int marks[VS_SVG_AXIS_LONGEST]; /* by position on the scale: where its rows are drawn */
  vs_dictionary banded;           /* the values that are not on the scale */
  uint8_t *band;                  /* by their code */
  int band_count;
  bool crowded; /* the last band is shared */
  struct {
    int at;
    const char *label;
  } ticks[VS_SVG_AXIS_MOST_TICKS];
  int tick_count;
} vs_svg_axis;

/* Fits an axis, which starts zeroed but for its first three members, to `rows` cells. A scale also
** takes in the numbers of `bounds`. */
bool vs_svg_axis_fit(vs_canvas *canvas, vs_svg_axis *axis, bool scaled, size_t rows,
                     vs_span bounds);

/* Lets rows that lie within `bin` pixels on the scale share a place, midway between the outermost,
** so that a value with no near neighbours stays where it is. Returns the least distance between two
** places or bands. */
int vs_svg_axis_gather(vs_svg_axis *axis, vs_context *context, size_t rows, int bin);

/* The place of a row's value, below `length`. In a band it is in one of three lanes, -1, 0 or 1, so
** that labels do not hide each other. */
int vs_svg_axis_place(const vs_svg_axis *axis, vs_value value, int lane);

#define VS_SVG_AXIS_LANE 14 /* the most pixels from one to the next */

/* Writes the stretches in which a test holds, and returns how many. A NULL test holds anywhere. */
int vs_svg_axis_stretches(const vs_svg_axis *axis, const vs_test *test,
                          vs_stretch stretches[VS_SVG_AXIS_MOST_BANDS]);

#endif
