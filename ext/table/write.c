/* INSERT, UPDATE and DELETE. A row is checked in full before anything changes, and is refused as a
** constraint would refuse it, so that OR IGNORE and OR FAIL mean what they do for a plain table. */
#include "table.h"

/* Returns false. */
static bool write_refused(vs_table *table, int code) {
  if (table->connection->context.code == VS_ERROR && !table->connection->error_code)
    table->connection->error_code = code;
  return false;
}

/* Makes a row the one at hand, unless it is refused. Sets `*example` to NULL if it has no label. */
static bool write_check_row(vs_table *table, sqlite3_value **values, vs_example **example) {
  if (!vs_record_from_sql(values, table->width, &table->record, table->row) ||
      !vs_table_read_example(table, table->blank, *example)) {
    *example = NULL;
  } else if (table->blank->family->structure != VS_ROW) {
    /* Only the family knows its limits on objects and parts. */
    vs_learner *trial = vs_learner_new(&table->row_pool, &table->blank->schema.declaration);
    if (trial) vs_learner_add(trial, *example);
  }
  return vs_ok(&table->connection->context) || write_refused(table, SQLITE_CONSTRAINT_CHECK);
}

/* Makes way for a row at a rowid, where the statement allows that. */
static bool write_claim(vs_table *table, int64_t rowid) {
  vs_connection *connection = table->connection;
  if (!vs_bundle_has(table, rowid)) return vs_ok(&connection->context);
  if (sqlite3_vtab_on_conflict(connection->db) == SQLITE_REPLACE) {
    vs_current_take_back(table);
    return true;
  }
  vs_fail(&connection->context, "UNIQUE constraint failed: %.100s.rowid", table->name);
  return write_refused(table, SQLITE_CONSTRAINT_ROWID);
}

static bool write_read_rowid(vs_table *table, sqlite3_value *given, int64_t *rowid) {
  int type = sqlite3_value_numeric_type(given);
  *rowid = sqlite3_value_int64(given);
  if (type == SQLITE_INTEGER ||
      (type == SQLITE_FLOAT && *rowid < INT64_MAX && (double)*rowid == sqlite3_value_double(given)))
    return true;
  vs_fail(&table->connection->context, "datatype mismatch: a rowid must be an integer");
  return write_refused(table, SQLITE_MISMATCH);
}

/* As SQLite chooses: one past the largest or, if there is no such number, any that is free. */
static bool write_choose_rowid(vs_table *table, int64_t *rowid) {
  if (!vs_bundle_survey(table)) return false;
  if (table->bundle.largest < INT64_MAX) {
    *rowid = table->bundle.largest + 1;
    return true;
  }
  do {
    sqlite3_randomness(sizeof *rowid, rowid);
    *rowid = (*rowid & INT64_MAX) | 1;
  } while (vs_bundle_has(table, *rowid));
  return vs_ok(&table->connection->context);
}

/* `row` is the rowid, and then the columns. */
static void write_insert(vs_table *table, sqlite3_value **row, int64_t *rowid) {
  vs_example room, *example = &room;
  if (!write_check_row(table, row + 1, &example) || !vs_current_begin_change(table) ||
      !vs_current_expect_row(table))
    return;
  bool placed = sqlite3_value_type(row[0]) == SQLITE_NULL
                    ? write_choose_rowid(table, rowid)
                    : write_read_rowid(table, row[0], rowid) && write_claim(table, *rowid);
  if (placed && vs_bundle_put(table, *rowid)) vs_current_add(table, example);
}

static bool write_begin_taking_back(vs_table *table) {
  if (!vs_current_begin_change(table)) return false;
  vs_current_take_back(table);
  return true;
}

static void write_update(vs_table *table, int64_t old_rowid, sqlite3_value **row) {
  vs_example room, *example = &room;
  int64_t rowid;
  if (!write_read_rowid(table, row[0], &rowid) || !write_check_row(table, row + 1, &example) ||
      !write_begin_taking_back(table))
    return;
  if (rowid == old_rowid)
    vs_bundle_put(table, rowid);
  else if (write_claim(table, rowid) && vs_bundle_put(table, rowid))
    vs_bundle_remove(table, old_rowid);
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
    write_update(table, sqlite3_value_int64(values[0]), values + 1);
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
    if (count > 1)
      write_change(table, values, &inserted);
    else if (write_begin_taking_back(table))
      vs_bundle_remove(table, sqlite3_value_int64(values[0]));
  }
  *rowid = inserted;
  return vs_table_leave(table);
}
