/* Negatives that wait to be compared with S, encoded one after another.
**
** Besides values, a cell may say only how it stands to S. That stays true as S grows. */
#ifndef VS_EXACT_BACKLOG_H
#define VS_EXACT_BACKLOG_H

#include "language/codec.h"
#include "language/schema.h"

/* Types of value beyond vs_type: one that S accepts, and one that is not S's category. */
enum { VS_INSIDE = VS_TAG_FREE, VS_OUTSIDE };

typedef struct vs_backlog_chunk {
  struct vs_backlog_chunk *next;
  size_t size, capacity;
  char bytes[];
} vs_backlog_chunk;

/* Starts zeroed but for the first two members. The pool owns the chunks. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_backlog_chunk *first, *last;
  size_t count;
  const char *latest; /* the last row */
} vs_backlog;

/* Appends a row. Its cells in settled columns are not read. */
void vs_backlog_add(vs_backlog *backlog, const vs_value *row);
void vs_backlog_clear(vs_backlog *backlog);

typedef struct {
  const vs_backlog_chunk *chunk;
  const char *at; /* the next row, or the end of the last */
  size_t width;
} vs_backlog_cursor;

VS_INLINE vs_backlog_cursor vs_backlog_start(const vs_backlog *backlog) {
  const vs_backlog_chunk *first = backlog->first;
  return (vs_backlog_cursor){first, first ? first->bytes : NULL, backlog->schema->width};
}

VS_INLINE vs_backlog_cursor vs_backlog_at_latest(const vs_backlog *backlog) {
  return (vs_backlog_cursor){backlog->last, backlog->latest, backlog->schema->width};
}

/* Reads the next row, and returns where its bytes start; NULL at the end. Text stays in place. */
const char *vs_backlog_next(vs_backlog_cursor *cursor, vs_value *row);

#endif
