/* Drawing in SVG, for the other svg_ files: shapes, and text that is measured and escaped.
**
** Positions are whole pixels, and the picture grows to hold what is drawn. It has no ids and no
** style sheet, so several can stand in one HTML page. Users' text is set in a monospaced font,
** whose width is known without the font; it is counted in cells. */
#ifndef VS_RENDER_SVG_CANVAS_H
#define VS_RENDER_SVG_CANVAS_H

#include "model/model.h"

/* From Okabe and Ito's palette for colour-blind readers. A shape or a word always goes with
** them. */
#define VS_SVG_BLUE "#0072b2"
#define VS_SVG_VERMILION "#d55e00"
#define VS_SVG_GREEN "#009e73"
#define VS_SVG_PURPLE "#cc79a7"
#define VS_SVG_ORANGE "#e69f00"
#define VS_SVG_SKY "#56b4e9"
#define VS_SVG_INK "#222222"
#define VS_SVG_GREY "#666666"

#define VS_SVG_MARGIN 20
#define VS_SVG_LINE 16       /* the height of a line of text */
#define VS_SVG_PAGE_CELLS 88 /* of a line of prose */

/* Styles are SVG attributes. */
#define VS_SVG_NOTE "fill='" VS_SVG_GREY "'"
#define VS_SVG_BOLD "font-weight='bold'"
#define VS_SVG_CENTRED "text-anchor='middle'"
#define VS_SVG_THIN "stroke='" VS_SVG_GREY "'"
#define VS_SVG_DASHED "stroke-dasharray='6 4'"
#define VS_SVG_S_STYLE "stroke='" VS_SVG_BLUE "' stroke-width='2' fill='#e0eef6'"
#define VS_SVG_G_STYLE "stroke='" VS_SVG_GREEN "' stroke-width='2' fill='#e8f6f2' " VS_SVG_DASHED
#define VS_SVG_PLAIN_STYLE VS_SVG_THIN " fill='white'"

typedef struct {
  int x, y, width, height;
} vs_box;

typedef struct {
  int x, y;
} vs_point;

/* Whether two boxes come within `gap` pixels of each other. */
VS_INLINE bool vs_boxes_meet(vs_box a, vs_box b, int gap) {
  return a.x < b.x + b.width + gap && b.x < a.x + a.width + gap && a.y < b.y + b.height + gap &&
         b.y < a.y + a.height + gap;
}

/* The pool owns both buffers. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_buffer body;
  const char *title;
  int right, bottom; /* of all that has been drawn */
} vs_canvas;

/* Starts a picture with its title, over a line that counts the examples. */
vs_canvas vs_svg_begin(vs_pool *pool, const vs_model *model, const char *title);
void vs_svg_finish(vs_canvas *canvas, vs_buffer *buffer);

/* What a buffer holds, as a C string in which a NUL has become another control character. */
const char *vs_svg_string(vs_buffer *text);
/* A label or a style of up to 200 bytes, from the canvas's pool. Not for users' text. */
const char *vs_svg_format(vs_canvas *canvas, const char *format, ...) VS_PRINTF(2);
/* A predicate in words, from the canvas's pool. */
const char *vs_svg_words(vs_canvas *canvas, const vs_predicate *predicate);

/* The width in pixels of text that is cut short at `most` cells. */
int vs_svg_width(const char *text, int most);

/* One line, cut short at `most` cells, whose top is at `y`. Any bytes are safe. */
void vs_svg_text(vs_canvas *canvas, int x, int y, const char *style, const char *text, int most);

/* Text wrapped at `cells`, and cut short after a few lines. Returns the y below it. */
int vs_svg_paragraph(vs_canvas *canvas, int x, int y, const char *style, const char *text,
                     int cells);

/* A paragraph below all that has been drawn. */
void vs_svg_note(vs_canvas *canvas, const char *text);

void vs_svg_rectangle(vs_canvas *canvas, vs_box box, const char *style);
void vs_svg_line(vs_canvas *canvas, int x1, int y1, int x2, int y2, const char *style);
/* The head of an arrow that comes from a point. Returns where the arrow's line should stop. */
vs_point vs_svg_arrowhead(vs_canvas *canvas, vs_point from, vs_point tip, const char *colour);

/* Grows the picture to hold a point. */
void vs_svg_reach(vs_canvas *canvas, int x, int y);

#endif
