/* An index over many misses, which finds one that dominates a given join.
**
** It is a partition tree. Each split puts the misses that go further on one axis to the right, and
** a search goes right only if the join gets as far. A leaf holds its misses' supports bit-sliced,
** so that one AND rules out all that use an axis which the join does not. */
#ifndef VS_EXACT_INDEX_H
#define VS_EXACT_INDEX_H

#include "families/exact/misses.h"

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
