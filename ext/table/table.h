/* The `vs` virtual table: examples in a shadow table, and models that follow them.
**
**     module.c    creating, dropping and rollbacks        layout.c    declaration to columns
**     cursor.c    SELECT                                  scan.c      reading stored rows
**     write.c     INSERT, UPDATE and DELETE               shadow.c    the stored form
**     models.c    learning, caching and storing models    format1.c   the older stored form
**     partition.c which rows share a model
**
** Every change is written at once, and no read writes. Memory holds only caches, which can be
** dropped at any moment. So SQLite's own transactions are all that keeps the rows safe.
**
** A *partition* is the rows that agree in all partition columns: the whole table, if it has none.
** Functions name one by a row of it, as an array with a field for each column, of which only the
** partition columns are read. They report failure through the connection's context. */
#ifndef VS_EXT_TABLE_TABLE_H
#define VS_EXT_TABLE_TABLE_H

#include "model/fit.h"
#include "values.h"

#define VS_MAX_PARTITION_COLUMNS 16

/* Statements on the shadow tables; shadow.c has their text. */
typedef enum {
  VS_SHADOW_APPEND,
  VS_SHADOW_INSERT,
  VS_SHADOW_REPLACE,
  VS_SHADOW_DELETE,
  VS_SHADOW_SCAN,
  VS_SHADOW_SCAN_BACKWARDS,
  VS_SHADOW_SEARCH,
  VS_SHADOW_SEARCH_BACKWARDS,
  VS_SHADOW_SCAN_PARTITION,
  VS_SHADOW_HAS_MORE_ROWS,
  VS_SHADOW_READ_FORMAT,
  VS_SHADOW_WRITE_STAMP,
  VS_SHADOW_READ_STAMP,
  VS_SHADOW_READ_MODEL,
  VS_SHADOW_WRITE_MODEL,
  VS_SHADOW_DELETE_MODEL,
  VS_SHADOW_FORMAT1_BUNDLE,
  VS_SHADOW_FORMAT1_STAMP,
  VS_SHADOW_FORMAT1_MODEL,
  VS_SHADOW_COUNT,
} vs_shadow_query;

typedef struct vs_table vs_table;

/* What the tables of one connection share. When SQLite reads the schema again within a
** transaction it connects to a table a second time, and only the object that wrote hears of a
** rollback. So whatever tells a cache that it is stale is kept here. */
typedef struct {
  vs_connection *connection;
  uint64_t rollbacks, writes; /* counts; a rollback is a write too */
  /* What the latest writer knows, until it is rolled back or another transaction begins. */
  struct vs_table_writer {
    const vs_table *table;
    bool knows_largest;
    int64_t largest;  /* no rowid is above it */
    bool invalidated; /* it has one partition, whose model is neither stored nor cached */
    bool learning;    /* it has one partition, and its `learner` has had every row */
  } writer;
} vs_table_module;

/* The models that queries have had, by the key of their partition. */
typedef struct {
  vs_pool pool;
  vs_dictionary keys;
  struct vs_table_cached *entries; /* by the key's code */
  size_t capacity;
} vs_table_cache;

struct vs_table {
  sqlite3_vtab base;
  vs_connection *connection;
  vs_table_module *module;
  int depth; /* of calls from SQLite */

  vs_pool pool; /* owns what never changes */
  const char *database, *name;
  const char **columns; /* their names, from the label on; the hidden ones are not among them */
  size_t width;
  const char *rowid_column; /* in T_content */
  size_t partition_columns[VS_MAX_PARTITION_COLUMNS], partition_count;
  vs_declaration declaration; /* of its models, so without partition columns */
  vs_candidates candidates;
  vs_learner *blank; /* of the first candidate, with no examples */

  vs_field *fields; /* the row that is being written */
  vs_value *row;    /* the example at hand */
  vs_pool row_pool; /* scratch for it, which lasts across statements */

  sqlite3_stmt *idle[VS_SHADOW_COUNT];
  int format;                /* as it was last read; zero before that */
  uint64_t format_rollbacks; /* the module's count at that time */
  bool migrated;             /* within this transaction */
  vs_table_cache cache;
  /* That of the last checkpoint, with the size of the model that it stored. */
  vs_pool learner_pool;
  vs_learner *learner;
  size_t checkpoint_size;
  unsigned eager_inserts; /* how many more may each spend some time on storing a model */
};

/* Starts zeroed but for the first five members, and has to be ended, even after a failure. */
typedef struct {
  int64_t low, high;         /* of the rowids */
  const vs_field *partition; /* or NULL for all; it is read only by the first step */
  /* Also gives the rows that SQL may take for the partition's, as a column of integers takes '07'
  ** for 7. Only such a scan of a partition can go backwards. */
  bool loosely;
  bool backwards;
  bool ended;
  int64_t rowid; /* of the current row */
  sqlite3_stmt *statement;
  vs_shadow_query query;
  /* In format 1: the rows of one bundle that are yet to come, each a rowid and then its fields. */
  vs_pool bundle_pool;
  vs_field *bundle, *current;
  size_t bundle_left;
} vs_table_scan;

/* module.c. Each call from SQLite that does any work lies between these two. The first returns
** whether to go ahead, and the second, which is needed either way, the SQLite code. */
bool vs_table_enter(vs_table *table);
int vs_table_leave(vs_table *table);

/* layout.c. Reads the arguments of CREATE VIRTUAL TABLE, and declares the columns to SQLite. */
bool vs_table_lay_out(vs_table *table, const char *const *arguments, size_t count);
/* Takes the partition columns out of a table's declaration, and gives the candidates for its
** models. There is a choice only under family=auto. */
bool vs_table_candidates(vs_pool *pool, vs_declaration *declaration, vs_candidates *candidates);
/* Reads a row's label and, for vs_fit_examples(), its raw values. Returns whether it is an example:
** a row without a label is none, and neither is one that fails. It lasts until the next call. */
bool vs_table_read_raw(vs_table *table, const vs_field *fields, vs_example *example);
/* The same, with canonical values. */
bool vs_table_read_example(vs_table *table, const vs_field *fields, vs_example *example);

/* partition.c. The one spelling of a partition column's value. */
vs_field vs_partition_value(vs_field field);
/* Writes the bytes that stand for a row's partition over the buffer's, and gives them as a blob. */
vs_value vs_partition_key(const vs_table *table, const vs_field *row, vs_buffer *key);

/* shadow.c */
bool vs_shadow_create(vs_table *table);
bool vs_shadow_rename(vs_table *table, const char *name);
bool vs_shadow_drop(vs_table *table);
int vs_shadow_is_suffix(const char *suffix);
/* Creates the tables that format 1 lacks, or empties them if an attempt to migrate left them. */
bool vs_shadow_add_tables(vs_table *table);
/* Runs statements once. Their text is a template, as shadow.c describes. */
bool vs_shadow_execute(vs_table *table, const char *form);
/* The stored format, 1 or 2. Zero on failure. */
int vs_shadow_format(vs_table *table);
/* A statement that the caller owns until giving it back, or NULL. Giving back accepts NULL. */
sqlite3_stmt *vs_shadow_take(vs_table *table, vs_shadow_query query);
/* The same, with a partition bound to it. */
sqlite3_stmt *vs_shadow_take_in(vs_table *table, vs_shadow_query query, const vs_field *partition);
void vs_shadow_give_back(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement);
void vs_shadow_finalize(vs_table *table);
/* Steps a statement, unless something has failed. Returns whether it has a row. */
bool vs_shadow_step(vs_table *table, sqlite3_stmt *statement);
/* Steps a statement once and gives it back. Returns whether it had a row. */
bool vs_shadow_run(vs_table *table, vs_shadow_query query, sqlite3_stmt *statement);
/* Stores a row, and returns whether it did. VS_SHADOW_APPEND chooses its own rowid, and
** VS_SHADOW_INSERT does nothing if the rowid is taken. */
bool vs_shadow_put(vs_table *table, vs_shadow_query query, int64_t rowid, const vs_field *fields);

/* format1.c */
/* Loads the scan's next bundle, and takes its rowids out of the scan's range. */
void vs_format1_load_bundle(vs_table *table, vs_table_scan *scan);
bool vs_format1_migrate(vs_table *table);

/* scan.c. Moves to the next row, and returns whether there is one. */
bool vs_table_scan_next(vs_table *table, vs_table_scan *scan);
/* Fills in the fields of the current row, which last until the scan moves. */
bool vs_table_scan_row(vs_table *table, const vs_table_scan *scan, vs_field *fields);
void vs_table_scan_end(vs_table *table, vs_table_scan *scan);
/* Whether a scan has any row. If so, sets `*rowid` to its first. */
bool vs_table_scan_first(vs_table *table, vs_table_scan scan, int64_t *rowid);

/* models.c */
/* The model of a partition's rows as they are, retained. NULL on failure. */
vs_model *vs_models_get(vs_table *table, const vs_field *partition);
/* Comes after the insert of `fields`, whose example is NULL if it has no label. It has `appended`
** if its rowid is above all others. */
void vs_models_after_insert(vs_table *table, const vs_example *example, int64_t rowid,
                            bool appended);
/* Stores the model of a table that has just been migrated, if it is one that inserts can
** continue. */
bool vs_models_after_migration(vs_table *table);
/* Comes before any other change to a partition. */
bool vs_models_invalidate(vs_table *table, const vs_field *partition);
/* The same, for the partition of a stored row, which may be about to lose it. */
bool vs_models_invalidate_row(vs_table *table, int64_t rowid);
/* Lets the next few inserts store a model: a transaction has begun, or a model has been read. */
void vs_models_expect_inserts(vs_table *table);
/* Learns and stores every model again. */
void vs_models_rebuild(vs_table *table);
/* Fails unless every row can be learnt from, and every stored model is that of its rows. */
void vs_models_check(vs_table *table);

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
