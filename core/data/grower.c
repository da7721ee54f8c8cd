#include "data/grower.h"

#include "base/vector.h"

bool vs_grower_begin(vs_dataset *dataset, vs_grower *grower) {
  *grower = (vs_grower){.dataset = dataset, .cache = vs_histogram_cache_new(dataset)};
  uint64_t **sets[] = {&grower->open, &grower->passing, &grower->near,
                       &grower->rest, &grower->trial,   &grower->spare};
  for (size_t i = 0; i < VS_COUNT(sets); i++) *sets[i] = vs_dataset_row_set(dataset);
  for (size_t i = 0; i < VS_COUNT(grower->held); i++) grower->held[i] = vs_dataset_row_set(dataset);
  return vs_ok(dataset->pool->context);
}

double vs_conjunction_cost(const vs_conjunction *rule) {
  double cost = VS_RULE_COST;
  for (size_t i = 0; i < rule->count; i++) cost += rule->conditions[i].cost;
  return cost;
}

VS_INLINE void grower_narrow_body(uint64_t *restrict passing, uint64_t *restrict near,
                                  const uint64_t *restrict held, size_t words) {
  for (size_t w = 0; w < words; w++) {
    near[w] = passing[w] | (near[w] & held[w]);
    passing[w] &= held[w];
  }
}

VS_KERNEL(void, grower_narrow,
          (uint64_t *passing, uint64_t *near, const uint64_t *held, size_t words),
          grower_narrow_body(passing, near, held, words))

/* Brings `passing`, `near` and `counts` up to date with the conditions from number `from` on. */
static void grower_update(vs_grower *grower, size_t from) {
  vs_dataset *dataset = grower->dataset;
  if (!from) {
    memcpy(grower->passing, grower->open, dataset->words * sizeof(uint64_t));
    memcpy(grower->near, grower->open, dataset->words * sizeof(uint64_t));
  }
  for (size_t i = from; i < grower->rule.count; i++)
    VS_CHOOSE(grower_narrow)(grower->passing, grower->near, grower->held[i], dataset->words);
  vs_dataset_work(dataset, (grower->rule.count - from + 1) * (dataset->words / 2));
  grower->counts = vs_dataset_weigh(dataset, grower->passing, grower->passing, grower->sought);
}

void vs_grower_load(vs_grower *grower, const vs_conjunction *rule) {
  grower->rule.count = rule->count;
  for (size_t i = 0; i < rule->count; i++) {
    grower->rule.conditions[i] = rule->conditions[i];
    vs_condition_rows(grower->dataset, &rule->conditions[i], grower->held[i], grower->spare);
  }
  grower_update(grower, 0);
}

vs_counts vs_grower_without(vs_grower *grower, size_t at) {
  const size_t words = grower->dataset->words;
  const uint64_t *held = at < grower->rule.count ? grower->held[at] : grower->near;
  const uint64_t *restrict passing = grower->passing, *restrict near = grower->near;
  uint64_t *restrict rest = grower->rest;
  for (size_t w = 0; w < words; w++) rest[w] = passing[w] | (near[w] & ~held[w]);
  vs_dataset_work(grower->dataset, words / 2);
  return vs_dataset_weigh(grower->dataset, rest, rest, grower->sought);
}

static void grower_remove(vs_grower *grower, size_t at) {
  size_t last = --grower->rule.count;
  uint64_t *freed = grower->held[at];
  grower->rule.conditions[at] = grower->rule.conditions[last];
  grower->held[at] = grower->held[last];
  grower->held[last] = freed;
}

void vs_grower_drop(vs_grower *grower, size_t at) {
  grower_remove(grower, at);
  grower_update(grower, 0);
}

/* Puts a condition whose rows are in `trial`. */
static void grower_put_trial(vs_grower *grower, size_t at, const vs_condition *condition) {
  vs_conjunction *rule = &grower->rule;
  size_t from = at == rule->count ? rule->count++ : 0;
  uint64_t *freed = grower->held[at];
  rule->conditions[at] = *condition;
  grower->held[at] = grower->trial;
  grower->trial = freed;
  for (size_t i = 0; i < rule->count; i++) {
    if (i == at || !vs_condition_absorb(&rule->conditions[i], condition)) continue;
    vs_bits_and(grower->held[i], grower->held[i], grower->held[at], grower->dataset->words);
    grower_remove(grower, at);
    from = 0;
    break;
  }
  grower_update(grower, from);
}

void vs_grower_put(vs_grower *grower, size_t at, const vs_condition *condition) {
  vs_condition_rows(grower->dataset, condition, grower->trial, grower->spare);
  grower_put_trial(grower, at, condition);
}

double vs_grower_score(const vs_grower *grower, size_t at) {
  double cost = at < grower->rule.count ? grower->rule.conditions[at].cost : 0;
  return vs_score_of(&grower->objective, grower->counts) - grower->objective.penalty * cost +
         VS_ROUNDING_ERROR;
}

/* Whether a value set, joined with another of the rule, would have too many values to name. */
static bool grower_overlists(const vs_conjunction *rule, size_t at, const vs_condition *condition) {
  for (size_t i = 0; i < rule->count; i++) {
    if (i == at || rule->conditions[i].feature != condition->feature) continue;
    vs_condition joined = rule->conditions[i];
    if (vs_condition_absorb(&joined, condition) && isinf(joined.cost)) return true;
  }
  return false;
}

bool vs_grower_try(vs_grower *grower, size_t at, const vs_condition *condition, double margin) {
  if (grower_overlists(&grower->rule, at, condition)) return false;
  vs_condition_rows(grower->dataset, condition, grower->trial, grower->spare);
  vs_counts kept = vs_dataset_weigh(grower->dataset, grower->trial, grower->rest, grower->sought);
  double score =
      vs_score_of(&grower->objective, kept) - grower->objective.penalty * condition->cost;
  if (score <= vs_grower_score(grower, at) + margin) return false;
  grower_put_trial(grower, at, condition);
  return true;
}

double vs_grower_support(vs_grower *grower, const vs_condition *condition, const uint64_t *among,
                         bool sought) {
  vs_dataset *dataset = grower->dataset;
  vs_condition_rows(dataset, condition, grower->trial, grower->spare);
  return vs_dataset_significance(dataset, grower->trial, among, sought) -
         vs_condition_nats(dataset, condition);
}

void vs_grower_rows(vs_grower *grower, uint64_t *rows) {
  vs_dataset *dataset = grower->dataset;
  memcpy(rows, dataset->all, dataset->words * sizeof *rows);
  for (size_t i = 0; i < grower->rule.count; i++)
    vs_bits_and(rows, rows, grower->held[i], dataset->words);
  vs_dataset_work(dataset, grower->rule.count * (dataset->words / 2));
}
