/* The `vs` virtual table: examples in a shadow table, and a model that follows them.
**
**     module.c    creating, dropping and transactions     layout.c   declaration to columns
**     cursor.c    SELECT                                  scan.c     reading stored rows
**     write.c     INSERT, UPDATE and DELETE               bundle.c   changing them
**     current.c   keeping the model current               shadow.c   the stored form
**     record.c    rows as bytes
**
** The database is consistent by itself at every moment: its stored model is that of its rows, or
** NULL. A transaction's first change sets it to NULL, and the commit puts a model back. So a
** rollback or a crash needs no repair, only that memory be forgotten.
**
** Functions report failure through the connection's context. */
#ifndef VS_EXT_TABLE_TABLE_H
#define VS_EXT_TABLE_TABLE_H

#include "model/learner.h"
#include "record.h"
#include "values.h"

/* Statements on the shadow tables. */
typedef enum {
  VS_SHADOW_READ_STATE,
  VS_SHADOW_WRITE_STATE,
  VS_SHADOW_LARGEST_ROWID,
  /* The first parameter of the rest is a rowid. */
  VS_SHADOW_PUT,
  VS_SHADOW_DELETE,
  VS_SHADOW_FORWARDS, /* bundles, from the one that would hold the rowid */
  VS_SHADOW_BACKWARDS,
  VS_SHADOW_COUNT,
} vs_shadow_query;

/* The bundle that is being changed, and what is known about the table's end. */
typedef struct {
  bool open;
  bool changed;      /* the shadow table is behind it */
  bool supersedes;   /* it takes the place of the stored bundle whose id is `high` */
  int64_t low, high; /* any row in this range belongs in it */
  vs_buffer entries; /* in the table's pool */
  int64_t last;      /* their largest rowid */
  bool knows_largest, table_is_empty;
  int64_t largest; /* of all rowids, or zero if there are none */
} vs_bundle;

/* Its owner sets the first three members, and `record.fields` if it decodes any. */
typedef struct {
  int64_t low, high;
  bool backwards;
  bool spent;
  sqlite3_stmt *statement; /* NULL once it has ended */
  vs_entries entries;
  vs_record record; /* of the current row */
} vs_table_scan;

typedef struct vs_table vs_table;

typedef struct {
  vs_connection *connection;
  vs_table *tables;
} vs_table_list;

struct vs_table {
  sqlite3_vtab base;
  vs_connection *connection;
  vs_table_list *list;
  vs_table *next;
  int depth; /* of calls from SQLite */

  vs_pool pool; /* owns what never changes */
  const char *database, *name;
  size_t width;         /* the label and the declared columns; vs_model comes after them */
  vs_learner *blank;    /* of no examples: it has the declaration and the family */
  vs_learner *fallback; /* the same for the rules of family=auto; otherwise NULL */
  vs_value *row;        /* the row at hand */
  vs_buffer record;     /* and, if it is being written, its draft */
  vs_pool row_pool;     /* scratch for one row, which lasts across statements */

  sqlite3_stmt *idle[VS_SHADOW_COUNT];
  vs_bundle bundle;

  bool loaded;         /* whether `stamp` is one that the database has had */
  int64_t stamp;       /* names the set of rows that `model` is about */
  int64_t appends;     /* transactions since the last one that took an example back */
  vs_model *model;     /* retained; NULL if it is not known */
  uint64_t served;     /* the checksum of the last model that a query got */
  bool writing;        /* the stored model is NULL, and memory is ahead of it */
  vs_learner *learner; /* while writing: an exact learner that has had every row, or NULL */
  vs_pool learner_pool;
  int written_level; /* rolling back to a savepoint below this one undoes a change */
  bool undone;       /* by a rollback that came in the middle of a call */
};

/* module.c. Each call from SQLite that does any work lies between these two. The first returns
** whether to go ahead, and the second, which is needed either way, the SQLite code. */
bool vs_table_enter(vs_table *table);
int vs_table_leave(vs_table *table);

/* layout.c. Reads the arguments of CREATE VIRTUAL TABLE, and declares the columns to SQLite. */
bool vs_table_lay_out(vs_table *table, const char *const *arguments, size_t count);
/* Reads the raw values in `row`. Returns whether it is an example: a row without a label is none,
** and neither is one that fails. The example lasts until the next call. */
bool vs_table_read_example(vs_table *table, const vs_learner *learner, vs_example *example);

/* shadow.c */
bool vs_shadow_create(vs_table *table);
bool vs_shadow_rename(vs_table *table, const char *name);
bool vs_shadow_drop(vs_table *table);
int vs_shadow_is_suffix(const char *suffix);
/* A statement that the caller owns until giving it back, or NULL. Giving back accepts NULL. */
sqlite3_stmt *vs_shadow_take(vs_table *table, vs_shadow_query query);
/* The same, with its first parameter bound. */
sqlite3_stmt *vs_shadow_take_for(vs_table *table, vs_shadow_query query, int64_t rowid);
void vs_shadow_give_back(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement);
void vs_shadow_finalize(vs_table *table);
/* Steps a statement, unless something has failed. Returns whether it has a row. */
bool vs_shadow_step(vs_table *table, sqlite3_stmt *statement);
/* Runs a statement that writes, and gives it back. last_insert_rowid() stays as it was. */
bool vs_shadow_write(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement);
/* Steps a statement that selects bundles. The entries are sound, and last until its next step. */
bool vs_shadow_next_bundle(vs_table *table, sqlite3_stmt *statement, vs_entries *entries);
enum { VS_STATE_FORMAT, VS_STATE_STAMP, VS_STATE_APPENDS, VS_STATE_MODEL };
/* VS_SHADOW_READ_STATE, on its row, which has those columns. NULL on failure. */
sqlite3_stmt *vs_shadow_read_state(vs_table *table);
/* Stores a model, which may be NULL, under a new stamp. */
bool vs_shadow_write_state(vs_table *table, const vs_model *model);

/* bundle.c */
/* Makes sure of `largest` and `table_is_empty`. */
bool vs_bundle_survey(vs_table *table);
bool vs_bundle_has(vs_table *table, int64_t rowid);
/* Stores the row at hand, in place of any that has the rowid. */
bool vs_bundle_put(vs_table *table, int64_t rowid);
void vs_bundle_remove(vs_table *table, int64_t rowid);
/* Brings the shadow table up to date. */
bool vs_bundle_flush(vs_table *table);
/* Drops all that is in memory. */
void vs_bundle_forget(vs_table *table);

/* scan.c. A scan has to be ended, even after a failure. */
void vs_table_scan_begin(vs_table *table, vs_table_scan *scan);
/* Moves to the next row, and returns whether there is one. */
bool vs_table_scan_next(vs_table *table, vs_table_scan *scan);
void vs_table_scan_end(vs_table *table, vs_table_scan *scan);

/* current.c */
/* Checks the stored form, and brings `model` into line with it. */
bool vs_current_load(vs_table *table);
/* The model of the rows as they are. The table keeps the reference. NULL on failure. */
vs_model *vs_current_model(vs_table *table);
/* Comes before every change. */
bool vs_current_begin_change(vs_table *table);
/* These come before a row is added, and after; `example` is NULL for a row without a label. */
bool vs_current_expect_row(vs_table *table);
void vs_current_add(vs_table *table, const vs_example *example);
void vs_current_take_back(vs_table *table);
/* Writes out all that is only in memory, and ends the writing. */
bool vs_current_save(vs_table *table);
void vs_current_forget(vs_table *table);
/* Fails unless every row can be learnt from and the stored model, if any, is theirs. */
void vs_current_check(vs_table *table);

/* cursor.c and write.c: methods of the module. */
int vs_table_best_index(sqlite3_vtab *base, sqlite3_index_info *plan);
int vs_table_open(sqlite3_vtab *base, sqlite3_vtab_cursor **cursor);
int vs_table_close(sqlite3_vtab_cursor *base);
int vs_table_filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                    sqlite3_value **values);
int vs_table_next(sqlite3_vtab_cursor *base);
int vs_table_eof(sqlite3_vtab_cursor *base);
int vs_table_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column);
int vs_table_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid);
int vs_table_update(sqlite3_vtab *base, int count, sqlite3_value **values, sqlite3_int64 *rowid);

#endif
