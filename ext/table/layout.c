/* From a declaration to the table's columns, and from those columns to an example. */
#include "model/bind.h"
#include "table.h"

/* Whether the text is one string in single quotes, and nothing more. */
static bool layout_is_string(const char *text) {
  if (*text != '\'') return false;
  for (text++; *text; text++)
    if (*text == '\'' && *++text != '\'') return !*text;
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

/* family=auto stands for two declarations, each with the options that its family takes. */
static bool layout_choose_families(vs_table *table, vs_declaration declaration) {
  vs_option *options = declaration.options;
  if (options[VS_OPTION_FAMILY].given == VS_GIVEN_AUTO) {
    if (options[VS_OPTION_OBJECTS].given || options[VS_OPTION_SCENE].given)
      return vs_fail(table->pool.context, "family=auto falls back on rules, which cannot describe "
                                          "objects or scenes; remove it");
    vs_declaration rules = declaration;
    rules.options[VS_OPTION_FAMILY].given = VS_GIVEN_RULES;
    rules.options[VS_OPTION_ERRORS] = rules.options[VS_OPTION_ROUGH] = (vs_option){0};
    table->fallback = vs_learner_new(&table->pool, &rules);
    if (!table->fallback) return false;
    options[VS_OPTION_FAMILY] = (vs_option){0};
    for (vs_option_name name = VS_OPTION_MAX_RULES; name < VS_OPTION_COUNT; name++)
      options[name] = (vs_option){0};
  }
  table->blank = vs_learner_new(&table->pool, &declaration);
  return table->blank != NULL;
}

static void layout_put_columns(vs_table *table, vs_buffer *text) {
  const vs_declaration *declaration = &table->blank->schema.declaration;
  vs_structure structure = table->blank->family->structure;
  if (structure != VS_ROW) {
    vs_put(text, structure == VS_SCENE ? "scene, " : "objects, ");
    table->width = 2;
    return;
  }
  for (size_t i = 0; i < declaration->entry_count; i++) {
    const char *name = declaration->entries[i].name;
    if (vs_same_name(name, "label") || vs_same_name(name, "vs_model"))
      vs_fail(table->pool.context,
              "the table has its own column named %s; leave it out of the declaration, or choose "
              "another name",
              name);
    vs_put_quoted(text, '"', name, strlen(name));
    vs_put(text, ", ");
  }
  table->width = 1 + declaration->entry_count;
}

bool vs_table_lay_out(vs_table *table, const char *const *arguments, size_t count) {
  vs_connection *connection = table->connection;
  vs_buffer text = vs_buffer_in(&table->row_pool);
  layout_put_declaration(&text, arguments, count);
  const char *bytes = vs_buffer_text(&text);
  vs_declaration declaration;
  if (!vs_ok(&connection->context) ||
      !vs_declaration_parse(&table->pool, bytes, text.size, VS_AS_TYPED, &declaration) ||
      !layout_choose_families(table, declaration))
    return false;

  /* Columns have no type, so that values stay as they are given, as vs_learn sees them. */
  text.size = 0;
  vs_put(&text, "CREATE TABLE x(label, ");
  layout_put_columns(table, &text);
  vs_put(&text, "vs_model HIDDEN)");
  table->row = VS_NEW(&table->pool, vs_value, table->width);
  bytes = vs_buffer_text(&text);
  return vs_ok(&connection->context) &&
         vs_check(connection, sqlite3_declare_vtab(connection->db, bytes), NULL);
}

bool vs_table_read_example(vs_table *table, const vs_learner *learner, vs_example *example) {
  vs_connection *connection = table->connection;
  vs_pool *scratch = &table->row_pool;
  vs_value *row = table->row;
  const size_t count = table->width - 1;
  if (scratch->used) vs_pool_reset(scratch);
  int positive = vs_read_label(&connection->context, row++);
  if (positive < 0 || !vs_ok(&connection->context)) return false;
  *example = (vs_example){{row, count}, positive, VS_WEIGHT_ONE};

  vs_structure structure = learner->family->structure;
  if (structure == VS_OBJECT_SET && !vs_packed_structure(row))
    return vs_fail(&connection->context,
                   "the column objects takes all of an example's objects; make it with vs_objects");
  return vs_bind_example(learner, example->instance, scratch, example);
}
