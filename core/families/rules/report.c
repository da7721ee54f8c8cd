#include "families/rules/report.h"

#include "families/rules/concept.h"

/* Copies are not worth a remark if they leave this share of the evidence. */
#define REPORT_FEW_COPIES 0.9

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

bool vs_state_unfamiliar(const vs_predicate *familiar, const vs_value *row, vs_statement *reason) {
  for (size_t i = 0; i < familiar->count; i++) {
    if (vs_predicate_holds(&familiar->children[i], row)) continue;
    size_t feature = familiar->children[i].test.feature;
    vs_predicate own = vs_leaf(vs_test_equal(feature, &row[feature]));
    vs_clause(reason, "unfamiliar", &own);
    return true;
  }
  return false;
}

void vs_rules_reason(void *state, const vs_instance *instance, vs_statement *reason) {
  vs_rules_concept *learnt = state;
  const vs_value *row = instance->values;
  bool familiar;
  const vs_rules_group *group = vs_rules_group_of(learnt, row, &familiar);
  bool yes = vs_group_predicts(learnt, group);
  VS_CLAUSE(reason, group->sure && familiar ? "sure" : "leaning", NULL, yes);
  report_cause(learnt, group, row, reason);
  if (!vs_state_unfamiliar(&learnt->familiar, row, reason))
    VS_CLAUSE(reason, "rows_like_it", NULL, yes ? group->positives : group->negatives,
              group->positives + group->negatives, yes);
}

/* The training rows, by weight. */
typedef struct {
  double labelled[2]; /* by label */
  double picked[2];   /* by label: those that some rule covers */
  double all, right, decided;
} report_totals;

static report_totals report_add_up(const vs_rules_concept *learnt) {
  report_totals totals = {0};
  for (const vs_rules_group *group = learnt->groups; group < learnt->groups + learnt->group_count;
       group++) {
    const double weights[] = {group->negatives, group->positives};
    for (int label = 0; label < 2; label++) {
      totals.labelled[label] += weights[label];
      totals.picked[label] += group->rule < learnt->rule_count ? weights[label] : 0;
    }
    totals.all += weights[0] + weights[1];
    totals.right += weights[vs_group_predicts(learnt, group)];
    totals.decided += group->sure ? weights[0] + weights[1] : 0;
  }
  return totals;
}

vs_summary vs_rules_summary(void *state) {
  const vs_rules_concept *learnt = state;
  report_totals totals = report_add_up(learnt);
  return (vs_summary){
      {totals.labelled[0], totals.labelled[1]}, learnt->unique_positives, learnt->findings};
}

static void report_no_rules(const vs_rules_concept *learnt, report_totals totals,
                            vs_statement *remarks) {
  bool unrelated = learnt->findings &&
                   !memchr(learnt->findings, VS_COLUMN_RELATED, vs_input_count(learnt->schema));
  if (totals.labelled[0] == 0 || totals.labelled[1] == 0)
    vs_clause(remarks, "one_class", NULL);
  else
    vs_clause(remarks, unrelated ? "only_chance" : "no_rules", NULL);
  const vs_column *weight = learnt->schema->declaration.weight;
  if (weight && !weight->counts_rows) vs_clause(remarks, "maybe_counts", NULL);
}

/* How the rules do together on the rows that they came from. */
static void report_fit(const vs_rules_concept *learnt, report_totals totals,
                       vs_statement *remarks) {
  bool class = learnt->predicts, commoner = totals.labelled[1] > totals.labelled[0];
  double picked = totals.picked[0] + totals.picked[1], found = totals.picked[class];
  if (learnt->rule_count > 1 && found > 0 && picked < totals.all)
    VS_CLAUSE(remarks, "rules_together", NULL, class, found / totals.labelled[class],
              found / picked, (totals.labelled[class] - found) / (totals.all - picked));
  VS_CLAUSE(remarks, "training_accuracy", NULL, totals.right / totals.all, commoner,
            totals.labelled[commoner] / totals.all);
  double weight = learnt->positive_weight, odds = weight > 0 ? VS_MAX(weight, 1 / weight) : 1;
  /* A smaller tilt would be written as 1. */
  if (odds >= 1.05)
    VS_CLAUSE(remarks,
              learnt->schema->declaration.options[VS_OPTION_POSITIVE_WEIGHT].given ? "declared_cost"
                                                                                   : "rare_class",
              NULL, weight > 1, odds, totals.labelled[weight > 1] < totals.labelled[weight < 1]);
  vs_clause(remarks, "try_new_rows", NULL);
}

void vs_state_copies(const vs_schema *schema, vs_sampling sampling, double observations,
                     vs_statement *remarks) {
  double rows = sampling.rows > 0 ? sampling.rows : (double)(schema->positives + schema->negatives);
  if (observations < REPORT_FEW_COPIES * rows)
    VS_CLAUSE(remarks, "copies", NULL, round(observations));
}

void vs_state_sampling(vs_sampling sampling, vs_statement *remarks) {
  if (sampling.rows > 0) VS_CLAUSE(remarks, "sampled", NULL, sampling.rows, sampling.recounted);
}

size_t vs_sampling_facts(vs_sampling sampling, vs_fact *facts) {
  if (sampling.rows == 0) return 0;
  facts[0] = (vs_fact){"sampled", .number = sampling.rows};
  facts[1] = (vs_fact){"counts_estimated", VS_FACT_FLAG, !sampling.recounted};
  return 2;
}

void vs_rules_remarks(void *state, vs_statement *remarks) {
  const vs_rules_concept *learnt = state;
  report_totals totals = report_add_up(learnt);
  if (!learnt->rule_count)
    report_no_rules(learnt, totals, remarks);
  else if (totals.all > 0)
    report_fit(learnt, totals, remarks);
  vs_state_sampling(learnt->sampling, remarks);
  if (learnt->has_copies)
    vs_state_copies(learnt->schema, learnt->sampling, learnt->observations, remarks);
  if (learnt->within_shared && learnt->rule_count) vs_clause(remarks, "within_shared", NULL);
  if (learnt->cut_short) vs_clause(remarks, "cut_short", NULL);
  if (totals.all > 0 && (learnt->rule_count || totals.decided > 0))
    VS_CLAUSE(remarks, totals.decided > 0 ? "training_decided" : "never_decided", NULL,
              learnt->confidence, totals.decided / totals.all);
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
      {"observations", .number = learnt->findings ? round(learnt->observations) : NAN},
      {"search_complete", VS_FACT_FLAG, !learnt->cut_short},
  };
  memcpy(facts, all, sizeof all);
  return VS_COUNT(all) + vs_sampling_facts(learnt->sampling, facts + VS_COUNT(all));
}
