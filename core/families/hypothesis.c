#include "families/hypothesis.h"

#include "families/listing.h"
#include "families/measure.h"

static void *given_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_predicate hypothesis = vs_get_predicate(reader, pool, schema);
  bool sound = vs_is_conjunction(&hypothesis);
  for (size_t i = 1; sound && i < hypothesis.count; i++)
    sound = hypothesis.children[i - 1].test.feature < hypothesis.children[i].test.feature;
  if (!vs_require(reader, sound)) return NULL;
  vs_predicate_columns(&hypothesis, tested);
  return vs_copy(pool, &hypothesis, sizeof hypothesis);
}

static vs_status given_status(void *) {
  return VS_CONVERGED;
}

static vs_verdict given_covers(void *learnt, const vs_instance *instance) {
  return vs_predicate_holds(learnt, instance->values) ? VS_YES : VS_NO;
}

static double given_vote(void *learnt, const vs_instance *instance) {
  return vs_predicate_holds(learnt, instance->values);
}

static void given_explain(void *learnt, const vs_instance *instance, vs_statement *reason) {
  const vs_predicate *hypothesis = learnt;
  vs_verdict verdict = given_covers(learnt, instance);
  VS_CLAUSE(reason, "verdict", NULL, verdict);
  vs_clause(reason,
            !hypothesis->count  ? "covers_everything"
            : verdict == VS_YES ? "passes"
                                : "failures",
            hypothesis);
}

static vs_predicate given_predicate(void *learnt, vs_pool *pool, vs_form form) {
  const vs_predicate *hypothesis = learnt;
  return form == VS_FORM_NO ? vs_not(pool, *hypothesis) : *hypothesis;
}

static vs_rule *given_rules(void *learnt, vs_pool *pool, size_t *count) {
  vs_rule rule = {*(vs_predicate *)learnt, true, -1, -1};
  vs_rule *rules = vs_copy(pool, &rule, sizeof rule);
  *count = rules != NULL;
  return rules;
}

static size_t given_facts(void *, vs_pool *, vs_fact *) {
  return 0;
}

static void given_remarks(void *, vs_statement *remarks) {
  vs_clause(remarks, "given", NULL);
}

static vs_size given_size(void *) {
  return vs_size_of(vs_wide_of(1), true);
}

static vs_listing *given_boundary(void *learnt, vs_pool *pool) {
  return vs_listing_of_one(pool, *(vs_predicate *)learnt, "SG");
}

static vs_listing *given_hypotheses(void *learnt, vs_pool *pool) {
  return vs_listing_of_one(pool, *(vs_predicate *)learnt, "S");
}

static vs_question *given_ask(void *, vs_pool *, size_t *count) {
  *count = 0;
  return NULL;
}

static const vs_space_interface given_space_interface = {
    .size = given_size,
    .boundary = given_boundary,
    .hypotheses = given_hypotheses,
    .ask = given_ask,
};

const vs_family vs_hypothesis_family = {
    .name = "hypothesis",
    .tag = 6,
    .structure = VS_ROW,
    .is_given = true,
    .predictor = {.decode = given_decode,
                  .status = given_status,
                  .covers = given_covers,
                  .vote = given_vote,
                  .explain = given_explain,
                  .predicate = given_predicate,
                  .rules = given_rules,
                  .facts = given_facts,
                  .remarks = given_remarks},
    .space = &given_space_interface,
};
