/* The schema: a declaration, and what the examples have shown about its columns. Every model has
** one, whatever its family, and the same examples give the same schema in any order. */
#ifndef VS_LANGUAGE_SCHEMA_H
#define VS_LANGUAGE_SCHEMA_H

#include "language/declaration.h"
#include "language/feature.h"
#include "language/statistics.h"

/* What conditions on a column look like. */
typedef enum {
  VS_SHAPE_POINT,    /* one value: category, nocase */
  VS_SHAPE_SUBSET,   /* set */
  VS_SHAPE_NODE,     /* tree */
  VS_SHAPE_INTERVAL, /* range, ordered, date */
} vs_shape;

/* The pool that it was made in owns all pointers. */
typedef struct {
  vs_declaration declaration;
  /* The features: the declaration's columns, which are the inputs, and then any derived ones. */
  size_t width;
  const vs_column *columns;
  vs_seen *seen; /* by feature */
  /* NULL, or by feature: the number that stored tests know it by, which is its place before the
  ** untested features were dropped. */
  uint32_t *numbers;
  /* The inputs in a row, or in as many objects as a concept has. SIZE_MAX for scenes, and if they
  ** are more than a row may have. */
  size_t plain_count;
  uint64_t positives, negatives;
  uint64_t skipped; /* rows without a label */
} vs_schema;

/* Starts a schema of no examples. The declaration's pool must outlive it. */
bool vs_schema_begin(vs_pool *pool, const vs_declaration *declaration, vs_schema *schema);

VS_INLINE size_t vs_input_count(const vs_schema *schema) {
  return schema->declaration.column_count;
}

/* Appends derived features of which nothing has been seen. The schema's arrays move to `pool`. */
bool vs_schema_extend(vs_pool *pool, vs_schema *schema, const vs_column *features, size_t count);

/* Drops the derived features whose flags are clear. The schema's arrays move to `pool`. */
bool vs_schema_keep_tested(vs_pool *pool, vs_schema *schema, const bool *tested);

/* The feature that a stored test names, or the schema's width if there is none. */
size_t vs_schema_feature_numbered(const vs_schema *schema, uint64_t number);

/* A column's kind, with an undeclared one resolved by what has been seen so far: a range if it
** has had numbers and nothing else but missing values, else a category. In objects it is always a
** category. */
vs_kind vs_schema_kind(const vs_schema *schema, size_t column);
vs_shape vs_schema_shape(const vs_schema *schema, size_t column);

/* The format in which a column's values are classified. Short zones take long SQL to read, so they
** are read only where an example had one. */
vs_format vs_schema_format(const vs_schema *schema, size_t column);

/* Adds what another schema of the same declaration has seen. */
void vs_schema_merge(vs_schema *schema, const vs_schema *other);

void vs_put_schema(vs_buffer *buffer, const vs_schema *schema);
bool vs_get_schema(vs_reader *reader, vs_pool *pool, vs_schema *schema);

#endif
