/* From SQL values to core's, and back. */
#ifndef VS_EXT_VALUES_H
#define VS_EXT_VALUES_H

#include "connection.h"
#include "language/short_numeral.h"

/* A value just as SQLite gives it. Its bytes are borrowed. */
typedef struct {
  int type; /* SQLite's */
  uint32_t size;
  union {
    int64_t integer;
    double real;
    const char *bytes;
  };
  sqlite3_value *origin; /* or NULL; asking it for a real saves running a statement */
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

/* Gives the raw value: numerals are numbers, and blanks are missing. */
VS_INLINE void vs_read_field(vs_context *context, vs_field field, vs_value *value) {
  if (field.type == SQLITE_TEXT)
    vs_read_text(context, field.bytes, field.size, field.origin, value);
  else
    *value = vs_field_verbatim(field);
}

/* Reads a raw value, whose text is valid as long as the SQL value is. Missing on failure. */
VS_INLINE void vs_read_sql(vs_connection *connection, sqlite3_value *from, vs_value *value) {
  vs_read_field(&connection->context, vs_field_from_sql(&connection->context, from), value);
}

/* Reads a column's canonical value and, unless `seen` is NULL, observes it. Returns whether it is
** valid. One that is not fails the context only if it was to be observed, as in learning. */
VS_INLINE bool vs_read_sql_column(vs_connection *connection, sqlite3_value *from,
                                  const vs_column *column, vs_seen *seen, vs_value *value) {
  vs_field field = vs_field_from_sql(&connection->context, from);
  /* Most numbers are canonical and nothing new, and need never be read back from memory. */
  double number = 0;
  uint16_t stored = 0;
  if (field.type == SQLITE_INTEGER || field.type == SQLITE_FLOAT) {
    number = field.type == SQLITE_FLOAT ? field.real + 0.0 : (double)field.integer;
    stored = VS_STORED_NUMBER;
  } else if (field.type == SQLITE_TEXT && (unsigned char)*field.bytes <= '9') {
    stored = vs_read_short_numeral(field.bytes, field.size, &number);
  }
  if (stored) {
    bool usual = seen ? vs_span_surely_has(&seen->span, number) : fabs(number) < VS_EXACT_BELOW;
    if (!VS_RARELY(!usual || column->needs_reading & stored)) {
      *value = (vs_value){.number = number, .type = VS_NUMBER, .stored = stored};
      if (seen) seen->stored |= stored;
      return true;
    }
  }
  vs_read_field(&connection->context, field, value);
  if (!seen) return vs_column_try_read(column, value, &connection->scratch);
  if (!vs_column_read(column, value, &connection->scratch)) return false;
  vs_observe(seen, value);
  return true;
}

/* Whether a lone argument may be a vs_row, vs_objects or vs_scene value. */
VS_INLINE bool vs_may_be_packed(sqlite3_value *from) {
  return sqlite3_value_type(from) == SQLITE_BLOB;
}

/* Reads raw values into an array from `pool`. */
bool vs_read_sql_values(vs_connection *connection, vs_pool *pool, sqlite3_value **from,
                        size_t count, vs_instance *values);

/* An argument that must be text, such as a name; `what` is for the message. NULL after failing. */
const char *vs_read_sql_string(vs_connection *connection, sqlite3_value *from, const char *what);

vs_model *vs_refuse_model(vs_connection *connection, sqlite3_value *from);
vs_model *vs_read_big_model(vs_connection *connection, const void *bytes, size_t size,
                            sqlite3_context *scalar);

/* Comparing more than this with the cache costs more than asking SQLite to remember the model. */
#define VS_BIG_MODEL_BYTES 4096

/* The model in an argument, as vs_cache_get() gives it. NULL if the argument is, or on failure.
** `scalar` is NULL, or the scalar function whose first argument this is. */
VS_INLINE vs_model *vs_read_model(vs_connection *connection, sqlite3_value *from,
                                  sqlite3_context *scalar) {
  const void *bytes = sqlite3_value_type(from) == SQLITE_BLOB ? sqlite3_value_blob(from) : NULL;
  if (VS_RARELY(!bytes)) return vs_refuse_model(connection, from);
  size_t size = (size_t)sqlite3_value_bytes(from);
  if (size > VS_BIG_MODEL_BYTES && scalar)
    return vs_read_big_model(connection, bytes, size, scalar);
  return vs_cache_get(&connection->cache, &connection->context, bytes, size);
}

/* The most bytes that a model may have, if it is to be a function's result. */
size_t vs_longest_model(vs_connection *connection);

/* Binds a copy of the value to a parameter. */
bool vs_bind_value(vs_connection *connection, sqlite3_stmt *statement, int parameter,
                   const vs_value *value);

/* Each sets a result. The first three do nothing after a failure. */
void vs_result_text(sqlite3_context *result, const vs_buffer *text);
/* Text that SQLite's JSON functions embed as JSON. A function that calls it sets `gives_json`. */
void vs_result_json(sqlite3_context *result, const vs_buffer *text);
void vs_result_blob(sqlite3_context *result, const vs_buffer *blob);
/* For a model from the cache, which may be the result for every row: SQLite does not copy it. */
void vs_result_model(sqlite3_context *result, vs_model *model);
void vs_result_value(sqlite3_context *result, const vs_value *value);

VS_INLINE void vs_result_verdict(sqlite3_context *result, vs_verdict verdict) {
  if (verdict == VS_UNDECIDED)
    sqlite3_result_null(result);
  else
    sqlite3_result_int(result, verdict == VS_YES);
}

#endif
