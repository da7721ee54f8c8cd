#include "source/catalog.h"

static const char *catalog_text(vs_source *source, sqlite3_stmt *statement, int column) {
  vs_field field =
      vs_field_from_sql(source->pool->context, sqlite3_column_value(statement, column));
  return field.type == SQLITE_TEXT ? vs_copy(source->pool, field.bytes, field.size) : NULL;
}

/* The first column of the first row, which must be text, or NULL. Frees the SQL. */
static const char *catalog_ask(vs_source *source, char *sql) {
  sqlite3_stmt *statement = vs_source_prepare(source, sql);
  const char *text = vs_source_step(source, statement) ? catalog_text(source, statement, 0) : NULL;
  sqlite3_finalize(statement);
  return text;
}

static size_t catalog_count_shared(vs_source *source, const char *schema, const char *table) {
  size_t shared = 0;
  for (size_t c = 0; c < source->header.width && vs_work(source->pool->context, 500); c++) {
    int code = sqlite3_table_column_metadata(source->connection->db, schema, table,
                                             source->header.names[c], NULL, NULL, NULL, NULL, NULL);
    shared += code != SQLITE_ERROR && vs_check(source->connection, code, NULL);
  }
  return shared;
}

/* The program of a query shows the b-trees that it opens, through any depth of views. Column
** metadata would say the same, but many builds of SQLite leave it out. */
bool vs_source_home(vs_source *source, const char **schema, const char **name) {
  enum { OPCODE = 1, ROOT_PAGE = 3, DATABASE };
  sqlite3_stmt *program =
      vs_source_prepare(source, sqlite3_mprintf("EXPLAIN SELECT * FROM %s", source->from));
  size_t most = 0;
  *schema = *name = NULL;
  while (vs_source_step(source, program)) {
    const char *opcode = (const char *)sqlite3_column_text(program, OPCODE);
    if (!opcode) vs_stop(source->pool->context, VS_NO_MEMORY);
    if (!opcode || strcmp(opcode, "OpenRead") != 0) continue;
    const char *database =
        sqlite3_db_name(source->connection->db, sqlite3_column_int(program, DATABASE));
    const char *table = catalog_ask(
        source, sqlite3_mprintf("SELECT tbl_name FROM \"%w\".sqlite_master WHERE rootpage = %lld",
                                database, sqlite3_column_int64(program, ROOT_PAGE)));
    size_t shared = table ? catalog_count_shared(source, database, table) : 0;
    if (shared <= most) continue;
    most = shared;
    *schema = vs_copy(source->pool, database, strlen(database));
    *name = table;
  }
  sqlite3_finalize(program);
  return vs_ok(source->pool->context);
}

static size_t catalog_find(const vs_catalog *catalog, const char *name) {
  for (size_t t = 0; t < catalog->table_count; t++)
    if (vs_same_name(catalog->tables[t].name, name)) return t;
  return SIZE_MAX;
}

static void catalog_read_columns(vs_source *source, vs_catalog_table *table) {
  sqlite3_stmt *columns = vs_source_prepare(
      source, sqlite3_mprintf("PRAGMA \"%w\".table_xinfo(%Q)", table->schema, table->name));
  enum { NAME = 1, PRIMARY = 5 };
  size_t capacities[2] = {0};
  vs_header *header = &table->header;
  while (vs_source_step(source, columns) &&
         VS_RESERVE(source->pool, header->names, capacities[0], header->width + 1) &&
         VS_RESERVE(source->pool, table->primary, capacities[1], header->width + 1)) {
    table->primary[header->width] = sqlite3_column_int(columns, PRIMARY);
    table->primary_count += table->primary[header->width] > 0;
    header->names[header->width++] = catalog_text(source, columns, NAME);
  }
  sqlite3_finalize(columns);
}

/* SQLite looks for a name in temp, then in main, then in the attached databases in turn. */
static const char catalog_list[] =
    "SELECT schema, name, place > 1 FROM (SELECT t.schema, t.name, t.type, row_number() OVER "
    "(PARTITION BY lower(t.name) ORDER BY d.name <> 'temp', d.seq) AS place FROM pragma_table_list "
    "AS t JOIN pragma_database_list AS d ON d.name = t.schema) WHERE type = 'table' AND name NOT "
    "LIKE 'sqlite\\_%%' ESCAPE '\\' ORDER BY lower(name), schema IS NOT %Q, place";

static bool catalog_read_tables(vs_catalog *catalog, const char *schema) {
  vs_source *source = catalog->source;
  sqlite3_stmt *list = vs_source_prepare(source, sqlite3_mprintf(catalog_list, schema));
  while (vs_source_step(source, list) &&
         VS_RESERVE(source->pool, catalog->tables, catalog->table_capacity,
                    catalog->table_count + 1)) {
    vs_catalog_table table = {catalog_text(source, list, 0), catalog_text(source, list, 1),
                              .is_shadowed = sqlite3_column_int(list, 2)};
    size_t count = catalog->table_count;
    if (!table.name || (count && vs_same_name(catalog->tables[count - 1].name, table.name)))
      continue;
    table.from =
        vs_source_keep_text(source, sqlite3_mprintf("\"%w\".\"%w\"", table.schema, table.name));
    catalog_read_columns(source, &table);
    catalog->tables[catalog->table_count++] = table;
  }
  sqlite3_finalize(list);
  return vs_ok(source->pool->context);
}

bool vs_catalog_add_key(vs_catalog *catalog, const vs_catalog_key *key) {
  for (size_t k = 0; k < catalog->key_count; k++)
    if (!memcmp(&catalog->keys[k], key, offsetof(vs_catalog_key, declared))) return true;
  if (!VS_RESERVE(catalog->source->pool, catalog->keys, catalog->key_capacity,
                  catalog->key_count + 1))
    return false;
  catalog->keys[catalog->key_count++] = *key;
  return true;
}

/* The parent's column for the nth part of a key that names none: that of its primary key. */
static size_t catalog_primary_part(const vs_catalog_table *table, size_t nth) {
  for (size_t c = 0; c < table->header.width; c++)
    if ((size_t)table->primary[c] == nth + 1) return c;
  return SIZE_MAX;
}

/* Adds a row of foreign_key_list to a key. Returns false if it names what does not exist. */
static bool catalog_read_part(vs_catalog *catalog, sqlite3_stmt *row, vs_catalog_key *key) {
  vs_source *source = catalog->source;
  const char *table = catalog_text(source, row, 0), *from = catalog_text(source, row, 1),
             *to = catalog_text(source, row, 2);
  size_t part = key->part_count++;
  key->tables[VS_PARENT] = table ? catalog_find(catalog, table) : SIZE_MAX;
  if (!from || key->tables[VS_PARENT] == SIZE_MAX || part >= VS_MAX_KEY_PARTS) return false;
  const vs_catalog_table *parent = &catalog->tables[key->tables[VS_PARENT]];
  key->columns[VS_CHILD][part] =
      vs_header_find(&catalog->tables[key->tables[VS_CHILD]].header, from);
  key->columns[VS_PARENT][part] =
      to ? vs_header_find(&parent->header, to) : catalog_primary_part(parent, part);
  return key->columns[VS_CHILD][part] != SIZE_MAX && key->columns[VS_PARENT][part] != SIZE_MAX;
}

static void catalog_read_keys(vs_catalog *catalog, size_t child) {
  vs_source *source = catalog->source;
  vs_catalog_table *table = &catalog->tables[child];
  sqlite3_stmt *parts = vs_source_prepare(
      source, sqlite3_mprintf("SELECT \"table\", \"from\", \"to\", count(*) OVER (PARTITION BY id) "
                              "FROM pragma_foreign_key_list(%Q, %Q) ORDER BY id DESC, seq",
                              table->name, table->schema));
  const vs_catalog_key empty = {{child}, .declared = true};
  vs_catalog_key key = empty;
  bool sound = true;
  while (vs_source_step(source, parts)) {
    table->declares_keys = true;
    sound &= catalog_read_part(catalog, parts, &key);
    if (key.part_count < (size_t)sqlite3_column_int(parts, 3)) continue;
    if (sound) vs_catalog_add_key(catalog, &key);
    key = empty;
    sound = true;
  }
  sqlite3_finalize(parts);
}

bool vs_catalog_is_linked(const vs_catalog *catalog, size_t table, size_t column) {
  for (const vs_catalog_key *key = catalog->keys; key && key < catalog->keys + catalog->key_count;
       key++)
    for (size_t i = 0; i < 2 * key->part_count; i++)
      if (key->tables[i % 2] == table && key->columns[i % 2][i / 2] == column) return true;
  return false;
}

bool vs_names_id_of(const char *column, const char *table) {
  size_t stem = strlen(column), size = strlen(table);
  if (stem < 3 || !vs_same_name(column + stem - 2, "id")) return false;
  stem -= 2 + (column[stem - 3] == '_' || column[stem - 3] == ' ');
  if (!stem || size < stem || !vs_same_letters(column, stem - 1, table, stem - 1)) return false;
  const char *ending = table + stem - 1;
  char last = vs_lower(column[stem - 1]);
  if (last == 'y' && vs_same_name(ending, "ies")) return true;
  return vs_lower(*ending) == last &&
         (!ending[1] || vs_same_name(ending + 1, "s") || vs_same_name(ending + 1, "es"));
}

/* Whether a table declares a key to another, or has a column named as its id that the source
** lacks. */
static bool catalog_refers(const vs_catalog *catalog, size_t child, size_t parent) {
  const vs_header *header = &catalog->tables[child].header;
  for (size_t k = 0; k < catalog->key_count; k++)
    if (catalog->keys[k].tables[VS_CHILD] == child && catalog->keys[k].tables[VS_PARENT] == parent)
      return true;
  for (size_t c = 0; c < header->width; c++)
    if (vs_names_id_of(header->names[c], catalog->tables[parent].name) &&
        vs_header_find(&catalog->source->header, header->names[c]) == SIZE_MAX)
      return true;
  return false;
}

static bool catalog_is_connected(const vs_catalog *catalog, size_t table) {
  const vs_header *header = &catalog->source->header;
  for (size_t c = 0; c < header->width; c++)
    if (vs_names_id_of(header->names[c], catalog->tables[table].name)) return true;
  for (size_t t = 0; t < catalog->table_count; t++)
    if (catalog_refers(catalog, t, table)) return true;
  return catalog->tables[table].declares_keys;
}

static bool catalog_has_all(const vs_header *whole, const vs_header *part) {
  for (size_t c = 0; c < part->width; c++)
    if (vs_header_find(whole, part->names[c]) == SIZE_MAX) return false;
  return true;
}

/* People split a table into train and test, or keep a backup of it. A path into such a copy would
** come back to the label. And where the source is the copy, the original is its home. */
static void catalog_find_copies(vs_catalog *catalog, const char *label) {
  const vs_header *header = &catalog->source->header;
  for (size_t t = 0; t < catalog->table_count && vs_work(catalog->source->pool->context, 1000);
       t++) {
    vs_catalog_table *table = &catalog->tables[t];
    if (t == catalog->home || vs_header_find(&table->header, label) == SIZE_MAX ||
        catalog_refers(catalog, t, catalog->home))
      continue;
    bool is_whole = catalog_has_all(&table->header, header);
    table->is_copy = is_whole || catalog_has_all(header, &table->header);
    if (!is_whole || catalog_is_connected(catalog, catalog->home) ||
        !catalog_is_connected(catalog, t))
      continue;
    catalog->tables[catalog->home].is_copy = true;
    table->is_copy = catalog->is_homeless = false;
    catalog->home = t;
  }
}

bool vs_catalog_read(vs_source *source, const char *label, vs_catalog *catalog) {
  *catalog = (vs_catalog){source};
  const char *schema, *home;
  if (!vs_source_home(source, &schema, &home) || !catalog_read_tables(catalog, schema))
    return false;
  for (size_t t = 0; t < catalog->table_count && vs_ok(source->pool->context); t++)
    catalog_read_keys(catalog, t);
  catalog->home = home ? catalog_find(catalog, home) : SIZE_MAX;
  catalog->is_homeless = catalog->home == SIZE_MAX;
  if (catalog->is_homeless &&
      VS_RESERVE(source->pool, catalog->tables, catalog->table_capacity, catalog->table_count + 1))
    catalog->tables[catalog->home = catalog->table_count++] = (vs_catalog_table){
        NULL, source->table ? source->table : "source", source->from, .header = source->header,
        VS_NEW(source->pool, int, source->header.width)};
  if (label && vs_ok(source->pool->context)) catalog_find_copies(catalog, label);
  return vs_ok(source->pool->context);
}
