/* INSERT, UPDATE and DELETE. A row is checked in full before anything changes, and is refused as a
** constraint would refuse it, so that OR IGNORE and OR FAIL mean what they do for a plain table. */
#include "table.h"

/* Returns false. */
static bool write_refused(vs_table *table, int code) {
  if (table->connection->context.code == VS_ERROR && !table->connection->error_code)
    table->connection->error_code = code;
  return false;
}

/* Puts a row in `fields`, unless it is refused. The example has no values if it has no label. */
static bool write_check_row(vs_table *table, sqlite3_value **values, vs_example *example) {
  vs_context *context = &table->connection->context;
  for (size_t c = 0; c < table->width; c++)
    table->fields[c] = vs_field_from_sql(context, values[c]);
  if (!vs_table_read_example(table, table->fields, example)) {
    *example = (vs_example){0};
  } else if (table->blank->family->structure != VS_ROW) {
    /* Only the family knows its limits on objects and parts. */
    vs_learner *trial = vs_learner_new(&table->row_pool, &table->candidates.first);
    if (trial) vs_learner_add(trial, example);
  }
  return vs_ok(context) || write_refused(table, SQLITE_CONSTRAINT_CHECK);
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

/* Whether the statement allows a row to take the place of the one that has its rowid. */
static bool write_may_replace(vs_table *table) {
  if (sqlite3_vtab_on_conflict(table->connection->db) == SQLITE_REPLACE) return true;
  vs_fail(&table->connection->context, "UNIQUE constraint failed: %.100s.rowid", table->name);
  return write_refused(table, SQLITE_CONSTRAINT_ROWID);
}

/* Stores the row in `fields`, in place of any that has the rowid. */
static bool write_replace(vs_table *table, int64_t rowid) {
  table->module->writer.knows_largest = false;
  return vs_models_invalidate_row(table, rowid) && vs_models_invalidate(table, table->fields) &&
         vs_shadow_put(table, VS_SHADOW_REPLACE, rowid, table->fields);
}

static void write_delete(vs_table *table, int64_t rowid) {
  if (!vs_models_invalidate_row(table, rowid)) return;
  sqlite3_stmt *statement = vs_shadow_take(table, VS_SHADOW_DELETE);
  if (statement) sqlite3_bind_int64(statement, 1, rowid);
  vs_shadow_run(table, VS_SHADOW_DELETE, statement);
}

/* `row` is the rowid, and then the columns. */
static void write_insert(vs_table *table, sqlite3_value **row, int64_t *rowid) {
  struct vs_table_writer *writer = &table->module->writer;
  bool given = sqlite3_value_type(row[0]) != SQLITE_NULL;
  vs_example example;
  if (!write_check_row(table, row + 1, &example) ||
      (given && !write_read_rowid(table, row[0], rowid)))
    return;
  if (!writer->knows_largest) {
    writer->largest = INT64_MIN;
    vs_table_scan_first(table, (vs_table_scan){INT64_MIN, INT64_MAX, .backwards = true},
                        &writer->largest);
    writer->knows_largest = vs_ok(&table->connection->context);
  }
  if (!vs_shadow_put(table, given ? VS_SHADOW_INSERT : VS_SHADOW_APPEND, *rowid, table->fields)) {
    if (given && vs_ok(&table->connection->context) && write_may_replace(table))
      write_replace(table, *rowid);
    return;
  }
  *rowid = sqlite3_last_insert_rowid(table->connection->db);
  bool appended = *rowid > writer->largest;
  if (appended) writer->largest = *rowid;
  vs_models_after_insert(table, example.instance.values ? &example : NULL, *rowid, appended);
}

static void write_update(vs_table *table, int64_t old_rowid, sqlite3_value **row) {
  int64_t rowid;
  vs_example example;
  if (!write_read_rowid(table, row[0], &rowid) || !write_check_row(table, row + 1, &example))
    return;
  bool moves = rowid != old_rowid;
  if (moves && vs_table_scan_first(table, (vs_table_scan){rowid, rowid}, &rowid) &&
      !write_may_replace(table))
    return;
  if (write_replace(table, rowid) && moves) write_delete(table, old_rowid);
}

/* Whether an UPDATE leaves vs_model alone; see vs_table_column(). */
static bool write_keeps_model(sqlite3_value *model) {
  return sqlite3_value_nochange(model) ||
         (sqlite3_value_type(model) == SQLITE_BLOB && !sqlite3_value_bytes(model));
}

static bool write_is_rebuild(vs_table *table, sqlite3_value **columns, sqlite3_value *model) {
  for (size_t c = 0; c < table->width; c++)
    if (sqlite3_value_type(columns[c]) != SQLITE_NULL) return false;
  vs_value command;
  vs_read_sql(table->connection, model, &command);
  return command.type == VS_TEXT && vs_same_letters(command.text, command.size, "rebuild", 7);
}

/* `values` are the old rowid, the new one, the columns, vs_internal and vs_model. */
static void write_change(vs_table *table, sqlite3_value **values, int64_t *rowid) {
  bool inserting = sqlite3_value_type(values[0]) == SQLITE_NULL;
  sqlite3_value *model = values[3 + table->width];
  if (inserting && sqlite3_value_type(model) == SQLITE_NULL)
    write_insert(table, values + 1, rowid);
  else if (inserting && write_is_rebuild(table, values + 2, model))
    vs_models_rebuild(table);
  else if (!inserting && write_keeps_model(model))
    write_update(table, sqlite3_value_int64(values[0]), values + 1);
  else
    vs_fail(&table->connection->context,
            "vs_model follows the rows and cannot be set; change the rows, or insert 'rebuild' "
            "into it alone to learn from them again");
}

int vs_table_update(sqlite3_vtab *base, int count, sqlite3_value **values, sqlite3_int64 *rowid) {
  vs_table *table = (vs_table *)base;
  vs_table_module *module = table->module;
  sqlite3 *db = table->connection->db;
  int64_t last = sqlite3_last_insert_rowid(db), inserted = last;
  if (module->writer.table != table) module->writer = (struct vs_table_writer){table};
  module->writes++;
  int format = vs_table_enter(table) ? vs_shadow_format(table) : 0;
  if (format == 1 ? vs_format1_migrate(table) : format) {
    if (count > 1)
      write_change(table, values, &inserted);
    else
      write_delete(table, sqlite3_value_int64(values[0]));
  }
  /* SQLite sets it from `*rowid`, if this is an insert and succeeds. */
  sqlite3_set_last_insert_rowid(db, last);
  *rowid = inserted;
  return vs_table_leave(table);
}
