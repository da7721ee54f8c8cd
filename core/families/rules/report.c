#include "families/rules/report.h"

#include "families/rules/concept.h"

/* The rule of which the row fails the fewest tests. */
static size_t report_nearest_rule(const vs_rules_concept *learnt, const vs_value *row) {
  size_t nearest = 0, fewest = SIZE_MAX;
  for (size_t r = 0; r < learnt->rule_count; r++) {
    const vs_predicate *rule = &learnt->rules[r].condition;
    size_t failed = 0;
    for (size_t i = 0; i < rule->count; i++) failed += !vs_predicate_holds(&rule->children[i], row);
    if (failed < fewest) fewest = failed, nearest = r;
  }
  return nearest;
}

static void report_cause(const vs_rules_concept *learnt, const vs_rules_group *group,
                         const vs_value *row, vs_statement *reason) {
  if (group->rule < learnt->rule_count) {
    VS_CLAUSE(reason, "by_rule", &learnt->rules[group->rule].condition, (double)group->rule + 1);
  } else if (learnt->rule_count) {
    size_t nearest = report_nearest_rule(learnt, row);
    VS_CLAUSE(reason, "by_no_rule", &learnt->rules[nearest].condition, learnt->predicts,
              (double)nearest + 1);
  } else {
    vs_clause(reason, "without_rules", NULL);
  }
}

void vs_rules_reason(void *state, const vs_instance *instance, vs_statement *reason) {
  vs_rules_concept *learnt = state;
  const vs_value *row = instance->values;
  bool familiar;
  const vs_rules_group *group = vs_rules_group_of(learnt, row, &familiar);
  bool yes = vs_group_predicts(learnt, group);
  VS_CLAUSE(reason, group->sure && familiar ? "sure" : "leaning", NULL, yes);
  report_cause(learnt, group, row, reason);
  if (familiar) {
    VS_CLAUSE(reason, "rows_like_it", NULL, yes ? group->positives : group->negatives,
              group->positives + group->negatives, yes);
    return;
  }
  const vs_predicate *test = learnt->familiar.children;
  while (vs_predicate_holds(test, row)) test++;
  vs_predicate own = vs_leaf(vs_test_equal(test->test.feature, &row[test->test.feature]));
  vs_clause(reason, "unfamiliar", &own);
}

/* The training rows, by weight. */
typedef struct {
  double all, positives, right, decided;
} report_totals;

static report_totals report_add_up(const vs_rules_concept *learnt) {
  report_totals totals = {0};
  for (const vs_rules_group *group = learnt->groups; group < learnt->groups + learnt->group_count;
       group++) {
    totals.all += group->positives + group->negatives;
    totals.positives += group->positives;
    totals.right += vs_group_predicts(learnt, group) ? group->positives : group->negatives;
    totals.decided += group->sure ? group->positives + group->negatives : 0;
  }
  return totals;
}

void vs_rules_remarks(void *state, vs_statement *remarks) {
  const vs_rules_concept *learnt = state;
  report_totals totals = report_add_up(learnt);
  double weight = learnt->positive_weight;
  if (!learnt->rule_count) vs_clause(remarks, "no_rules", NULL);
  if (totals.all > 0) {
    double yes = totals.positives / totals.all;
    if (learnt->rule_count)
      VS_CLAUSE(remarks, "training_accuracy", NULL, totals.right / totals.all, yes > 0.5,
                VS_MAX(yes, 1 - yes));
    VS_CLAUSE(remarks, "training_decided", NULL, learnt->confidence, totals.decided / totals.all);
  }
  if (weight != 1 && weight != 0 &&
      !learnt->schema->declaration.options[VS_OPTION_POSITIVE_WEIGHT].given)
    VS_CLAUSE(remarks, "rare_class", NULL, weight > 1, round(weight > 1 ? weight : 1 / weight));
  if (learnt->cut_short) vs_clause(remarks, "cut_short", NULL);
}

size_t vs_rules_facts(void *state, vs_pool *pool, vs_fact *facts) {
  const vs_rules_concept *learnt = state;
  report_totals totals = report_add_up(learnt);
  (void)pool;
  double accuracy = totals.all > 0 ? totals.right / totals.all : NAN;
  double decided = totals.all > 0 ? totals.decided / totals.all : NAN;
  size_t conditions = 0;
  for (size_t r = 0; r < learnt->rule_count; r++)
    conditions += vs_predicate_conditions(learnt->schema, &learnt->rules[r].condition);
  const vs_fact all[] = {
      {"rules", .number = (double)learnt->rule_count},
      {"conditions", .number = (double)conditions},
      {"otherwise", .number = !learnt->predicts},
      {"training_accuracy", .number = accuracy},
      {"confidence", .number = learnt->confidence},
      {"training_decided", .number = decided},
      {"positive_weight", .number = learnt->positive_weight},
      {"search_complete", VS_FACT_FLAG, !learnt->cut_short},
  };
  memcpy(facts, all, sizeof all);
  return VS_COUNT(all);
}
