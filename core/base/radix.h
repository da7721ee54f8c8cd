/* Sorting by 64-bit keys in linear time, for columns of numbers. */
#ifndef VS_BASE_RADIX_H
#define VS_BASE_RADIX_H

#include "base/context.h"

typedef struct {
  uint64_t key;
  size_t index;
} vs_keyed;

/* A key that sorts as the double with these bits does. */
VS_INLINE uint64_t vs_real_key(uint64_t bits) {
  return bits >> 63 ? 0 - bits : bits | (uint64_t)1 << 63;
}

/* Sorts fewer than 2^32 entries, stably. The caller's two arrays are equally long, and may trade
** places. After a failure the entries are in any order. */
void vs_radix_sort(vs_context *context, vs_keyed **entries, vs_keyed **spare, size_t count);

#endif
