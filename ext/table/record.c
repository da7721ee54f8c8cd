#include "record.h"

enum { RECORD_NULL, RECORD_INTEGER, RECORD_REAL, RECORD_TEXT, RECORD_BLOB };

/* Of a code and a number. */
#define RECORD_LONGEST_HEAD 11

size_t vs_fields_from_sql(vs_context *context, sqlite3_value **values, size_t count,
                          vs_field *fields) {
  size_t bound = count * RECORD_LONGEST_HEAD;
  for (size_t c = 0; c < count; c++) {
    sqlite3_value *value = values[c];
    vs_field *field = &fields[c];
    field->type = sqlite3_value_type(value);
    if (field->type == SQLITE_INTEGER) {
      field->integer = sqlite3_value_int64(value);
    } else if (field->type == SQLITE_FLOAT) {
      field->real = sqlite3_value_double(value);
    } else if (field->type != SQLITE_NULL) {
      bool text = field->type == SQLITE_TEXT;
      field->bytes = text ? (const char *)sqlite3_value_text(value) : sqlite3_value_blob(value);
      field->size = (uint32_t)sqlite3_value_bytes(value);
      field->origin = value;
      bound += field->size;
      if (field->bytes) continue;
      if (text || sqlite3_value_type(value) != SQLITE_BLOB || field->size)
        return vs_stop(context, VS_NO_MEMORY);
      field->bytes = "";
    }
  }
  return bound;
}

size_t vs_record_store(char *room, const vs_field *fields, size_t count) {
  char *at = room;
  for (const vs_field *field = fields; field < fields + count; field++) {
    if (field->type == SQLITE_INTEGER) {
      *at = RECORD_INTEGER;
      at = vs_store_varint(at + 1, (uint64_t)field->integer << 1 ^ -(uint64_t)(field->integer < 0));
    } else if (field->type == SQLITE_FLOAT) {
      *at = RECORD_REAL;
      memcpy(at + 1, &field->real, sizeof field->real);
      at += 1 + sizeof field->real;
    } else if (field->type == SQLITE_NULL) {
      *at++ = RECORD_NULL;
    } else {
      uint64_t code = field->type == SQLITE_TEXT ? RECORD_TEXT : RECORD_BLOB;
      at = vs_store_varint(at, code + 2 * (uint64_t)field->size);
      memcpy(at, field->bytes, field->size);
      at += field->size;
    }
  }
  return (size_t)(at - room);
}

static vs_field record_get_cell(vs_reader *reader) {
  uint64_t code = vs_get_varint(reader, UINT32_MAX);
  if (code == RECORD_NULL) return (vs_field){SQLITE_NULL};
  if (code == RECORD_INTEGER) {
    uint64_t zigzag = vs_get_varint(reader, UINT64_MAX);
    return (vs_field){SQLITE_INTEGER, .integer = (int64_t)(zigzag >> 1 ^ -(zigzag & 1))};
  }
  if (code == RECORD_REAL) {
    vs_field field = {SQLITE_FLOAT, .real = 0};
    const char *bytes = vs_get_bytes(reader, sizeof field.real);
    if (bytes) memcpy(&field.real, bytes, sizeof field.real);
    vs_require(reader, !isnan(field.real));
    return field;
  }
  uint32_t size = (uint32_t)(code - RECORD_TEXT) / 2;
  return (vs_field){code % 2 ? SQLITE_TEXT : SQLITE_BLOB, size,
                    .bytes = vs_get_bytes(reader, size)};
}

bool vs_record_load(vs_context *context, sqlite3_stmt *scan, vs_field *fields, size_t count) {
  const char *bytes = sqlite3_column_blob(scan, 1);
  if (!bytes && sqlite3_errcode(sqlite3_db_handle(scan)) == SQLITE_NOMEM)
    return vs_stop(context, VS_NO_MEMORY);
  if (bytes) {
    vs_reader reader = {context, bytes, bytes + sqlite3_column_bytes(scan, 1)};
    for (size_t c = 0; c < count; c++) fields[c] = record_get_cell(&reader);
    if (vs_require(&reader, !vs_reader_left(&reader))) return true;
  }
  /* The reader's own message is about models. */
  if (context->code == VS_ERROR) context->code = VS_OK;
  return vs_fail(context, "the stored row with rowid %lld is damaged; delete it",
                 sqlite3_column_int64(scan, 0));
}

void vs_result_field(sqlite3_context *result, const vs_field *field) {
  if (field->type == SQLITE_TEXT)
    sqlite3_result_text64(result, field->bytes, field->size, SQLITE_TRANSIENT, SQLITE_UTF8);
  else if (field->type == SQLITE_INTEGER)
    sqlite3_result_int64(result, field->integer);
  else if (field->type == SQLITE_FLOAT)
    sqlite3_result_double(result, field->real);
  else if (field->type == SQLITE_BLOB)
    sqlite3_result_blob64(result, field->bytes, field->size, SQLITE_TRANSIENT);
}
