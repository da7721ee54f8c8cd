/* The one reader of sources: a table or view by name, or a SELECT.
**
** Open a source, flag the columns that are needed, and then start it and step. A row's id is its
** key column if one is named, else a table's rowid or primary key, else the column `id` of a view
** or query, else its position. Reading runs the user's SQL, which may call this extension, so
** nothing may be held in the connection's scratch. */
#ifndef VS_EXT_SOURCE_SOURCE_H
#define VS_EXT_SOURCE_SOURCE_H

#include "data/header.h"
#include "data/infer.h"
#include "values.h"

#define VS_MAX_SOURCE_DEPTH 8

/* Starts zeroed. The pool owns all but the statement. */
typedef struct {
  vs_connection *connection;
  vs_pool *pool;
  vs_header header;
  bool *needed; /* by column; set by the caller before the first start */
  /* The current row, valid until the next step: raw values, missing where they are not needed, and
  ** its id as it is stored. */
  vs_value *row;
  vs_value id;
  vs_value *stored; /* NULL, or room from the caller for the needed values as they are stored */

  const char *from;           /* what follows FROM */
  const char *schema, *table; /* NULL where there is none */
  const char **column_sql;    /* by column: the expression that reads it */
  const char *id_sql;         /* NULL if ids are positions */
  bool id_is_rowid;
  sqlite3_stmt *statement;
  const char *where; /* the statement's condition, or NULL */
  size_t *reading;   /* the needed columns */
  size_t reading_count;
  int64_t position; /* of the current row, from 1 */
} vs_source;

/* `key` names the id column, and may be NULL or SQL's NULL. Close the source even if this fails. */
bool vs_source_open(vs_connection *connection, vs_pool *pool, sqlite3_value *text,
                    sqlite3_value *key, vs_source *source);
void vs_source_close(vs_source *source);

/* The column of that name. If there is none, fails with a message that says why, and in which
** `role` is a clause such as "which the model tests", and returns SIZE_MAX. */
size_t vs_source_require(vs_source *source, const char *name, const char *role);

/* The same, and has the column read. With no `role`, a column that is not there is no failure. */
size_t vs_source_need(vs_source *source, const char *name, const char *role);

/* What the database declares about each column, in an array from the pool. NULL on failure. */
vs_hints *vs_source_hints(vs_source *source);

/* Goes to just before the first row. `where` is NULL for all rows, or a condition that outlives the
** source; the caller then binds its parameters in `statement`. */
bool vs_source_seek(vs_source *source, const char *where);

/* Moves to the next row. Returns false at the end, or on failure. */
bool vs_source_next(vs_source *source);

/* The nth needed column of the statement's current row, as it is stored. Unless ids are positions,
** the id follows the last of them. */
vs_field vs_source_field(const vs_source *source, size_t nth);

/* For other statements on behalf of a source. The first two take text from SQLite's printf, free
** it, and give NULL on failure; the first moves it into the pool. The last returns whether there is
** a row. */
const char *vs_source_keep_text(vs_source *source, char *text);
sqlite3_stmt *vs_source_prepare(vs_source *source, char *sql);
bool vs_source_step(vs_source *source, sqlite3_stmt *statement);

/* Adds the current row's id to the error that it caused. Returns false. */
bool vs_source_blame_row(vs_source *source);

#endif
