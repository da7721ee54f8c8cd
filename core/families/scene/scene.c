/* The scene family: Winston's learning of structures from examples and near misses. This file
** classifies. */
#include "families/scene/concept.h"
#include "families/scene/graph.h"

/* One scene on its way to a verdict. The caller clears the pool. */
typedef struct {
  vs_pool pool;
  vs_scene scene;
  vs_scene_pair *pair; /* NULL before the first positive, and on failure */
  vs_alignment whole;
  bool matches;  /* the whole description */
  bool recalled; /* it is an example that the description leaves undecided */
} scene_case;

/* Whether the scene is among the examples with a label. */
static bool scene_recall(const vs_scene_concept *model, scene_case *trial, bool label) {
  if (!vs_ok(trial->pool.context)) return false;
  vs_value bytes = vs_canonical_scene(&trial->pool, &trial->scene);
  size_t count = model->scene_counts[label];
  size_t at = vs_values_below(model->scenes[label], count, &bytes);
  trial->recalled = at < count && vs_value_equal(&model->scenes[label][at], &bytes);
  return trial->recalled;
}

/* Returns whether the scene matches the whole description. Every positive example does, even if
** the search for how runs out of its budget. */
static bool scene_open_case(const vs_scene_concept *model, const vs_instance *instance,
                            scene_case *trial) {
  *trial = (scene_case){vs_pool_for(model->pool->context)};
  if (!vs_scene_read(&trial->pool, &model->language, instance, &trial->scene) ||
      !model->scene_counts[true])
    return false;
  trial->pair = vs_pair_with_scene(&trial->pool, &model->description, &trial->scene);
  trial->whole = vs_align(trial->pair, VS_ALIGN_WHOLE);
  return trial->whole.found || (!trial->whole.complete && scene_recall(model, trial, true));
}

static vs_verdict scene_classify(const vs_scene_concept *model, const vs_instance *instance,
                                 scene_case *trial) {
  bool matches = scene_open_case(model, instance, trial);
  trial->matches = matches;
  if (matches) return model->doubts_matches ? VS_UNDECIDED : VS_YES;
  vs_verdict verdict = vs_description_verdict(trial->pair, trial->whole);
  bool recalled = verdict == VS_UNDECIDED && model->unexcluded && scene_recall(model, trial, false);
  return recalled ? VS_NO : verdict;
}

static vs_verdict scene_covers(void *learnt, const vs_instance *instance) {
  scene_case trial;
  vs_verdict verdict = scene_classify(learnt, instance, &trial);
  vs_pool_clear(&trial.pool);
  return verdict;
}

static bool scene_predict(void *learnt, const vs_instance *instance) {
  scene_case trial;
  bool whole = scene_open_case(learnt, instance, &trial);
  vs_pool_clear(&trial.pool);
  return whole;
}

/* The share of the links that the closest alignment matches. Only a yes gets all of them, and an
** undecided scene gets at least half of one. */
static double scene_share(const vs_description *description, vs_scene_pair *pair,
                          vs_verdict verdict) {
  vs_alignment nearest = vs_align(pair, VS_ALIGN_NEAREST);
  double links = 0, matched = 0;
  for (size_t i = 0; nearest.found && i < description->condition_count; i++) {
    if (description->conditions[i].role == VS_SUSPECT_LINK) continue;
    links++;
    matched += vs_condition_holds(pair, &nearest, i);
  }
  links = VS_MAX(links, 1);
  return VS_MAX(VS_MIN(matched, links - 0.5), verdict == VS_UNDECIDED ? 0.5 : 0) / links;
}

static double scene_vote(void *learnt, const vs_instance *instance) {
  const vs_scene_concept *model = learnt;
  scene_case trial;
  vs_verdict verdict = scene_classify(model, instance, &trial);
  double vote = verdict == VS_YES ? 1 : scene_share(&model->description, trial.pair, verdict);
  vs_pool_clear(&trial.pool);
  return vote;
}

static void scene_explain(void *learnt, const vs_instance *instance, vs_statement *reason) {
  const vs_scene_concept *model = learnt;
  scene_case trial;
  vs_verdict verdict = scene_classify(model, instance, &trial);
  VS_CLAUSE(reason, "verdict", NULL, verdict);
  if (trial.recalled) {
    VS_CLAUSE(reason, "recalled", NULL, trial.matches);
  } else if (trial.pair) {
    /* The reason points to the names of the parts, so they must outlast the trial. */
    vs_scene named;
    if (vs_scene_read(reason->pool, &model->language, instance, &named))
      vs_state_alignment(reason, &model->description, &named, trial.pair,
                         trial.matches ? VS_YES : verdict);
  } else {
    vs_clause(reason, "no_positive", NULL);
  }
  if (trial.matches && model->lets_in) vs_clause(reason, "lets_in", NULL);
  vs_pool_clear(&trial.pool);
}

/* No scene is undecided once each link is a demand of its own. */
static vs_status scene_status(void *learnt) {
  const vs_scene_concept *model = learnt;
  const vs_description *description = &model->description;
  size_t links = 0, demanded = 0;
  for (size_t i = 0; i < description->condition_count; i++)
    links += description->conditions[i].role != VS_SUSPECT_LINK;
  for (size_t d = 0; d < description->demand_count; d++)
    demanded += description->demands[d].count == 1;
  bool converged = model->scene_counts[true] && !model->unexcluded && demanded == links;
  return converged ? VS_CONVERGED : VS_OPEN;
}

/* The other forms serve exported SQL and collapsed models, and scenes have neither. */
static vs_predicate scene_predicate(void *learnt, vs_pool *pool, vs_form form) {
  const vs_scene_concept *model = learnt;
  if (!model->scene_counts[true] || form != VS_FORM_RULE) return (vs_predicate){.op = VS_OR};
  return vs_description_predicate(pool, &model->description);
}

static vs_rule *scene_rules(void *learnt, vs_pool *pool, size_t *count) {
  const vs_scene_concept *model = learnt;
  /* Repeats of a scene are not kept, so negative rows that match cannot be counted. */
  vs_rule rule = {scene_predicate(learnt, pool, VS_FORM_RULE), true,
                  (double)model->schema->positives, model->lets_in ? -1 : 0};
  vs_rule *rules = vs_copy(pool, &rule, sizeof rule);
  *count = rules && model->scene_counts[true];
  return rules;
}

const vs_family vs_scene_family = {
    .name = "scene",
    .tag = 5,
    .structure = VS_SCENE,
    .learner = {.begin = vs_scene_begin,
                .add = vs_scene_add,
                .absorb = vs_scene_absorb,
                .encode = vs_scene_encode},
    .predictor = {.decode = vs_scene_decode,
                  .status = scene_status,
                  .covers = scene_covers,
                  .predict = scene_predict,
                  .vote = scene_vote,
                  .explain = scene_explain,
                  .predicate = scene_predicate,
                  .rules = scene_rules,
                  .facts = vs_scene_facts,
                  .remarks = vs_scene_remarks},
};
