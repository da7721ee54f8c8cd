/* The exact place of a bound. Bins only say roughly where it lies, so the rows near it are sorted
** by their true values. */
#include "base/sort.h"
#include "data/grower.h"

/* A cut that makes this many more mistakes than another is e times less likely to be the right
** one. */
#define THRESHOLD_TEMPERATURE 2.0
/* Cuts worse than the best by this much are too unlikely to count. */
#define THRESHOLD_DEPTH (6 * THRESHOLD_TEMPERATURE)
/* A round bound is sought between this quantile of the likely cuts and its opposite. */
#define THRESHOLD_QUANTILE 0.35
/* The same for a segment, which is for reading more than for predicting. */
#define THRESHOLD_WIDE_QUANTILE 0.1

typedef struct {
  vs_value value;
  vs_counts counts;
  double score; /* of the cut between this value and the next */
} threshold_point;

/* The distinct values near a bound, ascending. */
typedef struct {
  vs_pool pool;
  threshold_point *points;
  size_t count, capacity;
  size_t best; /* the cut with the highest score */
} threshold_window;

static vs_counts threshold_bin(const vs_histogram *histogram, const vs_binned_feature *feature,
                               unsigned bin) {
  return (vs_counts){histogram->right[feature->offset + bin],
                     histogram->wrong[feature->offset + bin]};
}

/* Walks from bin `from` in a direction, marking bins, until moving the bound so far would lose
** `depth` against the best place passed. */
static void threshold_reach(const vs_grower *grower, const vs_condition *condition,
                            const vs_histogram *histogram, int from, int direction, double depth,
                            uint64_t *window) {
  double sign = (condition->relation == VS_AT_MOST) == (direction > 0) ? 1 : -1, loss = 0;
  for (int bin = from; bin > 0 && bin < (int)condition->feature->bins.count; bin += direction) {
    vs_counts counts = threshold_bin(histogram, condition->feature, (unsigned)bin);
    if (!(counts.right | counts.wrong)) continue;
    vs_set_bit(window, (size_t)bin);
    loss = VS_MAX(loss - sign * vs_net_reward(&grower->objective, counts), 0);
    if (loss >= depth) return;
  }
}

static void threshold_add(threshold_window *profile, vs_value value, vs_counts counts) {
  if (VS_RESERVE(&profile->pool, profile->points, profile->capacity, profile->count + 1))
    profile->points[profile->count++] = (threshold_point){value, counts};
}

/* Lists the rows of `rest` in the bins of `window`. A bin of one value needs no look at its
** rows. */
static void threshold_collect(vs_grower *grower, const vs_binned_feature *feature,
                              const vs_histogram *histogram, uint64_t *window,
                              threshold_window *profile) {
  vs_dataset *dataset = grower->dataset;
  VS_EACH_BIT(bin, window, VS_MAX_BINS / 64) {
    if (vs_below(&feature->bins.first[bin], &feature->bins.last[bin])) continue;
    threshold_add(profile, feature->bins.first[bin],
                  threshold_bin(histogram, feature, (unsigned)bin));
    vs_clear_bit(window, bin);
  }
  vs_dataset_select(dataset, feature, window, grower->spare);
  vs_bits_and(grower->spare, grower->spare, grower->rest, dataset->words);
  VS_EACH_BIT(bit, grower->spare, dataset->words) {
    size_t row = vs_dataset_row(dataset, bit);
    uint32_t weight = vs_sample_weight(&dataset->sample, row);
    bool right = (row >= dataset->sample.negatives) == grower->sought;
    threshold_add(profile, vs_sample_value(&dataset->sample, feature->column, row),
                  dataset->residuals ? vs_residual_counts(dataset->residuals[bit])
                                     : (vs_counts){right * weight, !right * weight});
    if (!vs_dataset_work(dataset, 120)) return;
  }
}

static int threshold_by_value(const void *a, const void *b, const void *unused) {
  (void)unused;
  const vs_value *x = &((const threshold_point *)a)->value,
                 *y = &((const threshold_point *)b)->value;
  return vs_below(y, x) - vs_below(x, y);
}

/* Sorts the points, joins equal ones and scores the cuts. Returns whether there is a cut. */
static bool threshold_score(const vs_grower *grower, bool upper, threshold_window *profile) {
  threshold_point *points = profile->points;
  if (!vs_sort(profile->pool.context, points, profile->count, sizeof *points, threshold_by_value,
               NULL))
    return false;
  size_t count = 0;
  vs_counts below = {0};
  for (size_t i = 0; i < profile->count; i++) {
    below = vs_counts_with(below, points[i].counts);
    if (!count || vs_below(&points[count - 1].value, &points[i].value)) points[count++] = points[i];
    points[count - 1].score = (upper ? 1 : -1) * vs_net_reward(&grower->objective, below);
  }
  profile->count = count;
  for (size_t i = 0; i + 1 < count; i++)
    if (points[i].score > points[profile->best].score) profile->best = i;
  return count > 1;
}

/* The highest bin that lies, at least in part, below a bound. */
static int threshold_edge(const vs_condition *condition) {
  const vs_bins *bins = &condition->feature->bins;
  const vs_value *bound = &condition->bound.value;
  size_t below = vs_values_below(bins->first + 1, bins->count - 1, bound);
  bool at = below + 1 < bins->count && vs_value_equal(&bins->first[below + 1], bound);
  return (int)below + (at && (condition->relation == VS_AT_MOST) != condition->bound.open);
}

/* Profiles the surroundings of bound number `at`, unless no cut there can gain `least`. */
static bool threshold_survey(vs_grower *grower, size_t at, double depth, double least,
                             threshold_window *profile) {
  const vs_condition *condition = &grower->rule.conditions[at];
  const vs_binned_feature *feature = condition->feature;
  uint64_t window[VS_MAX_BINS / 64] = {0};
  vs_grower_without(grower, at);
  vs_histogram histogram = vs_histogram_of(grower->cache, grower->rest, grower->sought);
  int edge = threshold_edge(condition);
  threshold_reach(grower, condition, &histogram, edge, -1, depth, window);
  threshold_reach(grower, condition, &histogram, edge + 1, 1, depth, window);
  double possible = 0;
  VS_EACH_BIT(bin, window, VS_COUNT(window)) {
    vs_counts counts = threshold_bin(&histogram, feature, (unsigned)bin);
    if (vs_below(&feature->bins.first[bin], &feature->bins.last[bin]))
      possible = VS_MAX(possible, VS_MIN(grower->objective.reward * counts.right,
                                         grower->objective.loss * counts.wrong));
  }
  if (possible < least) return false;
  /* A bin that the bound splits may hold the nearest value on neither side. */
  threshold_reach(grower, condition, &histogram, edge - 1, -1, 0, window);
  threshold_collect(grower, feature, &histogram, window, profile);
  return threshold_score(grower, condition->relation == VS_AT_MOST, profile);
}

bool vs_refine_threshold(vs_grower *grower, size_t at) {
  vs_condition condition = grower->rule.conditions[at];
  if (!vs_is_bound(&condition) || condition.feature->bins.single ||
      grower->objective.kind != VS_NET_REWARD)
    return false;
  threshold_window profile = {vs_pool_for(grower->dataset->pool->context)};
  double margin = grower->objective.penalty * 0.9;
  bool moved = threshold_survey(grower, at, 0, margin, &profile);
  if (moved) {
    size_t inside = profile.best + (condition.relation == VS_AT_LEAST);
    vs_condition_place(grower->dataset, &condition, (vs_bound){profile.points[inside].value});
    moved = vs_grower_try(grower, at, &condition, margin);
  }
  vs_pool_clear(&profile.pool);
  return moved;
}

/* Finds the points between which the central cuts lie, taking each by its likelihood. The one best
** cut follows chance much more than their middle does. */
static void threshold_central(threshold_window *profile, double quantile, size_t *low,
                              size_t *high) {
  threshold_point *points = profile->points;
  double most = points[profile->best].score, total = 0;
  for (size_t i = 0; i + 1 < profile->count && vs_work(profile->pool.context, 30); i++)
    points[i].score = total += vs_exp((points[i].score - most) / THRESHOLD_TEMPERATURE);
  for (*low = 0; *low + 2 < profile->count && points[*low].score < quantile * total;) ++*low;
  for (*high = *low + 1;
       *high + 1 < profile->count && points[*high - 1].score < (1 - quantile) * total;)
    ++*high;
}

/* Keeps a margin: draws the ends of a wide gap in by a quarter, in whole steps of the data. */
static void threshold_keep_margin(double resolution, vs_value *low, vs_value *high) {
  double margin = floor((high->number - low->number) / 4 / resolution) * resolution;
  vs_value from = vs_real(low->number), to = vs_real(high->number);
  if (!(margin > 0) || VS_MAX(fabs(from.number), fabs(to.number)) >= VS_EXACT_BELOW) return;
  from = vs_real(from.number + margin);
  to = vs_real(to.number - margin);
  if (vs_below(&from, &to)) *low = from, *high = to;
}

/* The net reward that changes as a deviation does while few rows come or go, at a temperature
** for each nat. */
static vs_objective threshold_tangent(const vs_objective *objective, vs_counts counts) {
  double excess = objective->reward * (int32_t)counts.right,
         variance = objective->loss * counts.wrong;
  double slope =
      excess > 0 ? 2 * vs_deviation(objective, counts) / excess * THRESHOLD_TEMPERATURE : 0;
  return (vs_objective){slope * objective->reward,
                        slope * excess / (2 * variance) * objective->loss};
}

void vs_round_threshold(vs_grower *grower, size_t at, bool exactly) {
  vs_condition condition = grower->rule.conditions[at];
  if (!vs_is_bound(&condition)) return;
  const vs_column *column = &grower->dataset->schema->columns[condition.feature->column];
  threshold_window profile = {vs_pool_for(grower->dataset->pool->context)};
  const vs_objective objective = grower->objective;
  if (objective.kind == VS_DEVIATION)
    grower->objective = threshold_tangent(&objective, grower->counts);
  bool surveyed = threshold_survey(grower, at, THRESHOLD_DEPTH, 0, &profile);
  grower->objective = objective;
  if (surveyed) {
    size_t first = profile.best, last = first + 1;
    if (!exactly)
      threshold_central(
          &profile, objective.kind == VS_DEVIATION ? THRESHOLD_WIDE_QUANTILE : THRESHOLD_QUANTILE,
          &first, &last);
    vs_value low = profile.points[first].value, high = profile.points[last].value;
    if (!exactly && objective.kind == VS_NET_REWARD && column->kind != VS_DATE &&
        column->kind != VS_ORDERED && column->step == 0)
      threshold_keep_margin(condition.feature->bins.resolution, &low, &high);
    vs_condition_place(grower->dataset, &condition,
                       condition.relation == VS_AT_MOST ? vs_column_cut(column, &low, &high)
                                                        : vs_column_cut(column, &high, &low));
    vs_grower_put(grower, at, &condition);
  }
  vs_pool_clear(&profile.pool);
}
