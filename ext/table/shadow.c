/* The stored form of a `vs` table T, format 1. Later releases must go on reading it.
**
**     T_examples(id INTEGER PRIMARY KEY, bundle)                           as in record.h
**     T_state(id INTEGER PRIMARY KEY, format, stamp, appends, model)       one row, with id 1
**
** The examples are the truth, and hold the values as they were given. A bundle's id is its last
** rowid, and all its rowids are above the id before it. `model` is a model of all of
** them, or NULL. `stamp` is a random number that changes with every transaction that changes them,
** so that other connections can tell. `appends` counts the transactions since the last one that
** took an example back. docs/living-models.md describes it for users. */
#include <limits.h>

#include "table.h"

#define SHADOW_FORMAT 1

static const char *const shadow_suffixes[] = {"examples", "state"};

/* No statement may abort, since SQLite would then open a savepoint in the middle of our call.
** $E and $S are the two tables. */
static const char *const shadow_queries[VS_SHADOW_COUNT] = {
    [VS_SHADOW_READ_STATE] = "SELECT format, stamp, appends, model FROM $S WHERE id = 1",
    [VS_SHADOW_WRITE_STATE] = "UPDATE $S SET stamp = ?, appends = ?, model = ? WHERE id = 1",
    [VS_SHADOW_LARGEST_ROWID] = "SELECT id FROM $E ORDER BY id DESC LIMIT 1",
    [VS_SHADOW_PUT] = "INSERT OR REPLACE INTO $E VALUES (?, ?)",
    [VS_SHADOW_DELETE] = "DELETE FROM $E WHERE id = ?",
    [VS_SHADOW_FORWARDS] = "SELECT id, bundle FROM $E WHERE id >= ? ORDER BY 1",
    [VS_SHADOW_BACKWARDS] = ("SELECT id, bundle FROM $E WHERE id <= ifnull((SELECT min(id) FROM $E "
                             "WHERE id >= ?1), ?1) ORDER BY 1 DESC"),
};

int vs_shadow_is_suffix(const char *suffix) {
  return vs_same_name(suffix, shadow_suffixes[0]) || vs_same_name(suffix, shadow_suffixes[1]);
}

/* Fills in a template; $e and $s are the two tables' names once the table is `renamed`. The caller
** frees the result, which is NULL after any failure. */
static char *shadow_spell(vs_table *table, const char *form, const char *renamed) {
  if (!vs_ok(&table->connection->context)) return NULL;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  for (; *form; form++) {
    int letter = *form == '$' ? *++form : 0;
    if (letter == 'E' || letter == 'S')
      sqlite3_str_appendf(sql, "\"%w\".\"%w_%s\"", table->database, table->name,
                          shadow_suffixes[letter == 'S']);
    else if (letter == 'e' || letter == 's')
      sqlite3_str_appendf(sql, "\"%w_%s\"", renamed, shadow_suffixes[letter == 's']);
    else
      sqlite3_str_appendchar(sql, 1, *form);
  }
  char *text = sqlite3_str_finish(sql);
  if (!text) vs_stop(&table->connection->context, VS_NO_MEMORY);
  return text;
}

static bool shadow_execute(vs_table *table, const char *form, const char *renamed) {
  sqlite3 *db = table->connection->db;
  char *sql = shadow_spell(table, form, renamed);
  int64_t last = sqlite3_last_insert_rowid(db);
  bool done = sql && vs_check(table->connection, sqlite3_exec(db, sql, NULL, NULL, NULL), NULL);
  sqlite3_set_last_insert_rowid(db, last);
  sqlite3_free(sql);
  return done;
}

bool vs_shadow_create(vs_table *table) {
  static_assert(SHADOW_FORMAT == 1, "the row below states the format");
  return shadow_execute(table,
                        "CREATE TABLE $E(id INTEGER PRIMARY KEY, bundle);"
                        "CREATE TABLE $S(id INTEGER PRIMARY KEY, format, stamp, appends, model);"
                        "INSERT INTO $S VALUES (1, 1, 0, 0, NULL)",
                        NULL);
}

bool vs_shadow_rename(vs_table *table, const char *name) {
  return shadow_execute(table, "ALTER TABLE $E RENAME TO $e; ALTER TABLE $S RENAME TO $s", name);
}

bool vs_shadow_drop(vs_table *table) {
  return shadow_execute(table, "DROP TABLE IF EXISTS $E; DROP TABLE IF EXISTS $S", NULL);
}

sqlite3_stmt *vs_shadow_take(vs_table *table, vs_shadow_query query) {
  vs_connection *connection = table->connection;
  if (!vs_ok(&connection->context)) return NULL;
  sqlite3_stmt *statement = table->idle[query];
  table->idle[query] = NULL;
  if (statement) return statement;
  char *sql = shadow_spell(table, shadow_queries[query], NULL);
  /* A crafted file could put a view of this very table in a shadow table's place. */
  unsigned flags = SQLITE_PREPARE_PERSISTENT | SQLITE_PREPARE_NO_VTAB;
  if (sql)
    vs_check(connection, sqlite3_prepare_v3(connection->db, sql, -1, flags, &statement, NULL),
             NULL);
  sqlite3_free(sql);
  return statement;
}

sqlite3_stmt *vs_shadow_take_for(vs_table *table, vs_shadow_query query, int64_t rowid) {
  sqlite3_stmt *statement = vs_shadow_take(table, query);
  if (statement) sqlite3_bind_int64(statement, 1, rowid);
  return statement;
}

void vs_shadow_give_back(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement) {
  if (!statement) return;
  sqlite3_reset(statement);
  if (table->idle[query])
    sqlite3_finalize(statement);
  else
    table->idle[query] = statement;
}

void vs_shadow_finalize(vs_table *table) {
  for (size_t i = 0; i < VS_SHADOW_COUNT; i++) {
    sqlite3_finalize(table->idle[i]);
    table->idle[i] = NULL;
  }
}

bool vs_shadow_step(vs_table *table, sqlite3_stmt *statement) {
  if (!vs_ok(&table->connection->context)) return false;
  int code = sqlite3_step(statement);
  if (code != SQLITE_ROW) vs_check(table->connection, code, NULL);
  return code == SQLITE_ROW;
}

bool vs_shadow_write(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement) {
  sqlite3 *db = table->connection->db;
  int64_t last = sqlite3_last_insert_rowid(db);
  vs_shadow_step(table, statement);
  sqlite3_set_last_insert_rowid(db, last);
  vs_shadow_give_back(table, query, statement);
  return vs_ok(&table->connection->context);
}

bool vs_shadow_next_bundle(vs_table *table, sqlite3_stmt *statement, vs_entries *entries) {
  vs_context *context = &table->connection->context;
  *entries = (vs_entries){0};
  if (!vs_shadow_step(table, statement)) return false;
  int64_t id = sqlite3_column_int64(statement, 0);
  vs_field bundle = vs_field_from_sql(context, sqlite3_column_value(statement, 1));
  if (bundle.type != SQLITE_BLOB ||
      !vs_entries_are_sound((vs_entries){bundle.bytes, bundle.bytes + bundle.size}, id))
    return vs_fail(context,
                   "the stored rows with id %lld in %.100s_examples are damaged; restore them from "
                   "a backup or delete them there, then insert 'rebuild' into the column vs_model",
                   (long long)id, table->name);
  *entries = (vs_entries){bundle.bytes, bundle.bytes + bundle.size};
  return true;
}

sqlite3_stmt *vs_shadow_read_state(vs_table *table) {
  vs_context *context = &table->connection->context;
  sqlite3_stmt *state = vs_shadow_take(table, VS_SHADOW_READ_STATE);
  if (!vs_shadow_step(table, state))
    vs_fail(context, "%.100s_state has lost its row; put one back with id 1 and format %d",
            table->name, SHADOW_FORMAT);
  else if (sqlite3_column_int64(state, VS_STATE_FORMAT) != SHADOW_FORMAT)
    vs_fail(context,
            "this table is stored in format %d, and this release reads format %d; upgrade "
            "sqlite-vs",
            sqlite3_column_int(state, VS_STATE_FORMAT), SHADOW_FORMAT);
  if (vs_ok(context)) return state;
  vs_shadow_give_back(table, VS_SHADOW_READ_STATE, state);
  return NULL;
}

bool vs_shadow_write_state(vs_table *table, const vs_model *model) {
  sqlite3_stmt *statement = vs_shadow_take(table, VS_SHADOW_WRITE_STATE);
  if (!statement) return false;
  /* A model that is too big to store is no reason to refuse the rows. */
  size_t longest = (size_t)sqlite3_limit(table->connection->db, SQLITE_LIMIT_LENGTH, -1);
  bool kept = model && model->size + 64 < longest;
  sqlite3_randomness(sizeof table->stamp, &table->stamp);
  sqlite3_bind_int64(statement, 1, table->stamp);
  sqlite3_bind_int64(statement, 2, table->appends);
  sqlite3_bind_blob64(statement, 3, kept ? model->bytes : NULL, kept ? model->size : 0,
                      SQLITE_STATIC);
  table->written_level = INT_MAX;
  return vs_shadow_write(table, VS_SHADOW_WRITE_STATE, statement);
}
