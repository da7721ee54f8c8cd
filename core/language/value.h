/* Values, normalised so that a typed table and its all-text copy are the same data.
**
** 1, 1.0 and '1' are one number. A number is the nearest double plus, for the integers that a
** double cannot hold, the small residue that restores them, so that one comparison serves both.
** A value borrows its text; vs_value_keep() copies it. */
#ifndef VS_LANGUAGE_VALUE_H
#define VS_LANGUAGE_VALUE_H

#include <math.h>

#include "base/buffer.h"
#include "base/hash.h"

/* In the order in which they sort. */
typedef enum { VS_MISSING, VS_NUMBER, VS_TEXT, VS_BLOB } vs_type;

/* How a value was stored. Exported SQL has to undo the same normalisation. */
enum {
  VS_STORED_NULL = 1 << 0,
  VS_STORED_NUMBER = 1 << 1,  /* as an integer or a real */
  VS_STORED_NUMERAL = 1 << 2, /* a number, as text */
  VS_STORED_WORD = 1 << 3,    /* any other text */
  VS_STORED_BLOB = 1 << 4,
  VS_STORED_BLANK = 1 << 5,
  VS_STORED_MARKER = 1 << 6,  /* NA and its like: text, until a column reads it as missing */
  VS_STORED_CONTROL = 1 << 7, /* padded with tabs or line ends */
  /* Format 1 used the next two bits for ways of writing a date that are now always read. */
  VS_STORED_ZONED = 1 << 10, /* a date with a zone such as +02, +0200 or UTC */
  /* These two are only on raw values, whose column has yet to say what they mean. */
  VS_STORED_THOUSANDS = 1 << 11, /* a numeral such as 1.250, whose point may be a group mark */
  VS_STORED_EXPONENT = 1 << 12,  /* text such as 12e45, which may be a number or a code */
  VS_STORED_ANY = (1 << 13) - 1,
  VS_STORED_DOUBTFUL = VS_STORED_THOUSANDS | VS_STORED_EXPONENT,
  VS_STORED_AS_TEXT = VS_STORED_NUMERAL | VS_STORED_WORD | VS_STORED_BLANK | VS_STORED_MARKER,
};

typedef struct {
  union {
    double number;
    const char *text; /* not terminated; also a blob's bytes */
  };
  union {
    int32_t residue;
    uint32_t size;
  };
  uint16_t type;   /* vs_type */
  uint16_t stored; /* one or more VS_STORED_ flags; no part of the value's identity */
} vs_value;

/* Below this size a double holds every integer, so numbers have no residue. */
#define VS_EXACT_BELOW 0x1p53

VS_INLINE vs_value vs_missing(void) {
  return (vs_value){.type = VS_MISSING, .stored = VS_STORED_NULL};
}

/* `real` must not be NaN. Adding zero turns -0 into 0. */
VS_INLINE vs_value vs_real(double real) {
  return (vs_value){.number = real + 0.0, .type = VS_NUMBER, .stored = VS_STORED_NUMBER};
}

VS_INLINE vs_value vs_integer(int64_t integer) {
  vs_value value = {.number = (double)integer, .type = VS_NUMBER, .stored = VS_STORED_NUMBER};
  if (VS_RARELY(fabs(value.number) >= VS_EXACT_BELOW))
    value.residue = (int32_t)(value.number >= 0x1p63 ? integer - INT64_MAX - 1
                                                     : integer - (int64_t)value.number);
  return value;
}

/* Text as it stands. vs_read_text() is for text that may be a number or missing. */
VS_INLINE vs_value vs_text(const char *text, size_t size) {
  return (vs_value){
      .text = text, .size = (uint32_t)size, .type = VS_TEXT, .stored = VS_STORED_WORD};
}

VS_INLINE vs_value vs_string(const char *text) {
  return vs_text(text, strlen(text));
}

VS_INLINE vs_value vs_blob(const void *bytes, size_t size) {
  return (vs_value){.text = size ? (const char *)bytes : "",
                    .size = (uint32_t)size,
                    .type = VS_BLOB,
                    .stored = VS_STORED_BLOB};
}

VS_INLINE bool vs_has_bytes(const vs_value *value) {
  return value->type >= VS_TEXT;
}

/* Whether the value is a number that fits a 64-bit integer, and which. */
bool vs_value_integer(const vs_value *value, int64_t *integer);

VS_INLINE bool vs_is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
VS_INLINE bool vs_is_digit(char c) {
  return c >= '0' && c <= '9';
}
VS_INLINE char vs_lower(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c);
}

/* A text value without surrounding white space, flagged if that held more than spaces. */
vs_value vs_trimmed(vs_value text);

/* Whether two texts are the same but for ASCII case, as SQL names are. */
bool vs_same_letters(const char *a, size_t a_size, const char *b, size_t b_size);
bool vs_same_name(const char *a, const char *b);

/* From 1 to 8 bytes as a little-endian number, read without going past them. */
VS_INLINE uint64_t vs_load_short(const char *text, size_t size) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (size < 4)
    return bytes[0] | (uint64_t)bytes[size / 2] << 8 * (size / 2) |
           (uint64_t)bytes[size - 1] << 8 * (size - 1);
  uint32_t head, tail;
  memcpy(&head, bytes, 4);
  memcpy(&tail, bytes + size - 4, 4);
  return head | (uint64_t)tail << 8 * (size - 4);
}

/* A word that, with type and size, identifies a number or up to 8 bytes, and hashes more. */
VS_INLINE uint64_t vs_value_key(const vs_value *value) {
  if (!vs_has_bytes(value)) return vs_load_u64(&value->number);
  const char *bytes = value->text;
  size_t size = value->size;
  if (size <= 8) return size ? vs_load_short(bytes, size) : 0;
  if (size <= 16) return vs_load_u64(bytes) * 0x9e3779b97f4a7c15U + vs_load_u64(bytes + size - 8);
  return vs_hash(bytes, size, 0);
}

/* A well-mixed hash that is the same on every platform. */
VS_INLINE uint64_t vs_value_hash(const vs_value *value) {
  return vs_mix(vs_value_key(value) + vs_mix((uint64_t)value->size << 8 | value->type));
}

VS_INLINE bool vs_value_equal(const vs_value *a, const vs_value *b) {
  if (a->type != b->type || a->size != b->size) return false;
  if (vs_has_bytes(a) && a->size > 8) return !memcmp(a->text, b->text, a->size);
  return vs_value_key(a) == vs_value_key(b);
}

/* a < b, for numbers. */
VS_INLINE bool vs_below(const vs_value *a, const vs_value *b) {
  return a->number < b->number || (a->number == b->number && a->residue < b->residue);
}

/* The total order: missing, numbers, text and blobs, the last two by their bytes. */
int vs_value_compare(const vs_value *a, const vs_value *b);

/* Sorts values and drops repeats. Returns how many are left. */
size_t vs_values_distinct(vs_context *context, vs_value *values, size_t count);

/* How many of the sorted `values` are less than `value`. */
size_t vs_values_below(const vs_value *values, size_t count, const vs_value *value);

/* The same value, with its text copied into `pool`. Missing on failure. */
vs_value vs_value_keep(vs_pool *pool, vs_value value);

#endif
