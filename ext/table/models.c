/* Learning, caching and storing the model of a partition.
**
** A stored or cached model is that of the partition's rows up to its `last_rowid`. A row that is
** appended leaves this true, so most inserts write nothing else. Any other change removes the
** stored model and gives the partition a new random *stamp*, which tells every connection that its
** cached model is stale. A partition without a row in T_learnt has the stamp in T_state.
**
** A query brings the latest model up to date in memory: an exact one takes the appended rows, and
** any other is learnt from all the rows again. Now and then an insert does the same for an exact
** model and stores it, a *checkpoint*, so that a new connection has little to catch up on. In a
** table of one partition, later inserts of the transaction go straight to that learner, which
** spares the next checkpoint reading them back. */
#include "base/hash.h"
#include "table.h"

/* A checkpoint of a small model costs about as much as 100 inserts, and comes once in this many. */
#define MODELS_CHECKPOINT_ROWS 1024
/* One of a big model waits for a row for each this many of its bytes. */
#define MODELS_BYTES_PER_ROW 4
/* A row below the largest rowid needs a checkpoint at once, or the stored model is lost. The first
** few after a query, or in a transaction, get one if the model is no bigger than this. */
#define MODELS_EAGER_INSERTS 16
#define MODELS_EAGER_BYTES 16384
#define MODELS_CACHE_BYTES ((size_t)32 << 20)

typedef struct vs_table_cached {
  int64_t stamp, last_rowid;
  char *bytes;
  size_t size;
  bool committed;     /* it was learnt outside a write transaction, so no rollback affects it */
  uint64_t rollbacks; /* the module's count */
} models_cached;

/* Work on one partition. */
typedef struct {
  vs_table *table;
  vs_context *context;
  const vs_field *partition;
  vs_pool pool;
  vs_value key;
  int64_t stamp;
  size_t stored_size; /* of the stored model; zero if there is none */
  vs_value blob;      /* the latest model; missing if there is none */
  int64_t last_rowid; /* of the rows that it, and then the learner, has had */
  bool from_cache;
} models_job;

static void models_begin(models_job *job, vs_table *table, const vs_field *partition) {
  vs_context *context = &table->connection->context;
  *job = (models_job){table, context, partition, vs_pool_for(context)};
  vs_buffer key = vs_buffer_in(&job->pool);
  job->key = vs_partition_key(table, partition, &key);
}

static bool models_end(models_job *job) {
  vs_pool_clear(&job->pool);
  return vs_ok(job->context);
}

/* Clears an error of a model's own making, where the model can be done without. Returns whether
** all is well. */
static bool models_excuse(const vs_table *table) {
  vs_connection *connection = table->connection;
  if (connection->context.code == VS_ERROR && !connection->error_code)
    connection->context.code = VS_OK;
  return vs_ok(&connection->context);
}

/* A statement whose first parameter is the key. */
static sqlite3_stmt *models_take(models_job *job, vs_shadow_query query) {
  sqlite3_stmt *statement = vs_shadow_take(job->table, query);
  if (statement)
    vs_check(job->table->connection,
             sqlite3_bind_blob64(statement, 1, job->key.text, job->key.size, SQLITE_STATIC), NULL);
  return statement;
}

static void models_read_stamp(models_job *job) {
  vs_table *table = job->table;
  vs_shadow_query query =
      vs_shadow_format(table) == 1 ? VS_SHADOW_FORMAT1_STAMP : VS_SHADOW_READ_STAMP;
  sqlite3_stmt *statement = models_take(job, query);
  if (vs_shadow_step(table, statement)) {
    job->stamp = sqlite3_column_int64(statement, 0);
    job->last_rowid = sqlite3_column_int64(statement, 1);
    job->stored_size = (size_t)sqlite3_column_int64(statement, 2);
  } else if (vs_ok(job->context)) {
    table->format = 0; /* so that this names the fault */
    vs_shadow_format(table);
  }
  vs_shadow_give_back(table, query, statement);
}

/* Comes after reading the stamp. */
static void models_load_stored(models_job *job) {
  if (!job->stored_size) return;
  vs_shadow_query query = job->table->format == 1 ? VS_SHADOW_FORMAT1_MODEL : VS_SHADOW_READ_MODEL;
  sqlite3_stmt *statement = models_take(job, query);
  if (vs_shadow_step(job->table, statement)) {
    vs_field model = vs_field_from_sql(job->context, sqlite3_column_value(statement, 0));
    job->blob = vs_value_keep(&job->pool, vs_field_verbatim(model));
    if (job->blob.type != VS_BLOB) job->blob = vs_missing();
  }
  vs_shadow_give_back(job->table, query, statement);
}

/* Returns false if the latest model has more than `most_bytes`. A cached model with the right stamp
** is never behind the stored one. */
static bool models_load_latest(models_job *job, uint64_t most_bytes) {
  const vs_table_cache *cache = &job->table->cache;
  models_read_stamp(job);
  uint32_t code = vs_dictionary_find(&cache->keys, &job->key);
  const models_cached *cached = code == VS_ABSENT ? NULL : &cache->entries[code];
  job->from_cache = cached && cached->stamp == job->stamp &&
                    (cached->committed || cached->rollbacks == job->table->module->rollbacks);
  if ((job->from_cache ? cached->size : job->stored_size) > most_bytes) return false;
  if (job->from_cache) {
    job->blob = vs_blob(cached->bytes, cached->size);
    job->last_rowid = cached->last_rowid;
  } else {
    models_load_stored(job);
  }
  return true;
}

static void models_cache(models_job *job, const vs_model *model) {
  vs_table *table = job->table;
  vs_table_cache *cache = &table->cache;
  if (cache->pool.held > MODELS_CACHE_BYTES) {
    vs_pool_clear(&cache->pool);
    *cache = (vs_table_cache){vs_pool_for(job->context)};
  }
  size_t count = cache->keys.count;
  char *bytes = vs_resize(&cache->pool, NULL, model->size, 1);
  if (!bytes || !VS_RESERVE(&cache->pool, cache->entries, cache->capacity, count + 1)) return;
  uint32_t code = vs_dictionary_add(&cache->pool, &cache->keys, &job->key);
  if (code == VS_ABSENT) return;
  if (code < count) vs_drop(&cache->pool, cache->entries[code].bytes);
  cache->entries[code] =
      (models_cached){job->stamp,
                      job->last_rowid,
                      memcpy(bytes, model->bytes, model->size),
                      model->size,
                      sqlite3_txn_state(table->connection->db, table->database) != SQLITE_TXN_WRITE,
                      table->module->rollbacks};
}

/* Stores the job's model, or that it has none, under a new stamp. */
static bool models_store(models_job *job) {
  sqlite3 *db = job->table->connection->db;
  sqlite3_stmt *statement = models_take(job, VS_SHADOW_WRITE_MODEL);
  if (!statement) return false;
  sqlite3_randomness(sizeof job->stamp, &job->stamp);
  sqlite3_bind_int64(statement, 2, job->stamp);
  /* A model that is too big to store is no reason to refuse the rows. */
  size_t longest = (size_t)sqlite3_limit(db, SQLITE_LIMIT_LENGTH, -1);
  if (job->blob.type && (size_t)job->blob.size + job->key.size + 64 < longest) {
    sqlite3_bind_int64(statement, 3, job->last_rowid);
    sqlite3_bind_blob64(statement, 4, job->blob.text, job->blob.size, SQLITE_STATIC);
  }
  vs_shadow_run(job->table, VS_SHADOW_WRITE_MODEL, statement);
  job->table->module->writer.invalidated = !job->blob.type && !job->table->partition_count;
  return vs_ok(job->context);
}

/* The job's model, as vs_cache_get() gives it. NULL if there is none, or on failure. */
static vs_model *models_decode(models_job *job) {
  if (!job->blob.type || !vs_ok(job->context)) return NULL;
  return vs_cache_get(&job->table->connection->cache, job->context, job->blob.text, job->blob.size);
}

static bool models_encode(models_job *job, vs_learner *learner) {
  vs_buffer blob = vs_buffer_in(&job->pool);
  bool encoded = vs_ok(job->context) && vs_learner_encode(learner, &blob);
  job->blob = encoded ? vs_blob(blob.bytes, blob.size) : vs_missing();
  return encoded;
}

/* Gives the partition's rows in a range to a learner or, if that is NULL, to a raw table. Returns
** how many have no label. */
static uint64_t models_feed(models_job *job, int64_t low, int64_t high, vs_learner *learner,
                            vs_examples *raw) {
  vs_table *table = job->table;
  vs_table_scan scan = {low, high, job->partition};
  vs_field *fields = VS_NEW(&job->pool, vs_field, table->width);
  uint64_t skipped = 0;
  while (vs_table_scan_next(table, &scan) && vs_table_scan_row(table, &scan, fields)) {
    vs_example example;
    if (!(learner ? vs_table_read_example : vs_table_read_raw)(table, fields, &example))
      skipped++;
    else if (learner)
      vs_learner_add(learner, &example);
    else
      vs_examples_add(raw, &example);
    job->last_rowid = VS_MAX(job->last_rowid, scan.rowid);
  }
  vs_table_scan_end(table, &scan);
  if (learner) learner->schema.skipped += skipped;
  return skipped;
}

static bool models_are_exact(const vs_table *table) {
  return table->blank->family == &vs_exact_family;
}

/* A learner of the first candidate that has had every row. It continues `start`, the job's exact
** model, unless that is NULL. NULL on failure. */
static vs_learner *models_learn(models_job *job, vs_pool *pool, vs_model *start) {
  vs_learner *learner = start ? vs_learner_continue(pool, start)
                              : vs_learner_new(pool, &job->table->candidates.first);
  if (!start) job->last_rowid = INT64_MIN;
  if (learner && job->last_rowid < INT64_MAX)
    models_feed(job, start ? job->last_rowid + 1 : INT64_MIN, INT64_MAX, learner, NULL);
  return vs_ok(job->context) ? learner : NULL;
}

/* The job's model, if it is an exact one of this table. Its rows are then read by the table's own
** columns, so a model from a crafted file must not have others. A damaged one is as good as none,
** and so is one from a release that may have read values otherwise. */
static vs_model *models_to_continue(models_job *job) {
  vs_model *model = models_are_exact(job->table) ? models_decode(job) : NULL;
  if (model && model->family == &vs_exact_family && model->format == VS_FORMAT_VERSION &&
      vs_declarations_agree(job->context, &model->schema.declaration,
                            &job->table->candidates.first))
    return model;
  models_excuse(job->table);
  return NULL;
}

/* Makes the job's model that of all the rows. */
static void models_update(models_job *job) {
  const vs_table *table = job->table;
  vs_model *start = models_to_continue(job);
  if (start || !table->candidates.undecided) {
    vs_learner *learner = models_learn(job, &job->pool, start);
    if (!learner) return;
    if (!table->candidates.undecided || vs_fit_keeps_exact(&table->candidates, learner)) {
      models_encode(job, learner);
      return;
    }
  }
  vs_examples examples;
  vs_buffer blob = vs_buffer_in(&job->pool);
  const vs_declaration *declaration = &table->declaration;
  if (!vs_examples_begin(&job->pool, declaration->column_count, declaration->weight, &examples))
    return;
  job->last_rowid = INT64_MIN;
  uint64_t skipped = models_feed(job, INT64_MIN, INT64_MAX, NULL, &examples);
  if (vs_ok(job->context) &&
      vs_fit_examples(declaration, &examples, NULL, (vs_provenance){0}, skipped, &blob))
    job->blob = vs_blob(blob.bytes, blob.size);
}

/* The job's model, if it is the answer as it stands. Under family=auto a checkpoint stores the
** exact model without making the choice; format 1 chose it unless it had collapsed. */
static vs_model *models_current(models_job *job) {
  vs_table *table = job->table;
  int64_t next;
  if (!job->blob.type ||
      (job->last_rowid < INT64_MAX &&
       vs_table_scan_first(table, (vs_table_scan){job->last_rowid + 1, INT64_MAX, job->partition},
                           &next)))
    return NULL;
  vs_model *model = models_decode(job);
  models_excuse(job->table);
  if (!model || job->from_cache || !table->candidates.undecided) return model;
  return !model->collapse && (model->family != &vs_exact_family || model->format == 1) ? model
                                                                                       : NULL;
}

vs_model *vs_models_get(vs_table *table, const vs_field *partition) {
  table->module->writer.invalidated = false;
  vs_models_expect_inserts(table);
  models_job job;
  models_begin(&job, table, partition);
  models_load_latest(&job, UINT64_MAX);
  vs_model *model = models_current(&job);
  bool is_cached = model && job.from_cache;
  if (!model && vs_ok(job.context)) {
    models_update(&job);
    model = models_decode(&job);
  }
  if (model && !is_cached) models_cache(&job, model);
  return models_end(&job) ? vs_model_retain(model) : NULL;
}

static bool models_has_more_rows(models_job *job, uint64_t count) {
  sqlite3_stmt *statement = vs_shadow_take_in(job->table, VS_SHADOW_HAS_MORE_ROWS, job->partition);
  if (statement) sqlite3_bind_int64(statement, 1, (int64_t)count);
  return vs_shadow_run(job->table, VS_SHADOW_HAS_MORE_ROWS, statement);
}

/* Gives the table an exact learner of all the partition's rows, of which `rowid` is new. It gives
** up if the model to continue has more than `most_bytes`, or there is none and more than
** `most_rows`. */
static bool models_catch_up(models_job *job, int64_t rowid, uint64_t most_bytes,
                            uint64_t most_rows) {
  vs_table *table = job->table;
  if (!models_load_latest(job, most_bytes)) return false;
  vs_model *start = models_to_continue(job);
  if ((!start && models_has_more_rows(job, most_rows)) || !vs_ok(job->context)) return false;
  bool passed_over = start && rowid <= job->last_rowid;
  vs_pool_clear(&table->learner_pool);
  table->learner = models_learn(job, &table->learner_pool, start);
  if (table->learner && passed_over) models_feed(job, rowid, rowid, table->learner, NULL);
  return vs_ok(job->context);
}

/* Stores the exact model of the partition of `fields`, within the same limits. Returns whether it
** did. The rows matter more than the model, and a query will meet any error of its making again. */
static bool models_checkpoint(vs_table *table, int64_t rowid, uint64_t most_bytes,
                              uint64_t most_rows) {
  struct vs_table_writer *writer = &table->module->writer;
  if (writer->learning && table->checkpoint_size > most_bytes) return false;
  models_job job;
  models_begin(&job, table, table->fields);
  job.last_rowid = rowid;
  bool stored = (writer->learning || models_catch_up(&job, rowid, most_bytes, most_rows)) &&
                models_encode(&job, table->learner) && models_store(&job);
  writer->learning = stored && !table->partition_count;
  table->checkpoint_size = job.blob.size;
  models_excuse(table);
  models_end(&job);
  return stored;
}

void vs_models_expect_inserts(vs_table *table) {
  table->eager_inserts = MODELS_EAGER_INSERTS;
}

/* One insert in n may spend as long as n of them take, for each power of two. A hash of the rowid
** picks it, so nothing has to be counted, whoever inserts and into whichever partition. */
void vs_models_after_insert(vs_table *table, const vs_example *example, int64_t rowid,
                            bool appended) {
  struct vs_table_writer *writer = &table->module->writer;
  writer->learning &= appended;
  if (writer->learning && !example) {
    table->learner->schema.skipped++;
  } else if (writer->learning && !vs_learner_add(table->learner, example)) {
    writer->learning = false;
    if (!models_excuse(table)) return;
  }
  uint64_t share = (uint64_t)1 << __builtin_ctzll(vs_mix((uint64_t)rowid) | (uint64_t)1 << 40);
  bool eager = table->eager_inserts > 0;
  table->eager_inserts -= eager;
  bool due = models_are_exact(table) && (appended ? share >= MODELS_CHECKPOINT_ROWS : eager);
  /* An insert with a transaction to itself has more time to spare than one of many. */
  bool stored =
      due &&
      models_checkpoint(table, rowid, appended ? share * MODELS_BYTES_PER_ROW : MODELS_EAGER_BYTES,
                        share * (eager ? MODELS_CHECKPOINT_ROWS : MODELS_BYTES_PER_ROW));
  if (!stored && !appended) vs_models_invalidate(table, table->fields);
}

bool vs_models_after_migration(vs_table *table) {
  models_job job;
  models_begin(&job, table, NULL);
  if (models_are_exact(table)) models_encode(&job, models_learn(&job, &job.pool, NULL));
  if (models_excuse(table)) models_store(&job);
  return models_end(&job);
}

bool vs_models_invalidate(vs_table *table, const vs_field *partition) {
  table->eager_inserts = 0;
  table->module->writer.learning = false;
  if (table->module->writer.invalidated) return vs_ok(&table->connection->context);
  models_job job;
  models_begin(&job, table, partition);
  models_store(&job);
  return models_end(&job);
}

/* Makes stale every cached model of a partition that has no row in T_learnt. */
static void models_renew_table_stamp(vs_table *table) {
  int64_t stamp;
  sqlite3_randomness(sizeof stamp, &stamp);
  sqlite3_stmt *statement = vs_shadow_take(table, VS_SHADOW_WRITE_STAMP);
  if (statement) sqlite3_bind_int64(statement, 1, stamp);
  vs_shadow_run(table, VS_SHADOW_WRITE_STAMP, statement);
}

/* A partition that loses its last row leaves nothing behind, not even its key. */
bool vs_models_invalidate_row(vs_table *table, int64_t rowid) {
  if (!table->partition_count) return vs_models_invalidate(table, NULL);
  vs_pool pool = vs_pool_for(&table->connection->context);
  vs_field *row = VS_NEW(&pool, vs_field, table->width);
  vs_table_scan scan = {rowid, rowid};
  if (vs_table_scan_next(table, &scan) && vs_table_scan_row(table, &scan, row)) {
    models_job job;
    models_begin(&job, table, row);
    if (models_has_more_rows(&job, 1)) {
      vs_models_invalidate(table, row);
    } else {
      models_renew_table_stamp(table);
      vs_shadow_run(table, VS_SHADOW_DELETE_MODEL, models_take(&job, VS_SHADOW_DELETE_MODEL));
    }
    models_end(&job);
  }
  vs_table_scan_end(table, &scan);
  vs_pool_clear(&pool);
  return vs_ok(pool.context);
}

/* Visits each partition once. A table without partition columns has one, even if it is empty. */
static void models_visit(vs_table *table, void (*visit)(models_job *job)) {
  vs_pool pool = vs_pool_for(&table->connection->context);
  vs_field *row = VS_NEW(&pool, vs_field, table->width);
  vs_dictionary visited = {0};
  vs_table_scan scan = {INT64_MIN, INT64_MAX};
  while (table->partition_count
             ? vs_table_scan_next(table, &scan) && vs_table_scan_row(table, &scan, row)
             : !visited.count && vs_ok(pool.context)) {
    models_job job;
    models_begin(&job, table, row);
    size_t count = visited.count;
    if (vs_ok(pool.context) && vs_dictionary_add(&pool, &visited, &job.key) == count) visit(&job);
    models_end(&job);
  }
  vs_table_scan_end(table, &scan);
  vs_pool_clear(&pool);
}

static void models_rebuild_one(models_job *job) {
  models_update(job);
  models_store(job);
}

void vs_models_rebuild(vs_table *table) {
  models_renew_table_stamp(table);
  if (vs_shadow_execute(table, "DELETE FROM $1")) models_visit(table, models_rebuild_one);
}

/* Other families search, and a later release may search better, so only their counts must agree. */
static bool models_agree(models_job *job, const vs_model *stored, vs_learner *fresh) {
  if (stored->family == &vs_exact_family && stored->format == VS_FORMAT_VERSION)
    return models_encode(job, fresh) && vs_model_has_bytes(stored, job->blob.text, job->blob.size);
  /* A learner of classes finds only at the end whether NA is one. */
  uint64_t unlabelled =
      stored->family == &vs_classes_family ? stored->schema.skipped - fresh->schema.skipped : 0;
  return stored->schema.positives == fresh->schema.positives &&
         stored->schema.negatives + unlabelled == fresh->schema.negatives &&
         stored->schema.skipped == fresh->schema.skipped + unlabelled;
}

static void models_check_one(models_job *job) {
  models_read_stamp(job);
  models_load_stored(job);
  int64_t last = job->blob.type ? job->last_rowid : INT64_MAX;
  vs_learner *fresh = vs_learner_new(&job->pool, &job->table->candidates.first);
  if (!fresh) return;
  models_feed(job, INT64_MIN, last, fresh, NULL);
  if (!job->blob.type || !vs_ok(job->context)) return;
  const vs_model *stored = models_decode(job);
  if (models_excuse(job->table) && !(stored && models_agree(job, stored, fresh)))
    vs_fail(job->context,
            "the stored model is not that of the rows; insert 'rebuild' into the column vs_model");
  if (last < INT64_MAX) models_feed(job, last + 1, INT64_MAX, fresh, NULL);
}

void vs_models_check(vs_table *table) {
  models_visit(table, models_check_one);
}
