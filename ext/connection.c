#include "connection.h"

#include <sys/time.h>

/* A progress handler is commonly set to every 1,000 instructions of one statement, and a poll runs
** about five. So every few milliseconds one runs enough for the handler to be called at once. */
#define CONNECTION_MICROSECONDS_PER_BURST 8000
#define CONNECTION_RUNS_PER_BURST 256

static void *connection_reallocate(void *block, size_t size) {
  return sqlite3_realloc64(block, size);
}

static void connection_free(void *block) {
  sqlite3_free(block);
}

static bool connection_burst_is_due(vs_connection *connection) {
  struct timeval now;
  gettimeofday(&now, NULL);
  int64_t period =
      ((int64_t)now.tv_sec * 1000000 + now.tv_usec) / CONNECTION_MICROSECONDS_PER_BURST;
  bool due = connection->poll_period && period != connection->poll_period;
  connection->poll_period = period;
  return due;
}

/* Stepping a statement is the one way to notice both sqlite3_interrupt() and the progress
** handler. Other failures, such as an authorizer's refusal, are no reason to stop. */
static void connection_poll(vs_context *context) {
  vs_connection *connection = (vs_connection *)context;
  int code = SQLITE_OK;
  if (!connection->poll)
    code = sqlite3_prepare_v2(connection->db, "SELECT 1", -1, &connection->poll, NULL);
  int runs = connection_burst_is_due(connection) ? CONNECTION_RUNS_PER_BURST : 1;
  while (code == SQLITE_OK && runs--) {
    while (sqlite3_step(connection->poll) == SQLITE_ROW) continue;
    code = sqlite3_reset(connection->poll);
  }
  if (code == SQLITE_INTERRUPT || code == SQLITE_NOMEM) vs_check(connection, code, NULL);
}

static double connection_parse_real(vs_context *context, const char *text, size_t size,
                                    void *origin) {
  /* Any text can be asked for its real, and stays text. */
  if (origin) return sqlite3_value_double(origin);
  vs_connection *connection = (vs_connection *)context;
  int code = SQLITE_OK;
  if (!connection->parse)
    code = sqlite3_prepare_v2(connection->db, "SELECT ?", -1, &connection->parse, NULL);
  if (!vs_check(connection, code, NULL)) return 0;
  code = sqlite3_bind_text64(connection->parse, 1, text, size, SQLITE_STATIC, SQLITE_UTF8);
  if (code == SQLITE_OK) code = sqlite3_step(connection->parse);
  double real = vs_check(connection, code, NULL) ? sqlite3_column_double(connection->parse, 0) : 0;
  sqlite3_reset(connection->parse);
  return real;
}

vs_connection *vs_connection_new(sqlite3 *db) {
  vs_connection *connection = sqlite3_malloc64(sizeof *connection);
  if (!connection) return NULL;
  memset(connection, 0, sizeof *connection);
  connection->context.host =
      (vs_host){connection_reallocate, connection_free, connection_poll, connection_parse_real};
  connection->db = db;
  connection->references = 1;
  connection->scratch = vs_pool_for(&connection->context);
  return connection;
}

void vs_connection_release(void *pointer) {
  vs_connection *connection = pointer;
  if (--connection->references) return;
  vs_cache_clear(&connection->cache);
  vs_pool_clear(&connection->scratch);
  sqlite3_free(connection);
}

bool vs_check(vs_connection *connection, int code, const char *doing) {
  vs_context *context = &connection->context;
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return true;
  if ((code & 0xff) == SQLITE_NOMEM || code == SQLITE_IOERR_NOMEM)
    return vs_stop(context, VS_NO_MEMORY);
  if (code == SQLITE_INTERRUPT) return vs_stop(context, VS_INTERRUPTED);
  if (vs_ok(context)) connection->error_code = code;
  return vs_fail(context, "%s%s%s", doing ? doing : "", doing ? ": " : "",
                 sqlite3_errmsg(connection->db));
}

int vs_leave(vs_connection *connection, const char *name, char **message) {
  if (connection->poll) sqlite3_finalize(connection->poll);
  if (connection->parse) sqlite3_finalize(connection->parse);
  connection->poll = connection->parse = NULL;
  if (connection->scratch.used) vs_pool_reset(&connection->scratch);
  vs_code failure = connection->context.code;
  if (failure == VS_OK) return SQLITE_OK;

  int code = connection->error_code ? connection->error_code : SQLITE_ERROR;
  connection->context.code = VS_OK;
  connection->error_code = 0;
  if (failure != VS_ERROR) {
    /* Models may hold the remains of work that was cut short. */
    vs_cache_clear(&connection->cache);
    return failure == VS_NO_MEMORY ? SQLITE_NOMEM : SQLITE_INTERRUPT;
  }
  sqlite3_free(*message);
  *message = sqlite3_mprintf("%s: %s", name, connection->context.message);
  return *message ? code : SQLITE_NOMEM;
}

void vs_leave_function_fully(vs_connection *connection, const char *name, sqlite3_context *result) {
  char *message = NULL;
  int code = vs_leave(connection, name, &message);
  if (code == SQLITE_NOMEM) {
    sqlite3_result_error_nomem(result);
  } else if (code != SQLITE_OK) {
    sqlite3_result_error(result, message ? message : sqlite3_errstr(code), -1);
    sqlite3_result_error_code(result, code);
  }
  sqlite3_free(message);
}
