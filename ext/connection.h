/* What the extension keeps for each connection: core's context, scratch memory and decoded models.
**
** Every entry from SQLite ends with vs_leave() or vs_leave_function(), which report core's sticky
** error and clear it. */
#ifndef VS_EXT_CONNECTION_H
#define VS_EXT_CONNECTION_H

#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3

#include "base/limits.h"
#include "cache.h"

typedef struct {
  vs_context context; /* first, so that core's callbacks can find the rest */
  sqlite3 *db;
  int references;
  /* For one call. Any other call resets it, so hold nothing in it across sqlite3_step(). */
  vs_pool scratch;
  vs_value row[VS_MAX_COLUMNS + VS_MAX_DERIVED]; /* likewise */
  uint64_t distinct_names[64]; /* hashes of lists of names in which vs_row found no repeat */
  vs_cache cache;
  sqlite3_stmt *poll, *parse; /* finalised on leaving, or they would keep the connection open */
  int64_t poll_period;        /* when the last poll was, coarsely; zero before the first */
  int error_code;             /* SQLite's own, if it caused the failure */
  int source_depth;           /* how many sources are being read within each other */
} vs_connection;

/* A connection with one reference, or NULL. Each function and module holds another. */
vs_connection *vs_connection_new(sqlite3 *db);
void vs_connection_release(void *connection);

/* Returns whether `code` is SQLITE_OK, SQLITE_ROW or SQLITE_DONE. If not, fails the context with
** SQLite's message, after `doing` if that is not NULL. */
bool vs_check(vs_connection *connection, int code, const char *doing);

/* Ends an entry from a virtual table. Returns the SQLite code, and sets `*message` to the error, if
** there is one, with `name` in front. */
int vs_leave(vs_connection *connection, const char *name, char **message);

void vs_leave_function_fully(vs_connection *connection, const char *name, sqlite3_context *result);

/* Ends an entry from a function, or from xColumn, and sets its result if there is an error. */
VS_INLINE void vs_leave_function(vs_connection *connection, const char *name,
                                 sqlite3_context *result) {
  if (VS_RARELY(connection->context.code | (connection->poll != NULL) |
                (connection->parse != NULL) | connection->scratch.used))
    vs_leave_function_fully(connection, name, result);
}

#endif
