/* The byte encoding of values, for models and for rows that are kept in memory.
**
** A value is one tag byte, and what the tag announces:
**
**     0        missing
**     1        a double, 8 bytes
**     2        a double and a residue, 8 and 4 bytes
**     3, 4     text or a blob: a varint length and the bytes
**     5        an integer, 4 bytes
**     6, 7     free for the user of the encoding
**     8..127   text of tag - 8 bytes
**     128..255 the integer tag - 128
**
** Each value has one encoding, so rows can be compared by their bytes. */
#ifndef VS_LANGUAGE_CODEC_H
#define VS_LANGUAGE_CODEC_H

#include "language/value.h"

enum {
  VS_TAG_MISSING,
  VS_TAG_REAL,
  VS_TAG_HUGE,
  VS_TAG_TEXT,
  VS_TAG_BLOB,
  VS_TAG_INTEGER,
  VS_TAG_FREE,
  VS_TAG_SHORT_TEXT = 8,
  VS_TAG_SMALL = 128,
};

/* An upper bound on a value's encoded size. */
VS_INLINE size_t vs_value_room(const vs_value *value) {
  return 13 + (vs_has_bytes(value) ? (size_t)value->size : 0);
}

VS_INLINE char *vs_store_number(char *at, const vs_value *value) {
  if (fabs(value->number) < 0x1p31) {
    int32_t whole = (int32_t)value->number;
    if ((double)whole == value->number) {
      bool small = (uint32_t)whole < 128;
      *at = (char)(small ? VS_TAG_SMALL + whole : VS_TAG_INTEGER);
      memcpy(at + 1, &whole, 4);
      return at + (small ? 1 : 5);
    }
  }
  *at = value->residue ? VS_TAG_HUGE : VS_TAG_REAL;
  memcpy(at + 1, &value->number, 8);
  memcpy(at + 9, &value->residue, 4);
  return at + (value->residue ? 13 : 9);
}

/* Writes a value where there is vs_value_room(), and returns its end. */
VS_INLINE char *vs_store_value(char *at, const vs_value *value) {
  if (value->type == VS_NUMBER) return vs_store_number(at, value);
  if (value->type == VS_MISSING) {
    *at = VS_TAG_MISSING;
    return at + 1;
  }
  if (value->type == VS_TEXT && value->size < VS_TAG_SMALL - VS_TAG_SHORT_TEXT) {
    *at++ = (char)(VS_TAG_SHORT_TEXT + value->size);
  } else {
    *at = value->type == VS_TEXT ? VS_TAG_TEXT : VS_TAG_BLOB;
    at = vs_store_varint(at + 1, value->size);
  }
  /* A short word fits the room of any value, and is not worth a call. */
  const size_t size = value->size;
  if (size - 1 < 8)
    memcpy(at, &(uint64_t){vs_load_short(value->text, size)}, 8);
  else
    memcpy(at, value->text, size);
  return at + size;
}

/* Reads a value that is known to be well formed, and returns its end. Text stays in place. */
VS_INLINE const char *vs_load_value(const char *at, vs_value *value) {
  unsigned tag = (unsigned char)*at++;
  if (tag >= VS_TAG_SMALL) {
    *value = vs_integer(tag - VS_TAG_SMALL);
    return at;
  }
  if (tag >= VS_TAG_SHORT_TEXT) {
    *value = vs_text(at, tag - VS_TAG_SHORT_TEXT);
    return at + value->size;
  }
  if (tag == VS_TAG_INTEGER) {
    int32_t whole;
    memcpy(&whole, at, 4);
    *value = vs_integer(whole);
    return at + 4;
  }
  if (tag == VS_TAG_REAL || tag == VS_TAG_HUGE) {
    *value = vs_integer(0);
    memcpy(&value->number, at, 8);
    if (tag == VS_TAG_HUGE) memcpy(&value->residue, at + 8, 4);
    return at + (tag == VS_TAG_HUGE ? 12 : 8);
  }
  *value = vs_missing();
  if (tag != VS_TAG_TEXT && tag != VS_TAG_BLOB) return at;
  uint64_t size;
  at = vs_load_varint(at, &size);
  *value = tag == VS_TAG_TEXT ? vs_text(at, (size_t)size) : vs_blob(at, (size_t)size);
  return at + size;
}

void vs_put_value(vs_buffer *buffer, const vs_value *value);

/* Reads and validates a value. Its text stays in the reader's bytes. Missing on failure. */
vs_value vs_get_value(vs_reader *reader);

/* A count, then the values. */
void vs_put_values(vs_buffer *buffer, const vs_value *values, size_t count);

/* The bytes that it writes for them, but for the count and the lengths of long texts. */
uint64_t vs_values_size(const vs_value *values, size_t count);

/* Reads what vs_put_values() wrote, and requires the values to ascend. NULL on failure. */
vs_value *vs_get_sorted_values(vs_reader *reader, vs_pool *pool, size_t *count);

#endif
