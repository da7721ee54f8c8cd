#include "model/provenance.h"

#include "language/codec.h"

static void origin_put_string(vs_buffer *buffer, const char *text) {
  vs_put_counted(buffer, text, strlen(text));
}

static const char *origin_get_string(vs_reader *reader, vs_pool *pool) {
  size_t size;
  const char *text = vs_get_counted(reader, &size);
  return vs_copy(pool, text, size);
}

void vs_put_origin(vs_buffer *buffer, const vs_origin *origin) {
  vs_put_varint(buffer, origin->label ? 1U + origin->yes_or_no : 0);
  if (!origin->label) return;
  origin_put_string(buffer, origin->label);
  vs_put_value(buffer, &origin->positive);
  origin_put_string(buffer, origin->choice);
  origin_put_string(buffer, origin->notes);
  vs_put_varint(buffer, origin->left_out_count);
  for (size_t i = 0; i < origin->left_out_count; i++) {
    origin_put_string(buffer, origin->left_out[i].name);
    origin_put_string(buffer, origin->left_out[i].reason);
  }
}

bool vs_get_origin(vs_reader *reader, vs_pool *pool, vs_origin *origin) {
  *origin = (vs_origin){0};
  uint64_t form = vs_get_varint(reader, 2);
  if (!form) return vs_ok(reader->context);
  origin->yes_or_no = form == 2;
  origin->label = origin_get_string(reader, pool);
  origin->positive = vs_get_value(reader);
  origin->choice = origin_get_string(reader, pool);
  origin->notes = origin_get_string(reader, pool);
  origin->left_out_count = (size_t)vs_get_varint(reader, vs_reader_left(reader) / 2);
  origin->left_out = VS_NEW(pool, vs_left_out, origin->left_out_count);
  for (size_t i = 0; i < origin->left_out_count && vs_work(reader->context, 50); i++) {
    origin->left_out[i].name = origin_get_string(reader, pool);
    origin->left_out[i].reason = origin_get_string(reader, pool);
  }
  return vs_ok(reader->context);
}
