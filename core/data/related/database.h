/* The part of a database that related features need, in memory.
**
** First the columns are named. Then the host reads each table once, into `rows`. All else, such as
** a column's numbers or a key's index, is made from those when it is first asked for. */
#ifndef VS_DATA_RELATED_DATABASE_H
#define VS_DATA_RELATED_DATABASE_H

#include "data/infer.h"
#include "language/related.h"

typedef struct {
  const char *name;
  bool is_key;    /* its values are kept as they are stored, and not raw */
  bool is_hidden; /* it is no feature, though it may be the table's date */
  /* By row, once it has been read: a number, or a category's code. NaN if it is missing or
  ** cannot be read, as exported SQL finds it NULL. */
  double *numbers;
  vs_dictionary codes; /* of a category's values, without case and padding */
  vs_value *spellings; /* by code: the canonical value */
} vs_related_field;

typedef struct vs_related_table {
  const char *schema, *name; /* as in a vs_step */
  vs_related_field *fields;
  size_t field_count, field_capacity;
  vs_examples rows; /* a column for each field */
  struct vs_key_index *indexes;
  struct vs_related_table *next;
} vs_related_table;

/* Starts zeroed but for the pool, which owns all but the names. */
typedef struct {
  vs_pool *pool;
  /* The keys and the date of the examples. A row of it is all that their related features depend
  ** on. */
  vs_related_table examples;
  vs_related_table *tables; /* a list */
} vs_database;

/* The table of that name, which is added if it is new. NULL on failure. */
vs_related_table *vs_database_table(vs_database *database, const char *schema, const char *name);

/* The place of a table's field, which is added if it is new. Meaningless after a failure. */
size_t vs_database_field(vs_database *database, vs_related_table *table, const char *name,
                         bool is_key);

/* Names all that a feature needs. */
bool vs_database_need(vs_database *database, const vs_related *related);

VS_INLINE vs_value vs_related_cell(const vs_related_table *table, size_t field, size_t row) {
  const vs_example_column *column = &table->rows.columns[field];
  return vs_cell_value(column, column->cells[row]);
}

/* A hash of all that an example's related features depend on. */
uint64_t vs_related_example_hash(const vs_database *database, size_t example);

/* The field of a loaded table, with its `numbers` as the column reads them. If this reads them and
** `seen` is not NULL, it observes them. NULL on failure. */
const vs_related_field *vs_database_read(vs_database *database, vs_related_table *table,
                                         const vs_column *column, vs_seen *seen);

/* The code of a category's canonical value, or VS_ABSENT if no row has it. */
uint32_t vs_related_code(vs_database *database, const vs_related_field *field, vs_value value);

#endif
