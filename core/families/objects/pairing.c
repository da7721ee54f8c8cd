#include "families/objects/pairing.h"

/* Which of up to 64 objects a description covers. */
static uint64_t pairing_fit(const vs_bag_vocabulary *vocabulary, const vs_bag_term *description,
                            const vs_bag_term *objects, size_t count) {
  size_t width = vocabulary->width;
  uint64_t fit = ~(uint64_t)0 >> (64 - count);
  for (size_t c = 0; fit && c < width; c++) {
    vs_bag_term term = description[c];
    if (term == VS_WILDCARD) continue;
    vs_bag_term span = vs_term_last(vocabulary, c, term) - term;
    uint64_t covered = 0;
    for (size_t i = count; i--;) covered = 2 * covered + (objects[i * width + c] - term <= span);
    fit &= covered;
  }
  return fit;
}

bool vs_pairing_begin(vs_context *context, const vs_bag_vocabulary *vocabulary, vs_bag descriptions,
                      vs_bag objects, uint64_t *room, vs_pairing *pairing) {
  size_t width = vocabulary->width, words = vs_words(objects.count);
  pairing->words = words;
  pairing->taken = room;
  pairing->fits = room + words;
  for (size_t w = 0; w < words; w++) {
    size_t count = VS_MIN(64, objects.count - 64 * w);
    room[w] = 0;
    for (size_t d = 0; d < descriptions.count; d++)
      room[(d + 1) * words + w] = pairing_fit(vocabulary, descriptions.terms + d * width,
                                              objects.terms + 64 * w * width, count);
    if (!vs_work(context, 10 + descriptions.count * count * width)) return false;
  }
  return true;
}

bool vs_pair_by_moving(vs_pairing *pairing, size_t level, uint32_t *movable) {
  const uint64_t *fits = pairing->fits + pairing->description[level] * pairing->words;
  for (uint32_t left = *movable; left; left &= (left - 1) & *movable) {
    size_t other = (size_t)__builtin_ctz(left);
    uint16_t object = pairing->object[other];
    if (!vs_bit(fits, object)) continue;
    *movable &= ~(1U << other);
    if (vs_pair_freely(pairing, other) || vs_pair_by_moving(pairing, other, movable)) {
      pairing->object[level] = object;
      return true;
    }
  }
  return false;
}

size_t vs_paired_count(vs_context *context, const vs_bag_vocabulary *vocabulary, vs_bag hypothesis,
                       vs_bag objects) {
  uint64_t room[(VS_MAX_WANTED_OBJECTS + 1) * (VS_MAX_OBJECTS / 64)];
  vs_pairing pairing;
  if (!vs_pairing_begin(context, vocabulary, hypothesis, objects, room, &pairing)) return 0;
  uint16_t level = 0;
  while (level < hypothesis.count && vs_pair(&pairing, level, level)) level++;
  return level;
}
