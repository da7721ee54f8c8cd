/* The pictures that svg.c chooses from, each drawn below the canvas's title, and the part of S and
** G that they have room for. */
#ifndef VS_RENDER_SVG_PICTURES_H
#define VS_RENDER_SVG_PICTURES_H

#include "render/svg_canvas.h"

#define VS_SVG_MOST_MEMBERS 6

/* The first members of S or of G. */
typedef struct {
  vs_predicate members[VS_SVG_MOST_MEMBERS];
  size_t count;
  size_t left_out;
  bool counted; /* false if more are left out than that */
} vs_svg_side;

/* The next member of a listing, which may be NULL. It lasts as long as `pool`. */
bool vs_svg_next_member(vs_listing *listing, vs_pool *pool, vs_member *member);

/* Fills in S and G, from `pool`. The family must have a boundary. Before the first positive, S is
** the empty concept. */
void vs_svg_boundary(vs_model *model, vs_pool *pool, vs_svg_side sides[2]);

/* Says how many members are left out of the side called `name`. */
const char *vs_svg_left_out(vs_pool *pool, const vs_svg_side *side, char name);

void vs_svg_lattice(vs_canvas *canvas, vs_model *model);
void vs_svg_collapse(vs_canvas *canvas, vs_model *model);
void vs_svg_rules(vs_canvas *canvas, vs_model *model);
void vs_svg_scene(vs_canvas *canvas, vs_model *model);

#endif
