/* A row of a `vs` table as one blob. Binding each value of a row by itself would cost more than a
** plain table's whole INSERT.
**
** The blob is the label and then each column, as a varint code and what that announces:
**
**     0        NULL                               3 + 2n   n bytes of UTF-8 text
**     1        an integer, as a zigzag varint     4 + 2n   a blob of n bytes
**     2        a real, in 8 little-endian bytes
**
** This is part of the stored form; see shadow.c. */
#ifndef VS_EXT_TABLE_RECORD_H
#define VS_EXT_TABLE_RECORD_H

#include "connection.h"

/* A value just as it was given. Its bytes are borrowed. */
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

/* Reads SQL values. Returns a bound on the size of their record, or zero on failure. */
size_t vs_fields_from_sql(vs_context *context, sqlite3_value **values, size_t count,
                          vs_field *fields);
/* Writes a record where there is room for it, and returns its size. */
size_t vs_record_store(char *room, const vs_field *fields, size_t count);
/* Validates the record in the second column of a scan, and points the fields into it. */
bool vs_record_load(vs_context *context, sqlite3_stmt *scan, vs_field *fields, size_t count);

void vs_result_field(sqlite3_context *result, const vs_field *field);

/* The raw value that vs_read_sql() would give. */
VS_INLINE void vs_read_field(vs_context *context, const vs_field *field, vs_value *value) {
  switch (field->type) {
  case SQLITE_TEXT: vs_read_text(context, field->bytes, field->size, field->origin, value); break;
  case SQLITE_INTEGER: *value = vs_integer(field->integer); break;
  case SQLITE_FLOAT: *value = vs_real(field->real); break;
  case SQLITE_BLOB: *value = vs_blob(field->bytes, field->size); break;
  default: *value = vs_missing();
  }
}

#endif
