/* Pools: memory that is given back all at once, so that error paths need no clean-up.
**
** Every function that cannot allocate returns NULL or false and fails the pool's context. A pool
** may be moved by assignment only while it is empty. */
#ifndef VS_BASE_POOL_H
#define VS_BASE_POOL_H

#include "base/context.h"

typedef struct vs_pool_block vs_pool_block;

typedef struct vs_pool {
  vs_context *context;
  vs_pool_block *blocks;
  char *spare; /* the unused end of the newest shared block */
  size_t spare_size;
  size_t held; /* bytes taken from the host */
  struct vs_pool *first_child, *next_sibling;
  bool used; /* since it was last cleared or reset */
} vs_pool;

VS_INLINE vs_pool vs_pool_for(vs_context *context) {
  return (vs_pool){.context = context};
}

/* A pool that can be cleared on its own, and is cleared with `parent`. NULL on failure. */
vs_pool *vs_subpool(vs_pool *parent);

/* Gives back everything. The pool can be used again. */
void vs_pool_clear(vs_pool *pool);

/* Like vs_pool_clear(), but keeps one block, so that scratch for each row costs no allocation. */
void vs_pool_reset(vs_pool *pool);

/* A zeroed array, aligned for its type, that lives until the pool is cleared. A count of zero
** succeeds. */
void *vs_new(vs_pool *pool, size_t count, size_t size);
#define VS_NEW(pool, type, count) ((type *)vs_new(pool, count, sizeof(type)))

/* A copy of `size` bytes, followed by a NUL. */
void *vs_copy(vs_pool *pool, const void *bytes, size_t size);

/* Resizes an array that is NULL or came from this function. It is aligned to 8 bytes, and new
** elements are not zeroed. On failure the old array is still there. */
void *vs_resize(vs_pool *pool, void *array, size_t count, size_t size);

/* Gives back, early, an array that is NULL or came from vs_resize() or VS_RESERVE(). */
void vs_drop(vs_pool *pool, void *array);

bool vs_grow(vs_pool *pool, void *address_of_array, size_t *capacity, size_t needed, size_t size);

/* Makes room for `needed` elements in a resizable array. Returns whether there is room. */
#define VS_RESERVE(pool, array, capacity, needed)                                                  \
  ((needed) <= (capacity) || vs_grow(pool, (void *)&(array), &(capacity), needed, sizeof *(array)))

#endif
