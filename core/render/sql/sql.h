/* Predicates as SQL expressions that need no extension.
**
** An expression is true exactly where its predicate holds, on every row of a table stored like the
** one learnt from; elsewhere it is false or NULL. On clean typed columns it is plain. Other
** columns get whatever undoes their storage: casts, trimming, and tests for missing markers. */
#ifndef VS_RENDER_SQL_SQL_H
#define VS_RENDER_SQL_SQL_H

#include "model/model.h"

typedef enum { VS_SQLITE, VS_POSTGRESQL, VS_DUCKDB, VS_SPARK, VS_DIALECT_COUNT } vs_sql_dialect;

typedef struct {
  vs_buffer *buffer; /* whose pool is also scratch */
  const vs_schema *schema;
  /* Whether the host reserves a word. */
  int (*is_keyword)(const char *word, int size);
  vs_sql_dialect dialect;
} vs_sql_writer;

void vs_sql_predicate(const vs_sql_writer *writer, const vs_predicate *predicate);

/* Writes one of vs_sql()'s forms in a dialect, both given by name. */
void vs_sql_model(vs_sql_writer *writer, vs_model *model, const char *form, const char *dialect);

#endif
