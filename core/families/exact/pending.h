/* Negatives that wait to be compared with S, encoded one after another.
**
** Besides values, a cell may say only how it stands to S. That stays true as S grows. */
#ifndef VS_EXACT_PENDING_H
#define VS_EXACT_PENDING_H

#include "language/codec.h"
#include "language/schema.h"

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

#endif
