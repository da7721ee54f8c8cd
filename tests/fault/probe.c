/* A Tcl module for what a script cannot do to SQLite by itself.
**
**     watch_heap                       lets allocations be failed; call before any database opens
**     attempt db sql model trouble n   runs SQL under trouble; gives {struck code rows}
**     call_stacks                      after an attempt with n = 0, a hash for each allocation
**     memory_used                      the bytes that SQLite has allocated
**     memory_peak                      the most that it has had since the last call
**     longest_silence db sql model     {the most CPU seconds between progress calls, any error}
**     in_threads library sql count     the rows from that many connections, all running at once
**     seal model                       the blob with its checksum put right
**     use_locale name                  setlocale()
**
** `model` is bound to the first parameter, as a blob. */
#include <execinfo.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <tcl.h>
#include <time.h>

#include "seal.h"

#define MOST_THREADS 16
#define MOST_FRAMES 24
#define MOST_WATCHED_SECONDS 5 /* and then longest_silence interrupts */

typedef enum {
  NO_TROUBLE,
  ONE_ALLOCATION,    /* the nth allocation made while stepping fails */
  LATER_ALLOCATIONS, /* and so do all that follow it */
  ANY_ALLOCATION,    /* the nth fails, and those made while preparing count too */
  PROGRESS_HANDLER,  /* a handler that is called for every instruction says stop the nth time */
  INTERRUPT,         /* that handler calls sqlite3_interrupt() instead */
  HEAP_LIMIT,        /* sqlite3_hard_heap_limit64() leaves n more bytes */
} trouble_kind;

static _Thread_local struct {
  trouble_kind kind;
  Tcl_WideInt countdown;
  bool armed, struck;
  Tcl_Obj *stacks; /* where allocations were made, if that is being noted */
} trouble;

static void note_call_stack(void) {
  void *frames[MOST_FRAMES];
  uint64_t hash = 0;
  for (int i = backtrace(frames, MOST_FRAMES); i--;) hash = hash * 1000003 + (uintptr_t)frames[i];
  Tcl_ListObjAppendElement(NULL, trouble.stacks, Tcl_NewWideIntObj((Tcl_WideInt)hash));
}

static bool trouble_strikes(void) {
  if (!trouble.armed) return false;
  bool strikes = --trouble.countdown == 0 || (trouble.struck && trouble.kind == LATER_ALLOCATIONS);
  trouble.struck |= strikes;
  return strikes;
}

/* Sizes are exact, since SQLite's own padding would hide overruns from the sanitizer. */
static void *heap_resize(void *block, int size) {
  if (trouble.armed && trouble.stacks) note_call_stack();
  return trouble.kind <= ANY_ALLOCATION && trouble_strikes() ? NULL : realloc(block, (size_t)size);
}

static void *heap_allocate(int size) {
  return heap_resize(NULL, size);
}

static int heap_size(void *block) {
  return (int)malloc_usable_size(block);
}

static int heap_round(int size) {
  return size;
}

static int heap_start(void *unused) {
  (void)unused;
  return SQLITE_OK;
}

static int progress_trouble(void *db) {
  bool strikes = trouble_strikes();
  if (strikes && trouble.kind == INTERRUPT) sqlite3_interrupt(db);
  return strikes && trouble.kind == PROGRESS_HANDLER;
}

static int run_statement(sqlite3_stmt *statement, Tcl_DString *rows) {
  int code;
  for (;;) {
    trouble.armed = trouble.kind != NO_TROUBLE;
    code = sqlite3_step(statement);
    trouble.armed = false;
    if (code != SQLITE_ROW) return code == SQLITE_DONE ? SQLITE_OK : code;
    for (int c = 0; rows && c < sqlite3_column_count(statement); c++) {
      const char *bytes = sqlite3_column_blob(statement, c);
      Tcl_DStringAppend(rows, "|", 1);
      Tcl_DStringAppend(rows, bytes ? bytes : "", sqlite3_column_bytes(statement, c));
    }
  }
}

/* Runs statements until one fails. Writes their values, or else the error, to `rows` if given. */
static int run_script(sqlite3 *db, const char *sql, Tcl_Obj *model, Tcl_DString *rows) {
  int code = SQLITE_OK, size = 0;
  const unsigned char *bytes = model ? Tcl_GetByteArrayFromObj(model, &size) : NULL;
  while (*sql && code == SQLITE_OK) {
    sqlite3_stmt *statement;
    trouble.armed = trouble.kind == ANY_ALLOCATION;
    code = sqlite3_prepare_v2(db, sql, -1, &statement, &sql);
    trouble.armed = false;
    if (sqlite3_bind_parameter_count(statement))
      sqlite3_bind_blob(statement, 1, bytes, size, SQLITE_STATIC);
    if (statement) code = run_statement(statement, rows);
    if (code != SQLITE_OK && rows) {
      Tcl_DStringSetLength(rows, 0);
      Tcl_DStringAppend(rows, sqlite3_errmsg(db), -1);
    }
    sqlite3_finalize(statement);
  }
  return code;
}

/* The connection comes first in the state of the command that `sqlite3` made. */
static sqlite3 *connection_of(Tcl_Interp *tcl, Tcl_Obj *name) {
  Tcl_CmdInfo command;
  if (!Tcl_GetCommandInfo(tcl, Tcl_GetString(name), &command)) Tcl_Panic("no such connection");
  return *(sqlite3 **)command.objClientData;
}

static Tcl_Obj *take_bytes(Tcl_DString *rows) {
  Tcl_Obj *bytes =
      Tcl_NewByteArrayObj((unsigned char *)Tcl_DStringValue(rows), Tcl_DStringLength(rows));
  Tcl_DStringFree(rows);
  return bytes;
}

static Tcl_Obj *attempt(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  static const char *const kinds[] = {"none",    "allocation", "allocations", "preparation",
                                      "handler", "interrupt",  "heap",        NULL};
  sqlite3 *db = connection_of(tcl, words[0]);
  int kind;
  if (Tcl_GetIndexFromObjStruct(tcl, words[3], (const void *)kinds, sizeof *kinds, "trouble",
                                TCL_EXACT, &kind) != TCL_OK ||
      Tcl_GetWideIntFromObj(tcl, words[4], &trouble.countdown) != TCL_OK)
    return NULL;
  trouble.kind = (trouble_kind)kind;
  trouble.struck = false;
  if (kind != NO_TROUBLE && !trouble.countdown) trouble.stacks = Tcl_NewObj();
  if (kind == HEAP_LIMIT) sqlite3_hard_heap_limit64(sqlite3_memory_used() + trouble.countdown);
  if (kind == PROGRESS_HANDLER || kind == INTERRUPT)
    sqlite3_progress_handler(db, 1, progress_trouble, db);
  Tcl_DString rows;
  Tcl_DStringInit(&rows);
  int code = run_script(db, Tcl_GetString(words[1]), words[2], &rows);
  if (kind == PROGRESS_HANDLER || kind == INTERRUPT) sqlite3_progress_handler(db, 0, NULL, NULL);
  sqlite3_hard_heap_limit64(0);
  sqlite3_soft_heap_limit64(0);
  trouble.kind = NO_TROUBLE;
  bool struck = kind == HEAP_LIMIT ? code == SQLITE_NOMEM : trouble.struck;
  Tcl_Obj *result[] = {Tcl_NewBooleanObj(struck), Tcl_NewIntObj(code), take_bytes(&rows)};
  return Tcl_NewListObj(3, result);
}

static Tcl_Obj *call_stacks(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  (void)tcl, (void)words;
  Tcl_Obj *stacks = trouble.stacks;
  trouble.stacks = NULL;
  return stacks;
}

static Tcl_Obj *watch_heap(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  (void)tcl, (void)words;
  sqlite3_mem_methods heap = {heap_allocate, free, heap_resize, heap_size, heap_round, heap_start};
  if (sqlite3_config(SQLITE_CONFIG_MALLOC, &heap) != SQLITE_OK) return NULL;
  sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);
  return Tcl_NewObj();
}

static Tcl_Obj *memory_used(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  (void)tcl, (void)words;
  return Tcl_NewWideIntObj(sqlite3_memory_used());
}

static Tcl_Obj *memory_peak(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  (void)tcl, (void)words;
  return Tcl_NewWideIntObj(sqlite3_memory_highwater(true));
}

typedef struct {
  double first, last, longest;
} silence;

static int silence_end(void *pointer) {
  silence *watch = pointer;
  double now = (double)clock() / CLOCKS_PER_SEC;
  if (watch->first == 0) watch->first = watch->last = now;
  if (now - watch->last > watch->longest) watch->longest = now - watch->last;
  watch->last = now;
  return now - watch->first > MOST_WATCHED_SECONDS;
}

static Tcl_Obj *longest_silence(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  sqlite3 *db = connection_of(tcl, words[0]);
  silence watch = {0};
  sqlite3_progress_handler(db, 1000, silence_end, &watch);
  silence_end(&watch);
  int code = run_script(db, Tcl_GetString(words[1]), words[2], NULL);
  silence_end(&watch);
  Tcl_Obj *result[] = {Tcl_NewDoubleObj(watch.longest),
                       Tcl_NewStringObj(code == SQLITE_OK ? "" : sqlite3_errmsg(db), -1)};
  sqlite3_progress_handler(db, 0, NULL, NULL);
  return Tcl_NewListObj(2, result);
}

typedef struct {
  pthread_t thread;
  const char *library, *sql;
  Tcl_DString rows;
} worker;

static void *worker_run(void *pointer) {
  worker *self = pointer;
  sqlite3 *db;
  sqlite3_open(":memory:", &db);
  sqlite3_enable_load_extension(db, true);
  sqlite3_load_extension(db, self->library, NULL, NULL);
  run_script(db, self->sql, NULL, &self->rows);
  sqlite3_close(db);
  return NULL;
}

static Tcl_Obj *in_threads(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  worker workers[MOST_THREADS];
  int count;
  if (Tcl_GetIntFromObj(tcl, words[2], &count) != TCL_OK || count > MOST_THREADS) return NULL;
  for (int i = 0; i < count; i++) {
    workers[i] = (worker){.library = Tcl_GetString(words[0]), .sql = Tcl_GetString(words[1])};
    Tcl_DStringInit(&workers[i].rows);
    if (pthread_create(&workers[i].thread, NULL, worker_run, &workers[i])) Tcl_Panic("no thread");
  }
  Tcl_Obj *results = Tcl_NewObj();
  for (int i = 0; i < count; i++) {
    pthread_join(workers[i].thread, NULL);
    Tcl_ListObjAppendElement(tcl, results, take_bytes(&workers[i].rows));
  }
  return results;
}

static Tcl_Obj *seal(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  (void)tcl;
  int size;
  const unsigned char *bytes = Tcl_GetByteArrayFromObj(words[0], &size);
  Tcl_Obj *copy = Tcl_NewByteArrayObj(bytes, size);
  seal_model(Tcl_GetByteArrayFromObj(copy, NULL), (size_t)size);
  return copy;
}

/* Gives the locale's decimal point. */
static Tcl_Obj *use_locale(Tcl_Interp *tcl, Tcl_Obj *const *words) {
  (void)tcl;
  if (!setlocale(LC_ALL, Tcl_GetString(words[0]))) return NULL;
  return Tcl_NewStringObj(localeconv()->decimal_point, -1);
}

typedef struct {
  const char *name;
  int word_count;
  Tcl_Obj *(*run)(Tcl_Interp *tcl, Tcl_Obj *const *words); /* NULL on failure */
} command;

static int command_run(void *pointer, Tcl_Interp *tcl, int count, Tcl_Obj *const *words) {
  const command *self = pointer;
  Tcl_Obj *result = count - 1 == self->word_count ? self->run(tcl, words + 1) : NULL;
  Tcl_SetObjResult(tcl, result ? result : Tcl_ObjPrintf("%s failed", self->name));
  return result ? TCL_OK : TCL_ERROR;
}

int Probe_Init(Tcl_Interp *tcl);

int Probe_Init(Tcl_Interp *tcl) {
  static command commands[] = {
      {"attempt", 5, attempt},         {"memory_used", 0, memory_used},
      {"memory_peak", 0, memory_peak}, {"longest_silence", 3, longest_silence},
      {"in_threads", 3, in_threads},   {"seal", 1, seal},
      {"use_locale", 1, use_locale},   {"watch_heap", 0, watch_heap},
      {"call_stacks", 0, call_stacks},
  };
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    Tcl_CreateObjCommand(tcl, commands[i].name, command_run, &commands[i], NULL);
  return TCL_OK;
}
