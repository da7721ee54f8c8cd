/* Tells what the search found from what chance would have let it find.
**
** The account is by description length. Shuffled labels give a rule an evidence of e nats or more
** with a chance of exp(-e), and there are about exp(d) rules that take d nats to describe. So only
** evidence beyond the description counts, whatever the number of columns and values. */
#include "families/rules/search.h"

/* A gain has to exceed this many of its standard deviations, for each root of its cost. */
#define PRUNE_DEVIATIONS 1.1

/* A part of a rule set, which gains by telling the rows that pass the grower's rule from the others
** in `among`. */
typedef struct {
  double gain;
  double against; /* what the rows that it makes wrong cost */
  const uint64_t *among;
  double cost, nats;
} prune_part;

/* How far a part is from being needed: at most 1 if it is not. It needs evidence that the rates
** differ, and a gain that is large beside the noise of the rows that it moves. */
static double prune_merit(const vs_search *search, prune_part part, double strictness) {
  const vs_grower *grower = &search->grower;
  if (part.gain <= VS_ROUNDING_ERROR) return 0;
  if (strictness == 0) return INFINITY;
  double variance = (grower->objective.reward + grower->objective.loss) *
                    search->dataset->sample.of_examples.unit * part.against * part.cost;
  double evidence =
      vs_dataset_significance(search->dataset, grower->passing, part.among, grower->sought);
  double by_evidence = evidence / (strictness * part.nats);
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
                       grower->objective.reward * left.right, grower->rest, condition->cost,
                       vs_condition_nats(search->dataset, condition)};
    double merit = prune_merit(search, part, strictness);
    if (merit < least) least = merit, worst = i;
  }
  return worst;
}

static bool prune_condition(vs_search *search, double strictness) {
  size_t needless = prune_needless_condition(search, strictness);
  if (needless != SIZE_MAX) vs_grower_drop(&search->grower, needless);
  return needless != SIZE_MAX;
}

/* A clear segment is named even if it is hardly above the threshold. */
static bool prune_rule_is_needed(vs_search *search, double strictness) {
  const bool alone = search->set.count == 1 && !search->drafts;
  const vs_grower *grower = &search->grower;
  prune_part part = {vs_net_reward(&grower->objective, grower->counts),
                     alone ? 0 : grower->objective.loss * grower->counts.wrong, grower->open,
                     vs_conjunction_cost(&grower->rule),
                     vs_conjunction_nats(search->dataset, &grower->rule)};
  return prune_merit(search, part, strictness) >= 1;
}

static bool prune_rule_is_large_enough(vs_search *search, size_t rule) {
  const vs_weighting *weighting = &search->dataset->sample.of_examples;
  const uint64_t *rows = search->rows[rule];
  if (search->min_rows == 0) return true;
  if (!vs_rows_go_by_weight(weighting))
    return (double)vs_bits_count(rows, search->dataset->words) >= search->min_rows;
  vs_counts counts = vs_dataset_weigh(search->dataset, rows, rows, true);
  return vs_rows_of_weight(weighting, counts.right + counts.wrong) >= search->min_rows;
}

static void prune_set(vs_search *search, double strictness) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t r = search->set.count; r-- && vs_ok(search->dataset->pool->context);) {
      vs_search_open(search, r);
      if (!prune_rule_is_needed(search, strictness) || !prune_rule_is_large_enough(search, r))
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

double vs_search_support(vs_search *search) {
  vs_dataset *dataset = search->dataset;
  double support =
      vs_dataset_significance(dataset, search->once, dataset->all, search->set.predicts);
  for (size_t r = 0; r < search->set.count; r++)
    support -= vs_conjunction_nats(dataset, &search->set.rules[r]);
  return support;
}

bool vs_search_has_signal(vs_search *search) {
  vs_dataset *dataset = search->dataset;
  double needed = vs_search_signal_nats(search);
  for (size_t r = 0; r < search->set.count; r++)
    if (vs_dataset_significance(dataset, search->rows[r], dataset->all, search->set.predicts) >
        vs_conjunction_nats(dataset, &search->set.rules[r]) + needed)
      return true;
  return vs_search_support(search) > needed;
}
