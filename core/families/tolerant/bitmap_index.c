#include "families/tolerant/bitmap_index.h"

#include "base/vector.h"

/* The work of a call, apart from its loops. */
#define BITMAP_CALL_WORK 12

/* With few codes each gets a prefix, and the order is never needed. */
static void bitmap_index_few(vs_pool *pool, vs_bitmap_index *bitmaps, const uint32_t *codes,
                             uint32_t code_count, vs_bitmap_column *column) {
  size_t words = bitmaps->words;
  column->prefix_count = code_count + 1;
  column->prefixes = VS_NEW(pool, uint64_t, (column->prefix_count * words));
  if (!vs_work(pool->context, 2 * bitmaps->count)) return;
  for (size_t w = 0; w < words; w++) {
    uint64_t having[VS_MAX_PREFIXES] = {0}, below = 0;
    const uint32_t *rows = bitmaps->rows + 64 * w;
    for (size_t i = 0, end = VS_MIN(64, bitmaps->count - 64 * w); i < end; i++)
      having[codes[rows[i]]] |= (uint64_t)1 << i;
    for (uint32_t code = 0; code < code_count; code++)
      column->prefixes[(code + 1) * words + w] = below |= having[code];
  }
  for (uint32_t r = 0; r < column->prefix_count; r++)
    column->lengths[r] = (uint32_t)vs_bits_count(column->prefixes + r * words, words);
  column->start = column->lengths;
}

static void bitmap_index_many(vs_pool *pool, vs_bitmap_index *bitmaps, const uint32_t *codes,
                              size_t code_count, vs_bitmap_column *column) {
  const uint32_t *rows = bitmaps->rows;
  size_t count = bitmaps->count;
  uint32_t *start = column->start = VS_NEW(pool, uint32_t, code_count + 2);
  uint32_t *order = column->order = VS_NEW(pool, uint32_t, count);
  if (!vs_work(pool->context, 6 * count + 2 * code_count)) return;
  /* Counts sit two places up, so that placing the rows leaves each start where it belongs. */
  for (size_t i = 0; i < count; i++) start[codes[rows[i]] + 2]++;
  for (size_t code = 2; code < code_count + 2; code++) start[code] += start[code - 1];
  for (uint32_t i = 0; i < count; i++) order[start[codes[rows[i]] + 1]++] = i;

  column->prefix_count = 1;
  for (size_t code = 1; code <= code_count; code++)
    if (start[code] - column->lengths[column->prefix_count - 1] > count / VS_MAX_PREFIXES)
      column->lengths[column->prefix_count++] = start[code];
  uint64_t *prefix = column->prefixes =
      VS_NEW(pool, uint64_t, column->prefix_count * bitmaps->words);
  for (size_t r = 1; prefix && r < column->prefix_count; r++) {
    prefix = memcpy(prefix + bitmaps->words, prefix, bitmaps->words * sizeof *prefix);
    for (size_t i = column->lengths[r - 1]; i < column->lengths[r]; i++)
      vs_set_bit(prefix, order[i]);
  }
}

static void bitmap_slice_weights(vs_pool *pool, vs_bitmap_index *bitmaps) {
  bitmaps->unit = vs_weights_unit(bitmaps->weights, bitmaps->count);
  int64_t heaviest = bitmaps->unit;
  for (size_t i = 0; i < bitmaps->count; i++) heaviest = VS_MAX(heaviest, bitmaps->weights[i]);
  bitmaps->heaviest = heaviest;
  bitmaps->plane_count = 64 - (size_t)__builtin_clzll((uint64_t)(heaviest / bitmaps->unit));
  bitmaps->planes = VS_NEW(pool, uint64_t, bitmaps->plane_count * bitmaps->words);
  for (size_t i = 0; i < bitmaps->count && vs_work(pool->context, bitmaps->plane_count); i++)
    for (uint64_t units = (uint64_t)(bitmaps->weights[i] / bitmaps->unit); units;
         units &= units - 1) {
      size_t p = (size_t)__builtin_ctzll(units);
      vs_set_bit(bitmaps->planes + p * bitmaps->words, i);
      bitmaps->plane_words[p] = vs_words(i + 1);
    }
}

bool vs_bitmap_build(vs_pool *pool, const vs_distinct_rows *distinct, const int64_t *weights,
                     vs_bitmap_index *bitmaps) {
  size_t count = 0, width = distinct->lattice.width;
  int64_t lightest = INT64_MAX;
  for (size_t row = 0; weights && row < distinct->count; row++) {
    count += weights[row] != 0;
    if (weights[row]) lightest = VS_MIN(lightest, weights[row]);
  }
  *bitmaps = (vs_bitmap_index){.distinct = distinct,
                               .words = vs_words(count),
                               .rows = VS_NEW(pool, uint32_t, count),
                               .weights = VS_NEW(pool, int64_t, count),
                               .columns = VS_NEW(pool, vs_bitmap_column, width),
                               .mask = VS_NEW(pool, uint64_t, vs_words(count))};
  if (!vs_ok(pool->context)) return false;
  /* The heavier rows go first, so that where they are few, the higher planes are short. */
  for (int light = 0; light < 2; light++)
    for (uint32_t row = 0; count && row < distinct->count; row++) {
      if (!weights[row] || (weights[row] == lightest) != light) continue;
      bitmaps->rows[bitmaps->count] = row;
      bitmaps->weights[bitmaps->count++] = weights[row];
      bitmaps->total += weights[row];
    }
  bitmap_slice_weights(pool, bitmaps);
  for (size_t c = 0; c < width && vs_ok(pool->context); c++) {
    uint32_t codes = distinct->lattice.axes[c].codes;
    if (codes <= VS_MAX_PREFIXES)
      bitmap_index_few(pool, bitmaps, vs_distinct_column(distinct, c), codes, &bitmaps->columns[c]);
    else
      bitmap_index_many(pool, bitmaps, vs_distinct_column(distinct, c), codes,
                        &bitmaps->columns[c]);
  }
  return vs_ok(pool->context);
}

int64_t vs_bitmap_weigh(vs_bitmap_index *bitmaps, const uint64_t *rows) {
  int64_t units = 0;
  for (size_t p = 0; p < bitmaps->plane_count; p++) {
    size_t reach = bitmaps->plane_words[p];
    units += (int64_t)vs_bits_count_both(rows, bitmaps->planes + p * bitmaps->words, reach) << p;
    bitmaps->work += BITMAP_CALL_WORK + reach / 2;
  }
  return units * bitmaps->unit;
}

/* Flips, in the mask, the rows between two places of a column's order. */
static void bitmap_flip_rows(vs_bitmap_index *bitmaps, const uint32_t *order, size_t from,
                             size_t to) {
  uint64_t *mask = bitmaps->mask;
  for (size_t i = from; i < to; i++) mask[order[i] / 64] ^= (uint64_t)1 << (order[i] % 64);
  bitmaps->work += to - from;
}

/* The longest prefix of at most `length` rows. */
static size_t bitmap_prefix_within(const vs_bitmap_column *column, size_t length) {
  size_t r = 0;
  while (r + 1 < column->prefix_count && column->lengths[r + 1] <= length) r++;
  return r;
}

static void bitmap_flip_prefix(vs_bitmap_index *bitmaps, const vs_bitmap_column *column,
                               size_t length) {
  size_t r = bitmap_prefix_within(column, length), words = bitmaps->words;
  uint64_t *mask = bitmaps->mask;
  const uint64_t *prefix = column->prefixes + r * words;
  for (size_t w = 0; r && w < words; w++) mask[w] ^= prefix[w];
  bitmap_flip_rows(bitmaps, column->order, column->lengths[r], length);
  bitmaps->work += r + words / 2;
}

static void bitmap_flip_run(vs_bitmap_index *bitmaps, const vs_bitmap_column *column, vs_run run) {
  if (run.from >= run.to) return;
  size_t from = column->start[run.from], to = column->start[run.to];
  bitmaps->work += BITMAP_CALL_WORK;
  if (column->order && to - from <= bitmaps->words) {
    bitmap_flip_rows(bitmaps, column->order, from, to);
    return;
  }
  bitmap_flip_prefix(bitmaps, column, from);
  bitmap_flip_prefix(bitmaps, column, to);
}

static void bitmap_clear_mask(vs_bitmap_index *bitmaps) {
  memset(bitmaps->mask, 0, bitmaps->words * sizeof *bitmaps->mask);
  bitmaps->work += BITMAP_CALL_WORK + bitmaps->words / 2;
}

VS_INLINE uint64_t bitmap_count_body(const uint64_t *rows, const uint64_t *plane,
                                     const uint64_t *low, const uint64_t *high, size_t words) {
  uint64_t count = 0;
  for (size_t w = 0; w < words; w++)
    count += (uint64_t)__builtin_popcountll(rows[w] & plane[w] & (low[w] ^ high[w]));
  return count;
}

VS_KERNEL(uint64_t, bitmap_count,
          (const uint64_t *rows, const uint64_t *plane, const uint64_t *low, const uint64_t *high,
           size_t words),
          return bitmap_count_body(rows, plane, low, high, words))

/* The weight of those of `rows` that are in one of two bitsets, but not in both. */
static int64_t bitmap_weigh_between(vs_bitmap_index *bitmaps, const uint64_t *rows,
                                    const uint64_t *low, const uint64_t *high) {
  size_t words = bitmaps->words;
  uint64_t units = 0;
  for (size_t p = 0; p < bitmaps->plane_count; p++) {
    size_t reach = bitmaps->plane_words[p];
    units += VS_CHOOSE(bitmap_count)(rows, bitmaps->planes + p * words, low, high, reach) << p;
    bitmaps->work += BITMAP_CALL_WORK + reach / 2;
  }
  return (int64_t)units * bitmaps->unit;
}

int64_t vs_bitmap_weigh_run(vs_bitmap_index *bitmaps, const uint64_t *rows, size_t column,
                            vs_run run) {
  const vs_bitmap_column *index = &bitmaps->columns[column];
  size_t from = index->start[run.from], to = index->start[run.to];
  if (from == to) return 0;
  if (!index->order)
    return bitmap_weigh_between(bitmaps, rows, index->prefixes + run.from * bitmaps->words,
                                index->prefixes + run.to * bitmaps->words);
  if (to - from > (bitmaps->plane_count + 1) * (bitmaps->words + BITMAP_CALL_WORK)) {
    bitmap_clear_mask(bitmaps);
    bitmap_flip_run(bitmaps, index, run);
    return bitmap_weigh_between(bitmaps, rows, index->prefixes, bitmaps->mask);
  }
  int64_t weight = 0;
  for (size_t i = from; i < to; i++)
    weight += -(int64_t)vs_bit(rows, index->order[i]) & bitmaps->weights[index->order[i]];
  bitmaps->work += BITMAP_CALL_WORK + 2 * (to - from);
  return weight;
}

void vs_bitmap_histogram(vs_bitmap_index *bitmaps, const uint64_t *rows, size_t column,
                         double factor, double *histogram) {
  uint32_t code_count = bitmaps->distinct->lattice.axes[column].codes;
  size_t count = vs_bits_count(rows, bitmaps->words);
  if (code_count * bitmaps->plane_count * bitmaps->words < count) {
    for (uint32_t code = 0; code < code_count; code++)
      histogram[code] +=
          factor * (double)vs_bitmap_weigh_run(bitmaps, rows, column, (vs_run){code, code + 1});
    return;
  }
  const uint32_t *codes = vs_distinct_column(bitmaps->distinct, column);
  for (size_t w = 0; w < bitmaps->words; w++)
    for (uint64_t word = rows[w]; word; word &= word - 1) {
      size_t i = 64 * w + (size_t)__builtin_ctzll(word);
      histogram[codes[bitmaps->rows[i]]] += factor * (double)bitmaps->weights[i];
    }
  bitmaps->work += bitmaps->words + 4 * count;
}

/* Strides double until one is too heavy, and then halve. */
vs_level vs_bitmap_reach(vs_bitmap_index *bitmaps, const uint64_t *rows, const vs_code_chain *chain,
                         vs_level from, vs_level to, int64_t allowance) {
  bool growing = true;
  for (vs_level stride = 1; from != to && stride;) {
    stride = VS_MIN(stride, from < to ? to - from : from - to);
    vs_level next = from < to ? from + stride : from - stride;
    vs_run run = vs_chain_run(chain, VS_MIN(from, next), VS_MAX(from, next));
    int64_t weight = vs_bitmap_weigh_run(bitmaps, rows, chain->column, run);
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

const uint64_t *vs_bitmap_passing(vs_bitmap_index *bitmaps, const vs_level *levels, size_t column) {
  const vs_code_axis *axis = &bitmaps->distinct->lattice.axes[column];
  const vs_bitmap_column *index = &bitmaps->columns[column];
  const vs_level *own = levels + axis->chain;
  if (axis->nested && !index->order) {
    vs_run run = vs_axis_run(axis, levels);
    const uint64_t *low = index->prefixes + run.from * bitmaps->words;
    const uint64_t *high = index->prefixes + run.to * bitmaps->words;
    uint64_t *mask = bitmaps->mask;
    for (size_t w = 0, words = bitmaps->words; w < words; w++) mask[w] = high[w] & ~low[w];
    bitmaps->work += BITMAP_CALL_WORK + bitmaps->words / 2;
    return mask;
  }
  bitmap_clear_mask(bitmaps);
  if (axis->shape != VS_SHAPE_SUBSET) {
    bitmap_flip_run(bitmaps, index, vs_axis_run(axis, levels));
    if (!axis->nested && own[VS_MISSING_BIT])
      bitmap_flip_run(bitmaps, index, (vs_run){axis->count, axis->codes});
    return bitmaps->mask;
  }
  for (vs_run run = {0, 0}; run.to < axis->codes; run.from = ++run.to) {
    while (run.to < axis->codes && own[run.to]) run.to++;
    bitmap_flip_run(bitmaps, index, run);
  }
  bitmaps->work += axis->codes;
  return bitmaps->mask;
}

int64_t vs_bitmap_cover(vs_bitmap_index *bitmaps, const vs_level *levels, size_t but,
                        uint64_t *rows) {
  const vs_code_lattice *lattice = &bitmaps->distinct->lattice;
  if (!bitmaps->count) return 0;
  vs_bits_fill(rows, bitmaps->count);
  bitmaps->work += 2 * lattice->chain_count;
  for (size_t c = 0; c < lattice->width; c++)
    if (c != but && !vs_axis_is_full(lattice, &lattice->axes[c], levels) &&
        !vs_bits_and(rows, rows, vs_bitmap_passing(bitmaps, levels, c), bitmaps->words))
      return 0;
  return vs_bitmap_weigh(bitmaps, rows);
}

/* Whether the prefixes just outside the bounds of the intervals hold few enough rows already. */
static bool bitmap_is_plainly_within(vs_bitmap_index *bitmaps, const vs_level *levels,
                                     int64_t limit, uint64_t *rows) {
  const vs_code_lattice *lattice = &bitmaps->distinct->lattice;
  size_t words = bitmaps->words, count = bitmaps->count, most = (size_t)(limit / bitmaps->heaviest);
  vs_bits_fill(rows, count);
  for (size_t c = 0; c < lattice->width && count > most; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    const vs_bitmap_column *column = &bitmaps->columns[c];
    if (axis->shape != VS_SHAPE_INTERVAL) continue;
    vs_run run = vs_axis_run(axis, levels);
    size_t from = column->start[run.from], to = column->start[run.to];
    if (levels[axis->chain + VS_MISSING_BIT]) to = bitmaps->count;
    size_t below = bitmap_prefix_within(column, from), above = bitmap_prefix_within(column, to) + 1;
    if (below) count = vs_bits_and_not(rows, rows, column->prefixes + below * words, words);
    if (above < column->prefix_count)
      count = vs_bits_and(rows, rows, column->prefixes + above * words, words);
    bitmaps->work += BITMAP_CALL_WORK + words;
  }
  return count <= most;
}

bool vs_bitmap_is_within(vs_bitmap_index *bitmaps, const vs_level *levels, int64_t limit,
                         uint64_t *rows) {
  return limit >= 0 && (bitmap_is_plainly_within(bitmaps, levels, limit, rows) ||
                        vs_bitmap_cover(bitmaps, levels, SIZE_MAX, rows) <= limit);
}
