#include "families/tolerant/sieve.h"

#include "base/vector.h"

/* The work of a call, apart from its loops. */
#define SIEVE_CALL_WORK 12

/* With few codes each gets a rung, and the order is never needed. */
static void sieve_index_few(vs_pool *pool, vs_sieve *sieve, const uint32_t *codes,
                            uint32_t code_count, vs_sieve_column *column) {
  size_t words = sieve->words;
  column->rung_count = code_count + 1;
  column->rungs = VS_NEW(pool, uint64_t, column->rung_count * words);
  if (!vs_work(pool->context, 2 * sieve->count)) return;
  for (size_t w = 0; w < words; w++) {
    uint64_t having[VS_SIEVE_RUNGS] = {0}, below = 0;
    const uint32_t *rows = sieve->rows + 64 * w;
    for (size_t i = 0, end = VS_MIN(64, sieve->count - 64 * w); i < end; i++)
      having[codes[rows[i]]] |= (uint64_t)1 << i;
    for (uint32_t code = 0; code < code_count; code++)
      column->rungs[(code + 1) * words + w] = below |= having[code];
  }
  for (uint32_t r = 0; r < column->rung_count; r++)
    column->lengths[r] = (uint32_t)vs_bits_count(column->rungs + r * words, words);
  column->start = column->lengths;
}

static void sieve_index_many(vs_pool *pool, vs_sieve *sieve, const uint32_t *codes,
                             size_t code_count, vs_sieve_column *column) {
  const uint32_t *rows = sieve->rows;
  size_t count = sieve->count;
  uint32_t *start = column->start = VS_NEW(pool, uint32_t, code_count + 2);
  uint32_t *order = column->order = VS_NEW(pool, uint32_t, count);
  if (!vs_work(pool->context, 6 * count + 2 * code_count)) return;
  /* Counts sit two places up, so that placing the rows leaves each start where it belongs. */
  for (size_t i = 0; i < count; i++) start[codes[rows[i]] + 2]++;
  for (size_t code = 2; code < code_count + 2; code++) start[code] += start[code - 1];
  for (uint32_t i = 0; i < count; i++) order[start[codes[rows[i]] + 1]++] = i;

  column->rung_count = 1;
  for (size_t code = 1; code <= code_count; code++)
    if (start[code] - column->lengths[column->rung_count - 1] > count / VS_SIEVE_RUNGS)
      column->lengths[column->rung_count++] = start[code];
  uint64_t *rung = column->rungs = VS_NEW(pool, uint64_t, column->rung_count * sieve->words);
  for (size_t r = 1; rung && r < column->rung_count; r++) {
    rung = memcpy(rung + sieve->words, rung, sieve->words * sizeof *rung);
    for (size_t i = column->lengths[r - 1]; i < column->lengths[r]; i++) vs_set_bit(rung, order[i]);
  }
}

static void sieve_slice_weights(vs_pool *pool, vs_sieve *sieve) {
  sieve->unit = vs_weights_unit(sieve->weights, sieve->count);
  int64_t heaviest = sieve->unit;
  for (size_t i = 0; i < sieve->count; i++) heaviest = VS_MAX(heaviest, sieve->weights[i]);
  sieve->heaviest = heaviest;
  sieve->plane_count = 64 - (size_t)__builtin_clzll((uint64_t)(heaviest / sieve->unit));
  sieve->planes = VS_NEW(pool, uint64_t, sieve->plane_count * sieve->words);
  for (size_t i = 0; i < sieve->count && vs_work(pool->context, sieve->plane_count); i++)
    for (uint64_t units = (uint64_t)(sieve->weights[i] / sieve->unit); units; units &= units - 1) {
      size_t p = (size_t)__builtin_ctzll(units);
      vs_set_bit(sieve->planes + p * sieve->words, i);
      sieve->plane_words[p] = vs_words(i + 1);
    }
}

bool vs_sieve_build(vs_pool *pool, const vs_ledger *ledger, const int64_t *weights,
                    vs_sieve *sieve) {
  size_t count = 0, width = ledger->lattice.width;
  int64_t lightest = INT64_MAX;
  for (size_t row = 0; weights && row < ledger->count; row++) {
    count += weights[row] != 0;
    if (weights[row]) lightest = VS_MIN(lightest, weights[row]);
  }
  *sieve = (vs_sieve){.ledger = ledger,
                      .words = vs_words(count),
                      .rows = VS_NEW(pool, uint32_t, count),
                      .weights = VS_NEW(pool, int64_t, count),
                      .columns = VS_NEW(pool, vs_sieve_column, width),
                      .mask = VS_NEW(pool, uint64_t, vs_words(count))};
  if (!vs_ok(pool->context)) return false;
  /* The heavier rows go first, so that where they are few, the higher planes are short. */
  for (int light = 0; light < 2; light++)
    for (uint32_t row = 0; count && row < ledger->count; row++) {
      if (!weights[row] || (weights[row] == lightest) != light) continue;
      sieve->rows[sieve->count] = row;
      sieve->weights[sieve->count++] = weights[row];
      sieve->total += weights[row];
    }
  sieve_slice_weights(pool, sieve);
  for (size_t c = 0; c < width && vs_ok(pool->context); c++) {
    uint32_t codes = ledger->lattice.axes[c].codes;
    if (codes <= VS_SIEVE_RUNGS)
      sieve_index_few(pool, sieve, vs_ledger_column(ledger, c), codes, &sieve->columns[c]);
    else
      sieve_index_many(pool, sieve, vs_ledger_column(ledger, c), codes, &sieve->columns[c]);
  }
  return vs_ok(pool->context);
}

int64_t vs_sieve_weigh(vs_sieve *sieve, const uint64_t *rows) {
  int64_t units = 0;
  for (size_t p = 0; p < sieve->plane_count; p++) {
    size_t reach = sieve->plane_words[p];
    units += (int64_t)vs_bits_count_both(rows, sieve->planes + p * sieve->words, reach) << p;
    sieve->work += SIEVE_CALL_WORK + reach / 2;
  }
  return units * sieve->unit;
}

/* Flips, in the mask, the rows between two places of a column's order. */
static void sieve_flip_rows(vs_sieve *sieve, const uint32_t *order, size_t from, size_t to) {
  uint64_t *mask = sieve->mask;
  for (size_t i = from; i < to; i++) mask[order[i] / 64] ^= (uint64_t)1 << (order[i] % 64);
  sieve->work += to - from;
}

/* The longest rung of at most `length` rows. */
static size_t sieve_rung_within(const vs_sieve_column *column, size_t length) {
  size_t r = 0;
  while (r + 1 < column->rung_count && column->lengths[r + 1] <= length) r++;
  return r;
}

static void sieve_flip_prefix(vs_sieve *sieve, const vs_sieve_column *column, size_t length) {
  size_t r = sieve_rung_within(column, length), words = sieve->words;
  uint64_t *mask = sieve->mask;
  const uint64_t *rung = column->rungs + r * words;
  for (size_t w = 0; r && w < words; w++) mask[w] ^= rung[w];
  sieve_flip_rows(sieve, column->order, column->lengths[r], length);
  sieve->work += r + words / 2;
}

static void sieve_flip_run(vs_sieve *sieve, const vs_sieve_column *column, vs_run run) {
  if (run.from >= run.to) return;
  size_t from = column->start[run.from], to = column->start[run.to];
  sieve->work += SIEVE_CALL_WORK;
  if (column->order && to - from <= sieve->words) {
    sieve_flip_rows(sieve, column->order, from, to);
    return;
  }
  sieve_flip_prefix(sieve, column, from);
  sieve_flip_prefix(sieve, column, to);
}

static void sieve_clear_mask(vs_sieve *sieve) {
  memset(sieve->mask, 0, sieve->words * sizeof *sieve->mask);
  sieve->work += SIEVE_CALL_WORK + sieve->words / 2;
}

VS_INLINE uint64_t sieve_count_body(const uint64_t *rows, const uint64_t *plane,
                                    const uint64_t *low, const uint64_t *high, size_t words) {
  uint64_t count = 0;
  for (size_t w = 0; w < words; w++)
    count += (uint64_t)__builtin_popcountll(rows[w] & plane[w] & (low[w] ^ high[w]));
  return count;
}

VS_KERNEL(uint64_t, sieve_count,
          (const uint64_t *rows, const uint64_t *plane, const uint64_t *low, const uint64_t *high,
           size_t words),
          return sieve_count_body(rows, plane, low, high, words))

/* The weight of those of `rows` that are in one of two bitsets, but not in both. */
static int64_t sieve_weigh_between(vs_sieve *sieve, const uint64_t *rows, const uint64_t *low,
                                   const uint64_t *high) {
  size_t words = sieve->words;
  uint64_t units = 0;
  for (size_t p = 0; p < sieve->plane_count; p++) {
    size_t reach = sieve->plane_words[p];
    units += VS_CHOOSE(sieve_count)(rows, sieve->planes + p * words, low, high, reach) << p;
    sieve->work += SIEVE_CALL_WORK + reach / 2;
  }
  return (int64_t)units * sieve->unit;
}

int64_t vs_sieve_weigh_run(vs_sieve *sieve, const uint64_t *rows, size_t column, vs_run run) {
  const vs_sieve_column *index = &sieve->columns[column];
  size_t from = index->start[run.from], to = index->start[run.to];
  if (from == to) return 0;
  if (!index->order)
    return sieve_weigh_between(sieve, rows, index->rungs + run.from * sieve->words,
                               index->rungs + run.to * sieve->words);
  if (to - from > (sieve->plane_count + 1) * (sieve->words + SIEVE_CALL_WORK)) {
    sieve_clear_mask(sieve);
    sieve_flip_run(sieve, index, run);
    return sieve_weigh_between(sieve, rows, index->rungs, sieve->mask);
  }
  int64_t weight = 0;
  for (size_t i = from; i < to; i++)
    weight += -(int64_t)vs_bit(rows, index->order[i]) & sieve->weights[index->order[i]];
  sieve->work += SIEVE_CALL_WORK + 2 * (to - from);
  return weight;
}

void vs_sieve_histogram(vs_sieve *sieve, const uint64_t *rows, size_t column, double factor,
                        double *histogram) {
  uint32_t code_count = sieve->ledger->lattice.axes[column].codes;
  size_t count = vs_bits_count(rows, sieve->words);
  if (code_count * sieve->plane_count * sieve->words < count) {
    for (uint32_t code = 0; code < code_count; code++)
      histogram[code] +=
          factor * (double)vs_sieve_weigh_run(sieve, rows, column, (vs_run){code, code + 1});
    return;
  }
  const uint32_t *codes = vs_ledger_column(sieve->ledger, column);
  for (size_t w = 0; w < sieve->words; w++)
    for (uint64_t word = rows[w]; word; word &= word - 1) {
      size_t i = 64 * w + (size_t)__builtin_ctzll(word);
      histogram[codes[sieve->rows[i]]] += factor * (double)sieve->weights[i];
    }
  sieve->work += sieve->words + 4 * count;
}

/* Strides double until one is too heavy, and then halve. */
vs_level vs_sieve_reach(vs_sieve *sieve, const uint64_t *rows, const vs_code_chain *chain,
                        vs_level from, vs_level to, int64_t allowance) {
  bool growing = true;
  for (vs_level stride = 1; from != to && stride;) {
    stride = VS_MIN(stride, from < to ? to - from : from - to);
    vs_level next = from < to ? from + stride : from - stride;
    vs_run run = vs_chain_run(chain, VS_MIN(from, next), VS_MAX(from, next));
    int64_t weight = vs_sieve_weigh_run(sieve, rows, chain->column, run);
    if (weight <= allowance) {
      allowance -= weight;
      from = next;
      if (growing) stride *= 2;
    } else {
      growing = false;
      stride /= 2;
    }
  }
  return from;
}

const uint64_t *vs_sieve_passing(vs_sieve *sieve, const vs_level *levels, size_t column) {
  const vs_code_axis *axis = &sieve->ledger->lattice.axes[column];
  const vs_sieve_column *index = &sieve->columns[column];
  const vs_level *own = levels + axis->chain;
  if (axis->nested && !index->order) {
    vs_run run = vs_axis_run(axis, levels);
    const uint64_t *low = index->rungs + run.from * sieve->words;
    const uint64_t *high = index->rungs + run.to * sieve->words;
    uint64_t *mask = sieve->mask;
    for (size_t w = 0, words = sieve->words; w < words; w++) mask[w] = high[w] & ~low[w];
    sieve->work += SIEVE_CALL_WORK + sieve->words / 2;
    return mask;
  }
  sieve_clear_mask(sieve);
  if (axis->shape != VS_SHAPE_SUBSET) {
    sieve_flip_run(sieve, index, vs_axis_run(axis, levels));
    if (!axis->nested && own[VS_MISSING_BIT])
      sieve_flip_run(sieve, index, (vs_run){axis->count, axis->codes});
    return sieve->mask;
  }
  for (vs_run run = {0, 0}; run.to < axis->codes; run.from = ++run.to) {
    while (run.to < axis->codes && own[run.to]) run.to++;
    sieve_flip_run(sieve, index, run);
  }
  sieve->work += axis->codes;
  return sieve->mask;
}

int64_t vs_sieve_cover(vs_sieve *sieve, const vs_level *levels, size_t but, uint64_t *rows) {
  const vs_code_lattice *lattice = &sieve->ledger->lattice;
  if (!sieve->count) return 0;
  vs_bits_fill(rows, sieve->count);
  sieve->work += 2 * lattice->chain_count;
  for (size_t c = 0; c < lattice->width; c++)
    if (c != but && !vs_axis_is_full(lattice, &lattice->axes[c], levels) &&
        !vs_bits_and(rows, rows, vs_sieve_passing(sieve, levels, c), sieve->words))
      return 0;
  return vs_sieve_weigh(sieve, rows);
}

/* Whether the rungs just outside the bounds of the intervals hold few enough rows already. */
static bool sieve_is_plainly_within(vs_sieve *sieve, const vs_level *levels, int64_t limit,
                                    uint64_t *rows) {
  const vs_code_lattice *lattice = &sieve->ledger->lattice;
  size_t words = sieve->words, count = sieve->count, most = (size_t)(limit / sieve->heaviest);
  vs_bits_fill(rows, count);
  for (size_t c = 0; c < lattice->width && count > most; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    const vs_sieve_column *column = &sieve->columns[c];
    if (axis->shape != VS_SHAPE_INTERVAL) continue;
    vs_run run = vs_axis_run(axis, levels);
    size_t from = column->start[run.from], to = column->start[run.to];
    if (levels[axis->chain + VS_MISSING_BIT]) to = sieve->count;
    size_t below = sieve_rung_within(column, from), above = sieve_rung_within(column, to) + 1;
    if (below) count = vs_bits_and_not(rows, rows, column->rungs + below * words, words);
    if (above < column->rung_count)
      count = vs_bits_and(rows, rows, column->rungs + above * words, words);
    sieve->work += SIEVE_CALL_WORK + words;
  }
  return count <= most;
}

bool vs_sieve_is_within(vs_sieve *sieve, const vs_level *levels, int64_t limit, uint64_t *rows) {
  return limit >= 0 && (sieve_is_plainly_within(sieve, levels, limit, rows) ||
                        vs_sieve_cover(sieve, levels, SIZE_MAX, rows) <= limit);
}
