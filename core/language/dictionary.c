#include "language/dictionary.h"

#include "base/limits.h"

static void dictionary_place(vs_dictionary *dictionary, size_t code) {
  const vs_value *value = &dictionary->values[code];
  *vs_dictionary_probe(dictionary, value) =
      (vs_dictionary_slot){vs_value_key(value), vs_dictionary_shape(value), (uint32_t)code};
}

/* Small tables are kept sparse, since there a collision costs more than the memory does. */
static bool dictionary_is_crowded(const vs_dictionary *dictionary) {
  size_t slots = dictionary->mask + 1;
  return dictionary->count >= (slots < 1024 ? slots / 8 : slots / 2);
}

static bool dictionary_spread(vs_pool *pool, vs_dictionary *dictionary) {
  size_t count = dictionary->slots ? 2 * (dictionary->mask + 1) : 32;
  vs_dictionary spread = *dictionary;
  spread.slots = vs_resize(pool, NULL, count, sizeof *spread.slots);
  if (!spread.slots) return false;
  memset(spread.slots, 0, count * sizeof *spread.slots);
  spread.mask = count - 1;
  for (size_t code = 0; code < spread.count; code++) {
    if (!vs_work(pool->context, 30)) return false;
    dictionary_place(&spread, code);
  }
  vs_drop(pool, dictionary->slots);
  *dictionary = spread;
  return true;
}

uint32_t vs_dictionary_append(vs_pool *pool, vs_dictionary *dictionary, const vs_value *value) {
  if (dictionary->count == VS_MAX_DISTINCT_VALUES) {
    vs_fail(pool->context, "a column has more than 30,000,000 different values, the limit; take a "
                           "sample, or leave it out");
    return VS_ABSENT;
  }
  if (dictionary_is_crowded(dictionary) && !dictionary_spread(pool, dictionary)) return VS_ABSENT;
  if (!VS_RESERVE(pool, dictionary->values, dictionary->capacity, dictionary->count + 1))
    return VS_ABSENT;
  dictionary->values[dictionary->count] = vs_value_keep(pool, *value);
  if (!vs_ok(pool->context)) return VS_ABSENT;
  dictionary_place(dictionary, dictionary->count);
  return (uint32_t)dictionary->count++;
}

vs_value *vs_dictionary_sorted(vs_pool *pool, const vs_dictionary *dictionary) {
  vs_value *sorted = vs_copy(pool, dictionary->values, dictionary->count * sizeof *sorted);
  if (sorted) vs_values_distinct(pool->context, sorted, dictionary->count);
  return vs_ok(pool->context) ? sorted : NULL;
}
