/* The nearest misses: G, factored.
**
** Each negative n gives the join of S and n, the least hypothesis that wrongly covers it. A
** hypothesis above S is consistent unless it is above one of these, so only the minimal ones are
** kept (Hirsh 1992). One that is dominated stays so as S grows, which makes pruning safe at any
** time. A miss is its support, the axes on which it leaves S, and its level on each. */
#ifndef VS_EXACT_MISSES_H
#define VS_EXACT_MISSES_H

#include "base/bitset.h"
#include "families/exact/axes.h"

/* The pool that it was made in owns all pointers. */
typedef struct {
  vs_axes axes;
  vs_axis **by_bit; /* the axes that have levels */
  vs_axis **by_grade;
  size_t bits, grades, words;
  size_t count;       /* the lightest first: by the size of their support */
  uint64_t *supports; /* `words` for each */
  uint32_t *levels;   /* `grades` for each */
} vs_misses;

/* A miss, or the join of S and any row. */
typedef struct {
  uint64_t *support;
  uint32_t *levels;
} vs_miss;

VS_INLINE vs_miss vs_miss_at(const vs_misses *misses, size_t index) {
  return (vs_miss){misses->supports + index * misses->words,
                   misses->levels + index * misses->grades};
}

VS_INLINE uint32_t vs_miss_level(vs_miss miss, const vs_axis *axis) {
  if (axis->grade != VS_ABSENT) return miss.levels[axis->grade];
  return axis->bit != VS_ABSENT && vs_bit(miss.support, axis->bit);
}

VS_INLINE size_t vs_miss_weight(const vs_misses *misses, vs_miss miss) {
  size_t weight = 0;
  for (size_t w = 0; w < misses->words; w++)
    weight += (size_t)__builtin_popcountll(miss.support[w]);
  return weight;
}

/* Whether every hypothesis above `far` is above `near`, given that their supports allow it. */
VS_INLINE bool vs_levels_dominate(const vs_misses *misses, vs_miss near, vs_miss far) {
  for (size_t g = 0; g < misses->grades; g++)
    if (near.levels[g] > far.levels[g] || (misses->by_grade[g]->direction == VS_AXIS_KEYED &&
                                           near.levels[g] && near.levels[g] != far.levels[g]))
      return false;
  return true;
}

/* Numbers the axes that have levels, and makes room for `count` zeroed misses. */
bool vs_misses_allocate(vs_pool *pool, vs_misses *misses, size_t count);

/* Writes the join of S and a row of values or cells, as far as the levels can tell, to `miss`. */
void vs_misses_join(const vs_misses *misses, const vs_value *row, vs_miss miss);

/* Writes a pending row that has the same join with S as a miss. */
void vs_miss_row(const vs_misses *misses, size_t index, vs_value *row);

/* The constraint that an axis leads away from. */
const vs_constraint *vs_constraint_of(const vs_axes *axes, const vs_axis *axis);

/* S and then the first `count` misses, each as the conjunction for the rows that it rules out. */
vs_predicate *vs_misses_conjunctions(const vs_misses *misses, vs_pool *pool, size_t count);

/* How many of the lightest misses are worth trying before any others. */
size_t vs_misses_light(const vs_misses *misses);

/* Whether S itself covers a negative. */
VS_INLINE bool vs_misses_collapse(const vs_misses *misses) {
  return misses->count && !vs_miss_weight(misses, vs_miss_at(misses, 0));
}

/* The canonical order, in which a miss comes after all that dominate it. */
int vs_miss_order(const vs_misses *misses, vs_miss a, vs_miss b);

/* The stored form. */
void vs_put_misses(vs_buffer *buffer, const vs_misses *misses);
bool vs_get_misses(vs_reader *reader, vs_pool *pool, const vs_specific *specific,
                   vs_misses *misses);

/* Finds the nearest misses among the pending rows, in prune.c. The result depends only on S
** and on the negatives that the rows stand for. */
bool vs_misses_prune(vs_pool *pool, const vs_specific *specific, const vs_pending *rows,
                     vs_misses *misses);

/* index.c: an index over many misses, which finds one that dominates a given join.
**
** It is a partition tree. Each split puts the misses that go further on one axis to the right, and
** a search goes right only if the join gets as far. A leaf holds its misses' supports bit-sliced,
** so that one AND rules out all that use an axis which the join does not. */

typedef struct vs_index_node vs_index_node;

/* The pool owns all pointers but `misses`. */
typedef struct {
  const vs_misses *misses;
  uint32_t *order; /* the indexed misses, leaf by leaf */
  vs_index_node *root;
  uint32_t *unused_bits; /* scratch */
} vs_index;

/* Indexes the `count` misses in `order`, which it rearranges and keeps; or all, if that is NULL. */
vs_index *vs_index_new(vs_pool *pool, const vs_misses *misses, uint32_t *order, size_t count);

/* A miss other than `except` that dominates `join`, or VS_ABSENT. Adds to the context's work. */
uint32_t vs_index_find(vs_index *index, vs_context *context, vs_miss join, uint32_t except);

#endif
