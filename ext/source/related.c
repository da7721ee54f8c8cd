#include "source/related.h"

#include "source/catalog.h"

/* The names are qualified, or SQLite would take one that it does not know for a string. */
static char *related_select(const char *from, const vs_related_table *table) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  for (size_t f = 0; f < table->field_count; f++)
    sqlite3_str_appendf(sql, "%s \"%w\".\"%w\"", f ? "," : "SELECT", table->name,
                        table->fields[f].name);
  sqlite3_str_appendf(sql, " FROM %s AS \"%w\"", from, table->name);
  return sqlite3_str_finish(sql);
}

/* Whether a row repeats the header, as where files were joined end to end. Its first field is a
** key. */
static bool related_is_header(const vs_related_table *table, const vs_value *row) {
  for (size_t f = 0; f < table->field_count; f++)
    if (!vs_spells_name(&row[f], table->fields[f].name)) return false;
  return true;
}

bool vs_related_load(vs_source *source, const char *from, vs_related_table *table) {
  vs_context *context = source->pool->context;
  const size_t width = table->field_count;
  const char *sql = vs_source_keep_text(source, related_select(from, table));
  vs_value *row = VS_NEW(source->pool, vs_value, width);
  sqlite3_stmt *statement = NULL;
  if (!vs_ok(context) || !vs_examples_begin(source->pool, width, false, &table->rows)) return false;
  int code = sqlite3_prepare_v2(source->connection->db, sql, -1, &statement, NULL);
  if (code == SQLITE_ERROR)
    vs_fail(context,
            "cannot read the related table %.100s (%.300s); put it beside the source, with the "
            "columns that the model was learnt from",
            table->name, sqlite3_errmsg(source->connection->db));
  vs_check(source->connection, code, NULL);
  while (vs_source_step(source, statement)) {
    for (size_t f = 0; f < width; f++) {
      vs_field field = vs_field_from_sql(context, sqlite3_column_value(statement, (int)f));
      if (table->fields[f].is_key)
        row[f] = vs_field_verbatim(field);
      else
        vs_read_field(context, field, &row[f]);
    }
    if (width < 2 || row->type != VS_TEXT || !related_is_header(table, row))
      vs_examples_add(&table->rows, &(vs_example){{row, width}});
  }
  sqlite3_finalize(statement);
  return vs_ok(context);
}

bool vs_example_reader_open(vs_source *source, const vs_related_table *examples,
                            vs_example_reader *reader) {
  *reader = (vs_example_reader){examples, VS_NEW(source->pool, size_t, examples->field_count),
                                VS_NEW(source->pool, vs_value, examples->field_count)};
  source->stored = VS_NEW(source->pool, vs_value, source->header.width);
  for (size_t f = 0; f < examples->field_count && vs_ok(source->pool->context); f++) {
    const vs_related_field *field = &examples->fields[f];
    reader->places[f] = vs_source_require(source, field->name,
                                          field->is_key ? "which links it to a related table"
                                                        : "which as_of names");
    if (reader->places[f] != SIZE_MAX) source->needed[reader->places[f]] = true;
  }
  return vs_ok(source->pool->context);
}

vs_value *vs_example_reader_row(const vs_example_reader *reader, const vs_source *source) {
  for (size_t f = 0; f < reader->examples->field_count; f++)
    reader->row[f] =
        (reader->examples->fields[f].is_key ? source->stored : source->row)[reader->places[f]];
  return reader->row;
}

static bool related_exists(vs_source *source, const char *schema, const char *table) {
  sqlite3_stmt *found = vs_source_prepare(
      source,
      sqlite3_mprintf("SELECT 1 FROM pragma_table_list(%Q) WHERE schema = %Q COLLATE NOCASE", table,
                      schema));
  bool exists = vs_source_step(source, found);
  sqlite3_finalize(found);
  return exists;
}

/* What follows FROM for a table of a model. From main it is found as exported SQL finds it. */
static const char *related_from(vs_source *source, const char *home,
                                const vs_related_table *table) {
  bool at_home = home && (table->schema || !vs_same_name(home, "main")) &&
                 related_exists(source, home, table->name);
  const char *schema = at_home ? home : table->schema;
  return vs_source_keep_text(source, schema ? sqlite3_mprintf("\"%w\".\"%w\"", schema, table->name)
                                            : sqlite3_mprintf("\"%w\"", table->name));
}

bool vs_related_reader_open(vs_source *source, const vs_schema *schema, const bool *tested,
                            vs_related_reader *reader) {
  vs_pool *pool = reader->database.pool = source->pool;
  size_t room = schema->width - vs_input_count(schema);
  vs_column *features = VS_NEW(pool, vs_column, room);
  reader->features = VS_NEW(pool, size_t, room);
  reader->values = VS_NEW(pool, vs_value, room);
  for (size_t f = 0; f < schema->width && vs_ok(pool->context); f++) {
    const vs_related *related = vs_related_of(&schema->columns[f]);
    if (!related || !tested[f]) continue;
    vs_database_need(&reader->database, related);
    features[reader->count] = schema->columns[f];
    reader->features[reader->count++] = f;
  }
  const char *home, *name;
  if (!reader->count || !vs_ok(pool->context) || !vs_source_home(source, &home, &name) ||
      !vs_example_reader_open(source, &reader->database.examples, &reader->reader))
    return vs_ok(pool->context);
  for (vs_related_table *table = reader->database.tables; table; table = table->next)
    if (!vs_related_load(source, related_from(source, home, table), table)) return false;
  reader->plan = vs_related_plan_new(pool, &reader->database, features, reader->count);
  return reader->plan != NULL;
}

bool vs_related_reader_fill(vs_related_reader *reader, const vs_source *source, vs_value *row) {
  if (!vs_related_compute(reader->plan, vs_example_reader_row(&reader->reader, source),
                          reader->values))
    return false;
  for (size_t i = 0; i < reader->count; i++) row[reader->features[i]] = reader->values[i];
  return true;
}
