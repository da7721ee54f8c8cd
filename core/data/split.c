#include "data/split.h"

#include <limits.h>

/* Gain is judged at about this many cuts, and at all near the ends; refitting finds the exact
** one. */
#define SPLIT_ROUGH_CUTS 24

typedef struct {
  const vs_binned_feature *feature;
  const uint32_t *right, *wrong; /* by bin */
  vs_counts total;
  const vs_objective *objective;
  double score; /* the best so far */
  uint32_t least_weight;
  bool by_deviation;
} split_finder;

double vs_deviation(const vs_objective *objective, vs_counts counts) {
  double excess = objective->reward * (int32_t)counts.right;
  return excess > 0 && counts.wrong
             ? vs_tail_evidence(excess, objective->loss * counts.wrong, objective->skew)
             : 0;
}

/* Skew only lowers a deviation, so most conditions lose without a logarithm or a division. */
VS_INLINE bool split_offer_deviation(split_finder *job, vs_counts kept, double cost) {
  const vs_objective *objective = job->objective;
  double excess = objective->reward * (int32_t)kept.right,
         needed = job->score + objective->penalty * cost;
  if (excess <= 0 || excess * excess <= 2 * objective->loss * kept.wrong * needed ||
      kept.wrong < job->least_weight || kept.wrong == job->total.wrong)
    return false;
  double score = vs_deviation(objective, kept) - objective->penalty * cost;
  if (score <= job->score) return false;
  job->score = score;
  return true;
}

/* Whether each bin adds to the score by itself. */
VS_INLINE bool split_is_linear(const split_finder *job) {
  return job->objective && !job->by_deviation;
}

VS_INLINE vs_counts split_bin(const split_finder *job, unsigned bin) {
  return (vs_counts){job->right[bin], job->wrong[bin]};
}

VS_INLINE bool split_is_empty(const split_finder *job, unsigned bin) {
  return !(job->right[bin] | job->wrong[bin]);
}

/* Scores a condition that keeps some rows, and returns whether it is the best so far. Gain is
** the square of the right rows' excess over chance, times precision, for each unit of cost. */
VS_INLINE bool split_offer(split_finder *job, vs_counts kept, double cost) {
  if (job->by_deviation) return split_offer_deviation(job, kept, cost);
  double score;
  if (job->objective) {
    score = vs_net_reward(job->objective, kept) - job->objective->penalty * cost;
  } else {
    double excess =
        (double)((int64_t)kept.right * job->total.wrong - (int64_t)kept.wrong * job->total.right);
    double above = excess * fabs(excess) * kept.right, below = (kept.right + kept.wrong) * cost;
    if (above <= job->score * below) return false;
    score = above / below;
  }
  if (score <= job->score || kept.right + kept.wrong < job->least_weight) return false;
  job->score = score;
  return true;
}

/* Whether some cut may beat the best score so far. This spares most features the full scan. */
static bool split_bounds_may_pay(const split_finder *job) {
  const vs_objective *objective = job->objective;
  double most[2] = {0}, least[2] = {0}, sum = 0;
  unsigned count = job->feature->bins.count, bin = 1;
  vs_counts below = {0};
  for (; bin + 1 < count; bin += 2)
    for (unsigned i = 0; i < 2; i++) {
      below = vs_counts_with(below, split_bin(job, bin + i));
      sum = vs_net_reward(objective, below);
      most[i] = VS_MAX(most[i], sum);
      least[i] = VS_MIN(least[i], sum);
    }
  double missing = vs_net_reward(objective, split_bin(job, 0)),
         present = vs_net_reward(objective, job->total) - missing;
  double best = VS_MAX(VS_MAX(most[0], most[1]), present - VS_MIN(least[0], least[1]));
  return best + VS_MAX(missing, 0) - objective->penalty * job->feature->bound_cost > job->score;
}

/* Writes the bound just above bin `cut`, or rather halfway to the next bin that has rows. */
static void split_write_bound(const split_finder *job, unsigned cut, bool upper, bool missing,
                              vs_condition *best) {
  const vs_bins *bins = &job->feature->bins;
  unsigned next = cut + 1;
  while (next + 1 < bins->count && split_is_empty(job, next)) next++;
  cut = (cut + next - 1) / 2;
  *best = (vs_condition){.feature = job->feature,
                         .relation = upper ? VS_AT_MOST : VS_AT_LEAST,
                         .bound.value = upper ? bins->last[cut] : bins->first[cut + 1],
                         .cost = job->feature->bound_cost};
  uint64_t below[VS_COUNT(best->bins)] = {0};
  vs_bits_fill(below, cut + 1);
  vs_bits_fill(best->bins, bins->count);
  for (size_t w = 0; w < VS_COUNT(below); w++) best->bins[w] &= upper ? below[w] : ~below[w];
  best->bins[0] = (best->bins[0] & ~(uint64_t)1) | missing;
}

VS_INLINE void split_bounds(split_finder *shared, bool missing, vs_condition *best) {
  split_finder job = *shared;
  const unsigned count = job.feature->bins.count;
  const unsigned stride = job.objective ? 1 : count / SPLIT_ROUGH_CUTS + 1;
  const double cost = job.feature->bound_cost;
  vs_counts extra = missing ? split_bin(&job, 0) : (vs_counts){0}, below = {0};
  vs_counts present = vs_counts_without(job.total, split_bin(&job, 0));
  unsigned cut = 0;
  bool upper = false;
  for (unsigned bin = 1, wait = 1; bin + 1 < count; bin++) {
    below = vs_counts_with(below, split_bin(&job, bin));
    if (--wait) continue;
    wait = bin >= stride && bin + 1 + stride < count ? stride : 1;
    vs_counts above = vs_counts_without(present, below);
    if (!(below.right | below.wrong) || !(above.right | above.wrong)) continue;
    if (split_offer(&job, vs_counts_with(below, extra), cost)) cut = bin, upper = true;
    if (split_offer(&job, vs_counts_with(above, extra), cost)) cut = bin, upper = false;
  }
  shared->score = job.score;
  if (cut) split_write_bound(&job, cut, upper, missing, best);
}

/* Writes the value set of some bins, or of all others. */
static void split_write_set(const split_finder *job, const uint8_t *bins, size_t count,
                            bool negated, double cost, vs_condition *best) {
  *best = (vs_condition){.feature = job->feature, .relation = VS_AMONG, .cost = cost};
  if (negated) vs_bits_fill(best->bins, job->feature->bins.count);
  for (size_t i = 0; i < count; i++) (negated ? vs_clear_bit : vs_set_bit)(best->bins, bins[i]);
}

/* Tries one bin alone, and all but it. */
VS_INLINE void split_single(split_finder *job, uint8_t bin, double cost, vs_condition *best) {
  vs_counts own = split_bin(job, bin);
  if (split_offer(job, own, cost)) split_write_set(job, &bin, 1, false, cost, best);
  if (split_offer(job, vs_counts_without(job->total, own), cost))
    split_write_set(job, &bin, 1, true, cost, best);
}

/* Lists the bins that have rows, the most desirable first, and returns how many they are. */
static size_t split_rank(const split_finder *job, uint8_t *order) {
  double keys[VS_MAX_BINS],
      prior = job->total.right / ((double)job->total.right + job->total.wrong);
  size_t count = 0;
  for (unsigned bin = 0; bin < job->feature->bins.count; bin++) {
    if (split_is_empty(job, bin)) continue;
    vs_counts own = split_bin(job, bin);
    double key = job->by_deviation ? job->objective->reward * (int32_t)own.right / own.wrong
                 : job->objective  ? vs_net_reward(job->objective, own)
                                   : (own.right + prior) / (own.right + own.wrong + 1);
    size_t at = count++;
    for (; at && keys[at - 1] < key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = (uint8_t)bin;
  }
  return count;
}

/* Whether some value set may beat the best score so far. This spares most features the sorting. */
static bool split_sets_may_pay(const split_finder *job) {
  double most = 0;
  for (unsigned bin = 0; bin < job->feature->bins.count; bin++)
    most += VS_MAX(vs_net_reward(job->objective, split_bin(job, bin)), 0);
  return most - job->objective->penalty * job->feature->set_costs[1] > job->score;
}

/* The best set of each size is a prefix of the ranking. The side that is listed is the one without
** the values that cannot be named, or else the shorter. Bins without rows join the other. */
static void split_sets(split_finder *job, vs_condition *best) {
  const vs_bins *bins = &job->feature->bins;
  const double *costs = job->feature->set_costs;
  const bool has_others = bins->others && !split_is_empty(job, bins->others);
  uint8_t order[VS_MAX_BINS];
  size_t count = split_rank(job, order), values = 0, kept_values = 0;
  for (size_t i = 0; i < count; i++) values += vs_values_in_bin(bins, order[i]);
  vs_counts kept = {0};
  bool negated = false;
  for (size_t i = 1; i < count; i++) {
    kept = vs_counts_with(kept, split_bin(job, order[i - 1]));
    kept_values += vs_values_in_bin(bins, order[i - 1]);
    negated |= has_others ? order[i - 1] == bins->others : 2 * kept_values > values;
    double cost = costs[negated ? values - kept_values : kept_values];
    if (order[0] == job->feature->absence_bin) cost += job->feature->absence_cost;
    if (split_offer(job, kept, cost))
      split_write_set(job, negated ? order + i : order, negated ? count - i : i, negated, cost,
                      best);
  }
  for (size_t i = 0; !split_is_linear(job) && count > 2 && i < count; i++)
    if (!has_others || order[i] != bins->others)
      split_single(job, order[i], costs[vs_values_in_bin(bins, order[i])], best);
}

static void split_branches(const vs_dataset *dataset, split_finder *job, vs_condition *best) {
  const vs_binned_feature *feature = job->feature;
  vs_counts up_to[VS_MAX_BINS] = {0};
  for (unsigned bin = 1; bin < feature->bins.count; bin++)
    up_to[bin] = vs_counts_with(up_to[bin - 1], split_bin(job, bin));
  const vs_node_bins *chosen = NULL;
  vs_relation relation = VS_UNDER;
  for (size_t i = 0; i < feature->branch_count; i++) {
    const vs_node_bins *branch = &feature->branches[i];
    vs_counts under = vs_counts_without(up_to[branch->last], up_to[branch->first - 1]);
    if (split_offer(job, under, feature->branch_cost)) chosen = branch, relation = VS_UNDER;
    /* A node reads better than the negation of its sibling, so it wins a tie. */
    if (split_offer(job, vs_counts_without(job->total, under), feature->branch_cost * 1.05))
      chosen = branch, relation = VS_NOT_UNDER;
  }
  if (!chosen) return;
  bool negated = relation == VS_NOT_UNDER;
  *best = (vs_condition){feature, relation, .bins = {negated},
                         .cost = feature->branch_cost * (negated ? 1.05 : 1)};
  vs_condition_place(dataset, best, (vs_bound){vs_integer(chosen->node)});
}

VS_INLINE bool split_feature(vs_dataset *dataset, const vs_binned_feature *feature,
                             const vs_histogram *histogram, const vs_objective *objective,
                             bool by_deviation, double *score, vs_condition *best) {
  split_finder job = {feature,
                      histogram->right + feature->offset,
                      histogram->wrong + feature->offset,
                      histogram->total,
                      objective,
                      *score,
                      dataset->least_weight,
                      by_deviation};
  unsigned count = feature->bins.count;
  if (feature->barred || !vs_dataset_work(dataset, 2 * count + 4)) return false;
  if (feature->bound_cost > 0 && (!split_is_linear(&job) || split_bounds_may_pay(&job))) {
    split_bounds(&job, false, best);
    if (job.right[0]) split_bounds(&job, true, best);
  }
  if (feature->bins.ordered && !split_is_empty(&job, 0))
    split_single(&job, 0, feature->missing_cost, best);
  for (unsigned bin = 1; feature->point_cost > 0 && bin < count; bin++)
    if (!split_is_empty(&job, bin)) split_single(&job, (uint8_t)bin, feature->point_cost, best);
  if (feature->branch_count) split_branches(dataset, &job, best);
  if (feature->set_costs && (!split_is_linear(&job) || split_sets_may_pay(&job))) {
    vs_dataset_work(dataset, count * (count / 4 + 4));
    split_sets(&job, best);
  }
  bool found = job.score > *score;
  *score = job.score;
  return found;
}

/* All above is compiled into this once for each kind of score, so that neither slows the other. */
[[gnu::flatten]] bool vs_best_split_on(vs_dataset *dataset, const vs_binned_feature *feature,
                                       const vs_histogram *histogram, const vs_objective *objective,
                                       double *score, vs_condition *best) {
  return objective && objective->kind == VS_DEVIATION
             ? split_feature(dataset, feature, histogram, objective, true, score, best)
             : split_feature(dataset, feature, histogram, objective, false, score, best);
}

bool vs_best_split(vs_dataset *dataset, const vs_histogram *histogram,
                   const vs_objective *objective, double *score, vs_condition *best) {
  bool found = false;
  for (size_t f = 0; f < dataset->feature_count; f++)
    found |= vs_best_split_on(dataset, &dataset->features[f], histogram, objective, score, best);
  return found;
}

size_t vs_best_splits(vs_dataset *dataset, const vs_histogram *histogram,
                      const vs_objective *objective, size_t most, vs_split *splits) {
  size_t count = 0;
  for (size_t f = 0; f < dataset->feature_count; f++) {
    vs_split split = {count == most ? splits[most - 1].score : 0};
    if (!vs_best_split_on(dataset, &dataset->features[f], histogram, objective, &split.score,
                          &split.condition))
      continue;
    count += count < most;
    size_t at = count - 1;
    for (; at && splits[at - 1].score < split.score; at--) splits[at] = splits[at - 1];
    splits[at] = split;
  }
  return count;
}

bool vs_any_split(vs_dataset *dataset, const vs_histogram *histogram, vs_condition *split) {
  unsigned fewest = UINT_MAX;
  vs_dataset_work(dataset, dataset->bin_count);
  for (size_t f = 0; f < dataset->feature_count; f++) {
    const vs_binned_feature *feature = &dataset->features[f];
    split_finder job = {feature, histogram->right + feature->offset,
                        histogram->wrong + feature->offset};
    unsigned filled = 0;
    uint8_t first = 0;
    for (unsigned bin = 1; bin < feature->bins.count; bin++)
      if (!split_is_empty(&job, bin) && !filled++) first = (uint8_t)bin;
    if (filled < 2 || filled >= fewest || !(feature->set_costs || feature->bound_cost > 0))
      continue;
    fewest = filled;
    if (feature->set_costs)
      split_write_set(&job, &first, 1, false, feature->set_costs[1], split);
    else
      split_write_bound(&job, first, true, false, split);
  }
  return fewest != UINT_MAX;
}
