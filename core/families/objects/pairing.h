/* Pairing descriptions with objects of their own: a bipartite matching that grows by augmenting
** paths and shrinks from the end, so that hypotheses with a common start share the work. */
#ifndef VS_FAMILIES_OBJECTS_PAIRING_H
#define VS_FAMILIES_OBJECTS_PAIRING_H

#include "base/bitset.h"
#include "families/objects/terms.h"

/* The pairing of a hypothesis's first few descriptions, its *levels*, within one bag. The caller
** owns the arrays. */
typedef struct {
  size_t words;         /* in a bitset of the bag's objects */
  const uint64_t *fits; /* by description: the objects that it covers */
  uint64_t *taken;      /* the objects that are paired */
  uint16_t description[VS_MAX_WANTED_OBJECTS], object[VS_MAX_WANTED_OBJECTS]; /* by level */
} vs_pairing;

/* The words that a pairing needs for its arrays. */
VS_INLINE size_t vs_pairing_room(vs_bag descriptions, vs_bag objects) {
  return (descriptions.count + 1) * vs_words(objects.count);
}

/* Starts a pairing of no levels. Returns false if interrupted. */
bool vs_pairing_begin(vs_context *context, const vs_bag_vocabulary *vocabulary, vs_bag descriptions,
                      vs_bag objects, uint64_t *room, vs_pairing *pairing);

/* Gives a level an object that is still free, if it covers one. */
VS_INLINE bool vs_pair_freely(vs_pairing *pairing, size_t level) {
  const uint64_t *fits = pairing->fits + pairing->description[level] * pairing->words;
  for (size_t w = 0; w < pairing->words; w++) {
    uint64_t available = fits[w] & ~pairing->taken[w];
    if (!available) continue;
    pairing->object[level] = (uint16_t)(w * 64 + (size_t)__builtin_ctzll(available));
    pairing->taken[w] |= available & -available;
    return true;
  }
  return false;
}

/* Gives a level the object of one of the `movable` levels, a bitset, which moves on in turn. */
bool vs_pair_by_moving(vs_pairing *pairing, size_t level, uint32_t *movable);

/* Adds a description as the next level. If that cannot be done, nothing changes. */
VS_INLINE bool vs_pair(vs_pairing *pairing, size_t level, uint16_t description) {
  if (pairing->words == 1 && !pairing->fits[description]) return false;
  pairing->description[level] = description;
  uint32_t movable = (1U << level) - 1;
  return vs_pair_freely(pairing, level) || vs_pair_by_moving(pairing, level, &movable);
}

/* Takes the last level back. */
VS_INLINE void vs_unpair(vs_pairing *pairing, size_t level) {
  vs_clear_bit(pairing->taken, pairing->object[level]);
}

/* How many of a hypothesis's descriptions, from the first, can have an object each. It covers the
** bag if all can. */
size_t vs_paired_count(vs_context *context, const vs_bag_vocabulary *vocabulary, vs_bag hypothesis,
                       vs_bag objects);

#endif
