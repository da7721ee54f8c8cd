/* From a declaration to the table's columns, and from those columns to an example. */
#include "model/bind.h"
#include "table.h"

/* Whether the text is one string in single quotes, and nothing more. */
static bool layout_is_string(const char *text) {
  if (*text != '\'') return false;
  for (text++; *text; text += *text == '\'' ? 2 : 1)
    if (*text == '\'' && text[1] != '\'') return !text[1];
  return false;
}

/* SQLite has split a bare declaration at its commas. */
static void layout_put_declaration(vs_buffer *text, const char *const *arguments, size_t count) {
  if (count == 1 && layout_is_string(arguments[0])) {
    for (const char *at = arguments[0] + 1; at[1]; at += *at == '\'' ? 2 : 1)
      vs_put_byte(text, (unsigned char)*at);
    return;
  }
  for (size_t i = 0; i < count; i++) vs_putf(text, "%s%s", i ? ", " : "", arguments[i]);
}

bool vs_table_candidates(vs_pool *pool, vs_declaration *declaration, vs_candidates *candidates) {
  vs_column *kept = VS_NEW(pool, vs_column, declaration->entry_count);
  if (!kept) return false;
  size_t count = 0;
  for (size_t i = 0; i < declaration->entry_count; i++)
    if (!declaration->entries[i].partitions) kept[count++] = declaration->entries[i];
  if (declaration->entry_count - count > VS_MAX_PARTITION_COLUMNS)
    return vs_fail(pool->context,
                   "there are more than %d partition columns, the limit; join some into one",
                   VS_MAX_PARTITION_COLUMNS);
  declaration->entries = kept;
  declaration->entry_count = count;
  if (!vs_declaration_complete(pool, declaration)) return false;
  *candidates = (vs_candidates){.first = *declaration};
  return declaration->options[VS_OPTION_FAMILY].given != VS_GIVEN_AUTO ||
         vs_fit_candidates(pool->context, declaration, candidates);
}

static bool layout_has_column(const vs_table *table, const char *name) {
  for (size_t c = 0; c < table->width; c++)
    if (vs_same_name(table->columns[c], name)) return true;
  return false;
}

/* A name for a column of the table's own making, which gives way to the declared ones. */
static const char *layout_unused_name(vs_table *table, const char *wanted) {
  vs_buffer name = vs_buffer_in(&table->pool);
  vs_put(&name, wanted);
  while (vs_ok(table->pool.context) && layout_has_column(table, vs_buffer_text(&name)))
    vs_put(&name, "_");
  return vs_buffer_text(&name);
}

/* Objects and scenes are one value, whatever their attributes. */
static bool layout_name_columns(vs_table *table, const vs_declaration *declared) {
  vs_structure structure = table->blank->family->structure;
  const char *packed = structure == VS_SCENE ? "scene" : "objects";
  table->columns = VS_NEW(&table->pool, const char *, declared->entry_count + 2);
  if (!table->columns) return false;
  table->columns[table->width++] = "label";
  for (size_t i = 0; i < declared->entry_count; i++) {
    const vs_column *entry = &declared->entries[i];
    if (structure != VS_ROW && !entry->partitions) continue;
    if (vs_same_name(entry->name, "label") || vs_same_name(entry->name, "vs_model") ||
        (structure != VS_ROW && vs_same_name(entry->name, packed)))
      return vs_fail(table->pool.context,
                     "the table has its own column named %s; leave it out of the declaration, or "
                     "choose another name",
                     entry->name);
    if (entry->partitions) table->partition_columns[table->partition_count++] = table->width;
    table->columns[table->width++] = entry->name;
  }
  if (structure != VS_ROW) table->columns[table->width++] = packed;
  table->rowid_column = layout_unused_name(table, "vs_rowid");
  return true;
}

/* Columns have no type, so that values stay as they are given, as vs_learn sees them. The first
** hidden one holds nothing; vs_table_column() says what it is for. */
static bool layout_declare(vs_table *table) {
  vs_connection *connection = table->connection;
  vs_buffer sql = vs_buffer_in(&table->row_pool);
  vs_put(&sql, "CREATE TABLE x(");
  for (size_t c = 0; c < table->width; c++) {
    vs_put_quoted(&sql, '"', table->columns[c], strlen(table->columns[c]));
    vs_put(&sql, ", ");
  }
  vs_putf(&sql, "%s HIDDEN, vs_model HIDDEN)", layout_unused_name(table, "vs_internal"));
  const char *text = vs_buffer_text(&sql);
  return vs_ok(&connection->context) &&
         vs_check(connection, sqlite3_declare_vtab(connection->db, text), NULL);
}

bool vs_table_lay_out(vs_table *table, const char *const *arguments, size_t count) {
  vs_pool *pool = &table->pool;
  vs_buffer text = vs_buffer_in(&table->row_pool);
  layout_put_declaration(&text, arguments, count);
  const char *bytes = vs_buffer_text(&text);
  vs_declaration declared;
  if (!vs_ok(pool->context) ||
      !vs_declaration_parse(pool, bytes, text.size, VS_AS_TABLE, &declared))
    return false;
  table->declaration = declared;
  if (!vs_table_candidates(pool, &table->declaration, &table->candidates)) return false;
  /* What is wrong with the rules' declaration is said now, and not when the rows first need it. */
  if (table->candidates.undecided && !vs_learner_new(&table->row_pool, &table->candidates.rules))
    return false;
  table->blank = vs_learner_new(pool, &table->candidates.first);
  if (!table->blank || !layout_name_columns(table, &declared)) return false;
  table->fields = VS_NEW(pool, vs_field, table->width);
  table->row = VS_NEW(pool, vs_value, table->width);
  return layout_declare(table);
}

/* Reads a row's label, and gives the values of its other columns as vs_learn would get them. */
static bool layout_read(vs_table *table, const vs_field *fields, vs_example *example) {
  vs_context *context = &table->connection->context;
  if (table->row_pool.used) vs_pool_reset(&table->row_pool);
  size_t count = 0;
  for (size_t c = 0, passed = 0; c < table->width; c++)
    if (passed < table->partition_count && c == table->partition_columns[passed])
      passed++;
    else
      vs_read_field(context, fields[c], &table->row[count++]);
  int positive = vs_learner_read_label(table->blank, table->row);
  if (positive < 0 || !vs_ok(context)) return false;
  table->row[0] = vs_field_verbatim(fields[0]);
  *example = (vs_example){{table->row + 1, count - 1}, positive, VS_WEIGHT_ONE, table->row};
  return table->blank->family->structure != VS_OBJECT_SET || vs_packed_structure(table->row + 1) ||
         vs_fail(context,
                 "the column objects takes all of an example's objects; make it with vs_objects");
}

bool vs_table_read_raw(vs_table *table, const vs_field *fields, vs_example *example) {
  return layout_read(table, fields, example) &&
         vs_bind_raw_example(table->blank, example->instance, &table->row_pool, example);
}

bool vs_table_read_example(vs_table *table, const vs_field *fields, vs_example *example) {
  return layout_read(table, fields, example) &&
         vs_bind_example(table->blank, example->instance, &table->row_pool, example);
}
