#include "language/instance.h"

#include "language/literal.h"
#include "language/raw.h"

#define INSTANCE_MAX_WEIGHT 1e12

int64_t vs_read_weight(vs_context *context, const char *name, const vs_value *raw) {
  const vs_value plain = vs_plainly(context, *raw), *value = &plain;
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
  if (stored == VS_STORED_EXPONENT) return value->type == VS_TEXT;
  if (stored == (VS_STORED_NUMERAL | VS_STORED_THOUSANDS))
    return value->type == VS_NUMBER && !value->residue;
  return stored == choices[value->type][0] || stored == choices[value->type][1];
}

static vs_value instance_get_value(vs_reader *reader) {
  uint64_t stored = vs_get_varint(reader, VS_STORED_ANY);
  vs_value value = vs_get_value(reader);
  vs_require(reader, instance_flags_fit(&value, stored));
  value.stored = (uint16_t)stored;
  return value;
}

/* Takes a short word, as every name and most values are, and returns whether there was one. */
VS_INLINE bool instance_get_word(vs_reader *reader, vs_value *value) {
  if (vs_reader_left(reader) < 2 || reader->at[0] != VS_STORED_WORD) return false;
  size_t size = (size_t)(uint8_t)reader->at[1] - VS_TAG_SHORT_TEXT;
  if (size >= VS_MIN(VS_TAG_SMALL - VS_TAG_SHORT_TEXT, vs_reader_left(reader) - 1)) return false;
  *value = vs_text(reader->at + 2, size);
  reader->at += 2 + size;
  return true;
}

bool vs_unpack(vs_pool *pool, const vs_value *packed, size_t *width, vs_instance *instance) {
  vs_context *context = pool->context;
  if (!vs_ok(context)) return false;
  char letter = packed->text[3];
  vs_reader reader = {context, packed->text + 4, packed->text + packed->size,
                      .damage = letter == VS_ROW ? "this vs_row value is damaged; make it again"
                                : letter == VS_SCENE
                                    ? "this vs_scene value is damaged; make it again"
                                    : "this vs_objects value is damaged; make it again"};
  *width = (size_t)vs_get_varint(&reader, UINT16_MAX);
  *instance = (vs_instance){vs_new(pool, vs_reader_left(&reader) / 2 + 1, sizeof(vs_value)), 0};
  while (vs_reader_left(&reader) && vs_work(context, 10)) {
    vs_value *value = &instance->values[instance->count++];
    if (!instance_get_word(&reader, value)) *value = instance_get_value(&reader);
  }
  return vs_require(&reader, *width && instance->count % *width == 0);
}
