#include "analysis/validation.h"

#include "base/limits.h"
#include "data/related/choose.h"
#include "model/bind.h"
#include "model/fit.h"

typedef struct {
  const vs_examples *examples;
  const vs_target *classes;
  vs_declaration recipe;
  vs_folds folds;
  vs_value *row;
} validation_job;

/* The model's declaration, with the choice of family open only if vs_fit found it open. */
static bool validation_copy_recipe(validation_job *job, const vs_model *model, vs_pool *pool) {
  vs_declaration *recipe = &job->recipe;
  *recipe = model->schema.declaration;
  vs_option *family = &recipe->options[VS_OPTION_FAMILY];
  if (!family->given && !model->provenance.label.column && !job->classes)
    family->given = VS_GIVEN_EXACT;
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

static bool validation_learn(const validation_job *job, uint64_t fold, vs_pool *pool,
                             vs_buffer *blob) {
  const vs_examples *examples = job->examples;
  vs_examples training;
  vs_target classes = job->classes ? *job->classes : (vs_target){VS_TARGET_CLASSES};
  if (job->classes) classes.answers = VS_NEW(pool, double, examples->count);
  if (!vs_examples_begin(pool, examples->width, examples->weighted, &training) ||
      !vs_ok(pool->context))
    return false;
  for (size_t row = 0; row < examples->count; row++) {
    int64_t weight;
    if (!vs_fold_takes(&job->folds, fold, row, false, &weight)) continue;
    vs_example example = vs_examples_get(examples, row, job->row);
    example.weight = weight;
    if (job->classes) classes.answers[training.count] = job->classes->answers[row];
    if (!vs_work(pool->context, 10 * examples->width) || !vs_examples_add(&training, &example))
      return false;
  }
  return vs_fit_examples(&job->recipe, &training, job->classes ? &classes : NULL,
                         (vs_provenance){0}, 0, blob);
}

static void validation_run_fold(const validation_job *job, uint64_t fold, vs_scores *scores) {
  vs_pool pool = vs_pool_for(scores->pool->context);
  vs_buffer blob = vs_buffer_in(&pool);
  vs_model model = {.pool = pool};
  bool usable = validation_learn(job, fold, &pool, &blob) &&
                vs_model_open(pool.context, blob.bytes, blob.size, &model) &&
                vs_model_usable(&model);
  vs_pool_clear(&pool);
  for (size_t row = 0; usable && row < job->examples->count; row++) {
    int64_t weight;
    vs_example example;
    if (!vs_fold_takes(&job->folds, fold, row, true, &weight)) continue;
    if (pool.used) vs_pool_reset(&pool);
    if (!vs_work(pool.context, 10 * model.schema.width) ||
        !vs_bind_table_row(&model, job->examples, row, job->row, &pool, &example))
      break;
    example.weight = weight;
    if (job->classes) example.class = &job->classes->classes[(size_t)job->classes->answers[row]];
    vs_score(scores, &model, &example);
  }
  vs_pool_clear(&pool);
  vs_model_close(&model);
}

/* The choice of related features looks at labels, so it must not see those that the fold is scored
** on. */
static void validation_run_related_fold(validation_job job, vs_graph *graph, uint64_t fold,
                                        vs_scores *scores) {
  vs_pool pool = vs_pool_for(scores->pool->context);
  vs_examples widened = *job.examples;
  vs_target target = job.classes ? *job.classes : (vs_target){VS_TARGET_BINARY};
  target.answers = VS_NEW(&pool, double, widened.count);
  int64_t weight;
  for (size_t row = 0; target.answers && row < widened.count; row++)
    target.answers[row] = !vs_fold_takes(&job.folds, fold, row, false, &weight) ? NAN
                          : job.classes ? job.classes->answers[row]
                                        : (double)widened.positive[row];
  widened.pool = &pool;
  job.examples = &widened;
  if (target.answers && vs_add_related_features(graph, &target, &job.recipe, &widened, NULL))
    validation_run_fold(&job, fold, scores);
  vs_pool_clear(&pool);
}

bool vs_cross_validate(const vs_model *model, const vs_validation *validation, vs_scores *scores) {
  const vs_examples *examples = validation->examples;
  vs_pool pool = vs_pool_for(examples->pool->context);
  validation_job job = {
      .examples = examples,
      .classes = validation->classes,
      .row = VS_NEW(&pool, vs_value, examples->width + VS_MAX_RELATED_FEATURES + VS_MAX_DERIVED)};
  if (job.row && validation_copy_recipe(&job, model, &pool) &&
      vs_make_folds(&pool, &job.recipe, validation, &job.folds))
    for (uint64_t fold = 0; fold < job.folds.count && vs_ok(pool.context); fold++) {
      if (validation->related)
        validation_run_related_fold(job, validation->related, fold, scores);
      else
        validation_run_fold(&job, fold, scores);
      vs_scores_end_model(scores);
    }
  vs_pool_clear(&pool);
  return vs_ok(pool.context);
}
