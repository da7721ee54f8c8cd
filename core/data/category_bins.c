/* Bins for a category.
**
** A list that may hold any of a thousand values can fit any labels, and nobody can read it. So only
** VS_MAX_NAMED_VALUES values get bins of their own: those that say most about the label. The others
** share one bin. In a column that is declared `set` any value may be named, and those that find no
** bin of their own share one with values of a like rate.
**
** The labels do not say which values will stand out among residuals. There the values keep their
** bins, and it is the cost of a list that limits its length. */
#include "base/sort.h"
#include "data/bins.h"
#include "data/copies.h"
#include "data/evidence.h"

/* Up to this many values, each has a bin however rare it is. */
#define CATEGORY_FEW_VALUES 16
/* Among more, a value needs this many rows to be named. */
#define CATEGORY_LEAST_ROWS 3
#define CATEGORY_SHARED_BINS 32
/* The other two are for missing, and for the values that are not named. */
#define CATEGORY_OWN_BINS (VS_MAX_BINS - CATEGORY_SHARED_BINS - 2)
/* A list decides the label if it holds this share of the label's information. */
#define CATEGORY_DECISIVE 0.5

typedef struct {
  vs_category_value named;
  vs_counts counts; /* the positives are right */
  double rate;      /* of positives, drawn towards the sample's by one observation */
  double evidence;  /* that the rate is not the sample's */
  uint32_t code;
  bool listed; /* in the best list that is short enough */
} category_entry;

/* The values that occur, but for missing. Those with enough rows to be named come first. */
typedef struct {
  vs_context *context;
  const vs_sample *sample;
  category_entry *entries;
  size_t codes, present, frequent;
} category_table;

/* Lists the values with their weights, by code, and writes each row's code. */
static bool category_count(vs_pool *scratch, size_t column, uint32_t *codes,
                           category_table *table) {
  const vs_sample *sample = table->sample;
  const vs_example_column *cells = &sample->of_examples.examples->columns[column];
  vs_dictionary numbers = {0};
  size_t coded = cells->dictionary.count;
  for (size_t row = 0; row < sample->count; row++) {
    vs_cell cell = cells->cells[sample->index[row]];
    codes[row] = (uint32_t)cell;
    if (vs_cell_is_coded(cell)) continue;
    vs_value number = vs_cell_value(cells, cell);
    codes[row] = (uint32_t)coded + vs_dictionary_add(scratch, &numbers, &number);
    if (!vs_work(scratch->context, 10)) return false;
  }
  table->codes = coded + numbers.count;
  category_entry *entries = table->entries = VS_NEW(scratch, category_entry, table->codes);
  if (!entries || !vs_work(scratch->context, 4 * sample->count)) return false;
  for (size_t code = 0; code < table->codes; code++) {
    entries[code].named.value =
        code < coded ? cells->dictionary.values[code] : numbers.values[code - coded];
    entries[code].code = (uint32_t)code;
  }
  for (size_t row = 0; row < sample->negatives; row++)
    entries[codes[row]].counts.wrong += vs_sample_weight(sample, row);
  for (size_t row = sample->negatives; row < sample->count; row++)
    entries[codes[row]].counts.right += vs_sample_weight(sample, row);
  return true;
}

/* The evidence that some rows differ from the sample's others, either way. */
static double category_evidence(const vs_sample *sample, vs_counts some) {
  vs_counts rest = vs_counts_without((vs_counts){sample->weight[1], sample->weight[0]}, some);
  return (vs_evidence(some, rest) + vs_evidence(rest, some)) / sample->of_examples.row_weight;
}

/* Keeps the values that occur, and moves the frequent ones to the front. */
static void category_keep_present(category_table *table, vs_bins *bins) {
  const vs_sample *sample = table->sample;
  const double row = sample->of_examples.row_weight;
  const double rate = sample->weight[1] / ((double)sample->weight[0] + sample->weight[1]);
  category_entry *entries = table->entries;
  for (size_t i = 0; i < table->codes; i++) {
    if (!(entries[i].counts.right | entries[i].counts.wrong)) continue;
    if (entries[i].named.value.type == VS_MISSING)
      bins->has_missing = true;
    else
      entries[table->present++] = entries[i];
  }
  for (size_t i = 0; i < table->present && vs_work(table->context, 20); i++) {
    category_entry entry = entries[i];
    double weight = entry.counts.right + entry.counts.wrong;
    if (table->present > CATEGORY_FEW_VALUES && weight < CATEGORY_LEAST_ROWS * row) continue;
    entry.rate = (entry.counts.right + rate * row) / (weight + row);
    if (table->present > VS_MAX_NAMED_VALUES)
      entry.evidence = category_evidence(sample, entry.counts);
    entries[i] = entries[table->frequent];
    entries[table->frequent++] = entry;
  }
}

static int category_by_value(const void *a, const void *b, const void *unused) {
  (void)unused;
  return vs_value_compare(&((const category_entry *)a)->named.value,
                          &((const category_entry *)b)->named.value);
}

static int category_by_rate(const void *a, const void *b, const void *unused) {
  const category_entry *x = a, *y = b;
  return x->rate != y->rate ? VS_ORDER(y->rate, x->rate) : category_by_value(a, b, unused);
}

static int category_by_merit(const void *a, const void *b, const void *unused) {
  const category_entry *x = a, *y = b;
  if (x->listed != y->listed) return y->listed - x->listed;
  if (x->evidence != y->evidence) return VS_ORDER(y->evidence, x->evidence);
  return category_by_value(a, b, unused);
}

/* Some values from one end of the ranking by rate. */
typedef struct {
  size_t first, count;
  double evidence, support; /* the second is what is left after paying for the choice */
} category_list;

/* Finds the list of at most `most` values with the shortest description. */
static category_list category_best_list(const category_table *table, size_t most) {
  category_list best = {0};
  for (int from_end = 0; from_end < 2; from_end++) {
    vs_counts counts = {0};
    double nats = 0;
    for (size_t size = 1; size <= VS_MIN(most, table->frequent) && vs_work(table->context, 100);
         size++) {
      size_t at = from_end ? table->frequent - size : size - 1;
      counts = vs_counts_with(counts, table->entries[at].counts);
      nats += vs_ln((double)(table->present - size + 1) / (double)size);
      double evidence = category_evidence(table->sample, counts);
      if (evidence - nats > best.support)
        best = (category_list){from_end ? at : 0, size, evidence, evidence - nats};
    }
  }
  return best;
}

/* Marks the best short list. Returns whether it takes a longer one to decide the label. */
static bool category_needs_long_list(category_table *table) {
  const vs_sample *sample = table->sample;
  if (!vs_sort(table->context, table->entries, table->frequent, sizeof *table->entries,
               category_by_rate, NULL))
    return false;
  category_list brief = category_best_list(table, VS_MAX_NAMED_VALUES);
  category_list any = category_best_list(table, table->present / 2);
  for (size_t i = 0; i < brief.count; i++) table->entries[brief.first + i].listed = true;
  double whole = category_evidence(sample, (vs_counts){sample->weight[1], 0});
  return any.count > VS_MAX_NAMED_VALUES && any.evidence >= CATEGORY_DECISIVE * whole;
}

/* Gives each value its bin. The first `own` get one each, and those up to `named` share by rate. */
static void category_assign(category_table *table, size_t own, size_t named, vs_bins *bins) {
  category_entry *entries = table->entries;
  if (!vs_sort(table->context, entries, own, sizeof *entries, category_by_value, NULL) ||
      !vs_sort(table->context, entries + own, named - own, sizeof *entries, category_by_rate, NULL))
    return;
  for (size_t i = 0, band = SIZE_MAX; i < table->present; i++) {
    size_t next = i < own ? SIZE_MAX : (size_t)(entries[i].rate * (CATEGORY_SHARED_BINS - 1) + 0.5);
    if (i < named && (i < own || next != band)) bins->count++;
    if (i == named) bins->others = bins->count++;
    band = next;
    entries[i].named.bin = (uint8_t)(bins->count - 1);
    bins->sizes[bins->count - 1]++;
  }
}

bool vs_bin_categories(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                       bool any_list, vs_bins *bins, uint8_t *of_row) {
  category_table table = {pool->context, sample};
  uint32_t *codes = VS_NEW(scratch, uint32_t, sample->count);
  if (!codes || !category_count(scratch, column, codes, &table)) return false;
  category_entry *entries = table.entries;
  *bins = (vs_bins){.count = 1};
  category_keep_present(&table, bins);
  bool many = any_list || sample->for_residuals;
  size_t own = VS_MIN(table.frequent, many ? CATEGORY_OWN_BINS : VS_MAX_NAMED_VALUES);
  size_t named = any_list ? table.frequent : own;
  bins->needs_long_list =
      !any_list && table.frequent > VS_MAX_NAMED_VALUES && category_needs_long_list(&table);
  bins->value_count = table.present;
  bins->sizes = VS_NEW(pool, uint32_t, VS_MIN(table.present + 1, VS_MAX_BINS));
  uint8_t *of_code = VS_NEW(scratch, uint8_t, table.codes);
  if (own < table.frequent)
    vs_sort(pool->context, entries, table.frequent, sizeof *entries, category_by_merit, NULL);
  if (!vs_ok(pool->context)) return false;
  category_assign(&table, own, named, bins);
  for (size_t i = 0; i < table.present; i++) of_code[entries[i].code] = entries[i].named.bin;
  for (size_t row = 0; row < sample->count; row++) of_row[row] = of_code[codes[row]];

  bins->closed = table.frequent == table.present && table.present < VS_MAX_BINS;
  bins->member_count = bins->closed ? table.present : named;
  bins->members = VS_NEW(pool, vs_category_value, bins->member_count);
  if (!vs_sort(pool->context, entries, bins->member_count, sizeof *entries, category_by_value,
               NULL))
    return false;
  for (size_t i = 0; bins->members && i < bins->member_count; i++)
    bins->members[i] = entries[i].named;
  return vs_ok(pool->context);
}
