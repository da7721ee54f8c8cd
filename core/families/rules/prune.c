/* Tells what the search found from what chance would have let it find. */
#include "families/rules/search.h"

/* A gain has to exceed this many of its standard deviations, for each root of its cost. */
#define PRUNE_DEVIATIONS 1.1
/* A condition is judged on fewer rows than its rule, and less strictly. */
#define PRUNE_CONDITION_SHARE 0.7
/* Nats of evidence beyond its description that a signal needs: odds of about 20 to 1. */
#define PRUNE_SIGNAL_NATS 2

/* The conditions of a rule could have come in any order. */
static double prune_rule_nats(const vs_dataset *dataset, const vs_conjunction *rule) {
  double nats = 0;
  for (size_t i = 0; i < rule->count; i++)
    nats += vs_condition_nats(dataset, &rule->conditions[i]) - vs_ln((double)i + 1);
  return VS_MAX(nats, VS_LN_2);
}

/* A part of a rule set, which gains by telling `kept` rows from `left` ones. */
typedef struct {
  double gain;
  uint32_t against; /* the weight of the rows that it makes wrong */
  vs_counts kept, left;
  double cost, nats;
} prune_part;

/* How far a part is from being needed: at most 1 if it is not. */
static double prune_merit(const vs_search *search, prune_part part, double strictness) {
  const vs_objective *objective = &search->grower.objective;
  double unit = search->dataset->sample.unit;
  double variance = 2 * objective->reward * objective->loss * unit * part.against * part.cost;
  if (part.gain <= 0) return 0;
  if (strictness == 0) return INFINITY;
  double by_evidence = vs_evidence(part.kept, part.left) / unit / (strictness * part.nats);
  return part.against ? VS_MIN(by_evidence, part.gain / (PRUNE_DEVIATIONS * sqrt(variance)))
                      : by_evidence;
}

/* The condition of the grower that is least needed, or SIZE_MAX if all are. */
static size_t prune_needless_condition(vs_search *search, double strictness) {
  vs_grower *grower = &search->grower;
  size_t worst = SIZE_MAX;
  double least = 1;
  for (size_t i = 0; grower->rule.count > 1 && i < grower->rule.count; i++) {
    const vs_condition *condition = &grower->rule.conditions[i];
    vs_counts left = vs_counts_without(vs_grower_without(grower, i), grower->counts);
    prune_part part = {-vs_net_reward(&grower->objective, left),
                       left.right,
                       grower->counts,
                       left,
                       condition->cost,
                       vs_condition_nats(search->dataset, condition)};
    double merit = prune_merit(search, part, strictness * PRUNE_CONDITION_SHARE);
    if (merit < least) least = merit, worst = i;
  }
  return worst;
}

static bool prune_condition(vs_search *search, double strictness) {
  size_t needless = prune_needless_condition(search, strictness);
  if (needless != SIZE_MAX) vs_grower_drop(&search->grower, needless);
  return needless != SIZE_MAX;
}

static bool prune_rule_is_needed(vs_search *search, double strictness) {
  const vs_grower *grower = &search->grower;
  prune_part part = {vs_net_reward(&grower->objective, grower->counts),
                     grower->counts.wrong,
                     grower->counts,
                     vs_search_uncovered(search),
                     vs_conjunction_cost(&grower->rule),
                     prune_rule_nats(search->dataset, &grower->rule)};
  return prune_merit(search, part, strictness) >= 1;
}

static void prune_set(vs_search *search, double strictness) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t r = search->set.count; r-- && vs_ok(search->dataset->pool->context);) {
      vs_search_open(search, r);
      if (!prune_rule_is_needed(search, strictness))
        vs_search_drop(search, r);
      else if (prune_condition(search, strictness))
        vs_search_keep(search, r);
      else
        continue;
      changed = true;
    }
  }
}

void vs_search_finish(vs_search *search, double strictness) {
  /* Rules that fit every row are left to, unless there are columns enough to fit any labels. */
  bool trusted = vs_search_mistakes(search) == 0 && !vs_dataset_is_wide(search->dataset);
  prune_set(search, trusted ? 0 : strictness);
  bool exactly = vs_search_mistakes(search) == 0;
  for (size_t r = 0; r < search->set.count && vs_ok(search->dataset->pool->context); r++) {
    vs_search_open(search, r);
    for (size_t i = 0; i < search->grower.rule.count; i++)
      vs_round_threshold(&search->grower, i, exactly);
    vs_search_keep(search, r);
  }
  prune_set(search, 0);
}

bool vs_search_survives_pruning(vs_search *search, double strictness) {
  for (size_t r = 0; r < search->set.count; r++) {
    vs_search_open(search, r);
    if (!prune_rule_is_needed(search, strictness) ||
        prune_needless_condition(search, strictness) != SIZE_MAX)
      return false;
  }
  return true;
}

double vs_search_support(vs_search *search, double strictness) {
  double nats = 0;
  for (size_t r = 0; r < search->set.count; r++)
    nats += prune_rule_nats(search->dataset, &search->set.rules[r]);
  return vs_evidence(vs_search_covered(search), vs_search_uncovered(search)) /
             search->dataset->sample.unit -
         strictness * nats;
}

bool vs_search_has_signal(vs_search *search) {
  vs_dataset *dataset = search->dataset;
  vs_counts all = vs_counts_with(vs_search_covered(search), vs_search_uncovered(search));
  for (size_t r = 0; r < search->set.count; r++) {
    vs_counts own =
        vs_dataset_weigh(dataset, search->rows[r], search->rows[r], search->grower.sought);
    double evidence = vs_evidence(own, vs_counts_without(all, own)) / dataset->sample.unit;
    if (evidence > prune_rule_nats(dataset, &search->set.rules[r]) + PRUNE_SIGNAL_NATS) return true;
  }
  return vs_search_support(search, 1) > PRUNE_SIGNAL_NATS;
}
