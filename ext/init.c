/* The entry point. */
#include "register.h"
#include "sqlite-vs.h"

SQLITE_EXTENSION_INIT1

#define OLDEST_SQLITE 3040000

int sqlite3_vs_init(sqlite3 *db, char **message, const sqlite3_api_routines *routines) {
  static int (*const groups[])(vs_connection *) = {
      vs_register_learning,    vs_register_classifying,   vs_register_instances,
      vs_register_inspecting,  vs_register_listings,      vs_register_fit,
      vs_register_evaluate,    vs_register_ask,           vs_register_classify_table,
      vs_register_svg,         vs_register_example_table, vs_register_profile,
      vs_register_elimination, vs_register_hypotheses,    vs_register_segments,
  };
#ifndef SQLITE_CORE
  if (!routines) return SQLITE_MISUSE;
#endif
  SQLITE_EXTENSION_INIT2(routines)
  if (sqlite3_libversion_number() < OLDEST_SQLITE) {
    if (message)
      *message = sqlite3_mprintf("sqlite-vs needs SQLite 3.40 or newer, and this is %s",
                                 sqlite3_libversion());
    return SQLITE_ERROR;
  }
  vs_connection *connection = vs_connection_new(db);
  if (!connection) return SQLITE_NOMEM;
  int code = SQLITE_OK;
  for (size_t i = 0; i < VS_COUNT(groups) && code == SQLITE_OK; i++) code = groups[i](connection);
  vs_connection_release(connection);
  /* SQLite replaces no function while a statement runs, so this is a second load_extension(). */
  if (code == SQLITE_BUSY) return SQLITE_OK;
  if (code != SQLITE_OK && message) *message = sqlite3_mprintf("%s", sqlite3_errstr(code));
  return code;
}
