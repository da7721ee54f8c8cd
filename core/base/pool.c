#include "base/pool.h"

#include <string.h>

/* Small requests share a block, except in test builds, where sharing would hide overruns from
** the sanitizer and allocation sites from fault injection. */
#ifdef VS_SEPARATE_ALLOCATIONS
#define POOL_SHARED_BELOW 0
#else
#define POOL_SHARED_BELOW 2048
#endif
#define POOL_SMALLEST_BLOCK 4096
#define POOL_LARGEST_BLOCK 65536

struct vs_pool_block {
  vs_pool_block *next;
  vs_pool_block **link; /* the pointer that leads here */
  uint64_t size;
};

static void pool_link(vs_pool *pool, vs_pool_block *block) {
  block->next = pool->blocks;
  block->link = &pool->blocks;
  if (block->next) block->next->link = &block->next;
  pool->blocks = block;
  pool->held += block->size;
  pool->used = true;
}

static void pool_unlink(vs_pool *pool, vs_pool_block *block) {
  *block->link = block->next;
  if (block->next) block->next->link = block->link;
  pool->held -= block->size;
}

vs_pool *vs_subpool(vs_pool *parent) {
  vs_pool *child = VS_NEW(parent, vs_pool, 1);
  if (!child) return NULL;
  *child = (vs_pool){.context = parent->context, .next_sibling = parent->first_child};
  parent->first_child = child;
  return child;
}

void vs_pool_clear(vs_pool *pool) {
  for (vs_pool *child = pool->first_child; child; child = child->next_sibling) vs_pool_clear(child);
  for (vs_pool_block *block = pool->blocks, *next; block; block = next) {
    next = block->next;
    pool->context->host.release(block);
  }
  *pool = (vs_pool){.context = pool->context, .next_sibling = pool->next_sibling};
}

void vs_pool_reset(vs_pool *pool) {
  if (!pool->spare || pool->blocks->next || pool->first_child) {
    vs_pool_clear(pool);
    return;
  }
  pool->spare = (char *)(pool->blocks + 1);
  pool->spare_size = (size_t)pool->blocks->size;
  pool->used = false;
}

void *vs_resize(vs_pool *pool, void *array, size_t count, size_t size) {
  size_t bytes;
  vs_pool_block *old = array ? (vs_pool_block *)array - 1 : NULL, *block = NULL;
  if (old) pool_unlink(pool, old);
  if (!ckd_mul(&bytes, count, size) && bytes < SIZE_MAX / 2)
    block = pool->context->host.reallocate(old, sizeof *block + bytes);
  if (!block) {
    if (old) pool_link(pool, old);
    vs_stop(pool->context, VS_NO_MEMORY);
    return NULL;
  }
  block->size = bytes;
  pool_link(pool, block);
  return block + 1;
}

void vs_drop(vs_pool *pool, void *array) {
  if (!array) return;
  vs_pool_block *block = (vs_pool_block *)array - 1;
  pool_unlink(pool, block);
  pool->context->host.release(block);
}

static void *pool_take(vs_pool *pool, size_t bytes) {
  if (bytes + 1 > POOL_SHARED_BELOW) return vs_resize(pool, NULL, bytes, 1);
  bytes = (bytes + 7) & ~(size_t)7;
  if (!pool->spare || bytes > pool->spare_size) {
    size_t block_size = VS_MIN(VS_MAX(pool->held, POOL_SMALLEST_BLOCK), POOL_LARGEST_BLOCK);
    pool->spare = vs_resize(pool, NULL, block_size, 1);
    if (!pool->spare) return NULL;
    pool->spare_size = block_size;
  }
  pool->used = true;
  pool->spare += bytes;
  pool->spare_size -= bytes;
  return pool->spare - bytes;
}

void *vs_new(vs_pool *pool, size_t count, size_t size) {
  size_t bytes;
  if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 2) bytes = SIZE_MAX / 2;
  char *array = pool_take(pool, bytes);
  return array ? memset(array, 0, bytes) : NULL;
}

void *vs_copy(vs_pool *pool, const void *bytes, size_t size) {
  char *copy = pool_take(pool, size + 1);
  if (!copy) return NULL;
  if (size) memcpy(copy, bytes, size);
  copy[size] = 0;
  return copy;
}

bool vs_grow(vs_pool *pool, void *address_of_array, size_t *capacity, size_t needed, size_t size) {
  void *array;
  memcpy((void *)&array, address_of_array, sizeof array);
  /* Big arrays grow more gently, since their slack is what a memory limit feels. */
  size_t step = *capacity * size < ((size_t)1 << 22) ? *capacity : *capacity / 4;
  size_t grown = VS_MAX(needed, VS_MAX(*capacity + step, 256 / VS_MAX(size, 1)));
  array = vs_resize(pool, array, grown, size);
  if (!array) return false;
  memcpy(address_of_array, (const void *)&array, sizeof array);
  *capacity = grown;
  return true;
}
