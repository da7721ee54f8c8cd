/* The module `vs`: a table's life, and its part in transactions. */
#include "register.h"
#include "table.h"

bool vs_table_enter(vs_table *table) {
  return !table->depth++ ||
         vs_fail(&table->connection->context,
                 "the table is used by a trigger on its own shadow tables; drop that trigger");
}

int vs_table_leave(vs_table *table) {
  table->depth--;
  return vs_leave(table->connection, table->name, &table->base.zErrMsg);
}

static int module_disconnect(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base;
  table->module->writer.table = NULL;
  vs_shadow_finalize(table);
  vs_pool_clear(&table->cache.pool);
  vs_pool_clear(&table->learner_pool);
  vs_pool_clear(&table->row_pool);
  vs_pool_clear(&table->pool);
  sqlite3_free(base->zErrMsg);
  sqlite3_free(table);
  return SQLITE_OK;
}

static int module_open(vs_table_module *module, int count, const char *const *arguments,
                       bool creating, sqlite3_vtab **opened, char **message) {
  vs_connection *connection = module->connection;
  vs_table *table = sqlite3_malloc(sizeof *table);
  if (!table) return SQLITE_NOMEM;
  vs_pool empty = vs_pool_for(&connection->context);
  *table = (vs_table){.connection = connection,
                      .module = module,
                      .pool = empty,
                      .row_pool = empty,
                      .cache = {empty},
                      .learner_pool = empty};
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

static int module_create(sqlite3 *db, void *module, int count, const char *const *arguments,
                         sqlite3_vtab **opened, char **message) {
  (void)db;
  return module_open(module, count, arguments, true, opened, message);
}

static int module_connect(sqlite3 *db, void *module, int count, const char *const *arguments,
                          sqlite3_vtab **opened, char **message) {
  (void)db;
  return module_open(module, count, arguments, false, opened, message);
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
  if (vs_table_enter(table)) vs_shadow_rename(table, name);
  return vs_table_leave(table);
}

/* Another connection may have written since the last transaction. */
static int module_begin(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base;
  table->module->writer.table = NULL;
  vs_models_expect_inserts(table);
  return SQLITE_OK;
}

/* If SQLite undoes only the statement that migrated the table, it still believes in the tables
** that this created, until it next compares its schema with the file's. That must happen before
** another connection can change the file's schema too, or the two would look alike. */
static int module_sync(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base;
  if (!table->migrated || table->depth) return SQLITE_OK;
  if (vs_table_enter(table))
    table->migrated = !vs_shadow_execute(table, "SELECT 1 FROM $S LIMIT 1");
  return vs_table_leave(table);
}

static int module_commit(sqlite3_vtab *base) {
  vs_table *table = (vs_table *)base;
  table->module->writer.learning = false;
  vs_pool_clear(&table->learner_pool);
  return SQLITE_OK;
}

/* Without this method, SQLite would not tell of rollbacks to savepoints. */
static int module_savepoint(sqlite3_vtab *base, int level) {
  (void)base, (void)level;
  return SQLITE_OK;
}

/* This can come from within any statement that fails, so it leaves the context alone. */
static int module_rollback(sqlite3_vtab *base) {
  vs_table_module *module = ((vs_table *)base)->module;
  module->rollbacks++;
  module->writes++;
  module->writer = (struct vs_table_writer){0};
  return SQLITE_OK;
}

static int module_rollback_to(sqlite3_vtab *base, int level) {
  (void)level;
  return module_rollback(base);
}

/* A fault in the table is the check's result, and not its failure. */
static int module_integrity(sqlite3_vtab *base, const char *database, const char *name, int quick,
                            char **message) {
  (void)database, (void)name, (void)quick;
  vs_table *table = (vs_table *)base;
  if (vs_table_enter(table)) vs_models_check(table);
  int code = vs_table_leave(table);
  if (code != SQLITE_ERROR) return code;
  *message = base->zErrMsg;
  base->zErrMsg = NULL;
  return SQLITE_OK;
}

static void module_unregister(void *shared) {
  vs_connection_release(((vs_table_module *)shared)->connection);
  sqlite3_free(shared);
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
  vs_table_module *shared = sqlite3_malloc(sizeof *shared);
  if (!shared) return SQLITE_NOMEM;
  *shared = (vs_table_module){connection};
  connection->references++;
  return sqlite3_create_module_v2(connection->db, "vs", &module.methods, shared, module_unregister);
}
