/* A scene's description. Each part heads a column, and each link is an arrow between two columns on
** a row of its own, so that no labels can overlap, however the parts are linked. */
#include "language/wording.h"
#include "render/svg/pictures.h"

#define DIAGRAM_MOST_PARTS 16
#define DIAGRAM_MOST_LINKS 80
#define DIAGRAM_CELLS 40
#define DIAGRAM_ROW 34

typedef struct {
  vs_canvas *canvas;
  const char *parts[DIAGRAM_MOST_PARTS];
  size_t part_count;
  const vs_link *links[DIAGRAM_MOST_LINKS];
  size_t link_count;
  int spacing; /* of the columns */
} diagram_layout;

static bool diagram_is_type(const vs_link *link) {
  return vs_same_name(link->relation, "isa");
}

/* The part's column, which is new if need be. SIZE_MAX if there is no room. */
static size_t diagram_column(diagram_layout *layout, const char *part) {
  for (size_t i = 0; i < layout->part_count; i++)
    if (!strcmp(layout->parts[i], part)) return i;
  if (layout->part_count == DIAGRAM_MOST_PARTS) return SIZE_MAX;
  layout->parts[layout->part_count] = part;
  return layout->part_count++;
}

static int diagram_x(diagram_layout *layout, const char *part) {
  return VS_SVG_MARGIN + (int)diagram_column(layout, part) * layout->spacing + layout->spacing / 2;
}

static const char *diagram_label(vs_canvas *canvas, const vs_link *link) {
  static const char *const emphases[] = {"", "must: ", "must not: "};
  vs_buffer text = vs_buffer_in(canvas->pool);
  vs_putf(&text, "%s%s", emphases[link->emphasis], link->relation);
  if (diagram_is_type(link)) vs_putf(&text, " %s", link->object);
  return vs_svg_string(&text);
}

/* Draws a part's name over its types. */
static void diagram_draw_part(diagram_layout *layout, const char *part, vs_box box) {
  vs_canvas *canvas = layout->canvas;
  int x = diagram_x(layout, part), y = box.y + 6;
  box.x = x - box.width / 2;
  vs_svg_rectangle(canvas, box, VS_SVG_PLAIN_STYLE);
  vs_svg_text(canvas, x, y, VS_SVG_CENTRED " " VS_SVG_BOLD, part, DIAGRAM_CELLS);
  for (size_t i = 0; i < layout->link_count; i++) {
    const vs_link *link = layout->links[i];
    if (!diagram_is_type(link) || strcmp(link->subject, part) != 0) continue;
    y += VS_SVG_LINE;
    vs_svg_text(canvas, x, y, VS_SVG_CENTRED, diagram_label(canvas, link), DIAGRAM_CELLS);
  }
}

static void diagram_draw_link(diagram_layout *layout, const vs_link *link, int y) {
  static const char *const colours[] = {VS_SVG_GREY, VS_SVG_BLUE, VS_SVG_VERMILION};
  static const char *const styles[] = {"", "stroke-width='3'", ("stroke-width='2' " VS_SVG_DASHED)};
  vs_canvas *canvas = layout->canvas;
  int from = diagram_x(layout, link->subject), to = diagram_x(layout, link->object);
  const char *colour = colours[link->emphasis], *style = styles[link->emphasis];
  vs_svg_text(canvas, VS_MIN(from, to) + 12, y - VS_SVG_LINE - 2, "", diagram_label(canvas, link),
              DIAGRAM_CELLS);
  if (from == to) { /* a link from a part to itself goes out and comes back */
    vs_svg_arrow(canvas, from, y, from + 40, y, colour, style);
    from += 40;
    y += 7;
  }
  vs_svg_arrow(canvas, from, y, to, y, colour, style);
}

/* Takes the links that there is room for. Returns the most types that any part has. */
static int diagram_gather(diagram_layout *layout, const vs_predicate *description) {
  int types[DIAGRAM_MOST_PARTS] = {0}, most = 0, widest = 60;
  for (size_t i = 0; i < description->count && layout->link_count < DIAGRAM_MOST_LINKS; i++) {
    const vs_link *link = &description->children[i].link;
    size_t subject = diagram_column(layout, link->subject);
    if (subject == SIZE_MAX) continue;
    if (diagram_is_type(link))
      types[subject]++;
    else if (diagram_column(layout, link->object) == SIZE_MAX)
      continue;
    layout->links[layout->link_count++] = link;
    most = VS_MAX(most, types[subject]);
    int width = vs_svg_width(diagram_label(layout->canvas, link), DIAGRAM_CELLS);
    widest = VS_MAX(widest, width);
  }
  for (size_t i = 0; i < layout->part_count; i++)
    widest = VS_MAX(widest, vs_svg_width(layout->parts[i], DIAGRAM_CELLS));
  layout->spacing = widest + 32;
  return most;
}

void vs_svg_scene(vs_canvas *canvas, vs_model *model) {
  vs_predicate description =
      model->family->predictor.predicate(model->learnt, canvas->pool, VS_FORM_RULE);
  if (!vs_ok(canvas->pool->context)) return;
  diagram_layout layout = {canvas};
  int types = diagram_gather(&layout, &description);
  vs_box head = {0, canvas->bottom + 20, layout.spacing - 16, (types + 1) * VS_SVG_LINE + 12};
  int top = head.y + head.height, y = top;
  for (size_t i = 0; i < layout.link_count; i++)
    y += diagram_is_type(layout.links[i]) ? 0 : DIAGRAM_ROW;
  for (size_t i = 0; i < layout.part_count; i++) {
    int x = diagram_x(&layout, layout.parts[i]);
    vs_svg_line(canvas, x, top, x, y + 16, "stroke='#bbbbbb'");
    diagram_draw_part(&layout, layout.parts[i], head);
  }
  for (size_t i = 0; i < layout.link_count; i++)
    if (!diagram_is_type(layout.links[i]))
      diagram_draw_link(&layout, layout.links[i], top += DIAGRAM_ROW);
  vs_buffer note = vs_buffer_in(canvas->pool);
  if (description.count > layout.link_count) {
    vs_say_count(&note, description.count - layout.link_count, "more link is", "more links are");
    vs_put(&note, " not drawn. ");
  }
  vs_put(&note, description.count ? "An arrow goes from a link's subject to its object. Near "
                                    "misses have shown which links must hold, and which must not."
                                  : "The description has no links.");
  vs_svg_note(canvas, vs_buffer_text(&note));
}
