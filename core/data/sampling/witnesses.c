#include "data/sampling/witnesses.h"

/* No date or written number is longer. */
#define WITNESSES_SHAPE_SIZE 40
/* More different numbers than this are seldom codes. */
#define WITNESSES_MOST_NUMBERS 48

VS_INLINE vs_value witnesses_shape(const vs_value *value, char room[WITNESSES_SHAPE_SIZE]) {
  if (value->type == VS_NUMBER) return vs_real(vs_number_shape(value->number));
  if (value->type != VS_TEXT) return value->type ? vs_blob("", 0) : *value;
  size_t size = VS_MIN(value->size, WITNESSES_SHAPE_SIZE);
  for (size_t i = 0; i < size; i++) room[i] = vs_is_digit(value->text[i]) ? '9' : value->text[i];
  return vs_text(room, size);
}

VS_INLINE vs_value witnesses_start(const vs_value *shape) {
  if (shape->type == VS_NUMBER) return vs_real(shape->number < 0);
  return shape->type == VS_TEXT ? vs_text(shape->text, shape->size > 0) : *shape;
}

static bool witnesses_note(vs_pool *pool, vs_witness_set *set, const vs_value *sort,
                           uint64_t row_hash) {
  uint32_t code = vs_dictionary_find(&set->sorts, sort);
  if (code != VS_ABSENT && set->hashes[code] <= row_hash) return false;
  if (code == VS_ABSENT && VS_RESERVE(pool, set->hashes, set->capacity, set->sorts.count + 1))
    code = vs_dictionary_append(pool, &set->sorts, sort);
  if (code != VS_ABSENT) set->hashes[code] = row_hash;
  return true;
}

/* Each coarser sort is a union of finer ones, so its witness is among theirs. */
static void witnesses_coarsen(vs_pool *pool, vs_witness_set *set) {
  const vs_witness_set fine = *set;
  *set = (vs_witness_set){fine.grain == VS_BY_VALUE ? VS_BY_SHAPE : VS_BY_START};
  for (size_t code = 0; code < fine.sorts.count && vs_work(pool->context, 50); code++) {
    char room[WITNESSES_SHAPE_SIZE];
    const vs_value *value = &fine.sorts.values[code];
    vs_value sort =
        fine.grain == VS_BY_VALUE ? witnesses_shape(value, room) : witnesses_start(value);
    witnesses_note(pool, set, &sort, fine.hashes[code]);
  }
}

bool vs_witness_uncached(vs_witnesses *witnesses, const vs_value *value, uint64_t row_hash) {
  const bool is_number = value->type == VS_NUMBER;
  vs_witness_set *set = &witnesses->sets[is_number];
  char room[WITNESSES_SHAPE_SIZE];
  vs_value sort = set->grain == VS_BY_VALUE ? *value : witnesses_shape(value, room);
  if (set->grain == VS_BY_START) sort = witnesses_start(&sort);
  if (!witnesses_note(witnesses->pool, set, &sort, row_hash)) return false;
  const size_t most = is_number ? WITNESSES_MOST_NUMBERS : witnesses->most_texts;
  while (set->sorts.count > most && set->grain != VS_BY_START)
    witnesses_coarsen(witnesses->pool, set);
  return true;
}
