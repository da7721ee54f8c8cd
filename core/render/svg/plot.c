/* Rows on two columns, under the rectangles of S and G or of the rules.
**
** Rows are counted into a grid, so the picture has a bounded size, is the same in any row order,
** and never loses a rare label, as a sample would. */
#include "language/literal.h"
#include "language/wording.h"
#include "render/svg/axis.h"
#include "render/svg/pictures.h"
#include "render/svg/svg.h"

#define PLOT_WIDTH VS_SVG_AXIS_LONGEST
#define PLOT_HEIGHT 420
#define PLOT_MOST_REGIONS (2 * VS_SVG_MOST_MEMBERS)
#define PLOT_MOST_RULES 8
#define PLOT_UNBINNED_ROWS 1000
#define PLOT_HALOED_ROWS 100
#define PLOT_BIN 14
#define PLOT_TICK_CELLS 24

typedef enum { PLOT_NEGATIVE, PLOT_POSITIVE, PLOT_UNLABELLED, PLOT_CLASSES } plot_class;

typedef struct {
  vs_predicate conjunction;
  const vs_test *tests[2]; /* on each axis, or NULL */
  const char *name, *colour, *verdict;
  bool dashed;
  bool partial; /* it also has conditions on other columns */
  vs_box tag;   /* where its name stands */
} plot_region;

typedef struct {
  vs_canvas canvas;
  const vs_plot *plot;
  const char *label; /* the column of a source that holds it */
  vs_svg_axis axes[2];
  vs_box frame;
  uint32_t (*grid)[PLOT_HEIGHT][PLOT_CLASSES]; /* rows at each position */
  uint64_t totals[PLOT_CLASSES];
  uint32_t fullest;
  int bin;
  int largest_radius;
  plot_region regions[PLOT_MOST_REGIONS];
  size_t region_count;
  vs_buffer left_out; /* a note on the regions that there is no room for */
} plot_drawing;

/* Adds a region, unless it has conditions but none on the axes. Returns whether it did. */
static bool plot_add_region(plot_drawing *drawing, vs_predicate conjunction, const char *prefix,
                            size_t number) {
  if (!vs_is_conjunction(&conjunction)) return false;
  plot_region region = {conjunction, .verdict = ""};
  for (size_t i = 0; i < conjunction.count; i++)
    for (int a = 0; a < 2; a++)
      if (conjunction.children[i].test.feature == drawing->plot->columns[a])
        region.tests[a] = &conjunction.children[i].test;
  if (conjunction.count && !region.tests[0] && !region.tests[1]) return false;
  region.name = vs_svg_format(&drawing->canvas, number ? "%s%zu" : "%s", prefix, number);
  region.partial = conjunction.count > (size_t) !!region.tests[0] + !!region.tests[1];
  region.dashed = *prefix == 'G';
  region.colour = region.dashed ? VS_SVG_GREEN : VS_SVG_BLUE;
  drawing->regions[drawing->region_count++] = region;
  return true;
}

static void plot_find_boundary(plot_drawing *drawing, vs_model *model) {
  vs_svg_side sides[2];
  vs_svg_boundary(model, drawing->canvas.pool, sides);
  if (!vs_ok(drawing->canvas.pool->context)) return;
  for (int g = 0; g < 2; g++) {
    vs_svg_side *side = &sides[g];
    size_t drawn = 0;
    for (size_t i = 0; i < side->count; i++)
      drawn +=
          plot_add_region(drawing, side->members[i], g ? "G" : "S", side->count > 1 ? i + 1 : 0);
    side->left_out += side->count - drawn;
    if (!side->left_out || (!g && !model->schema.positives)) continue;
    vs_put(&drawing->left_out, side->counted ? "" : "Over ");
    vs_say_count(&drawing->left_out, side->left_out, "member", "members");
    vs_putf(&drawing->left_out, " of %c %s not drawn. ", g ? 'G' : 'S',
            side->left_out > 1 ? "are" : "is");
  }
}

static void plot_find_rules(plot_drawing *drawing, vs_model *model) {
  size_t count = 0;
  const vs_rule *rules =
      model->family->predictor.rules(model->learnt, drawing->canvas.pool, &count);
  if (!vs_ok(drawing->canvas.pool->context)) return;
  for (size_t i = 0; i < count && drawing->region_count < PLOT_MOST_RULES; i++) {
    if (!plot_add_region(drawing, rules[i].condition, "R", i + 1)) continue;
    plot_region *region = &drawing->regions[drawing->region_count - 1];
    region->verdict = rules[i].predicts ? "Yes if " : "No if ";
    region->dashed = !rules[i].predicts;
    if (region->dashed) region->colour = VS_SVG_VERMILION;
  }
  if (count == drawing->region_count) return;
  vs_say_count(&drawing->left_out, count - drawing->region_count, "rule is", "rules are");
  vs_put(&drawing->left_out, " not drawn. ");
}

static void plot_find_regions(plot_drawing *drawing, vs_model *model) {
  if (model->collapse) {
    vs_predicate shared =
        model->family->predictor.predicate(model->learnt, drawing->canvas.pool, VS_FORM_SHARED);
    if (vs_ok(drawing->canvas.pool->context)) plot_add_region(drawing, shared, "S", 0);
    vs_put(&drawing->left_out, "The space has collapsed: S is only what the positives share. ");
  } else if (model->family->space) {
    plot_find_boundary(drawing, model);
  } else {
    plot_find_rules(drawing, model);
  }
}

static bool plot_fit_axis(plot_drawing *drawing, int a) {
  const vs_schema *schema = drawing->canvas.schema;
  size_t column = drawing->plot->columns[a];
  vs_span bounds = vs_empty_span();
  for (size_t i = 0; i < drawing->region_count; i++) {
    const vs_test *test = drawing->regions[i].tests[a];
    if (!test) continue;
    vs_value ends[] = {test->low.value, test->high.value,
                       test->count ? test->values[0] : vs_missing(),
                       test->count ? test->values[test->count - 1] : vs_missing()};
    for (size_t e = 0; e < VS_COUNT(ends); e++)
      if (ends[e].type == VS_NUMBER && isfinite(ends[e].number)) vs_span_add(&bounds, &ends[e]);
  }
  vs_kind kind = vs_schema_kind(schema, column);
  vs_svg_axis *axis = &drawing->axes[a];
  *axis = (vs_svg_axis){&schema->columns[column], &drawing->plot->rows.columns[a],
                        a ? PLOT_HEIGHT : PLOT_WIDTH};
  return vs_svg_axis_fit(&drawing->canvas, axis, kind == VS_RANGE || kind == VS_DATE,
                         drawing->plot->rows.count, bounds);
}

static void plot_count_rows(plot_drawing *drawing) {
  const vs_examples *rows = &drawing->plot->rows;
  vs_svg_axis *axes = drawing->axes;
  /* Against bands, rows crowd onto a few lines. */
  bool spread = axes[0].scale_length && axes[1].scale_length;
  drawing->bin =
      rows->count > (spread ? PLOT_UNBINNED_ROWS : PLOT_UNBINNED_ROWS / 5) ? PLOT_BIN : 1;
  int room = !axes[0].scale_length == !axes[1].scale_length ? 58 : 2 * VS_SVG_AXIS_LANE;
  for (int a = 0; a < 2; a++) {
    int gap = vs_svg_axis_gather(&axes[a], rows->pool->context, rows->count, drawing->bin);
    room = VS_MIN(room, gap);
  }
  drawing->largest_radius = VS_MAX(room / 2 - 1, 7);
  for (size_t row = 0; row < rows->count && vs_work(rows->pool->context, 30); row++) {
    vs_value cell = vs_cell_value(&rows->columns[2], rows->columns[2].cells[row]);
    plot_class label = !cell.type         ? PLOT_UNLABELLED
                       : cell.number != 0 ? PLOT_POSITIVE
                                          : PLOT_NEGATIVE;
    int lane = label == PLOT_UNLABELLED ? 0 : label == PLOT_POSITIVE ? 1 : -1;
    int x = vs_svg_axis_place(&axes[0], row, axes[1].scale_length ? lane : 0);
    int y = vs_svg_axis_place(&axes[1], row, axes[0].scale_length ? lane : 0);
    uint32_t count = ++drawing->grid[x][y][label];
    drawing->fullest = VS_MAX(drawing->fullest, count);
    drawing->totals[label]++;
  }
}

static int plot_widest_tick(const vs_svg_axis *axis) {
  int widest = 0;
  for (int i = 0; i < axis->tick_count; i++)
    widest = VS_MAX(widest, vs_svg_width(axis->ticks[i].label, PLOT_TICK_CELLS));
  return widest;
}

static void plot_draw_axes(plot_drawing *drawing) {
  vs_canvas *canvas = &drawing->canvas;
  const vs_svg_axis *across = &drawing->axes[0], *up = &drawing->axes[1];
  int widest = plot_widest_tick(across), left = VS_MAX(plot_widest_tick(up) + 8, widest / 2);
  vs_svg_text(canvas, VS_SVG_MARGIN, canvas->bottom + 14, VS_SVG_BOLD, up->column->name, 60);
  vs_box frame = {VS_SVG_MARGIN + left, canvas->bottom + 12, PLOT_WIDTH, PLOT_HEIGHT};
  int bottom = frame.y + frame.height;
  for (int i = 0; i < up->tick_count; i++) {
    int y = bottom - up->ticks[i].at;
    vs_svg_line(canvas, frame.x - 4, y, frame.x + frame.width, y, "stroke='#e4e4e4'");
    vs_svg_text(canvas, frame.x - 8, y - 8, "text-anchor='end'", up->ticks[i].label,
                PLOT_TICK_CELLS);
  }
  bool upright = false;
  for (int i = 1; i < across->tick_count; i++)
    upright |= across->ticks[i].at - across->ticks[i - 1].at <
               (vs_svg_width(across->ticks[i].label, PLOT_TICK_CELLS) +
                vs_svg_width(across->ticks[i - 1].label, PLOT_TICK_CELLS)) /
                       2 +
                   6;
  for (int i = 0; i < across->tick_count; i++) {
    int x = frame.x + across->ticks[i].at;
    vs_svg_line(canvas, x, frame.y, x, bottom + 4, "stroke='#e4e4e4'");
    const char *style =
        upright ? vs_svg_format(canvas, "text-anchor='end' transform='rotate(-90 %d %d)'", x,
                                bottom + 8)
                : VS_SVG_CENTRED;
    vs_svg_text(canvas, x, bottom + (upright ? 0 : 6), style, across->ticks[i].label,
                PLOT_TICK_CELLS);
  }
  vs_svg_reach(canvas, 0, bottom + (upright ? widest + 8 : 0));
  vs_svg_rectangle(canvas, frame, VS_SVG_THIN " fill='none'");
  vs_svg_text(canvas, frame.x + frame.width / 2, canvas->bottom + 4, VS_SVG_CENTRED " " VS_SVG_BOLD,
              across->column->name, 60);
  drawing->frame = frame;
}

/* How much a tag would hide: other tags above all, and then rows. */
static uint64_t plot_tag_cost(const plot_drawing *drawing, vs_box tag) {
  uint64_t cost = 0;
  for (size_t i = 0; i < drawing->region_count; i++) {
    vs_box other = drawing->regions[i].tag;
    if (tag.x < other.x + other.width + 2 && other.x < tag.x + tag.width + 2 &&
        tag.y < other.y + other.height + 2 && other.y < tag.y + tag.height + 2)
      cost += (uint64_t)1 << 40;
  }
  int left = tag.x - drawing->frame.x, top = drawing->frame.y + PLOT_HEIGHT - tag.y;
  for (int x = VS_MAX(left - 8, 0); x < VS_MIN(left + tag.width + 8, PLOT_WIDTH); x++)
    for (int y = VS_MAX(top - tag.height - 8, 0); y < VS_MIN(top + 8, PLOT_HEIGHT); y++)
      for (int label = 0; label < PLOT_CLASSES; label++) cost += drawing->grid[x][y][label];
  return cost;
}

/* Puts a region's name astride the edge of its rectangle, where it hides least. */
static void plot_place_tag(plot_drawing *drawing, plot_region *region, vs_box box) {
  vs_box tag = {0, 0, vs_svg_width(region->name, 8) + 6, VS_SVG_LINE}, best = tag;
  uint64_t least = UINT64_MAX;
  for (int i = 0; i < 4 * 7 && least; i++) {
    int along = i % 7 + 1, side = i / 7;
    tag.x = box.x + (side < 2 ? box.width * along / 8 : side == 2 ? 0 : box.width) - tag.width / 2;
    tag.y = box.y + (side >= 2 ? box.height * along / 8 : side ? box.height : 0) - tag.height / 2;
    /* An edge on the frame is shared with other regions, and so names none. */
    int edge = side < 2 ? tag.y + tag.height / 2 - drawing->frame.y
                        : tag.x + tag.width / 2 - drawing->frame.x;
    bool on_frame = edge <= 0 || edge >= (side < 2 ? PLOT_HEIGHT : PLOT_WIDTH);
    uint64_t cost = plot_tag_cost(drawing, tag) + ((uint64_t)on_frame << 32);
    if (cost < least) best = tag;
    least = VS_MIN(least, cost);
  }
  /* A small rectangle has no edge to spare, so its name stands beside it, clear of other names. */
  if (box.width < 2 * tag.width && box.height < 2 * tag.height) {
    best.x = box.x + box.width + 6;
    best.y = box.y - tag.height - 2;
  }
  while (plot_tag_cost(drawing, best) >> 40) best.x += 4;
  region->tag = best;
}

/* Only a region that the two columns show in full is shaded. */
static void plot_draw_region(plot_drawing *drawing, plot_region *region) {
  const char *style = vs_svg_format(
      &drawing->canvas, "stroke='%s' stroke-width='%d' fill='%s' fill-opacity='.08'%s",
      region->colour, region->partial ? 1 : 2, region->partial ? "none" : region->colour,
      region->dashed ? " " VS_SVG_DASHED : "");
  vs_stretch xs[VS_SVG_AXIS_MOST_BANDS], ys[VS_SVG_AXIS_MOST_BANDS];
  int x_count = vs_svg_axis_stretches(&drawing->axes[0], region->tests[0], xs);
  int y_count = vs_svg_axis_stretches(&drawing->axes[1], region->tests[1], ys);
  for (int i = 0; i < x_count * y_count; i++) {
    vs_stretch x = xs[i / y_count], y = ys[i % y_count];
    /* A rectangle with no width would not be drawn at all. */
    vs_box box = {drawing->frame.x + x.from, drawing->frame.y + PLOT_HEIGHT - y.to,
                  VS_MAX(x.to - x.from, 1), VS_MAX(y.to - y.from, 1)};
    vs_svg_rectangle(&drawing->canvas, box, style);
    if (!i) plot_place_tag(drawing, region, box);
  }
}

static void plot_draw_tag(vs_canvas *canvas, const plot_region *region, vs_box tag) {
  vs_svg_rectangle(canvas, tag, vs_svg_format(canvas, "stroke='%s' fill='white'", region->colour));
  vs_svg_text(canvas, tag.x + 3, tag.y, VS_SVG_BOLD, region->name, 8);
}

/* A negative is a ring, a positive a plus and an unlabelled row a dot, so all can share a place. */
static void plot_draw_mark(vs_canvas *canvas, int x, int y, plot_class label, int radius) {
  if (label == PLOT_POSITIVE)
    vs_putf(&canvas->body,
            "<path d='M%d %dh%dM%d %dv%d' stroke='" VS_SVG_BLUE "' stroke-width='2'/>\n",
            x - radius, y, 2 * radius, x, y - radius, 2 * radius);
  else
    vs_putf(&canvas->body, "<circle cx='%d' cy='%d' r='%d' %s/>\n", x, y,
            label == PLOT_NEGATIVE ? radius : (radius + 1) / 2,
            label == PLOT_NEGATIVE ? "fill='none' stroke='" VS_SVG_VERMILION "' stroke-width='1.5'"
                                   : VS_SVG_NOTE);
}

/* With `halos`, only clears the ground, so that a row on a rectangle's edge stands out. */
static void plot_draw_rows(plot_drawing *drawing, bool halos) {
  int least = drawing->bin > 1 ? 3 : 4;
  int most = VS_MIN(drawing->largest_radius, (int)(least * sqrt(drawing->fullest)));
  double range = sqrt(drawing->fullest) - 1;
  for (int label = 0; label < PLOT_CLASSES; label++)
    for (int x = 0; x < PLOT_WIDTH && drawing->totals[label]; x++)
      for (int y = 0; y < PLOT_HEIGHT; y++) {
        uint32_t count = drawing->grid[x][y][label];
        if (!count) continue;
        int radius =
            least + (count > 1 ? (int)lround((most - least) * (sqrt(count) - 1) / range) : 0);
        int across = drawing->frame.x + x, down = drawing->frame.y + PLOT_HEIGHT - y;
        if (halos)
          vs_putf(&drawing->canvas.body, "<circle cx='%d' cy='%d' r='7' fill='white'/>\n", across,
                  down);
        else
          plot_draw_mark(&drawing->canvas, across, down, (plot_class)label, radius);
      }
}

static void plot_draw_legend(plot_drawing *drawing) {
  static const char *const nouns[] = {"negative", "positive", "unlabelled"};
  vs_canvas *canvas = &drawing->canvas;
  int x = VS_SVG_MARGIN, y = canvas->bottom + 12;
  for (int label = 0; label < PLOT_CLASSES; label++) {
    if (!drawing->totals[label]) continue;
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_say_count(&text, drawing->totals[label], nouns[label], nouns[label]);
    plot_draw_mark(canvas, x + 6, y + 8, (plot_class)label, 4);
    vs_svg_text(canvas, x + 18, y, "", vs_buffer_text(&text), 40);
    x += vs_svg_width(vs_buffer_text(&text), 40) + 44;
  }
  bool projected = false;
  for (size_t i = 0; i < drawing->region_count; i++) {
    const plot_region *region = &drawing->regions[i];
    vs_buffer text = vs_buffer_in(canvas->pool);
    vs_putf(&text, "%s%s", region->verdict, vs_svg_words(canvas, &region->conjunction));
    y = canvas->bottom + 8;
    plot_draw_tag(canvas, region,
                  (vs_box){VS_SVG_MARGIN, y, vs_svg_width(region->name, 8) + 6, VS_SVG_LINE});
    vs_svg_paragraph(canvas, VS_SVG_MARGIN + 40, y, "", vs_buffer_text(&text),
                     VS_SVG_PAGE_CELLS - 6);
    projected |= region->partial;
  }
  vs_buffer *note = &drawing->left_out;
  if (drawing->totals[PLOT_UNLABELLED] &&
      drawing->totals[PLOT_UNLABELLED] == drawing->plot->rows.count)
    vs_putf(note, "To tell positives from negatives, give the source a column called %s. ",
            drawing->label);
  if (projected) vs_put(note, "An unshaded rectangle has further conditions, on other columns. ");
  if (drawing->bin > 1 && (drawing->axes[0].scale_length || drawing->axes[1].scale_length))
    vs_put(note, "Nearby rows share a mark. ");
  if (drawing->fullest > 1) {
    vs_put(note, "The largest mark stands for ");
    vs_say_count(note, drawing->fullest, "row.", "rows.");
  }
  if (note->size) vs_svg_note(canvas, vs_buffer_text(note));
}

void vs_put_svg_plot(vs_buffer *buffer, vs_model *model, const vs_plot *plot) {
  vs_pool *pool = buffer->pool;
  plot_drawing *drawing = VS_NEW(pool, plot_drawing, 1);
  if (!drawing) return;
  vs_buffer title = vs_buffer_in(pool);
  vs_say_count(&title, plot->rows.count, "row", "rows");
  vs_put(&title, model->collapse        ? " under S"
                 : model->family->space ? " under S and G"
                                        : " under the rules");
  drawing->canvas = vs_svg_begin(pool, model, vs_buffer_text(&title));
  drawing->plot = plot;
  drawing->label = model->provenance.label.column ? model->provenance.label.column : "label";
  drawing->left_out = vs_buffer_in(pool);
  drawing->grid = vs_new(pool, PLOT_WIDTH, sizeof *drawing->grid);
  if (!drawing->grid || !vs_ok(pool->context)) return;
  plot_find_regions(drawing, model);
  if (!plot_fit_axis(drawing, 0) || !plot_fit_axis(drawing, 1)) return;
  plot_count_rows(drawing);
  plot_draw_axes(drawing);
  plot_region *regions = drawing->regions, *end = regions + drawing->region_count;
  for (plot_region *region = regions; region < end; region++) plot_draw_region(drawing, region);
  if (plot->rows.count <= PLOT_HALOED_ROWS) plot_draw_rows(drawing, true);
  plot_draw_rows(drawing, false);
  for (plot_region *region = regions; region < end; region++)
    if (region->tag.width) plot_draw_tag(&drawing->canvas, region, region->tag);
  plot_draw_legend(drawing);
  vs_svg_finish(&drawing->canvas, buffer);
}
