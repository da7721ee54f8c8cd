/* The tolerant family's table. A space that has no room for a mistake is an exact one, and is
** passed on to that family. */
#include "families/tolerant/concept.h"

static void *tolerant_begin(vs_pool *pool, vs_schema *schema) {
  vs_intake *intake = VS_NEW(pool, vs_intake, 1);
  return intake && vs_intake_begin(pool, schema, intake) ? intake : NULL;
}

static void tolerant_add(void *learner, const vs_example *example) {
  vs_intake_add(learner, example);
}

static void tolerant_absorb(void *learner, void *learnt) {
  vs_intake_absorb(learner, &((vs_tolerant *)learnt)->ledger);
}

static const char *tolerant_collapse(void *learnt) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.collapse(concept->exact) : vs_tolerant_collapse(concept);
}

static vs_status tolerant_status(void *learnt) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.status(concept->exact) : vs_tolerant_status(concept);
}

static vs_verdict tolerant_covers(void *learnt, const vs_instance *instance) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.covers(concept->exact, instance)
                        : vs_tolerant_covers(concept, instance->values);
}

static double tolerant_vote(void *learnt, const vs_instance *instance) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.vote(concept->exact, instance)
                        : vs_tolerant_vote(concept, instance->values);
}

static void tolerant_explain(void *learnt, const vs_instance *instance, vs_buffer *buffer) {
  vs_tolerant *concept = learnt;
  if (concept->exact)
    vs_exact_family.explain(concept->exact, instance, buffer);
  else
    vs_tolerant_explain(concept, instance->values, buffer);
}

/* The join of all the positives, mistaken or not. */
static vs_predicate tolerant_shared(const vs_tolerant *concept, vs_pool *pool) {
  const vs_ledger *ledger = &concept->ledger;
  vs_level *levels = vs_new_levels(pool, concept->lattice, 1);
  for (size_t c = 0; c < concept->lattice->width && vs_work(pool->context, 3 * ledger->count); c++)
    for (size_t row = 0; row < ledger->count; row++)
      if (concept->weights[1][row])
        vs_axis_admit(&concept->lattice->axes[c], levels,
                      (vs_place){VS_AT_CODE, vs_ledger_column(ledger, c)[row]});
  if (!vs_ok(pool->context)) return (vs_predicate){.op = VS_OR};
  return vs_levels_predicate(pool, concept->lattice, levels, VS_NARROWEST);
}

static vs_predicate tolerant_predicate(void *learnt, vs_pool *pool, vs_form form) {
  vs_tolerant *concept = learnt;
  if (concept->exact) return vs_exact_family.predicate(concept->exact, pool, form);
  switch (form) {
  case VS_FORM_RULE: return concept ->rule;
  case VS_FORM_YES: return vs_levels_predicate(pool, concept->lattice, concept->core, VS_SURELY);
  case VS_FORM_NO: return vs_tolerant_excluded(concept, pool);
  default: return tolerant_shared(concept, pool);
  }
}

static vs_rule *tolerant_rules(void *learnt, vs_pool *pool, size_t *count) {
  vs_tolerant *concept = learnt;
  vs_rule *rule = VS_NEW(pool, vs_rule, 1);
  if (!rule) return NULL;
  *rule = (vs_rule){tolerant_predicate(concept, pool, VS_FORM_RULE), true,
                    vs_weight_number(concept->exact ? concept->totals[1] : concept->ruled[1]),
                    vs_weight_number(concept->ruled[0])};
  *count = rule->condition.op == VS_AND;
  return rule;
}

static vs_size tolerant_size(void *learnt) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.size(concept->exact) : vs_tolerant_size(concept);
}

static vs_listing *tolerant_boundary(void *learnt, vs_pool *pool) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.boundary(concept->exact, pool)
                        : vs_tolerant_boundary(concept, pool);
}

static vs_listing *tolerant_hypotheses(void *learnt, vs_pool *pool) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.hypotheses(concept->exact, pool)
                        : vs_tolerant_hypotheses(concept, pool);
}

static vs_question *tolerant_ask(void *learnt, vs_pool *pool, size_t *count) {
  vs_tolerant *concept = learnt;
  return concept->exact ? vs_exact_family.ask(concept->exact, pool, count)
                        : vs_tolerant_ask(concept, pool, count);
}

static size_t tolerant_facts(void *learnt, vs_pool *pool, vs_fact *facts) {
  return vs_tolerant_facts(learnt, pool, facts);
}

const vs_family vs_tolerant_family = {
    .name = "tolerant",
    .tag = 3,
    .structure = VS_ROW,
    .begin = tolerant_begin,
    .add = tolerant_add,
    .absorb = tolerant_absorb,
    .encode = vs_tolerant_encode,
    .decode = vs_tolerant_decode,
    .collapse = tolerant_collapse,
    .status = tolerant_status,
    .covers = tolerant_covers,
    .vote = tolerant_vote,
    .explain = tolerant_explain,
    .predicate = tolerant_predicate,
    .rules = tolerant_rules,
    .size = tolerant_size,
    .boundary = tolerant_boundary,
    .hypotheses = tolerant_hypotheses,
    .ask = tolerant_ask,
    .facts = tolerant_facts,
};
