#include "families/rules/draft.h"

#include "base/vector.h"

/* Gains below this are rounding. */
#define DRAFT_SLACK 1e-6

bool vs_draft_begin(vs_grid *grid, vs_draft *draft) {
  *draft = (vs_draft){.grid = grid, .tallies = vs_tallies_new(grid)};
  uint64_t **sets[] = {&draft->open, &draft->passing, &draft->near,
                       &draft->rest, &draft->trial,   &draft->spare};
  for (size_t i = 0; i < VS_COUNT(sets); i++) *sets[i] = vs_grid_set(grid);
  for (size_t i = 0; i < VS_COUNT(draft->held); i++) draft->held[i] = vs_grid_set(grid);
  return vs_ok(grid->pool->context);
}

double vs_conjunction_cost(const vs_conjunction *rule) {
  double cost = VS_RULE_COST;
  for (size_t i = 0; i < rule->count; i++) cost += rule->conditions[i].cost;
  return cost;
}

VS_INLINE void draft_narrow_body(uint64_t *restrict passing, uint64_t *restrict near,
                                 const uint64_t *restrict held, size_t words) {
  for (size_t w = 0; w < words; w++) {
    near[w] = passing[w] | (near[w] & held[w]);
    passing[w] &= held[w];
  }
}

VS_KERNEL(void, draft_narrow,
          (uint64_t * passing, uint64_t *near, const uint64_t *held, size_t words),
          draft_narrow_body(passing, near, held, words))

/* Brings `passing`, `near` and `hits` up to date with the conditions from number `from` on. */
static void draft_update(vs_draft *draft, size_t from) {
  vs_grid *grid = draft->grid;
  if (!from) {
    memcpy(draft->passing, draft->open, grid->words * sizeof(uint64_t));
    memcpy(draft->near, draft->open, grid->words * sizeof(uint64_t));
  }
  for (size_t i = from; i < draft->rule.count; i++)
    VS_CHOOSE(draft_narrow)(draft->passing, draft->near, draft->held[i], grid->words);
  vs_grid_work(grid, (draft->rule.count - from + 1) * (grid->words / 2));
  draft->hits = vs_grid_weigh(grid, draft->passing, draft->passing, draft->sought);
}

void vs_draft_load(vs_draft *draft, const vs_conjunction *rule) {
  draft->rule.count = rule->count;
  for (size_t i = 0; i < rule->count; i++) {
    draft->rule.conditions[i] = rule->conditions[i];
    vs_condition_rows(draft->grid, &rule->conditions[i], draft->held[i], draft->spare);
  }
  draft_update(draft, 0);
}

vs_hits vs_draft_without(vs_draft *draft, size_t at) {
  const size_t words = draft->grid->words;
  const uint64_t *held = at < draft->rule.count ? draft->held[at] : draft->near;
  const uint64_t *restrict passing = draft->passing, *restrict near = draft->near;
  uint64_t *restrict rest = draft->rest;
  for (size_t w = 0; w < words; w++) rest[w] = passing[w] | (near[w] & ~held[w]);
  vs_grid_work(draft->grid, words / 2);
  return vs_grid_weigh(draft->grid, rest, rest, draft->sought);
}

static void draft_remove(vs_draft *draft, size_t at) {
  size_t last = --draft->rule.count;
  uint64_t *freed = draft->held[at];
  draft->rule.conditions[at] = draft->rule.conditions[last];
  draft->held[at] = draft->held[last];
  draft->held[last] = freed;
}

void vs_draft_drop(vs_draft *draft, size_t at) {
  draft_remove(draft, at);
  draft_update(draft, 0);
}

/* Puts a condition whose rows are in `trial`. */
static void draft_put_trial(vs_draft *draft, size_t at, const vs_condition *condition) {
  vs_conjunction *rule = &draft->rule;
  size_t from = at == rule->count ? rule->count++ : 0;
  uint64_t *freed = draft->held[at];
  rule->conditions[at] = *condition;
  draft->held[at] = draft->trial;
  draft->trial = freed;
  for (size_t i = 0; i < rule->count; i++) {
    if (i == at || !vs_condition_absorb(&rule->conditions[i], condition)) continue;
    vs_bits_and(draft->held[i], draft->held[i], draft->held[at], draft->grid->words);
    draft_remove(draft, at);
    from = 0;
    break;
  }
  draft_update(draft, from);
}

void vs_draft_put(vs_draft *draft, size_t at, const vs_condition *condition) {
  vs_condition_rows(draft->grid, condition, draft->trial, draft->spare);
  draft_put_trial(draft, at, condition);
}

/* The score that a condition in place `at` has to beat. */
static double draft_score(const vs_draft *draft, size_t at) {
  double cost = at < draft->rule.count ? draft->rule.conditions[at].cost : 0;
  return vs_worth(&draft->tariff, draft->hits) - draft->tariff.price * cost + DRAFT_SLACK;
}

bool vs_draft_try(vs_draft *draft, size_t at, const vs_condition *condition, double margin) {
  vs_condition_rows(draft->grid, condition, draft->trial, draft->spare);
  vs_hits kept = vs_grid_weigh(draft->grid, draft->trial, draft->rest, draft->sought);
  double score = vs_worth(&draft->tariff, kept) - draft->tariff.price * condition->cost;
  if (score <= draft_score(draft, at) + margin) return false;
  draft_put_trial(draft, at, condition);
  return true;
}

void vs_draft_rows(vs_draft *draft, uint64_t *rows) {
  vs_grid *grid = draft->grid;
  memcpy(rows, grid->all, grid->words * sizeof *rows);
  for (size_t i = 0; i < draft->rule.count; i++)
    vs_bits_and(rows, rows, draft->held[i], grid->words);
  vs_grid_work(grid, draft->rule.count * (grid->words / 2));
}

/* Drops the condition that is least worth its price, if one is not worth it. */
static bool draft_drop_one(vs_draft *draft) {
  size_t worst = SIZE_MAX;
  double most = -2 * DRAFT_SLACK;
  for (size_t i = 0; draft->rule.count > 1 && i < draft->rule.count; i++) {
    double gain = vs_worth(&draft->tariff, vs_draft_without(draft, i)) - draft_score(draft, i);
    if (gain > most) most = gain, worst = i;
  }
  if (worst != SIZE_MAX) vs_draft_drop(draft, worst);
  return worst != SIZE_MAX;
}

/* Puts the best of all conditions in place `at`, after vs_draft_without(). */
static bool draft_swap(vs_draft *draft, size_t at, vs_hits rest) {
  double score = draft_score(draft, at);
  /* Not even a perfect condition, as cheap as they come, might pay. */
  if (draft->tariff.reward * rest.right - draft->tariff.price * 0.7 <= score) return false;
  vs_histogram histogram = vs_tally(draft->tallies, draft->rest, draft->sought);
  vs_condition best;
  if (!vs_scan_all(draft->grid, &histogram, &draft->tariff, &score, &best)) return false;
  best.tried = rest;
  return vs_draft_try(draft, at, &best, 0);
}

bool vs_draft_refit(vs_draft *draft, bool thorough) {
  vs_conjunction *rule = &draft->rule;
  bool changed = false, stirred = thorough;
  for (bool again = true; again && vs_ok(draft->grid->pool->context); thorough = false) {
    again = false;
    while (draft_drop_one(draft)) changed = stirred = true;
    for (size_t i = 0; i < rule->count; i++) {
      vs_hits rest = vs_draft_without(draft, i), *tried = &rule->conditions[i].tried;
      if (!thorough && rest.right == tried->right && rest.wrong == tried->wrong) continue;
      *tried = rest;
      stirred = true;
      again |= draft_swap(draft, i, rest);
      again |= i < rule->count && vs_draft_sharpen(draft, i);
    }
    if (!again && stirred && rule->count < draft->max_conditions)
      again = draft_swap(draft, rule->count, vs_draft_without(draft, rule->count));
    changed |= again;
  }
  return changed;
}

bool vs_draft_grow(vs_draft *draft) {
  const vs_tariff *tariff = &draft->tariff;
  vs_conjunction best = {0};
  double most = -INFINITY;
  for (size_t step = 0; vs_ok(draft->grid->pool->context); step++) {
    if (vs_worth(tariff, draft->hits) > 0 && vs_draft_value(draft) > most) {
      most = vs_draft_value(draft);
      best = draft->rule;
    }
    double perfect = tariff->reward * draft->hits.right, promise = 0;
    double price = tariff->price * (vs_conjunction_cost(&draft->rule) + 1);
    if (!draft->hits.wrong || draft->rule.count >= draft->max_conditions ||
        step == 2 * VS_MAX_RULE_CONDITIONS || perfect - price <= most || perfect < price * 0.5)
      break;
    vs_histogram histogram = vs_tally(draft->tallies, draft->passing, draft->sought);
    vs_condition next;
    if (!vs_scan_all(draft->grid, &histogram, NULL, &promise, &next) &&
        !vs_scan_any(draft->grid, &histogram, &next))
      break;
    vs_draft_put(draft, draft->rule.count, &next);
  }
  /* Refitting seldom rescues a rule that earns less than a third of its price. */
  if (most < -0.7 * tariff->price * vs_conjunction_cost(&best)) return false;
  vs_draft_load(draft, &best);
  vs_draft_refit(draft, true);
  return vs_draft_value(draft) > DRAFT_SLACK;
}
