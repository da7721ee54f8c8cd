#include "data/sampling/witnesses.h"

/* No date or written number is longer. */
#define WITNESSES_SHAPE_SIZE 40

VS_INLINE vs_value witnesses_shape(const vs_value *value, char room[WITNESSES_SHAPE_SIZE]) {
  if (value->type == VS_NUMBER) {
    bool whole =
        fabs(value->number) >= VS_EXACT_BELOW || value->number == (double)(int64_t)value->number;
    return vs_real((int)(vs_load_u64(&value->number) >> 52) * (whole ? 1 : -1));
  }
  if (value->type != VS_TEXT) return value->type ? vs_blob("", 0) : *value;
  size_t size = VS_MIN(value->size, WITNESSES_SHAPE_SIZE);
  for (size_t i = 0; i < size; i++) room[i] = vs_is_digit(value->text[i]) ? '9' : value->text[i];
  return vs_text(room, size);
}

VS_INLINE vs_value witnesses_start(const vs_value *shape) {
  if (shape->type == VS_NUMBER) return vs_real(shape->number < 0);
  return shape->type == VS_TEXT ? vs_text(shape->text, shape->size > 0) : *shape;
}

VS_INLINE bool witnesses_note(vs_witnesses *witnesses, const vs_value *sort, uint64_t row_hash) {
  uint32_t code = vs_dictionary_find(&witnesses->sorts, sort);
  if (code != VS_ABSENT && witnesses->hashes[code] <= row_hash) return false;
  if (code == VS_ABSENT && VS_RESERVE(witnesses->pool, witnesses->hashes, witnesses->capacity,
                                      witnesses->sorts.count + 1))
    code = vs_dictionary_append(witnesses->pool, &witnesses->sorts, sort);
  if (code != VS_ABSENT) witnesses->hashes[code] = row_hash;
  return true;
}

/* Each coarser sort is a union of finer ones, so its witness is among theirs. */
static void witnesses_coarsen(vs_witnesses *witnesses) {
  const vs_witnesses fine = *witnesses;
  *witnesses = (vs_witnesses){fine.pool, fine.most, fine.grain + 1};
  for (size_t code = 0; code < fine.sorts.count && vs_work(fine.pool->context, 50); code++) {
    char room[WITNESSES_SHAPE_SIZE];
    const vs_value *value = &fine.sorts.values[code];
    vs_value sort =
        fine.grain == VS_BY_VALUE ? witnesses_shape(value, room) : witnesses_start(value);
    witnesses_note(witnesses, &sort, fine.hashes[code]);
  }
}

bool vs_witness(vs_witnesses *witnesses, const vs_value *value, uint64_t row_hash) {
  char room[WITNESSES_SHAPE_SIZE];
  vs_value sort = witnesses->grain == VS_BY_VALUE ? *value : witnesses_shape(value, room);
  if (witnesses->grain == VS_BY_START) sort = witnesses_start(&sort);
  if (!witnesses_note(witnesses, &sort, row_hash)) return false;
  while (witnesses->sorts.count > witnesses->most && witnesses->grain != VS_BY_START)
    witnesses_coarsen(witnesses);
  return true;
}
