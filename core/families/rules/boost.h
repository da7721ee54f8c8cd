/* Gradient-boosted trees on bytes. Each tree sees half of the rows, some of the columns and a few
** random cuts of each, which is quick and makes their sum smooth. No tree is kept: the rows to be
** judged are passed along with those to learn from. */
#ifndef VS_FAMILIES_RULES_BOOST_H
#define VS_FAMILIES_RULES_BOOST_H

#include "base/hash.h"
#include "base/pool.h"

/* The first `labelled` rows are learnt from. They must be in random order, and below 100,000. */
typedef struct {
  size_t width, count, labelled;
  uint8_t *cells; /* [column][row]; the trees cut them by size */
  bool *positive;
} vs_byte_table;

/* The next of a seeded sequence of numbers below `limit`, which is at most 2^32. */
VS_INLINE size_t vs_random_below(uint64_t *state, size_t limit) {
  return (size_t)((vs_random(state) >> 32) * limit >> 32);
}

/* The odds of each row being positive, in an array from `pool`. NULL on failure. */
double *vs_boost(vs_pool *pool, const vs_byte_table *table);

#endif
