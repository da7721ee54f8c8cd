#include "render/svg/regions.h"

#include "language/generality.h"
#include "model/classes.h"
#include "render/svg/classes.h"
#include "render/text/wording.h"

#define REGIONS_MOST_RULES 8
#define REGIONS_APART 4 /* the pixels between edges of G that would lie on each other */
#define REGIONS_TAG_CELLS 8
#define REGIONS_TAG_PLACES 15 /* that are tried along each edge */

/* Members of G overlap, so each has a colour and dashes of its own. */
static void regions_style(vs_region *region, size_t number) {
  static const char *const colours[] = {VS_SVG_GREEN, VS_SVG_PURPLE, VS_SVG_ORANGE, VS_SVG_SKY};
  static const char *const dashes[] = {"8 4", "3 3", "12 3 3 3"};
  size_t index = number - (number > 0);
  region->colour = VS_SVG_BLUE;
  region->dashes = "none";
  if (region->role == VS_REGION_G) {
    region->colour = colours[index % VS_COUNT(colours)];
    region->dashes = dashes[index % VS_COUNT(dashes)];
  } else if (region->role == VS_REGION_NO || region->role == VS_REGION_JOIN) {
    region->colour = region->role == VS_REGION_NO ? VS_SVG_VERMILION : VS_SVG_INK;
    region->dashes = dashes[0];
  } else if (region->role == VS_REGION_BETWEEN) {
    region->colour = "#888888";
  }
}

bool vs_svg_regions_add(vs_svg_regions *regions, vs_region_role role, vs_predicate conjunction,
                        const char *prefix, size_t number) {
  if (!vs_is_conjunction(&conjunction)) return false;
  vs_region region = {role, conjunction};
  for (int a = 0; a < 2; a++)
    region.tests[a] = vs_test_on(&conjunction, regions->columns[a], &(size_t){0});
  if (conjunction.count && !region.tests[0] && !region.tests[1]) return false;
  region.name = vs_svg_format(regions->canvas, number ? "%s%zu" : "%s", prefix, number);
  region.partial = conjunction.count > (size_t)!!region.tests[0] + !!region.tests[1];
  regions_style(&region, number);
  regions->regions[regions->count++] = region;
  return true;
}

static void regions_add_boundary(vs_svg_regions *regions, vs_model *model) {
  vs_svg_side sides[2];
  vs_svg_boundary(model, regions->canvas->pool, sides);
  if (!vs_ok(regions->canvas->pool->context)) return;
  for (int g = 0; g < 2; g++) {
    vs_svg_side *side = &sides[g];
    for (size_t i = 0; i < side->count; i++)
      side->left_out +=
          !vs_svg_regions_add(regions, g ? VS_REGION_G : VS_REGION_S, side->members[i],
                              g ? "G" : "S", side->count > 1 ? i + 1 : 0);
    if (!side->left_out || (!g && !model->schema.positives)) continue;
    vs_put(regions->note, side->counted ? "" : "Over ");
    vs_say_count(regions->note, side->left_out, "member", "members");
    vs_putf(regions->note, " of %c %s not drawn. ", g ? 'G' : 'S',
            side->left_out > 1 ? "are" : "is");
  }
}

static void regions_add_rules(vs_svg_regions *regions, vs_model *model) {
  size_t count = 0;
  const vs_rule *rules =
      model->family->predictor.rules(model->learnt, regions->canvas->pool, &count);
  const vs_classes_concept *classes = vs_model_classes(model);
  const uint8_t *styles = classes ? vs_svg_class_styles(regions->canvas->pool, classes) : NULL;
  if (!vs_ok(regions->canvas->pool->context)) return;
  if (classes && count)
    vs_put(regions->note,
           vs_svg_class_words(regions->canvas,
                              "The first rule that holds counts; with none, a row is ",
                              rules[--count].class, ". "));
  for (size_t i = 0; i < count && regions->count < REGIONS_MOST_RULES; i++) {
    vs_region_role role = classes             ? VS_REGION_CLASS
                          : rules[i].predicts ? VS_REGION_YES
                                              : VS_REGION_NO;
    vs_region *region = &regions->regions[regions->count];
    if (!vs_svg_regions_add(regions, role, rules[i].condition, "R", i + 1) || !styles) continue;
    region->class = rules[i].class;
    region->colour = vs_svg_class_colour(styles[rules[i].class - classes->classes]);
  }
  if (count == regions->count) return;
  vs_say_count(regions->note, count - regions->count, "rule is", "rules are");
  vs_put(regions->note, " not drawn. ");
}

void vs_svg_regions_add_model(vs_svg_regions *regions, vs_model *model) {
  vs_pool *pool = regions->canvas->pool;
  if (model->collapse) {
    vs_predicate shared = model->family->predictor.predicate(model->learnt, pool, VS_FORM_SHARED);
    if (vs_ok(pool->context)) vs_svg_regions_add(regions, VS_REGION_S, shared, "S", 0);
    vs_put(regions->note, "The space has collapsed: S is only what the positives share. ");
  } else if (model->family->space) {
    regions_add_boundary(regions, model);
  } else {
    regions_add_rules(regions, model);
  }
}

/* A bound that is `share` of the way from S's to G's, or to the end of the axis if G has none. */
static vs_bound regions_bound_between(const vs_svg_axis *axis, const vs_bound *inner,
                                      const vs_bound *outer, bool upper, double share) {
  const vs_column *column = axis->column;
  double end = upper ? axis->high : axis->low, from = inner->value.number;
  const vs_value *last = upper ? &column->high : &column->low;
  if (last->type && (!axis->scale_length || upper == (last->number < end))) end = last->number;
  if (outer && outer->value.type) end = outer->value.number;
  double distance = (end - from) * share;
  if (!inner->value.type || !isfinite(distance) || (upper ? distance <= 0 : distance >= 0))
    return *inner;
  if (column->step == 0) return (vs_bound){vs_real(from + distance)};
  double steps = vs_column_steps(column, &inner->value) + round(distance / column->step);
  return (vs_bound){vs_column_at_step(column, steps)};
}

/* S with its intervals on the axes widened towards a member of G. */
static vs_predicate regions_between(vs_svg_regions *regions, const vs_svg_axis axes[2],
                                    const vs_region *general, double share) {
  const vs_predicate *specific = &regions->regions[0].conjunction;
  vs_predicate between = vs_node(regions->canvas->pool, VS_AND, specific->count);
  for (size_t i = 0; i < specific->count; i++) {
    vs_test test = specific->children[i].test;
    int a = test.feature == regions->columns[1];
    const vs_test *outer = general->tests[a];
    if (test.feature == regions->columns[a] && test.is_interval &&
        axes[a].column->kind != VS_TREE) {
      test.low = regions_bound_between(&axes[a], &test.low, outer ? &outer->low : NULL, 0, share);
      test.high =
          regions_bound_between(&axes[a], &test.high, outer ? &outer->high : NULL, 1, share);
    }
    vs_append(&between, vs_leaf(test));
  }
  return between;
}

void vs_svg_regions_add_between(vs_svg_regions *regions, const vs_svg_axis axes[2]) {
  const vs_schema *schema = regions->canvas->schema;
  size_t members = regions->count - (regions->count > 0),
         most = regions->count + VS_SVG_MOST_BETWEEN;
  if (!members || regions->regions[0].role != VS_REGION_S) return;
  /* Each goes further than the last, towards the next member of G. */
  size_t wanted = VS_MIN(VS_MAX(members, 3), VS_SVG_MOST_BETWEEN);
  for (size_t i = 0; i < wanted && regions->count < most; i++) {
    const vs_region *general = &regions->regions[1 + i % members];
    vs_predicate between =
        regions_between(regions, axes, general, (double)(i + 1) / (double)(wanted + 1));
    bool fresh = vs_ok(regions->canvas->pool->context) &&
                 vs_generalizes(schema, &general->conjunction, &between);
    for (size_t r = 0; r < regions->count && fresh; r++)
      fresh = !vs_equivalent(schema, &between, &regions->regions[r].conjunction);
    if (fresh) vs_svg_regions_add(regions, VS_REGION_BETWEEN, between, "", 0);
  }
}

vs_span vs_svg_regions_span(const vs_svg_regions *regions, int axis) {
  vs_span bounds = vs_empty_span();
  for (size_t i = 0; i < regions->count; i++) {
    const vs_test *test = regions->regions[i].tests[axis];
    if (!test) continue;
    vs_value ends[] = {test->low.value, test->high.value,
                       test->count ? test->values[0] : vs_missing(),
                       test->count ? test->values[test->count - 1] : vs_missing()};
    for (size_t e = 0; e < VS_COUNT(ends); e++)
      if (ends[e].type == VS_NUMBER && isfinite(ends[e].number)) vs_span_add(&bounds, &ends[e]);
  }
  return bounds;
}

/* Where a box's left, top, right or bottom edge lies, counted outwards. */
static int regions_edge(vs_box box, int side) {
  const int edges[] = {-box.x, -box.y, box.x + box.width, box.y + box.height};
  return edges[side];
}

/* Draws in each edge of a member of G that lies on an earlier member's, so that both show, as long
** as S stays inside. */
static vs_box regions_set_apart(const vs_svg_regions *regions, const vs_region *region,
                                vs_box box) {
  int edges[4];
  for (int side = 0; side < 4; side++) {
    int at = regions_edge(box, side), least = 2 * REGIONS_APART - regions_edge(box, side ^ 2);
    for (const vs_region *other = regions->regions; other < region; other++) {
      int taken = regions_edge(other->box, side);
      if (other->role == VS_REGION_S) least = VS_MAX(least, taken);
      if (other->role == VS_REGION_G && at == taken && at - REGIONS_APART >= least)
        at -= REGIONS_APART;
    }
    edges[side] = at;
  }
  return (vs_box){-edges[0], -edges[1], VS_MAX(edges[2] + edges[0], 1),
                  VS_MAX(edges[3] + edges[1], 1)};
}

static const char *regions_outline(vs_canvas *canvas, const vs_region *region, const char *fill) {
  bool thin = region->partial || region->role == VS_REGION_BETWEEN;
  return vs_svg_format(canvas, "stroke='%s' stroke-width='%s' stroke-dasharray='%s' fill='%s'",
                       region->colour, thin ? "1" : "2.5", region->dashes, fill);
}

/* Only a region that the two columns show in full is shaded. */
static void regions_draw_one(vs_svg_regions *regions, vs_region *region, const vs_svg_axis axes[2],
                             vs_box frame) {
  bool shaded =
      !region->partial && region->role != VS_REGION_BETWEEN && region->role != VS_REGION_JOIN;
  const char *style =
      vs_svg_format(regions->canvas, "%s fill-opacity='%s'",
                    regions_outline(regions->canvas, region, shaded ? region->colour : "none"),
                    region->role == VS_REGION_G ? ".05" : ".12");
  vs_stretch xs[VS_SVG_AXIS_MOST_BANDS], ys[VS_SVG_AXIS_MOST_BANDS];
  int x_count = vs_svg_axis_stretches(&axes[0], region->tests[0], xs);
  int y_count = vs_svg_axis_stretches(&axes[1], region->tests[1], ys);
  for (int i = 0; i < x_count * y_count; i++) {
    vs_stretch x = xs[i / y_count], y = ys[i % y_count];
    /* A rectangle with no width would not be drawn at all. */
    vs_box box = {frame.x + x.from, frame.y + frame.height - y.to, VS_MAX(x.to - x.from, 1),
                  VS_MAX(y.to - y.from, 1)};
    if (region->role == VS_REGION_G && !i) box = regions_set_apart(regions, region, box);
    vs_svg_rectangle(regions->canvas, box, style);
    if (!i) region->box = box;
  }
}

void vs_svg_regions_draw(vs_svg_regions *regions, const vs_svg_axis axes[2], vs_box frame) {
  for (size_t i = 0; i < regions->count; i++)
    regions_draw_one(regions, &regions->regions[i], axes, frame);
}

static bool regions_crosses_edge(vs_box tag, vs_box box) {
  bool within = tag.x > box.x + 2 && tag.x + tag.width < box.x + box.width - 2 &&
                tag.y > box.y + 2 && tag.y + tag.height < box.y + box.height - 2;
  return box.width && vs_boxes_meet(tag, box, 2) && !within;
}

static bool regions_hides_tag(const vs_svg_regions *regions, vs_box tag) {
  for (size_t i = 0; i < regions->count; i++)
    if (regions->regions[i].tag.width && vs_boxes_meet(tag, regions->regions[i].tag, 2))
      return true;
  return false;
}

/* The harm that a tag does by where it stands, apart from hiding rows: worst is to hide another
** tag, and next to touch an edge that is not its own. */
static uint64_t regions_tag_cost(const vs_svg_regions *regions, const vs_region *region, vs_box tag,
                                 vs_box frame) {
  uint64_t cost = (uint64_t)regions_hides_tag(regions, tag) << 50;
  cost += (uint64_t)regions_crosses_edge(tag, frame) << 40;
  for (const vs_region *other = regions->regions; other < regions->regions + regions->count;
       other++)
    if (other != region && regions_crosses_edge(tag, other->box))
      cost += *other->name ? (uint64_t)1 << 41 : 1;
  return cost;
}

static vs_box regions_tag_at(const vs_region *region, int x, int y) {
  return (vs_box){x, y, vs_svg_width(region->name, REGIONS_TAG_CELLS) + 12, VS_SVG_LINE + 4};
}

static void regions_draw_tag(vs_canvas *canvas, const vs_region *region, vs_box tag) {
  vs_svg_rectangle(canvas, tag, regions_outline(canvas, region, "white"));
  vs_svg_text(canvas, tag.x + 6, tag.y + 2, VS_SVG_BOLD, region->name, REGIONS_TAG_CELLS);
}

void vs_svg_regions_draw_tags(vs_svg_regions *regions, vs_box frame, vs_rows_under rows_under,
                              const void *detail) {
  for (vs_region *region = regions->regions; region < regions->regions + regions->count; region++) {
    vs_box box = region->box, tag = regions_tag_at(region, 0, 0), best = tag;
    if (!*region->name || !box.width) continue;
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < 4 * REGIONS_TAG_PLACES && least; i++) {
      int along = i % REGIONS_TAG_PLACES + 1, side = i / REGIONS_TAG_PLACES;
      int parts = REGIONS_TAG_PLACES + 1;
      tag.x = box.x - tag.width / 2 + (side < 2 ? box.width * along / parts : side % 2 * box.width);
      tag.y = box.y - tag.height / 2 + (side < 2 ? side * box.height : box.height * along / parts);
      uint64_t cost = regions_tag_cost(regions, region, tag, frame) + 8 * rows_under(detail, tag);
      if (cost < least) best = tag;
      least = VS_MIN(least, cost);
    }
    /* A small rectangle has no edge to spare, so its name stands off, on a line. */
    bool off = least >> 50 || (box.width < 2 * tag.width && box.height < 2 * tag.height);
    if (off) best = regions_tag_at(region, box.x + box.width + 14, box.y - tag.height - 10);
    while (regions_hides_tag(regions, best)) best.x += 4;
    if (off)
      vs_svg_line(regions->canvas, box.x + box.width, box.y, best.x, best.y + best.height,
                  vs_svg_format(regions->canvas, "stroke='%s'", region->colour));
    region->tag = best;
    regions_draw_tag(regions->canvas, region, best);
  }
}

int vs_svg_regions_draw_legend(const vs_svg_regions *regions, vs_point at, int cells) {
  static const char *const leads[] = {[VS_REGION_JOIN] =
                                          "The least that covers the boxed positives: ",
                                      [VS_REGION_YES] = "Yes if ",
                                      [VS_REGION_NO] = "No if ",
                                      [VS_REGION_CLASS] = ""};
  vs_canvas *canvas = regions->canvas;
  for (size_t i = 0; i < regions->count; i++) {
    const vs_region *region = &regions->regions[i];
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_put(&text, region->class         ? vs_svg_class_words(canvas, "", region->class, " if ")
                  : leads[region->role] ? leads[region->role]
                                        : "");
    vs_put(&text, *region->name ? vs_svg_words(canvas, &region->conjunction)
                                : "Some of the hypotheses between S and G");
    vs_box tag = regions_tag_at(region, at.x, at.y);
    if (*region->name)
      regions_draw_tag(canvas, region, tag);
    else
      vs_svg_rectangle(canvas, (vs_box){at.x, at.y, 20, tag.height},
                       regions_outline(canvas, region, "white"));
    at.y = vs_svg_paragraph(canvas, at.x + 44, at.y + 2, "", vs_buffer_text(&text), cells - 6) + 12;
    if (!*region->name) break;
  }
  return at.y;
}
