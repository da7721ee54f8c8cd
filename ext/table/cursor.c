/* Reading: scans and look-ups by rowid, in either direction, and the column vs_model. */
#include "table.h"

/* The bits of a plan. Those of the bounds are in the order of their arguments. */
enum { CURSOR_EQUAL = 1, CURSOR_LOW = 2, CURSOR_HIGH = 4, CURSOR_BACKWARDS = 8 };

typedef struct {
  sqlite3_vtab_cursor base;
  vs_table_scan scan;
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

/* Bounds are all taken as closed, and SQLite checks them again. */
int vs_table_best_index(sqlite3_vtab *base, sqlite3_index_info *plan) {
  (void)base;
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
  *opened = (table_cursor){.scan.record.fields = opened->fields};
  *cursor = &opened->base;
  return SQLITE_OK;
}

int vs_table_close(sqlite3_vtab_cursor *base) {
  vs_table_scan_end((vs_table *)base->pVtab, &((table_cursor *)base)->scan);
  sqlite3_free(base);
  return SQLITE_OK;
}

/* Rounding towards zero loses no rowid on either side. Text is above them all. */
static int64_t cursor_bound(sqlite3_value *value) {
  int type = sqlite3_value_numeric_type(value);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_int64(value) : INT64_MAX;
}

int vs_table_filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                    sqlite3_value **values) {
  (void)unused;
  vs_table_scan *scan = &((table_cursor *)base)->scan;
  vs_table *table = (vs_table *)base->pVtab;
  vs_table_scan_end(table, scan);
  scan->low = plan & (CURSOR_EQUAL | CURSOR_LOW) ? cursor_bound(values[0]) : INT64_MIN;
  scan->high = plan & (CURSOR_EQUAL | CURSOR_HIGH) ? cursor_bound(values[count - 1]) : INT64_MAX;
  scan->backwards = plan & CURSOR_BACKWARDS;
  if (vs_table_enter(table) && (table->loaded || vs_current_load(table))) {
    vs_table_scan_begin(table, scan);
    if (!vs_table_scan_next(table, scan)) vs_table_scan_end(table, scan);
  }
  return vs_table_leave(table);
}

int vs_table_next(sqlite3_vtab_cursor *base) {
  vs_table_scan *scan = &((table_cursor *)base)->scan;
  vs_table *table = (vs_table *)base->pVtab;
  if (!vs_table_enter(table) || !vs_table_scan_next(table, scan)) vs_table_scan_end(table, scan);
  return vs_table_leave(table);
}

int vs_table_eof(sqlite3_vtab_cursor *base) {
  return !((table_cursor *)base)->scan.statement;
}

int vs_table_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
  vs_table *table = (vs_table *)base->pVtab;
  vs_record *record = &((table_cursor *)base)->scan.record;
  if ((size_t)column < table->width) {
    if (record->decoded <= (size_t)column && !vs_record_decode(record, (size_t)column + 1))
      return vs_leave(table->connection, table->name, &table->base.zErrMsg);
    vs_result_field(result, &record->fields[column]);
    return SQLITE_OK;
  }
  /* An UPDATE would otherwise learn again for each row that it changes. */
  if (sqlite3_vtab_nochange(result)) return SQLITE_OK;
  vs_model *model = vs_table_enter(table) ? vs_current_model(table) : NULL;
  if (model) {
    vs_result_model(result, model);
    table->served = vs_blob_checksum(model->bytes);
  }
  return vs_table_leave(table);
}

int vs_table_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  *rowid = ((table_cursor *)base)->scan.record.rowid;
  return SQLITE_OK;
}
