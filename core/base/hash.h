/* Hashes and seeded random numbers, all the same on every platform. */
#ifndef VS_BASE_HASH_H
#define VS_BASE_HASH_H

#include "base/context.h"

/* XXH3, 64 bits. */
uint64_t vs_hash(const void *bytes, size_t size, uint64_t seed);

/* Spreads every bit of a word over all the others (the SplitMix64 finaliser). */
VS_INLINE uint64_t vs_mix(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
  word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
  return word ^ (word >> 31);
}

/* The next of a sequence that `*state` seeds. */
VS_INLINE uint64_t vs_random(uint64_t *state) {
  return vs_mix(*state += 0x9e3779b97f4a7c15U);
}

/* Uniform in [0, 1). */
VS_INLINE double vs_random_share(uint64_t *state) {
  return (double)(vs_random(state) >> 11) * 0x1p-53;
}

#endif
