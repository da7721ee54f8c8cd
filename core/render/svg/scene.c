/* A scene's description as a graph, laid out as the structure itself would stand: a part is drawn
** above those that support it, and as wide as all of them, so that an arch looks like one.
**
** Each link takes the first of several routes on which its arrow and label are clear of all that
** is there already. Those that find none are listed below the graph. */
#include "base/sort.h"
#include "render/svg/pictures.h"
#include "render/text/wording.h"

#define DIAGRAM_MOST_PARTS 16
#define DIAGRAM_MOST_LINKS 80
#define DIAGRAM_MOST_SPANNED 4
#define DIAGRAM_ROW_PARTS 5 /* side by side */
#define DIAGRAM_CELLS 40
#define DIAGRAM_LANE 34   /* between arrows that run side by side */
#define DIAGRAM_RISE 84   /* between rows */
#define DIAGRAM_AROUND 44 /* how far a bent arrow swings out */

typedef struct {
  const char *name;
  int row; /* from the ground up */
  int column;
  vs_box box;
} diagram_part;

typedef struct {
  const vs_link *link;
  vs_link_words words;
  diagram_part *from, *to; /* `to` is NULL for an attribute */
  const char *label;
  vs_emphasis emphasis; /* as it is drawn */
  bool both_ways;
  vs_point path[4];
  int corners; /* of the path; zero while it has none */
  vs_box tag;  /* of the label */
} diagram_link;

typedef struct {
  vs_canvas *canvas;
  const vs_predicate *description;
  diagram_part parts[DIAGRAM_MOST_PARTS];
  diagram_link links[DIAGRAM_MOST_LINKS];
  size_t part_count, link_count, left_out;
} diagram;

static const char *const diagram_colours[] = {VS_SVG_GREY, VS_SVG_BLUE, VS_SVG_VERMILION};

/* The part of that name, which is new if need be. NULL if there is no room. */
static diagram_part *diagram_part_named(diagram *graph, const char *name) {
  for (size_t i = 0; i < graph->part_count; i++)
    if (!strcmp(graph->parts[i].name, name)) return &graph->parts[i];
  if (graph->part_count == DIAGRAM_MOST_PARTS) return NULL;
  graph->parts[graph->part_count] = (diagram_part){name};
  return &graph->parts[graph->part_count++];
}

/* A link's label ends with the number of each group that it is in, of which one link must hold. */
static void diagram_label(diagram *graph, diagram_link *drawn) {
  static const char *const emphases[] = {"", "must: ", "must not: "};
  const vs_link *link = drawn->link;
  vs_buffer text = vs_buffer_in(graph->canvas->pool);
  vs_putf(&text, "%s%s", emphases[link->emphasis], drawn->words.relation);
  if (link->is_attribute) vs_putf(&text, " %s", drawn->words.object);
  for (size_t i = 0, number = 0; i < graph->description->count; i++) {
    const vs_predicate *group = &graph->description->children[i];
    number += group->op == VS_OR;
    for (size_t j = 0; j < group->count; j++) {
      if (group->children[j].link.number != link->number) continue;
      vs_putf(&text, " [%zu]", number);
      drawn->emphasis = group->children[j].link.emphasis;
    }
  }
  drawn->label = vs_svg_string(&text);
}

static void diagram_add_link(diagram *graph, const vs_link *link) {
  diagram_link drawn = {link, vs_word_link(graph->canvas->pool, link), .emphasis = link->emphasis};
  if (graph->link_count < DIAGRAM_MOST_LINKS)
    drawn.from = diagram_part_named(graph, drawn.words.subject);
  if (drawn.from && !link->is_attribute) drawn.to = diagram_part_named(graph, drawn.words.object);
  if (!drawn.from || !(drawn.to || link->is_attribute)) {
    graph->left_out++;
    return;
  }
  diagram_label(graph, &drawn);
  for (diagram_link *old = graph->links; old < graph->links + graph->link_count; old++) {
    if (old->from != drawn.to || old->to != drawn.from || strcmp(old->label, drawn.label) != 0)
      continue;
    old->both_ways = true;
    return;
  }
  graph->links[graph->link_count++] = drawn;
}

/* 1 if the relation is one of the words before the NULL, -1 if one of those after it, else 0. */
static int diagram_sense(const diagram_link *drawn, const char *const *words, size_t count) {
  if (!drawn->to || drawn->both_ways || drawn->emphasis == VS_LINK_MUST_NOT) return 0;
  int sense = 1;
  for (size_t i = 0; i < count; i++) {
    if (!words[i]) sense = -1;
    if (words[i] && vs_same_name(drawn->words.relation, words[i])) return sense;
  }
  return 0;
}

/* 1 if a link's object stands above its subject, -1 if below, and 0 if it does not say. */
static int diagram_rise(const diagram_link *drawn) {
  static const char *const words[] = {"supports", "support",   "holds",        "below",
                                      "under",    NULL,        "on",           "above",
                                      "over",     "on_top_of", "supported_by", "rests_on"};
  return diagram_sense(drawn, words, VS_COUNT(words));
}

static int diagram_rightwards(const diagram_link *drawn) {
  static const char *const words[] = {"left_of",  "left of",  "before", NULL,
                                      "right_of", "right of", "after"};
  return diagram_sense(drawn, words, VS_COUNT(words));
}

/* Moves one of two ranks past the other. A cycle stops at the most that there can be. */
static void diagram_push(int *from, int *to, int sense) {
  int *first = sense > 0 ? from : to, *second = sense > 0 ? to : from;
  if (sense && from != to) *second = VS_MIN(VS_MAX(*second, *first + 1), DIAGRAM_MOST_PARTS);
}

static int diagram_by_place(const void *a, const void *b, const void *detail) {
  (void)detail;
  const diagram_part *x = *(diagram_part *const *)a, *y = *(diagram_part *const *)b;
  return x->row != y->row ? VS_ORDER(x->row, y->row) : VS_ORDER(x->column, y->column);
}

/* Lists the parts from the ground up and from left to right, in rows numbered without gaps. */
static void diagram_rank(diagram *graph, diagram_part **order) {
  for (size_t round = 0; round < graph->part_count; round++)
    for (diagram_link *link = graph->links; link < graph->links + graph->link_count; link++) {
      if (!link->to) continue;
      diagram_push(&link->from->row, &link->to->row, diagram_rise(link));
      diagram_push(&link->from->column, &link->to->column, diagram_rightwards(link));
    }
  for (size_t i = 0; i < graph->part_count; i++) order[i] = &graph->parts[i];
  if (!vs_sort(graph->canvas->pool->context, (void *)order, graph->part_count, sizeof *order,
               diagram_by_place, NULL))
    return;
  int row = -1, rank = -1, filled = 0;
  for (size_t i = 0; i < graph->part_count; i++, filled++) {
    if (order[i]->row != rank || filled == DIAGRAM_ROW_PARTS) {
      row++;
      filled = 0;
    }
    rank = order[i]->row;
    order[i]->row = row;
  }
}

/* Sizes a part to hold its name and attributes, and the arrows to its sides. */
static void diagram_size_part(diagram *graph, diagram_part *part) {
  int width = vs_svg_width(part->name, DIAGRAM_CELLS), lines = 1, sideways = 0;
  bool bears = false;
  for (const diagram_link *link = graph->links; link < graph->links + graph->link_count; link++) {
    if (link->from != part && link->to != part) continue;
    if (!link->to) width = VS_MAX(width, vs_svg_width(link->label, DIAGRAM_CELLS));
    lines += !link->to;
    sideways += link->to && link->to->row == link->from->row;
    bears |= diagram_rise(link) == (link->from == part ? 1 : -1);
  }
  part->box.width = VS_MAX(width + 24, 90);
  part->box.height = VS_MAX(lines * VS_SVG_LINE + 24, VS_MIN(sideways, 4) * DIAGRAM_LANE);
  if (bears && !part->row) part->box.height = VS_MAX(part->box.height, 150);
}

/* Stands a part over those in the row below that support it, and at `least` or to its right. */
static void diagram_stand(diagram *graph, diagram_part *part, int least) {
  int left = INT32_MAX, right = 0, count = 0;
  for (const diagram_link *link = graph->links; link < graph->links + graph->link_count; link++) {
    int rise = diagram_rise(link);
    const diagram_part *below = rise > 0 ? link->from : link->to;
    if (!rise || (rise > 0 ? link->to : link->from) != part || below->row >= part->row) continue;
    left = VS_MIN(left, below->box.x);
    right = VS_MAX(right, below->box.x + below->box.width);
    count++;
  }
  if (count && count <= DIAGRAM_MOST_SPANNED && left >= least)
    part->box.width = VS_MAX(part->box.width, right - left);
  part->box.x = VS_MAX(count ? (left + right - part->box.width) / 2 : 0, least);
}

static void diagram_place_parts(diagram *graph, int top) {
  diagram_part *order[DIAGRAM_MOST_PARTS];
  diagram_rank(graph, order);
  if (!vs_ok(graph->canvas->pool->context)) return;
  int label = 0, heights[DIAGRAM_MOST_PARTS] = {0};
  for (const diagram_link *link = graph->links; link < graph->links + graph->link_count; link++)
    if (link->to) label = VS_MAX(label, vs_svg_width(link->label, DIAGRAM_CELLS));
  int left = VS_SVG_MARGIN + VS_MAX(label / 2 - 30, 0);
  for (size_t i = 0; i < graph->part_count; i++) {
    diagram_part *part = order[i],
                 *before = i && order[i - 1]->row == part->row ? order[i - 1] : NULL;
    diagram_size_part(graph, part);
    diagram_stand(graph, part, before ? before->box.x + before->box.width + label + 64 : left);
    heights[part->row] = VS_MAX(heights[part->row], part->box.height);
  }
  for (size_t i = graph->part_count; i--;) {
    order[i]->box.y = top;
    order[i]->box.height = heights[order[i]->row];
    if (i && order[i - 1]->row != order[i]->row) top += order[i]->box.height + DIAGRAM_RISE;
  }
}

/* Whether a leg of a path, short of its ends, passes through a box. */
static bool diagram_path_meets(const diagram_link *link, vs_box box) {
  for (int leg = 0; leg + 1 < link->corners; leg++) {
    vs_point a = link->path[leg], b = link->path[leg + 1];
    int steps = VS_MAX(VS_MAX(a.x - b.x, b.x - a.x), VS_MAX(a.y - b.y, b.y - a.y)) / 6 + 2;
    for (int i = 1; i < steps; i++) {
      vs_box dot = {a.x + (b.x - a.x) * i / steps, a.y + (b.y - a.y) * i / steps};
      if (vs_boxes_meet(dot, box, 0)) return true;
    }
  }
  return false;
}

/* Gives a link a path, with its label on the middle leg, if all of that is in the clear. */
static bool diagram_try(diagram *graph, diagram_link *link, int corners, const vs_point *path) {
  diagram_link trial = *link;
  trial.corners = corners;
  memcpy(trial.path, path, (size_t)corners * sizeof *path);
  vs_point a = path[corners / 2 - 1], b = path[corners / 2];
  int width = vs_svg_width(link->label, DIAGRAM_CELLS) + 8;
  trial.tag = (vs_box){(a.x + b.x - width) / 2, (a.y + b.y) / 2 - 9, width, VS_SVG_LINE + 2};
  bool clear = vs_work(graph->canvas->pool->context, 20000) && trial.tag.x > 0 &&
               trial.tag.y > graph->canvas->bottom;
  for (size_t i = 0; i < graph->part_count && clear; i++)
    clear = !vs_boxes_meet(trial.tag, graph->parts[i].box, 4) &&
            !diagram_path_meets(&trial, graph->parts[i].box);
  for (const diagram_link *old = graph->links; old < link && clear; old++)
    clear = !old->corners ||
            (!vs_boxes_meet(trial.tag, old->tag, 4) && !diagram_path_meets(&trial, old->tag) &&
             !diagram_path_meets(old, trial.tag));
  if (clear) *link = trial;
  return clear;
}

/* Across the gap between two parts of a row, in a lane of its own. */
static bool diagram_route_across(diagram *graph, diagram_link *link) {
  vs_box from = link->from->box, to = link->to->box;
  int lanes = 0, lane = 0;
  for (const diagram_link *other = graph->links; other < graph->links + graph->link_count;
       other++) {
    bool beside = (other->from == link->from && other->to == link->to) ||
                  (other->from == link->to && other->to == link->from);
    lanes += beside;
    lane += beside && other < link;
  }
  int y = from.y + from.height * (2 * lane + 1) / (2 * lanes);
  bool rightwards = from.x < to.x;
  vs_point path[] = {{from.x + rightwards * from.width, y}, {to.x + !rightwards * to.width, y}};
  return link->from != link->to && diagram_try(graph, link, 2, path);
}

/* From one row to another: upright where the parts overlap, and otherwise on a slant. */
static bool diagram_route_up(diagram *graph, diagram_link *link) {
  static const int eighths[] = {4, 1, 7, 2, 6};
  vs_box from = link->from->box, to = link->to->box;
  int left = VS_MAX(from.x, to.x), right = VS_MIN(from.x + from.width, to.x + to.width);
  int y1 = from.y + (from.y < to.y) * from.height, y2 = to.y + (to.y < from.y) * to.height;
  for (size_t i = 0; i < VS_COUNT(eighths) && left < right; i++) {
    int x = left + (right - left) * eighths[i] / 8;
    if (diagram_try(graph, link, 2, (vs_point[]){{x, y1}, {x, y2}})) return true;
  }
  for (size_t i = 0; i < VS_COUNT(eighths); i++) {
    vs_point path[] = {{from.x + from.width * eighths[i] / 8, y1},
                       {to.x + to.width * eighths[i] / 8, y2}};
    if (diagram_try(graph, link, 2, path)) return true;
  }
  return false;
}

/* Out from both parts and along: below or above their row or, from row to row, to the right. */
static bool diagram_route_around(diagram *graph, diagram_link *link) {
  vs_box from = link->from->box, to = link->to->box;
  int half = vs_svg_width(link->label, DIAGRAM_CELLS) / 2;
  for (int i = 0; i < 6; i++) {
    int out = DIAGRAM_AROUND * (2 + i / 2) / 2 - 10, shift = 8 * (i / 2 + 2);
    vs_point a = {from.x + from.width, from.y + from.height / 2 + shift - 24};
    vs_point b = {to.x + to.width, to.y + to.height / 2 - shift + 24};
    int x = VS_MAX(a.x, b.x) + half + 16 + i * DIAGRAM_AROUND;
    vs_point path[] = {a, {x, a.y}, {x, b.y}, b};
    if (from.y == to.y && link->from != link->to) {
      int y = from.y + !(i % 2) * from.height, far = i % 2 ? y - out : y + out;
      a = (vs_point){from.x + from.width / 2 - shift, y};
      b = (vs_point){to.x + to.width / 2 + shift, y};
      memcpy(path, (vs_point[]){a, {a.x, far}, {b.x, far}, b}, sizeof path);
    }
    if (diagram_try(graph, link, 4, path)) return true;
  }
  return false;
}

static void diagram_draw_link(vs_canvas *canvas, const diagram_link *link) {
  static const char *const styles[] = {"stroke-width='1.5'", "stroke-width='3'",
                                       ("stroke-width='2.5' " VS_SVG_DASHED)};
  const char *colour = diagram_colours[link->emphasis];
  const char *style = vs_svg_format(canvas, "stroke='%s' %s", colour, styles[link->emphasis]);
  vs_point path[4];
  int last = link->corners - 1;
  memcpy(path, link->path, sizeof path);
  path[last] = vs_svg_arrowhead(canvas, path[last - 1], path[last], colour);
  if (link->both_ways) path[0] = vs_svg_arrowhead(canvas, path[1], path[0], colour);
  for (int i = 0; i < last; i++)
    vs_svg_line(canvas, path[i].x, path[i].y, path[i + 1].x, path[i + 1].y, style);
  vs_svg_rectangle(canvas, link->tag, "fill='white'");
  vs_svg_text(canvas, link->tag.x + 4, link->tag.y + 1, link->emphasis ? VS_SVG_BOLD : "",
              link->label, DIAGRAM_CELLS);
}

/* Draws a part's name over its attributes. */
static void diagram_draw_part(diagram *graph, const diagram_part *part) {
  const diagram_link *end = graph->links + graph->link_count;
  int lines = 1;
  for (const diagram_link *link = graph->links; link < end; link++)
    lines += link->from == part && !link->to;
  int x = part->box.x + part->box.width / 2;
  int y = part->box.y + (part->box.height - lines * VS_SVG_LINE) / 2;
  vs_svg_rectangle(graph->canvas, part->box,
                   "stroke='" VS_SVG_INK "' stroke-width='1.5' fill='#f4efe4'");
  vs_svg_text(graph->canvas, x, y, VS_SVG_CENTRED " " VS_SVG_BOLD, part->name, DIAGRAM_CELLS);
  for (const diagram_link *link = graph->links; link < end; link++) {
    if (link->from != part || link->to) continue;
    const char *colour = link->emphasis ? diagram_colours[link->emphasis] : VS_SVG_INK;
    vs_svg_text(graph->canvas, x, y += VS_SVG_LINE,
                vs_svg_format(graph->canvas, VS_SVG_CENTRED " fill='%s'", colour), link->label,
                DIAGRAM_CELLS);
  }
}

/* Says in words what has no arrow. */
static void diagram_explain(diagram *graph) {
  vs_canvas *canvas = graph->canvas;
  vs_svg_reach(canvas, 0, canvas->bottom + 8);
  for (size_t i = 0, number = 0; i < graph->description->count; i++) {
    const vs_predicate *group = &graph->description->children[i];
    if (group->op != VS_OR) continue;
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_putf(&text, "[%zu] %s.", ++number, vs_svg_words(canvas, group));
    vs_svg_paragraph(canvas, VS_SVG_MARGIN, canvas->bottom + 8, VS_SVG_BOLD, vs_buffer_text(&text),
                     VS_SVG_PAGE_CELLS);
  }
  for (const diagram_link *link = graph->links; link < graph->links + graph->link_count; link++) {
    if (!link->to || link->corners) continue;
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_putf(&text, "Also %s%s", vs_svg_words(canvas, &(vs_predicate){VS_LINK, .link = *link->link}),
            link->both_ways ? ", and the reverse." : ".");
    vs_svg_text(canvas, VS_SVG_MARGIN, canvas->bottom + 4, "", vs_buffer_text(&text),
                VS_SVG_PAGE_CELLS);
  }
  vs_buffer note = vs_buffer_in(canvas->pool);
  if (graph->left_out) {
    vs_say_count(&note, graph->left_out, "more link is", "more links are");
    vs_put(&note, " not drawn. ");
  }
  vs_put(&note, graph->link_count ? "An arrow goes from a link's subject to its object. Near "
                                    "misses have shown which links must hold, and which must not."
                                  : "The description has no links.");
  vs_svg_note(canvas, vs_buffer_text(&note));
}

void vs_svg_scene(vs_canvas *canvas, vs_model *model) {
  vs_context *context = canvas->pool->context;
  vs_predicate description =
      model->family->predictor.predicate(model->learnt, canvas->pool, VS_FORM_RULE);
  diagram *graph = VS_NEW(canvas->pool, diagram, 1);
  if (!graph || !vs_ok(context)) return;
  graph->canvas = canvas;
  graph->description = &description;
  for (size_t i = 0; i < description.count && vs_work(context, 200); i++)
    if (description.children[i].op == VS_LINK)
      diagram_add_link(graph, &description.children[i].link);
  diagram_place_parts(graph, canvas->bottom + 28);
  diagram_link *end = graph->links + graph->link_count;
  for (diagram_link *link = graph->links; link < end && vs_ok(context); link++) {
    if (!link->to) continue;
    bool level = link->from->row == link->to->row;
    if (!(level ? diagram_route_across : diagram_route_up)(graph, link))
      diagram_route_around(graph, link);
  }
  for (size_t i = 0; i < graph->part_count; i++) diagram_draw_part(graph, &graph->parts[i]);
  for (const diagram_link *link = graph->links; link < end; link++)
    if (link->corners) diagram_draw_link(canvas, link);
  diagram_explain(graph);
}
