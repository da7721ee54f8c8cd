/* Reading a source: all its rows, or those of one id. */
#include "source/source.h"

#include "language/literal.h"
#include "language/numeral.h"
#include "render/text/json.h"
#include "source/index.h"

/* A join looks up one id after another. If this many had to scan, the rest use a copy in memory. */
#define SOURCE_SCANS_BEFORE_INDEX 2

static char *source_select(const vs_source *source) {
  /* With fewer columns SQLite might scan an index instead, and so change the positions. */
  if (!source->id_sql) return sqlite3_mprintf("SELECT * FROM %s", source->from);
  const char *id = source->id_sql;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "SELECT ");
  for (size_t i = 0; i < source->reading_count; i++)
    sqlite3_str_appendf(sql, "\"%w\", ", source->header.names[source->reading[i]]);
  sqlite3_str_appendf(sql, "%s FROM %s", id, source->from);
  /* ?1 is the id unless it is a number, ?2 is the id as a number, and ?3 lets a number search the
  ** text. Each case starts with a test that can use an index of any collation. */
  if (source->looks_up && source->has_rowid)
    sqlite3_str_appendf(sql, " WHERE %s = ?2", id);
  else if (source->looks_up)
    sqlite3_str_appendf(sql,
                        " WHERE %s = ?1 AND %s = ?1 COLLATE BINARY"
                        " OR %s = ?2 AND typeof(%s) <> 'text'"
                        " OR %s >= ?3 AND %s = CAST(?2 AS NUMERIC)",
                        id, id, id, id, id, id);
  else if (source->has_rowid) /* so that inserting the results into the same table ends */
    sqlite3_str_appendf(sql, " WHERE %s <= (SELECT max(%s) FROM %s)", id, id, source->from);
  return sqlite3_str_finish(sql);
}

static bool source_bind(vs_source *source, sqlite3_value *id) {
  sqlite3_stmt *statement = source->statement;
  vs_value number = vs_source_numeric_id(source->connection, id);
  int64_t integer;
  sqlite3_clear_bindings(statement);
  if (vs_value_integer(&number, &integer))
    sqlite3_bind_int64(statement, 2, integer);
  else if (number.type == VS_NUMBER)
    sqlite3_bind_double(statement, 2, number.number);
  if (source->has_rowid) return true;
  if (number.type == VS_NUMBER && sqlite3_value_type(id) != SQLITE_TEXT)
    return vs_check(source->connection, sqlite3_bind_text(statement, 3, "", 0, SQLITE_STATIC),
                    NULL);
  return vs_check(source->connection, sqlite3_bind_value(statement, 1, id), NULL);
}

static bool source_restart(vs_source *source, sqlite3_value *id) {
  bool looks_up = id && source->id_sql;
  if (source->looks_up != looks_up) vs_source_close(source);
  source->looks_up = looks_up;
  source->position = source->sought = 0;
  source->indexed = false;
  if (source->statement) {
    sqlite3_reset(source->statement);
  } else {
    source->reading_count = 0;
    for (size_t c = 0; c < source->header.width; c++)
      if (source->needed[c]) source->reading[source->reading_count++] = c;
    source->statement = vs_source_prepare(source, source_select(source));
    if (!source->statement) return false;
  }
  if (!id) return true;
  if (looks_up) return source_bind(source, id);
  vs_value position = vs_source_numeric_id(source->connection, id);
  if (!vs_value_integer(&position, &source->sought) || !source->sought) source->sought = -1;
  return vs_ok(source->pool->context);
}

/* Whether the last look-up ran more of SQLite's instructions than a search of an index does. */
static bool source_scanned(const vs_source *source) {
  if (!source->statement || !(source->looks_up || source->sought)) return false;
  return sqlite3_stmt_status(source->statement, SQLITE_STMTSTATUS_VM_STEP, true) >
         500 + 4 * (int)source->header.width;
}

bool vs_source_seek(vs_source *source, sqlite3_value *id) {
  if (id && !source->index) {
    if (source->statement) sqlite3_reset(source->statement);
    source->scans += source_scanned(source);
    if (source->scans >= SOURCE_SCANS_BEFORE_INDEX && source_restart(source, NULL))
      source->index = vs_source_index_build(source);
  }
  if (!id || !source->index) return vs_ok(source->pool->context) && source_restart(source, id);
  source->indexed = true;
  return vs_source_index_seek(source->index, source, id);
}

void vs_source_read_id(vs_connection *connection, sqlite3_value *from, vs_value *id) {
  if (sqlite3_value_type(from) != SQLITE_TEXT) {
    vs_read_sql(connection, from, id);
    return;
  }
  const char *text = (const char *)sqlite3_value_text(from);
  if (!text) vs_stop(&connection->context, VS_NO_MEMORY);
  *id = text ? vs_text(text, (size_t)sqlite3_value_bytes(from)) : vs_missing();
}

vs_value vs_source_numeric_id(vs_connection *connection, sqlite3_value *from) {
  vs_value id;
  vs_source_read_id(connection, from, &id);
  if (id.type != VS_TEXT) return id;
  /* Unlike a value, an id may have leading zeros. */
  vs_value digits = vs_trimmed(id), number;
  bool negative = digits.size && digits.text[0] == '-';
  size_t at = negative || (digits.size && digits.text[0] == '+'), zeros = 0;
  for (; at + 1 < digits.size && digits.text[at] == '0' && vs_is_digit(digits.text[at + 1]); at++)
    zeros++;
  if (!zeros) at = 0;
  if (!vs_read_numeral(&connection->context, digits.text + at, digits.size - at, NULL, &number))
    return id;
  if (!zeros || !negative) return number;
  int64_t integer;
  return vs_value_integer(&number, &integer) ? vs_integer(-integer) : vs_real(-number.number);
}

bool vs_source_next(vs_source *source) {
  if (source->indexed) return vs_source_index_next(source->index, source);
  vs_connection *connection = source->connection;
  sqlite3_stmt *statement = source->statement;
  if (source->sought && source->position >= source->sought) return false;
  do {
    if (!vs_source_step(source, statement)) return false;
  } while (++source->position < source->sought);

  /* The caller's statement holds the connection's mutex, so these values are safe to read. */
  const size_t count = source->reading_count;
  for (size_t i = 0; i < count; i++) {
    size_t c = source->reading[i];
    vs_read_sql(connection, sqlite3_column_value(statement, (int)(source->id_sql ? i : c)),
                &source->row[c]);
  }
  if (source->id_sql)
    vs_source_read_id(connection, sqlite3_column_value(statement, (int)count), &source->id);
  else
    source->id = vs_integer(source->position);
  return vs_ok(&connection->context);
}

bool vs_source_keep(vs_source *source) {
  size_t count = source->reading_count;
  if (!source->packed) {
    source->packed = VS_NEW(source->pool, vs_value, count + 1);
    if (!source->packed || !vs_examples_begin(source->pool, count + 1, false, &source->kept))
      return false;
  }
  for (size_t i = 0; i < count; i++) source->packed[i] = source->row[source->reading[i]];
  source->packed[count] = source->id;
  return vs_examples_add(&source->kept, &(vs_example){{source->packed, count + 1}});
}

void vs_source_recall(vs_source *source, size_t kept) {
  size_t count = source->reading_count;
  vs_examples_get(&source->kept, kept, source->packed);
  for (size_t i = 0; i < count; i++) source->row[source->reading[i]] = source->packed[i];
  source->id = source->packed[count];
}

void vs_source_result_row(const vs_source *source, vs_pool *scratch, sqlite3_context *result) {
  vs_buffer text = vs_buffer_in(scratch);
  vs_put(&text, "{");
  for (size_t i = 0; i < source->reading_count; i++) {
    vs_json_next(&text, source->header.names[source->reading[i]]);
    vs_json_value(&text, &source->row[source->reading[i]]);
  }
  vs_put(&text, "}");
  vs_result_text(result, &text);
}

bool vs_source_blame_row(vs_source *source) {
  vs_context *context = source->pool->context;
  if (context->code != VS_ERROR) return false;
  char message[sizeof context->message];
  memcpy(message, context->message, sizeof message);
  context->code = VS_OK;
  return vs_fail(context, "%s (row %s)", message, vs_quote(context, &source->id).text);
}
