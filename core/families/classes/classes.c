/* The classes family: one decision list for a label of several classes.
**
**     decision_list.c  learns the list, with the search of the rules family
**     concept.c        the blob, and the answers for a row
**     report.c         reasons, facts and remarks */
#include "data/derive.h"
#include "families/classes/concept.h"
#include "language/raw.h"

/* How far the predicted class's vote stays above any other's, so that rounding cannot tie them. */
#define CLASSES_LEAD 1e-6

typedef struct {
  vs_schema *schema;
  vs_examples own, *examples;
  vs_examples labels; /* raw, for its own examples */
  vs_numerals numerals;
  const vs_target *target; /* of those that it adopted */
  vs_pool *search_pool;    /* holds a model's derived features, from one search until the next */
} classes_learner;

static void *classes_begin(vs_pool *pool, vs_schema *schema) {
  classes_learner *learner = VS_NEW(pool, classes_learner, 1);
  if (!learner) return NULL;
  *learner = (classes_learner){schema, .examples = &learner->own, .search_pool = vs_subpool(pool)};
  vs_examples_begin(pool, schema->width, schema->declaration.weight, &learner->own);
  vs_examples_begin(pool, 1, false, &learner->labels);
  return vs_ok(pool->context) ? learner : NULL;
}

static void classes_add(void *state, const vs_example *example) {
  classes_learner *learner = state;
  vs_pool *pool = learner->labels.pool;
  vs_value label = *example->class;
  if (label.type == VS_TEXT) vs_read_text(pool->context, label.text, label.size, NULL, &label);
  if (label.stored & VS_STORED_NUMERAL) vs_count_numeral(pool, &learner->numerals, *example->class);
  if (vs_examples_add(learner->examples, example))
    vs_examples_add(&learner->labels, &(vs_example){{&label, 1}});
}

static void classes_adopt(void *state, vs_examples *examples, const vs_target *target) {
  classes_learner *learner = state;
  learner->examples = examples;
  learner->target = target;
}

/* Reads the labels as vs_fit does. Only then is it known whether NA is a class; if it is not, the
** table is replaced by a copy without those rows. */
static bool classes_read_labels(const classes_learner *learner, vs_examples *table,
                                vs_target *target) {
  vs_pool *pool = learner->search_pool;
  vs_examples labels = learner->labels;
  labels.pool = pool;
  if (!vs_classes_read(&labels, &learner->numerals, "label", target)) return false;
  size_t kept = 0;
  while (kept < labels.count && !isnan(target->answers[kept])) kept++;
  if (kept == labels.count) return true;
  vs_value *row = VS_NEW(pool, vs_value, table->width);
  vs_examples_begin(pool, table->width, table->weighted, table);
  for (size_t i = 0; i < labels.count && vs_work(pool->context, 10 * table->width); i++) {
    if (isnan(target->answers[i])) continue;
    vs_example example = vs_examples_get(learner->examples, i, row);
    target->answers[table->count] = target->answers[i];
    vs_examples_add(table, &example);
  }
  for (size_t c = 0; c < table->width && vs_ok(pool->context); c++)
    table->columns[c].stored = learner->examples->columns[c].stored;
  return vs_ok(pool->context);
}

/* A rule may be for a rare class although another is a little commoner among its rows. Its vote is
** then raised until it is the greatest. */
static bool classes_settle_votes(vs_pool *pool, vs_classes_concept *learnt) {
  double *votes = VS_NEW(pool, double, learnt->class_count);
  if (!votes || !vs_classes_add_up(pool, learnt)) return false;
  for (size_t r = 0; r < learnt->list.rule_count; r++) {
    vs_list_rule *rule = &learnt->list.rules[r], voteless = *rule;
    voteless.vote = 0;
    vs_classes_votes(learnt, &voteless, votes);
    double rival = 0;
    for (size_t c = 0; c < learnt->class_count; c++) rival = VS_MAX(rival, votes[c]);
    rule->vote = rival > 0 ? VS_MAX(rule->vote, rival / (1 + rival) + CLASSES_LEAD) : 1;
    if (!vs_work(pool->context, 4 * learnt->class_count)) break;
  }
  return vs_ok(pool->context);
}

static void classes_encode(void *state, vs_buffer *buffer) {
  classes_learner *learner = state;
  vs_pool *pool = learner->search_pool;
  vs_pool_clear(pool);
  vs_schema *schema = learner->schema;
  vs_examples table = *learner->examples;
  vs_target target = learner->target ? *learner->target : (vs_target){VS_TARGET_CLASSES};
  if (learner->labels.count && !classes_read_labels(learner, &table, &target)) return;
  schema->skipped += learner->examples->count - table.count;
  schema->positives = 0;
  schema->negatives = table.count;
  vs_classes_concept learnt = {schema, target.classes, table.count ? target.class_count : 0};
  if (!table.count || (vs_derive_features(pool, &target, schema, &table) &&
                       vs_decision_list_learn(pool, schema, &table, &target, &learnt.list) &&
                       classes_settle_votes(pool, &learnt)))
    vs_classes_encode(&learnt, buffer);
}

static vs_status classes_status(void *state) {
  (void)state;
  return VS_RULES;
}

static vs_rule *classes_rules(void *state, vs_pool *pool, size_t *count) {
  const vs_classes_concept *learnt = state;
  vs_rule *rules = VS_NEW(pool, vs_rule, learnt->list.rule_count);
  *count = rules ? learnt->list.rule_count : 0;
  for (size_t r = 0; r < *count; r++) rules[r] = vs_list_rule_of(learnt, &learnt->list.rules[r]);
  return rules;
}

/* Holds where a rule other than the last does. */
static vs_predicate classes_predicate(void *state, vs_pool *pool, vs_form form) {
  const vs_decision_list *list = &((const vs_classes_concept *)state)->list;
  vs_predicate any = vs_node(pool, VS_OR, list->rule_count);
  (void)form;
  for (size_t r = 0; r + 1 < list->rule_count; r++) vs_append(&any, list->rules[r].condition);
  return any;
}

static vs_predicate classes_named(void *state, vs_pool *pool) {
  (void)pool;
  return ((const vs_classes_concept *)state)->list.familiar;
}

static vs_summary classes_summary(void *state) {
  const vs_classes_concept *learnt = state;
  return (vs_summary){{learnt->total, 0}, .findings = learnt->list.findings};
}

const vs_family vs_classes_family = {
    .name = "classes",
    .tag = 7,
    .structure = VS_ROW,
    .derives = true,
    .learner = {.begin = classes_begin,
                .add = classes_add,
                .adopt = classes_adopt,
                .encode = classes_encode},
    .predictor = {.decode = vs_classes_decode,
                  .status = classes_status,
                  .explain = vs_classes_reason,
                  .predicate = classes_predicate,
                  .named = classes_named,
                  .rules = classes_rules,
                  .summary = classes_summary,
                  .facts = vs_classes_facts,
                  .remarks = vs_classes_remarks},
};
