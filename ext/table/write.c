/* INSERT, UPDATE and DELETE. A row is checked in full before anything changes, and is refused as a
** constraint would refuse it, so that OR IGNORE and OR FAIL mean what they do for a plain table. */
#include "table.h"

/* Returns false. */
static bool write_refused(vs_table *table, int code) {
  if (table->connection->context.code == VS_ERROR && !table->connection->error_code)
    table->connection->error_code = code;
  return false;
}

/* Reads a row into the table's fields. Returns a bound on the size of its record, or zero if it is
** refused. Sets `*example` to NULL if it has no label. */
static size_t write_check_row(vs_table *table, sqlite3_value **values, vs_example **example) {
  size_t bound =
      vs_fields_from_sql(&table->connection->context, values, table->width, table->fields);
  if (!bound || !vs_table_read_example(table, table->blank, *example)) {
    *example = NULL;
  } else if (table->blank->family->structure != VS_ROW) {
    /* Only the family knows its limits on objects and parts. */
    vs_learner *trial = vs_learner_new(&table->row_pool, &table->blank->schema.declaration);
    if (trial) vs_learner_add(trial, *example);
  }
  return vs_ok(&table->connection->context) ? bound : write_refused(table, SQLITE_CONSTRAINT_CHECK);
}

/* Makes way for a row at a rowid, where the statement allows that. */
static bool write_claim(vs_table *table, sqlite3_value *rowid) {
  vs_connection *connection = table->connection;
  if (!vs_shadow_has_rowid(table, rowid)) return vs_ok(&connection->context);
  if (sqlite3_vtab_on_conflict(connection->db) == SQLITE_REPLACE) {
    vs_current_take_back(table);
    return true;
  }
  vs_fail(&connection->context, "UNIQUE constraint failed: %.100s.rowid", table->name);
  return write_refused(table, SQLITE_CONSTRAINT_ROWID);
}

/* Stores the row at hand by itself: as a new one, or in place of that at `old_rowid`. */
static bool write_row(vs_table *table, sqlite3_value *old_rowid, sqlite3_value *rowid, size_t bound,
                      int64_t *inserted) {
  vs_connection *connection = table->connection;
  vs_shadow_query query = old_rowid ? VS_SHADOW_UPDATE : VS_SHADOW_INSERT;
  char *record = VS_NEW(&table->row_pool, char, bound);
  sqlite3_stmt *statement = vs_shadow_take(table, query);
  if (!statement) return false;
  size_t size = vs_record_store(record, table->fields, table->width);
  vs_check(connection, sqlite3_bind_value(statement, 1, rowid), NULL);
  vs_check(connection, sqlite3_bind_blob64(statement, 2, record, size, SQLITE_STATIC), NULL);
  if (old_rowid) sqlite3_bind_int64(statement, 3, sqlite3_value_int64(old_rowid));
  vs_batch_forget(&table->batch);
  return vs_shadow_write(table, query, statement, inserted);
}

static void write_insert(vs_table *table, sqlite3_value **row, int64_t *rowid) {
  vs_example room, *example = &room;
  size_t bound = write_check_row(table, row + 1, &example);
  if (!bound || !vs_current_begin_change(table) || !vs_current_expect_row(table)) return;
  if (vs_batch_append(table, row[0], bound, rowid) ||
      (vs_batch_flush(table) && write_claim(table, row[0]) &&
       write_row(table, NULL, row[0], bound, rowid)))
    vs_current_add(table, example);
}

static bool write_begin_taking_back(vs_table *table) {
  if (!vs_current_begin_change(table) || !vs_batch_flush(table)) return false;
  vs_current_take_back(table);
  return true;
}

static void write_update(vs_table *table, sqlite3_value *old_rowid, sqlite3_value **row) {
  vs_example room, *example = &room;
  bool stays = sqlite3_value_numeric_type(row[0]) != SQLITE_TEXT &&
               sqlite3_value_int64(row[0]) == sqlite3_value_int64(old_rowid);
  size_t bound = write_check_row(table, row + 1, &example);
  if (bound && write_begin_taking_back(table) && (stays || write_claim(table, row[0])))
    write_row(table, old_rowid, row[0], bound, NULL);
}

static void write_delete(vs_table *table, sqlite3_value *rowid) {
  if (!write_begin_taking_back(table)) return;
  sqlite3_stmt *statement = vs_shadow_take(table, VS_SHADOW_DELETE);
  if (!statement) return;
  sqlite3_bind_int64(statement, 1, sqlite3_value_int64(rowid));
  vs_batch_forget(&table->batch);
  vs_shadow_write(table, VS_SHADOW_DELETE, statement, NULL);
}

/* Whether an UPDATE leaves vs_model alone. With a FROM clause, SQLite passes its old value. */
static bool write_keeps_model(const vs_table *table, sqlite3_value *model) {
  if (sqlite3_value_nochange(model)) return true;
  const char *bytes = sqlite3_value_type(model) == SQLITE_BLOB ? sqlite3_value_blob(model) : NULL;
  return bytes && sqlite3_value_bytes(model) >= VS_HEADER_SIZE &&
         vs_blob_checksum(bytes) == table->served;
}

static bool write_is_rebuild(vs_table *table, sqlite3_value **columns) {
  for (size_t c = 0; c < table->width; c++)
    if (sqlite3_value_type(columns[c]) != SQLITE_NULL) return false;
  vs_value command;
  vs_read_sql(table->connection, columns[table->width], &command);
  return command.type == VS_TEXT && vs_same_letters(command.text, command.size, "rebuild", 7);
}

/* `values` are the old rowid, the new one, the columns and vs_model. */
static void write_change(vs_table *table, sqlite3_value **values, int64_t *rowid) {
  bool inserting = sqlite3_value_type(values[0]) == SQLITE_NULL;
  sqlite3_value *model = values[2 + table->width];
  if (inserting && sqlite3_value_type(model) == SQLITE_NULL) {
    write_insert(table, values + 1, rowid);
  } else if (inserting && write_is_rebuild(table, values + 2)) {
    if (write_begin_taking_back(table)) vs_current_model(table);
    *rowid = sqlite3_last_insert_rowid(table->connection->db);
  } else if (!inserting && write_keeps_model(table, model)) {
    write_update(table, values[0], values + 1);
  } else {
    vs_fail(&table->connection->context,
            "vs_model follows the rows and cannot be set; change the rows, or insert 'rebuild' "
            "into it alone to learn from them again");
  }
}

int vs_table_update(sqlite3_vtab *base, int count, sqlite3_value **values, sqlite3_int64 *rowid) {
  vs_table *table = (vs_table *)base;
  int64_t inserted = 0;
  if (vs_table_enter(table)) {
    if (count == 1)
      write_delete(table, values[0]);
    else
      write_change(table, values, &inserted);
  }
  *rowid = inserted;
  return vs_table_leave(table);
}
