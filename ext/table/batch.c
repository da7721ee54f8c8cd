/* Rows that go at the end of the table are written many to a statement, because starting and
** ending a statement costs more than storing a row. A batch is written before anything could miss
** it: a read, another kind of change, a savepoint or the commit. */
#include "table.h"

/* A longer row goes by itself, so that any complaint about its size comes with its own INSERT. */
#define BATCH_LONGEST_ROW 16384

void vs_batch_forget(vs_batch *batch) {
  batch->first = batch->count = batch->records.size = 0;
  batch->knows_largest = false;
}

bool vs_batch_survey(vs_table *table) {
  vs_batch *batch = &table->batch;
  if (batch->knows_largest) return true;
  sqlite3_stmt *statement = vs_shadow_take(table, VS_SHADOW_LARGEST_ROWID);
  batch->table_is_empty = !vs_shadow_step(table, statement);
  batch->largest = batch->table_is_empty ? 0 : sqlite3_column_int64(statement, 0);
  vs_shadow_give_back(table, VS_SHADOW_LARGEST_ROWID, statement);
  batch->knows_largest = vs_ok(&table->connection->context);
  return batch->knows_largest;
}

bool vs_batch_append(vs_table *table, sqlite3_value *given_rowid, size_t bound, int64_t *rowid) {
  vs_batch *batch = &table->batch;
  if (bound > BATCH_LONGEST_ROW || !vs_batch_survey(table) || batch->largest == INT64_MAX)
    return false;
  bool given = sqlite3_value_type(given_rowid) != SQLITE_NULL;
  *rowid = given ? sqlite3_value_int64(given_rowid) : batch->largest + 1;
  if (*rowid <= batch->largest) return false;
  if (batch->count == VS_BATCH_ROWS && !vs_batch_flush(table)) return false;
  char *room = vs_buffer_room(&batch->records, bound);
  if (!room) return false;
  size_t size = vs_record_store(room, table->fields, table->width);
  batch->rows[batch->count++] =
      (vs_batch_row){*rowid, *rowid == batch->largest + 1, batch->records.size, size};
  batch->records.size += size;
  batch->largest = *rowid;
  batch->table_is_empty = false;
  return true;
}

/* Rows that cannot be written stay in the batch, so that the commit fails rather than lose them. */
bool vs_batch_flush(vs_table *table) {
  vs_batch *batch = &table->batch;
  bool whole =
      batch->count - batch->first == VS_BATCH_ROWS &&
      sqlite3_limit(table->connection->db, SQLITE_LIMIT_VARIABLE_NUMBER, -1) >= 2 * VS_BATCH_ROWS;
  int count = whole ? VS_BATCH_ROWS : 1;
  vs_shadow_query query = whole ? VS_SHADOW_INSERT_BATCH : VS_SHADOW_INSERT;
  for (; batch->first < batch->count; batch->first += (size_t)count) {
    sqlite3_stmt *insert = vs_shadow_take(table, query);
    if (!insert) return false;
    const vs_batch_row *row = &batch->rows[batch->first];
    for (int i = 0; i < count; i++, row++) {
      /* SQLite finds the next rowid faster than it checks a given one. */
      if (row->follows)
        sqlite3_bind_null(insert, 2 * i + 1);
      else
        sqlite3_bind_int64(insert, 2 * i + 1, row->rowid);
      int code = sqlite3_bind_blob(insert, 2 * i + 2, batch->records.bytes + row->offset,
                                   (int)row->size, SQLITE_STATIC);
      if (code != SQLITE_OK) vs_check(table->connection, code, NULL);
    }
    if (!vs_shadow_write(table, query, insert, NULL)) return false;
  }
  batch->first = batch->count = batch->records.size = 0;
  return true;
}
