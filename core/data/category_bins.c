/* Bins for a category. Where there are many values, those with few rows share a bin, so that a
** value set cannot simply list the rows of one class. Values that find no bin of their own but
** clearly lean to a class share one with their like. */
#include "base/sort.h"
#include "data/bins.h"
#include "data/evidence.h"

/* Up to this many values, each has a bin however rare it is. */
#define CATEGORY_FEW_VALUES 16
#define CATEGORY_LEAST_ROWS 3
/* The rest are for missing, the two leanings and the others. */
#define CATEGORY_OWN_BINS (VS_MAX_BINS - 4)

typedef enum { LEANS_NEGATIVE, LEANS_POSITIVE, LEANS_NEITHER } category_leaning;

/* Lists the values with their weights, by code, and writes each row's code. */
static vs_category_value *category_count(vs_pool *scratch, const vs_sample *sample, size_t column,
                                         uint32_t *codes, size_t *count) {
  const vs_example_column *cells = &sample->examples->columns[column];
  vs_dictionary numbers = {0};
  size_t coded = cells->dictionary.count;
  for (size_t row = 0; row < sample->count; row++) {
    vs_cell cell = cells->cells[sample->index[row]];
    codes[row] = (uint32_t)cell;
    if (vs_cell_is_coded(cell)) continue;
    vs_value number = vs_cell_value(cells, cell);
    codes[row] = (uint32_t)coded + vs_dictionary_add(scratch, &numbers, &number);
    if (!vs_work(scratch->context, 10)) return NULL;
  }
  *count = coded + numbers.count;
  vs_category_value *values = VS_NEW(scratch, vs_category_value, *count);
  if (!values || !vs_work(scratch->context, 4 * sample->count)) return NULL;
  for (size_t code = 0; code < *count; code++) {
    values[code].value =
        code < coded ? cells->dictionary.values[code] : numbers.values[code - coded];
    values[code].code = (uint32_t)code;
  }
  for (size_t row = 0; row < sample->count; row++)
    values[codes[row]].weight[row >= sample->negatives] += vs_sample_weight(sample, row);
  return values;
}

static int category_by_value(const void *a, const void *b, const void *unused) {
  (void)unused;
  return vs_value_compare(&((const vs_category_value *)a)->value,
                          &((const vs_category_value *)b)->value);
}

/* The heaviest first, with the two classes weighing the same. */
static int category_by_share(const void *a, const void *b, const void *detail) {
  const uint32_t *all = ((const vs_sample *)detail)->weight;
  const uint32_t *x = ((const vs_category_value *)a)->weight,
                 *y = ((const vs_category_value *)b)->weight;
  int order = VS_ORDER((uint64_t)y[0] * all[1] + (uint64_t)y[1] * all[0],
                       (uint64_t)x[0] * all[1] + (uint64_t)x[1] * all[0]);
  return order ? order : category_by_value(a, b, NULL);
}

/* The class that a value leans to by more than `nats`. */
static category_leaning category_leans(const vs_sample *sample, const vs_category_value *value,
                                       double nats) {
  vs_counts own = {value->weight[1], value->weight[0]};
  vs_counts rest = vs_counts_without((vs_counts){sample->weight[1], sample->weight[0]}, own);
  if (vs_evidence(own, rest) > nats * sample->unit) return LEANS_POSITIVE;
  return vs_evidence(rest, own) > nats * sample->unit ? LEANS_NEGATIVE : LEANS_NEITHER;
}

/* Moves the values that may be named to the front, and returns how many they are. */
static size_t category_frequent(const vs_sample *sample, vs_category_value *values, size_t count,
                                vs_bins *bins, size_t *present) {
  for (size_t i = 0; i < count; i++) {
    bool occurs = values[i].weight[0] || values[i].weight[1];
    bins->has_missing |= occurs && values[i].value.type == VS_MISSING;
    if (occurs && values[i].value.type != VS_MISSING) values[(*present)++] = values[i];
  }
  if (*present <= CATEGORY_FEW_VALUES) return *present;
  size_t frequent = 0;
  for (size_t i = 0; i < *present; i++) {
    vs_category_value value = values[i];
    if (value.weight[0] + value.weight[1] < CATEGORY_LEAST_ROWS * sample->unit) continue;
    values[i] = values[frequent];
    values[frequent++] = value;
  }
  return frequent;
}

/* Gives each of the `present` values its bin. The `frequent` ones come first, heaviest first. */
static void category_assign(vs_context *context, const vs_sample *sample, vs_category_value *values,
                            size_t frequent, size_t present, vs_bins *bins) {
  unsigned shared[3] = {0};
  double nats = vs_ln((double)present + 1);
  for (size_t i = 0; i < present && vs_work(context, 50); i++) {
    if (i < frequent && i < CATEGORY_OWN_BINS) {
      values[i].bin = (uint8_t)bins->count++;
      continue;
    }
    category_leaning leaning =
        i < frequent ? category_leans(sample, &values[i], nats) : LEANS_NEITHER;
    if (!shared[leaning]) shared[leaning] = bins->count++;
    values[i].bin = (uint8_t)shared[leaning];
  }
  bins->others = shared[LEANS_NEITHER];
}

bool vs_bin_categories(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                       vs_bins *bins, uint8_t *of_row) {
  vs_context *context = pool->context;
  size_t count = 0, present = 0, named = 0;
  uint32_t *codes = VS_NEW(scratch, uint32_t, sample->count);
  vs_category_value *values = codes ? category_count(scratch, sample, column, codes, &count) : NULL;
  uint8_t *of_code = VS_NEW(scratch, uint8_t, count);
  if (!values || !of_code) return false;
  *bins = (vs_bins){.count = 1};
  size_t frequent = category_frequent(sample, values, count, bins, &present);
  if (!vs_sort(context, values, frequent, sizeof *values, category_by_share, sample)) return false;
  category_assign(context, sample, values, frequent, present, bins);
  for (size_t i = 0; i < present; i++) {
    of_code[values[i].code] = values[i].bin;
    if (values[i].bin != bins->others) values[named++] = values[i];
  }
  for (size_t row = 0; row < sample->count; row++) of_row[row] = of_code[codes[row]];
  if (!vs_sort(context, values, named, sizeof *values, category_by_value, NULL)) return false;
  bins->members = vs_copy(pool, values, named * sizeof *values);
  bins->member_count = named;
  return bins->members != NULL;
}
