/* A version space with no positive yet. Nothing dominates anything, so it keeps every distinct
** negative, in the order of their encodings. */
#ifndef VS_EXACT_NEGATIVES_H
#define VS_EXACT_NEGATIVES_H

#include "families/exact/pending.h"
#include "language/predicate.h"

typedef struct {
  const char *bytes;
  size_t size;
} vs_encoded_row;

/* The rows are in the reader's bytes, and the pool owns the rest. */
typedef struct {
  const vs_schema *schema;
  vs_encoded_row *rows;
  size_t count;
  vs_buffer probe;
  vs_value *row; /* scratch */
} vs_negatives;

/* Writes the distinct pending rows, which must hold plain values. */
void vs_put_negatives(vs_buffer *buffer, const vs_pending *pending);
bool vs_get_negatives(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                      vs_negatives *negatives);

/* One negative's values, valid until the next call. */
const vs_value *vs_negative_row(vs_negatives *negatives, size_t index);

/* Whether every hypothesis that covers the row also covers a negative. */
bool vs_negatives_exclude(vs_negatives *negatives, const vs_value *row);

/* The same, as a predicate. */
vs_predicate vs_negatives_predicate(vs_negatives *negatives, vs_pool *pool);

#endif
