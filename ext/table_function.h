/* The plumbing of table-valued functions: planning, hidden argument columns, cursors and error
** reporting. If the first parameter is named "model" it is decoded, and a NULL gives no rows. */
#ifndef VS_EXT_TABLE_FUNCTION_H
#define VS_EXT_TABLE_FUNCTION_H

#include "values.h"

#define VS_MAX_TABLE_ARGUMENTS 5

/* The plumbing owns all but `state`. */
typedef struct {
  vs_connection *connection;
  vs_pool pool;     /* cleared after close() */
  vs_pool row_pool; /* reset before each next() */
  vs_model *model;
  sqlite3_value *arguments[VS_MAX_TABLE_ARGUMENTS]; /* NULL where left out, and for the model */
  unsigned used;                                    /* a bit for each column that the query reads */
  int64_t position;                                 /* of the current row, from 1 */
  void *state;
} vs_cursor;

typedef struct {
  const char *name;
  const char *columns;                            /* "side, pattern"; at most 24 */
  const char *parameters[VS_MAX_TABLE_ARGUMENTS]; /* "model", "source" */
  int least;                                      /* how many of them must be given */
  bool takes_source;                              /* so it is direct-only, rather than innocuous */
  void (*open)(vs_cursor *cursor);
  /* Optional. Goes to just before the first row. It is called after open(), and in place of open()
  ** when a join or a subquery comes back with the same arguments. `id` is NULL, or what the first
  ** column must equal; SQLite checks that again, and it is valid during the call only. */
  void (*seek)(vs_cursor *cursor, sqlite3_value *id);
  /* Moves to the next row, or the first. Returns false at the end, or on failure. */
  bool (*next)(vs_cursor *cursor);
  void (*column)(vs_cursor *cursor, sqlite3_context *result, int column);
  /* Only a function that has this is given an `id` to seek. It must identify the current row
  ** however that was reached, since RIGHT JOIN and OR compare the rows of several scans by it. */
  int64_t (*rowid)(vs_cursor *cursor);
  /* Optional. Called if open() set `state`, even if it then failed. */
  void (*close)(vs_cursor *cursor);
} vs_table_function;

/* The seek() of a function that computes all its rows in open(), and finds them by `position`. */
void vs_cursor_rewind(vs_cursor *cursor, sqlite3_value *id);

/* The specifications must be static. */
int vs_register_table_functions(vs_connection *connection, const vs_table_function *functions,
                                size_t count);

#endif
