/* The `vs` virtual table: examples in a shadow table, and a model that follows them.
**
**     module.c    creating, dropping and transactions     layout.c   declaration to columns
**     cursor.c    reading                                 shadow.c   the stored form
**     write.c     INSERT, UPDATE and DELETE               batch.c    rows on their way to it
**     current.c   keeping the model current               record.c   a row as a blob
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
  VS_SHADOW_HAS_ROW_AT,
  VS_SHADOW_INSERT,
  VS_SHADOW_INSERT_BATCH,
  VS_SHADOW_UPDATE,
  VS_SHADOW_DELETE,
  VS_SHADOW_SCAN, /* the rowid and the record, between two rowids */
  VS_SHADOW_SCAN_BACKWARDS,
  VS_SHADOW_COUNT,
} vs_shadow_query;

#define VS_BATCH_ROWS 64

typedef struct {
  int64_t rowid;
  bool follows;        /* its rowid is the one that SQLite would choose */
  size_t offset, size; /* of its record */
} vs_batch_row;

/* Appended rows that are not in the shadow table yet. */
typedef struct {
  vs_batch_row rows[VS_BATCH_ROWS];
  vs_buffer records;   /* in the table's pool */
  size_t first, count; /* the rows before `first` have been written */
  bool knows_largest, table_is_empty;
  int64_t largest; /* of all rowids, or zero if there are none */
} vs_batch;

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
  vs_field *fields;     /* the row at hand, as it was given */
  vs_value *row;        /* and as the model reads it */
  vs_pool row_pool;     /* scratch for one row, which lasts across statements */

  sqlite3_stmt *idle[VS_SHADOW_COUNT];
  vs_batch batch;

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
/* Reads the row in `fields`. Returns whether it is an example: a row without a label is none,
** and neither is one that fails. The example lasts until the next call. */
bool vs_table_read_example(vs_table *table, const vs_learner *learner, vs_example *example);

/* shadow.c */
bool vs_shadow_create(vs_table *table);
bool vs_shadow_rename(vs_table *table, const char *name);
bool vs_shadow_drop(vs_table *table);
int vs_shadow_is_suffix(const char *suffix);
/* A statement that the caller owns until giving it back, or NULL. Giving back accepts NULL. */
sqlite3_stmt *vs_shadow_take(vs_table *table, vs_shadow_query query);
void vs_shadow_give_back(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement);
void vs_shadow_finalize(vs_table *table);
/* Steps a statement, unless something has failed. Returns whether it has a row. */
bool vs_shadow_step(vs_table *table, sqlite3_stmt *statement);
/* Runs a statement that writes, and gives it back. last_insert_rowid() stays as it was, and
** `rowid`, if given, gets what it would have become. */
bool vs_shadow_write(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement,
                     int64_t *rowid);
/* Whether there is a row at a position, counted from zero, or with a rowid. */
bool vs_shadow_has_row_at(vs_table *table, int64_t position);
bool vs_shadow_has_rowid(vs_table *table, sqlite3_value *rowid);
/* A scan of the rowids from `low` to `high`, either of which may be NULL. */
sqlite3_stmt *vs_shadow_scan(vs_table *table, vs_shadow_query query, sqlite3_value *low,
                             sqlite3_value *high);
enum { VS_STATE_FORMAT, VS_STATE_STAMP, VS_STATE_APPENDS, VS_STATE_MODEL };
/* VS_SHADOW_READ_STATE, on its row, which has those columns. NULL on failure. */
sqlite3_stmt *vs_shadow_read_state(vs_table *table);
/* Stores a model, which may be NULL, under a new stamp. */
bool vs_shadow_write_state(vs_table *table, const vs_model *model);

/* batch.c */
/* Makes sure of `largest` and `table_is_empty`. */
bool vs_batch_survey(vs_table *table);
/* Takes the row in `fields`, whose record is at most `bound` bytes, if it goes at the end of the
** table, and sets `rowid`. Returns false if the row is not for a batch, or on failure. */
bool vs_batch_append(vs_table *table, sqlite3_value *given_rowid, size_t bound, int64_t *rowid);
bool vs_batch_flush(vs_table *table);
/* Drops the rows, and what is known about the table's end. */
void vs_batch_forget(vs_batch *batch);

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
