/* The exact family: every conjunction that covers all the positives and none of the negatives. */
#include "base/limits.h"
#include "families/exact/components.h"
#include "families/exact/space.h"

/* Each test takes at least this much SQL. */
#define EXACT_MOST_TESTS (VS_MAX_OUTPUT_BYTES / 32)

static void *exact_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_space *space = vs_space_decode(pool, schema, reader);
  if (space && space->specific.exists)
    vs_predicate_columns(&space->misses.axes.specific, tested);
  else
    memset(tested, true, schema->width);
  return space;
}

static bool exact_collapse(void *learnt, vs_statement *cause) {
  bool collapsed = vs_misses_collapse(&((vs_space *)learnt)->misses);
  if (collapsed) vs_clause(cause, "negative_inside", NULL);
  return collapsed;
}

static vs_verdict exact_covers(void *learnt, const vs_instance *instance) {
  return vs_space_covers(learnt, instance->values);
}

/* S's tests on the columns where a miss leaves it. */
static vs_predicate exact_tests_missed(const vs_misses *misses, size_t index, vs_pool *pool) {
  vs_miss miss = vs_miss_at(misses, index);
  vs_predicate tests = vs_node(pool, VS_AND, vs_miss_weight(misses, miss));
  VS_EACH_BIT(bit, miss.support, misses->words)
    vs_append(&tests, vs_leaf(*vs_constraint_of(&misses->axes, misses->by_bit[bit])->test));
  return tests;
}

static void exact_explain(void *learnt, const vs_instance *instance, vs_statement *reason) {
  vs_space *space = learnt;
  const vs_value *row = instance->values;
  const vs_predicate *specific = &space->misses.axes.specific;
  size_t miss = 0;
  vs_verdict verdict = vs_space_classify(space, row, &miss);
  if (!vs_ok(reason->pool->context)) return;
  VS_CLAUSE(reason, "verdict", NULL, verdict);
  if (!space->specific.exists) {
    vs_clause(reason, verdict == VS_NO ? "same_as_negative" : "no_positive", NULL);
  } else if (verdict == VS_YES) {
    vs_clause(reason, specific->count ? "like_positives" : "nothing_shared", specific);
  } else if (verdict == VS_NO) {
    vs_predicate missed = exact_tests_missed(&space->misses, miss, reason->pool);
    vs_clause(reason, "like_negative", &missed);
  } else {
    VS_CLAUSE(reason, "untested", specific, vs_predicate_holds(&space->rule, row));
  }
}

static vs_predicate exact_ruled_out(vs_space *space, vs_pool *pool) {
  const vs_misses *misses = &space->misses;
  size_t tests = space->negatives.count * space->schema->width;
  if (space->specific.exists)
    tests = vs_bits_count(misses->supports, misses->count * misses->words);
  if (tests > EXACT_MOST_TESTS) {
    vs_fail(pool->context, "the verdicts of this model take more than the limit of 64 MiB to "
                           "write out; export the rule form, or call vs_covers");
    return (vs_predicate){.op = VS_OR};
  }
  if (!space->specific.exists) return vs_negatives_predicate(&space->negatives, pool);
  vs_predicate *conjunctions = vs_misses_conjunctions(misses, pool, misses->count);
  if (!conjunctions) return (vs_predicate){.op = VS_OR};
  return (vs_predicate){.op = VS_OR, .count = misses->count, .children = conjunctions + 1};
}

static vs_predicate exact_predicate(void *learnt, vs_pool *pool, vs_form form) {
  vs_space *space = learnt;
  if (form == VS_FORM_NO) return exact_ruled_out(space, pool);
  return form == VS_FORM_RULE || !space->specific.exists ? space->rule
                                                         : space->misses.axes.specific;
}

static vs_rule *exact_rules(void *learnt, vs_pool *pool, size_t *count) {
  vs_space *space = learnt;
  vs_rule rule = {space->rule, true, (double)space->schema->positives, 0};
  vs_rule *rules = vs_copy(pool, &rule, sizeof rule);
  *count = rules && space->specific.exists;
  return rules;
}

static size_t exact_facts(void *learnt, vs_pool *, vs_fact *facts) {
  vs_space *space = learnt;
  bool exists = space->specific.exists;
  facts[0] = (vs_fact){"nearest_misses", VS_FACT_NUMBER,
                       (double)(exists ? space->misses.count : space->negatives.count)};
  if (vs_misses_collapse(&space->misses)) return 1;
  facts[1] = (vs_fact){"votes_estimated", VS_FACT_FLAG, vs_exact_votes_estimated(space)};
  if (!exists || !space->schema->negatives) return 2;
  facts[2] = (vs_fact){"rule_proved_shortest", VS_FACT_FLAG, space->rule_is_proved};
  return 3;
}

static void exact_remarks(void *learnt, vs_statement *remarks) {
  const vs_space *space = learnt;
  if (!space->specific.exists)
    vs_clause(remarks, "always_no", NULL);
  else if (!space->schema->negatives)
    vs_clause(remarks, "no_negative", NULL);
  else if (!space->rule_is_proved && !vs_misses_collapse(&space->misses))
    vs_clause(remarks, "maybe_shorter", NULL);
}

static const uint64_t *exact_positive_texts(void *learnt, vs_pool *pool) {
  const vs_space *space = learnt;
  uint64_t *bits = VS_NEW(pool, uint64_t, space->schema->width);
  for (size_t c = 0; bits && c < space->schema->width; c++) {
    const vs_shared *shared = &space->specific.columns[c];
    bits[c] = shared->is_set ? UINT64_MAX : shared->text_bits; /* a yes has a set's members alone */
  }
  return bits;
}

static const vs_space_interface exact_space_interface = {
    .size = vs_exact_size,
    .boundary = vs_exact_boundary,
    .hypotheses = vs_exact_hypotheses,
    .ask = vs_exact_ask,
    .vote_bound = vs_exact_vote_bound,
    .positive_texts = exact_positive_texts,
    .column_groups = vs_exact_column_groups,
};

const vs_family vs_exact_family = {
    .name = "exact",
    .tag = 1,
    .structure = VS_ROW,
    .learner = {.begin = vs_exact_begin,
                .add = vs_exact_add,
                .absorb = vs_exact_absorb,
                .settled = vs_exact_settled,
                .least_size = vs_exact_least_size,
                .collapsed = vs_exact_collapsed,
                .rule_length = vs_exact_rule_length,
                .encode = vs_exact_encode},
    .predictor = {.decode = exact_decode,
                  .collapse = exact_collapse,
                  .status = vs_exact_status,
                  .covers = exact_covers,
                  .vote = vs_exact_vote,
                  .explain = exact_explain,
                  .predicate = exact_predicate,
                  .rules = exact_rules,
                  .facts = exact_facts,
                  .remarks = exact_remarks},
    .space = &exact_space_interface,
};
