/* Negatives as whole rows: those that wait to be compared with S, and those that a model keeps
** while it has no positive. */
#ifndef VS_EXACT_NEGATIVES_H
#define VS_EXACT_NEGATIVES_H

#include "language/codec.h"
#include "language/predicate.h"

/* Pending negatives are encoded one after another.
**
** Besides values, a cell may say only how it stands to S. That stays true as S grows. */

/* Types of value beyond vs_type: one that S accepts, and one that is not S's category. */
enum { VS_INSIDE = VS_TAG_FREE, VS_OUTSIDE };

typedef struct vs_pending_chunk {
  struct vs_pending_chunk *next;
  size_t size, capacity;
  char bytes[];
} vs_pending_chunk;

/* Starts zeroed but for the first three members. The pool owns the chunks. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  const bool *settled; /* by column, as the learner has it */
  vs_pending_chunk *first, *last;
  size_t count;
  const char *latest; /* the last row */
} vs_pending;

/* Appends a row. Its cells in settled columns are not read. */
void vs_pending_add(vs_pending *pending, const vs_value *row);
void vs_pending_clear(vs_pending *pending);

typedef struct {
  const vs_pending_chunk *chunk;
  const char *at; /* the next row, or the end of the last */
  size_t width;
} vs_pending_cursor;

VS_INLINE vs_pending_cursor vs_pending_start(const vs_pending *pending) {
  const vs_pending_chunk *first = pending->first;
  return (vs_pending_cursor){first, first ? first->bytes : NULL, pending->schema->width};
}

VS_INLINE vs_pending_cursor vs_pending_at_latest(const vs_pending *pending) {
  return (vs_pending_cursor){pending->last, pending->latest, pending->schema->width};
}

/* Reads the next row, and returns where its bytes start; NULL at the end. Text stays in place. */
const char *vs_pending_next(vs_pending_cursor *cursor, vs_value *row);

/* With no positive, nothing dominates anything, so a version space keeps every distinct
** negative, in the order of their encodings. */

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
