#include "render/svg/canvas.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"
#include "language/literal.h"
#include "model/classes.h"
#include "render/text/notes.h"
#include "render/text/wording.h"

#define CANVAS_PARAGRAPH_LINES 8

typedef struct {
  uint32_t code; /* VS_REPLACEMENT_CHARACTER for what XML forbids, and for what is not UTF-8 */
  int bytes, cells;
} canvas_character;

static bool canvas_is_wide(uint32_t code) {
  return (code >= 0x1100 && code < 0x1160) || (code >= 0x2e80 && code < 0xd800) ||
         (code >= 0xf900 && code < 0xfb00) || (code >= 0xfe30 && code < 0xff61) || code > 0xffff;
}

/* Decodes the first character of a C string that is not empty. */
static canvas_character canvas_decode(const char *text) {
  if (vs_is_space(*text)) return (canvas_character){' ', 1, 1};
  const char *at = text, *end = text + 1;
  while (end < text + 4 && *end) end++;
  int32_t decoded = vs_utf8_decode(&at, end);
  uint32_t code = (uint32_t)decoded;
  int bytes = (int)(at - text);
  bool allowed = vs_is_printable(decoded) && (code | 1) != 0xffff;
  if (!allowed) code = VS_REPLACEMENT_CHARACTER;
  return (canvas_character){code, bytes, 1 + canvas_is_wide(code)};
}

/* The end of as much text as fits in `most` cells, and the cells that it takes. */
static const char *canvas_fit(const char *text, int most, int *cells) {
  for (*cells = 0; *text;) {
    canvas_character character = canvas_decode(text);
    if (*cells + character.cells > most) break;
    *cells += character.cells;
    text += character.bytes;
  }
  return text;
}

static void canvas_escape(vs_buffer *buffer, const char *text, const char *end) {
  while (text < end) {
    canvas_character character = canvas_decode(text);
    switch (character.code) {
    case '<': vs_put(buffer, "&lt;"); break;
    case '>': vs_put(buffer, "&gt;"); break;
    case '&': vs_put(buffer, "&amp;"); break;
    case ' ': vs_put(buffer, " "); break;
    case VS_REPLACEMENT_CHARACTER: vs_put(buffer, "&#xfffd;"); break;
    default: vs_put_bytes(buffer, text, (size_t)character.bytes);
    }
    text += character.bytes;
  }
}

void vs_svg_reach(vs_canvas *canvas, int x, int y) {
  canvas->right = VS_MAX(canvas->right, x);
  canvas->bottom = VS_MAX(canvas->bottom, y);
}

/* Monospaced fonts are at most 0.61 of their size wide, and this one is 12 pixels. */
static int canvas_pixels(int cells) {
  return (cells * 73 + 9) / 10;
}

int vs_svg_width(const char *text, int most) {
  int cells;
  return canvas_pixels(*canvas_fit(text, most, &cells) ? most : cells);
}

static void canvas_text(vs_canvas *canvas, int x, int y, const char *style, const char *text,
                        const char *end, bool cut) {
  vs_putf(&canvas->body, "<text x='%d' y='%d'%s%s>", x, y + 12, *style ? " " : "", style);
  canvas_escape(&canvas->body, text, end);
  vs_put(&canvas->body, cut ? "&#x2026;</text>\n" : "</text>\n");
}

void vs_svg_text(vs_canvas *canvas, int x, int y, const char *style, const char *text, int most) {
  int cells, width = vs_svg_width(text, most);
  bool cut = *canvas_fit(text, most, &cells);
  canvas_text(canvas, x, y, style, text, canvas_fit(text, most - cut, &cells), cut);
  if (strstr(style, "text-anchor")) width = strstr(style, VS_SVG_CENTRED) ? width / 2 : 0;
  vs_svg_reach(canvas, x + width, y + VS_SVG_LINE);
}

int vs_svg_paragraph(vs_canvas *canvas, int x, int y, const char *style, const char *text,
                     int cells) {
  for (int line = 1;; line++, y += VS_SVG_LINE) {
    int used;
    const char *end = canvas_fit(text, cells, &used), *space = end;
    if (!*end || line == CANVAS_PARAGRAPH_LINES) break;
    while (space > text && *space != ' ') space--;
    if (space > text) end = space;
    canvas_text(canvas, x, y, style, text, end, false);
    vs_svg_reach(canvas, x + canvas_pixels(used), y);
    text = end + (*end == ' ');
  }
  vs_svg_text(canvas, x, y, style, text, cells);
  return y + VS_SVG_LINE;
}

void vs_svg_note(vs_canvas *canvas, const char *text) {
  vs_svg_paragraph(canvas, VS_SVG_MARGIN, canvas->bottom + 12, VS_SVG_NOTE, text,
                   VS_SVG_PAGE_CELLS);
}

const char *vs_svg_string(vs_buffer *text) {
  for (size_t i = 0; i < text->size; i++)
    if (!text->bytes[i]) text->bytes[i] = 1;
  return vs_buffer_text(text);
}

const char *vs_svg_format(vs_canvas *canvas, const char *format, ...) {
  char room[201];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(room, sizeof room, format, arguments);
  va_end(arguments);
  const char *text = vs_copy(canvas->pool, room, strlen(room));
  return text ? text : "";
}

const char *vs_svg_words(vs_canvas *canvas, const vs_predicate *predicate) {
  vs_buffer text = vs_buffer_in(canvas->pool);
  vs_say_predicate(&text, canvas->schema, predicate);
  return vs_svg_string(&text);
}

void vs_svg_rectangle(vs_canvas *canvas, vs_box box, const char *style) {
  vs_putf(&canvas->body, "<rect x='%d' y='%d' width='%d' height='%d' %s/>\n", box.x, box.y,
          box.width, box.height, style);
  vs_svg_reach(canvas, box.x + box.width, box.y + box.height);
}

void vs_svg_line(vs_canvas *canvas, int x1, int y1, int x2, int y2, const char *style) {
  vs_putf(&canvas->body, "<line x1='%d' y1='%d' x2='%d' y2='%d' %s/>\n", x1, y1, x2, y2, style);
  vs_svg_reach(canvas, VS_MAX(x1, x2), VS_MAX(y1, y2));
}

vs_point vs_svg_arrowhead(vs_canvas *canvas, vs_point from, vs_point tip, const char *colour) {
  double dx = tip.x - from.x, dy = tip.y - from.y, length = VS_MAX(sqrt(dx * dx + dy * dy), 1);
  int back_x = (int)lround(11 * dx / length), back_y = (int)lround(11 * dy / length);
  int side_x = (int)lround(5 * dy / length), side_y = (int)lround(-5 * dx / length);
  vs_putf(&canvas->body, "<path d='M%d %dl%d %d %d %dz' fill='%s'/>\n", tip.x, tip.y,
          side_x - back_x, side_y - back_y, -2 * side_x, -2 * side_y, colour);
  return (vs_point){tip.x - back_x, tip.y - back_y};
}

vs_canvas vs_svg_begin(vs_pool *pool, const vs_model *model, const char *title) {
  const vs_schema *schema = &model->schema;
  vs_canvas canvas = {pool, schema, vs_buffer_in(pool), title};
  vs_buffer counts = vs_buffer_in(pool);
  bool learnt = !model->family->is_given;
  vs_put(&counts, learnt ? "Learnt from " : "A given hypothesis");
  if (vs_model_classes(model)) {
    vs_say_count(&counts, schema->negatives, "example in ", "examples in ");
    vs_say_count(&counts, vs_model_classes(model)->class_count, "class", "classes");
  } else if (learnt) {
    vs_say_count(&counts, schema->positives, "positive and ", "positive and ");
    vs_say_count(&counts, schema->negatives, "negative example", "negative examples");
  }
  const vs_label *label = &model->provenance.label;
  if (label->column) vs_put(&counts, " of ");
  if (label->comparison) {
    vs_say_label(&counts, label);
  } else if (label->column) {
    vs_put_name(&counts, label->column);
    if (label->value.type) vs_put(&counts, " = ");
    if (label->value.type) vs_put_literal(&counts, &label->value);
  }
  vs_svg_text(&canvas, VS_SVG_MARGIN, VS_SVG_MARGIN, VS_SVG_BOLD " font-size='18'", title,
              VS_SVG_PAGE_CELLS);
  vs_svg_reach(&canvas, VS_SVG_MARGIN + vs_svg_width(title, VS_SVG_PAGE_CELLS) * 3 / 2, 0);
  vs_svg_text(&canvas, VS_SVG_MARGIN, canvas.bottom + 6, VS_SVG_NOTE, vs_svg_string(&counts),
              VS_SVG_PAGE_CELLS);
  return canvas;
}

void vs_svg_finish(vs_canvas *canvas, vs_buffer *buffer) {
  int width = canvas->right + VS_SVG_MARGIN, height = canvas->bottom + VS_SVG_MARGIN, cells;
  vs_putf(buffer,
          "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
          "role='img' font-family='Menlo, DejaVu Sans Mono, Consolas, monospace' font-size='12' "
          "fill='" VS_SVG_INK "'>\n<title>",
          width, height, width, height);
  canvas_escape(buffer, canvas->title, canvas_fit(canvas->title, 2 * VS_SVG_PAGE_CELLS, &cells));
  vs_putf(buffer, "</title>\n<rect width='%d' height='%d' fill='white'/>\n", width, height);
  vs_put_bytes(buffer, canvas->body.bytes, canvas->body.size);
  vs_put(buffer, "</svg>");
}
