/* Bins for an ordered column: quantiles in which the two classes weigh the same, so that a rare
** class is resolved as finely as a common one. */
#include "base/radix.h"
#include "data/bins.h"

/* Integers beyond 2^53 can share a double, so their columns are keyed by rank. */
static bool rank_rows(vs_pool *scratch, const vs_sample *sample, size_t column, vs_keyed *rows,
                      size_t count) {
  vs_value *values = VS_NEW(scratch, vs_value, count);
  if (!values) return false;
  for (size_t i = 0; i < count; i++) values[i] = vs_sample_value(sample, column, rows[i].index);
  size_t distinct = vs_values_distinct(scratch->context, values, count);
  for (size_t i = 0; i < count && vs_work(scratch->context, 100); i++) {
    vs_value value = vs_sample_value(sample, column, rows[i].index);
    rows[i].key = vs_values_below(values, distinct, &value);
  }
  return vs_ok(scratch->context);
}

/* Lists the rows that are not missing, and returns how many there are. */
static size_t key_rows(vs_pool *scratch, const vs_sample *sample, size_t column, vs_keyed *rows) {
  const vs_example_column *cells = &sample->of_examples.examples->columns[column];
  size_t count = 0;
  bool huge = false;
  for (size_t row = 0; row < sample->count; row++) {
    vs_cell cell = cells->cells[sample->index[row]];
    if (VS_RARELY(vs_cell_is_coded(cell))) {
      if (vs_cell_value(cells, cell).type != VS_NUMBER) continue;
      huge = true;
    }
    rows[count++] = (vs_keyed){vs_real_key(cell), row};
  }
  return !huge || rank_rows(scratch, sample, column, rows, count) ? count : 0;
}

/* The end of the run of equal keys at `start`. Adds up its weight by class. */
VS_INLINE size_t keyed_run(const vs_sample *sample, const vs_keyed *rows, size_t start,
                           size_t count, uint32_t weight[2]) {
  size_t end = start;
  uint32_t all = 0, positive = 0;
  for (; end < count && rows[end].key == rows[start].key; end++) {
    uint32_t own = vs_sample_weight(sample, rows[end].index);
    all += own;
    positive += rows[end].index >= sample->negatives ? own : 0;
  }
  weight[0] = all - positive;
  weight[1] = positive;
  return end;
}

/* Closes a bin once it holds its share, and gives a value that alone does a bin to itself. */
static void cut_keyed_rows(const vs_sample *sample, size_t column, const vs_keyed *rows,
                           size_t count, double share, vs_bins *bins, uint8_t *of_row) {
  const double per_weight[2] = {0.5 / VS_MAX(sample->weight[0], 1U),
                                0.5 / VS_MAX(sample->weight[1], 1U)};
  double held = 1, previous = NAN;
  for (size_t start = 0, runs = 0, end; start < count; start = end) {
    uint32_t weight[2];
    end = keyed_run(sample, rows, start, count, weight);
    double own = weight[0] * per_weight[0] + weight[1] * per_weight[1];
    if ((held >= share || own >= share) && bins->count < VS_MAX_BINS) {
      if (start)
        bins->last[bins->count - 1] = vs_sample_value(sample, column, rows[start - 1].index);
      bins->first[bins->count++] = vs_sample_value(sample, column, rows[start].index);
      held = 0;
    }
    held += own;
    for (size_t i = start; i < end; i++) of_row[rows[i].index] = (uint8_t)(bins->count - 1);
    /* Beyond the first values the least distance hardly changes, and each costs a cache miss. */
    double number = runs++ < 256 ? vs_sample_value(sample, column, rows[start].index).number : NAN;
    if (number - previous < bins->resolution) bins->resolution = number - previous;
    previous = number;
  }
  if (count) bins->last[bins->count - 1] = vs_sample_value(sample, column, rows[count - 1].index);
}

bool vs_bin_numbers(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                    unsigned wanted, vs_bins *bins, uint8_t *of_row) {
  vs_keyed *rows = vs_resize(scratch, NULL, 2 * sample->count + 1, sizeof *rows);
  if (!rows) return false;
  size_t count = key_rows(scratch, sample, column, rows), distinct = 0;
  vs_keyed *spare = rows + count;
  vs_radix_sort(pool->context, &rows, &spare, count);
  for (size_t i = 0; i < count; i++) distinct += !i || rows[i].key != rows[i - 1].key;
  size_t most = VS_MIN(distinct + 1, VS_MAX_BINS);
  *bins = (vs_bins){.count = 1,
                    .has_missing = count < sample->count,
                    .ordered = true,
                    .single = distinct <= wanted,
                    .first = VS_NEW(pool, vs_value, most),
                    .last = VS_NEW(pool, vs_value, most),
                    .resolution = INFINITY};
  if (!vs_work(pool->context, 10 * count)) return false;
  memset(of_row, 0, sample->count);
  cut_keyed_rows(sample, column, rows, count, bins->single ? 0 : 1.0 / wanted, bins, of_row);
  return true;
}
