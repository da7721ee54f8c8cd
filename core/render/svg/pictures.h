/* The pictures that svg.c chooses from, each drawn below the canvas's title, and the part of S and
** G that they have room for. */
#ifndef VS_RENDER_SVG_PICTURES_H
#define VS_RENDER_SVG_PICTURES_H

#include "render/svg/canvas.h"

#define VS_SVG_MOST_MEMBERS 6

/* The first members of S or of G. */
typedef struct {
  vs_predicate members[VS_SVG_MOST_MEMBERS];
  size_t count;
  size_t left_out;
  bool counted; /* false if more are left out than that */
} vs_svg_side;

/* Fills in S and G, from `pool`. The family must have a boundary. Before the first positive, S is
** the empty concept. */
void vs_svg_boundary(vs_model *model, vs_pool *pool, vs_svg_side sides[2]);

void vs_svg_lattice(vs_canvas *canvas, vs_model *model);
void vs_svg_collapse(vs_canvas *canvas, vs_model *model);
void vs_svg_rules(vs_canvas *canvas, vs_model *model);
void vs_svg_scene(vs_canvas *canvas, vs_model *model);

#endif
