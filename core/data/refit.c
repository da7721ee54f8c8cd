/* Growing one rule, and improving it by local search. */
#include "data/grower.h"

/* Drops the condition that is least worth its penalty, if one is not worth it. */
static bool refit_drop_one(vs_grower *grower) {
  size_t worst = SIZE_MAX;
  double most = -2 * VS_ROUNDING_ERROR;
  for (size_t i = 0; grower->rule.count > 1 && i < grower->rule.count; i++) {
    double gain =
        vs_score_of(&grower->objective, vs_grower_without(grower, i)) - vs_grower_score(grower, i);
    if (gain > most) most = gain, worst = i;
  }
  if (worst != SIZE_MAX) vs_grower_drop(grower, worst);
  return worst != SIZE_MAX;
}

/* Puts the best of all conditions in place `at`, after vs_grower_without(). */
static bool refit_swap(vs_grower *grower, size_t at, vs_counts rest) {
  double score = vs_grower_score(grower, at);
  /* Not even a perfect condition, as cheap as they come, might pay. */
  if (grower->objective.kind == VS_NET_REWARD &&
      grower->objective.reward * rest.right - grower->objective.penalty * 0.7 <= score)
    return false;
  vs_histogram histogram = vs_histogram_of(grower->cache, grower->rest, grower->sought);
  vs_condition best;
  if (!vs_best_split(grower->dataset, &histogram, &grower->objective, &score, &best)) return false;
  best.tried = rest;
  return vs_grower_try(grower, at, &best, 0);
}

bool vs_refit_rule(vs_grower *grower, bool thorough) {
  vs_conjunction *rule = &grower->rule;
  bool changed = false, touched = thorough;
  for (bool again = true; again && vs_ok(grower->dataset->pool->context); thorough = false) {
    again = false;
    while (refit_drop_one(grower)) changed = touched = true;
    for (size_t i = 0; i < rule->count; i++) {
      vs_counts rest = vs_grower_without(grower, i), *tried = &rule->conditions[i].tried;
      if (!thorough && rest.right == tried->right && rest.wrong == tried->wrong) continue;
      *tried = rest;
      touched = true;
      again |= refit_swap(grower, i, rest);
      again |= i < rule->count && vs_refine_threshold(grower, i);
    }
    if (!again && touched && rule->count < grower->max_conditions)
      again = refit_swap(grower, rule->count, vs_grower_without(grower, rule->count));
    changed |= again;
  }
  return changed;
}

bool vs_grow_rule(vs_grower *grower) {
  const vs_objective *objective = &grower->objective;
  vs_conjunction best = {0};
  double most = -INFINITY;
  for (size_t step = 0; vs_ok(grower->dataset->pool->context); step++) {
    if (vs_net_reward(objective, grower->counts) > 0 && vs_grower_value(grower) > most) {
      most = vs_grower_value(grower);
      best = grower->rule;
    }
    double perfect = objective->reward * grower->counts.right, gain = 0;
    double penalty = objective->penalty * (vs_conjunction_cost(&grower->rule) + 1);
    if (!grower->counts.wrong || grower->rule.count >= grower->max_conditions ||
        step == 2 * VS_MAX_RULE_CONDITIONS || perfect - penalty <= most || perfect < penalty * 0.5)
      break;
    vs_histogram histogram = vs_histogram_of(grower->cache, grower->passing, grower->sought);
    vs_condition next;
    if (!vs_best_split(grower->dataset, &histogram, NULL, &gain, &next) &&
        !vs_any_split(grower->dataset, &histogram, &next))
      break;
    vs_grower_put(grower, grower->rule.count, &next);
  }
  /* Refitting seldom rescues a rule that earns less than a third of its penalty. */
  if (most < -0.7 * objective->penalty * vs_conjunction_cost(&best)) return false;
  vs_grower_load(grower, &best);
  vs_refit_rule(grower, true);
  return vs_grower_value(grower) > VS_ROUNDING_ERROR;
}
