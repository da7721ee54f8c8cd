#include "base/bitset.h"

#include <string.h>

#include "base/vector.h"

void vs_bits_fill(uint64_t *set, size_t bits) {
  memset(set, 0xff, bits / 64 * sizeof *set);
  if (bits % 64) set[bits / 64] = ((uint64_t)1 << (bits % 64)) - 1;
}

/* The size of a & (b ^ flip), which is also stored if there is somewhere to store it. */
VS_INLINE size_t bits_combine(uint64_t *to, const uint64_t *a, const uint64_t *b, uint64_t flip,
                              size_t words) {
  uint64_t count = 0;
  for (size_t w = 0; w < words; w++) {
    uint64_t word = a[w] & (b[w] ^ flip);
    if (to) to[w] = word;
    count += (uint64_t)__builtin_popcountll(word);
  }
  return (size_t)count;
}

VS_KERNEL(size_t, bits_counted, (const uint64_t *a, const uint64_t *b, size_t words),
          return bits_combine(NULL, a, b, 0, words))

VS_KERNEL(size_t, bits_stored,
          (uint64_t *to, const uint64_t *a, const uint64_t *b, uint64_t flip, size_t words),
          return bits_combine(to, a, b, flip, words))

size_t vs_bits_count(const uint64_t *a, size_t words) {
  return vs_bits_count_both(a, a, words);
}

size_t vs_bits_count_both(const uint64_t *a, const uint64_t *b, size_t words) {
  return VS_CHOOSE(bits_counted)(a, b, words);
}

size_t vs_bits_and(uint64_t *to, const uint64_t *a, const uint64_t *b, size_t words) {
  return VS_CHOOSE(bits_stored)(to, a, b, 0, words);
}

size_t vs_bits_and_not(uint64_t *to, const uint64_t *a, const uint64_t *b, size_t words) {
  return VS_CHOOSE(bits_stored)(to, a, b, ~(uint64_t)0, words);
}
