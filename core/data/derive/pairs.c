/* Features that set one column against another: price < cost, home <> host.
**
** Two columns are candidates if their values are alike. Any comparison echoes what its columns say
** alone, so a pair is kept only for what it tells once the best split of each is known. */
#include "base/radix.h"
#include "base/sort.h"
#include "data/derive/screen.h"

#define PAIRS_SCREEN_ROWS 1024
/* Each column meets the next so many, so that the work grows with the width and not its square. */
#define PAIRS_PARTNERS 32
#define PAIRS_MOST_KEPT 12
/* Two flags are compared well enough by testing each. */
#define PAIRS_FEWEST_VALUES 3
/* Categories are alike if they share half of their values, or this many. */
#define PAIRS_MANY_SHARED 10
/* Numbers are alike if their middle nine tenths overlap, and differ in width at most so much. */
#define PAIRS_WIDTH_RATIO 5
#define PAIRS_THRESHOLDS 16
/* A category's value needs so many rows for its own rate to be trusted. */
#define PAIRS_TRUSTED_ROWS 10
/* A pair must add this share to the evidence of its two columns. And lest it merely touch up their
** splits, twice that share is taken off what it adds, up to so many nats. */
#define PAIRS_LEAST_GAIN 0.25
#define PAIRS_TOUCH_UP_NATS 10

typedef struct {
  uint32_t input;
  vs_kind kind;    /* range, time or category */
  double *values;  /* by row of the screen: a number or a category's code; NaN if it is missing */
  vs_keyed *order; /* the rows that are not missing, by value */
  size_t present;
  double *distinct; /* ascending */
  size_t distinct_count;
  bool *side; /* by row: where the column's own best split puts it. NULL until it is needed */
} pairs_column;

typedef struct {
  vs_derivation derivation;
  double gain;
} pairs_candidate;

typedef struct {
  vs_deriver *deriver;
  vs_screen screen;
  pairs_column *columns;
  size_t column_count;
  vs_dictionary words; /* the values of all categories, without case and padding */
} pairs_job;

/* The kind that a column is compared as, or VS_IGNORE. SQL cannot fold the case of two unknown
** words beyond ASCII, so columns that need that are passed over. */
static vs_kind pairs_kind(const vs_deriver *deriver, size_t input) {
  vs_kind kind = vs_schema_kind(deriver->schema, input);
  const vs_example_column *cells = &deriver->examples->columns[input];
  if (kind == VS_RANGE || kind == VS_TIME) return kind;
  if ((kind != VS_CATEGORY && kind != VS_NOCASE && kind != VS_SET) ||
      deriver->schema->seen[input].stored & VS_STORED_BLOB)
    return VS_IGNORE;
  if (cells->dictionary.count < PAIRS_FEWEST_VALUES &&
      vs_span_is_empty(&deriver->schema->seen[input].span))
    return VS_IGNORE;
  for (size_t code = 0; kind == VS_NOCASE && code < cells->dictionary.count; code++) {
    const vs_value *value = &cells->dictionary.values[code];
    if (value->type == VS_TEXT && vs_has_unicode_case(value)) return VS_IGNORE;
  }
  return VS_CATEGORY;
}

/* A number itself, or a category's code from 1. `known` recalls those of the column's texts. */
static double pairs_value(pairs_job *job, vs_kind kind, const vs_example_column *cells,
                          vs_cell cell, uint32_t *known) {
  vs_value value = vs_cell_value(cells, cell);
  if (value.type == VS_MISSING) return NAN;
  if (kind != VS_CATEGORY) return value.number;
  uint32_t unknown = 0, *code = value.type == VS_TEXT ? &known[(uint32_t)cell] : &unknown;
  if (*code) return *code;
  if (value.type == VS_TEXT) vs_fold_case(&value, VS_ASCII_CASE, job->deriver->scratch);
  return *code = vs_dictionary_add(job->deriver->scratch, &job->words, &value) + 1;
}

static bool pairs_load(pairs_job *job, pairs_column *column) {
  vs_pool *scratch = job->deriver->scratch;
  const vs_example_column *cells = &job->deriver->examples->columns[column->input];
  const size_t count = job->screen.count;
  double *values = column->values = VS_NEW(scratch, double, 2 * count);
  uint32_t *known = VS_NEW(scratch, uint32_t, cells->dictionary.count);
  column->order = vs_resize(scratch, NULL, 2 * count, sizeof *column->order);
  if (!vs_work(scratch->context, 30 * count)) return false;
  for (size_t row = 0; row < count; row++) {
    values[row] =
        pairs_value(job, column->kind, cells, cells->cells[job->screen.rows[row].example], known);
    if (isnan(values[row])) continue;
    /* Short keys sort sooner, and nine digits of a number are enough to place a split. */
    uint64_t key = column->kind == VS_CATEGORY ? (uint64_t)values[row]
                                               : vs_real_key(vs_load_u64(&values[row])) >> 24;
    column->order[column->present++] = (vs_keyed){key, row};
  }
  vs_keyed *spare = column->order + count;
  vs_radix_sort(scratch->context, &column->order, &spare, column->present);
  column->distinct = values + count;
  for (size_t i = 0; i < column->present; i++)
    if (!i || column->order[i].key != column->order[i - 1].key)
      column->distinct[column->distinct_count++] = values[column->order[i].index];
  return vs_ok(scratch->context) && column->distinct_count >= PAIRS_FEWEST_VALUES;
}

static double pairs_twentieth(const pairs_column *column, size_t which) {
  return column->values[column->order[column->present * which / 20].index];
}

static bool pairs_are_alike(const pairs_column *a, const pairs_column *b) {
  if (a->kind != b->kind) return false;
  if (a->kind != VS_CATEGORY) {
    double a_low = pairs_twentieth(a, 1), a_high = pairs_twentieth(a, 19);
    double b_low = pairs_twentieth(b, 1), b_high = pairs_twentieth(b, 19);
    return a_low <= b_high && b_low <= a_high &&
           a_high - a_low <= PAIRS_WIDTH_RATIO * (b_high - b_low) &&
           b_high - b_low <= PAIRS_WIDTH_RATIO * (a_high - a_low);
  }
  size_t shared = 0;
  for (size_t i = 0, j = 0; i < a->distinct_count && j < b->distinct_count;) {
    int order = VS_ORDER(a->distinct[i], b->distinct[j]);
    shared += !order;
    i += order <= 0;
    j += order >= 0;
  }
  return shared >= PAIRS_MANY_SHARED ||
         (shared >= PAIRS_FEWEST_VALUES &&
          2 * shared >= VS_MAX(a->distinct_count, b->distinct_count));
}

/* Adds the rows of one value, from place `start` in the order. Returns the place after them. */
static size_t pairs_add_run(const vs_screen *screen, const pairs_column *column, size_t start,
                            vs_class_weights *weights) {
  size_t end = start;
  for (; end < column->present && column->order[end].key == column->order[start].key; end++) {
    const vs_screen_row *row = &screen->rows[column->order[end].index];
    weights->of[row->class] += row->weight;
  }
  return end;
}

static void pairs_mark_side(pairs_column *column, size_t start, size_t end) {
  for (size_t i = start; i < end; i++) column->side[column->order[i].index] = true;
}

static void pairs_split_numbers(const vs_screen *screen, const vs_class_weights *whole,
                                pairs_column *column) {
  vs_class_weights below = {0};
  double least = INFINITY;
  size_t best = 0;
  for (size_t end = 0, tried = 0; end < column->present;) {
    end = pairs_add_run(screen, column, end, &below);
    if ((end - tried) * PAIRS_THRESHOLDS < column->present) continue;
    tried = end;
    double entropy = vs_screen_split_entropy(screen, whole, &below);
    if (entropy < least) least = entropy, best = end;
  }
  pairs_mark_side(column, 0, best);
}

/* One side is the values in which the first class is commoner than in the whole. */
static void pairs_split_values(const vs_screen *screen, const vs_class_weights *whole,
                               pairs_column *column) {
  for (size_t start = 0, end; start < column->present; start = end) {
    vs_class_weights own = {0};
    end = pairs_add_run(screen, column, start, &own);
    double rows = vs_screen_total(screen, &own);
    if (rows >= PAIRS_TRUSTED_ROWS &&
        own.of[0] * vs_screen_total(screen, whole) > whole->of[0] * rows)
      pairs_mark_side(column, start, end);
  }
}

static bool pairs_split(const pairs_job *job, pairs_column *column) {
  if (column->side) return true;
  column->side = VS_NEW(job->deriver->scratch, bool, job->screen.count);
  if (!column->side) return false;
  vs_class_weights whole = {0};
  for (size_t end = 0; end < column->present;)
    end = pairs_add_run(&job->screen, column, end, &whole);
  (column->kind == VS_CATEGORY ? pairs_split_values : pairs_split_numbers)(&job->screen, &whole,
                                                                           column);
  return true;
}

/* The evidence for a comparison within the four quarters that the columns' own splits make, less
** what chance gives on average. Zero if that is little beside the evidence for the quarters. */
static double pairs_gain(const vs_screen *screen, const pairs_column *a, const pairs_column *b) {
  vs_class_weights cells[4][3] = {0}, whole = {0};
  const bool ordered = a->kind != VS_CATEGORY;
  for (size_t i = 0; i < screen->count; i++) {
    double x = a->values[i], y = b->values[i];
    if (isunordered(x, y)) continue;
    cells[2 * a->side[i] + b->side[i]][(x != y) + (ordered & (x > y))].of[screen->rows[i].class] +=
        screen->rows[i].weight;
  }
  double within_quarters = 0, gain = 0, by_chance = 0.5 * (double)(screen->class_count - 1);
  for (size_t q = 0; q < 4; q++) {
    vs_class_weights quarter = {0};
    size_t outcomes = 0;
    for (const vs_class_weights *cell = cells[q]; cell < cells[q] + 3; cell++) {
      for (size_t k = 0; k < screen->class_count; k++)
        quarter.of[k] += cell->of[k], whole.of[k] += cell->of[k];
      gain -= vs_screen_entropy(screen, cell);
      if (vs_screen_total(screen, cell) > 0 && outcomes++) gain -= by_chance;
    }
    within_quarters += vs_screen_entropy(screen, &quarter);
  }
  gain += within_quarters;
  double share = PAIRS_LEAST_GAIN * (vs_screen_entropy(screen, &whole) - within_quarters);
  return gain >= share ? gain - VS_MIN(2 * share, PAIRS_TOUCH_UP_NATS) : 0;
}

/* Lists the columns that may be compared. Returns false if no two could be. */
static bool pairs_list_columns(pairs_job *job) {
  const size_t inputs = vs_input_count(job->deriver->schema);
  size_t of_kind[VS_IGNORE] = {0}, kept = 0;
  job->columns = VS_NEW(job->deriver->scratch, pairs_column, inputs);
  for (uint32_t input = 0; job->columns && input < inputs; input++) {
    vs_kind kind = pairs_kind(job->deriver, input);
    if (kind == VS_IGNORE) continue;
    of_kind[kind]++;
    job->columns[job->column_count++] = (pairs_column){input, kind};
  }
  if (of_kind[VS_RANGE] < 2 && of_kind[VS_TIME] < 2 && of_kind[VS_CATEGORY] < 2) return false;
  if (!vs_screen_draw(job->deriver, PAIRS_SCREEN_ROWS, &job->screen) || !job->screen.count)
    return false;
  for (pairs_column *column = job->columns; column < job->columns + job->column_count; column++)
    if (of_kind[column->kind] > 1 && pairs_load(job, column)) job->columns[kept++] = *column;
  job->column_count = kept;
  return vs_ok(job->deriver->pool->context);
}

static int pairs_by_gain(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(((const pairs_candidate *)b)->gain, ((const pairs_candidate *)a)->gain);
}

void vs_derive_from_pairs(vs_deriver *deriver) {
  vs_context *context = deriver->pool->context;
  pairs_job job = {deriver};
  if (!pairs_list_columns(&job)) return;
  pairs_candidate *candidates =
      VS_NEW(deriver->scratch, pairs_candidate, job.column_count * PAIRS_PARTNERS);
  pairs_column *end = job.columns + job.column_count;
  size_t count = 0;
  for (pairs_column *a = job.columns; a < end; a++)
    for (pairs_column *b = a + 1; b < end && b - a <= PAIRS_PARTNERS; b++) {
      if (!vs_work(context, 2 * job.screen.count)) return;
      if (!pairs_are_alike(a, b) || !pairs_split(&job, a) || !pairs_split(&job, b)) continue;
      vs_operation operation = a->kind == VS_CATEGORY ? VS_EQUALITY : VS_COMPARISON;
      candidates[count++] =
          (pairs_candidate){{operation, {a->input, b->input}}, pairs_gain(&job.screen, a, b)};
    }
  if (!vs_sort(context, candidates, count, sizeof *candidates, pairs_by_gain, NULL)) return;
  const double price = vs_selection_nats(count);
  for (size_t i = 0; i < VS_MIN(count, PAIRS_MOST_KEPT) && candidates[i].gain > price; i++)
    vs_deriver_compute(deriver, candidates[i].derivation, price);
}
