/* What a decision list says of a row and of itself. */
#include "families/rules/report.h"
#include "families/classes/concept.h"

static void classes_clause(vs_statement *statement, vs_note note) {
  vs_notes_add(statement->pool, &statement->notes, note);
}

void vs_classes_reason(void *state, const vs_instance *instance, vs_statement *reason) {
  vs_classes_concept *learnt = state;
  const vs_decision_list *list = &learnt->list;
  const vs_list_rule *rule = vs_classes_answer(learnt, instance, VS_ASK_VOTES);
  if (!rule) {
    vs_clause(reason, "no_classes", NULL);
    return;
  }
  const size_t place = (size_t)(rule - list->rules);
  const vs_rule counted = vs_list_rule_of(learnt, rule);
  bool sure = vs_classes_answer(learnt, instance, VS_ASK_VERDICT);
  classes_clause(reason, VS_NOTE(sure ? "sure_class" : "leaning_class", NULL, *counted.class));
  if (place + 1 < list->rule_count)
    VS_CLAUSE(reason, place ? "by_first_rule" : "by_rule", &rule->condition, (double)place + 1);
  else
    vs_clause(reason, place ? "by_last_rule" : "without_rules", NULL);
  if (!vs_state_unfamiliar(&list->familiar, instance->values, reason))
    classes_clause(reason, VS_NOTE("rows_of_class", NULL, vs_real(counted.positives),
                                   vs_real(counted.positives + counted.negatives), *counted.class));
}

/* Shares of the training rows, which are NaN if there are none. */
typedef struct {
  double right, decided;
} classes_shares;

static classes_shares classes_fit(const vs_classes_concept *learnt) {
  double right = 0, decided = 0, all = learnt->total > 0 ? learnt->total : NAN;
  for (size_t r = 0; r < learnt->list.rule_count; r++) {
    vs_rule counted = vs_list_rule_of(learnt, &learnt->list.rules[r]);
    right += counted.positives;
    decided += learnt->list.rules[r].sure ? counted.positives + counted.negatives : 0;
  }
  return (classes_shares){VS_MIN(all, right) / all, VS_MIN(all, decided) / all};
}

size_t vs_classes_facts(void *state, vs_pool *pool, vs_fact *facts) {
  const vs_classes_concept *learnt = state;
  const vs_decision_list *list = &learnt->list;
  (void)pool;
  classes_shares shares = classes_fit(learnt);
  size_t conditions = 0;
  for (size_t r = 0; r < list->rule_count; r++)
    conditions += vs_predicate_conditions(learnt->schema, &list->rules[r].condition);
  const vs_fact all[] = {
      {"rules", .number = (double)list->rule_count},
      {"conditions", .number = (double)conditions},
      {"training_accuracy", .number = shares.right},
      {"confidence", .number = list->rule_count ? list->confidence : NAN},
      {"training_decided", .number = shares.decided},
      {"observations", .number = round(list->observations)},
      {"search_complete", VS_FACT_FLAG, !list->cut_short},
  };
  memcpy(facts, all, sizeof all);
  return VS_COUNT(all) + vs_sampling_facts(list->sampling, facts + VS_COUNT(all));
}

/* Names the classes that no rule predicts. */
static void classes_remark_on_unpredicted(const vs_classes_concept *learnt, vs_statement *remarks) {
  bool *predicted = VS_NEW(remarks->pool, bool, learnt->class_count);
  vs_value *others = VS_NEW(remarks->pool, vs_value, learnt->class_count);
  if (!predicted || !others) return;
  size_t count = 0;
  for (size_t r = 0; r < learnt->list.rule_count; r++)
    predicted[learnt->list.rules[r].predicts] = true;
  for (size_t c = 0; c < learnt->class_count; c++)
    if (!predicted[c]) others[count++] = learnt->classes[c];
  if (count) classes_clause(remarks, (vs_note){"never_predicted", NULL, others, count});
}

void vs_classes_remarks(void *state, vs_statement *remarks) {
  const vs_classes_concept *learnt = state;
  const vs_decision_list *list = &learnt->list;
  if (!(learnt->total > 0)) return;
  classes_shares shares = classes_fit(learnt);
  size_t commonest = 0;
  for (size_t c = 0; c < learnt->class_count; c++)
    if (learnt->totals[c] > learnt->totals[commonest]) commonest = c;
  if (list->rule_count > 1) {
    classes_clause(remarks, VS_NOTE("class_accuracy", NULL, vs_real(shares.right),
                                    learnt->classes[commonest],
                                    vs_real(learnt->totals[commonest] / learnt->total)));
    classes_remark_on_unpredicted(learnt, remarks);
    vs_clause(remarks, "try_new_rows", NULL);
  } else {
    vs_clause(remarks, learnt->class_count == 1 ? "one_class" : "no_class_rules", NULL);
  }
  vs_state_sampling(list->sampling, remarks);
  if (list->has_copies)
    vs_state_copies(learnt->schema, list->sampling, list->observations, remarks);
  if (list->cut_short) vs_clause(remarks, "cut_short", NULL);
  if (list->rule_count > 1 || shares.decided > 0)
    VS_CLAUSE(remarks, shares.decided > 0 ? "training_decided" : "never_decided", NULL,
              list->confidence, shares.decided);
}
