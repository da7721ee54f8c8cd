/* The catalog: the tables that a source may be linked to, and the foreign keys that they declare.
**
** A source's home is the table whose rows it stands for: the table itself, or the one that a view
** or query takes most of its columns from. The source has its home's links. */
#ifndef VS_EXT_SOURCE_CATALOG_H
#define VS_EXT_SOURCE_CATALOG_H

#include "data/related/graph.h"
#include "source/source.h"

typedef struct {
  const char *schema, *name;
  const char *from; /* what follows FROM */
  bool is_shadowed; /* its name alone finds another table */
  vs_header header;
  int *primary; /* by column: its place in the primary key, from 1, or 0 */
  size_t primary_count;
  bool declares_keys;
  bool is_copy; /* of the source's rows, labels and all, so it is never followed */
} vs_catalog_table;

typedef struct {
  size_t tables[2]; /* the child and the parent */
  size_t columns[2][VS_MAX_KEY_PARTS];
  size_t part_count;
  bool declared;
} vs_catalog_key;

/* The source's pool owns the arrays. */
typedef struct {
  vs_source *source;
  vs_catalog_table *tables; /* by name, and of one name only that nearest the source */
  size_t table_count, table_capacity;
  size_t home;
  bool is_homeless; /* the source reads no table, so `home` describes the source itself */
  vs_catalog_key *keys;
  size_t key_count, key_capacity;
} vs_catalog;

/* Sets the names of a source's home, or leaves them NULL. */
bool vs_source_home(vs_source *source, const char **schema, const char **name);

/* `label` is the label's column, or NULL. */
bool vs_catalog_read(vs_source *source, const char *label, vs_catalog *catalog);

bool vs_catalog_add_key(vs_catalog *catalog, const vs_catalog_key *key);

/* Whether a column is part of one side of any key. */
bool vs_catalog_is_linked(const vs_catalog *catalog, size_t table, size_t column);

/* Whether a column is named as the id of a table's rows, as customer_id is for customers. */
bool vs_names_id_of(const char *column, const char *table);

#endif
