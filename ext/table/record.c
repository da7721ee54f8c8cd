#include "record.h"

enum { RECORD_NULL, RECORD_INTEGER, RECORD_REAL, RECORD_TEXT, RECORD_BLOB };

/* Of a code and a number. */
#define RECORD_LONGEST_HEAD 11
#define RECORD_LONGEST_VARINT 10
/* A draft starts with room for the two numbers of an entry. */
#define RECORD_DRAFT_START ((size_t)2 * RECORD_LONGEST_VARINT)

VS_INLINE uint64_t record_zigzag(int64_t integer) {
  return (uint64_t)integer << 1 ^ -(uint64_t)(integer < 0);
}

/* Most text is short, and a call of memcpy() would cost more than all else that is done with it. */
VS_INLINE void record_copy(char *to, const char *from, size_t size) {
  if (size > 16) {
    memcpy(to, from, size);
  } else if (size >= 8) {
    memcpy(to, from, 8);
    memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    memcpy(to, from, 4);
    memcpy(to + size - 4, from + size - 4, 4);
  } else if (size) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

VS_INLINE char *record_store_field(char *at, vs_field field) {
  if (field.type == SQLITE_INTEGER) {
    *at = RECORD_INTEGER;
    return vs_store_varint(at + 1, record_zigzag(field.integer));
  }
  if (field.type == SQLITE_FLOAT) {
    *at = RECORD_REAL;
    memcpy(at + 1, &field.real, sizeof field.real);
    return at + 1 + sizeof field.real;
  }
  if (field.type == SQLITE_NULL) {
    *at = RECORD_NULL;
    return at + 1;
  }
  uint64_t code = field.type == SQLITE_TEXT ? RECORD_TEXT : RECORD_BLOB;
  at = vs_store_varint(at, code + 2 * (uint64_t)field.size);
  record_copy(at, field.bytes, field.size);
  return at + field.size;
}

bool vs_record_from_sql(sqlite3_value **values, size_t count, vs_buffer *draft, vs_value *row) {
  vs_context *context = draft->pool->context;
  const size_t heads = count * RECORD_LONGEST_HEAD;
  draft->size = RECORD_DRAFT_START;
  char *at = vs_buffer_room(draft, heads);
  if (!at) return false;
  size_t spare = draft->capacity - draft->size - heads; /* for text and blobs */
  for (size_t c = 0; c < count; c++) {
    vs_field field = vs_field_from_sql(context, values[c]);
    if (VS_RARELY(field.size > spare)) {
      draft->size = (size_t)(at - draft->bytes);
      at = vs_buffer_room(draft, heads + field.size);
      if (!at) return false;
      spare = draft->capacity - draft->size - heads;
    }
    spare -= field.size;
    at = record_store_field(at, field);
    vs_read_field(context, field, &row[c]);
  }
  draft->size = (size_t)(at - draft->bytes);
  return vs_ok(context);
}

VS_INLINE size_t record_varint_size(uint64_t number) {
  return (size_t)(70 - __builtin_clzll(number | 1)) / 7;
}

const char *vs_record_entry(const vs_buffer *draft, int64_t rowid, size_t *size) {
  const uint64_t zigzag = record_zigzag(rowid), record_size = draft->size - RECORD_DRAFT_START;
  *size = record_varint_size(zigzag) + record_varint_size(record_size) + record_size;
  char *entry = draft->bytes + draft->size - *size;
  vs_store_varint(vs_store_varint(entry, zigzag), record_size);
  return entry;
}

/* The end of a varint that starts at `at`, or NULL if it is cut short or too long. */
VS_INLINE const char *record_skip_varint(const char *at, const char *end) {
  for (int i = 0; i < RECORD_LONGEST_VARINT && at < end; i++)
    if (!(*at++ & 0x80)) return at;
  return NULL;
}

bool vs_entries_are_sound(vs_entries entries, int64_t last) {
  int64_t previous = 0;
  for (const char *at = entries.at; at < entries.end;) {
    const char *after_rowid = record_skip_varint(at, entries.end);
    if (!after_rowid || !record_skip_varint(after_rowid, entries.end)) return false;
    uint64_t zigzag, size;
    const char *record = vs_load_varint(vs_load_varint(at, &zigzag), &size);
    int64_t rowid = vs_unzigzag(zigzag);
    if (size > (size_t)(entries.end - record) || (at > entries.at && rowid <= previous))
      return false;
    previous = rowid;
    at = record + size;
  }
  return entries.at < entries.end && previous == last;
}

VS_INLINE uint64_t record_get_varint(vs_reader *reader, uint64_t limit) {
  bool brief = reader->at < reader->end && !(*reader->at & 0x80);
  return brief ? (uint64_t)*reader->at++ : vs_get_varint(reader, limit);
}

VS_INLINE vs_field record_get_field(vs_reader *reader) {
  uint64_t code = record_get_varint(reader, UINT32_MAX);
  if (code == RECORD_NULL) return (vs_field){SQLITE_NULL};
  if (code == RECORD_INTEGER)
    return (vs_field){SQLITE_INTEGER,
                      .integer = vs_unzigzag(record_get_varint(reader, UINT64_MAX))};
  uint32_t size = code == RECORD_REAL ? sizeof(double) : (uint32_t)(code - RECORD_TEXT) / 2;
  if (!vs_require(reader, size <= vs_reader_left(reader))) return (vs_field){SQLITE_NULL};
  const char *bytes = reader->at;
  reader->at += size;
  if (code != RECORD_REAL)
    return (vs_field){code % 2 ? SQLITE_TEXT : SQLITE_BLOB, size, .bytes = bytes};
  vs_field field = {SQLITE_FLOAT};
  memcpy(&field.real, bytes, sizeof field.real);
  vs_require(reader, !isnan(field.real));
  return field;
}

bool vs_record_decode(vs_record *record, size_t count) {
  vs_reader *reader = &record->reader;
  vs_context *context = reader->context;
  while (record->decoded < count) record->fields[record->decoded++] = record_get_field(reader);
  if (vs_require(reader, count < record->width || !vs_reader_left(reader))) return true;
  record->decoded = 0;
  /* The reader's own message is about models. */
  if (context->code == VS_ERROR) context->code = VS_OK;
  return vs_fail(context, "the stored row with rowid %lld is damaged; delete it",
                 (long long)record->rowid);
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
