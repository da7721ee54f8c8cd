#include "model/recount.h"

#include "base/bitset.h"
#include "data/sampling/rereading.h"
#include "families/classes/concept.h"
#include "families/rules/concept.h"
#include "model/blob.h"
#include "model/model.h"

/* A sum of weights that is exact, so that their order cannot show. */
typedef struct {
  uint64_t whole, fraction;
} recount_sum;

typedef struct {
  vs_model *model;
  /* A rule set has two sums, by label, for each group; then those two and its unique positives for
  ** each rule. A decision list has one for each rule and class. */
  recount_sum *sums;
  vs_matcher *rules; /* of a rule set */
  uint64_t positives;
} recount_job;

static void recount_add(recount_sum *sum, int64_t weight) {
  sum->whole += (uint64_t)weight / VS_WEIGHT_ONE;
  sum->fraction += (uint64_t)weight % VS_WEIGHT_ONE;
}

static double recount_total(const recount_sum *sum) {
  return (double)sum->whole + (double)sum->fraction / VS_WEIGHT_ONE;
}

static void recount_rules_row(void *detail, const vs_reread_row *row) {
  recount_job *job = detail;
  vs_rules_concept *learnt = job->model->learnt;
  const bool positive = row->answer == 1;
  bool familiar;
  const vs_rules_group *group = vs_rules_group_of(learnt, row->values, &familiar);
  job->positives += positive;
  recount_add(&job->sums[2 * (size_t)(group - learnt->groups) + positive], row->weight);
  if (group->rule == learnt->rule_count) return;
  recount_sum *of_rules = job->sums + 2 * learnt->group_count;
  const uint64_t *matched = vs_matcher_run(job->rules, row->values);
  size_t matches = 0;
  VS_EACH_BIT(r, matched, vs_words(learnt->rule_count)) {
    recount_add(&of_rules[3 * r + positive], row->weight);
    matches++;
  }
  if (positive && matches == 1) recount_add(&of_rules[3 * group->rule + 2], row->weight);
}

static uint64_t recount_rules(const vs_problem *problem, recount_job *job, vs_buffer *body) {
  vs_model *model = job->model;
  vs_rules_concept *learnt = model->learnt;
  vs_predicate *conditions = VS_NEW(&model->pool, vs_predicate, learnt->rule_count);
  const recount_sum *sum = job->sums =
      VS_NEW(&model->pool, recount_sum, 2 * learnt->group_count + 3 * learnt->rule_count);
  if (!conditions || !sum) return 0;
  for (size_t r = 0; r < learnt->rule_count; r++) conditions[r] = learnt->rules[r].condition;
  job->rules = vs_matcher_new(&model->pool, conditions, learnt->rule_count, model->schema.width);
  if (!job->rules) return 0;
  uint64_t rows = vs_reread(problem, &model->schema, model->readings[VS_FOR_VERDICT].tested,
                            recount_rules_row, job);
  for (vs_rules_group *group = learnt->groups; group < learnt->groups + learnt->group_count;
       group++) {
    group->negatives = recount_total(sum++);
    group->positives = recount_total(sum++);
    group->sure &= (vs_group_predicts(learnt, group) ? group->positives : group->negatives) >=
                   learnt->confidence * (group->positives + group->negatives);
  }
  for (size_t r = 0; r < learnt->rule_count; r++) {
    learnt->rules[r].negatives = recount_total(sum++);
    learnt->rules[r].positives = recount_total(sum++);
    learnt->unique_positives[r] = recount_total(sum++);
  }
  learnt->sampling.recounted = true;
  vs_rules_encode(learnt, body);
  return rows;
}

static void recount_list_row(void *detail, const vs_reread_row *row) {
  recount_job *job = detail;
  vs_classes_concept *learnt = job->model->learnt;
  const vs_list_rule *rule = vs_classes_answer(learnt, &(vs_instance){row->values}, VS_ASK_VOTES);
  size_t place = (size_t)(rule - learnt->list.rules) * learnt->class_count + (size_t)row->answer;
  recount_add(&job->sums[place], row->weight);
}

static uint64_t recount_list(const vs_problem *problem, recount_job *job, vs_buffer *body) {
  vs_model *model = job->model;
  vs_classes_concept *learnt = model->learnt;
  vs_decision_list *list = &learnt->list;
  const recount_sum *sum = job->sums =
      VS_NEW(&model->pool, recount_sum, list->rule_count * learnt->class_count);
  vs_class_count *counts =
      VS_NEW(&model->pool, vs_class_count, list->rule_count * learnt->class_count);
  if (!sum || !counts) return 0;
  uint64_t rows = vs_reread(problem, &model->schema, model->readings[VS_FOR_VERDICT].tested,
                            recount_list_row, job);
  for (vs_list_rule *rule = list->rules; rule < list->rules + list->rule_count; rule++) {
    rule->counts = counts;
    for (uint32_t c = 0; c < learnt->class_count; c++, sum++)
      if (recount_total(sum) > 0) *counts++ = (vs_class_count){c, recount_total(sum)};
    rule->count_count = (size_t)(counts - rule->counts);
    vs_rule counted = vs_list_rule_of(learnt, rule);
    rule->sure &= counted.positives >= list->confidence * (counted.positives + counted.negatives);
  }
  list->sampling.recounted = true;
  if (vs_ok(model->pool.context) && vs_classes_settle_votes(&model->pool, learnt))
    vs_classes_encode(learnt, body);
  return rows;
}

static void recount_rewrite(const vs_problem *problem, vs_model *model, vs_buffer *blob) {
  vs_schema *schema = &model->schema;
  vs_buffer body = vs_buffer_in(&model->pool);
  recount_job job = {model};
  /* Decoded tests name a feature by its place, and no longer by the number that was stored. */
  schema->numbers = NULL;
  uint64_t rows =
      (model->family == &vs_rules_family ? recount_rules : recount_list)(problem, &job, &body);
  if (!vs_ok(model->pool.context) || rows != vs_examples_total(&problem->examples)) return;
  schema->positives = job.positives;
  schema->negatives = rows - job.positives;
  blob->size = 0;
  vs_blob_begin(blob, model->family->tag);
  vs_put_schema(blob, schema);
  vs_put_provenance(blob, &model->provenance);
  vs_put_bytes(blob, body.bytes, body.size);
  vs_blob_seal(blob);
}

bool vs_recount_model(const vs_problem *problem, vs_buffer *blob) {
  vs_context *context = blob->pool->context;
  vs_model model;
  if (vs_model_open(context, blob->bytes, blob->size, &model))
    recount_rewrite(problem, &model, blob);
  vs_model_close(&model);
  return vs_ok(context);
}
