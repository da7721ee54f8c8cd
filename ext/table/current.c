/* Keeping the model current. An exact model takes new rows in place. Any other model, and any
** other change, leaves it unknown until a query asks for it, which then learns from all the rows
** and writes nothing. */
#include <limits.h>

#include "table.h"

/* Storing a model again may cost each transaction as much as learning from this many rows. */
#define CURRENT_ROWS_PER_APPEND 1000

static bool current_grows_in_place(const vs_table *table) {
  return table->blank->family == &vs_exact_family;
}

/* Clears an error of the model's own making. The rows matter more, and a query will meet it again.
** Returns whether all is well. */
static bool current_excuse(vs_table *table) {
  vs_connection *connection = table->connection;
  if (connection->context.code == VS_ERROR && !connection->error_code)
    connection->context.code = VS_OK;
  return vs_ok(&connection->context);
}

static void current_set_model(vs_table *table, vs_model *model) {
  vs_model_retain(model);
  vs_model_release(table->model);
  table->model = model;
}

static void current_drop_learner(vs_table *table) {
  table->learner = NULL;
  vs_pool_clear(&table->learner_pool);
}

/* The model of a learner's examples, as vs_cache_get() gives it. */
static vs_model *current_encode(vs_table *table, vs_learner *learner) {
  vs_context *context = &table->connection->context;
  vs_pool pool = vs_pool_for(context);
  vs_buffer blob = vs_buffer_in(&pool);
  vs_model *model = vs_ok(context) && vs_learner_encode(learner, &blob)
                        ? vs_cache_get(&table->connection->cache, context, blob.bytes, blob.size)
                        : NULL;
  vs_pool_clear(&pool);
  return model;
}

/* Learns from all the rows with a blank learner's declaration. */
static vs_model *current_relearn(vs_table *table, const vs_learner *blank) {
  vs_context *context = &table->connection->context;
  vs_pool pool = vs_pool_for(context);
  vs_learner *learner = vs_learner_new(&pool, &blank->schema.declaration);
  vs_table_scan scan = {INT64_MIN, INT64_MAX, .record = {VS_NEW(&pool, vs_field, table->width)}};
  vs_table_scan_begin(table, &scan);
  while (vs_ok(context) && vs_table_scan_next(table, &scan) &&
         vs_record_decode(&scan.record, table->width)) {
    for (size_t c = 0; c < table->width; c++)
      vs_read_field(context, scan.record.fields[c], &table->row[c]);
    vs_example example;
    if (vs_table_read_example(table, learner, &example))
      vs_learner_add(learner, &example);
    else
      learner->schema.skipped++;
  }
  vs_table_scan_end(table, &scan);
  vs_model *model = current_encode(table, learner);
  vs_pool_clear(&pool);
  return model;
}

static const vs_learner *current_blank_for(const vs_table *table, const vs_model *model) {
  return table->fallback && model->family == table->fallback->family ? table->fallback
                                                                     : table->blank;
}

/* The stored model, as vs_cache_get() gives it. NULL if there is none, or on failure. */
static vs_model *current_stored(vs_table *table, sqlite3_stmt *state) {
  vs_model *model =
      vs_read_model(table->connection, sqlite3_column_value(state, VS_STATE_MODEL), NULL);
  return model && vs_declarations_agree(&table->connection->context, &model->schema.declaration,
                                        &current_blank_for(table, model)->schema.declaration)
             ? model
             : NULL;
}

bool vs_current_load(vs_table *table) {
  if (table->writing) return true;
  sqlite3_stmt *state = vs_shadow_read_state(table);
  if (!state) return false;
  int64_t stamp = sqlite3_column_int64(state, VS_STATE_STAMP);
  if (!table->loaded || stamp != table->stamp) {
    current_set_model(table, current_stored(table, state));
    table->stamp = stamp;
    table->appends = sqlite3_column_int64(state, VS_STATE_APPENDS) & INT32_MAX;
    /* A damaged model is as good as none. */
    table->loaded = current_excuse(table);
  }
  vs_shadow_give_back(table, VS_SHADOW_READ_STATE, state);
  return table->loaded;
}

vs_model *vs_current_model(vs_table *table) {
  if (!vs_current_load(table)) return NULL;
  if (!table->model && table->learner) {
    current_set_model(table, current_encode(table, table->learner));
    if (!table->model) current_drop_learner(table);
  } else if (!table->model) {
    current_set_model(table, current_relearn(table, table->blank));
  }
  if (table->model && table->model->collapse && table->fallback)
    current_set_model(table, current_relearn(table, table->fallback));
  return table->model;
}

bool vs_current_begin_change(vs_table *table) {
  if (!table->writing)
    table->writing = vs_current_load(table) && vs_shadow_write_state(table, NULL);
  table->written_level = INT_MAX;
  return table->writing;
}

bool vs_current_expect_row(vs_table *table) {
  if (table->learner || !current_grows_in_place(table)) return true;
  vs_pool *pool = &table->learner_pool;
  if (table->model && table->model->family == table->blank->family)
    table->learner = vs_learner_continue(pool, table->model);
  else if (vs_bundle_survey(table) && table->bundle.table_is_empty)
    table->learner = vs_learner_new(pool, &table->blank->schema.declaration);
  if (!table->learner) current_drop_learner(table);
  return current_excuse(table);
}

void vs_current_add(vs_table *table, const vs_example *example) {
  if (table->model) current_set_model(table, NULL);
  if (!table->learner) return;
  if (!example) {
    table->learner->schema.skipped++;
  } else if (!vs_learner_add(table->learner, example)) {
    current_drop_learner(table);
    current_excuse(table);
  }
}

void vs_current_take_back(vs_table *table) {
  current_set_model(table, NULL);
  current_drop_learner(table);
  table->appends = -1;
}

/* Without this, one DELETE would leave every later connection to learn from all the rows. Asking
** only at powers of two keeps the cost of counting them in bounds too. */
static bool current_is_worth_relearning(vs_table *table) {
  int64_t appends = table->appends;
  if (!current_grows_in_place(table) || appends <= 0 || (appends & (appends - 1))) return false;
  int64_t allowance = appends * CURRENT_ROWS_PER_APPEND;
  vs_table_scan scan = {INT64_MIN, INT64_MAX};
  vs_table_scan_begin(table, &scan);
  while (allowance >= 0 && vs_table_scan_next(table, &scan)) allowance--;
  vs_table_scan_end(table, &scan);
  return allowance >= 0;
}

bool vs_current_save(vs_table *table) {
  if (!table->writing) return true;
  if (!vs_bundle_flush(table)) return false;
  table->appends++;
  if (!table->model && table->learner)
    current_set_model(table, current_encode(table, table->learner));
  else if (!table->model && current_is_worth_relearning(table))
    current_set_model(table, current_relearn(table, table->blank));
  current_drop_learner(table);
  vs_bundle_forget(table);
  table->writing = false;
  return current_excuse(table) && vs_shadow_write_state(table, table->model);
}

void vs_current_forget(vs_table *table) {
  vs_current_take_back(table);
  vs_bundle_forget(table);
  table->loaded = table->writing = table->undone = false;
}

/* Other families search, and a later release may search better, so only their counts must agree. */
static bool current_models_agree(const vs_model *stored, const vs_model *fresh) {
  if (stored->family == &vs_exact_family)
    return vs_model_has_bytes(stored, fresh->bytes, fresh->size);
  return stored->schema.positives == fresh->schema.positives &&
         stored->schema.negatives == fresh->schema.negatives &&
         stored->schema.skipped == fresh->schema.skipped;
}

void vs_current_check(vs_table *table) {
  sqlite3_stmt *state = vs_shadow_read_state(table);
  if (!state) return;
  vs_model *stored = vs_model_retain(current_stored(table, state));
  vs_shadow_give_back(table, VS_SHADOW_READ_STATE, state);
  bool damaged = !vs_ok(&table->connection->context);
  vs_model *fresh = current_excuse(table) ? current_relearn(table, table->blank) : NULL;
  if (fresh && (damaged || (stored && !current_models_agree(stored, fresh))))
    vs_fail(&table->connection->context,
            "the stored model is not that of the rows; insert 'rebuild' into the column vs_model");
  vs_model_release(stored);
}
