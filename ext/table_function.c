#include "table_function.h"

/* A plan's number has a bit for each argument that is given, then one for a key, then one for each
** column that is used. */
#define PLAN_KEY (1 << VS_MAX_TABLE_ARGUMENTS)
#define PLAN_USED_SHIFT (VS_MAX_TABLE_ARGUMENTS + 1)

typedef struct {
  sqlite3_vtab base;
  const vs_table_function *function;
  vs_connection *connection;
  int column_count;
} tvf_table;

static tvf_table *tvf_of(const vs_cursor *cursor) {
  return (tvf_table *)cursor->base.pVtab;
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
    if (constraint->iColumn == 0 && table->function->seek && constraint->usable &&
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
    plan->aConstraintUsage[constraints[slot]].omit = true;
  }
  int used = (int)(plan->colUsed & ((1U << table->column_count) - 1));
  plan->idxNum = given | used << PLAN_USED_SHIFT;
  /* A plan that lacks arguments fails when it is run, so it must lose to any other. */
  int required = (1 << table->function->least) - 1;
  plan->estimatedRows = given & PLAN_KEY ? 1 : table->function->takes_source ? 100000 : 100;
  plan->estimatedCost = (given & required) == required ? 10.0 * (double)plan->estimatedRows : 1e99;
  return SQLITE_OK;
}

static int tvf_open(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
  vs_connection *connection = ((tvf_table *)base)->connection;
  vs_cursor *cursor = sqlite3_malloc(sizeof *cursor);
  if (!cursor) return SQLITE_NOMEM;
  *cursor = (vs_cursor){.connection = connection,
                        .pool = vs_pool_for(&connection->context),
                        .row_pool = vs_pool_for(&connection->context)};
  *result = &cursor->base;
  return SQLITE_OK;
}

static void tvf_end_scan(vs_cursor *cursor) {
  const vs_table_function *function = tvf_of(cursor)->function;
  if (cursor->state && function->close) function->close(cursor);
  cursor->state = NULL;
  vs_pool_clear(&cursor->pool);
  vs_pool_clear(&cursor->row_pool);
  vs_model_release(cursor->model);
  cursor->model = NULL;
  for (int i = 0; i < VS_MAX_TABLE_ARGUMENTS; i++) {
    sqlite3_value_free(cursor->arguments[i]);
    cursor->arguments[i] = NULL;
  }
}

static int tvf_close(sqlite3_vtab_cursor *base) {
  tvf_end_scan((vs_cursor *)base);
  sqlite3_value_free(((vs_cursor *)base)->key);
  sqlite3_free(base);
  return SQLITE_OK;
}

static int tvf_next(sqlite3_vtab_cursor *base) {
  vs_cursor *cursor = (vs_cursor *)base;
  if (cursor->row_pool.used) vs_pool_reset(&cursor->row_pool);
  cursor->position++;
  cursor->done = !vs_ok(&cursor->connection->context) || !cursor->model ||
                 !tvf_of(cursor)->function->next(cursor);
  return tvf_leave(tvf_of(cursor));
}

static sqlite3_value *tvf_keep(vs_cursor *cursor, sqlite3_value *value) {
  sqlite3_value *copy = value ? sqlite3_value_dup(value) : NULL;
  if (value && !copy) vs_stop(&cursor->connection->context, VS_NO_MEMORY);
  return copy;
}

static bool tvf_same_text(sqlite3_value *a, sqlite3_value *b) {
  if (!a || !b) return a == b;
  if (sqlite3_value_type(a) != SQLITE_TEXT || sqlite3_value_type(b) != SQLITE_TEXT) return false;
  const char *left = (const char *)sqlite3_value_text(a);
  const char *right = (const char *)sqlite3_value_text(b);
  return left && right && !strcmp(left, right);
}

static void tvf_start_scan(vs_cursor *cursor, sqlite3_value **given, unsigned used) {
  const vs_table_function *function = tvf_of(cursor)->function;
  vs_model *model = vs_model_retain(vs_read_model(cursor->connection, given[0], NULL));
  bool same = function->seek && model && model == cursor->model && used == cursor->used;
  for (int i = 1; i < VS_MAX_TABLE_ARGUMENTS; i++)
    same = same && tvf_same_text(given[i], cursor->arguments[i]);
  if (same) {
    vs_model_release(model);
  } else {
    tvf_end_scan(cursor);
    cursor->model = model;
    cursor->used = used;
    for (int i = 1; i < VS_MAX_TABLE_ARGUMENTS; i++)
      cursor->arguments[i] = tvf_keep(cursor, given[i]);
    if (model && vs_ok(&cursor->connection->context)) function->open(cursor);
  }
  if (model && function->seek && vs_ok(&cursor->connection->context)) function->seek(cursor);
}

static int tvf_filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                      sqlite3_value **values) {
  (void)unused, (void)count;
  vs_cursor *cursor = (vs_cursor *)base;
  const vs_table_function *function = tvf_of(cursor)->function;
  sqlite3_value *given[VS_MAX_TABLE_ARGUMENTS + 1] = {0};
  for (int slot = 0; slot <= VS_MAX_TABLE_ARGUMENTS; slot++) {
    if (plan >> slot & 1) given[slot] = *values++;
    if (!given[slot] && slot < function->least)
      vs_fail(&cursor->connection->context, "the %s is missing; pass it as argument %d",
              function->parameters[slot], slot + 1);
  }
  sqlite3_value *old_key = cursor->key; /* the source may still have it bound */
  cursor->key = tvf_keep(cursor, given[VS_MAX_TABLE_ARGUMENTS]);
  cursor->position = 0;
  if (vs_ok(&cursor->connection->context))
    tvf_start_scan(cursor, given, (unsigned)plan >> PLAN_USED_SHIFT);
  if (!vs_ok(&cursor->connection->context)) tvf_end_scan(cursor);
  sqlite3_value_free(old_key);
  return tvf_next(base);
}

static int tvf_eof(sqlite3_vtab_cursor *base) {
  return ((vs_cursor *)base)->done;
}

static int tvf_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column) {
  vs_cursor *cursor = (vs_cursor *)base;
  tvf_table *table = tvf_of(cursor);
  int argument = column - table->column_count;
  if (argument < 0)
    table->function->column(cursor, result, column);
  else if (!argument)
    sqlite3_result_blob64(result, cursor->model->bytes, cursor->model->size, SQLITE_TRANSIENT);
  else if (cursor->arguments[argument])
    sqlite3_result_value(result, cursor->arguments[argument]);
  vs_leave_function(cursor->connection, table->function->name, result);
  return SQLITE_OK;
}

/* SQLite may answer an OR with several look-ups, and tells their rows apart by rowid. */
static int tvf_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  const vs_cursor *cursor = (vs_cursor *)base;
  *rowid = cursor->position + (cursor->key ? (int64_t)(vs_value_hash(cursor->id) >> 2) : 0);
  return SQLITE_OK;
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
    *prototype =
        (tvf_table){.function = &functions[i], .connection = connection, .column_count = 1};
    for (const char *at = functions[i].columns; *at; at++) prototype->column_count += *at == ',';
    connection->references++;
    code = sqlite3_create_module_v2(connection->db, functions[i].name, &module, prototype,
                                    tvf_unregister);
  }
  return code;
}
