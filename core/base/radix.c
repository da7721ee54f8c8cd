#include "base/radix.h"

void vs_radix_sort(vs_context *context, vs_keyed **entries, vs_keyed **spare, size_t count) {
  uint64_t differing = 0;
  for (size_t i = 0; i < count; i++) differing |= (*entries)[i].key ^ (*entries)->key;
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if (!(differing >> shift & 0xff) || !vs_work(context, 500 + 5 * count)) continue;
    vs_keyed *from = *entries, *to = *spare;
    uint32_t starts[257] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i].key >> shift & 0xff) + 1]++;
    for (size_t byte = 1; byte < 256; byte++) starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++) to[starts[from[i].key >> shift & 0xff]++] = from[i];
    *entries = to;
    *spare = from;
  }
}
