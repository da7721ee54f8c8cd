/* A version space with S at the top and G at the bottom, as the textbook draws it: every hypothesis
** if there are few enough, and otherwise the two boundaries. */
#include "base/bitset.h"
#include "language/generality.h"
#include "language/literal.h"
#include "render/svg/pictures.h"
#include "render/text/pattern.h"
#include "render/text/wording.h"

#define LATTICE_MOST_NODES 48 /* with the empty concept, they must fit in a word */
#define LATTICE_MOST_LINES 12
#define LATTICE_CELLS 64
#define LATTICE_PATTERN_COLUMNS 8 /* past this, positions are too hard to count */
#define LATTICE_WIDTH 1400        /* patterns are wrapped to keep within it */
#define LATTICE_PANEL 860
#define LATTICE_GAP 14
#define LATTICE_HEIGHT 420 /* that the gaps between rows share */
#define LATTICE_SWEEPS 4

typedef struct {
  vs_predicate hypothesis;
  const char *badge; /* "S", "G", "S=G" or "" */
  const char *lines[LATTICE_MOST_LINES];
  size_t line_count; /* also those that there is no room for */
  vs_box box;
  uint64_t within; /* a bit for each node that is more specific */
  uint64_t next;   /* those of them with nothing in between */
  int row;
  int pull; /* where in its row it would best stand */
  bool placed;
} lattice_node;

static void lattice_add_line(lattice_node *node, const char *line) {
  if (node->line_count < LATTICE_MOST_LINES) node->lines[node->line_count] = line;
  node->line_count++;
}

/* Adds a pattern, with `wrap` columns to a line. */
static void lattice_add_pattern(vs_canvas *canvas, lattice_node *node, const vs_predicate *tests,
                                size_t wrap) {
  size_t width = canvas->schema->width;
  vs_buffer line = vs_buffer_in(canvas->pool);
  for (size_t c = 0, at = 0; c < width; c++) {
    vs_put(&line, !c ? "<" : c % wrap ? " " : "");
    vs_put_pattern_condition(&line, &canvas->schema->columns[c], vs_test_on(tests, c, &at));
    vs_put(&line, c + 1 < width ? "," : ">");
    if ((c + 1) % wrap && c + 1 < width) continue;
    lattice_add_line(node, vs_svg_string(&line));
    line = vs_buffer_in(canvas->pool);
  }
}

static int lattice_indent(const lattice_node *node) {
  return *node->badge ? 16 + vs_svg_width(node->badge, 3) : 8;
}

/* Labels and sizes a node: with a pattern for its row or for each object, of `wrap` columns a line,
** or, if that is zero, with a line of words for each condition or object. */
static void lattice_label(vs_canvas *canvas, lattice_node *node, size_t wrap) {
  const vs_predicate *whole = &node->hypothesis;
  bool split = whole->op == VS_OBJECTS || (!wrap && whole->count);
  node->line_count = 0;
  for (size_t i = 0; i < (split ? whole->count : 1); i++) {
    const vs_predicate *part = split ? &whole->children[i] : whole;
    if (wrap && part->op == VS_AND)
      lattice_add_pattern(canvas, node, part, wrap);
    else
      lattice_add_line(node, i < LATTICE_MOST_LINES ? vs_svg_words(canvas, part) : "");
  }
  if (node->line_count > LATTICE_MOST_LINES) {
    node->lines[LATTICE_MOST_LINES - 1] =
        vs_svg_format(canvas, "and %zu more", node->line_count - LATTICE_MOST_LINES + 1);
    node->line_count = LATTICE_MOST_LINES;
  }
  int width = 0;
  for (size_t i = 0; i < node->line_count; i++)
    width = VS_MAX(width, vs_svg_width(node->lines[i], LATTICE_CELLS));
  node->box.width = lattice_indent(node) + width + 8;
  node->box.height = (int)node->line_count * VS_SVG_LINE + 12;
}

/* Labels the nodes, all in patterns or all in words, and returns whether in patterns. */
static bool lattice_label_all(vs_canvas *canvas, lattice_node *nodes, size_t count) {
  bool in_patterns = canvas->schema->width <= LATTICE_PATTERN_COLUMNS;
  for (lattice_node *node = nodes; node < nodes + count && in_patterns; node++) {
    lattice_label(canvas, node, canvas->schema->width);
    for (size_t i = 0; i < node->line_count; i++)
      in_patterns &= vs_svg_width(node->lines[i], LATTICE_CELLS + 1) ==
                     vs_svg_width(node->lines[i], LATTICE_CELLS);
  }
  for (size_t i = 0; i < count && !in_patterns; i++) lattice_label(canvas, &nodes[i], 0);
  return in_patterns;
}

static void lattice_draw_node(vs_canvas *canvas, const lattice_node *node) {
  vs_box box = node->box;
  vs_svg_rectangle(canvas, box,
                   *node->badge == 'S'   ? VS_SVG_S_STYLE
                   : *node->badge == 'G' ? VS_SVG_G_STYLE
                                         : VS_SVG_PLAIN_STYLE);
  if (*node->badge) vs_svg_text(canvas, box.x + 8, box.y + 6, VS_SVG_BOLD, node->badge, 3);
  for (size_t i = 0; i < node->line_count; i++)
    vs_svg_text(canvas, box.x + lattice_indent(node), box.y + 6 + (int)i * VS_SVG_LINE, "",
                node->lines[i], LATTICE_CELLS);
}

static void lattice_explain_patterns(vs_canvas *canvas) {
  vs_buffer text = vs_buffer_in(canvas->pool);
  for (size_t c = 0; c < canvas->schema->width; c++) {
    vs_put(&text, c ? ", " : "Patterns read <");
    vs_put_name(&text, canvas->schema->columns[c].name);
  }
  vs_put(&text, ">, and ? is any value.");
  vs_svg_note(canvas, vs_svg_string(&text));
}

static void lattice_explain(vs_canvas *canvas, vs_model *model, bool in_patterns) {
  if (in_patterns) lattice_explain_patterns(canvas);
  if (model->family->structure == VS_OBJECT_SET)
    vs_svg_note(canvas, in_patterns ? "Each pattern in a box must match a different object."
                                    : "Each line of a box must match a different object.");
}

/* Lists the whole space, and returns its size; zero if it is too large. */
static size_t lattice_list(vs_canvas *canvas, vs_model *model, lattice_node *nodes) {
  int64_t size;
  if (!model->family->space || !vs_size_integer(vs_model_size(model), &size) ||
      size > LATTICE_MOST_NODES)
    return 0;
  vs_listing *listing = model->family->space->hypotheses(model->learnt, canvas->pool);
  size_t count = 0;
  vs_member member;
  while (listing && count < LATTICE_MOST_NODES) {
    vs_pool *own = vs_subpool(canvas->pool); /* which the listing may reset */
    if (!own || !listing->next(listing, own, &member)) break;
    nodes[count++].hypothesis = member.hypothesis;
  }
  return count;
}

/* Finds the lines of the diagram, and puts each node a row below the lowest that it generalises. */
static void lattice_order(vs_canvas *canvas, lattice_node *nodes, size_t count) {
  uint64_t generalized = 0;
  for (size_t g = 0; g < count; g++)
    for (size_t s = 0; s < count && vs_work(canvas->pool->context, 1000); s++)
      if (vs_generalizes(canvas->schema, &nodes[g].hypothesis, &nodes[s].hypothesis) &&
          !vs_generalizes(canvas->schema, &nodes[s].hypothesis, &nodes[g].hypothesis))
        nodes[g].within |= (uint64_t)1 << s;
  for (size_t g = 0; g < count; g++) generalized |= nodes[g].within;
  for (size_t g = 0; g < count; g++) {
    lattice_node *node = &nodes[g];
    node->next = node->within;
    VS_EACH_BIT(s, &node->within, 1) node->next &= ~nodes[s].within;
    bool in_g = !vs_bit(&generalized, g);
    node->badge = node->within ? (in_g ? "G" : "") : (in_g ? "S=G" : "S");
  }
  for (size_t round = 0; round < count; round++)
    for (size_t g = 0; g < count; g++)
      VS_EACH_BIT(s, &nodes[g].next, 1) nodes[g].row = VS_MAX(nodes[g].row, nodes[s].row + 1);
}

static int lattice_middle(const lattice_node *node) {
  return node->box.x + node->box.width / 2;
}

static int lattice_row_width(const lattice_node *nodes, size_t count, int row) {
  int width = 0;
  for (size_t i = 0; i < count; i++)
    if (nodes[i].row == row) width += nodes[i].box.width + (width ? LATTICE_GAP : 0);
  return width;
}

/* The mean position of those of a node's neighbours that have one. */
static int lattice_pull(const lattice_node *nodes, size_t count, size_t of) {
  int sum = 0, neighbours = 0;
  for (size_t i = 0; i < count; i++) {
    if (!nodes[i].placed || !(vs_bit(&nodes[of].next, i) || vs_bit(&nodes[i].next, of))) continue;
    sum += lattice_middle(&nodes[i]);
    neighbours++;
  }
  return neighbours ? sum / neighbours : 0;
}

/* Places a row from left to right in the order of its pulls, which keeps crossings few. Returns the
** y below it. */
static int lattice_place_row(lattice_node *nodes, size_t count, int row, int x, int y) {
  for (size_t i = 0; i < count; i++) {
    if (nodes[i].row != row) continue;
    nodes[i].pull = lattice_pull(nodes, count, i);
    nodes[i].placed = false;
  }
  for (int bottom = y;;) {
    lattice_node *first = NULL;
    for (lattice_node *node = nodes; node < nodes + count; node++)
      if (node->row == row && !node->placed && (!first || node->pull < first->pull)) first = node;
    if (!first) return bottom;
    first->placed = true;
    first->box.x = x;
    first->box.y = y;
    x += first->box.width + LATTICE_GAP;
    bottom = VS_MAX(bottom, y + first->box.height);
  }
}

static int lattice_width(const lattice_node *nodes, size_t count) {
  int widest = 0;
  for (size_t i = 0; i < count; i++)
    widest = VS_MAX(widest, lattice_row_width(nodes, count, nodes[i].row));
  return widest;
}

/* Wraps the patterns of each row that is too wide, as little as will do. */
static void lattice_wrap(vs_canvas *canvas, lattice_node *nodes, size_t count) {
  size_t width = canvas->schema->width;
  for (int row = 0; lattice_row_width(nodes, count, row); row++)
    for (size_t lines = 2; lines <= width && lattice_row_width(nodes, count, row) > LATTICE_WIDTH;
         lines++)
      for (size_t i = 0; i < count; i++)
        if (nodes[i].row == row) lattice_label(canvas, &nodes[i], (width + lines - 1) / lines);
}

/* Takes the conditions that all of several conjunctions have out of them, and returns them. In
** words they would crowd out what tells the boxes apart. */
static vs_predicate lattice_take_common(vs_canvas *canvas, lattice_node *nodes, size_t count) {
  const vs_predicate *first = &nodes[0].hypothesis;
  vs_predicate common = vs_node(canvas->pool, VS_AND, first->count);
  for (size_t t = 0; t < first->count && count > 1 && first->op == VS_AND; t++) {
    const vs_test *test = &first->children[t].test;
    const vs_column *column = &canvas->schema->columns[test->feature];
    bool shared = vs_work(canvas->pool->context, 50 * count);
    for (size_t i = 1; i < count && shared; i++) {
      const vs_test *other = vs_test_on(&nodes[i].hypothesis, test->feature, &(size_t){t});
      shared = vs_test_generalizes(column, test, other) && vs_test_generalizes(column, other, test);
    }
    if (shared) vs_append(&common, first->children[t]);
  }
  for (lattice_node *node = nodes; node < nodes + count && common.count; node++) {
    vs_predicate own = vs_node(canvas->pool, VS_AND, node->hypothesis.count);
    for (size_t t = 0, at = 0; t < node->hypothesis.count; t++)
      if (!vs_test_on(&common, node->hypothesis.children[t].test.feature, &at))
        vs_append(&own, node->hypothesis.children[t]);
    node->hypothesis = own;
    lattice_label(canvas, node, 0);
  }
  return common;
}

static void lattice_place(lattice_node *nodes, size_t count, int top) {
  int widest = lattice_width(nodes, count), rows = 1;
  for (size_t i = 0; i < count; i++) rows = VS_MAX(rows, nodes[i].row + 1);
  int gap = VS_MAX(VS_MIN(LATTICE_HEIGHT / rows, 56), 16);
  for (int sweep = 0; sweep < LATTICE_SWEEPS; sweep++)
    for (int row = 0, y = top; row < rows; row++) {
      int x = VS_SVG_MARGIN + (widest - lattice_row_width(nodes, count, row)) / 2;
      y = lattice_place_row(nodes, count, row, x, y) + gap;
    }
}

/* Draws every hypothesis, or returns false, having drawn nothing, if there are too many. */
static bool lattice_draw_whole(vs_canvas *canvas, vs_model *model, const vs_svg_side *s) {
  lattice_node *nodes = VS_NEW(canvas->pool, lattice_node, LATTICE_MOST_NODES + 1);
  size_t count = nodes ? lattice_list(canvas, model, nodes) : 0;
  if (!count || !vs_ok(canvas->pool->context)) return false;
  /* The space does not list the empty concept. */
  if (s->members[0].op == VS_OR) nodes[count++].hypothesis = s->members[0];
  lattice_order(canvas, nodes, count);
  bool in_patterns = lattice_label_all(canvas, nodes, count);
  vs_predicate common = {0};
  if (in_patterns)
    lattice_wrap(canvas, nodes, count);
  else
    common = lattice_take_common(canvas, nodes, count);
  lattice_place(nodes, count, canvas->bottom + 20);
  for (const lattice_node *node = nodes; node < nodes + count; node++)
    VS_EACH_BIT(above, &node->next, 1) {
      vs_box box = nodes[above].box;
      vs_svg_line(canvas, lattice_middle(&nodes[above]), box.y + box.height, lattice_middle(node),
                  node->box.y, "stroke='#999999'");
    }
  for (size_t i = 0; i < count; i++) lattice_draw_node(canvas, &nodes[i]);
  vs_svg_reach(canvas, 0, canvas->bottom + 8);
  if (common.count) {
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_putf(&text, "Every box also requires that %s.", vs_svg_words(canvas, &common));
    vs_svg_note(canvas, vs_buffer_text(&text));
  }
  if (count > 1)
    vs_svg_note(canvas, "Lines lead down from the most specific, S, to the most general, G.");
  lattice_explain(canvas, model, in_patterns);
  return true;
}

/* Deals nodes into rows from `row` on, as many to each as fit in a panel. Returns the next row. */
static int lattice_fill_rows(lattice_node *nodes, size_t count, int row) {
  for (int x = 0; count; count--, nodes++) {
    if (x && x + nodes->box.width > LATTICE_PANEL) {
      x = 0;
      row++;
    }
    nodes->row = row;
    x += nodes->box.width + LATTICE_GAP;
  }
  return row + 1;
}

/* Draws the rows of some nodes below all else, centred on `middle`. */
static void lattice_draw_panel(vs_canvas *canvas, lattice_node *nodes, size_t count, int middle) {
  for (int row = nodes->row, width; (width = lattice_row_width(nodes, count, row)) > 0; row++) {
    lattice_place_row(nodes, count, row, middle - width / 2, canvas->bottom + LATTICE_GAP);
    for (size_t i = 0; i < count; i++)
      if (nodes[i].row == row) lattice_draw_node(canvas, &nodes[i]);
  }
}

static const char *lattice_left_out(vs_pool *pool, const vs_svg_side *side, char name) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, side->counted ? "and " : "and over ");
  vs_say_count(&text, side->left_out, "more member", "more members");
  vs_putf(&text, " of %c", name);
  return vs_buffer_text(&text);
}

/* Stands for all that lies between S and G. */
static void lattice_draw_between(vs_canvas *canvas, int middle) {
  vs_point from = {middle, canvas->bottom + 8}, to = {middle, from.y + 84};
  vs_point end = vs_svg_arrowhead(canvas, from, to, VS_SVG_GREY);
  vs_svg_line(canvas, from.x, from.y, end.x, end.y, VS_SVG_THIN " stroke-dasharray='2 4'");
  vs_svg_text(canvas, middle - 12, from.y + 32, "text-anchor='end' " VS_SVG_NOTE, "more general",
              LATTICE_CELLS);
  vs_svg_paragraph(canvas, middle + 12, from.y + 24, VS_SVG_NOTE,
                   "What lies between is too much to draw.", 20);
}

static void lattice_draw_abridged(vs_canvas *canvas, vs_model *model, const vs_svg_side sides[2]) {
  lattice_node nodes[2 * VS_SVG_MOST_MEMBERS], *first = nodes;
  size_t count = 0;
  for (int g = 0; g < 2; g++)
    for (size_t i = 0; i < sides[g].count; i++)
      nodes[count++] = (lattice_node){sides[g].members[i], g ? "G" : "S"};
  bool in_patterns = lattice_label_all(canvas, nodes, count);
  lattice_fill_rows(nodes + sides[0].count, sides[1].count,
                    lattice_fill_rows(nodes, sides[0].count, 0));
  int middle = VS_SVG_MARGIN + VS_MAX(lattice_width(nodes, count), 400) / 2;
  for (int g = 0; g < 2 && sides[g].count; first += sides[g++].count) {
    if (g) lattice_draw_between(canvas, middle);
    lattice_draw_panel(canvas, first, sides[g].count, middle);
    if (sides[g].left_out)
      vs_svg_text(canvas, middle, canvas->bottom + 8, VS_SVG_CENTRED " " VS_SVG_NOTE,
                  lattice_left_out(canvas->pool, &sides[g], "SG"[g]), LATTICE_CELLS);
  }
  vs_svg_reach(canvas, 0, canvas->bottom + 8);
  lattice_explain(canvas, model, in_patterns);
}

void vs_svg_lattice(vs_canvas *canvas, vs_model *model) {
  vs_svg_side sides[2];
  vs_svg_boundary(model, canvas->pool, sides);
  if (vs_ok(canvas->pool->context) && !lattice_draw_whole(canvas, model, &sides[0]) &&
      vs_ok(canvas->pool->context))
    lattice_draw_abridged(canvas, model, sides);
}

/* Only where examples are rows does a collapsed model keep what the positives share. */
void vs_svg_collapse(vs_canvas *canvas, vs_model *model) {
  bool tolerant = model->family == &vs_tolerant_family;
  vs_svg_note(canvas,
              tolerant ? "No hypothesis is left: each makes more mistakes than are allowed."
                       : "No hypothesis is left: none covers all the positives and no negative.");
  if (model->family->structure != VS_ROW) return;
  lattice_node shared = {
      model->family->predictor.predicate(model->learnt, canvas->pool, VS_FORM_SHARED), "S"};
  if (!vs_ok(canvas->pool->context)) return;
  vs_svg_note(canvas, "A negative has all that the positives share:");
  bool in_patterns = lattice_label_all(canvas, &shared, 1);
  lattice_draw_panel(canvas, &shared, 1, VS_SVG_MARGIN + shared.box.width / 2);
  lattice_explain(canvas, model, in_patterns);
}
