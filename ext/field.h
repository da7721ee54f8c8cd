/* A value just as SQLite gives it, on its way to being one of core's. Inlined one after the other,
** the two steps cost no more than one. */
#ifndef VS_EXT_FIELD_H
#define VS_EXT_FIELD_H

#include "connection.h"

/* Its bytes are borrowed. */
typedef struct {
  int type; /* SQLite's */
  uint32_t size;
  union {
    int64_t integer;
    double real;
    const char *bytes;
  };
  sqlite3_value *origin; /* or NULL */
} vs_field;

/* Valid as long as the SQL value is. A NULL on failure. */
VS_INLINE vs_field vs_field_from_sql(vs_context *context, sqlite3_value *from) {
  int type = sqlite3_value_type(from);
  if (type == SQLITE_TEXT) {
    const char *text = (const char *)sqlite3_value_text(from);
    if (!VS_RARELY(!text))
      return (vs_field){SQLITE_TEXT, (uint32_t)sqlite3_value_bytes(from), .bytes = text, from};
  } else if (type == SQLITE_INTEGER) {
    return (vs_field){SQLITE_INTEGER, .integer = sqlite3_value_int64(from)};
  } else if (type == SQLITE_FLOAT) {
    return (vs_field){SQLITE_FLOAT, .real = sqlite3_value_double(from)};
  } else if (type == SQLITE_NULL) {
    return (vs_field){SQLITE_NULL};
  } else {
    uint32_t size = (uint32_t)sqlite3_value_bytes(from);
    const char *bytes = size ? sqlite3_value_blob(from) : "";
    if (bytes) return (vs_field){SQLITE_BLOB, size, .bytes = bytes};
  }
  vs_stop(context, VS_NO_MEMORY);
  return (vs_field){SQLITE_NULL};
}

/* The value with its text as it stands, even if that is a numeral or blank. */
VS_INLINE vs_value vs_field_verbatim(vs_field field) {
  if (field.type == SQLITE_TEXT) return vs_text(field.bytes, field.size);
  if (field.type == SQLITE_INTEGER) return vs_integer(field.integer);
  if (field.type == SQLITE_FLOAT) return vs_real(field.real);
  return field.type == SQLITE_BLOB ? vs_blob(field.bytes, field.size) : vs_missing();
}

/* Gives the raw value. */
VS_INLINE void vs_read_field(vs_context *context, vs_field field, vs_value *value) {
  if (field.type == SQLITE_TEXT)
    vs_read_text(context, field.bytes, field.size, field.origin, value);
  else
    *value = vs_field_verbatim(field);
}

#endif
