/* Bitsets, as arrays of 64-bit words, and the counting kernels that the searches share. Callers
** own the arrays and keep the bits past the end at zero. */
#ifndef VS_BASE_BITSET_H
#define VS_BASE_BITSET_H

#include "base/context.h"

VS_INLINE size_t vs_words(size_t bits) {
  return (bits + 63) / 64;
}

VS_INLINE bool vs_bit(const uint64_t *set, size_t bit) {
  return set[bit / 64] >> (bit % 64) & 1;
}

VS_INLINE void vs_set_bit(uint64_t *set, size_t bit) {
  set[bit / 64] |= (uint64_t)1 << (bit % 64);
}

VS_INLINE void vs_clear_bit(uint64_t *set, size_t bit) {
  set[bit / 64] &= ~((uint64_t)1 << (bit % 64));
}

/* The first set bit at or after `from`, or SIZE_MAX. */
VS_INLINE size_t vs_next_bit(const uint64_t *set, size_t words, size_t from) {
  uint64_t keep = ~(uint64_t)0 << (from % 64);
  for (size_t w = from / 64; w < words; w++, keep = ~(uint64_t)0)
    if (set[w] & keep) return w * 64 + (size_t)__builtin_ctzll(set[w] & keep);
  return SIZE_MAX;
}

#define VS_EACH_BIT(bit, set, words)                                                               \
  for (size_t bit = vs_next_bit(set, words, 0); (bit) != SIZE_MAX;                                 \
       (bit) = vs_next_bit(set, words, (bit) + 1))

/* Sets the first `bits` bits, and clears the rest of the last word. */
void vs_bits_fill(uint64_t *set, size_t bits);

size_t vs_bits_count(const uint64_t *a, size_t words);
/* The size of a & b. */
size_t vs_bits_count_both(const uint64_t *a, const uint64_t *b, size_t words);
/* to = a & b, and to = a & ~b. `to` may be `a`. Both return the size of the result. */
size_t vs_bits_and(uint64_t *to, const uint64_t *a, const uint64_t *b, size_t words);
size_t vs_bits_and_not(uint64_t *to, const uint64_t *a, const uint64_t *b, size_t words);

#endif
