/* The module `vs`: a table's life, and its part in transactions. */
#include <limits.h>

#include "register.h"
#include "table.h"

#define MODULE_NOTHING_WRITTEN INT_MIN
#define MODULE_WHOLE_TRANSACTION (INT_MIN + 1)

/* When the schema is read again in the middle of a transaction, SQLite connects to a table a
** second time, and keeps the first object until the transaction ends. */
static bool module_is_same_table(const vs_table *a, const vs_table *b) {
  return vs_same_name(a->name, b->name) && vs_same_name(a->database, b->database);
}

static bool module_descend(vs_table *table) {
  return !table->depth++ ||
         vs_fail(&table->connection->context,
                 "the table is used by a trigger on its own shadow tables; drop that trigger");
}

static void module_ascend(vs_table *table) {
  if (!--table->depth && table->undone) vs_current_forget(table);
}

bool vs_table_enter(vs_table *table) {
  if (!module_descend(table)) return false;
  for (vs_table *twin = table->list->tables; twin && !table->writing; twin = twin->next) {
    if (!twin->writing || !module_is_same_table(table, twin)) continue;
    if (module_descend(twin)) vs_current_save(twin);
    module_ascend(twin);
  }
  return vs_ok(&table->connection->context);
}

int vs_table_leave(vs_table *table) {
  module_ascend(table);
  return vs_leave(table->connection, table->name, &table->base.zErrMsg);
}

static int module_disconnect(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base, **link = &table->list->tables;
  while (*link != table) link = &(*link)->next;
  *link = table->next;
  vs_current_forget(table);
  vs_shadow_finalize(table);
  vs_pool_clear(&table->row_pool);
  vs_pool_clear(&table->pool);
  sqlite3_free(base->zErrMsg);
  sqlite3_free(table);
  return SQLITE_OK;
}

static int module_open(vs_table_list *list, int count, const char *const *arguments, bool creating,
                       sqlite3_vtab **opened, char **message) {
  vs_connection *connection = list->connection;
  vs_table *table = sqlite3_malloc(sizeof *table);
  if (!table) return SQLITE_NOMEM;
  vs_pool empty = vs_pool_for(&connection->context);
  *table = (vs_table){.connection = connection,
                      .list = list,
                      .next = list->tables,
                      .pool = empty,
                      .row_pool = empty,
                      .learner_pool = empty,
                      .written_level = MODULE_NOTHING_WRITTEN};
  list->tables = table;
  table->record = table->bundle.entries = vs_buffer_in(&table->pool);
  table->database = vs_copy(&table->pool, arguments[1], strlen(arguments[1]));
  table->name = vs_copy(&table->pool, arguments[2], strlen(arguments[2]));
  if (vs_ok(&connection->context) && vs_table_lay_out(table, arguments + 3, (size_t)count - 3)) {
    sqlite3_vtab_config(connection->db, SQLITE_VTAB_CONSTRAINT_SUPPORT, 1);
    sqlite3_vtab_config(connection->db, SQLITE_VTAB_INNOCUOUS);
    if (creating) vs_shadow_create(table);
  }
  /* A failure can reset the schema, which owns the arguments. */
  int code = vs_leave(connection, table->name, message);
  if (code == SQLITE_OK)
    *opened = &table->base;
  else
    module_disconnect(&table->base);
  return code;
}

static int module_create(sqlite3 *db, void *list, int count, const char *const *arguments,
                         sqlite3_vtab **opened, char **message) {
  (void)db;
  return module_open(list, count, arguments, true, opened, message);
}

static int module_connect(sqlite3 *db, void *list, int count, const char *const *arguments,
                          sqlite3_vtab **opened, char **message) {
  (void)db;
  return module_open(list, count, arguments, false, opened, message);
}

static int module_destroy(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base;
  if (vs_table_enter(table)) vs_shadow_drop(table);
  int code = vs_table_leave(table);
  return code == SQLITE_OK ? module_disconnect(base) : code;
}

/* The table keeps its old name, as SQLite connects again under the new one. */
static int module_rename(sqlite3_vtab *base, const char *name) {
  vs_table *table = (vs_table *)base;
  if (vs_table_enter(table) && vs_current_save(table)) vs_shadow_rename(table, name);
  return vs_table_leave(table);
}

/* Without this method, SQLite would call none of those below. */
static int module_begin(sqlite3_vtab *base) {
  (void)base;
  return SQLITE_OK;
}

static int module_sync(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base;
  if (!table->writing) return SQLITE_OK;
  if (vs_table_enter(table)) vs_current_save(table);
  return vs_table_leave(table);
}

static int module_commit(sqlite3_vtab *base) {
  ((vs_table *)base)->written_level = MODULE_NOTHING_WRITTEN;
  return SQLITE_OK;
}

/* The model is not stored here, since every statement that fires a trigger opens a savepoint. One
** that opens during our own call is that of a statement on a shadow table. */
static int module_savepoint(sqlite3_vtab *base, int level) {
  vs_table *table = (vs_table *)base;
  if (table->depth) return SQLITE_OK;
  table->written_level = VS_MIN(table->written_level, level);
  if (!table->bundle.open) return SQLITE_OK;
  if (vs_table_enter(table)) vs_bundle_flush(table);
  return vs_table_leave(table);
}

/* This can come from within any statement that fails, so it leaves the context alone. */
static int module_rollback_to(sqlite3_vtab *base, int level) {
  vs_table *table = (vs_table *)base;
  bool own_statement = table->depth && level != MODULE_WHOLE_TRANSACTION;
  if (own_statement || level >= table->written_level) return SQLITE_OK;
  table->written_level = level;
  for (vs_table *twin = table->list->tables; twin; twin = twin->next) {
    if (!module_is_same_table(table, twin)) continue;
    /* A twin that is writing hears of the rollback for itself. */
    if (twin != table && twin->writing) continue;
    twin->undone = true;
    if (!twin->depth) vs_current_forget(twin);
  }
  return SQLITE_OK;
}

static int module_rollback(sqlite3_vtab *base) {
  module_rollback_to(base, MODULE_WHOLE_TRANSACTION);
  return module_commit(base);
}

/* A fault in the table is the check's result, and not its failure. */
static int module_integrity(sqlite3_vtab *base, const char *database, const char *name, int quick,
                            char **message) {
  (void)database, (void)name, (void)quick;
  vs_table *table = (vs_table *)base;
  if (vs_table_enter(table)) vs_current_check(table);
  int code = vs_table_leave(table);
  if (code != SQLITE_ERROR) return code;
  *message = base->zErrMsg;
  base->zErrMsg = NULL;
  return SQLITE_OK;
}

static void module_unregister(void *list) {
  vs_connection_release(((vs_table_list *)list)->connection);
  sqlite3_free(list);
}

int vs_register_example_table(vs_connection *connection) {
  /* xIntegrity is the member that follows the last in older headers. It is supplied either way,
  ** since the host may be newer than the header. */
  static const struct {
    sqlite3_module methods;
    typeof(module_integrity) *integrity;
  } module = {
      {
          .iVersion = 4,
          .xCreate = module_create,
          .xConnect = module_connect,
          .xBestIndex = vs_table_best_index,
          .xDisconnect = module_disconnect,
          .xDestroy = module_destroy,
          .xOpen = vs_table_open,
          .xClose = vs_table_close,
          .xFilter = vs_table_filter,
          .xNext = vs_table_next,
          .xEof = vs_table_eof,
          .xColumn = vs_table_column,
          .xRowid = vs_table_rowid,
          .xUpdate = vs_table_update,
          .xBegin = module_begin,
          .xSync = module_sync,
          .xCommit = module_commit,
          .xRollback = module_rollback,
          .xRename = module_rename,
          .xSavepoint = module_savepoint,
          .xRollbackTo = module_rollback_to,
          .xShadowName = vs_shadow_is_suffix,
#if SQLITE_VERSION_NUMBER >= 3044000
          .xIntegrity = module_integrity,
#endif
      },
      module_integrity,
  };
  vs_table_list *list = sqlite3_malloc(sizeof *list);
  if (!list) return SQLITE_NOMEM;
  *list = (vs_table_list){connection, NULL};
  connection->references++;
  return sqlite3_create_module_v2(connection->db, "vs", &module.methods, list, module_unregister);
}
