/* A source's rows as a table function gives them: all of them or those of one id, straight from the
** database or from a copy in memory.
**
** `id` is declared NUMERIC, so that SQLite finds 7 equal to '7' under every plan. Look-ups follow
** it, with one exception: text that is exactly some row's id finds only the rows of that id, so a
** join back to the source keeps '007' and '7' apart. */
#ifndef VS_EXT_SOURCE_ROWS_H
#define VS_EXT_SOURCE_ROWS_H

#include "source/source.h"

/* A copy of one row. */
typedef struct {
  size_t offset; /* in `bytes` */
  size_t next;   /* once indexed: the next row whose id is the same number or text, or SIZE_MAX */
} vs_kept_row;

/* Starts zeroed but for `source`, whose pool owns the rest. */
typedef struct {
  vs_source *source;
  vs_buffer bytes; /* for each row that is kept, its id and then its needed columns, as stored */
  vs_kept_row *kept;
  size_t count, capacity;
  bool complete; /* no more will be kept, so seeking and stepping use these rows alone */

  vs_dictionary ids;
  size_t *first; /* by code in `ids`: its first row; NULL until a look-up needs it */
  const char *lookup_sql;
  unsigned slow_lookups;

  bool from_copy, by_id; /* how the rows are being stepped through */
  size_t current, next;  /* among those that are kept */
  vs_value only;         /* missing, or the text that their id must be */
} vs_source_rows;

/* Goes to just before the first row or, unless `id` is NULL, the first that has it. */
bool vs_rows_seek(vs_source_rows *rows, sqlite3_value *id);

/* Makes the next row the source's current one. Returns false at the end, or on failure. */
bool vs_rows_next(vs_source_rows *rows);

/* Copies the row that the source has just read, and makes the nth copy its current row again. */
bool vs_rows_keep(vs_source_rows *rows);
void vs_rows_recall(vs_source_rows *rows, size_t nth);

/* A number for the current row that does not depend on how it was reached. Rows share one only if
** they have the same id and needed columns, so that the query cannot tell them apart. */
int64_t vs_rows_rowid(const vs_source_rows *rows, vs_pool *scratch);

/* Sets a result to the needed columns of the current row, as they are stored, in a JSON object. */
void vs_rows_result_json(const vs_source_rows *rows, vs_pool *scratch, sqlite3_context *result);

#endif
