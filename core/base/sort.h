/* Sorting that is stable, so the same on every platform, and can be interrupted. */
#ifndef VS_BASE_SORT_H
#define VS_BASE_SORT_H

#include "base/pool.h"

/* Negative, zero or positive as element `a` goes before, with or after `b`. */
typedef int (*vs_comparison)(const void *a, const void *b, const void *detail);

/* Returns false on failure, leaving the elements unusable. */
bool vs_sort(vs_context *context, void *elements, size_t count, size_t size, vs_comparison compare,
             const void *detail);

/* Sorts, then keeps the first of each run of equal elements. Returns how many are left, or zero
** on failure. */
size_t vs_sort_distinct(vs_context *context, void *elements, size_t count, size_t size,
                        vs_comparison compare, const void *detail);

#endif
