#include "source/source.h"

#include "language/literal.h"

/* How far down a header may be found that was imported as a row. */
#define SOURCE_TITLE_ROWS 20

const char *vs_source_keep_text(vs_source *source, char *text) {
  const char *kept = text ? vs_copy(source->pool, text, strlen(text)) : NULL;
  if (!text) vs_stop(source->pool->context, VS_NO_MEMORY);
  sqlite3_free(text);
  return kept;
}

sqlite3_stmt *vs_source_prepare(vs_source *source, char *sql) {
  sqlite3_stmt *statement = NULL;
  if (!sql) vs_stop(source->pool->context, VS_NO_MEMORY);
  if (vs_ok(source->pool->context))
    vs_check(source->connection,
             sqlite3_prepare_v2(source->connection->db, sql, -1, &statement, NULL),
             "cannot read the source");
  sqlite3_free(sql);
  return statement;
}

bool vs_source_step(vs_source *source, sqlite3_stmt *statement) {
  vs_connection *connection = source->connection;
  if (connection->source_depth >= VS_MAX_SOURCE_DEPTH)
    vs_fail(&connection->context,
            "sources are read within each other more than %d deep; check for one that reads itself",
            VS_MAX_SOURCE_DEPTH);
  if (!vs_ok(&connection->context)) return false;
  connection->source_depth++;
  int code = sqlite3_step(statement);
  connection->source_depth--;
  if (code != SQLITE_ROW) vs_check(connection, code, NULL);
  return code == SQLITE_ROW;
}

/* Prepares the source as what follows FROM, and returns whether SQLite knows it. An error that is
** about more than the text fails the context. */
static bool source_try(vs_source *source, char *from) {
  source->from = vs_source_keep_text(source, from);
  const char *sql =
      vs_source_keep_text(source, sqlite3_mprintf("SELECT * FROM %s AS vs_source", source->from));
  const char *rest;
  if (!vs_ok(source->pool->context)) return false;
  int code = sqlite3_prepare_v2(source->connection->db, sql, -1, &source->statement, &rest);
  if (code == SQLITE_ERROR || !vs_check(source->connection, code, "cannot read the source"))
    return false;
  return !*rest ||
         vs_fail(source->pool->context, "the source holds several statements; pass one SELECT");
}

static bool source_try_table(vs_source *source, const char *schema, const char *table) {
  source->schema = schema;
  source->table = table;
  return source_try(source, schema ? sqlite3_mprintf("\"%w\".\"%w\"", schema, table)
                                   : sqlite3_mprintf("\"%w\"", table));
}

/* Copies one part of a qualified name, without its quotes, and returns where it ends, or NULL. */
static const char *source_name_part(const char *at, char *part) {
  while (vs_is_space(*at)) at++;
  char closing = (char)(*at == '[' ? ']' : *at == '"' || *at == '`' || *at == '\'' ? *at : 0);
  if (closing) {
    for (at++; *at != closing || (closing != ']' && at[1] == closing); *part++ = *at++) {
      if (!*at) return NULL;
      at += *at == closing;
    }
    at++;
  }
  while (!closing && *at && *at != '.' && !vs_is_space(*at)) *part++ = *at++;
  while (vs_is_space(*at)) at++;
  return at;
}

/* Reads text as table or schema.table, quoted as in SQL. `*schema` is NULL if it has none. */
static bool source_split_name(vs_pool *pool, const char *text, char **schema, char **table) {
  size_t size = strlen(text) + 1;
  *schema = NULL;
  *table = vs_new(pool, 2, size);
  const char *end = *table ? source_name_part(text, *table) : NULL;
  if (end && *end == '.') {
    *schema = *table;
    *table += size;
    end = source_name_part(end + 1, *table);
  }
  return end && !*end;
}

/* A name as it stands comes first, so that a table may be called a.b or even select 1. */
static bool source_resolve(vs_source *source, const char *text) {
  vs_context *context = source->pool->context;
  if (source_try_table(source, NULL, text)) return true;
  char *schema, *table;
  bool named = vs_ok(context) && source_split_name(source->pool, text, &schema, &table);
  if (!vs_ok(context)) return false;
  size_t size = strlen(text);
  while (size && (vs_is_space(text[size - 1]) || text[size - 1] == ';')) size--;
  /* As a subquery, nothing but a SELECT parses. The line break ends a comment. */
  if (!named && source_try(source, sqlite3_mprintf("(%.*s\n)", (int)size, text))) {
    source->table = NULL;
    return true;
  }
  if (named && source_try_table(source, schema, table)) return true;
  return vs_fail(context,
                 "cannot read the source (%.300s); pass the name of a table or view, or one "
                 "read-only SELECT",
                 sqlite3_errmsg(source->connection->db));
}

/* Under PRAGMA full_column_names, SQLite puts the alias before each name, and a query's own tables
** after that. */
static void source_name_column(vs_source *source, size_t column, const char *name) {
  static const char alias[] = "vs_source.";
  bool full = !strncmp(name, alias, strlen(alias));
  const char *own = full ? name + strlen(alias) : name;
  const char *shown = full && !source->table ? strrchr(name, '.') + 1 : own;
  source->header.names[column] = vs_copy(source->pool, shown, strlen(shown));
  source->column_sql[column] = vs_source_keep_text(source, sqlite3_mprintf("\"%w\"", own));
}

static bool source_read_header(vs_source *source) {
  if (sqlite3_bind_parameter_count(source->statement))
    return vs_fail(source->pool->context, "the source has parameters, which nothing binds; write "
                                          "their values into it, with quote()");
  size_t width = source->header.width = (size_t)sqlite3_column_count(source->statement);
  source->header.names = VS_NEW(source->pool, const char *, width);
  source->column_sql = VS_NEW(source->pool, const char *, width);
  source->needed = VS_NEW(source->pool, bool, width);
  source->row = VS_NEW(source->pool, vs_value, width);
  source->reading = VS_NEW(source->pool, size_t, width);
  for (size_t c = 0; c < width && vs_ok(source->pool->context); c++) {
    const char *name = sqlite3_column_name(source->statement, (int)c);
    if (!name) return vs_stop(source->pool->context, VS_NO_MEMORY);
    source_name_column(source, c, name);
    source->row[c] = vs_missing();
  }
  return vs_ok(source->pool->context);
}

/* Whether the source is a table with that column, and whether it is part of the primary key. */
static bool source_has_column(vs_source *source, const char *name, bool *primary) {
  int flag = 0, code = SQLITE_ERROR;
  if (source->table && vs_ok(source->pool->context))
    code = sqlite3_table_column_metadata(source->connection->db, source->schema, source->table,
                                         name, NULL, NULL, NULL, &flag, NULL);
  *primary = code == SQLITE_OK && flag;
  return code != SQLITE_ERROR && vs_check(source->connection, code, NULL);
}

static void source_choose_id(vs_source *source) {
  static const char *const aliases[] = {"rowid", "_rowid_", "oid"};
  const vs_header *header = &source->header;
  bool primary;
  for (size_t i = 0; i < VS_COUNT(aliases) && !source->id_is_rowid; i++) {
    source->id_is_rowid = vs_header_find(header, aliases[i]) == SIZE_MAX &&
                          source_has_column(source, aliases[i], &primary);
    if (source->id_is_rowid) source->id_sql = aliases[i];
  }
  if (source->id_is_rowid) return;
  vs_buffer list = vs_buffer_in(source->pool);
  size_t parts = 0, column = vs_header_find(header, "id");
  for (size_t c = 0; c < header->width && source_has_column(source, header->names[c], &primary);
       c++) {
    if (!primary) continue;
    /* JSON cannot hold a blob. */
    const char *sql = source->column_sql[column = c];
    vs_putf(&list, "%siif(typeof(%s) = 'blob', quote(%s), %s)", parts++ ? ", " : "", sql, sql, sql);
  }
  if (parts > 1)
    source->id_sql =
        vs_source_keep_text(source, sqlite3_mprintf("json_array(%s)", vs_buffer_text(&list)));
  else if (column != SIZE_MAX)
    source->id_sql = source->column_sql[column];
}

bool vs_source_open(vs_connection *connection, vs_pool *pool, sqlite3_value *text,
                    sqlite3_value *key, vs_source *source) {
  *source = (vs_source){.connection = connection, .pool = pool};
  const char *given = vs_read_sql_string(connection, text, "the source");
  if (given) given = vs_copy(pool, given, strlen(given));
  if (!given || !source_resolve(source, given) || !source_read_header(source)) return false;
  vs_source_close(source);
  if (!key || sqlite3_value_type(key) == SQLITE_NULL) {
    source_choose_id(source);
    return vs_ok(pool->context);
  }
  const char *name = vs_read_sql_string(connection, key, "the key column");
  if (!name) return false;
  if (vs_same_name(name, "rowid") && vs_header_find(&source->header, name) == SIZE_MAX)
    source_choose_id(source);
  if (source->id_is_rowid) return true;
  size_t c = vs_source_require(source, name, "which is given as the key");
  if (c != SIZE_MAX) source->id_sql = source->column_sql[c];
  return vs_ok(pool->context);
}

void vs_source_close(vs_source *source) {
  sqlite3_finalize(source->statement);
  source->statement = NULL;
}

size_t vs_source_require(vs_source *source, const char *name, const char *role) {
  size_t column = vs_header_find(&source->header, name), width = source->header.width, count = 0;
  if (column != SIZE_MAX) return column;
  vs_value *rows = VS_NEW(source->pool, vs_value, SOURCE_TITLE_ROWS * width);
  memset(source->needed, true, width);
  vs_source_seek(source, NULL);
  for (; rows && count < SOURCE_TITLE_ROWS && vs_source_next(source); count++)
    for (size_t c = 0; c < width; c++)
      rows[count * width + c] = vs_value_keep(source->pool, source->row[c]);
  vs_header_refuse(source->pool, &source->header, name, role, rows, count);
  return SIZE_MAX;
}

size_t vs_source_need(vs_source *source, const char *name, const char *role) {
  size_t place =
      role ? vs_source_require(source, name, role) : vs_header_find(&source->header, name);
  if (place != SIZE_MAX) source->needed[place] = true;
  return place;
}

/* A compound takes its collations from its first part, even if that has no rows. So this finds
** them through views and queries too. */
static sqlite3_stmt *source_prepare_collations(vs_source *source) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  for (size_t c = 0; c < source->header.width; c++)
    sqlite3_str_appendf(sql, "%s c%d = 'A'", c ? "," : "SELECT", (int)c);
  for (size_t c = 0; c < source->header.width; c++)
    sqlite3_str_appendf(sql, "%s %s AS c%d", c ? "," : " FROM (SELECT", source->column_sql[c],
                        (int)c);
  sqlite3_str_appendf(sql, " FROM %s WHERE 0 UNION ALL SELECT 'a'", source->from);
  for (size_t c = 1; c < source->header.width; c++) sqlite3_str_appendall(sql, ", 'a'");
  sqlite3_str_appendall(sql, " LIMIT 1 OFFSET 0)");
  return vs_source_prepare(source, sqlite3_str_finish(sql));
}

vs_hints *vs_source_hints(vs_source *source) {
  size_t width = source->header.width, parts = 0;
  vs_hints *hints = VS_NEW(source->pool, vs_hints, width);
  sqlite3_stmt *collations = source_prepare_collations(source);
  bool known = vs_source_step(source, collations);
  for (size_t c = 0; hints && known && c < width; c++) {
    hints[c].nocase = sqlite3_column_int(collations, (int)c);
    source_has_column(source, source->header.names[c], &hints[c].primary);
    parts += hints[c].primary;
  }
  sqlite3_finalize(collations);
  /* One part of a key may well be shared by many rows. */
  for (size_t c = 0; parts > 1 && c < width; c++) hints[c].primary = false;
  return vs_ok(source->pool->context) ? hints : NULL;
}

static char *source_select(const vs_source *source) {
  /* With fewer columns SQLite might scan an index instead, and so change the positions. */
  if (!source->id_sql) return sqlite3_mprintf("SELECT * FROM %s", source->from);
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "SELECT ");
  for (size_t i = 0; i < source->reading_count; i++)
    sqlite3_str_appendf(sql, "%s, ", source->column_sql[source->reading[i]]);
  sqlite3_str_appendf(sql, "%s FROM %s", source->id_sql, source->from);
  if (source->where) sqlite3_str_appendf(sql, " WHERE %s", source->where);
  return sqlite3_str_finish(sql);
}

bool vs_source_seek(vs_source *source, const char *where) {
  if (source->where != where) vs_source_close(source);
  source->where = where;
  source->position = 0;
  if (source->statement) {
    sqlite3_reset(source->statement);
    return vs_ok(source->pool->context);
  }
  source->reading_count = 0;
  for (size_t c = 0; c < source->header.width; c++)
    if (source->needed[c]) source->reading[source->reading_count++] = c;
  source->statement = vs_source_prepare(source, source_select(source));
  return source->statement != NULL;
}

/* The caller's statement holds the connection's mutex, so the value is safe to read. */
VS_INLINE vs_field source_field_at(const vs_source *source, size_t place) {
  return vs_field_from_sql(&source->connection->context,
                           sqlite3_column_value(source->statement, (int)place));
}

vs_field vs_source_field(const vs_source *source, size_t nth) {
  return source_field_at(source, source->id_sql ? nth : source->reading[nth]);
}

bool vs_source_next(vs_source *source) {
  vs_context *context = &source->connection->context;
  if (!vs_source_step(source, source->statement)) return false;
  const size_t count = source->reading_count;
  for (size_t i = 0; i < count; i++) {
    size_t c = source->reading[i];
    vs_read_field(context, source_field_at(source, source->id_sql ? i : c), &source->row[c]);
  }
  for (size_t i = 0; VS_RARELY(source->stored) && i < count; i++)
    source->stored[source->reading[i]] = vs_field_verbatim(vs_source_field(source, i));
  source->position++;
  source->id = source->id_sql ? vs_field_verbatim(source_field_at(source, count))
                              : vs_integer(source->position);
  return vs_ok(context);
}

bool vs_source_blame_row(vs_source *source) {
  vs_context *context = source->pool->context;
  return !vs_ok(context) &&
         vs_add_to_error(context, " (row %s)", vs_quote(context, &source->id).text);
}
