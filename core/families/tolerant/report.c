/* The reason for a row, and what there is to say of a model. */
#include "families/tolerant/concept.h"

static void tolerant_state_allowance(const vs_tolerant *model, vs_statement *statement) {
  const vs_column *weight = model->lattice->schema->declaration.weight;
  bool weighted = weight && !weight->counts_rows;
  VS_CLAUSE(statement, weighted ? "weighted_allowance" : "allowance", NULL,
            vs_weight_number(model->allowance));
}

bool vs_tolerant_collapse(void *learnt, vs_statement *cause) {
  vs_tolerant *model = learnt;
  if (model->exact) return vs_exact_family.predictor.collapse(model->exact, cause);
  if (!vs_tolerant_is_collapsed(model)) return false;
  vs_clause(cause, "none_stays", NULL);
  tolerant_state_allowance(model, cause);
  VS_CLAUSE(cause, "best_found", NULL, vs_weight_number(vs_tolerant_mistakes(model)));
  return true;
}

static bool tolerant_has_collapsed(vs_tolerant *model, vs_pool *pool) {
  return vs_tolerant_collapse(model, &(vs_statement){pool});
}

/* What the best rule makes of a row. */
static void tolerant_state_rule(const vs_tolerant *model, bool holds, vs_statement *reason) {
  if (model->rule.count)
    vs_clause(reason, holds ? "passes" : "failures", &model->rule);
  else
    VS_CLAUSE(reason, "takes_all", NULL, holds);
}

void vs_tolerant_explain(void *learnt, const vs_instance *instance, vs_statement *reason) {
  vs_tolerant *model = learnt;
  if (model->exact) {
    vs_exact_family.predictor.explain(model->exact, instance, reason);
    return;
  }
  vs_verdict verdict = vs_tolerant_covers(model, instance->values);
  bool holds = vs_predicate_holds(&model->rule, instance->values);
  VS_CLAUSE(reason, "verdict", NULL, verdict);
  if (verdict == VS_UNDECIDED) {
    vs_clause(reason, "the_rules", NULL);
    tolerant_state_allowance(model, reason);
    VS_CLAUSE(reason, "best_says", NULL, model->closed.complete, holds);
    tolerant_state_rule(model, holds, reason);
  } else {
    tolerant_state_rule(model, holds, reason);
    VS_CLAUSE(reason, "all_agree", NULL, verdict);
    tolerant_state_allowance(model, reason);
    vs_clause(reason, "covers_row", NULL);
  }
}

/* The distinct rows that are labelled both yes and no. */
static double tolerant_conflicting_rows(const vs_distinct_rows *distinct) {
  size_t count = 0;
  for (size_t row = 0; row < distinct->count; row++)
    count += distinct->weights[0][row] && distinct->weights[1][row];
  return (double)count;
}

size_t vs_tolerant_facts(void *learnt, vs_pool *pool, vs_fact *facts) {
  vs_tolerant *model = learnt;
  bool exact = model->exact, collapsed = tolerant_has_collapsed(model, pool);
  double mistakes = collapsed ? NAN : exact ? 0 : vs_weight_number(vs_tolerant_mistakes(model));
  const vs_fact own[] = {
      {"allowance", .number = vs_weight_number(model->allowance)},
      {"mistakes", .number = mistakes},
      {"proved", VS_FACT_FLAG, exact || model->proved},
      {"complete", VS_FACT_FLAG, exact || model->closed.complete},
      {"weight", .number = vs_weight_number(model->totals[0] + model->totals[1])},
      {"distinct_rows", .number = (double)model->distinct.count},
      {"conflicting_rows", .number = tolerant_conflicting_rows(&model->distinct)},
  };
  memcpy(facts, own, sizeof own);
  return VS_COUNT(own);
}

void vs_tolerant_remarks(void *learnt, vs_statement *remarks) {
  vs_tolerant *model = learnt;
  if (!tolerant_has_collapsed(model, remarks->pool)) {
    vs_clause(remarks, "decided_if", NULL);
    tolerant_state_allowance(model, remarks);
    vs_clause(remarks, "agree_on_it", NULL);
    if (!model->exact)
      VS_CLAUSE(remarks, model->proved ? "fewest_mistakes" : "maybe_fewer", NULL,
                vs_weight_number(vs_tolerant_mistakes(model)));
  }
  if (!model->exact && !model->closed.complete) {
    bool within = vs_tolerant_mistakes(model) <= model->allowance;
    vs_clause(remarks, within ? "too_many_rules" : "maybe_no_rule", NULL);
  }
  double conflicting = tolerant_conflicting_rows(&model->distinct);
  vs_given rough = model->lattice->schema->declaration.options[VS_OPTION_ROUGH].given;
  if (conflicting > 0)
    VS_CLAUSE(remarks, "conflicting_rows", NULL, conflicting,
              !rough                    ? 0
              : rough == VS_GIVEN_UPPER ? 2
                                        : 1);
}
