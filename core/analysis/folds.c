#include "analysis/folds.h"

#include "base/sort.h"
#include "data/copies.h"
#include "data/infer.h"

/* The period of a row that has no time. */
#define FOLDS_NEVER UINT64_MAX

struct vs_fold_place {
  uint64_t fold; /* of its first card; by time, its period */
  bool unscored; /* by time: its group was there in an earlier period */
};

/* A row, or once they are merged a run of rows, in the order in which folds are given out. */
typedef struct {
  uint64_t key, tie;
  size_t row;
  uint64_t cards[2]; /* by label */
} folds_item;

typedef struct {
  vs_pool *scratch;
  const vs_declaration *declaration;
  const vs_validation *validation;
  vs_folds *folds;
  size_t count;      /* of rows */
  folds_item *items; /* one for each row */
} folds_job;

static int folds_by_key(const void *left, const void *right, const void *unused) {
  const folds_item *a = left, *b = right;
  (void)unused;
  return a->key != b->key ? VS_ORDER(a->key, b->key) : VS_ORDER(a->tie, b->tie);
}

static bool folds_sort(const folds_job *job, folds_item *items, size_t count) {
  return vs_sort(job->scratch->context, items, count, sizeof *items, folds_by_key, NULL);
}

/* The rows that a row stands for. A fraction of one is one. */
static uint64_t folds_cards(const vs_folds *folds, size_t row) {
  if (!folds->splits_counts) return 1;
  return ((uint64_t)folds->examples->weights[row] + VS_WEIGHT_ONE - 1) / VS_WEIGHT_ONE;
}

/* Gives each row an item whose key is its label, in the top bits, and a hash of its canonical
** values. Items that tie are equal rows, so it does not matter which goes where. */
static bool folds_hash_rows(folds_job *job) {
  const vs_examples *examples = job->folds->examples;
  const vs_target *classes = job->validation->classes;
  static_assert(VS_MAX_CLASSES <= 1 << 10);
  const int label_bits = classes ? 10 : 1;
  vs_pool text = vs_pool_for(job->scratch->context);
  for (size_t row = 0; row < job->count && vs_work(text.context, 10 * examples->width); row++) {
    const vs_graph *related = job->validation->related;
    uint64_t hash = related ? vs_related_example_hash(&related->database, row) : VS_WEIGHT_ONE;
    for (size_t c = 0; c < job->declaration->column_count; c++) {
      vs_value value = vs_cell_value(&examples->columns[c], examples->columns[c].cells[row]);
      vs_column_read(&job->declaration->columns[c], &value, &text);
      hash = vs_mix(hash + vs_value_hash(&value));
    }
    bool positive = examples->positive[row];
    uint64_t label = classes ? (uint64_t)classes->answers[row] : positive;
    job->items[row] = (folds_item){label << (64 - label_bits) | hash >> label_bits,
                                   examples->weights ? (uint64_t)examples->weights[row] : 0, row};
    job->items[row].cards[positive] = folds_cards(job->folds, row);
    if (text.used) vs_pool_reset(&text);
  }
  vs_pool_clear(&text);
  return vs_ok(job->scratch->context);
}

static bool folds_deal_cards(folds_job *job) {
  if (!folds_sort(job, job->items, job->count)) return false;
  uint64_t next = 0;
  for (const folds_item *item = job->items; item < job->items + job->count; item++) {
    job->folds->places[item->row].fold = next;
    next = (next + item->cards[0] + item->cards[1]) % job->folds->count;
  }
  return true;
}

/* Makes a table of one raw column canonical. */
static bool folds_read_column(vs_pool *pool, vs_examples *table, vs_column column) {
  vs_declaration declaration = {&column, 1};
  vs_schema schema;
  return vs_declaration_complete(pool, &declaration) &&
         vs_schema_begin(pool, &declaration, &schema) && vs_examples_read(table, &schema);
}

static vs_value folds_value(const vs_examples *table, size_t row) {
  return vs_cell_value(table->columns, table->columns->cells[row]);
}

/* Makes each item's key that of its group, whatever the case and padding of its name. A row without
** one is a group with the rows that equal it. */
static bool folds_key_by_group(folds_job *job) {
  vs_examples *groups = job->validation->groups;
  if (!folds_read_column(job->scratch, groups,
                         (vs_column){job->validation->group_name, VS_NOCASE, .inferred = true}))
    return false;
  for (size_t row = 0; row < job->count && vs_work(job->scratch->context, 10); row++) {
    vs_value group = folds_value(groups, row);
    if (group.type != VS_MISSING) job->items[row].key = vs_value_hash(&group);
  }
  return vs_ok(job->scratch->context);
}

/* The end of the run of sorted items that have the same key as the one at `start`. */
static size_t folds_run_end(const folds_job *job, size_t start) {
  size_t end = start + 1;
  while (end < job->count && job->items[end].key == job->items[start].key) end++;
  return end;
}

/* An item for each run of equal keys, the largest first, whose `row` is where the run starts. */
static folds_item *folds_merge_runs(folds_job *job, size_t *count) {
  folds_item *runs = VS_NEW(job->scratch, folds_item, job->count);
  if (!runs || !folds_sort(job, job->items, job->count)) return NULL;
  for (size_t at = 0; at < job->count; ++*count) {
    folds_item *run = &runs[*count];
    *run = (folds_item){.tie = job->items[at].key, .row = at};
    for (size_t end = folds_run_end(job, at); at < end; at++)
      for (int label = 0; label < 2; label++) run->cards[label] += job->items[at].cards[label];
    run->key = UINT64_MAX - run->cards[0] - run->cards[1];
  }
  return folds_sort(job, runs, *count) ? runs : NULL;
}

/* Each run goes to the fold that has the least of its commoner label, and then of the other. */
static bool folds_deal_runs(folds_job *job) {
  vs_folds *folds = job->folds;
  size_t count = 0;
  const folds_item *runs = folds_merge_runs(job, &count);
  folds->count = VS_MIN(folds->count, count);
  uint64_t (*held)[2] = vs_new(job->scratch, (size_t)folds->count, sizeof *held);
  for (size_t r = 0; r < count && vs_work(job->scratch->context, 20 + folds->count); r++) {
    bool label = runs[r].cards[1] >= runs[r].cards[0];
    size_t best = 0;
    for (size_t f = 1; f < folds->count; f++)
      if (held[f][label] != held[best][label] ? held[f][label] < held[best][label]
                                              : held[f][!label] < held[best][!label])
        best = f;
    for (int each = 0; each < 2; each++) held[best][each] += runs[r].cards[each];
    for (size_t at = runs[r].row, end = folds_run_end(job, at); at < end; at++)
      folds->places[job->items[at].row].fold = best;
  }
  folds->splits_counts = false;
  return vs_ok(job->scratch->context);
}

/* The column of times as the declaration has it or, failing that, as its values show. */
static bool folds_read_times(folds_job *job) {
  const vs_validation *validation = job->validation;
  vs_column column = {validation->time_name};
  size_t declared = vs_declaration_find(job->declaration, column.name);
  vs_kind kind = declared == SIZE_MAX ? VS_UNDECLARED : job->declaration->columns[declared].kind;
  const vs_option *options = job->declaration->options;
  vs_hints hints = {.wanted = true,
                    .decimal = options[VS_OPTION_DECIMAL].given,
                    .dates = options[VS_OPTION_DATES].given};
  vs_inference inference = {0};
  if (vs_is_scale(kind) || kind == VS_ORDERED)
    column = job->declaration->columns[declared];
  else
    inference = vs_infer(job->scratch, validation->times, 0, &column, hints);
  if (inference.remedy)
    return vs_fail(job->scratch->context, "the time column %.100s %s; %s", column.name,
                   inference.problem, inference.remedy);
  if (!vs_is_scale(column.kind) && column.kind != VS_ORDERED) {
    if (validation->times->columns->stored & (VS_STORED_WORD | VS_STORED_BLOB))
      return vs_fail(job->scratch->context,
                     "the time column %.100s holds neither dates nor numbers; name one that does",
                     column.name);
    column = (vs_column){column.name, VS_RANGE, .inferred = true};
  }
  return vs_ok(job->scratch->context) && folds_read_column(job->scratch, validation->times, column);
}

static int folds_by_time(const void *left, const void *right, const void *times) {
  vs_value a = folds_value(times, ((const folds_item *)left)->row);
  vs_value b = folds_value(times, ((const folds_item *)right)->row);
  return vs_value_compare(&a, &b);
}

/* Cuts the rows into one more period than there are folds, of about equal size. Equal times stay
** together, and a period ends as soon as it has its share of the rows that were left. */
static bool folds_cut_periods(folds_job *job) {
  vs_folds *folds = job->folds;
  const vs_examples *times = job->validation->times;
  if (!folds_read_times(job) || !vs_sort(job->scratch->context, job->items, job->count,
                                         sizeof *job->items, folds_by_time, times))
    return false;
  double left = 0, filled = 0;
  for (size_t row = 0; row < job->count; row++) {
    folds->places[row].fold = FOLDS_NEVER;
    if (folds_value(times, row).type != VS_MISSING) left += (double)folds_cards(folds, row);
  }
  uint64_t period = 0;
  for (const folds_item *item = job->items; item < job->items + job->count; item++) {
    if (folds_value(times, item->row).type == VS_MISSING) continue;
    if (filled > 0 && period < folds->count && folds_by_time(item - 1, item, times)) {
      const folds_item *last = job->items + job->count - 1;
      bool full = filled * (double)(folds->count + 1 - period) >= left;
      if (full || (!period && !folds_by_time(item, last, times)))
        left -= filled, filled = 0, period++;
    }
    filled += (double)folds_cards(folds, item->row);
    folds->places[item->row].fold = period;
  }
  folds->count = period;
  folds->splits_counts = false;
  return period ||
         vs_fail(job->scratch->context,
                 "the time column %.100s has fewer than two different times; name another",
                 job->validation->time_name);
}

/* Leaves a group to be scored only in the period in which it first appears. */
static bool folds_mark_known_groups(folds_job *job) {
  struct vs_fold_place *places = job->folds->places;
  for (size_t i = 0; i < job->count; i++) job->items[i].tie = places[job->items[i].row].fold;
  if (!folds_sort(job, job->items, job->count)) return false;
  for (size_t at = 0; at < job->count;)
    for (size_t first = at, end = folds_run_end(job, at); at < end; at++)
      places[job->items[at].row].unscored = job->items[at].tie > job->items[first].tie;
  return true;
}

static bool folds_assign(folds_job *job) {
  const vs_validation *validation = job->validation;
  const vs_examples *examples = validation->examples;
  vs_context *context = job->scratch->context;
  double cards = 0;
  for (size_t row = 0; row < job->count; row++) cards += (double)folds_cards(job->folds, row);
  if ((double)validation->folds > cards)
    return vs_fail(context, "there are more folds than the %llu labelled rows; pass fewer",
                   (unsigned long long)cards);
  if (!folds_hash_rows(job) || (validation->groups && !folds_key_by_group(job))) return false;
  if (validation->times)
    return folds_cut_periods(job) && (!validation->groups || folds_mark_known_groups(job));
  if (validation->groups)
    return folds_deal_runs(job) &&
           (job->folds->count > 1 ||
            vs_fail(context, "all rows have the same %.100s; group by a column with several values",
                    validation->group_name));
  const uint64_t *copies =
      vs_find_copies(job->scratch, examples, job->declaration, examples->positive);
  if (!copies) return vs_ok(context) && folds_deal_cards(job);
  for (size_t row = 0; row < job->count; row++) job->items[row].key = copies[row];
  return folds_deal_runs(job);
}

bool vs_make_folds(vs_pool *pool, const vs_declaration *declaration,
                   const vs_validation *validation, vs_folds *folds) {
  size_t count = validation->examples->count;
  *folds = (vs_folds){validation->examples, validation->folds,
                      .splits_counts = declaration->weight && declaration->weight->counts_rows,
                      .by_time = validation->times != NULL,
                      .places = VS_NEW(pool, struct vs_fold_place, count)};
  vs_pool scratch = vs_pool_for(pool->context);
  folds_job job = {&scratch, declaration, validation,
                   folds,    count,       VS_NEW(&scratch, folds_item, count)};
  bool made = vs_ok(pool->context) && folds_assign(&job);
  vs_pool_clear(&scratch);
  return made;
}

/* The weight of a row's cards that go to a fold. The last card may be a fraction. */
static int64_t folds_weight_dealt(const vs_folds *folds, uint64_t fold, size_t row,
                                  uint64_t weight) {
  uint64_t whole = weight / VS_WEIGHT_ONE;
  uint64_t turn = (fold + folds->count - folds->places[row].fold) % folds->count;
  uint64_t cards = whole / folds->count + (turn < whole % folds->count);
  return (int64_t)(cards * VS_WEIGHT_ONE +
                   (turn == whole % folds->count ? weight % VS_WEIGHT_ONE : 0));
}

bool vs_fold_takes(const vs_folds *folds, uint64_t fold, size_t row, bool scored, int64_t *weight) {
  const struct vs_fold_place *place = &folds->places[row];
  *weight = folds->examples->weights ? folds->examples->weights[row] : VS_WEIGHT_ONE;
  if (folds->by_time)
    return scored ? place->fold == fold + 1 && !place->unscored : place->fold <= fold;
  if (!folds->splits_counts) return (place->fold == fold) == scored;
  int64_t dealt = folds_weight_dealt(folds, fold, row, (uint64_t)*weight);
  *weight = scored ? dealt : *weight - dealt;
  return *weight > 0;
}
