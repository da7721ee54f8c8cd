/* Reading and migrating a table T that is stored in format 1.
**
**     T_examples(id INTEGER PRIMARY KEY, bundle)
**     T_state(id, format, stamp, appends, model)      `model` is that of all the rows, or NULL
**
** A *bundle* holds neighbouring rows in the order of their rowids, and its id is the last of them.
** Each row is its rowid as a zigzag varint, the size of its values as a varint, and the values.
** Each value is a varint code and what that announces:
**
**     0        NULL                               3 + 2n   n bytes of UTF-8 text
**     1        an integer, as a zigzag varint     4 + 2n   a blob of n bytes
**     2        a real, in 8 little-endian bytes */
#include "table.h"

enum { FORMAT1_NULL, FORMAT1_INTEGER, FORMAT1_REAL, FORMAT1_TEXT };

static vs_field format1_get_integer(vs_reader *reader) {
  uint64_t zigzag = vs_get_varint(reader, UINT64_MAX);
  return (vs_field){SQLITE_INTEGER, .integer = (int64_t)(zigzag >> 1 ^ -(zigzag & 1))};
}

static vs_field format1_get_field(vs_reader *reader) {
  uint64_t code = vs_get_varint(reader, UINT32_MAX);
  if (code == FORMAT1_NULL) return (vs_field){SQLITE_NULL};
  if (code == FORMAT1_INTEGER) return format1_get_integer(reader);
  uint32_t size = code == FORMAT1_REAL ? sizeof(double) : (uint32_t)(code - FORMAT1_TEXT) / 2;
  const char *bytes = vs_get_bytes(reader, size);
  if (!bytes || code != FORMAT1_REAL)
    return (vs_field){code % 2 ? SQLITE_TEXT : SQLITE_BLOB, size, .bytes = bytes};
  vs_field field = {SQLITE_FLOAT};
  memcpy(&field.real, bytes, sizeof field.real);
  vs_require(reader, !isnan(field.real));
  return field;
}

/* Keeps the rows that are in the scan's range. */
static void format1_get_rows(vs_table *table, vs_table_scan *scan, vs_reader *reader, int64_t id) {
  size_t stride = table->width + 1, capacity = 0;
  vs_field rowid = {SQLITE_NULL};
  do {
    vs_field previous = rowid;
    rowid = format1_get_integer(reader);
    size_t size = (size_t)vs_get_varint(reader, vs_reader_left(reader));
    const char *start = reader->at;
    if (!VS_RESERVE(&scan->bundle_pool, scan->bundle, capacity, (scan->bundle_left + 1) * stride))
      return;
    vs_field *row = scan->bundle + scan->bundle_left * stride;
    row[0] = rowid;
    for (size_t c = 1; c < stride; c++) row[c] = format1_get_field(reader);
    vs_require(reader, (size_t)(reader->at - start) == size &&
                           (previous.type == SQLITE_NULL || previous.integer < rowid.integer));
    scan->bundle_left += rowid.integer >= scan->low && rowid.integer <= scan->high;
  } while (vs_reader_left(reader));
  vs_require(reader, rowid.integer == id);
}

static void format1_read_bundle(vs_table *table, vs_table_scan *scan, sqlite3_stmt *statement) {
  vs_context *context = &table->connection->context;
  int64_t id = sqlite3_column_int64(statement, 0), previous = sqlite3_column_int64(statement, 2);
  vs_field bundle = vs_field_from_sql(context, sqlite3_column_value(statement, 1));
  size_t size = bundle.type == SQLITE_BLOB ? bundle.size : 0;
  const char *bytes = vs_copy(&scan->bundle_pool, size ? bundle.bytes : "", size);
  char damage[320];
  sqlite3_snprintf(sizeof damage, damage,
                   "the stored rows with id %lld in %.100s_examples are damaged; restore them from "
                   "a backup or delete them there, then insert 'rebuild' into the column vs_model",
                   (long long)id, table->name);
  if (bytes)
    format1_get_rows(table, scan, &(vs_reader){context, bytes, bytes + size, .damage = damage}, id);
  if (scan->backwards) {
    scan->ended = sqlite3_column_type(statement, 2) == SQLITE_NULL || previous < scan->low;
    scan->high = previous;
  } else {
    scan->ended = id < scan->low || id >= scan->high;
    if (!scan->ended) scan->low = id + 1;
  }
}

void vs_format1_load_bundle(vs_table *table, vs_table_scan *scan) {
  vs_pool_clear(&scan->bundle_pool);
  scan->bundle_pool = vs_pool_for(&table->connection->context);
  scan->bundle = NULL;
  scan->ended = true;
  sqlite3_stmt *statement = vs_shadow_take(table, VS_SHADOW_FORMAT1_BUNDLE);
  if (statement) sqlite3_bind_int64(statement, 1, scan->backwards ? scan->high : scan->low);
  if (vs_shadow_step(table, statement)) format1_read_bundle(table, scan, statement);
  vs_shadow_give_back(table, VS_SHADOW_FORMAT1_BUNDLE, statement);
}

/* SQLite does not always undo a statement that fails, so the table is whole after each step: it is
** of format 1 until one UPDATE makes it of format 2. No table can be dropped while a statement
** runs, so T_examples stays behind, empty. */
bool vs_format1_migrate(vs_table *table) {
  table->migrated = true;
  vs_shadow_add_tables(table);
  vs_table_scan scan = {INT64_MIN, INT64_MAX};
  while (vs_table_scan_next(table, &scan) && vs_table_scan_row(table, &scan, table->fields))
    vs_shadow_put(table, VS_SHADOW_INSERT, scan.rowid, table->fields);
  vs_table_scan_end(table, &scan);
  return vs_shadow_execute(table, "UPDATE $2 SET format = 2, appends = NULL, model = NULL;"
                                  "DELETE FROM $3") &&
         vs_models_after_migration(table);
}
