/* A version space with S at the top and G at the bottom, as the textbook draws it: every hypothesis
** if they fit on a page, and otherwise the two boundaries. */
#include "base/bitset.h"
#include "language/generality.h"
#include "language/literal.h"
#include "language/wording.h"
#include "render/svg/pictures.h"
#include "render/text/pattern.h"

#define LATTICE_MOST_NODES 48 /* with the empty concept, they must fit in a word */
#define LATTICE_MOST_LINES 12
#define LATTICE_CELLS 64
#define LATTICE_PATTERN_COLUMNS 8 /* past this, positions are too hard to count */
#define LATTICE_WIDEST 1400
#define LATTICE_PANEL 860
#define LATTICE_GAP 14
#define LATTICE_ROW_GAP 48
#define LATTICE_SWEEPS 4

typedef struct {
  vs_predicate hypothesis;
  const char *badge; /* "S", "G", "S=G" or "" */
  const char *lines[LATTICE_MOST_LINES];
  size_t line_count;
  vs_box box;
  uint64_t within; /* a bit for each node that is more specific */
  uint64_t next;   /* those of them with nothing in between */
  int row;
  int pull; /* where in its row it would best stand */
  bool placed;
} lattice_node;

static const char *lattice_pattern(vs_canvas *canvas, const vs_predicate *hypothesis) {
  vs_buffer text = vs_buffer_in(canvas->pool);
  vs_put_pattern(&text, canvas->schema, hypothesis);
  return vs_svg_string(&text);
}

/* A row's hypothesis is one pattern, or a line for each condition. Objects have a line each. */
static void lattice_label(vs_canvas *canvas, lattice_node *node, bool in_patterns) {
  const vs_predicate *whole = &node->hypothesis;
  bool split = whole->op == VS_OBJECTS || (!in_patterns && whole->count);
  size_t count = split ? whole->count : 1;
  node->line_count = VS_MIN(count, LATTICE_MOST_LINES);
  for (size_t i = 0; i < node->line_count; i++)
    node->lines[i] =
        (in_patterns ? lattice_pattern : vs_svg_words)(canvas, split ? &whole->children[i] : whole);
  if (count > node->line_count)
    node->lines[node->line_count - 1] =
        vs_svg_format(canvas, "and %zu more", count - node->line_count + 1);
}

static int lattice_text_width(const lattice_node *node, int cells) {
  int width = 0;
  for (size_t i = 0; i < node->line_count; i++)
    width = VS_MAX(width, vs_svg_width(node->lines[i], cells));
  return width;
}

static int lattice_indent(const lattice_node *node) {
  return *node->badge ? 16 + vs_svg_width(node->badge, 3) : 8;
}

/* Labels and sizes the nodes, all in patterns or all in words, and returns whether in patterns. */
static bool lattice_measure(vs_canvas *canvas, lattice_node *nodes, size_t count) {
  bool in_patterns = canvas->schema->width <= LATTICE_PATTERN_COLUMNS;
  for (size_t i = 0; i < count && in_patterns; i++) {
    lattice_label(canvas, &nodes[i], true);
    in_patterns = lattice_text_width(&nodes[i], LATTICE_CELLS + 1) ==
                  lattice_text_width(&nodes[i], LATTICE_CELLS);
  }
  for (lattice_node *node = nodes; node < nodes + count; node++) {
    if (!in_patterns) lattice_label(canvas, node, false);
    node->box.width = lattice_indent(node) + lattice_text_width(node, LATTICE_CELLS) + 8;
    node->box.height = (int)node->line_count * VS_SVG_LINE + 12;
  }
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
    vs_svg_note(canvas, "Each line of a box must match a different object.");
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

/* Draws every hypothesis, or returns false, having drawn nothing, if they do not fit. */
static bool lattice_draw_whole(vs_canvas *canvas, vs_model *model, const vs_svg_side *s) {
  lattice_node *nodes = VS_NEW(canvas->pool, lattice_node, LATTICE_MOST_NODES + 1);
  size_t count = nodes ? lattice_list(canvas, model, nodes) : 0;
  if (!count || !vs_ok(canvas->pool->context)) return false;
  /* The space does not list the empty concept. */
  if (s->members[0].op == VS_OR) nodes[count++].hypothesis = s->members[0];
  lattice_order(canvas, nodes, count);
  bool in_patterns = lattice_measure(canvas, nodes, count);
  int widest = 0;
  for (size_t i = 0; i < count; i++)
    widest = VS_MAX(widest, lattice_row_width(nodes, count, nodes[i].row));
  if (widest > LATTICE_WIDEST) return false;
  for (int sweep = 0; sweep < LATTICE_SWEEPS; sweep++)
    for (int row = 0, y = canvas->bottom + 20, width;
         (width = lattice_row_width(nodes, count, row)) > 0; row++)
      y = lattice_place_row(nodes, count, row, VS_SVG_MARGIN + (widest - width) / 2, y) +
          LATTICE_ROW_GAP;
  for (const lattice_node *node = nodes; node < nodes + count; node++)
    VS_EACH_BIT(above, &node->next, 1) {
      vs_box box = nodes[above].box;
      vs_svg_line(canvas, lattice_middle(&nodes[above]), box.y + box.height, lattice_middle(node),
                  node->box.y, VS_SVG_THIN);
    }
  for (size_t i = 0; i < count; i++) lattice_draw_node(canvas, &nodes[i]);
  if (count > 1)
    vs_svg_note(canvas, "Lines lead down from the most specific, S, to the most general, G.");
  lattice_explain(canvas, model, in_patterns);
  return true;
}

/* Draws nodes below all else, in as many rows as they need. */
static void lattice_draw_panel(vs_canvas *canvas, lattice_node *nodes, size_t count) {
  int x = VS_SVG_MARGIN, y = canvas->bottom + LATTICE_GAP;
  for (lattice_node *node = nodes; node < nodes + count; node++) {
    if (x + node->box.width > LATTICE_PANEL) {
      x = VS_SVG_MARGIN;
      y = canvas->bottom + LATTICE_GAP;
    }
    node->box.x = x;
    node->box.y = y;
    lattice_draw_node(canvas, node);
    x += node->box.width + LATTICE_GAP;
  }
}

static const char *lattice_left_out(vs_pool *pool, const vs_svg_side *side, char name) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, side->counted ? "and " : "and over ");
  vs_say_count(&text, side->left_out, "more member", "more members");
  vs_putf(&text, " of %c", name);
  return vs_buffer_text(&text);
}

static void lattice_draw_abridged(vs_canvas *canvas, vs_model *model, const vs_svg_side sides[2]) {
  lattice_node nodes[2 * VS_SVG_MOST_MEMBERS], *first = nodes;
  size_t count = 0;
  for (int g = 0; g < 2; g++)
    for (size_t i = 0; i < sides[g].count; i++)
      nodes[count++] = (lattice_node){sides[g].members[i], g ? "G" : "S"};
  bool in_patterns = lattice_measure(canvas, nodes, count);
  for (int g = 0; g < 2; first += sides[g++].count) {
    if (g) {
      int x = VS_SVG_MARGIN + 12, y = canvas->bottom + LATTICE_GAP;
      vs_svg_arrow(canvas, x, y, x, y + 60, VS_SVG_GREY, "stroke-dasharray='2 3'");
      vs_svg_paragraph(canvas, x + 16, y + 12, VS_SVG_NOTE,
                       "The space runs from the most specific, S, to the most general, G. What "
                       "lies between is not drawn.",
                       LATTICE_CELLS);
    }
    lattice_draw_panel(canvas, first, sides[g].count);
    if (sides[g].left_out) vs_svg_note(canvas, lattice_left_out(canvas->pool, &sides[g], "SG"[g]));
  }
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
  vs_buffer why = vs_buffer_in(canvas->pool);
  vs_putf(&why, "No hypothesis is left: %s.", model->collapse);
  vs_svg_note(canvas, vs_svg_string(&why));
  if (model->family->structure != VS_ROW) return;
  lattice_node shared = {
      model->family->predictor.predicate(model->learnt, canvas->pool, VS_FORM_SHARED), "S"};
  if (!vs_ok(canvas->pool->context)) return;
  vs_svg_note(canvas, "The positives share:");
  bool in_patterns = lattice_measure(canvas, &shared, 1);
  lattice_draw_panel(canvas, &shared, 1);
  lattice_explain(canvas, model, in_patterns);
  vs_svg_note(
      canvas,
      "Try vs_learn_rules for a concept of several rules, or errors= if some labels may be wrong.");
}
