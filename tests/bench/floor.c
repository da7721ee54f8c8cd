/* A loadable extension for benchmarks: the floor, and a stopwatch.
**
**     floor_learn(...)          an aggregate that only reads its arguments
**     floor_covers(...)         a scalar that only reads its arguments
**     noise(row, salt)          a seeded number below 2^32
**     seconds(sql [, value])    the CPU time to run a statement and fetch every column of every row
**     peak_bytes()              SQLite's peak memory since the last call, above its present use */
#include <sqlite3ext.h>
#include <time.h>

#include "base/hash.h"

SQLITE_EXTENSION_INIT1

static int floor_read(int count, sqlite3_value **values) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++) {
    switch (sqlite3_value_type(values[i])) {
    case SQLITE_INTEGER: sum += (unsigned)sqlite3_value_int64(values[i]); break;
    case SQLITE_FLOAT: sum += sqlite3_value_double(values[i]) > 0; break;
    case SQLITE_TEXT: sum += *sqlite3_value_text(values[i]) + sqlite3_value_bytes(values[i]); break;
    case SQLITE_BLOB: sum += !sqlite3_value_blob(values[i]) + sqlite3_value_bytes(values[i]); break;
    default: break;
    }
  }
  return (int)(sum & 1);
}

static void floor_step(sqlite3_context *context, int count, sqlite3_value **values) {
  int *sum = sqlite3_aggregate_context(context, sizeof *sum);
  if (sum) *sum ^= floor_read(count, values);
}

static void floor_final(sqlite3_context *context) {
  const int *sum = sqlite3_aggregate_context(context, 0);
  sqlite3_result_int(context, sum ? *sum : 0);
}

static void floor_scalar(sqlite3_context *context, int count, sqlite3_value **values) {
  sqlite3_result_int(context, floor_read(count, values));
}

static void floor_noise(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count;
  uint64_t salt = vs_mix((uint64_t)sqlite3_value_int64(values[1]));
  sqlite3_result_int64(context,
                       (int64_t)(vs_mix((uint64_t)sqlite3_value_int64(values[0]) + salt) >> 32));
}

static void floor_seconds(sqlite3_context *context, int count, sqlite3_value **values) {
  sqlite3 *db = sqlite3_context_db_handle(context);
  sqlite3_stmt *statement;
  clock_t start = clock();
  int code = sqlite3_prepare_v2(db, (const char *)sqlite3_value_text(values[0]), -1, &statement, 0);
  if (code == SQLITE_OK) {
    if (count > 1) sqlite3_bind_value(statement, 1, values[1]);
    while (sqlite3_step(statement) == SQLITE_ROW)
      for (int i = sqlite3_column_count(statement); i--;) sqlite3_column_type(statement, i);
    code = sqlite3_finalize(statement);
  }
  if (code == SQLITE_OK)
    sqlite3_result_double(context, (double)(clock() - start) / CLOCKS_PER_SEC);
  else
    sqlite3_result_error(context, sqlite3_errmsg(db), -1);
}

static void floor_peak_bytes(sqlite3_context *context, int count, sqlite3_value **values) {
  (void)count, (void)values;
  sqlite3_result_int64(context, sqlite3_memory_highwater(1) - sqlite3_memory_used());
}

int sqlite3_floor_init(sqlite3 *db, char **message, const sqlite3_api_routines *routines);

int sqlite3_floor_init(sqlite3 *db, char **message, const sqlite3_api_routines *routines) {
  (void)message;
  SQLITE_EXTENSION_INIT2(routines)
  int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
  return sqlite3_create_function(db, "floor_learn", -1, flags, 0, 0, floor_step, floor_final) |
         sqlite3_create_function(db, "floor_covers", -1, flags, 0, floor_scalar, 0, 0) |
         sqlite3_create_function(db, "noise", 2, flags, 0, floor_noise, 0, 0) |
         sqlite3_create_function(db, "seconds", -1, SQLITE_UTF8, 0, floor_seconds, 0, 0) |
         sqlite3_create_function(db, "peak_bytes", 0, SQLITE_UTF8, 0, floor_peak_bytes, 0, 0);
}
