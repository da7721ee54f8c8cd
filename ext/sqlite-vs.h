/* sqlite-vs: concept learning inside SQLite.
**
** To link it into a program, define SQLITE_CORE when compiling it, and call sqlite3_vs_init() on
** each connection or pass it to sqlite3_auto_extension(). */
#ifndef SQLITE_VS_H
#define SQLITE_VS_H

#include <sqlite3.h>

#define SQLITE_VS_VERSION "0.2.0"

#if defined(_WIN32) && !defined(SQLITE_CORE)
#define SQLITE_VS_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SQLITE_VS_API __attribute__((visibility("default")))
#else
#define SQLITE_VS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Registers every function. Returns an SQLite code, and may set `*message`, which the caller gives
** to sqlite3_free(). When linked statically, `message` and `routines` may be NULL. */
SQLITE_VS_API int sqlite3_vs_init(sqlite3 *db, char **message,
                                  const sqlite3_api_routines *routines);

#ifdef __cplusplus
}
#endif

#endif
