#include "families/rules/tally.h"

#include "base/vector.h"

#define TALLY_MOST_KEPT 96
#define TALLY_KEPT_BYTES (12 * 1024 * 1024)
/* Sets are compared by this many of their words. */
#define TALLY_SKETCH_WORDS 48
/* Rows that are listed before they are counted; also between two chances to interrupt. */
#define TALLY_BATCH_ROWS 512
#define TALLY_BLOCK_WORDS 256
/* Features or bitsets that one pass counts; their state fits in registers. */
#define TALLY_LANES 8

typedef struct {
  uint64_t *rows;
  uint32_t *counts; /* [class][bin] */
  size_t size;      /* of `rows` */
  uint64_t used;    /* when it last served */
  uint64_t sketch[TALLY_SKETCH_WORDS];
} tally_kept;

struct vs_tallies {
  vs_grid *grid;
  tally_kept *kept;
  size_t count;
  size_t sketch_words, sketch_stride;
  uint64_t clock;
};

typedef struct {
  const uint8_t *bins;
  uint32_t weight; /* negated, for a row that is taken out */
} tally_row;

vs_tallies *vs_tallies_new(vs_grid *grid) {
  size_t bytes = 8 * (grid->words + grid->bin_count);
  /* Where a histogram is as large as the rows that it counts, copying one saves nothing. */
  bool worthwhile = grid->sample.count * grid->wide_count > 8 * grid->bin_count;
  size_t most = VS_MIN(grid->words / 4, TALLY_MOST_KEPT);
  size_t count = worthwhile ? VS_MIN(TALLY_KEPT_BYTES / bytes, most) + 2 : 1;
  size_t stride = grid->words / TALLY_SKETCH_WORDS + 1;
  vs_tallies tallies = {grid, VS_NEW(grid->pool, tally_kept, count), count, grid->words / stride,
                        stride};
  for (size_t i = 0; i < count && vs_ok(grid->pool->context); i++) {
    tallies.kept[i].rows = vs_grid_set(grid);
    tallies.kept[i].counts = VS_NEW(grid->pool, uint32_t, 2 * grid->bin_count);
  }
  return vs_ok(grid->pool->context) ? vs_copy(grid->pool, &tallies, sizeof tallies) : NULL;
}

/* Counts `lanes` wide features, from number `first` on. */
VS_INLINE void tally_lanes(const vs_grid *grid, const tally_row *rows, size_t count, size_t first,
                           size_t lanes, uint32_t *counts) {
  uint32_t *of_lane[TALLY_LANES];
  for (size_t i = 0; i < lanes; i++) of_lane[i] = counts + grid->wide_offsets[first + i];
  for (const tally_row *row = rows; row < rows + count; row++) {
    const uint8_t *bins = row->bins + first;
    const uint32_t weight = row->weight;
    for (size_t i = 0; i < lanes; i++) of_lane[i][bins[i]] += weight;
  }
}

static bool tally_batch(const vs_grid *grid, const tally_row *rows, size_t count,
                        uint32_t *counts) {
  size_t first = 0, width = grid->wide_count;
  for (; first + TALLY_LANES <= width; first += TALLY_LANES)
    tally_lanes(grid, rows, count, first, TALLY_LANES, counts);
  if (width & 4) tally_lanes(grid, rows, count, first, 4, counts);
  if (width & 2) tally_lanes(grid, rows, count, first + (width & 4), 2, counts);
  if (width & 1) tally_lanes(grid, rows, count, width - 1, 1, counts);
  return vs_work(grid->pool->context, count * width);
}

/* Adds the rows that are only in `rows`, and takes out those only in `before`, which may be NULL.
** The words from `from` to `to` are all of one class. */
static void tally_wide(const vs_grid *grid, const uint64_t *rows, const uint64_t *before,
                       size_t from, size_t to, uint32_t *counts) {
  const size_t width = grid->wide_count;
  const uint32_t *weights = grid->sample.weights;
  tally_row batch[TALLY_BATCH_ROWS + 64];
  size_t count = 0;
  for (size_t w = from; w < to; w++) {
    for (uint64_t word = before ? rows[w] ^ before[w] : rows[w]; word; word &= word - 1) {
      size_t bit = (size_t)__builtin_ctzll(word);
      uint32_t weight = (uint32_t)(rows[w] >> bit & 1) * 2 - 1;
      if (weights) weight *= weights[vs_grid_row(grid, 64 * w + bit)];
      const uint8_t *bins = grid->wide + (64 * w + bit) * width;
      __builtin_prefetch(bins);
      __builtin_prefetch(bins + width - 1);
      batch[count++] = (tally_row){bins, weight};
    }
    if (count < TALLY_BATCH_ROWS) continue;
    if (!tally_batch(grid, batch, count, counts)) return;
    count = 0;
  }
  tally_batch(grid, batch, count, counts);
}

/* Adds the rows in some words to the narrow bins. */
VS_INLINE void tally_narrow_body(const vs_grid *grid, const uint64_t *rows, size_t from, size_t to,
                                 uint32_t *counts) {
  const size_t width = grid->narrow_count;
  uint32_t filled[TALLY_BLOCK_WORDS + 1];
  size_t count = 0;
  for (size_t w = from; w < to; w++) {
    filled[count] = (uint32_t)w;
    count += rows[w] != 0;
  }
  for (size_t first = 0; first < width; first += TALLY_LANES) {
    uint64_t sums[TALLY_LANES] = {0};
    for (size_t at = 0; at < count; at++) {
      const uint64_t word = rows[filled[at]], *sets = grid->narrow + filled[at] * width + first;
      for (size_t i = 0; i < TALLY_LANES; i++)
        sums[i] += (uint64_t)__builtin_popcountll(sets[i] & word);
    }
    for (size_t i = 0; i < TALLY_LANES; i++)
      counts[grid->narrow_offsets[first + i]] += (uint32_t)sums[i];
  }
}

VS_KERNEL(void, tally_narrow,
          (const vs_grid *grid, const uint64_t *rows, size_t from, size_t to, uint32_t *counts),
          tally_narrow_body(grid, rows, from, to, counts))

static void tally_class(const vs_grid *grid, const uint64_t *rows, const uint64_t *before,
                        bool positive, uint32_t *counts) {
  size_t from = positive ? grid->negative_words : 0,
         end = positive ? grid->words : grid->negative_words;
  if (grid->wide_count) tally_wide(grid, rows, before, from, end, counts);
  for (size_t i = 0; before && i < grid->narrow_count; i++) counts[grid->narrow_offsets[i]] = 0;
  for (size_t to; grid->narrow_count && from < end; from = to) {
    to = VS_MIN(from + TALLY_BLOCK_WORDS, end);
    VS_CHOOSE(tally_narrow)(grid, rows, from, to, counts);
    if (!vs_work(grid->pool->context, (to - from) * grid->narrow_count / 2)) break;
  }
}

/* The kept set that seems to differ least from the one with this sketch, or NULL if counting afresh
** seems as quick. `*distance` starts as the set's size. */
VS_INLINE tally_kept *tally_nearest_body(const vs_tallies *tallies, const uint64_t *sketch,
                                         size_t *distance) {
  tally_kept *nearest = NULL;
  const size_t size = *distance;
  for (tally_kept *kept = tallies->kept; kept < tallies->kept + tallies->count; kept++) {
    size_t least = VS_MAX(size, kept->size) - VS_MIN(size, kept->size), differing = 0;
    if (least >= *distance) continue;
#pragma GCC unroll 4
    for (size_t w = 0; w < tallies->sketch_words; w++)
      differing += (size_t)__builtin_popcountll(sketch[w] ^ kept->sketch[w]);
    differing = VS_MAX(differing * tallies->sketch_stride, least);
    if (differing >= *distance) continue;
    *distance = differing;
    nearest = kept;
  }
  return nearest;
}

VS_KERNEL(tally_kept *, tally_nearest,
          (const vs_tallies *tallies, const uint64_t *sketch, size_t *distance),
          return tally_nearest_body(tallies, sketch, distance))

vs_histogram vs_tally(vs_tallies *tallies, const uint64_t *rows, bool sought) {
  vs_grid *grid = tallies->grid;
  vs_hits total = vs_grid_weigh(grid, rows, rows, sought);
  size_t size = grid->sample.weights ? vs_bits_count(rows, grid->words) : total.right + total.wrong;
  size_t bins = grid->bin_count, distance = size;
  uint64_t sketch[TALLY_SKETCH_WORDS];
  for (size_t w = 0; w < tallies->sketch_words; w++) sketch[w] = rows[w * tallies->sketch_stride];
  tally_kept *nearest = NULL, *into = tallies->kept;
  if (tallies->count > 1) nearest = VS_CHOOSE(tally_nearest)(tallies, sketch, &distance);
  if (nearest) nearest->used = ++tallies->clock;
  for (size_t i = 0; i < tallies->count; i++)
    if (tallies->kept[i].used < into->used) into = &tallies->kept[i];
  /* A set that has hardly changed replaces its old self. */
  if (nearest && distance <= size / 16) into = nearest;
  if (!nearest)
    memset(into->counts, 0, 2 * bins * sizeof *into->counts);
  else if (into != nearest)
    memcpy(into->counts, nearest->counts, 2 * bins * sizeof *into->counts);
  for (size_t positive = 0; positive < 2; positive++)
    tally_class(grid, rows, nearest ? nearest->rows : NULL, positive,
                into->counts + positive * bins);
  memcpy(into->rows, rows, grid->words * sizeof *rows);
  memcpy(into->sketch, sketch, tallies->sketch_words * sizeof *sketch);
  into->size = size;
  into->used = ++tallies->clock;
  /* Which set was nearest depends on the order of rows, so the usual saving is assumed. */
  vs_grid_work(grid, size * (grid->wide_count + 4) / 8 + bins / 2 + grid->words +
                         VS_MIN(size, grid->words) * (grid->narrow_count / 8 + 2));
  return (vs_histogram){into->counts + sought * bins, into->counts + !sought * bins, total};
}
