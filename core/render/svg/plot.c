/* Rows on two columns, under the rectangles of S and G or of the rules.
**
** Rows are counted into a grid, so the picture has a bounded size, is the same in any row order,
** and never loses a rare label, as a sample would. */
#include "analysis/conflicts.h"
#include "language/generality.h"
#include "model/classes.h"
#include "render/svg/classes.h"
#include "render/svg/regions.h"
#include "render/svg/svg.h"
#include "render/text/wording.h"

#define PLOT_WIDTH VS_SVG_AXIS_LONGEST
#define PLOT_HEIGHT 420
#define PLOT_UNBINNED_ROWS 1000
#define PLOT_HALOED_ROWS 100
#define PLOT_MOST_CONFLICTS 20
#define PLOT_BIN 14
#define PLOT_TICK_CELLS 24
#define PLOT_LEGEND_CELLS 44

/* The kinds of mark. Those of several classes follow PLOT_STYLED, in the order of their styles. */
enum {
  PLOT_NEGATIVE,
  PLOT_POSITIVE,
  PLOT_UNLABELLED,
  PLOT_STYLED,
  PLOT_MOST_MARKS = PLOT_STYLED + VS_SVG_OTHER_CLASSES + 1
};

typedef struct {
  vs_canvas canvas;
  const vs_plot *plot;
  const char *label; /* the column of a source that holds it */
  vs_svg_axis axes[2];
  vs_box frame;
  const vs_classes_concept *classes; /* this and their styles are NULL for yes and no */
  const uint8_t *styles;
  int marks;
  uint32_t (*grid)[PLOT_WIDTH][PLOT_HEIGHT]; /* by mark: the rows at each position */
  uint64_t totals[PLOT_MOST_MARKS];
  uint32_t fullest;
  int bin;
  int largest_radius;
  vs_svg_regions regions;
  const vs_conflict *conflicts;
  size_t conflict_count;
  vs_buffer note;
} plot_drawing;

/* The plainest conflict is shown in full, with the join of its witnesses unless that is S. */
static void plot_find_conflicts(plot_drawing *drawing) {
  vs_pool *pool = drawing->canvas.pool;
  const vs_schema *schema = drawing->canvas.schema;
  const vs_examples *examples = &drawing->plot->examples;
  const vs_conflict *first = vs_find_conflicts(pool, schema, examples, &drawing->conflict_count);
  drawing->conflicts = first;
  if (!first || first->witness_count == 1) return;
  vs_predicate join =
      vs_join_examples(pool, schema, examples, first->witnesses, first->witness_count);
  vs_svg_regions *regions = &drawing->regions;
  if (vs_ok(pool->context) &&
      !(regions->count && vs_equivalent(schema, &join, &regions->regions[0].conjunction)))
    vs_svg_regions_add(regions, VS_REGION_JOIN, join, "J", 0);
}

static bool plot_fit_axis(plot_drawing *drawing, int a) {
  const vs_schema *schema = drawing->canvas.schema;
  size_t column = drawing->plot->columns[a];
  vs_kind kind = vs_schema_kind(schema, column);
  vs_svg_axis *axis = &drawing->axes[a];
  *axis = (vs_svg_axis){&schema->columns[column], &drawing->plot->rows.columns[a],
                        a ? PLOT_HEIGHT : PLOT_WIDTH};
  return vs_svg_axis_fit(&drawing->canvas, axis, kind == VS_RANGE || kind == VS_DATE,
                         drawing->plot->rows.count, vs_svg_regions_span(&drawing->regions, a));
}

/* Where a row of a table is counted in the grid. The axes are two of the table's columns. */
static vs_point plot_place(const plot_drawing *drawing, const vs_examples *table,
                           const size_t columns[2], size_t row, int label) {
  int lane = label >= PLOT_STYLED       ? (label - PLOT_STYLED) % 3 - 1
             : label == PLOT_UNLABELLED ? 0
             : label == PLOT_POSITIVE   ? 1
                                        : -1,
      at[2];
  for (int a = 0; a < 2; a++) {
    const vs_example_column *column = &table->columns[columns[a]];
    at[a] = vs_svg_axis_place(&drawing->axes[a], vs_cell_value(column, column->cells[row]),
                              drawing->axes[!a].scale_length ? lane : 0);
  }
  return (vs_point){at[0], at[1]};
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
    int label = !cell.type         ? PLOT_UNLABELLED
                : drawing->styles  ? PLOT_STYLED + drawing->styles[(size_t)cell.number]
                : cell.number != 0 ? PLOT_POSITIVE
                                   : PLOT_NEGATIVE;
    vs_point at = plot_place(drawing, rows, (const size_t[]){0, 1}, row, label);
    uint32_t count = ++drawing->grid[label][at.x][at.y];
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

static uint64_t plot_rows_under(const void *detail, vs_box box) {
  const plot_drawing *drawing = detail;
  uint64_t rows = 0;
  int left = box.x - drawing->frame.x, top = drawing->frame.y + PLOT_HEIGHT - box.y;
  for (int x = VS_MAX(left - 12, 0); x < VS_MIN(left + box.width + 12, PLOT_WIDTH); x++)
    for (int y = VS_MAX(top - box.height - 12, 0); y < VS_MIN(top + 12, PLOT_HEIGHT); y++)
      for (int label = 0; label < drawing->marks; label++) rows += drawing->grid[label][x][y];
  return rows;
}

/* A negative is a ring, a positive a plus and an unlabelled row a dot, so all can share a place. */
static void plot_draw_mark(vs_canvas *canvas, int x, int y, int label, int radius) {
  if (label >= PLOT_STYLED)
    vs_svg_class_mark(canvas, (vs_point){x, y}, label - PLOT_STYLED, radius);
  else if (label == PLOT_POSITIVE)
    vs_putf(&canvas->body,
            "<path d='M%d %dh%dM%d %dv%d' stroke='" VS_SVG_BLUE "' stroke-width='2.5'/>\n",
            x - radius, y, 2 * radius, x, y - radius, 2 * radius);
  else
    vs_putf(&canvas->body, "<circle cx='%d' cy='%d' r='%d' %s/>\n", x, y,
            label == PLOT_NEGATIVE ? radius : (radius + 1) / 2,
            label == PLOT_NEGATIVE ? "fill='none' stroke='" VS_SVG_VERMILION "' stroke-width='2'"
                                   : VS_SVG_NOTE);
}

/* With `halos`, only clears the ground, so that a row on a rectangle's edge stands out. */
static void plot_draw_rows(plot_drawing *drawing, bool halos) {
  int least = drawing->bin > 1 ? 3 : drawing->plot->rows.count > PLOT_HALOED_ROWS ? 4 : 6;
  int most = VS_MIN(drawing->largest_radius, (int)(least * sqrt(drawing->fullest)));
  double range = sqrt(drawing->fullest) - 1;
  for (int label = 0; label < drawing->marks; label++)
    for (int x = 0; x < PLOT_WIDTH && drawing->totals[label]; x++)
      for (int y = 0; y < PLOT_HEIGHT; y++) {
        uint32_t count = drawing->grid[label][x][y];
        if (!count) continue;
        int radius =
            least + (count > 1 ? (int)lround((most - least) * (sqrt(count) - 1) / range) : 0);
        int across = drawing->frame.x + x, down = drawing->frame.y + PLOT_HEIGHT - y;
        if (halos)
          vs_putf(&drawing->canvas.body, "<circle cx='%d' cy='%d' r='8' fill='white'/>\n", across,
                  down);
        else
          plot_draw_mark(&drawing->canvas, across, down, label, radius);
      }
}

/* A negative that S covers is ringed, and a witness boxed. */
static void plot_draw_blame(vs_canvas *canvas, int x, int y, int label) {
  static const char style[] = "stroke='" VS_SVG_INK "' stroke-width='1.5' fill='none'";
  if (label == PLOT_POSITIVE)
    vs_svg_rectangle(canvas, (vs_box){x - 10, y - 10, 20, 20}, style);
  else
    vs_putf(&canvas->body, "<circle cx='%d' cy='%d' r='12' %s/>\n", x, y, style);
}

static void plot_blame_row(plot_drawing *drawing, size_t row, int label) {
  vs_point at = plot_place(drawing, &drawing->plot->examples, drawing->plot->columns, row, label);
  plot_draw_blame(&drawing->canvas, drawing->frame.x + at.x, drawing->frame.y + PLOT_HEIGHT - at.y,
                  label);
}

static void plot_draw_conflicts(plot_drawing *drawing) {
  for (size_t i = 0; i < VS_MIN(drawing->conflict_count, PLOT_MOST_CONFLICTS); i++)
    plot_blame_row(drawing, drawing->conflicts[i].negative, PLOT_NEGATIVE);
  for (size_t i = 0; drawing->conflicts && i < drawing->conflicts->witness_count; i++)
    plot_blame_row(drawing, drawing->conflicts->witnesses[i], PLOT_POSITIVE);
}

static const char *plot_name_mark(plot_drawing *drawing, int label) {
  static const char *const nouns[] = {"negative", "positive", "unlabelled"};
  if (label < PLOT_STYLED) return nouns[label];
  if (label == PLOT_STYLED + VS_SVG_OTHER_CLASSES) return "of other classes";
  size_t class = 0;
  while (drawing->styles[class] != label - PLOT_STYLED) class++;
  return vs_svg_class_words(&drawing->canvas, "of class ", &drawing->classes->classes[class], "");
}

/* The legend's lines for marks. Returns the y below them. */
static int plot_explain_marks(plot_drawing *drawing, int x, int y) {
  vs_canvas *canvas = &drawing->canvas;
  for (int label = 0; label < drawing->marks; label++) {
    if (!drawing->totals[label]) continue;
    vs_buffer text = vs_buffer_in(canvas->pool);
    const char *name = plot_name_mark(drawing, label);
    vs_say_count(&text, drawing->totals[label], name, name);
    plot_draw_mark(canvas, x + 10, y + 8, label, 6);
    vs_svg_text(canvas, x + 44, y, "", vs_buffer_text(&text), PLOT_LEGEND_CELLS);
    y += VS_SVG_LINE + 8;
  }
  size_t count = drawing->conflict_count;
  for (int label = 0; count && label <= PLOT_POSITIVE; label++) {
    vs_buffer text = vs_buffer_in(canvas->pool);
    if (label == PLOT_POSITIVE) {
      vs_say_count(&text, drawing->conflicts->witness_count, "positive: whatever covers it",
                   "positives: whatever covers them");
      vs_put(&text, " covers a ringed negative");
    } else {
      if (count > PLOT_MOST_CONFLICTS) vs_putf(&text, "%d of the ", PLOT_MOST_CONFLICTS);
      vs_say_count(&text, count, "negative that S covers", "negatives that S covers");
    }
    plot_draw_blame(canvas, x + 10, y + 12, label);
    y = vs_svg_paragraph(canvas, x + 44, y + 4, "", vs_buffer_text(&text), PLOT_LEGEND_CELLS - 6) +
        12;
  }
  return y + 8;
}

/* Stands to the right of all else. */
static void plot_draw_legend(plot_drawing *drawing) {
  vs_canvas *canvas = &drawing->canvas;
  vs_point at = {drawing->frame.x + PLOT_WIDTH + 40, drawing->frame.y};
  bool projected = false;
  for (size_t i = 0; i < drawing->regions.count; i++) {
    const vs_region *region = &drawing->regions.regions[i];
    at.x = VS_MAX(at.x, region->tag.x + region->tag.width + 16);
    projected |= region->partial;
  }
  at.y = plot_explain_marks(drawing, at.x, at.y);
  at.y = vs_svg_regions_draw_legend(&drawing->regions, at, PLOT_LEGEND_CELLS);
  vs_buffer *note = &drawing->note;
  if (drawing->totals[PLOT_UNLABELLED] &&
      drawing->totals[PLOT_UNLABELLED] == drawing->plot->rows.count)
    vs_putf(note, "No row has a value in a column called %s. ", drawing->label);
  if (projected) vs_put(note, "An unshaded rectangle has further conditions, on other columns. ");
  if (drawing->bin > 1 && (drawing->axes[0].scale_length || drawing->axes[1].scale_length))
    vs_put(note, "Nearby rows share a mark. ");
  if (drawing->fullest > 1) {
    vs_put(note, "The largest mark stands for ");
    vs_say_count(note, drawing->fullest, "row.", "rows.");
  }
  if (note->size)
    vs_svg_paragraph(canvas, at.x, at.y, VS_SVG_NOTE, vs_svg_string(note), PLOT_LEGEND_CELLS);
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
  drawing->note = vs_buffer_in(pool);
  drawing->regions = (vs_svg_regions){&drawing->canvas, plot->columns, &drawing->note};
  drawing->classes = vs_model_classes(model);
  drawing->styles = drawing->classes ? vs_svg_class_styles(pool, drawing->classes) : NULL;
  drawing->marks = drawing->classes ? PLOT_MOST_MARKS : PLOT_STYLED;
  drawing->grid = vs_new(pool, (size_t)drawing->marks, sizeof *drawing->grid);
  if (!drawing->grid || !vs_ok(pool->context)) return;
  vs_svg_regions_add_model(&drawing->regions, model);
  if (plot->examples.count) plot_find_conflicts(drawing);
  if (!plot_fit_axis(drawing, 0) || !plot_fit_axis(drawing, 1)) return;
  /* Where mistakes are allowed, what lies between S and G need not be in the space. */
  if (model->family == &vs_exact_family)
    vs_svg_regions_add_between(&drawing->regions, drawing->axes);
  plot_count_rows(drawing);
  if (!vs_ok(pool->context)) return;
  plot_draw_axes(drawing);
  vs_svg_regions_draw(&drawing->regions, drawing->axes, drawing->frame);
  if (plot->rows.count <= PLOT_HALOED_ROWS) plot_draw_rows(drawing, true);
  plot_draw_rows(drawing, false);
  plot_draw_conflicts(drawing);
  vs_svg_regions_draw_tags(&drawing->regions, drawing->frame, plot_rows_under, drawing);
  plot_draw_legend(drawing);
  vs_svg_finish(&drawing->canvas, buffer);
}
