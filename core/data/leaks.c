#include "data/leaks.h"

#include "base/sort.h"
#include "data/copies.h"
#include "data/evidence.h"

/* These are conventions, set so that a caution is rare on tables where nothing is wrong. A large
** table has this many rows, and this many of its rarer class. */
#define LEAKS_LARGE_TABLE 300
#define LEAKS_LARGE_CLASS 20
/* "Almost always" allows one exception in this many rows, and in ten of the rarer class. */
#define LEAKS_EXCEPTION 100
#define LEAKS_CLASS_EXCEPTION 10
/* A good part of a class is one row in this many. */
#define LEAKS_GOOD_PART 5
/* A column with more values than this is right by its values only because it has so many. */
#define LEAKS_MOST_VALUES 1000

/* Amounts are whole numbers of rows, so their sums are exact. */
typedef struct {
  const vs_examples *examples;
  bool counts_rows;
  double totals[2]; /* by label */
  double allowed;   /* errors; negative if the table is not large */
  double columns;
  /* The column in hand, with scratch for it and for one value. */
  const vs_column *column;
  const vs_example_column *cells;
  vs_pool scratch, text;
} leaks_search;

static double leaks_errors_allowed(const double totals[2]) {
  double all = totals[0] + totals[1], rarer = VS_MIN(totals[0], totals[1]);
  bool large = all >= LEAKS_LARGE_TABLE && rarer >= LEAKS_LARGE_CLASS;
  return large ? VS_MIN(all / LEAKS_EXCEPTION, rarer / LEAKS_CLASS_EXCEPTION) : -1;
}

void vs_note_if_leak(vs_pool *pool, const char *column, const double totals[2], double errors,
                     vs_notes *notes) {
  if (errors > leaks_errors_allowed(totals)) return;
  double accuracy = 1 - errors / (totals[0] + totals[1]);
  vs_notes_add(pool, notes, VS_NOTE("leak_by_value", column, vs_real(accuracy)));
}

static double leaks_amount(const leaks_search *search, size_t row) {
  const int64_t *weights = search->examples->weights;
  const double rows = vs_stands_for(search->examples, row);
  if (!search->counts_rows) return !weights || weights[row] ? rows : 0;
  return rows * ceil((double)weights[row] / VS_WEIGHT_ONE);
}

/* A canonical value, which lasts until the next call. Learning refuses an unreadable one. */
static vs_value leaks_value(leaks_search *search, size_t row) {
  if (search->text.used) vs_pool_reset(&search->text);
  vs_value value = vs_cell_value(search->cells, search->cells->cells[row]);
  return vs_column_try_read(search->column, &value, &search->text) ? value : vs_missing();
}

static bool leaks_goes_on(const leaks_search *search, size_t row) {
  return row < search->examples->count && vs_work(search->scratch.context, 20);
}

/* The class for which alone the column is filled in, or -1. */
static int leaks_filled_class(leaks_search *search) {
  const double *totals = search->totals;
  double filled[2] = {0};
  for (size_t row = 0; leaks_goes_on(search, row); row++) {
    if (leaks_value(search, row).type != VS_MISSING)
      filled[search->examples->positive[row]] += leaks_amount(search, row);
    if (filled[0] * LEAKS_EXCEPTION > totals[0] && filled[1] * LEAKS_EXCEPTION > totals[1])
      return -1;
  }
  bool class = filled[1] > filled[0];
  if (filled[class] * LEAKS_GOOD_PART < totals[class] ||
      filled[!class] * LEAKS_EXCEPTION > VS_MIN(totals[!class], filled[class]))
    return -1;
  double significance = vs_significance(
      (vs_observed){filled[class], filled[!class]},
      (vs_observed){totals[class] - filled[class], totals[!class] - filled[!class]});
  /* A false alarm costs trust, so the odds are twice over those that a rule needs. */
  return significance > 2 * VS_SIGNAL_NATS + vs_ln(2 * search->columns) ? class : -1;
}

/* The errors of giving each value its commoner label; infinity if they are too many, or if that
** takes a longer list than a model would name. */
static double leaks_errors_by_value(leaks_search *search) {
  vs_dictionary values = {0};
  double (*amounts)[2] = vs_new(&search->scratch, LEAKS_MOST_VALUES, sizeof *amounts), errors = 0;
  for (size_t row = 0; leaks_goes_on(search, row); row++) {
    vs_value value = leaks_value(search, row);
    uint32_t code = vs_dictionary_add(&search->scratch, &values, &value);
    if (code >= LEAKS_MOST_VALUES) return INFINITY;
    double *amount = amounts[code];
    errors -= VS_MIN(amount[0], amount[1]);
    amount[search->examples->positive[row]] += leaks_amount(search, row);
    errors += VS_MIN(amount[0], amount[1]);
    if (errors > search->allowed) return INFINITY;
  }
  size_t for_yes = 0;
  for (size_t code = 0; code < values.count; code++) for_yes += amounts[code][1] > amounts[code][0];
  return VS_MIN(for_yes, values.count - for_yes) <= VS_MAX_NAMED_VALUES ? errors : INFINITY;
}

/* Moves to the first row from `*row` on that has a label, and gives its number, or NaN. */
static double leaks_next_number(leaks_search *search, size_t *row, bool label) {
  while (*row < search->examples->count && search->examples->positive[*row] != label) ++*row;
  if (*row >= search->examples->count || !leaks_amount(search, *row)) return NAN;
  vs_value value = leaks_value(search, *row);
  return value.type == VS_NUMBER ? value.number : NAN;
}

/* Spares most columns the sorting. A threshold is wrong for one of each yes and no that stand the
** wrong way round, so pairs that share no row bound its errors from below. */
static bool leaks_may_have_threshold(leaks_search *search) {
  double rising = 0, falling = 0;
  for (size_t yes = 0, no = 0; leaks_goes_on(search, VS_MAX(yes, no)); yes++, no++) {
    double of_yes = leaks_next_number(search, &yes, true);
    double of_no = leaks_next_number(search, &no, false);
    rising += of_yes >= of_no;
    falling += of_yes <= of_no;
    if (VS_MIN(rising, falling) > search->allowed) return false;
  }
  return true;
}

typedef struct {
  double number, surplus; /* of yes over no */
} leaks_point;

static int leaks_by_number(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(((const leaks_point *)a)->number, ((const leaks_point *)b)->number);
}

/* The errors of the best threshold, with the commoner label for rows that have no number. */
static double leaks_errors_by_threshold(leaks_search *search) {
  leaks_point *points = VS_NEW(&search->scratch, leaks_point, search->examples->count);
  size_t count = 0;
  double missing[2] = {0};
  for (size_t row = 0; leaks_goes_on(search, row); row++) {
    vs_value value = leaks_value(search, row);
    bool label = search->examples->positive[row];
    double amount = leaks_amount(search, row);
    if (value.type == VS_NUMBER)
      points[count++] = (leaks_point){value.number, label ? amount : -amount};
    else
      missing[label] += amount;
  }
  if (!vs_sort(search->scratch.context, points, count, sizeof *points, leaks_by_number, NULL))
    return INFINITY;
  double noes = search->totals[0] - missing[0], yeses = search->totals[1] - missing[1];
  double fewest = VS_MIN(noes, yeses), below = 0;
  for (size_t i = 0; i < count; i++) {
    below += points[i].surplus;
    if (i + 1 < count && points[i + 1].number == points[i].number) continue;
    fewest = VS_MIN(fewest, VS_MIN(noes + below, yeses - below));
  }
  return fewest + VS_MIN(missing[0], missing[1]);
}

static void leaks_examine(leaks_search *search, vs_notes *notes) {
  const vs_column *column = search->column;
  vs_pool *pool = search->examples->pool;
  int class = leaks_filled_class(search);
  if (class >= 0) {
    vs_notes_add(pool, notes, VS_NOTE("leak_by_presence", column->name, vs_integer(class)));
    return;
  }
  if (search->allowed < 0 || column->kind == VS_FREE_TEXT || column->kind == VS_JSON) return;
  double errors = leaks_errors_by_value(search);
  if ((vs_is_scale(column->kind) || column->kind == VS_ORDERED) && leaks_may_have_threshold(search))
    errors = fmin(errors, leaks_errors_by_threshold(search));
  vs_note_if_leak(pool, column->name, search->totals, errors, notes);
}

bool vs_find_leaks(const vs_declaration *declaration, const vs_examples *examples,
                   vs_notes *notes) {
  vs_context *context = examples->pool->context;
  leaks_search search = {examples, declaration->weight && declaration->weight->counts_rows,
                         .columns = (double)declaration->column_count,
                         .scratch = vs_pool_for(context), .text = vs_pool_for(context)};
  for (size_t row = 0; row < examples->count; row++)
    search.totals[examples->positive[row]] += leaks_amount(&search, row);
  double rarer = VS_MIN(search.totals[0], search.totals[1]);
  search.allowed = leaks_errors_allowed(search.totals);
  for (size_t c = 0; rarer > 0 && c < declaration->column_count && vs_ok(context); c++) {
    search.column = &declaration->columns[c];
    search.cells = &examples->columns[c];
    leaks_examine(&search, notes);
    vs_pool_reset(&search.scratch);
  }
  vs_pool_clear(&search.scratch);
  vs_pool_clear(&search.text);
  return vs_ok(context);
}

bool vs_is_leak(const vs_note *note) {
  return note->code && note->column && !strncmp(note->code, "leak_", 5);
}
