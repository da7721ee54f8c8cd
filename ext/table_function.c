#include "table_function.h"

/* A plan's number has a bit for each argument that is given, then one for an id to seek, then one
** for each column that is used. */
#define PLAN_SEEKS (1 << VS_MAX_TABLE_ARGUMENTS)
#define PLAN_USED_SHIFT (VS_MAX_TABLE_ARGUMENTS + 1)

typedef struct {
  sqlite3_vtab_cursor base;
  vs_cursor *cursor; /* NULL until it is first filtered, unless it inherits one */
  const char *plan;  /* whose address tells which loop of which statement `cursor` has served */
  bool inherited, done;
} tvf_cursor;

typedef struct {
  sqlite3_vtab base;
  const vs_table_function *function;
  vs_connection *connection;
  int column_count;
  bool takes_model;
  tvf_cursor *newest; /* the last to be opened, until it is filtered or closed */
} tvf_table;

static tvf_table *tvf_of(const tvf_cursor *handle) {
  return (tvf_table *)handle->base.pVtab;
}

static int tvf_leave(tvf_table *table) {
  return vs_leave(table->connection, table->function->name, &table->base.zErrMsg);
}

static int tvf_connect(sqlite3 *db, void *prototype, int count, const char *const *arguments,
                       sqlite3_vtab **result, char **message) {
  (void)count, (void)arguments, (void)message;
  const vs_table_function *function = ((tvf_table *)prototype)->function;
  sqlite3_str *text = sqlite3_str_new(db);
  sqlite3_str_appendf(text, "CREATE TABLE x(%s", function->columns);
  for (int i = 0; i < VS_MAX_TABLE_ARGUMENTS && function->parameters[i]; i++)
    sqlite3_str_appendf(text, ", vs_arg_%s HIDDEN", function->parameters[i]);
  sqlite3_str_appendall(text, ")");
  char *declaration = sqlite3_str_finish(text);
  int code = declaration ? sqlite3_declare_vtab(db, declaration) : SQLITE_NOMEM;
  sqlite3_free(declaration);
  if (code != SQLITE_OK) return code;
  sqlite3_vtab_config(db, function->takes_source ? SQLITE_VTAB_DIRECTONLY : SQLITE_VTAB_INNOCUOUS);
  tvf_table *table = sqlite3_malloc(sizeof *table);
  if (!table) return SQLITE_NOMEM;
  *table = *(tvf_table *)prototype;
  *result = &table->base;
  return SQLITE_OK;
}

static int tvf_disconnect(sqlite3_vtab *table) {
  sqlite3_free(table);
  return SQLITE_OK;
}

static int tvf_best_index(sqlite3_vtab *base, sqlite3_index_info *plan) {
  tvf_table *table = (tvf_table *)base;
  int constraints[VS_MAX_TABLE_ARGUMENTS + 1] = {0}, given = 0, unusable = 0;
  for (int i = 0; i < plan->nConstraint; i++) {
    const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
    if (constraint->op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    int slot = constraint->iColumn - table->column_count;
    if (constraint->iColumn == 0 && table->function->rowid && constraint->usable &&
        !sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY"))
      slot = VS_MAX_TABLE_ARGUMENTS;
    if (slot < 0) continue;
    if (!constraint->usable) unusable |= 1 << slot;
    if (!constraint->usable || given >> slot & 1) continue;
    given |= 1 << slot;
    constraints[slot] = i;
  }
  if (unusable & ~given) return SQLITE_CONSTRAINT;
  for (int slot = 0, next = 1; slot <= VS_MAX_TABLE_ARGUMENTS; slot++) {
    if (!(given >> slot & 1)) continue;
    plan->aConstraintUsage[constraints[slot]].argvIndex = next++;
    plan->aConstraintUsage[constraints[slot]].omit = slot < VS_MAX_TABLE_ARGUMENTS;
  }
  int used = (int)(plan->colUsed & ((1U << table->column_count) - 1));
  plan->idxNum = given | used << PLAN_USED_SHIFT;
  /* A plan that lacks arguments fails when it is run, so it must lose to any other. */
  int required = (1 << table->function->least) - 1;
  plan->estimatedRows = given & PLAN_SEEKS ? 1 : table->function->takes_source ? 100000 : 100;
  plan->estimatedCost = (given & required) == required ? 10.0 * (double)plan->estimatedRows : 1e99;
  plan->idxStr = sqlite3_mprintf("%s", "");
  plan->needToFreeIdxStr = true;
  return plan->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int tvf_open(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
  tvf_cursor *handle = sqlite3_malloc(sizeof *handle);
  if (!handle) return SQLITE_NOMEM;
  *handle = (tvf_cursor){0};
  ((tvf_table *)base)->newest = handle;
  *result = &handle->base;
  return SQLITE_OK;
}

static void tvf_end_scan(tvf_cursor *handle) {
  vs_cursor *cursor = handle->cursor;
  if (!cursor) return;
  const vs_table_function *function = tvf_of(handle)->function;
  if (cursor->state && function->close) function->close(cursor);
  vs_pool_clear(&cursor->pool);
  vs_pool_clear(&cursor->row_pool);
  vs_model_release(cursor->model);
  for (int i = 0; i < VS_MAX_TABLE_ARGUMENTS; i++) sqlite3_value_free(cursor->arguments[i]);
  sqlite3_free(cursor);
  handle->cursor = NULL;
}

/* Each time that a correlated subquery runs, SQLite opens a new cursor and then closes the old one.
** The new one inherits the old one's work, or every outer row would have it done again. */
static int tvf_close(sqlite3_vtab_cursor *base) {
  tvf_cursor *handle = (tvf_cursor *)base, *heir = tvf_of(handle)->newest;
  tvf_of(handle)->newest = NULL;
  if (heir && heir != handle)
    *heir = (tvf_cursor){heir->base, handle->cursor, handle->plan, .inherited = true};
  else
    tvf_end_scan(handle);
  sqlite3_free(handle);
  return SQLITE_OK;
}

static int tvf_next(sqlite3_vtab_cursor *base) {
  tvf_cursor *handle = (tvf_cursor *)base;
  vs_cursor *cursor = handle->cursor;
  handle->done = true;
  if (cursor) {
    if (cursor->row_pool.used) vs_pool_reset(&cursor->row_pool);
    cursor->position++;
    handle->done = !tvf_of(handle)->function->next(cursor);
  }
  return tvf_leave(tvf_of(handle));
}

static bool tvf_same_argument(sqlite3_value *a, sqlite3_value *b) {
  if (!a || !b) return a == b;
  int type = sqlite3_value_type(a);
  if (type != sqlite3_value_type(b) || type == SQLITE_BLOB) return false;
  if (type != SQLITE_TEXT)
    return sqlite3_value_int64(a) == sqlite3_value_int64(b) &&
           sqlite3_value_double(a) == sqlite3_value_double(b);
  const char *left = (const char *)sqlite3_value_text(a);
  const char *right = (const char *)sqlite3_value_text(b);
  return left && right && !strcmp(left, right);
}

/* Opens the function for these arguments, unless it is open for them already and can go back to its
** start. A NULL model leaves no cursor. */
static void tvf_start_scan(tvf_cursor *handle, sqlite3_value **given, unsigned used) {
  const tvf_table *table = tvf_of(handle);
  vs_context *context = &table->connection->context;
  vs_cursor *cursor = handle->cursor;
  vs_model *model = table->takes_model ? vs_read_model(table->connection, given[0], NULL) : NULL;
  bool same = cursor && table->function->seek && model == cursor->model && used == cursor->used;
  for (int i = table->takes_model; i < VS_MAX_TABLE_ARGUMENTS; i++)
    same = same && tvf_same_argument(given[i], cursor->arguments[i]);
  if (same) return;
  vs_model_retain(model);
  tvf_end_scan(handle);
  if (table->takes_model && !model) return;
  cursor = handle->cursor = sqlite3_malloc(sizeof *cursor);
  if (!cursor) {
    vs_model_release(model);
    vs_stop(context, VS_NO_MEMORY);
    return;
  }
  *cursor = (vs_cursor){table->connection, vs_pool_for(context), vs_pool_for(context), model,
                        .used = used};
  for (int i = table->takes_model; i < VS_MAX_TABLE_ARGUMENTS; i++) {
    cursor->arguments[i] = sqlite3_value_dup(given[i]);
    if (given[i] && !cursor->arguments[i]) vs_stop(context, VS_NO_MEMORY);
  }
  if (vs_ok(context)) table->function->open(cursor);
}

static int tvf_filter(sqlite3_vtab_cursor *base, int number, const char *plan, int count,
                      sqlite3_value **values) {
  (void)count;
  tvf_cursor *handle = (tvf_cursor *)base;
  const vs_table_function *function = tvf_of(handle)->function;
  vs_context *context = &tvf_of(handle)->connection->context;
  tvf_of(handle)->newest = NULL;
  if (handle->inherited && handle->plan != plan) tvf_end_scan(handle);
  handle->inherited = false;
  handle->plan = plan;
  sqlite3_value *given[VS_MAX_TABLE_ARGUMENTS + 1] = {0};
  for (int slot = 0; slot <= VS_MAX_TABLE_ARGUMENTS; slot++) {
    if (number >> slot & 1) given[slot] = *values++;
    if (!given[slot] && slot < function->least)
      vs_fail(context, "the %s is missing; pass it as argument %d%s", function->parameters[slot],
              slot + 1, slot ? "" : " (SQLite 3.40 loses it in a RIGHT JOIN; write a LEFT JOIN)");
  }
  if (vs_ok(context)) tvf_start_scan(handle, given, (unsigned)number >> PLAN_USED_SHIFT);
  if (vs_ok(context) && handle->cursor) {
    handle->cursor->position = 0;
    if (function->seek) function->seek(handle->cursor, given[VS_MAX_TABLE_ARGUMENTS]);
  }
  if (!vs_ok(context)) tvf_end_scan(handle);
  return tvf_next(base);
}

void vs_cursor_rewind(vs_cursor *cursor, sqlite3_value *id) {
  (void)cursor, (void)id;
}

static int tvf_eof(sqlite3_vtab_cursor *base) {
  return ((tvf_cursor *)base)->done;
}

static int tvf_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
  vs_cursor *cursor = ((tvf_cursor *)base)->cursor;
  tvf_table *table = tvf_of((tvf_cursor *)base);
  int argument = column - table->column_count;
  if (argument < 0)
    table->function->column(cursor, result, column);
  else if (!argument && cursor->model)
    sqlite3_result_blob64(result, cursor->model->bytes, cursor->model->size, SQLITE_TRANSIENT);
  else if (cursor->arguments[argument])
    sqlite3_result_value(result, cursor->arguments[argument]);
  vs_leave_function(cursor->connection, table->function->name, result);
  return SQLITE_OK;
}

static int tvf_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  tvf_cursor *handle = (tvf_cursor *)base;
  const vs_table_function *function = tvf_of(handle)->function;
  *rowid = function->rowid ? function->rowid(handle->cursor) : handle->cursor->position;
  return tvf_leave(tvf_of(handle));
}

static void tvf_unregister(void *prototype) {
  vs_connection_release(((tvf_table *)prototype)->connection);
  sqlite3_free(prototype);
}

int vs_register_table_functions(vs_connection *connection, const vs_table_function *functions,
                                size_t count) {
  static const sqlite3_module module = {
      .xConnect = tvf_connect,
      .xBestIndex = tvf_best_index,
      .xDisconnect = tvf_disconnect,
      .xOpen = tvf_open,
      .xClose = tvf_close,
      .xFilter = tvf_filter,
      .xNext = tvf_next,
      .xEof = tvf_eof,
      .xColumn = tvf_column,
      .xRowid = tvf_rowid,
  };
  int code = SQLITE_OK;
  for (size_t i = 0; i < count && code == SQLITE_OK; i++) {
    tvf_table *prototype = sqlite3_malloc(sizeof *prototype);
    if (!prototype) return SQLITE_NOMEM;
    *prototype = (tvf_table){.function = &functions[i],
                             .connection = connection,
                             .column_count = 1,
                             .takes_model = !strcmp(functions[i].parameters[0], "model")};
    for (const char *at = functions[i].columns; *at; at++) prototype->column_count += *at == ',';
    connection->references++;
    code = sqlite3_create_module_v2(connection->db, functions[i].name, &module, prototype,
                                    tvf_unregister);
  }
  return code;
}
