/* The stored form of a `vs` table T, format 2. Later releases must go on reading it.
**
**     T_content(vs_rowid INTEGER PRIMARY KEY, label, ...)    the rows, as they were given
**     T_learnt(key PRIMARY KEY, stamp, last_rowid, model)    at most one row for each partition
**     T_state(id, format, stamp, appends, model)             one row, with id 1
**
** The rows are the truth. models.c explains the models and the stamps. T_state has the columns of
** format 1, two of them unused, so that a release which reads only that can say what is wrong.
**
** T_content ends with a NUMERIC copy of each partition column, and its index is on those. To SQL a
** stored '07' equals a 7 that comes from a numeric column, and a virtual table is not told where a
** value comes from, so the index has to find both. docs/format.md describes it all for users. */
#include "table.h"

#define SHADOW_FORMAT 2

enum { SHADOW_CONTENT, SHADOW_LEARNT };

/* A table of such a name that lacks the column is the user's own. The last is from format 1. */
static const struct {
  const char *suffix, *column;
} shadow_tables[] = {
    {"content", "vs_rowid"}, {"learnt", "last_rowid"}, {"state", "stamp"}, {"examples", "bundle"}};

/* Templates. $0 to $3 are the tables above. The value of column c is parameter c + 3.
**
**     $R   the column of rowids          $U   the copies of partition columns, and their index
**     $N   the names of the others       $I   a condition that finds a partition by that index
**     $V   the values of a new row       $P   one that then leaves out the rows of others
**     $S   the table of the schema */
#define SHADOW_DEFINE_CONTENT "$0($R INTEGER PRIMARY KEY, $N$U)"
#define SHADOW_DEFINE_LEARNT "$1(key PRIMARY KEY, stamp, last_rowid, model)"
#define SHADOW_SCAN "SELECT $R, $N FROM $0 WHERE $R BETWEEN ?1 AND ?2"
static const char *const shadow_queries[VS_SHADOW_COUNT] = {
    [VS_SHADOW_APPEND] = "INSERT INTO $0 VALUES (NULL$V)",
    [VS_SHADOW_INSERT] = "INSERT OR IGNORE INTO $0 VALUES (?1$V)",
    [VS_SHADOW_REPLACE] = "INSERT OR REPLACE INTO $0 VALUES (?1$V)",
    [VS_SHADOW_DELETE] = "DELETE FROM $0 WHERE $R = ?1",
    [VS_SHADOW_SCAN] = (SHADOW_SCAN " ORDER BY 1"),
    [VS_SHADOW_SCAN_BACKWARDS] = (SHADOW_SCAN " ORDER BY 1 DESC"),
    [VS_SHADOW_SEARCH] = (SHADOW_SCAN "$I ORDER BY 1"),
    [VS_SHADOW_SEARCH_BACKWARDS] = (SHADOW_SCAN "$I ORDER BY 1 DESC"),
    [VS_SHADOW_SCAN_PARTITION] = (SHADOW_SCAN "$I$P ORDER BY 1"),
    [VS_SHADOW_HAS_MORE_ROWS] = "SELECT 1 FROM $0 WHERE 1$I$P LIMIT 1 OFFSET ?1",
    [VS_SHADOW_READ_FORMAT] = "SELECT format FROM $2 WHERE id = 1",
    [VS_SHADOW_WRITE_STAMP] = "UPDATE $2 SET stamp = ?1 WHERE id = 1",
    [VS_SHADOW_READ_STAMP] = ("SELECT ifnull(m.stamp, s.stamp), m.last_rowid, length(m.model) "
                              "FROM $2 AS s LEFT JOIN $1 AS m ON m.key = ?1 WHERE s.id = 1"),
    [VS_SHADOW_READ_MODEL] = "SELECT model FROM $1 WHERE key = ?1",
    [VS_SHADOW_WRITE_MODEL] = "INSERT OR REPLACE INTO $1 VALUES (?1, ?2, ?3, ?4)",
    [VS_SHADOW_DELETE_MODEL] = "DELETE FROM $1 WHERE key = ?1",
    /* The bundle that would hold a rowid, or else the last, and the id of the one before. */
    [VS_SHADOW_FORMAT1_BUNDLE] =
        ("SELECT id, bundle, (SELECT max(id) FROM $3 WHERE id < b.id) FROM $3 AS b "
         "WHERE id >= min(?1, (SELECT max(id) FROM $3)) ORDER BY 1 LIMIT 1"),
    [VS_SHADOW_FORMAT1_STAMP] = ("SELECT stamp, (SELECT max(id) FROM $3), length(model) FROM $2 "
                                 "WHERE id = 1 AND ?1 = x''"),
    [VS_SHADOW_FORMAT1_MODEL] = "SELECT model FROM $2 WHERE id = 1 AND ?1 = x''",
};

int vs_shadow_is_suffix(const char *suffix) {
  for (size_t i = 0; i < VS_COUNT(shadow_tables); i++)
    if (vs_same_name(suffix, shadow_tables[i].suffix)) return true;
  return false;
}

static int shadow_parameter(size_t column) {
  return (int)column + 3;
}

/* The part of a template that concerns partition column `i`. */
static void shadow_expand_partition(const vs_table *table, sqlite3_str *sql, char letter, int i) {
  const char *name = table->columns[table->partition_columns[i]];
  int at = shadow_parameter(table->partition_columns[i]);
  if (letter == 'V')
    sqlite3_str_appendf(sql, ", ?%d", at);
  else if (letter == 'U')
    sqlite3_str_appendf(sql, ", vs_partition%d NUMERIC", i + 1);
  else if (letter == 'I')
    sqlite3_str_appendf(sql, " AND vs_partition%d IS ?%d", i + 1, at);
  else if (letter == 'P')
    sqlite3_str_appendf(sql,
                        " AND (\"%w\" IS ?%d OR typeof(?%d) = 'integer' AND \"%w\" = ?%d || '')",
                        name, at, at, name, at);
}

static void shadow_expand(const vs_table *table, sqlite3_str *sql, char letter) {
  int partitions = (int)table->partition_count;
  if (letter == 'R') {
    sqlite3_str_appendall(sql, table->rowid_column);
  } else if (letter == 'N') {
    for (size_t c = 0; c < table->width; c++)
      sqlite3_str_appendf(sql, "%s\"%w\"", c ? ", " : "", table->columns[c]);
  } else if (letter == 'V') {
    for (size_t c = 0; c < table->width; c++)
      sqlite3_str_appendf(sql, ", ?%d", shadow_parameter(c));
  } else if (letter == 'S') {
    sqlite3_str_appendf(sql, "\"%w\".sqlite_schema", table->database);
  } else if (letter <= '9') {
    sqlite3_str_appendf(sql, "\"%w\".\"%w_%s\"", table->database, table->name,
                        shadow_tables[letter - '0'].suffix);
  }
  for (int i = 0; i < partitions; i++) shadow_expand_partition(table, sql, letter, i);
  if (letter != 'U' || !partitions) return;
  /* The index of a constraint, unlike one with a name, is renamed with its table. */
  sqlite3_str_appendall(sql, ", UNIQUE (");
  for (int i = 0; i < partitions; i++) sqlite3_str_appendf(sql, "vs_partition%d, ", i + 1);
  sqlite3_str_appendf(sql, "%s)", table->rowid_column);
}

/* Fills in a template. The caller frees the result, which is NULL after any failure. */
static char *shadow_fill_in(vs_table *table, const char *form) {
  if (!vs_ok(&table->connection->context)) return NULL;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  for (; *form; form++)
    if (*form == '$')
      shadow_expand(table, sql, *++form);
    else
      sqlite3_str_appendchar(sql, 1, *form);
  char *text = sqlite3_str_finish(sql);
  if (!text) vs_stop(&table->connection->context, VS_NO_MEMORY);
  return text;
}

/* Frees the text, which is NULL if there was no memory for it. */
static bool shadow_execute_text(vs_table *table, char *sql) {
  vs_connection *connection = table->connection;
  if (vs_ok(&connection->context))
    vs_check(connection, sql ? sqlite3_exec(connection->db, sql, NULL, NULL, NULL) : SQLITE_NOMEM,
             NULL);
  sqlite3_free(sql);
  return vs_ok(&connection->context);
}

bool vs_shadow_execute(vs_table *table, const char *form) {
  return shadow_execute_text(table, shadow_fill_in(table, form));
}

/* Whether there is a table with the name of shadow table `i`, and with a column if that is
** given. */
static bool shadow_exists(vs_table *table, size_t i, const char *column) {
  char *name = sqlite3_mprintf("%s_%s", table->name, shadow_tables[i].suffix);
  int code = name ? sqlite3_table_column_metadata(table->connection->db, table->database, name,
                                                  column, NULL, NULL, NULL, NULL, NULL)
                  : SQLITE_NOMEM;
  sqlite3_free(name);
  return code != SQLITE_ERROR && vs_check(table->connection, code, NULL);
}

bool vs_shadow_add_tables(vs_table *table) {
  for (size_t i = SHADOW_CONTENT; i <= SHADOW_LEARNT; i++)
    if (shadow_exists(table, i, NULL) && !shadow_exists(table, i, shadow_tables[i].column))
      return vs_fail(&table->connection->context,
                     "it needs the name %.100s_%s for its storage; rename the table of that name",
                     table->name, shadow_tables[i].suffix);
  return vs_shadow_execute(table,
                           "CREATE TABLE IF NOT EXISTS " SHADOW_DEFINE_CONTENT "; DELETE FROM $0;"
                           "CREATE TABLE IF NOT EXISTS " SHADOW_DEFINE_LEARNT "; DELETE FROM $1");
}

bool vs_shadow_create(vs_table *table) {
  static_assert(SHADOW_FORMAT == 2, "the row below states the format");
  int64_t last = sqlite3_last_insert_rowid(table->connection->db);
  bool created = vs_shadow_execute(
      table, "CREATE TABLE " SHADOW_DEFINE_CONTENT "; CREATE TABLE " SHADOW_DEFINE_LEARNT ";"
             "CREATE TABLE $2(id INTEGER PRIMARY KEY, format, stamp, appends, model);"
             "INSERT INTO $2 VALUES (1, 2, 0, NULL, NULL)");
  sqlite3_set_last_insert_rowid(table->connection->db, last);
  return created;
}

bool vs_shadow_rename(vs_table *table, const char *name) {
  for (size_t i = 0; i < VS_COUNT(shadow_tables); i++) {
    const char *suffix = shadow_tables[i].suffix;
    if (shadow_exists(table, i, shadow_tables[i].column))
      shadow_execute_text(table,
                          sqlite3_mprintf("ALTER TABLE \"%w\".\"%w_%s\" RENAME TO \"%w_%s\"",
                                          table->database, table->name, suffix, name, suffix));
  }
  return vs_ok(&table->connection->context);
}

bool vs_shadow_drop(vs_table *table) {
  for (size_t i = 0; i < VS_COUNT(shadow_tables); i++)
    if (shadow_exists(table, i, shadow_tables[i].column))
      shadow_execute_text(table, sqlite3_mprintf("DROP TABLE \"%w\".\"%w_%s\"", table->database,
                                                 table->name, shadow_tables[i].suffix));
  return vs_ok(&table->connection->context);
}

/* Format 1 is read again each time, since another connection may have migrated the table. */
int vs_shadow_format(vs_table *table) {
  if (table->format == SHADOW_FORMAT && table->format_rollbacks == table->module->rollbacks)
    return SHADOW_FORMAT;
  vs_context *context = &table->connection->context;
  sqlite3_stmt *state = vs_shadow_take(table, VS_SHADOW_READ_FORMAT);
  int format = vs_shadow_step(table, state) ? sqlite3_column_int(state, 0) : 0;
  vs_shadow_give_back(table, VS_SHADOW_READ_FORMAT, state);
  if (format > SHADOW_FORMAT)
    vs_fail(context,
            "this table is stored in format %d, and this release reads up to format %d; upgrade "
            "sqlite-vs",
            format, SHADOW_FORMAT);
  else if (format < 1 && vs_ok(context))
    vs_fail(context, "%.100s_state has lost its row; put one back with id 1 and format %d",
            table->name,
            shadow_exists(table, SHADOW_CONTENT, table->rowid_column) ? SHADOW_FORMAT : 1);
  table->format = vs_ok(context) ? format : 0;
  table->format_rollbacks = table->module->rollbacks;
  return table->format;
}

sqlite3_stmt *vs_shadow_take(vs_table *table, vs_shadow_query query) {
  vs_connection *connection = table->connection;
  if (!vs_ok(&connection->context)) return NULL;
  sqlite3_stmt *statement = table->idle[query];
  table->idle[query] = NULL;
  if (statement) return statement;
  char *sql = shadow_fill_in(table, shadow_queries[query]);
  /* A crafted file could put a view of this very table in a shadow table's place. */
  unsigned flags = SQLITE_PREPARE_PERSISTENT | SQLITE_PREPARE_NO_VTAB;
  if (sql)
    vs_check(connection, sqlite3_prepare_v3(connection->db, sql, -1, flags, &statement, NULL),
             NULL);
  sqlite3_free(sql);
  return statement;
}

VS_INLINE void shadow_bind(vs_table *table, sqlite3_stmt *statement, size_t column,
                           const vs_field *field, sqlite3_destructor_type lifetime) {
  int at = shadow_parameter(column), size = (int)field->size, code = SQLITE_OK;
  if (field->type == SQLITE_TEXT)
    code = sqlite3_bind_text(statement, at, field->bytes, size, lifetime);
  else if (field->type == SQLITE_INTEGER)
    code = sqlite3_bind_int64(statement, at, field->integer);
  else if (field->type == SQLITE_FLOAT)
    code = sqlite3_bind_double(statement, at, field->real);
  else if (field->type == SQLITE_BLOB)
    code = sqlite3_bind_blob(statement, at, field->bytes, size, lifetime);
  if (VS_RARELY(code != SQLITE_OK)) vs_check(table->connection, code, NULL);
}

sqlite3_stmt *vs_shadow_take_in(vs_table *table, vs_shadow_query query, const vs_field *partition) {
  sqlite3_stmt *statement = vs_shadow_take(table, query);
  for (size_t i = 0; statement && partition && i < table->partition_count; i++) {
    size_t c = table->partition_columns[i];
    vs_field value = vs_partition_value(partition[c]);
    shadow_bind(table, statement, c, &value, SQLITE_TRANSIENT);
  }
  return statement;
}

/* An idle statement has NULL for every parameter. */
void vs_shadow_give_back(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement) {
  if (!statement) return;
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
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
  if (VS_RARELY(code != SQLITE_ROW && code != SQLITE_DONE)) vs_check(table->connection, code, NULL);
  return code == SQLITE_ROW;
}

bool vs_shadow_run(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement) {
  bool had_row = vs_shadow_step(table, statement);
  vs_shadow_give_back(table, query, statement);
  return had_row;
}

bool vs_shadow_put(vs_table *table, vs_shadow_query query, int64_t rowid, const vs_field *fields) {
  sqlite3_stmt *statement = vs_shadow_take(table, query);
  if (!statement) return false;
  if (query != VS_SHADOW_APPEND) sqlite3_bind_int64(statement, 1, rowid);
  for (size_t c = 0; c < table->width; c++)
    shadow_bind(table, statement, c, &fields[c], SQLITE_STATIC);
  vs_shadow_run(table, query, statement);
  return vs_ok(&table->connection->context) &&
         (query != VS_SHADOW_INSERT || sqlite3_changes(table->connection->db));
}
