#include "language/codec.h"

void vs_put_value(vs_buffer *buffer, const vs_value *value) {
  char *room = vs_buffer_room(buffer, vs_value_room(value));
  if (room) buffer->size += (size_t)(vs_store_value(room, value) - room);
}

/* Whether vs_real() or vs_integer() could have made this number. */
static bool codec_number_is_sound(const vs_value *value) {
  if (!value->residue) return value->number != 0 || !signbit(value->number);
  int64_t integer;
  if (!vs_value_integer(value, &integer)) return false;
  vs_value remade = vs_integer(integer);
  return vs_value_equal(&remade, value);
}

vs_value vs_get_value(vs_reader *reader) {
  const char *start = vs_get_bytes(reader, 1);
  if (!start) return vs_missing();
  unsigned tag = (unsigned char)*start;
  size_t size = 0;
  switch (tag) {
  case VS_TAG_MISSING: break;
  case VS_TAG_REAL: size = 8; break;
  case VS_TAG_HUGE: size = 12; break;
  case VS_TAG_INTEGER: size = 4; break;
  case VS_TAG_TEXT:
  case VS_TAG_BLOB: size = (size_t)vs_get_varint(reader, UINT32_MAX); break;
  default:
    vs_require(reader, tag >= VS_TAG_SHORT_TEXT);
    if (tag < VS_TAG_SMALL) size = tag - VS_TAG_SHORT_TEXT;
  }
  if (!vs_get_bytes(reader, size)) return vs_missing();
  vs_value value;
  vs_load_value(start, &value);
  bool sound = value.type != VS_NUMBER || (!isnan(value.number) && codec_number_is_sound(&value));
  return vs_require(reader, sound) ? value : vs_missing();
}

void vs_put_values(vs_buffer *buffer, const vs_value *values, size_t count) {
  vs_put_varint(buffer, count);
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 10); i++)
    vs_put_value(buffer, &values[i]);
}

uint64_t vs_values_size(const vs_value *values, size_t count) {
  uint64_t size = 0;
  char room[16];
  for (const vs_value *value = values; count--; value++)
    size += vs_has_bytes(value) ? 1 + (uint64_t)value->size
                                : (uint64_t)(vs_store_value(room, value) - room);
  return size;
}

vs_value *vs_get_sorted_values(vs_reader *reader, vs_pool *pool, size_t *count) {
  *count = (size_t)vs_get_varint(reader, vs_reader_left(reader));
  vs_value *values = VS_NEW(pool, vs_value, *count);
  for (size_t i = 0; values && i < *count && vs_work(reader->context, 10); i++) {
    values[i] = vs_get_value(reader);
    vs_require(reader, !i || vs_value_compare(&values[i - 1], &values[i]) < 0);
  }
  if (vs_ok(reader->context)) return values;
  *count = 0;
  return NULL;
}
