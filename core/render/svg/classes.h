/* How a picture tells classes apart: each of the commonest has a colour and a shape of its own. */
#ifndef VS_RENDER_SVG_CLASSES_H
#define VS_RENDER_SVG_CLASSES_H

#include "families/classes/concept.h"
#include "render/svg/canvas.h"

/* Styles are numbered from 0. This one, the last, is for all other classes. */
#define VS_SVG_OTHER_CLASSES 6

/* The style of each class, and then of one that the model lacks. NULL on failure. */
uint8_t *vs_svg_class_styles(vs_pool *pool, const vs_classes_concept *learnt);

const char *vs_svg_class_colour(int style);
void vs_svg_class_mark(vs_canvas *canvas, vs_point at, int style, int radius);

/* A class's name between two texts, from the canvas's pool. */
const char *vs_svg_class_words(vs_canvas *canvas, const char *before, const vs_value *class,
                               const char *after);

#endif
