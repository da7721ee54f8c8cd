/* INSERT, UPDATE and DELETE. A row is checked in full before anything changes, and is refused as a
** constraint would refuse it, so that OR IGNORE and OR FAIL mean what they do for a plain table. */
#include "table.h"

/* Returns false. */
static bool write_refused(vs_table *table, int code) {
  if (table->connection->context.code == VS_ERROR && !table->connection->error_code)
    table->connection->error_code = code;
  return false;
}

/* Returns whether the row may be stored, and sets `*example` to NULL if it has no label. */
static bool write_check_row(vs_table *table, sqlite3_value **values, vs_example **example) {
  if (!vs_table_read_example(table, table->blank, values, *example)) {
    *example = NULL;
  } else if (table->blank->family->structure != VS_ROW) {
    /* Only the family knows its limits on objects and parts. */
    vs_learner *trial = vs_learner_new(&table->row_pool, &table->blank->schema.declaration);
    if (trial) vs_learner_add(trial, *example);
  }
  return vs_ok(&table->connection->context) || write_refused(table, SQLITE_CONSTRAINT_CHECK);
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

/* Runs a statement on `count` values, followed by `key` if that is not NULL. */
static bool write_shadow(vs_table *table, vs_shadow_query query, sqlite3_value **values,
                         size_t count, sqlite3_value *key, int64_t *rowid) {
  sqlite3_stmt *statement = vs_shadow_take(table, query);
  if (!statement) return false;
  for (size_t i = 0; i < count + (key != NULL); i++)
    vs_check(table->connection,
             sqlite3_bind_value(statement, (int)i + 1, i < count ? values[i] : key), NULL);
  vs_batch_forget(&table->batch);
  return vs_shadow_write(table, query, statement, rowid);
}

static void write_insert(vs_table *table, sqlite3_value **row, int64_t *rowid) {
  vs_example room, *example = &room;
  if (!write_check_row(table, row + 1, &example) || !vs_current_begin_change(table) ||
      !vs_current_expect_row(table))
    return;
  if (vs_batch_append(table, row, rowid) ||
      (vs_batch_flush(table) && write_claim(table, row[0]) &&
       write_shadow(table, VS_SHADOW_INSERT, row, table->width + 1, NULL, rowid)))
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
  if (write_check_row(table, row + 1, &example) && write_begin_taking_back(table) &&
      (stays || write_claim(table, row[0])))
    write_shadow(table, VS_SHADOW_UPDATE, row, table->width + 1, old_rowid, NULL);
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

/* `values` are the old rowid and, unless the row is deleted, the new one, the columns and
** vs_model. */
static void write_change(vs_table *table, sqlite3_value **values, bool deleting, int64_t *rowid) {
  if (deleting) {
    if (write_begin_taking_back(table))
      write_shadow(table, VS_SHADOW_DELETE, NULL, 0, values[0], NULL);
    return;
  }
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
  if (vs_table_enter(table)) write_change(table, values, count == 1, &inserted);
  *rowid = inserted;
  return vs_table_leave(table);
}
