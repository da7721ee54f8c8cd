/* Rows that go at the end of the table are written many to a statement, because starting and
** ending a statement costs more than storing a row. A batch is written before anything could miss
** it: a read, another kind of change, a savepoint or the commit. */
#include "table.h"

#define BATCH_ROWS 64
#define BATCH_CELLS 2048
/* A longer row goes by itself, so that any complaint about its size comes with its own INSERT. */
#define BATCH_LONGEST_ROW 4096

struct vs_batch_cell {
  int type, size;
  union {
    int64_t integer;
    double real;
    size_t offset; /* in the batch's bytes */
  };
};

void vs_batch_begin(vs_table *table) {
  int parameters = sqlite3_limit(table->connection->db, SQLITE_LIMIT_VARIABLE_NUMBER, -1);
  size_t rows = (size_t)VS_MIN(parameters, BATCH_CELLS) / (table->width + 1);
  table->batch =
      (vs_batch){.bytes = vs_buffer_in(&table->pool), .capacity = VS_MIN(rows, BATCH_ROWS)};
}

void vs_batch_forget(vs_batch *batch) {
  batch->first = batch->count = batch->bytes.size = 0;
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

/* Copies a value, unless its bytes would reach past `end`, or on failure. */
VS_INLINE bool batch_keep(vs_buffer *bytes, size_t end, sqlite3_value *value, vs_batch_cell *cell) {
  cell->type = sqlite3_value_type(value);
  if (cell->type == SQLITE_INTEGER) {
    cell->integer = sqlite3_value_int64(value);
  } else if (cell->type == SQLITE_FLOAT) {
    cell->real = sqlite3_value_double(value);
  } else if (cell->type != SQLITE_NULL) {
    const void *from =
        cell->type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    cell->size = sqlite3_value_bytes(value);
    cell->offset = bytes->size;
    if (!from || (size_t)cell->size > end - bytes->size) return false;
    memcpy(bytes->bytes + bytes->size, from, (size_t)cell->size);
    bytes->size += (size_t)cell->size;
  }
  return true;
}

bool vs_batch_append(vs_table *table, sqlite3_value **values, int64_t *rowid) {
  vs_batch *batch = &table->batch;
  if (!batch->capacity || !vs_batch_survey(table) || batch->largest == INT64_MAX) return false;
  bool given = sqlite3_value_type(values[0]) != SQLITE_NULL;
  *rowid = given ? sqlite3_value_int64(values[0]) : batch->largest + 1;
  if (*rowid <= batch->largest) return false;
  if (batch->count == batch->capacity && !vs_batch_flush(table)) return false;
  if (!batch->cells)
    batch->cells = VS_NEW(&table->pool, vs_batch_cell, batch->capacity * (table->width + 1));
  if (!batch->cells || !vs_buffer_room(&batch->bytes, BATCH_LONGEST_ROW)) return false;

  /* SQLite finds the next rowid faster than it checks a given one. */
  vs_batch_cell *cells = batch->cells + batch->count * (table->width + 1);
  cells[0] = (vs_batch_cell){*rowid == batch->largest + 1 ? SQLITE_NULL : SQLITE_INTEGER,
                             .integer = *rowid};
  size_t start = batch->bytes.size;
  for (size_t c = 1; c <= table->width; c++)
    if (!batch_keep(&batch->bytes, start + BATCH_LONGEST_ROW, values[c], &cells[c])) {
      batch->bytes.size = start;
      return false;
    }
  batch->count++;
  batch->largest = *rowid;
  batch->table_is_empty = false;
  return true;
}

VS_INLINE int batch_bind(sqlite3_stmt *insert, int at, const vs_batch_cell *cell,
                         const char *bytes) {
  switch (cell->type) {
  case SQLITE_INTEGER: return sqlite3_bind_int64(insert, at, cell->integer);
  case SQLITE_FLOAT: return sqlite3_bind_double(insert, at, cell->real);
  case SQLITE_TEXT:
    return sqlite3_bind_text(insert, at, bytes + cell->offset, cell->size, SQLITE_STATIC);
  case SQLITE_BLOB:
    return sqlite3_bind_blob(insert, at, bytes + cell->offset, cell->size, SQLITE_STATIC);
  default: return sqlite3_bind_null(insert, at);
  }
}

/* Rows that cannot be written stay in the batch, so that the commit fails rather than lose them. */
bool vs_batch_flush(vs_table *table) {
  vs_batch *batch = &table->batch;
  size_t rows = batch->count - batch->first == batch->capacity ? batch->capacity : 1;
  vs_shadow_query query = rows > 1 ? VS_SHADOW_INSERT_BATCH : VS_SHADOW_INSERT;
  for (; batch->first < batch->count; batch->first += rows) {
    sqlite3_stmt *insert = vs_shadow_take(table, query);
    if (!insert) return false;
    const vs_batch_cell *cells = batch->cells + batch->first * (table->width + 1);
    int code = SQLITE_OK;
    for (size_t i = 0; i < rows * (table->width + 1) && code == SQLITE_OK; i++)
      code = batch_bind(insert, (int)i + 1, &cells[i], batch->bytes.bytes);
    vs_check(table->connection, code, NULL);
    if (!vs_shadow_write(table, query, insert, NULL)) return false;
  }
  batch->first = batch->count = batch->bytes.size = 0;
  return true;
}
