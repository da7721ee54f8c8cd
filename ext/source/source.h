/* The one reader of sources: a table or view by name, or a SELECT.
**
** Open a source, flag the columns that are needed, and then seek and step. A row's id is its key
** column if one is named, else its rowid or primary key, else its position. Reading runs the
** user's SQL, which may call this extension, so nothing may be held in the connection's scratch. */
#ifndef VS_EXT_SOURCE_SOURCE_H
#define VS_EXT_SOURCE_SOURCE_H

#include "data/header.h"
#include "data/infer.h"
#include "values.h"

#define VS_MAX_SOURCE_DEPTH 8

typedef struct vs_source_index vs_source_index;

/* Starts zeroed. The pool owns all but the statement. */
typedef struct {
  vs_connection *connection;
  vs_pool *pool;
  vs_header header;
  bool *needed; /* by column; set by the caller before the first seek */
  /* The current row, valid until the next step: raw values, missing where they are not needed, and
  ** its id as it is stored. */
  vs_value *row;
  vs_value id;

  const char *from;           /* what follows FROM */
  const char *schema, *table; /* NULL where there is none */
  const char *id_sql;         /* NULL if ids are positions */
  bool has_rowid;
  sqlite3_stmt *statement;
  bool looks_up;   /* whether the statement takes an id */
  size_t *reading; /* the needed columns */
  size_t reading_count;
  int64_t position; /* of the current row, from 1 */
  int64_t sought;   /* the position to stop at; zero for all rows, negative for none */
  unsigned scans;   /* how many look-ups had to scan */
  vs_examples kept; /* rows put aside: the needed columns, and then the id */
  vs_value *packed; /* room for one of them */
  vs_source_index *index;
  bool indexed; /* whether the current rows come from it */
} vs_source;

/* `key` names the id column; it may be NULL or SQL's NULL. Close the source even after a failure.
 */
bool vs_source_open(vs_connection *connection, vs_pool *pool, sqlite3_value *text,
                    sqlite3_value *key, vs_source *source);
void vs_source_close(vs_source *source);

/* The column of that name. If there is none, fails with a message that says why, and in which
** `role` is a clause such as "which the model tests", and returns SIZE_MAX. */
size_t vs_source_require(vs_source *source, const char *name, const char *role);

/* What the database declares about each column, in an array from the pool. NULL on failure. */
vs_hints *vs_source_hints(vs_source *source);

/* Starts over, with all rows or, unless `id` is NULL, those that have it. */
bool vs_source_seek(vs_source *source, sqlite3_value *id);

/* Moves to the next row. Returns false at the end, or on failure. */
bool vs_source_next(vs_source *source);

/* Puts a copy of the current row aside, and makes the nth of those the current one again. */
bool vs_source_keep(vs_source *source);
void vs_source_recall(vs_source *source, size_t kept);

/* Sets a result to the needed columns of the current row, as a JSON object. */
void vs_source_result_row(const vs_source *source, vs_pool *scratch, sqlite3_context *result);

/* Adds the current row's id to the error that it caused. Returns false. */
bool vs_source_blame_row(vs_source *source);

/* For the reader's own files. Prepares and frees SQL from sqlite3_str_finish(). */
sqlite3_stmt *vs_source_prepare(vs_source *source, char *sql);
/* Reads an id as it is stored, so that text stays text. */
void vs_source_read_id(vs_connection *connection, sqlite3_value *from, vs_value *id);
/* The same, but text that SQLite can take for a number is that number. */
vs_value vs_source_numeric_id(vs_connection *connection, sqlite3_value *from);
/* Returns whether the step gave a row. */
bool vs_source_step(vs_source *source, sqlite3_stmt *statement);

#endif
