/* A range-encoded bitmap index (Chan and Ioannidis 1998) of the weighted rows of one label, so that
** the rows within any run of codes can be found or weighed in about one pass over a bitset.
**
** Each column has its rows in order of code, and up to 32 *prefixes*: bitsets of ever longer
** beginnings of that order. Any other beginning is a prefix and a few more rows. Weights are kept
** as bit planes. */
#ifndef VS_FAMILIES_TOLERANT_BITMAP_INDEX_H
#define VS_FAMILIES_TOLERANT_BITMAP_INDEX_H

#include "base/bitset.h"
#include "families/tolerant/distinct_rows.h"

#define VS_MAX_PREFIXES 32

typedef struct {
  uint32_t *order; /* NULL where every code has a prefix */
  uint32_t *start; /* by code, and one more: where its rows start in `order` */
  uint64_t *prefixes;
  uint32_t lengths[VS_MAX_PREFIXES + 1], prefix_count; /* the first prefix is empty */
} vs_bitmap_column;

/* The pool that it was made in owns the arrays. A bitset of its rows has `words` words. */
typedef struct {
  const vs_distinct_rows *distinct;
  size_t count, words;
  uint32_t *rows;   /* among the distinct rows */
  int64_t *weights; /* all above zero */
  int64_t total, unit, heaviest;
  uint64_t *planes;
  size_t plane_count;
  size_t plane_words[64]; /* by plane: beyond these it is zero */
  vs_bitmap_column *columns;
  uint64_t *mask; /* scratch */
  uint64_t work;  /* done since its user last took it */
} vs_bitmap_index;

/* Indexes the distinct rows whose entry in `weights` is not zero. NULL stands for no rows. */
bool vs_bitmap_build(vs_pool *pool, const vs_distinct_rows *distinct, const int64_t *weights,
                     vs_bitmap_index *bitmaps);

int64_t vs_bitmap_weigh(vs_bitmap_index *bitmaps, const uint64_t *rows);

/* The weight of those of `rows` whose code in a column is within a run. */
int64_t vs_bitmap_weigh_run(vs_bitmap_index *bitmaps, const uint64_t *rows, size_t column,
                            vs_run run);

/* Adds `factor` times the weight of `rows` to an array by code. */
void vs_bitmap_histogram(vs_bitmap_index *bitmaps, const uint64_t *rows, size_t column,
                         double factor, double *histogram);

/* How far a chain's level can move from `from` towards `to`, up or down, while the rows of `rows`
** that it passes weigh at most `allowance`. Returns the level reached. */
vs_level vs_bitmap_reach(vs_bitmap_index *bitmaps, const uint64_t *rows, const vs_code_chain *chain,
                         vs_level from, vs_level to, int64_t allowance);

/* The rows that one axis of a hypothesis lets through, valid until the index is next used. */
const uint64_t *vs_bitmap_passing(vs_bitmap_index *bitmaps, const vs_level *levels, size_t column);

/* Sets `rows` to those that a hypothesis covers if column `but` is left out, which may be
** SIZE_MAX. Returns their weight. */
int64_t vs_bitmap_cover(vs_bitmap_index *bitmaps, const vs_level *levels, size_t but,
                        uint64_t *rows);

/* Whether the rows that a hypothesis covers weigh at most `limit`. `rows` is scratch. */
bool vs_bitmap_is_within(vs_bitmap_index *bitmaps, const vs_level *levels, int64_t limit,
                         uint64_t *rows);

#endif
