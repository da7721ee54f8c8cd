/* Dictionaries: distinct values, numbered in the order in which they arrive. */
#ifndef VS_LANGUAGE_DICTIONARY_H
#define VS_LANGUAGE_DICTIONARY_H

#include "language/value.h"

#define VS_ABSENT UINT32_MAX

typedef struct {
  uint64_t key;   /* vs_value_key() */
  uint32_t shape; /* type and size; zero in an empty slot */
  uint32_t code;
} vs_dictionary_slot;

/* Starts zeroed. The pool given to vs_dictionary_add() owns its arrays and its copies of text. */
typedef struct {
  vs_value *values; /* by code; `stored` is that of the first arrival */
  size_t count, capacity;
  vs_dictionary_slot *slots;
  size_t mask;
} vs_dictionary;

VS_INLINE uint32_t vs_dictionary_shape(const vs_value *value) {
  return value->size << 3 | (uint32_t)value->type << 1 | 1;
}

/* The slot that holds the value, or the empty one where it belongs. Needs slots. */
VS_INLINE vs_dictionary_slot *vs_dictionary_probe(const vs_dictionary *dictionary,
                                                  const vs_value *value) {
  uint64_t key = vs_value_key(value);
  uint32_t shape = vs_dictionary_shape(value);
  for (size_t at = (size_t)vs_mix(key + shape);; at++) {
    vs_dictionary_slot *slot = &dictionary->slots[at & dictionary->mask];
    if (slot->key == key && slot->shape == shape &&
        (!vs_has_bytes(value) || value->size <= 8 ||
         vs_value_equal(&dictionary->values[slot->code], value)))
      return slot;
    if (!slot->shape) return slot;
  }
}

/* The value's code, or VS_ABSENT. */
VS_INLINE uint32_t vs_dictionary_find(const vs_dictionary *dictionary, const vs_value *value) {
  if (!dictionary->count) return VS_ABSENT;
  const vs_dictionary_slot *slot = vs_dictionary_probe(dictionary, value);
  return slot->shape ? slot->code : VS_ABSENT;
}

uint32_t vs_dictionary_append(vs_pool *pool, vs_dictionary *dictionary, const vs_value *value);

/* The value's code, new if need be. VS_ABSENT on failure. */
VS_INLINE uint32_t vs_dictionary_add(vs_pool *pool, vs_dictionary *dictionary,
                                     const vs_value *value) {
  uint32_t code = vs_dictionary_find(dictionary, value);
  return VS_RARELY(code == VS_ABSENT) ? vs_dictionary_append(pool, dictionary, value) : code;
}

/* The values in ascending order, in an array from `pool`; their text is still the dictionary's.
** NULL on failure. */
vs_value *vs_dictionary_sorted(vs_pool *pool, const vs_dictionary *dictionary);

#endif
