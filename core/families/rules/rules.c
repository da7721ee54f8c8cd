/* The rules family: a short set of conjunctions, for concepts that have several cases or noise.
**
**     learn.c      examples -> binned rows -> path.c -> groups.c, scorecard.c -> concept.c
**     path.c       follows the regularisation path, and chooses the class and the threshold
**     search.c     improves a set of rules at one penalty; prune.c finishes it
**     distill.c    refits it to the rows of synthetic.c, which the trees of boost.c label
**     complement.c restates it for the other class
**     handful.c    keeps it inside what a few positives share
*/
#include "data/derive.h"
#include "data/sampling/reservoir.h"
#include "families/rules/concept.h"
#include "families/rules/report.h"

typedef struct {
  vs_schema *schema;
  vs_examples own, *examples;
  vs_reservoir reservoir; /* of its own */
  vs_pool *search_pool;   /* holds the next three, from one search until the next */
  vs_schema features;     /* the schema with what was derived */
  vs_examples table;
  vs_rules_concept learnt;
  bool searched;
} rules_learner;

static uint64_t rules_stratum([[maybe_unused]] const void *detail, const vs_example *example) {
  return example->positive;
}

static void *rules_begin(vs_pool *pool, vs_schema *schema) {
  rules_learner *learner = VS_NEW(pool, rules_learner, 1);
  if (!learner) return NULL;
  learner->schema = schema;
  learner->examples = &learner->own;
  learner->reservoir = (vs_reservoir){
      &learner->own, vs_sample_limit(&schema->declaration, schema->width), rules_stratum};
  learner->search_pool = vs_subpool(pool);
  if (!learner->search_pool) return NULL;
  bool weighted = schema->declaration.weight != NULL;
  return vs_examples_begin(pool, schema->width, weighted, &learner->own) ? learner : NULL;
}

static void rules_add(void *state, const vs_example *example) {
  rules_learner *learner = state;
  learner->searched = false;
  vs_reservoir_add(&learner->reservoir, example);
}

static void rules_adopt(void *state, vs_examples *examples, const vs_target *target) {
  (void)target;
  ((rules_learner *)state)->examples = examples;
}

static bool rules_search(rules_learner *learner) {
  if (learner->searched) return true;
  vs_pool_clear(learner->search_pool);
  learner->features = *learner->schema;
  vs_draw draw = {*learner->examples};
  if (learner->reservoir.sampler &&
      !vs_reservoir_draw(&learner->reservoir, false, learner->search_pool, &draw))
    return false;
  learner->table = draw.examples;
  learner->searched =
      vs_derive_features(learner->search_pool, NULL, &learner->features, &learner->table) &&
      vs_rules_learn(learner->search_pool, &learner->features, &learner->table, &learner->learnt);
  return learner->searched;
}

static size_t rules_length(void *state) {
  rules_learner *learner = state;
  size_t conditions = 0;
  for (size_t r = 0; rules_search(learner) && r < learner->learnt.rule_count; r++)
    conditions += vs_predicate_conditions(&learner->features, &learner->learnt.rules[r].condition);
  return conditions;
}

static void rules_encode(void *state, vs_buffer *buffer) {
  rules_learner *learner = state;
  if (!rules_search(learner)) return;
  vs_rules_encode(&learner->learnt, buffer);
  /* The rows without a label may have been counted since the search. */
  learner->features.skipped = learner->schema->skipped;
  *learner->schema = learner->features;
  learner->searched = false;
}

static vs_status rules_status(void *state) {
  (void)state;
  return VS_RULES;
}

static vs_verdict rules_covers(void *state, const vs_instance *instance) {
  bool familiar;
  const vs_rules_group *group = vs_rules_group_of(state, instance->values, &familiar);
  return familiar ? vs_group_verdict(state, group) : VS_UNDECIDED;
}

static double rules_vote(void *state, const vs_instance *instance) {
  return vs_rules_vote(state, instance->values);
}

static vs_rule *rules_list(void *state, vs_pool *pool, size_t *count) {
  const vs_rules_concept *learnt = state;
  (void)pool;
  *count = learnt->rule_count;
  return learnt->rules;
}

static vs_predicate rules_named(void *state, vs_pool *pool) {
  const vs_rules_concept *learnt = state;
  vs_predicate named = vs_node(pool, VS_AND, 1 + learnt->scorecard.count);
  vs_append(&named, learnt->familiar);
  for (size_t t = 0; t < learnt->scorecard.count; t++)
    vs_append(&named, learnt->scorecard.terms[t]);
  return named;
}

const vs_family vs_rules_family = {
    .name = "rules",
    .tag = 2,
    .structure = VS_ROW,
    .derives = true,
    .learner = {.begin = rules_begin,
                .add = rules_add,
                .adopt = rules_adopt,
                .rule_length = rules_length,
                .encode = rules_encode},
    .predictor = {.decode = vs_rules_decode,
                  .status = rules_status,
                  .covers = rules_covers,
                  .vote = rules_vote,
                  .explain = vs_rules_reason,
                  .predicate = vs_rules_predicate,
                  .named = rules_named,
                  .rules = rules_list,
                  .summary = vs_rules_summary,
                  .facts = vs_rules_facts,
                  .remarks = vs_rules_remarks},
};
