/* The checksum as docs/format.md gives it, so that tests can get a changed model past it. */
#ifndef VS_TESTS_SEAL_H
#define VS_TESTS_SEAL_H

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

static void seal_model(unsigned char *bytes, size_t size) {
  if (size < 16) return;
  uint64_t seed;
  memcpy(&seed, bytes, 8);
  uint64_t checksum = XXH3_64bits_withSeed(bytes + 16, size - 16, seed);
  memcpy(bytes + 8, &checksum, 8);
}

#endif
