/* Restates a set of rules for the other class.
**
** A row escapes a set of rules by failing a condition of each. So a rule for the other class is
** a hitting set: negated conditions, at least one from each rule. There can be exponentially
** many, and only those that it takes to cover the examples are made. */
#include "families/rules/search.h"

static vs_condition complement_condition(const vs_dataset *dataset, vs_condition condition) {
  static const vs_relation opposite[] = {VS_AMONG, VS_AT_MOST, VS_AT_LEAST, VS_NOT_UNDER, VS_UNDER};
  for (unsigned bin = 0; bin < condition.feature->bins.count; bin++)
    (vs_bit(condition.bins, bin) ? vs_clear_bit : vs_set_bit)(condition.bins, bin);
  condition.bound.open ^= vs_is_bound(&condition);
  condition.relation = opposite[condition.relation];
  if (condition.relation != VS_AMONG) vs_condition_place(dataset, &condition, condition.bound);
  return condition;
}

static bool complement_excludes(const vs_condition *condition, const vs_conjunction *rule) {
  for (const vs_condition *other = rule->conditions; other < rule->conditions + rule->count;
       other++)
    if (other->feature == condition->feature &&
        !vs_bits_count_both(other->bins, condition->bins, VS_COUNT(other->bins)))
      return true;
  return false;
}

/* How many of the rules that are not yet `hit` a condition excludes. */
static size_t complement_hits(const vs_condition *condition, const vs_rule_set *set,
                              const bool *hit) {
  size_t hits = 0;
  for (size_t r = 0; r < set->count; r++)
    hits += !hit[r] && complement_excludes(condition, &set->rules[r]);
  return hits;
}

/* Adds the negated condition that keeps the most open rows, times the rules that it excludes. */
static bool complement_extend(vs_grower *grower, const vs_rule_set *set, bool *hit) {
  vs_condition best;
  double most = 0;
  for (size_t r = 0; r < set->count; r++)
    for (size_t i = 0; !hit[r] && i < set->rules[r].count; i++) {
      vs_condition negated = complement_condition(grower->dataset, set->rules[r].conditions[i]);
      vs_condition_rows(grower->dataset, &negated, grower->trial, grower->spare);
      vs_counts kept =
          vs_dataset_weigh(grower->dataset, grower->trial, grower->passing, grower->sought);
      double merit = (double)kept.right * (double)complement_hits(&negated, set, hit);
      if (merit > most) most = merit, best = negated;
    }
  if (most == 0 || grower->rule.count >= grower->max_conditions) return false;
  for (size_t r = 0; r < set->count; r++) hit[r] |= complement_excludes(&best, &set->rules[r]);
  vs_grower_put(grower, grower->rule.count, &best);
  return true;
}

bool vs_search_complement(vs_search *search) {
  vs_dataset *dataset = search->dataset;
  vs_grower *grower = &search->grower;
  vs_rule_set *set = &search->before;
  uint64_t *left = vs_dataset_row_set(dataset);
  if (!left) return false;
  vs_bits_and_not(left, dataset->all, search->once, dataset->words);
  vs_rule_set_copy(dataset->pool, set, &search->set);
  vs_search_load(search, &(vs_rule_set){.predicts = !set->predicts});
  while (vs_ok(dataset->pool->context)) {
    bool hit[VS_MAX_RULES] = {0};
    vs_bits_and_not(grower->open, left, search->once, dataset->words);
    vs_grower_load(grower, &(vs_conjunction){0});
    if (!grower->counts.right) return true;
    while (complement_extend(grower, set, hit)) continue;
    if (memchr(hit, false, set->count) || search->set.count >= search->max_rules) break;
    vs_search_keep(search, search->set.count);
  }
  return false;
}
