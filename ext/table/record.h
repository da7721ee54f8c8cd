/* Rows of a `vs` table as bytes. This is part of the stored form; see shadow.c.
**
** A *record* is the label and then each column, as a varint code and what that announces:
**
**     0        NULL                               3 + 2n   n bytes of UTF-8 text
**     1        an integer, as a zigzag varint     4 + 2n   a blob of n bytes
**     2        a real, in 8 little-endian bytes
**
** An *entry* is a rowid as a zigzag varint, the size of its record as a varint, and the record.
** A *bundle* is one or more entries, in the order of their rowids. */
#ifndef VS_EXT_TABLE_RECORD_H
#define VS_EXT_TABLE_RECORD_H

#include "values.h"

/* Reads SQL values into `row`, raw, and drafts their record in the buffer. */
bool vs_record_from_sql(sqlite3_value **values, size_t count, vs_buffer *draft, vs_value *row);
/* Makes an entry of a draft, in place. */
const char *vs_record_entry(const vs_buffer *draft, int64_t rowid, size_t *size);

/* Entries of a bundle. The bytes are borrowed. */
typedef struct {
  const char *at, *end;
} vs_entries;

typedef struct {
  int64_t rowid;
  const char *record, *end;
} vs_entry;

/* Whether bytes are a bundle that ends with the rowid `last`. Records are not looked into. */
bool vs_entries_are_sound(vs_entries entries, int64_t last);

VS_INLINE int64_t vs_unzigzag(uint64_t zigzag) {
  return (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
}

/* Reads an entry that is known to be sound. */
VS_INLINE vs_entry vs_entry_at(const char *at) {
  uint64_t rowid, size;
  at = vs_load_varint(vs_load_varint(at, &rowid), &size);
  return (vs_entry){vs_unzigzag(rowid), at, at + size};
}

/* A record, which is decoded only as far as it is needed. */
typedef struct {
  vs_field *fields; /* the owner's, with room for `width` */
  size_t width, decoded;
  int64_t rowid;
  vs_reader reader;
} vs_record;

VS_INLINE void vs_record_begin(vs_record *record, vs_entry entry) {
  record->rowid = entry.rowid;
  record->decoded = 0;
  record->reader.at = entry.record;
  record->reader.end = entry.end;
}

/* Validates and decodes the first `count` fields, which point into the entry. */
bool vs_record_decode(vs_record *record, size_t count);

void vs_result_field(sqlite3_context *result, const vs_field *field);

#endif
