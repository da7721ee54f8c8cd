#include "render/svg/classes.h"

#include "render/text/classes.h"

uint8_t *vs_svg_class_styles(vs_pool *pool, const vs_classes_concept *learnt) {
  const size_t count = learnt->class_count;
  uint8_t *styles = VS_NEW(pool, uint8_t, count + 1);
  if (!styles) return NULL;
  memset(styles, VS_SVG_OTHER_CLASSES, count + 1);
  for (size_t style = 0; style < VS_MIN(count, VS_SVG_OTHER_CLASSES); style++) {
    size_t commonest = count;
    for (size_t c = 0; c < count; c++)
      if (styles[c] == VS_SVG_OTHER_CLASSES &&
          (commonest == count || learnt->totals[c] > learnt->totals[commonest]))
        commonest = c;
    styles[commonest] = (uint8_t)style;
  }
  return styles;
}

const char *vs_svg_class_colour(int style) {
  static const char *const colours[] = {VS_SVG_BLUE,   VS_SVG_VERMILION, VS_SVG_GREEN,
                                        VS_SVG_PURPLE, VS_SVG_ORANGE,    VS_SVG_SKY,
                                        VS_SVG_GREY};
  return colours[style];
}

/* The shapes are hollow, so that several can share a place. */
void vs_svg_class_mark(vs_canvas *canvas, vs_point at, int style, int radius) {
  vs_buffer *body = &canvas->body;
  const int r = radius, d = 2 * radius;
  vs_putf(body, "<path d='M%d %d", at.x, at.y);
  switch (style) {
  case 0: vs_putf(body, "m%d 0h%dm%d %dv%d", -r, d, -r, -r, d); break;
  case 1: vs_putf(body, "m%d 0a%d %d 0 0 0 %d 0a%d %d 0 0 0 %d 0", -r, r, r, d, r, r, -d); break;
  case 2: vs_putf(body, "m0 %dl%d %dh%dz", -r, r, d, -d); break;
  case 3: vs_putf(body, "m%d %dh%dv%dh%dz", -r, -r, d, d, -d); break;
  case 4: vs_putf(body, "m0 %dl%d %d %d %d %d %dz", -r, r, r, -r, r, -r, -r); break;
  case 5: vs_putf(body, "m0 %dl%d %dh%dz", r, r, -d, -d); break;
  default: vs_putf(body, "m%d %dl%d %dm0 %dl%d %d", -r, -r, d, d, -d, -d, d);
  }
  vs_putf(body, "' fill='none' stroke='%s' stroke-width='2'/>\n", vs_svg_class_colour(style));
}

const char *vs_svg_class_words(vs_canvas *canvas, const char *before, const vs_value *class,
                               const char *after) {
  vs_buffer words = vs_buffer_in(canvas->pool);
  vs_put(&words, before);
  vs_say_class(&words, class);
  vs_put(&words, after);
  return vs_svg_string(&words);
}
