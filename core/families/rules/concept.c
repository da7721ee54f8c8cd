/* The stored form of a rule set, and its predicates.
**
**     varint     flags: 1 if the rules predict yes, 2 if the search was cut short, 4 if there
**                were copies of rows, 8 if the rules are within what the positives share, 16 if
**                a sample was searched
**     sampling   with the last flag only; see stored.h
**     numbers    the confidence and the positives' weight
**     predicate  what makes a row familiar
**     varint     the count of rules; then for each its conjunction, positives and negatives
**     varint     the count of groups; then for each its rule, its part, its positives, negatives
**                and vote, and 1 if it is sure
**
** From format 2 on there follow:
**
**     numbers    the observations, and each rule's unique positives
**     varints    each input column's finding
**     varint     the count of the scorecard's terms; if there are any, their conjunctions, and then
**                the points of each term, of each group and of the threshold, plus VS_MOST_POINTS
**
** Verdicts and votes are stored rather than derived, so that no later release can change them. */
#include "families/rules/concept.h"

#include "base/bitset.h"
#include "data/evidence.h"
#include "families/rules/stored.h"

enum {
  CONCEPT_PREDICTS_YES = 1,
  CONCEPT_CUT_SHORT = 2,
  CONCEPT_HAS_COPIES = 4,
  CONCEPT_WITHIN_SHARED = 8,
  CONCEPT_SAMPLED = 16,
  CONCEPT_FLAGS = 31
};

/* Well above what is learnt, and low enough to keep a forged model cheap to decode. */
#define CONCEPT_MOST_GROUPS 4096

static void concept_put_points(vs_buffer *buffer, int32_t points) {
  vs_put_varint(buffer, (uint32_t)(points + VS_MOST_POINTS));
}

static void concept_put_scorecard(vs_buffer *buffer, const vs_rules_concept *learnt) {
  const vs_scorecard *card = &learnt->scorecard;
  vs_put_varint(buffer, card->count);
  if (!card->count) return;
  for (size_t t = 0; t < card->count; t++) vs_put_predicate(buffer, &card->terms[t]);
  for (size_t i = 0; i < card->count + learnt->group_count; i++)
    concept_put_points(buffer, card->points[i]);
  concept_put_points(buffer, card->threshold);
}

void vs_rules_encode(const vs_rules_concept *learnt, vs_buffer *buffer) {
  vs_put_varint(buffer, (learnt->predicts ? CONCEPT_PREDICTS_YES : 0U) |
                            (learnt->cut_short ? CONCEPT_CUT_SHORT : 0U) |
                            (learnt->has_copies ? CONCEPT_HAS_COPIES : 0U) |
                            (learnt->within_shared ? CONCEPT_WITHIN_SHARED : 0U) |
                            (learnt->sampling.rows > 0 ? CONCEPT_SAMPLED : 0U));
  vs_put_sampling(buffer, learnt->sampling);
  vs_put_amount(buffer, learnt->confidence);
  vs_put_amount(buffer, learnt->positive_weight);
  vs_put_predicate(buffer, &learnt->familiar);
  vs_put_varint(buffer, learnt->rule_count);
  for (const vs_rule *rule = learnt->rules; rule < learnt->rules + learnt->rule_count; rule++) {
    vs_put_predicate(buffer, &rule->condition);
    vs_put_amount(buffer, rule->positives);
    vs_put_amount(buffer, rule->negatives);
  }
  vs_put_varint(buffer, learnt->group_count);
  for (const vs_rules_group *group = learnt->groups; group < learnt->groups + learnt->group_count;
       group++) {
    vs_put_varint(buffer, group->rule);
    vs_put_predicate(buffer, &group->part);
    vs_put_amount(buffer, group->positives);
    vs_put_amount(buffer, group->negatives);
    vs_put_amount(buffer, group->vote);
    vs_put_varint(buffer, group->sure);
  }
  vs_put_amount(buffer, learnt->observations);
  for (size_t r = 0; r < learnt->rule_count; r++)
    vs_put_amount(buffer, learnt->unique_positives[r]);
  vs_put_findings(buffer, learnt->schema, learnt->findings);
  concept_put_scorecard(buffer, learnt);
}

static bool concept_get_rules(vs_reader *reader, vs_pool *pool, vs_rules_concept *learnt) {
  learnt->rule_count = (size_t)vs_get_varint(reader, CONCEPT_MOST_GROUPS);
  learnt->rules = VS_NEW(pool, vs_rule, learnt->rule_count);
  for (size_t r = 0; r < learnt->rule_count && vs_ok(reader->context); r++) {
    vs_rule *rule = &learnt->rules[r];
    rule->condition = vs_get_conjunction(reader, pool, learnt->schema, VS_MOST_STORED_TESTS);
    rule->predicts = learnt->predicts;
    rule->positives = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
    rule->negatives = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
    vs_require(reader, rule->condition.count > 0);
  }
  return vs_ok(reader->context);
}

/* Each rule must have a group that takes all its rows, ahead of the groups of no rule, and the
** last of those must take the rest. So every row has a group, and one that agrees with the
** prediction. */
static bool concept_get_groups(vs_reader *reader, vs_pool *pool, vs_rules_concept *learnt) {
  learnt->group_count = (size_t)vs_get_varint(reader, CONCEPT_MOST_GROUPS);
  learnt->groups = VS_NEW(pool, vs_rules_group, learnt->group_count);
  bool *ended = VS_NEW(pool, bool, learnt->rule_count + 1);
  size_t ended_count = 0;
  for (size_t g = 0; g < learnt->group_count && vs_ok(reader->context); g++) {
    vs_rules_group *group = &learnt->groups[g];
    group->rule = (size_t)vs_get_varint(reader, learnt->rule_count);
    group->part = vs_get_conjunction(reader, pool, learnt->schema, VS_MOST_STORED_TESTS);
    group->positives = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
    group->negatives = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
    group->vote = vs_get_amount(reader, 1);
    group->sure = vs_get_varint(reader, 1);
    vs_require(reader, !ended[group->rule] &&
                           (group->rule < learnt->rule_count || ended_count == group->rule));
    ended[group->rule] = !group->part.count;
    ended_count += !group->part.count;
  }
  return vs_require(reader, ended_count == learnt->rule_count + 1);
}

static int32_t concept_get_points(vs_reader *reader) {
  return (int32_t)vs_get_varint(reader, 2 * VS_MOST_POINTS) - VS_MOST_POINTS;
}

static bool concept_get_scorecard(vs_reader *reader, vs_pool *pool, vs_rules_concept *learnt) {
  vs_scorecard *card = &learnt->scorecard;
  card->count = (size_t)vs_get_varint(reader, VS_MOST_TERMS);
  if (!card->count) return vs_ok(pool->context);
  card->terms = VS_NEW(pool, vs_predicate, card->count);
  card->points = VS_NEW(pool, int32_t, card->count + learnt->group_count);
  for (size_t t = 0; t < card->count && vs_ok(pool->context); t++)
    card->terms[t] = vs_get_conjunction(reader, pool, learnt->schema, 1);
  for (size_t i = 0; i < card->count + learnt->group_count && vs_ok(pool->context); i++)
    card->points[i] = concept_get_points(reader);
  card->threshold = concept_get_points(reader);
  if (vs_ok(pool->context))
    card->matcher = vs_matcher_new(pool, card->terms, card->count, learnt->schema->width);
  return vs_ok(pool->context);
}

static bool concept_get_findings(vs_reader *reader, vs_pool *pool, vs_rules_concept *learnt) {
  learnt->observations = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
  learnt->unique_positives = VS_NEW(pool, double, learnt->rule_count);
  if (!vs_ok(pool->context)) return false;
  for (size_t r = 0; r < learnt->rule_count; r++)
    learnt->unique_positives[r] = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
  learnt->findings = vs_get_findings(reader, pool, learnt->schema);
  return vs_ok(pool->context);
}

static void concept_append_all(vs_predicate *node, const vs_predicate *other) {
  for (size_t i = 0; i < other->count; i++) vs_append(node, other->children[i]);
}

static bool concept_compile(vs_pool *pool, vs_rules_concept *learnt, bool *tested) {
  size_t count = learnt->group_count;
  vs_predicate *conditions = learnt->conditions = VS_NEW(pool, vs_predicate, count + 1);
  if (!conditions) return false;
  for (size_t g = 0; g < count; g++) {
    const vs_rules_group *group = &learnt->groups[g];
    conditions[g] = group->part;
    if (group->rule == learnt->rule_count) continue;
    const vs_predicate *rule = &learnt->rules[group->rule].condition;
    conditions[g] =
        group->part.count ? vs_node(pool, VS_AND, rule->count + group->part.count) : *rule;
    if (!group->part.count) continue;
    concept_append_all(&conditions[g], rule);
    concept_append_all(&conditions[g], &group->part);
  }
  conditions[count] = learnt->familiar;
  for (size_t g = 0; g <= count; g++) vs_predicate_columns(&conditions[g], tested);
  learnt->matcher = vs_matcher_new(pool, conditions, count + 1, learnt->schema->width);
  return vs_ok(pool->context);
}

void *vs_rules_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_rules_concept *learnt = VS_NEW(pool, vs_rules_concept, 1);
  if (!learnt) return NULL;
  uint64_t flags = vs_get_varint(reader, CONCEPT_FLAGS);
  learnt->schema = schema;
  learnt->predicts = flags & CONCEPT_PREDICTS_YES;
  learnt->cut_short = flags & CONCEPT_CUT_SHORT;
  learnt->has_copies = flags & CONCEPT_HAS_COPIES;
  learnt->within_shared = flags & CONCEPT_WITHIN_SHARED;
  if (flags & CONCEPT_SAMPLED) learnt->sampling = vs_get_sampling(reader);
  learnt->confidence = vs_get_amount(reader, 1);
  learnt->positive_weight = vs_get_amount(reader, 1e11);
  learnt->familiar = vs_get_conjunction(reader, pool, schema, schema->width);
  bool sound =
      concept_get_rules(reader, pool, learnt) && concept_get_groups(reader, pool, learnt) &&
      (reader->format == 1 ||
       (concept_get_findings(reader, pool, learnt) && concept_get_scorecard(reader, pool, learnt)));
  return sound && concept_compile(pool, learnt, tested) ? learnt : NULL;
}

const vs_rules_group *vs_rules_group_of(vs_rules_concept *learnt, const vs_value *row,
                                        bool *familiar) {
  const uint64_t *matched = vs_matcher_run(learnt->matcher, row);
  *familiar = vs_bit(matched, learnt->group_count);
  return &learnt->groups[vs_next_bit(matched, vs_words(learnt->group_count), 0)];
}

double vs_rules_vote(vs_rules_concept *learnt, const vs_value *row) {
  const vs_scorecard *card = &learnt->scorecard;
  bool familiar;
  const vs_rules_group *group = vs_rules_group_of(learnt, row, &familiar);
  if (!card->count) return group->vote;
  const uint64_t *matched = vs_matcher_run(card->matcher, row);
  int32_t points = card->points[card->count + (size_t)(group - learnt->groups)];
  VS_EACH_BIT(term, matched, vs_words(card->count)) points += card->points[term];
  points = vs_group_predicts(learnt, group) ? VS_MAX(points, card->threshold + 1)
                                            : VS_MIN(points, card->threshold - 1);
  points = VS_MIN(VS_MAX(points, -VS_MOST_POINTS), VS_MOST_POINTS);
  return 1 / (1 + vs_exp(-(double)points / VS_POINTS_PER_NAT));
}

/* Joins two predicates, leaving out one that is an empty AND or OR and so settles nothing or
** all. */
static vs_predicate concept_join(vs_pool *pool, vs_operator op, vs_predicate a, vs_predicate b) {
  if (a.op != VS_TEST && !a.count) return a.op == op ? b : a;
  if (b.op != VS_TEST && !b.count) return b.op == op ? a : b;
  vs_predicate both = vs_node(pool, op, 2);
  vs_append(&both, a);
  vs_append(&both, b);
  return both;
}

/* Holds where a row's first group, of `count` from `first` on, has the verdict. Halving keeps it
** shallow, and names each group a logarithmic number of times. */
static vs_predicate concept_verdict(const vs_rules_concept *learnt, vs_pool *pool, size_t first,
                                    size_t count, vs_verdict wanted) {
  if (count == 1)
    return vs_group_verdict(learnt, &learnt->groups[first]) == wanted ? learnt->conditions[first]
                                                                      : (vs_predicate){.op = VS_OR};
  size_t half = count / 2;
  vs_predicate earlier = concept_verdict(learnt, pool, first, half, wanted);
  vs_predicate later = concept_verdict(learnt, pool, first + half, count - half, wanted);
  vs_predicate barred = vs_node(pool, VS_OR, half);
  for (size_t g = first; g < first + half; g++) {
    /* Rows whose verdict is yes are never asked whether it is no. */
    vs_verdict verdict = vs_group_verdict(learnt, &learnt->groups[g]);
    if (verdict != wanted && verdict != VS_YES) vs_append(&barred, learnt->conditions[g]);
  }
  if (barred.count) later = concept_join(pool, VS_AND, vs_not(pool, barred), later);
  return concept_join(pool, VS_OR, earlier, later);
}

vs_predicate vs_rules_predicate(void *state, vs_pool *pool, vs_form form) {
  const vs_rules_concept *learnt = state;
  if (form == VS_FORM_SHARED) {
    vs_fail(pool->context, "a rule set keeps no S, as its positives need share nothing; export the "
                           "form rule or covers, or learn with vs_learn");
    return (vs_predicate){.op = VS_OR};
  }
  if (form != VS_FORM_RULE)
    return concept_join(pool, VS_AND, learnt->familiar,
                        concept_verdict(learnt, pool, 0, learnt->group_count,
                                        form == VS_FORM_YES ? VS_YES : VS_NO));
  if (!learnt->rule_count) return (vs_predicate){.op = learnt->predicts ? VS_OR : VS_AND};
  vs_predicate any = vs_node(pool, VS_OR, learnt->rule_count);
  for (size_t r = 0; r < learnt->rule_count; r++) vs_append(&any, learnt->rules[r].condition);
  return learnt->predicts ? any : vs_not(pool, any);
}
