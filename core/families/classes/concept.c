/* The stored form of a model of several classes, and its answers.
**
**     values     a count, and the classes
**
** Unless there are none, there follow:
**
**     varint     flags: 1 if the search was cut short, 2 if there were copies of rows, 4 if a
**                sample was searched
**     sampling   with the last flag only; see rules/stored.h
**     numbers    the confidence and the observations
**     predicate  what makes a row familiar
**     varints    each input column's finding
**     varint     the count of rules; then for each its conjunction, its class, its vote, 1 if it is
**                sure, and a count of classes, each as its index and its rows */
#include "families/classes/concept.h"

#include "base/bitset.h"
#include "families/rules/stored.h"

enum { CLASSES_CUT_SHORT = 1, CLASSES_HAS_COPIES = 2, CLASSES_SAMPLED = 4, CLASSES_FLAGS = 7 };

void vs_classes_encode(const vs_classes_concept *learnt, vs_buffer *buffer) {
  const vs_decision_list *list = &learnt->list;
  vs_put_values(buffer, learnt->classes, learnt->class_count);
  if (!learnt->class_count) return;
  vs_put_varint(buffer, (list->cut_short ? CLASSES_CUT_SHORT : 0U) |
                            (list->has_copies ? CLASSES_HAS_COPIES : 0U) |
                            (list->sampling.rows > 0 ? CLASSES_SAMPLED : 0U));
  vs_put_sampling(buffer, list->sampling);
  vs_put_amount(buffer, list->confidence);
  vs_put_amount(buffer, list->observations);
  vs_put_predicate(buffer, &list->familiar);
  vs_put_findings(buffer, learnt->schema, list->findings);
  vs_put_varint(buffer, list->rule_count);
  for (const vs_list_rule *rule = list->rules; rule < list->rules + list->rule_count; rule++) {
    vs_put_predicate(buffer, &rule->condition);
    vs_put_varint(buffer, rule->predicts);
    vs_put_amount(buffer, rule->vote);
    vs_put_varint(buffer, rule->sure);
    vs_put_varint(buffer, rule->count_count);
    for (size_t i = 0; i < rule->count_count; i++) {
      vs_put_varint(buffer, rule->counts[i].label);
      vs_put_amount(buffer, rule->counts[i].rows);
    }
  }
}

static bool classes_get_names(vs_reader *reader, vs_pool *pool, vs_classes_concept *learnt) {
  learnt->class_count = (size_t)vs_get_varint(reader, VS_MAX_CLASSES);
  vs_value *classes = VS_NEW(pool, vs_value, learnt->class_count);
  for (size_t c = 0; c < learnt->class_count && vs_work(pool->context, 100); c++) {
    classes[c] = vs_get_value(reader);
    vs_value key = vs_class_key(classes[c], pool);
    vs_require(reader, key.type && vs_dictionary_add(pool, &learnt->keys, &key) == c);
  }
  learnt->classes = classes;
  return vs_ok(pool->context);
}

static void classes_get_rule(vs_reader *reader, vs_pool *pool, const vs_classes_concept *learnt,
                             vs_list_rule *rule) {
  rule->condition = vs_get_conjunction(reader, pool, learnt->schema, VS_MOST_STORED_TESTS);
  rule->predicts = (uint32_t)vs_get_varint(reader, learnt->class_count - 1);
  rule->vote = vs_get_amount(reader, 1);
  rule->sure = vs_get_varint(reader, 1);
  rule->count_count =
      (size_t)vs_get_varint(reader, VS_MIN(learnt->class_count, vs_reader_left(reader)));
  rule->counts = VS_NEW(pool, vs_class_count, rule->count_count);
  for (size_t i = 0; i < rule->count_count && vs_work(pool->context, 10); i++) {
    rule->counts[i].label = (uint32_t)vs_get_varint(reader, learnt->class_count - 1);
    rule->counts[i].rows = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
    vs_require(reader, !i || rule->counts[i - 1].label < rule->counts[i].label);
  }
}

static bool classes_get_list(vs_reader *reader, vs_pool *pool, vs_classes_concept *learnt) {
  vs_decision_list *list = &learnt->list;
  uint64_t flags = vs_get_varint(reader, CLASSES_FLAGS);
  list->cut_short = flags & CLASSES_CUT_SHORT;
  list->has_copies = flags & CLASSES_HAS_COPIES;
  if (flags & CLASSES_SAMPLED) list->sampling = vs_get_sampling(reader);
  list->confidence = vs_get_amount(reader, 1);
  list->observations = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
  list->familiar = vs_get_conjunction(reader, pool, learnt->schema, learnt->schema->width);
  list->findings = vs_get_findings(reader, pool, learnt->schema);
  list->rule_count = (size_t)vs_get_varint(reader, VS_MAX_LIST_RULES + 1);
  list->rules = VS_NEW(pool, vs_list_rule, list->rule_count);
  for (size_t r = 0; r < list->rule_count && vs_ok(pool->context); r++)
    classes_get_rule(reader, pool, learnt, &list->rules[r]);
  return vs_ok(pool->context) &&
         vs_require(reader, list->rule_count && !list->rules[list->rule_count - 1].condition.count);
}

bool vs_classes_add_up(vs_pool *pool, vs_classes_concept *learnt) {
  const vs_decision_list *list = &learnt->list;
  learnt->total = 0;
  learnt->totals = VS_NEW(pool, double, learnt->class_count);
  for (size_t r = 0; learnt->totals && r < list->rule_count; r++)
    for (size_t i = 0; i < list->rules[r].count_count; i++) {
      const vs_class_count *count = &list->rules[r].counts[i];
      learnt->totals[count->label] += count->rows;
      learnt->total += count->rows;
    }
  return learnt->totals != NULL;
}

void *vs_classes_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_classes_concept *learnt = VS_NEW(pool, vs_classes_concept, 1);
  if (!learnt) return NULL;
  learnt->schema = schema;
  if (!classes_get_names(reader, pool, learnt) ||
      (learnt->class_count && !classes_get_list(reader, pool, learnt)) ||
      !vs_classes_add_up(pool, learnt))
    return NULL;
  const size_t count = learnt->list.rule_count;
  vs_predicate *conditions = VS_NEW(pool, vs_predicate, count + 1);
  if (!conditions) return NULL;
  for (size_t r = 0; r <= count; r++) {
    conditions[r] = r < count ? learnt->list.rules[r].condition : learnt->list.familiar;
    vs_predicate_columns(&conditions[r], tested);
  }
  learnt->matcher = vs_matcher_new(pool, conditions, count + 1, schema->width);
  return learnt->matcher ? learnt : NULL;
}

vs_rule vs_list_rule_of(const vs_classes_concept *learnt, const vs_list_rule *rule) {
  vs_rule counted = {rule->condition, true, .class = &learnt->classes[rule->predicts],
                     .class_rows = learnt->totals[rule->predicts]};
  for (const vs_class_count *count = rule->counts; count < rule->counts + rule->count_count;
       count++)
    *(count->label == rule->predicts ? &counted.positives : &counted.negatives) += count->rows;
  return counted;
}

size_t vs_list_run_end(const vs_decision_list *list, size_t first, vs_class_question question) {
  const vs_list_rule *rule = &list->rules[first], *next = rule + 1;
  for (; question != VS_ASK_VOTES && next < list->rules + list->rule_count; next++) {
    bool same = next->predicts == rule->predicts;
    if (question == VS_ASK_VERDICT ? next->sure != rule->sure || (rule->sure && !same) : !same)
      break;
  }
  return (size_t)(next - list->rules);
}

static const vs_list_rule *classes_answer_unreadable(const vs_decision_list *list,
                                                     const vs_instance *row,
                                                     vs_class_question question) {
  for (size_t r = 0, end = list->rule_count; r < end; r++) {
    int truth = vs_predicate_truth(&list->rules[r].condition, row->values, row->unreadable);
    if (truth > 0) return &list->rules[r];
    if (truth < 0 && end == list->rule_count) end = vs_list_run_end(list, r, question);
  }
  return NULL;
}

const vs_list_rule *vs_classes_answer(vs_classes_concept *learnt, const vs_instance *row,
                                      vs_class_question question) {
  const vs_decision_list *list = &learnt->list;
  const vs_list_rule *rule;
  bool familiar;
  if (VS_RARELY(row->unreadable || !list->rule_count)) {
    rule = classes_answer_unreadable(list, row, question);
    familiar = rule && question == VS_ASK_VERDICT &&
               vs_predicate_truth(&list->familiar, row->values, row->unreadable) > 0;
  } else {
    const uint64_t *matched = vs_matcher_run(learnt->matcher, row->values);
    rule = &list->rules[vs_next_bit(matched, vs_words(list->rule_count), 0)];
    familiar = vs_bit(matched, list->rule_count);
  }
  return question != VS_ASK_VERDICT || (familiar && rule->sure) ? rule : NULL;
}

/* The other classes share what the rule's vote leaves, by their rows in it and by one more
** observation, which is spread as the classes are in the whole table. */
void vs_classes_votes(const vs_classes_concept *learnt, const vs_list_rule *rule, double *votes) {
  const double observations = VS_MAX(learnt->list.observations, 1);
  double others = 0;
  for (size_t c = 0; c < learnt->class_count; c++) votes[c] = learnt->totals[c] / observations;
  for (size_t i = 0; i < rule->count_count; i++)
    votes[rule->counts[i].label] += rule->counts[i].rows;
  votes[rule->predicts] = 0;
  for (size_t c = 0; c < learnt->class_count; c++) others += votes[c];
  for (size_t c = 0; c < learnt->class_count; c++)
    votes[c] = (1 - rule->vote) *
               (others > 0 ? votes[c] / others : 1 / (double)VS_MAX(learnt->class_count - 1, 1U));
  votes[rule->predicts] = rule->vote;
}
