/* What SQLite needs of an operating system, for WebAssembly: a clock and random bytes. There are no
** files, so databases live in memory. Every connection gets the extension. */
#include <stddef.h>
#include <sys/random.h>
#include <sys/time.h>

#include <sqlite-vs.h>

/* 1970-01-01 as a Julian day number, in milliseconds. */
constexpr sqlite3_int64 UNIX_EPOCH = 210866760000000;

static int open_file(sqlite3_vfs *, const char *, sqlite3_file *file, int, int *granted) {
  file->pMethods = NULL;
  if (granted) *granted = 0;
  return SQLITE_CANTOPEN;
}

static int full_path(sqlite3_vfs *, const char *name, int size, char *path) {
  sqlite3_snprintf(size, path, "%s", name);
  return SQLITE_OK;
}

static int random_bytes(sqlite3_vfs *, int count, char *bytes) {
  return getentropy(bytes, (size_t)count) == 0 ? count : 0;
}

static int current_time(sqlite3_vfs *, sqlite3_int64 *milliseconds) {
  struct timeval now;
  gettimeofday(&now, NULL);
  *milliseconds = UNIX_EPOCH + (sqlite3_int64)now.tv_sec * 1000 + now.tv_usec / 1000;
  return SQLITE_OK;
}

int sqlite3_os_init(void) {
  static sqlite3_vfs no_files = {
      .iVersion = 2,
      .szOsFile = sizeof(sqlite3_file),
      .mxPathname = 512,
      .zName = "none",
      .xOpen = open_file,
      .xFullPathname = full_path,
      .xRandomness = random_bytes,
      .xCurrentTimeInt64 = current_time,
  };
  int code = sqlite3_vfs_register(&no_files, 1);
  return code == SQLITE_OK ? sqlite3_auto_extension((void (*)(void))sqlite3_vs_init) : code;
}

int sqlite3_os_end(void) {
  return SQLITE_OK;
}
