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
  char *room = vs_buffer_room(buffer, VS_PACKED_HEADER_ROOM);
  if (room) buffer->size += (size_t)(vs_store_packed_header(room, structure, width) - room);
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

static vs_reader instance_reader(vs_context *context, const char *at, const char *end,
                                 char letter) {
  return (vs_reader){context, at, end,
                     .damage = letter == VS_ROW ? "this vs_row value is damaged; make it again"
                               : letter == VS_SCENE
                                   ? "this vs_scene value is damaged; make it again"
                                   : "this vs_objects value is damaged; make it again"};
}

static const char *instance_load_unusual(vs_context *context, const char *at, const char *end,
                                         char letter, vs_value *value) {
  vs_reader reader = instance_reader(context, at, end, letter);
  *value = instance_get_value(&reader);
  return vs_ok(context) ? reader.at : end;
}

/* Reads and validates a value, and returns its end; on failure, that of the blob. Short words and
** plain numbers, which most values are, need no reader. */
VS_INLINE const char *instance_load(vs_context *context, const char *at, const char *end,
                                    char letter, vs_value *value) {
  const size_t left = (size_t)(end - at);
  const unsigned stored = left ? (uint8_t)at[0] : 0, tag = left > 1 ? (uint8_t)at[1] : 0;
  const size_t size = (size_t)tag - VS_TAG_SHORT_TEXT;
  if (stored == VS_STORED_WORD && size < VS_MIN(VS_TAG_SMALL - VS_TAG_SHORT_TEXT, left - 1)) {
    *value = vs_text(at + 2, size);
    return at + 2 + size;
  }
  bool whole = tag >= VS_TAG_SMALL || (tag == VS_TAG_INTEGER && left >= 6) ||
               (tag == VS_TAG_REAL && left >= 10);
  if (whole && (stored == VS_STORED_NUMBER || stored == VS_STORED_NUMERAL)) {
    const char *next = vs_load_value(at + 1, value);
    value->stored = (uint16_t)stored;
    if (tag != VS_TAG_REAL || fabs(value->number) > 0) return next;
  }
  return instance_load_unusual(context, at, end, letter, value);
}

bool vs_unpack(vs_pool *pool, const vs_value *packed, size_t *width, vs_instance *instance) {
  vs_context *context = pool->context;
  if (!vs_ok(context)) return false;
  char letter = packed->text[3];
  vs_reader reader =
      instance_reader(context, packed->text + 4, packed->text + packed->size, letter);
  *width = (size_t)vs_get_varint(&reader, UINT16_MAX);
  *instance = (vs_instance){vs_new(pool, vs_reader_left(&reader) / 2 + 1, sizeof(vs_value)), 0};
  while (vs_reader_left(&reader) && vs_work(context, 10))
    reader.at =
        instance_load(context, reader.at, reader.end, letter, &instance->values[instance->count++]);
  return vs_require(&reader, *width && instance->count % *width == 0);
}

bool vs_unpack_named(vs_context *context, const vs_value *packed, const vs_value *names,
                     const uint16_t *places, size_t count, vs_value *row) {
  if (vs_packed_structure(packed) != VS_ROW || packed->text[4] != 2) return false;
  size_t found = 0;
  for (const char *at = packed->text + 5, *end = packed->text + packed->size; at < end;) {
    vs_value name, unused;
    at = instance_load(context, at, end, VS_ROW, &name);
    bool wanted = found < count && vs_value_equal(&name, &names[found]);
    at = instance_load(context, at, end, VS_ROW, wanted ? &row[places[found++]] : &unused);
  }
  return found == count && vs_ok(context);
}
