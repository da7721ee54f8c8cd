#include "families/rules/tally.h"

#include "base/vector.h"

#define TALLY_MOST_KEPT 32
#define TALLY_KEPT_BYTES (8 * 1024 * 1024)
/* Words between two chances to interrupt. */
#define TALLY_BLOCK_WORDS 512

typedef struct {
  uint64_t *rows;
  uint32_t *counts; /* [class][bin] */
  size_t size;      /* of `rows` */
  uint64_t used;    /* when it last served */
} tally_kept;

struct vs_tallies {
  vs_grid *grid;
  tally_kept *kept;
  size_t count;
  uint64_t clock;
  uint64_t *sums; /* for each narrow bitset */
};

vs_tallies *vs_tallies_new(vs_grid *grid) {
  size_t bytes = 8 * (grid->words + grid->bin_count);
  /* Where a histogram is as large as the rows that it counts, copying one saves nothing. */
  bool worthwhile = grid->sample.count * grid->wide_count > 8 * grid->bin_count;
  size_t count = worthwhile ? VS_MIN(TALLY_KEPT_BYTES / bytes + 2, TALLY_MOST_KEPT) : 1;
  vs_tallies tallies = {grid, VS_NEW(grid->pool, tally_kept, count), count, 0,
                        VS_NEW(grid->pool, uint64_t, grid->narrow_count)};
  for (size_t i = 0; i < count && vs_ok(grid->pool->context); i++)
    tallies.kept[i] =
        (tally_kept){vs_grid_set(grid), VS_NEW(grid->pool, uint32_t, 2 * grid->bin_count)};
  return vs_ok(grid->pool->context) ? vs_copy(grid->pool, &tallies, sizeof tallies) : NULL;
}

/* Adds the rows that are only in `rows`, and takes out those only in `before`, which may be NULL.
 */
VS_INLINE void tally_wide_body(const vs_grid *grid, const uint64_t *rows, const uint64_t *before,
                               size_t from, size_t to, uint32_t *restrict counts) {
  const size_t width = grid->wide_count;
  const uint32_t *restrict offsets = grid->wide_offsets, *weights = grid->sample.weights;
  for (size_t w = from; w < to; w++)
    for (uint64_t word = before ? rows[w] ^ before[w] : rows[w]; word; word &= word - 1) {
      size_t bit = (size_t)__builtin_ctzll(word);
      uint32_t weight = (uint32_t)(rows[w] >> bit & 1) * 2 - 1;
      if (weights) weight *= weights[vs_grid_row(grid, 64 * w + bit)];
      const uint8_t *restrict bins = grid->wide + (64 * w + bit) * width;
#pragma GCC unroll 4
      for (size_t i = 0; i < width; i++) counts[offsets[i] + bins[i]] += weight;
    }
}

VS_INLINE void tally_narrow_body(const vs_grid *grid, const uint64_t *rows, size_t from, size_t to,
                                 uint64_t *restrict sums) {
  const size_t width = grid->narrow_count / 8 * 8;
  for (size_t w = from; w < to; w++) {
    const uint64_t word = rows[w], *restrict sets = grid->narrow + w * width;
    if (word)
      for (size_t i = 0; i < width; i++) sums[i] += (uint64_t)__builtin_popcountll(sets[i] & word);
  }
}

VS_KERNEL(void, tally_words,
          (const vs_grid *grid, const uint64_t *rows, const uint64_t *before, size_t from,
           size_t to, uint32_t *counts, uint64_t *sums),
          if (grid->wide_count) tally_wide_body(grid, rows, before, from, to, counts);
          tally_narrow_body(grid, rows, from, to, sums))

static void tally_class(vs_tallies *tallies, const uint64_t *rows, const uint64_t *before,
                        bool positive, uint32_t *counts) {
  vs_grid *grid = tallies->grid;
  size_t from = positive ? grid->negative_words : 0,
         end = positive ? grid->words : grid->negative_words;
  memset(tallies->sums, 0, grid->narrow_count * sizeof *tallies->sums);
  for (size_t to; from < end; from = to) {
    to = VS_MIN(from + TALLY_BLOCK_WORDS, end);
    VS_CHOOSE(tally_words)(grid, rows, before, from, to, counts, tallies->sums);
    if (!vs_work(grid->pool->context, (to - from) * grid->feature_count)) break;
  }
  for (size_t i = 0; i < grid->narrow_count; i++)
    counts[grid->narrow_offsets[i]] = (uint32_t)tallies->sums[i];
}

/* The kept set that differs least from `rows`, or NULL if counting afresh is as quick. `*distance`
** starts as the size of `rows`. */
static tally_kept *tally_nearest(vs_tallies *tallies, const uint64_t *rows, size_t *distance) {
  vs_grid *grid = tallies->grid;
  tally_kept *nearest = NULL;
  size_t size = *distance;
  for (size_t i = 0; i<tallies->count && * distance * grid->wide_count> grid->words; i++) {
    tally_kept *kept = &tallies->kept[i];
    if (VS_MAX(size, kept->size) - VS_MIN(size, kept->size) >= *distance) continue;
    size_t differing = size + kept->size - 2 * vs_bits_count_both(rows, kept->rows, grid->words);
    vs_grid_work(grid, grid->words / 2);
    if (differing >= *distance) continue;
    *distance = differing;
    nearest = kept;
  }
  return nearest;
}

vs_histogram vs_tally(vs_tallies *tallies, const uint64_t *rows, bool sought) {
  vs_grid *grid = tallies->grid;
  size_t bins = grid->bin_count, size = vs_bits_count(rows, grid->words), distance = size;
  tally_kept *nearest = tally_nearest(tallies, rows, &distance), *into = tallies->kept;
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
    tally_class(tallies, rows, nearest ? nearest->rows : NULL, positive,
                into->counts + positive * bins);
  memcpy(into->rows, rows, grid->words * sizeof *rows);
  into->size = size;
  into->used = ++tallies->clock;
  vs_grid_work(grid, distance * (grid->wide_count + 4) / 2 + bins / 2 +
                         VS_MIN(size, grid->words) * (grid->narrow_count / 8 + 2));
  return (vs_histogram){into->counts + sought * bins, into->counts + !sought * bins,
                        vs_grid_weigh(grid, rows, rows, sought)};
}
