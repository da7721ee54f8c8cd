#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Inlined in the amalgamation, xxHash's code for long inputs makes GCC warn of reads past short
** arrays that never reach it. */
[[gnu::noinline]] uint64_t vs_hash(const void *bytes, size_t size, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}
