/* The plumbing of table-valued functions, whose first argument is always a model: planning, hidden
** argument columns, cursors and error reporting. A NULL model gives no rows. */
#ifndef VS_EXT_TABLE_FUNCTION_H
#define VS_EXT_TABLE_FUNCTION_H

#include "values.h"

#define VS_MAX_TABLE_ARGUMENTS 3

/* The plumbing owns all but `id` and `state`. */
typedef struct {
  sqlite3_vtab_cursor base;
  vs_connection *connection;
  vs_pool pool;     /* cleared after close() */
  vs_pool row_pool; /* reset before each next() */
  vs_model *model;
  sqlite3_value *arguments[VS_MAX_TABLE_ARGUMENTS]; /* NULL where left out, and for the model */
  sqlite3_value *key; /* what the first column must equal, or NULL; seek() alone checks that */
  const vs_value *id; /* set by seek(), to where the current row's first column is kept */
  unsigned used;      /* a bit for each column that the query reads */
  int64_t position;   /* of the current row, from 1 */
  bool done;
  void *state;
} vs_cursor;

typedef struct {
  const char *name;
  const char *columns;                            /* "side, pattern" */
  const char *parameters[VS_MAX_TABLE_ARGUMENTS]; /* all but the model are optional to SQLite */
  int least;
  bool takes_source; /* so it is direct-only, rather than innocuous */
  void (*open)(vs_cursor *cursor);
  /* Optional, for a function that can look its first column up. Called after open(), and again in
  ** its place when only `key` has changed. */
  void (*seek)(vs_cursor *cursor);
  /* Moves to the next row, or the first. Returns false at the end, or on failure. */
  bool (*next)(vs_cursor *cursor);
  void (*column)(vs_cursor *cursor, sqlite3_context *result, int column);
  /* Optional. Called if open() set `state`, even if it then failed. */
  void (*close)(vs_cursor *cursor);
} vs_table_function;

/* The specifications must be static. */
int vs_register_table_functions(vs_connection *connection, const vs_table_function *functions,
                                size_t count);

#endif
