/* The rectangles of a plot: S, G and some hypotheses between them, or rules. */
#ifndef VS_RENDER_SVG_REGIONS_H
#define VS_RENDER_SVG_REGIONS_H

#include "render/svg/axis.h"
#include "render/svg/pictures.h"

#define VS_SVG_MOST_BETWEEN 4
#define VS_SVG_MOST_REGIONS (2 * VS_SVG_MOST_MEMBERS + VS_SVG_MOST_BETWEEN)

typedef enum {
  VS_REGION_S,
  VS_REGION_G,
  VS_REGION_BETWEEN,
  VS_REGION_JOIN, /* of the witnesses of a conflict */
  VS_REGION_YES,
  VS_REGION_NO,
  VS_REGION_CLASS,
} vs_region_role;

typedef struct {
  vs_region_role role;
  vs_predicate conjunction;
  const vs_test *tests[2]; /* on each axis, or NULL */
  const char *name;        /* empty for those between S and G */
  const char *colour, *dashes;
  const vs_value *class; /* that it predicts, or NULL */
  bool partial;          /* it also has conditions on other columns */
  vs_box box;            /* its first rectangle, once it is drawn */
  vs_box tag;            /* where its name stands */
} vs_region;

/* Starts zeroed but for the first three members. The canvas's pool owns all pointers. */
typedef struct {
  vs_canvas *canvas;
  const size_t *columns; /* of the schema: across, then up */
  vs_buffer *note;       /* takes a sentence on any that there is no room for */
  vs_region regions[VS_SVG_MOST_REGIONS];
  size_t count;
} vs_svg_regions;

/* Adds a region, named by a prefix and a number unless that is zero. Returns false, and leaves it
** out, if it has conditions but none on the axes. */
bool vs_svg_regions_add(vs_svg_regions *regions, vs_region_role role, vs_predicate conjunction,
                        const char *prefix, size_t number);

/* Adds S and G, or the rules. */
void vs_svg_regions_add_model(vs_svg_regions *regions, vs_model *model);

/* Adds some hypotheses that lie between the S and G of an exact model. */
void vs_svg_regions_add_between(vs_svg_regions *regions, const vs_svg_axis axes[2]);

/* The bounds that the regions have on one axis. */
vs_span vs_svg_regions_span(const vs_svg_regions *regions, int axis);

void vs_svg_regions_draw(vs_svg_regions *regions, const vs_svg_axis axes[2], vs_box frame);

/* How many rows a tag would hide in a box. */
typedef uint64_t (*vs_rows_under)(const void *detail, vs_box box);

/* Draws each name astride an edge that only its own rectangle has, where it hides least. */
void vs_svg_regions_draw_tags(vs_svg_regions *regions, vs_box frame, vs_rows_under rows_under,
                              const void *detail);

/* Says what each region is, in `cells` from a point down. Returns the y below. */
int vs_svg_regions_draw_legend(const vs_svg_regions *regions, vs_point at, int cells);

#endif
