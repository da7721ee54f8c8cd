/* Predicates as SQL expressions that need no extension.
**
** An expression is true exactly where the functions find that its predicate holds; elsewhere it is
** false or NULL. It reads each column as they do, so it undoes padding, case and the column's
** format, and knows the markers of missing values. A test on a value that cannot be read is not
** true, and neither is its negation. */
#ifndef VS_RENDER_SQL_SQL_H
#define VS_RENDER_SQL_SQL_H

#include "model/model.h"

/* Hosts limit the depth of an expression, and a flat list is as deep as it is long. */
#define VS_SQL_TERMS_PER_BRACKET 64

typedef enum { VS_SQLITE, VS_POSTGRESQL, VS_DUCKDB, VS_SPARK, VS_DIALECT_COUNT } vs_sql_dialect;

typedef struct {
  vs_buffer *buffer; /* whose pool is also scratch */
  const vs_schema *schema;
  /* Whether the host reserves a word. */
  int (*is_keyword)(const char *word, int size);
  vs_sql_dialect dialect;
  bool plain; /* for reading: as if the columns were clean and typed */
} vs_sql_writer;

void vs_sql_predicate(const vs_sql_writer *writer, const vs_predicate *predicate);

/* Writes what is true where a predicate surely fails, without brackets around it. */
void vs_sql_negation(const vs_sql_writer *writer, const vs_predicate *predicate);

/* Whether a feature's value may be one that cannot be read. */
bool vs_sql_may_be_unreadable(const vs_schema *schema, size_t feature);

/* Writes one of vs_sql()'s forms in a dialect, both given by name. */
void vs_sql_model(vs_sql_writer *writer, vs_model *model, const char *form, const char *dialect);

#endif
