/* The classes family: one decision list for a label of several classes.
**
**     decision_list.c  learns the list, with the search of the rules family
**     concept.c        the blob, and the answers for a row
**     report.c         reasons, facts and remarks */
#include "data/derive.h"
#include "data/sampling/reservoir.h"
#include "families/classes/concept.h"
#include "language/raw.h"

/* How far the predicted class's vote stays above any other's, so that rounding cannot tie them. */
#define CLASSES_LEAD 1e-6

typedef struct {
  vs_schema *schema;
  vs_examples own; /* with the raw label as one more column */
  vs_reservoir reservoir;
  vs_value *row;
  const vs_examples *adopted;
  vs_numerals numerals;
  const vs_target *target; /* of those that it adopted */
  vs_pool *search_pool;    /* holds a model's derived features, from one search until the next */
} classes_learner;

static uint64_t classes_stratum([[maybe_unused]] const void *detail, const vs_example *example) {
  return vs_value_hash(&example->instance.values[example->instance.count - 1]);
}

static void *classes_begin(vs_pool *pool, vs_schema *schema) {
  classes_learner *learner = VS_NEW(pool, classes_learner, 1);
  if (!learner) return NULL;
  *learner = (classes_learner){
      schema,
      .reservoir = {&learner->own, vs_sample_limit(&schema->declaration, schema->width),
                    classes_stratum},
      .row = VS_NEW(pool, vs_value, schema->width + 1), .search_pool = vs_subpool(pool)};
  vs_examples_begin(pool, schema->width + 1, schema->declaration.weight, &learner->own);
  return vs_ok(pool->context) ? learner : NULL;
}

static void classes_add(void *state, const vs_example *example) {
  classes_learner *learner = state;
  vs_pool *pool = learner->own.pool;
  vs_value label = *example->class;
  if (label.type == VS_TEXT) vs_read_text(pool->context, label.text, label.size, NULL, &label);
  if (label.stored & VS_STORED_NUMERAL) vs_count_numeral(pool, &learner->numerals, *example->class);
  const size_t width = learner->own.width - 1;
  memcpy(learner->row, example->instance.values, width * sizeof label);
  learner->row[width] = label;
  vs_reservoir_add(&learner->reservoir,
                   &(vs_example){{learner->row, width + 1}, .weight = example->weight});
}

static void classes_adopt(void *state, vs_examples *examples, const vs_target *target) {
  classes_learner *learner = state;
  learner->adopted = examples;
  learner->target = target;
}

/* Makes a table and a target of its own examples. The labels are read as vs_fit does. Only then is
** it known whether NA is a class; if it is not, those rows are left out. */
static bool classes_read_own(classes_learner *learner, vs_examples *table, vs_target *target) {
  vs_pool *pool = learner->search_pool;
  vs_draw draw = {learner->own};
  if (learner->reservoir.sampler && !vs_reservoir_draw(&learner->reservoir, false, pool, &draw))
    return false;
  *table = draw.examples;
  const size_t count = table->count;
  const vs_examples labels = {pool, 1, count, count, &table->columns[--table->width]};
  if (!count) return true;
  uint32_t *rows = VS_NEW(pool, uint32_t, count), *stands_for = table->stands_for;
  if (!rows || !vs_classes_read(&labels, &learner->numerals, "label", target)) return false;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (isnan(target->answers[i])) continue;
    if (stands_for) stands_for[kept] = stands_for[i];
    target->answers[kept] = target->answers[i];
    rows[kept++] = (uint32_t)i;
  }
  vs_examples all = *table;
  if (kept < count && !vs_examples_select(&all, rows, kept, false, pool, table)) return false;
  table->stands_for = stands_for;
  learner->schema->skipped += learner->reservoir.count - vs_examples_total(table);
  return true;
}

bool vs_classes_settle_votes(vs_pool *pool, vs_classes_concept *learnt) {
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
  vs_examples table = learner->adopted ? *learner->adopted : learner->own;
  vs_target target = learner->target ? *learner->target : (vs_target){VS_TARGET_CLASSES};
  if (!learner->adopted && !classes_read_own(learner, &table, &target)) return;
  schema->positives = 0;
  schema->negatives = vs_examples_total(&table);
  vs_classes_concept learnt = {schema, target.classes, table.count ? target.class_count : 0};
  if (!table.count || (vs_derive_features(pool, &target, schema, &table) &&
                       vs_decision_list_learn(pool, schema, &table, &target, &learnt.list) &&
                       vs_classes_settle_votes(pool, &learnt)))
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
