#include "model/evaluate.h"

#include "base/limits.h"
#include "base/sort.h"
#include "model/bind.h"
#include "model/fit.h"

typedef struct {
  uint64_t key; /* the label in the top bit, and below it a hash of the values */
  size_t row;
} validation_place;

typedef struct {
  const vs_examples *examples;
  vs_declaration recipe;
  size_t *fold_of; /* by row */
  vs_value *row;
} validation;

void vs_score(vs_scores *scores, vs_model *model, const vs_instance *instance, bool positive) {
  vs_verdict verdict = vs_model_covers(model, instance);
  scores->confusion[positive][vs_model_predict(model, instance) == VS_YES]++;
  scores->decided += verdict != VS_UNDECIDED;
  scores->decided_rightly += verdict == (positive ? VS_YES : VS_NO);
}

/* The model's declaration, with the choice of family open only if vs_fit found it open. */
static bool validation_copy_recipe(validation *job, const vs_model *model, vs_pool *pool) {
  vs_declaration *recipe = &job->recipe;
  *recipe = model->schema.declaration;
  vs_option *family = &recipe->options[VS_OPTION_FAMILY];
  if (!family->given && !model->provenance.label.column) family->given = VS_GIVEN_EXACT;
  recipe->entries = vs_copy(pool, recipe->entries, recipe->entry_count * sizeof *recipe->entries);
  if (!recipe->entries) return false;
  for (size_t i = 0, c = 0; i < recipe->entry_count; i++) {
    vs_column *entry = &recipe->entries[i];
    if (entry->kind >= VS_WEIGHT) continue;
    /* Otherwise a fold that happens to lack the column's few words would refuse them. */
    bool textual = job->examples->columns[c++].stored & (VS_STORED_WORD | VS_STORED_BLOB);
    if (entry->kind != VS_UNDECLARED || !textual) continue;
    entry->kind = VS_CATEGORY;
    entry->inferred = true;
  }
  return vs_declaration_complete(pool, recipe);
}

/* Gets a row and makes it canonical, with scratch that lasts until the next call. */
static bool validation_read(const validation *job, size_t row, vs_pool *scratch,
                            vs_example *example) {
  if (scratch->used) vs_pool_reset(scratch);
  *example = vs_examples_get(job->examples, row, job->row);
  for (size_t c = 0; c < job->recipe.column_count; c++)
    vs_column_read(&job->recipe.columns[c], &job->row[c], scratch);
  return vs_work(scratch->context, 10 * job->examples->width);
}

static int validation_order(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(((const validation_place *)a)->key, ((const validation_place *)b)->key);
}

/* Shuffles each label's rows by their own hashes, and deals them out like cards. Rows that tie are
** equal, so it does not matter which goes where. */
static bool validation_deal(validation *job, size_t folds, vs_pool *pool, vs_pool *scratch) {
  size_t count = job->examples->count;
  validation_place *places = vs_resize(pool, NULL, count, sizeof *places);
  vs_example example;
  for (size_t row = 0; row < count; row++) {
    if (!places || !validation_read(job, row, scratch, &example)) return false;
    uint64_t hash = (uint64_t)example.weight;
    for (size_t c = 0; c < example.instance.count; c++)
      hash = vs_mix(hash + vs_value_hash(&job->row[c]));
    places[row] = (validation_place){(uint64_t)example.positive << 63 | hash >> 1, row};
  }
  if (!vs_sort(pool->context, places, count, sizeof *places, validation_order, NULL)) return false;
  for (size_t i = 0; i < count; i++) job->fold_of[places[i].row] = i % folds;
  vs_drop(pool, places);
  return true;
}

static bool validation_learn(const validation *job, size_t fold, vs_pool *pool, vs_buffer *blob) {
  const vs_examples *examples = job->examples;
  vs_examples training;
  if (!vs_examples_begin(pool, examples->width, examples->weighted, &training)) return false;
  for (size_t row = 0; row < examples->count; row++) {
    if (job->fold_of[row] == fold) continue;
    vs_example example = vs_examples_get(examples, row, job->row);
    if (!vs_work(pool->context, 10 * examples->width) || !vs_examples_add(&training, &example))
      return false;
  }
  return vs_fit_examples(&job->recipe, &training, (vs_provenance){0}, 0, blob);
}

static void validation_run_fold(const validation *job, size_t fold, vs_pool *scratch,
                                vs_scores *scores) {
  vs_pool pool = vs_pool_for(scratch->context);
  vs_buffer blob = vs_buffer_in(&pool);
  vs_model model = {.pool = pool};
  vs_example example;
  bool usable = validation_learn(job, fold, &pool, &blob) &&
                vs_model_open(pool.context, blob.bytes, blob.size, &model) &&
                vs_model_usable(&model);
  vs_pool_clear(&pool);
  for (size_t row = 0; usable && row < job->examples->count; row++) {
    if (job->fold_of[row] != fold) continue;
    if (scratch->used) vs_pool_reset(scratch);
    if (!vs_work(scratch->context, 10 * model.schema.width) ||
        !vs_bind_table_row(&model, job->examples, row, job->row, scratch, &example))
      break;
    vs_score(scores, &model, &example.instance, example.positive);
  }
  vs_model_close(&model);
}

bool vs_cross_validate(const vs_model *model, const vs_examples *examples, size_t folds,
                       vs_scores *scores) {
  vs_pool pool = vs_pool_for(examples->pool->context), scratch = pool;
  validation job = {.examples = examples,
                    .fold_of = VS_NEW(&pool, size_t, examples->count),
                    .row = VS_NEW(&pool, vs_value, examples->width + VS_MAX_DERIVED)};
  if (vs_ok(pool.context) && validation_copy_recipe(&job, model, &pool) &&
      validation_deal(&job, folds, &pool, &scratch))
    for (size_t fold = 0; fold < folds && vs_ok(pool.context); fold++)
      validation_run_fold(&job, fold, &scratch, scores);
  vs_pool_clear(&scratch);
  vs_pool_clear(&pool);
  return vs_ok(pool.context);
}
