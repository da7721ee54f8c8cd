#include "data/histogram.h"

#include "base/vector.h"

#define HISTOGRAM_MOST_KEPT 96
#define HISTOGRAM_KEPT_BYTES (12 * 1024 * 1024)
/* Sets are compared by this many of their words. */
#define HISTOGRAM_SKETCH_WORDS 48
/* Rows that are listed before they are counted; also between two chances to interrupt. */
#define HISTOGRAM_BATCH_ROWS 512
#define HISTOGRAM_BLOCK_WORDS 256
/* Features or bitsets that one pass counts; their state fits in registers. */
#define HISTOGRAM_LANES 8

typedef struct {
  uint64_t *rows;
  void *counts;  /* uint32_t [class][bin], or vs_residual [bin] */
  size_t size;   /* of `rows`; SIZE_MAX if it is forgotten */
  uint64_t used; /* when it last served */
  uint64_t sketch[HISTOGRAM_SKETCH_WORDS];
} histogram_entry;

struct vs_histogram_cache {
  vs_dataset *dataset;
  histogram_entry *kept;
  size_t count;
  size_t sketch_words, sketch_stride;
  uint64_t clock;
  uint32_t *halves; /* the last histogram of residuals, laid out as one of classes is */
};

typedef struct {
  const uint8_t *bins;
  uint64_t amount; /* its weight or residual; negated, for a row that is taken out */
} histogram_row;

vs_histogram_cache *vs_histogram_cache_new(vs_dataset *dataset) {
  size_t bytes = 8 * (dataset->words + dataset->bin_count);
  /* Where a histogram is as large as the rows that it counts, copying one saves nothing. */
  bool worthwhile = dataset->sample.count * dataset->wide_count > 8 * dataset->bin_count;
  size_t most = VS_MIN(dataset->words / 4, HISTOGRAM_MOST_KEPT);
  size_t count = worthwhile ? VS_MIN(HISTOGRAM_KEPT_BYTES / bytes, most) + 2 : 1;
  size_t stride = dataset->words / HISTOGRAM_SKETCH_WORDS + 1;
  vs_histogram_cache cache = {dataset, VS_NEW(dataset->pool, histogram_entry, count), count,
                              dataset->words / stride, stride};
  for (size_t i = 0; i < count && vs_ok(dataset->pool->context); i++) {
    cache.kept[i].rows = vs_dataset_row_set(dataset);
    cache.kept[i].counts = VS_NEW(dataset->pool, vs_residual, dataset->bin_count);
  }
  if (dataset->sample.for_residuals)
    cache.halves = VS_NEW(dataset->pool, uint32_t, 2 * dataset->bin_count);
  return vs_ok(dataset->pool->context) ? vs_copy(dataset->pool, &cache, sizeof cache) : NULL;
}

void vs_histogram_cache_clear(vs_histogram_cache *cache) {
  for (size_t i = 0; i < cache->count; i++) cache->kept[i].size = SIZE_MAX;
}

/* Counts `lanes` wide features, from number `first` on. */
VS_INLINE void histogram_lanes(const vs_dataset *dataset, const histogram_row *rows, size_t count,
                               size_t first, size_t lanes, bool of_residuals, void *counts) {
  const size_t size = of_residuals ? sizeof(vs_residual) : sizeof(uint32_t);
  void *of_lane[HISTOGRAM_LANES];
  for (size_t i = 0; i < lanes; i++)
    of_lane[i] = (char *)counts + size * dataset->wide_offsets[first + i];
  for (const histogram_row *row = rows; row < rows + count; row++) {
    const uint8_t *bins = row->bins + first;
    const uint64_t amount = row->amount;
    for (size_t i = 0; i < lanes; i++)
      if (of_residuals)
        ((vs_residual *)of_lane[i])[bins[i]] += amount;
      else
        ((uint32_t *)of_lane[i])[bins[i]] += (uint32_t)amount;
  }
}

VS_INLINE bool histogram_batch(const vs_dataset *dataset, const histogram_row *rows, size_t count,
                               bool of_residuals, void *counts) {
  size_t first = 0, width = dataset->wide_count;
  for (; first + HISTOGRAM_LANES <= width; first += HISTOGRAM_LANES)
    histogram_lanes(dataset, rows, count, first, HISTOGRAM_LANES, of_residuals, counts);
  if (width & 4) histogram_lanes(dataset, rows, count, first, 4, of_residuals, counts);
  if (width & 2)
    histogram_lanes(dataset, rows, count, first + (width & 4), 2, of_residuals, counts);
  if (width & 1) histogram_lanes(dataset, rows, count, width - 1, 1, of_residuals, counts);
  return vs_work(dataset->pool->context, count * width);
}

/* Adds the rows that are only in `rows`, and takes out those only in `before`, which may be NULL.
** The words from `from` to `to` are all of one class, unless residuals are counted. */
VS_INLINE void histogram_wide(const vs_dataset *dataset, const uint64_t *rows,
                              const uint64_t *before, size_t from, size_t to, bool of_residuals,
                              void *counts) {
  const size_t width = dataset->wide_count;
  const uint32_t *weights = dataset->sample.weights;
  histogram_row batch[HISTOGRAM_BATCH_ROWS + 64];
  size_t count = 0;
  for (size_t w = from; w < to; w++) {
    for (uint64_t word = before ? rows[w] ^ before[w] : rows[w]; word; word &= word - 1) {
      size_t bit = (size_t)__builtin_ctzll(word);
      uint64_t amount = (rows[w] >> bit & 1) * 2 - 1;
      if (of_residuals)
        amount *= dataset->residuals[64 * w + bit];
      else if (weights)
        amount *= weights[vs_dataset_row(dataset, 64 * w + bit)];
      const uint8_t *bins = dataset->wide + (64 * w + bit) * width;
      __builtin_prefetch(bins);
      __builtin_prefetch(bins + width - 1);
      batch[count++] = (histogram_row){bins, amount};
    }
    if (count < HISTOGRAM_BATCH_ROWS && w + 1 < to) continue;
    if (!histogram_batch(dataset, batch, count, of_residuals, counts)) return;
    count = 0;
  }
}

/* Adds the rows in some words to the narrow bins. */
VS_INLINE void histogram_narrow_body(const vs_dataset *dataset, const uint64_t *rows, size_t from,
                                     size_t to, uint32_t *counts) {
  const size_t width = dataset->narrow_count;
  uint32_t filled[HISTOGRAM_BLOCK_WORDS + 1];
  size_t count = 0;
  for (size_t w = from; w < to; w++) {
    filled[count] = (uint32_t)w;
    count += rows[w] != 0;
  }
  for (size_t first = 0; first < width; first += HISTOGRAM_LANES) {
    uint64_t sums[HISTOGRAM_LANES] = {0};
    for (size_t at = 0; at < count; at++) {
      const uint64_t word = rows[filled[at]], *sets = dataset->narrow + filled[at] * width + first;
      for (size_t i = 0; i < HISTOGRAM_LANES; i++)
        sums[i] += (uint64_t)__builtin_popcountll(sets[i] & word);
    }
    for (size_t i = 0; i < HISTOGRAM_LANES; i++)
      counts[dataset->narrow_offsets[first + i]] += (uint32_t)sums[i];
  }
}

VS_KERNEL(void, histogram_narrow,
          (const vs_dataset *dataset, const uint64_t *rows, size_t from, size_t to,
           uint32_t *counts),
          histogram_narrow_body(dataset, rows, from, to, counts))

static void histogram_class(const vs_dataset *dataset, const uint64_t *rows, const uint64_t *before,
                            bool positive, uint32_t *counts) {
  size_t from = positive ? dataset->negative_words : 0,
         end = positive ? dataset->words : dataset->negative_words;
  if (dataset->wide_count) histogram_wide(dataset, rows, before, from, end, false, counts);
  for (size_t i = 0; before && i < dataset->narrow_count; i++)
    counts[dataset->narrow_offsets[i]] = 0;
  for (size_t to; dataset->narrow_count && from < end; from = to) {
    to = VS_MIN(from + HISTOGRAM_BLOCK_WORDS, end);
    VS_CHOOSE(histogram_narrow)(dataset, rows, from, to, counts);
    if (!vs_work(dataset->pool->context, (to - from) * dataset->narrow_count / 2)) break;
  }
}

/* The kept set that seems to differ least from the one with this sketch, or NULL if counting afresh
** seems as quick. `*distance` starts as the set's size. */
VS_INLINE histogram_entry *histogram_nearest_body(const vs_histogram_cache *cache,
                                                  const uint64_t *sketch, size_t *distance) {
  histogram_entry *nearest = NULL;
  const size_t size = *distance;
  for (histogram_entry *kept = cache->kept; kept < cache->kept + cache->count; kept++) {
    size_t least = VS_MAX(size, kept->size) - VS_MIN(size, kept->size), differing = 0;
    if (least >= *distance) continue;
#pragma GCC unroll 4
    for (size_t w = 0; w < cache->sketch_words; w++)
      differing += (size_t)__builtin_popcountll(sketch[w] ^ kept->sketch[w]);
    differing = VS_MAX(differing * cache->sketch_stride, least);
    if (differing >= *distance) continue;
    *distance = differing;
    nearest = kept;
  }
  return nearest;
}

VS_KERNEL(histogram_entry *, histogram_nearest,
          (const vs_histogram_cache *cache, const uint64_t *sketch, size_t *distance),
          return histogram_nearest_body(cache, sketch, distance))

/* Brings an entry's counts from the set `before`, or from nothing, to `rows`. */
static vs_histogram histogram_of_classes(const vs_dataset *dataset, const uint64_t *rows,
                                         const uint64_t *before, bool sought, vs_counts total,
                                         uint32_t *counts) {
  const size_t bins = dataset->bin_count;
  for (size_t positive = 0; positive < 2; positive++)
    histogram_class(dataset, rows, before, positive, counts + positive * bins);
  return (vs_histogram){counts + sought * bins, counts + !sought * bins, total};
}

static vs_histogram histogram_of_residuals(vs_histogram_cache *cache, const uint64_t *rows,
                                           const uint64_t *before, vs_residual *sums) {
  const vs_dataset *dataset = cache->dataset;
  uint32_t *right = cache->halves, *wrong = right + dataset->bin_count;
  histogram_wide(dataset, rows, before, 0, dataset->words, true, sums);
  for (size_t bin = 0; bin < dataset->bin_count; bin++) {
    right[bin] = vs_residual_counts(sums[bin]).right;
    wrong[bin] = vs_residual_counts(sums[bin]).wrong;
  }
  vs_residual total = 0;
  for (size_t bin = 0; dataset->feature_count && bin < dataset->features->bins.count; bin++)
    total += sums[dataset->features->offset + bin];
  return (vs_histogram){right, wrong, vs_residual_counts(total)};
}

vs_histogram vs_histogram_of(vs_histogram_cache *cache, const uint64_t *rows, bool sought) {
  vs_dataset *dataset = cache->dataset;
  vs_counts total =
      dataset->residuals ? (vs_counts){0} : vs_dataset_weigh(dataset, rows, rows, sought);
  size_t size = dataset->sample.weights || dataset->residuals ? vs_bits_count(rows, dataset->words)
                                                              : total.right + total.wrong;
  size_t bins = dataset->bin_count, distance = size;
  uint64_t sketch[HISTOGRAM_SKETCH_WORDS];
  for (size_t w = 0; w < cache->sketch_words; w++) sketch[w] = rows[w * cache->sketch_stride];
  histogram_entry *nearest = NULL, *into = cache->kept;
  if (cache->count > 1) nearest = VS_CHOOSE(histogram_nearest)(cache, sketch, &distance);
  if (nearest) nearest->used = ++cache->clock;
  for (size_t i = 0; i < cache->count; i++)
    if (cache->kept[i].used < into->used) into = &cache->kept[i];
  /* A set that has hardly changed replaces its old self. */
  if (nearest && distance <= size / 16) into = nearest;
  if (!nearest)
    memset(into->counts, 0, bins * sizeof(vs_residual));
  else if (into != nearest)
    memcpy(into->counts, nearest->counts, bins * sizeof(vs_residual));
  const uint64_t *before = nearest ? nearest->rows : NULL;
  vs_histogram histogram =
      dataset->residuals ? histogram_of_residuals(cache, rows, before, into->counts)
                         : histogram_of_classes(dataset, rows, before, sought, total, into->counts);
  memcpy(into->rows, rows, dataset->words * sizeof *rows);
  memcpy(into->sketch, sketch, cache->sketch_words * sizeof *sketch);
  into->size = size;
  into->used = ++cache->clock;
  /* Which set was nearest depends on the order of rows, so the usual saving is assumed. */
  vs_dataset_work(dataset, size * (dataset->wide_count + 4) / 8 + bins / 2 + dataset->words +
                               VS_MIN(size, dataset->words) * (dataset->narrow_count / 8 + 2));
  return histogram;
}
