/* Reading: scans, look-ups by rowid or by partition, and the column vs_model. */
#include "table.h"

/* The bits of a plan. The first four have arguments, which come in this order. */
enum {
  CURSOR_EQUAL = 1,
  CURSOR_LOW = 2,
  CURSOR_HIGH = 4,
  CURSOR_PARTITION = 8,
  CURSOR_BACKWARDS = 16,
};

typedef struct {
  sqlite3_vtab_cursor base;
  vs_table_scan scan;
  bool at_row;
  bool copying;    /* the last column to be read was vs_internal */
  vs_model *model; /* retained: the last that was asked for, or NULL */
  uint64_t writes; /* the module's count at that time */
  vs_pool pool;
  vs_buffer model_key, row_key; /* of that model's partition, and of the current row's */
  vs_field fields[];
} table_cursor;

static int cursor_bound_of(const struct sqlite3_index_constraint *constraint) {
  if (!constraint->usable || constraint->iColumn >= 0) return 0;
  switch (constraint->op) {
  case SQLITE_INDEX_CONSTRAINT_EQ: return CURSOR_EQUAL;
  case SQLITE_INDEX_CONSTRAINT_GT:
  case SQLITE_INDEX_CONSTRAINT_GE: return CURSOR_LOW;
  case SQLITE_INDEX_CONSTRAINT_LT:
  case SQLITE_INDEX_CONSTRAINT_LE: return CURSOR_HIGH;
  default: return 0;
  }
}

/* The constraint that gives a column one value, or -1. */
static int cursor_find_equality(sqlite3_index_info *plan, size_t column) {
  for (int i = 0; i < plan->nConstraint; i++) {
    const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
    if (constraint->usable && constraint->iColumn == (int)column &&
        (constraint->op == SQLITE_INDEX_CONSTRAINT_EQ ||
         constraint->op == SQLITE_INDEX_CONSTRAINT_IS) &&
        vs_same_name(sqlite3_vtab_collation(plan, i), "BINARY"))
      return i;
  }
  return -1;
}

static void cursor_plan_partition(const vs_table *table, sqlite3_index_info *plan, int arguments) {
  for (size_t i = 0; i < table->partition_count; i++)
    if (cursor_find_equality(plan, table->partition_columns[i]) < 0) return;
  for (size_t i = 0; i < table->partition_count; i++)
    plan->aConstraintUsage[cursor_find_equality(plan, table->partition_columns[i])].argvIndex =
        ++arguments;
  plan->idxNum |= CURSOR_PARTITION;
  plan->estimatedRows /= 10000;
}

/* A plan may give more rows than its constraints ask for, and SQLite checks them again. */
int vs_table_best_index(sqlite3_vtab *base, sqlite3_index_info *plan) {
  const vs_table *table = (vs_table *)base;
  int arguments = 0;
  plan->idxNum = 0;
  plan->estimatedRows = 1000000;
  for (int bound = CURSOR_EQUAL; bound <= CURSOR_HIGH && plan->idxNum != CURSOR_EQUAL; bound *= 2)
    for (int i = 0; i < plan->nConstraint && !(plan->idxNum & bound); i++) {
      if (cursor_bound_of(&plan->aConstraint[i]) != bound) continue;
      plan->aConstraintUsage[i].argvIndex = ++arguments;
      plan->idxNum |= bound;
      plan->estimatedRows = bound == CURSOR_EQUAL ? 1 : plan->estimatedRows / 8;
    }
  if (table->partition_count && plan->idxNum != CURSOR_EQUAL)
    cursor_plan_partition(table, plan, arguments);
  plan->estimatedCost = 10 + (double)plan->estimatedRows;
  if (plan->nOrderBy == 1 && plan->aOrderBy[0].iColumn < 0) {
    plan->orderByConsumed = 1;
    if (plan->aOrderBy[0].desc) plan->idxNum |= CURSOR_BACKWARDS;
  }
  return SQLITE_OK;
}

int vs_table_open(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor) {
  vs_table *table = (vs_table *)base;
  table_cursor *opened = sqlite3_malloc64(sizeof *opened + table->width * sizeof(vs_field));
  if (!opened) return SQLITE_NOMEM;
  *opened = (table_cursor){.pool = vs_pool_for(&table->connection->context)};
  opened->model_key = opened->row_key = vs_buffer_in(&opened->pool);
  *cursor = &opened->base;
  return SQLITE_OK;
}

int vs_table_close(sqlite3_vtab_cursor *base) {
  table_cursor *cursor = (table_cursor *)base;
  vs_table_scan_end((vs_table *)base->pVtab, &cursor->scan);
  vs_model_release(cursor->model);
  vs_pool_clear(&cursor->pool);
  sqlite3_free(cursor);
  return SQLITE_OK;
}

/* Rounding towards zero loses no rowid on either side. Text is above them all. */
static int64_t cursor_bound(sqlite3_value *value) {
  int type = sqlite3_value_numeric_type(value);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_int64(value) : INT64_MAX;
}

int vs_table_filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                    sqlite3_value **values) {
  (void)unused, (void)count;
  table_cursor *cursor = (table_cursor *)base;
  vs_table *table = (vs_table *)base->pVtab;
  vs_table_scan *scan = &cursor->scan;
  vs_table_scan_end(table, scan);
  *scan =
      (vs_table_scan){INT64_MIN, INT64_MAX, .loosely = true, .backwards = plan & CURSOR_BACKWARDS};
  if (plan & (CURSOR_EQUAL | CURSOR_LOW)) scan->low = cursor_bound(*values++);
  if (plan & CURSOR_EQUAL) scan->high = scan->low;
  if (plan & CURSOR_HIGH) scan->high = cursor_bound(*values++);
  if (vs_table_enter(table) && plan & CURSOR_PARTITION) {
    for (size_t i = 0; i < table->partition_count; i++)
      cursor->fields[table->partition_columns[i]] =
          vs_field_from_sql(&table->connection->context, values[i]);
    scan->partition = cursor->fields;
  }
  cursor->at_row = vs_table_scan_next(table, scan);
  return vs_table_leave(table);
}

int vs_table_next(sqlite3_vtab_cursor *base) {
  table_cursor *cursor = (table_cursor *)base;
  vs_table *table = (vs_table *)base->pVtab;
  cursor->at_row = vs_table_enter(table) && vs_table_scan_next(table, &cursor->scan);
  return vs_table_leave(table);
}

int vs_table_eof(sqlite3_vtab_cursor *base) {
  return !((table_cursor *)base)->at_row;
}

static void cursor_result_field(sqlite3_context *result, const vs_field *field) {
  if (field->type == SQLITE_TEXT)
    sqlite3_result_text64(result, field->bytes, field->size, SQLITE_TRANSIENT, SQLITE_UTF8);
  else if (field->type == SQLITE_INTEGER)
    sqlite3_result_int64(result, field->integer);
  else if (field->type == SQLITE_FLOAT)
    sqlite3_result_double(result, field->real);
  else if (field->type == SQLITE_BLOB)
    sqlite3_result_blob64(result, field->bytes, field->size, SQLITE_TRANSIENT);
}

/* The model of the current row's partition, or NULL on failure. */
static vs_model *cursor_model(vs_table *table, table_cursor *cursor) {
  if (table->partition_count && !vs_table_scan_row(table, &cursor->scan, cursor->fields))
    return NULL;
  const vs_buffer *known = &cursor->model_key;
  vs_value key = vs_partition_key(table, cursor->fields, &cursor->row_key);
  if (cursor->model && cursor->writes == table->module->writes && key.size == known->size &&
      (!key.size || !memcmp(key.text, known->bytes, key.size)))
    return cursor->model;
  vs_model_release(cursor->model);
  vs_partition_key(table, cursor->fields, &cursor->model_key);
  cursor->writes = table->module->writes;
  cursor->model = vs_models_get(table, cursor->fields);
  return cursor->model;
}

static int cursor_result_model(vs_table *table, table_cursor *cursor, sqlite3_context *result) {
  vs_model *model = vs_table_enter(table) ? cursor_model(table, cursor) : NULL;
  if (model) vs_result_model(result, model);
  return vs_table_leave(table);
}

/* UPDATE reads the columns that it leaves alone, to pass them back. With a FROM clause SQLite
** 3.40 does not say so, and would keep a copy of the model for each row. But then it reads
** vs_internal, which nothing else does, just before vs_model. An empty blob stands in for the
** model. */
int vs_table_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
  table_cursor *cursor = (table_cursor *)base;
  vs_table *table = (vs_table *)base->pVtab;
  const vs_table_scan *scan = &cursor->scan;
  bool copying = cursor->copying;
  cursor->copying = (size_t)column == table->width;
  if ((size_t)column < table->width && scan->statement)
    sqlite3_result_value(result, sqlite3_column_value(scan->statement, column + 1));
  else if ((size_t)column < table->width)
    cursor_result_field(result, &scan->current[column]);
  else if (copying && !cursor->copying)
    sqlite3_result_zeroblob(result, 0);
  else if (!cursor->copying && !sqlite3_vtab_nochange(result))
    return cursor_result_model(table, cursor, result);
  return SQLITE_OK;
}

int vs_table_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  *rowid = ((table_cursor *)base)->scan.rowid;
  return SQLITE_OK;
}
