#include "language/instance.h"

#include "language/codec.h"
#include "language/literal.h"

#define INSTANCE_MAX_WEIGHT 1e12

int64_t vs_read_weight(vs_context *context, const char *name, const vs_value *value) {
  if (value->type == VS_NUMBER && value->number >= 0 && value->number <= INSTANCE_MAX_WEIGHT) {
    int64_t weight = (int64_t)(value->number * VS_WEIGHT_ONE + 0.5);
    if (weight || value->number == 0) return weight;
  }
  vs_fail(context,
          "the weight %.100s is %s; pass 0, or a number from 0.000001 to 1e12, for every row", name,
          value->type == VS_MISSING ? "missing" : vs_quote(context, value).text);
  return -1;
}

void vs_pack_begin(vs_buffer *buffer, vs_structure structure, size_t width) {
  const char magic[] = {'V', 'S', 0, (char)structure};
  vs_put_bytes(buffer, magic, sizeof magic);
  vs_put_varint(buffer, width);
}

void vs_pack_value(vs_buffer *buffer, const vs_value *value) {
  char *room = vs_buffer_room(buffer, 2 + vs_value_room(value));
  if (room)
    buffer->size += (size_t)(vs_store_value(vs_store_varint(room, value->stored), value) - room);
}

const char *vs_packer_name(vs_structure structure) {
  return structure == VS_ROW ? "vs_row" : structure == VS_SCENE ? "vs_scene" : "vs_objects";
}

/* Columns go by a value's flags to decide whether it needs checking, so these must be truthful. */
static bool instance_flags_fit(const vs_value *value, uint64_t stored) {
  static const uint16_t choices[][2] = {{VS_STORED_NULL, VS_STORED_BLANK},
                                        {VS_STORED_NUMBER, VS_STORED_NUMERAL},
                                        {VS_STORED_WORD, VS_STORED_MARKER},
                                        {VS_STORED_BLOB, VS_STORED_BLOB}};
  stored &= ~(uint64_t)VS_STORED_CONTROL;
  return stored == choices[value->type][0] || stored == choices[value->type][1];
}

bool vs_unpack(vs_pool *pool, const vs_value *packed, size_t *width, vs_instance *instance) {
  vs_context *context = pool->context;
  if (!vs_ok(context)) return false;
  vs_reader reader = {context, packed->text + 4, packed->text + packed->size};
  *width = (size_t)vs_get_varint(&reader, UINT16_MAX);
  *instance = (vs_instance){vs_new(pool, vs_reader_left(&reader) / 2 + 1, sizeof(vs_value)), 0};
  while (vs_reader_left(&reader) && vs_work(context, 10)) {
    uint64_t stored = vs_get_varint(&reader, VS_STORED_ANY);
    vs_value value = vs_get_value(&reader);
    vs_require(&reader, instance_flags_fit(&value, stored));
    value.stored = (uint16_t)stored;
    instance->values[instance->count++] = value;
  }
  if (vs_require(&reader, *width && instance->count % *width == 0)) return true;
  if (context->code != VS_ERROR) return false;
  context->code = VS_OK; /* the reader's message speaks of a model */
  return vs_fail(context, "this %s value is damaged; make it again",
                 vs_packer_name((vs_structure)packed->text[3]));
}
