#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "base/hash.h"

#define MOST_READERS 64
#define MOST_PROGRESS_CALLS 12000

static sqlite3 *db;
static struct {
  char *structure, *sql;
} readers[MOST_READERS];
static size_t reader_count;
static uint64_t seed;
static int64_t patience;

void host_expect(int holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "expected that %s; last error: %s\n", what, sqlite3_errmsg(db));
  abort();
}

/* Time stands still for the extension, so that an input is always stopped at the same point. */
int host_time_of_day(struct timeval *now, void *zone) __asm__("__wrap_gettimeofday");

int host_time_of_day(struct timeval *now, void *zone) {
  (void)zone;
  *now = (struct timeval){0};
  return 0;
}

static int host_progress(void *unused) {
  (void)unused;
  return --patience < 0;
}

static int host_note_reader(void *unused, int count, char **values, char **names) {
  (void)unused, (void)count, (void)names;
  readers[reader_count].structure = sqlite3_mprintf("%s", values[0]);
  readers[reader_count].sql = sqlite3_mprintf("%s", values[1]);
  return ++reader_count == MOST_READERS;
}

static void host_open(void) {
  static char script[1 << 16];
  FILE *file = fopen("tests/fault/specimens.sql", "rb");
  host_expect(file && fread(script, 1, sizeof script - 1, file) && !fclose(file) &&
                  !sqlite3_open(":memory:", &db) && !sqlite3_vs_init(db, NULL, NULL) &&
                  !sqlite3_exec(db, script, NULL, NULL, NULL) &&
                  !sqlite3_exec(db, "SELECT * FROM readers", host_note_reader, NULL, NULL),
              "the specimens load");
  sqlite3_progress_handler(db, 1, host_progress, NULL);
}

void host_begin(const uint8_t *bytes, size_t size) {
  if (!db) host_open();
  host_expect(!sqlite3_next_stmt(db, NULL), "no statement is left open");
  host_expect(!sqlite3_vs_init(db, NULL, NULL), "the extension registers");
  seed = vs_hash(bytes, size, 0);
}

sqlite3_value *host_value(const char *sql, int type, const void *argument, size_t size) {
  sqlite3_stmt *statement;
  patience = INT64_MAX;
  host_expect(!sqlite3_prepare_v2(db, sql, -1, &statement, NULL), sql);
  if (type == SQLITE_TEXT)
    sqlite3_bind_text64(statement, 1, size ? argument : "", size, SQLITE_STATIC, SQLITE_UTF8);
  else
    sqlite3_bind_blob64(statement, 1, argument, size, SQLITE_STATIC);
  /* One run in four is stopped early, at a point that the input decides. */
  patience = vs_random(&seed) % 4 ? MOST_PROGRESS_CALLS : (int64_t)(vs_random(&seed) % 256);
  sqlite3_value *first = NULL;
  int code;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW)
    if (!first) first = sqlite3_value_dup(sqlite3_column_value(statement, 0));
  host_expect(code != SQLITE_NOMEM, "no allocation is too large to make");
  sqlite3_finalize(statement);
  return first;
}

void host_run(const char *sql, const void *text, size_t size) {
  sqlite3_stmt *statement;
  patience = INT64_MAX;
  host_expect(!sqlite3_prepare_v2(db, sql, -1, &statement, NULL), sql);
  sqlite3_bind_text64(statement, 1, text, size, SQLITE_STATIC, SQLITE_UTF8);
  host_expect(sqlite3_step(statement) == SQLITE_DONE, sql);
  sqlite3_finalize(statement);
}

int host_was_stopped(void) {
  return patience < 0;
}

void host_read_model(const void *model, size_t size) {
  static const char *const structures[] = {[4] = "objects", [5] = "scene"};
  sqlite3_value *valid =
      host_value("SELECT 1 FROM vs_rules(?1) UNION ALL SELECT 1 LIMIT 1", SQLITE_BLOB, model, size);
  sqlite3_value_free(valid);
  if (!valid || !size) return;
  unsigned tag = ((const uint8_t *)model)[6];
  const char *structure = tag == 4 || tag == 5 ? structures[tag] : "row";
  for (size_t i = 0; i < reader_count; i++)
    if (!*readers[i].structure || !strcmp(readers[i].structure, structure))
      sqlite3_value_free(host_value(readers[i].sql, SQLITE_BLOB, model, size));
  const char *check = "SELECT json_valid(vs_info(?1))";
  sqlite3_value *json = host_value(check, SQLITE_BLOB, model, size);
  host_expect(!json || sqlite3_value_int(json), "vs_info gives JSON");
  sqlite3_value_free(json);
}
