/* A rule set in words: the reason for a row, and the facts of the model. */
#include "families/rules/concept.h"
#include "language/numeral.h"
#include "language/wording.h"

/* Writes a count of rows, which weights may have made fractional. */
static void report_weight(vs_buffer *buffer, double weight) {
  if (weight == floor(weight) || weight >= 1e9)
    vs_put_real(buffer, floor(weight));
  else
    vs_put_fixed(buffer, weight, 2);
}

static void report_percent(vs_buffer *buffer, double share) {
  /* Only all is 100%. */
  vs_put_real(buffer, VS_MIN(floor(share * 1000 + 0.5), share < 1 ? 999 : 1000) / 10);
  vs_put(buffer, "%");
}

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
                         const vs_value *row, vs_buffer *buffer) {
  if (group->rule < learnt->rule_count) {
    vs_putf(buffer, " by rule %zu, because ", group->rule + 1);
    vs_say_passes(buffer, learnt->schema, &learnt->rules[group->rule].condition, row);
  } else if (learnt->rule_count) {
    size_t nearest = report_nearest_rule(learnt, row);
    vs_putf(buffer, " because no rule for %s applies: the nearest is rule %zu, but ",
            learnt->predicts ? "yes" : "no", nearest + 1);
    vs_say_failures(buffer, learnt->schema, &learnt->rules[nearest].condition, row);
  } else {
    vs_put(buffer, " as for every row, because no rule was found");
  }
}

static void report_strange_value(const vs_rules_concept *learnt, const vs_value *row,
                                 vs_buffer *buffer) {
  const vs_predicate *test = learnt->familiar.children;
  while (vs_predicate_holds(test, row)) test++;
  vs_test own = vs_test_equal(test->test.feature, &row[test->test.feature]);
  vs_put(buffer, "; there was no training row in which ");
  vs_say_predicate(buffer, learnt->schema, &(vs_predicate){.op = VS_TEST, .test = own});
}

void vs_rules_explain(void *state, const vs_instance *instance, vs_buffer *buffer) {
  vs_rules_concept *learnt = state;
  bool familiar;
  const vs_rules_group *group = vs_rules_group_of(learnt, instance->values, &familiar);
  bool yes = vs_group_predicts(learnt, group);
  if (group->sure && familiar)
    vs_put(buffer, yes ? "Yes" : "No");
  else
    vs_put(buffer, yes ? "Undecided, leaning to yes" : "Undecided, leaning to no");
  report_cause(learnt, group, instance->values, buffer);
  if (!familiar) {
    report_strange_value(learnt, instance->values, buffer);
  } else {
    vs_put(buffer, "; of training rows like it, ");
    report_weight(buffer, yes ? group->positives : group->negatives);
    vs_put(buffer, " in ");
    report_weight(buffer, group->positives + group->negatives);
    vs_put(buffer, yes ? " were yes" : " were no");
  }
  vs_put(buffer, ".");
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

static const char *report_accuracy(const vs_rules_concept *learnt, report_totals totals,
                                   vs_pool *pool) {
  if (!learnt->rule_count) return NULL;
  vs_buffer buffer = vs_buffer_in(pool);
  double yes = totals.positives / totals.all;
  vs_put(&buffer, "It is right for ");
  report_percent(&buffer, totals.right / totals.all);
  vs_putf(&buffer, " of the rows that it was learnt from; always answering %s would get ",
          yes > 0.5 ? "yes" : "no");
  report_percent(&buffer, VS_MAX(yes, 1 - yes));
  vs_put(&buffer, ". On new rows it may do worse, which vs_evaluate with folds can measure.");
  return vs_buffer_text(&buffer);
}

static const char *report_verdicts(const vs_rules_concept *learnt, double decided, vs_pool *pool) {
  vs_buffer buffer = vs_buffer_in(pool);
  vs_put(&buffer, "vs_predict answers for every row. vs_covers answers only where it "
                  "should be right at least ");
  report_percent(&buffer, learnt->confidence);
  vs_put(&buffer, " of the time: for ");
  report_percent(&buffer, decided);
  vs_put(&buffer, " of the rows learnt from.");
  return vs_buffer_text(&buffer);
}

static const char *report_boost(const vs_rules_concept *learnt, vs_pool *pool) {
  double weight = learnt->positive_weight;
  if (weight == 1 || weight == 0 ||
      learnt->schema->declaration.options[VS_OPTION_POSITIVE_WEIGHT].given)
    return NULL;
  vs_buffer buffer = vs_buffer_in(pool);
  vs_putf(&buffer, "As %s is rare, missing one was counted as ", weight > 1 ? "yes" : "no");
  vs_put_real(&buffer, round(weight > 1 ? weight : 1 / weight));
  vs_put(&buffer, " mistakes; declare positive_weight=1 for accuracy alone.");
  return vs_buffer_text(&buffer);
}

size_t vs_rules_facts(void *state, vs_pool *pool, vs_fact *facts) {
  const vs_rules_concept *learnt = state;
  report_totals totals = report_add_up(learnt);
  double accuracy = totals.all > 0 ? totals.right / totals.all : NAN;
  double decided = totals.all > 0 ? totals.decided / totals.all : NAN;
  size_t conditions = 0;
  for (size_t r = 0; r < learnt->rule_count; r++)
    conditions += vs_predicate_conditions(learnt->schema, &learnt->rules[r].condition);
  const char *no_rules =
      "No rule did clearly better than giving every row the same answer. To find where the other "
      "answer is at least more likely, declare a positive_weight.";
  const char *cut_short = "The search reached its work limit, so better rules may exist.";
  const vs_fact all[] = {
      {"rules", VS_FACT_NUMBER, (double)learnt->rule_count, NULL,
       learnt->rule_count ? NULL : no_rules},
      {"conditions", VS_FACT_NUMBER, (double)conditions},
      {"otherwise", VS_FACT_NUMBER, !learnt->predicts},
      {"training_accuracy", VS_FACT_NUMBER, accuracy, NULL,
       totals.all > 0 ? report_accuracy(learnt, totals, pool) : NULL},
      {"confidence", VS_FACT_NUMBER, learnt->confidence},
      {"training_decided", VS_FACT_NUMBER, decided, NULL,
       totals.all > 0 ? report_verdicts(learnt, decided, pool) : NULL},
      {"positive_weight", VS_FACT_NUMBER, learnt->positive_weight, NULL,
       report_boost(learnt, pool)},
      {"search_complete", VS_FACT_FLAG, !learnt->cut_short, NULL,
       learnt->cut_short ? cut_short : NULL},
  };
  memcpy(facts, all, sizeof all);
  return VS_COUNT(all);
}
