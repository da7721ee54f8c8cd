/* Pictures of models, as vs_svg() returns them. Scratch comes from the buffer's pool. */
#ifndef VS_RENDER_SVG_SVG_H
#define VS_RENDER_SVG_SVG_H

#include "model/model.h"

/* The picture that suits the model: its lattice, its rules, its scene, or why it collapsed. */
void vs_put_svg(vs_buffer *buffer, vs_model *model);

/* Rows to draw on two of a model's columns. The table's pool owns them. */
typedef struct {
  size_t columns[2]; /* of the model's schema: across, then up */
  vs_examples
      rows; /* those two values, canonical, and the label: 1, 0, a class's index or missing */
  /* For a collapsed model, if they are to be had: the labelled rows in all its columns. */
  vs_examples examples;
} vs_plot;

/* Draws the rows under the rectangles of S and G, or of the rules, and marks those that made
** the space collapse. The model's instances must be rows. */
void vs_put_svg_plot(vs_buffer *buffer, vs_model *model, const vs_plot *plot);

#endif
