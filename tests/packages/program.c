/* A program with the extension linked in. It prints the first value that its argument selects. */
#include <stdio.h>

#include <sqlite-vs.h>

int main(int count, char **arguments) {
  sqlite3 *db = NULL;
  sqlite3_stmt *query = NULL;
  sqlite3_auto_extension((void (*)(void))sqlite3_vs_init);
  int answered = count == 2 && sqlite3_open(":memory:", &db) == SQLITE_OK &&
                 sqlite3_prepare_v2(db, arguments[1], -1, &query, NULL) == SQLITE_OK &&
                 sqlite3_step(query) == SQLITE_ROW;
  puts(answered ? (const char *)sqlite3_column_text(query, 0) : sqlite3_errmsg(db));
  sqlite3_finalize(query);
  sqlite3_close(db);
  return !answered;
}
