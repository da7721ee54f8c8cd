/* The exact place of a bound. Bins only say roughly where it lies, so the rows near it are sorted
** by their true values. */
#include "base/sort.h"
#include "families/rules/draft.h"

/* A cut that makes this many more mistakes than another is e times less likely to be the right one.
 */
#define BOUNDS_TEMPERATURE 2.0
/* Cuts worse than the best by this much are too unlikely to count. */
#define BOUNDS_DEPTH (6 * BOUNDS_TEMPERATURE)
/* A round bound is sought between this quantile of the likely cuts and its opposite. */
#define BOUNDS_QUANTILE 0.35

typedef struct {
  vs_value value;
  vs_hits hits;
  double score; /* of the cut between this value and the next */
} bounds_point;

/* The distinct values near a bound, ascending. */
typedef struct {
  vs_pool pool;
  bounds_point *points;
  size_t count, capacity;
  size_t best; /* the cut with the highest score */
} bounds_profile;

static vs_hits bounds_bin(const vs_histogram *histogram, const vs_feature *feature, unsigned bin) {
  return (vs_hits){histogram->right[feature->offset + bin],
                   histogram->wrong[feature->offset + bin]};
}

/* Walks from bin `from` in a direction, marking bins, until moving the bound so far would lose
** `depth` against the best place passed. */
static void bounds_reach(const vs_draft *draft, const vs_condition *condition,
                         const vs_histogram *histogram, int from, int direction, double depth,
                         uint64_t *window) {
  double sign = (condition->relation == VS_AT_MOST) == (direction > 0) ? 1 : -1, loss = 0;
  for (int bin = from; bin > 0 && bin < (int)condition->feature->bins.count; bin += direction) {
    vs_hits hits = bounds_bin(histogram, condition->feature, (unsigned)bin);
    if (!(hits.right | hits.wrong)) continue;
    vs_set_bit(window, (size_t)bin);
    loss = VS_MAX(loss - sign * vs_worth(&draft->tariff, hits), 0);
    if (loss >= depth) return;
  }
}

static void bounds_add(bounds_profile *profile, vs_value value, vs_hits hits) {
  if (VS_RESERVE(&profile->pool, profile->points, profile->capacity, profile->count + 1))
    profile->points[profile->count++] = (bounds_point){value, hits};
}

/* Lists the rows of `rest` in the bins of `window`. A bin of one value needs no look at its rows.
 */
static void bounds_collect(vs_draft *draft, const vs_feature *feature,
                           const vs_histogram *histogram, uint64_t *window,
                           bounds_profile *profile) {
  vs_grid *grid = draft->grid;
  VS_EACH_BIT(bin, window, VS_MAX_BINS / 64) {
    if (vs_below(&feature->bins.first[bin], &feature->bins.last[bin])) continue;
    bounds_add(profile, feature->bins.first[bin], bounds_bin(histogram, feature, (unsigned)bin));
    vs_clear_bit(window, bin);
  }
  vs_grid_select(grid, feature, window, draft->spare);
  vs_bits_and(draft->spare, draft->spare, draft->rest, grid->words);
  VS_EACH_BIT(bit, draft->spare, grid->words) {
    size_t row = vs_grid_row(grid, bit);
    uint32_t weight = vs_training_weight(&grid->sample, row);
    bool right = (row >= grid->sample.negatives) == draft->sought;
    bounds_add(profile, vs_training_value(&grid->sample, feature->column, row),
               (vs_hits){right * weight, !right * weight});
    if (!vs_grid_work(grid, 120)) return;
  }
}

static int bounds_by_value(const void *a, const void *b, const void *unused) {
  (void)unused;
  const vs_value *x = &((const bounds_point *)a)->value, *y = &((const bounds_point *)b)->value;
  return vs_below(y, x) - vs_below(x, y);
}

/* Sorts the points, joins equal ones and scores the cuts. Returns whether there is a cut. */
static bool bounds_score(const vs_draft *draft, bool upper, bounds_profile *profile) {
  bounds_point *points = profile->points;
  if (!vs_sort(profile->pool.context, points, profile->count, sizeof *points, bounds_by_value,
               NULL))
    return false;
  size_t count = 0;
  vs_hits below = {0};
  for (size_t i = 0; i < profile->count; i++) {
    below = vs_hits_with(below, points[i].hits);
    if (!count || vs_below(&points[count - 1].value, &points[i].value)) points[count++] = points[i];
    points[count - 1].score = (upper ? 1 : -1) * vs_worth(&draft->tariff, below);
  }
  profile->count = count;
  for (size_t i = 0; i + 1 < count; i++)
    if (points[i].score > points[profile->best].score) profile->best = i;
  return count > 1;
}

/* The highest bin that lies, at least in part, below a bound. */
static int bounds_edge(const vs_condition *condition) {
  const vs_bins *bins = &condition->feature->bins;
  const vs_value *bound = &condition->bound.value;
  size_t below = vs_values_below(bins->first + 1, bins->count - 1, bound);
  bool at = below + 1 < bins->count && vs_value_equal(&bins->first[below + 1], bound);
  return (int)below + (at && (condition->relation == VS_AT_MOST) != condition->bound.open);
}

/* Profiles the surroundings of bound number `at`, unless no cut there can gain `least`. */
static bool bounds_survey(vs_draft *draft, size_t at, double depth, double least,
                          bounds_profile *profile) {
  const vs_condition *condition = &draft->rule.conditions[at];
  const vs_feature *feature = condition->feature;
  uint64_t window[VS_MAX_BINS / 64] = {0};
  vs_draft_without(draft, at);
  vs_histogram histogram = vs_tally(draft->tallies, draft->rest, draft->sought);
  int edge = bounds_edge(condition);
  bounds_reach(draft, condition, &histogram, edge, -1, depth, window);
  bounds_reach(draft, condition, &histogram, edge + 1, 1, depth, window);
  double possible = 0;
  VS_EACH_BIT(bin, window, VS_COUNT(window)) {
    vs_hits hits = bounds_bin(&histogram, feature, (unsigned)bin);
    if (vs_below(&feature->bins.first[bin], &feature->bins.last[bin]))
      possible = VS_MAX(
          possible, VS_MIN(draft->tariff.reward * hits.right, draft->tariff.penalty * hits.wrong));
  }
  if (possible < least) return false;
  /* A bin that the bound splits may hold the nearest value on neither side. */
  bounds_reach(draft, condition, &histogram, edge - 1, -1, 0, window);
  bounds_collect(draft, feature, &histogram, window, profile);
  return bounds_score(draft, condition->relation == VS_AT_MOST, profile);
}

bool vs_draft_sharpen(vs_draft *draft, size_t at) {
  vs_condition condition = draft->rule.conditions[at];
  if (!vs_is_bound(&condition) || condition.feature->bins.single) return false;
  bounds_profile profile = {vs_pool_for(draft->grid->pool->context)};
  double margin = draft->tariff.price * 0.9;
  bool moved = bounds_survey(draft, at, 0, margin, &profile);
  if (moved) {
    size_t inside = profile.best + (condition.relation == VS_AT_LEAST);
    vs_condition_place(draft->grid, &condition, (vs_bound){profile.points[inside].value});
    moved = vs_draft_try(draft, at, &condition, margin);
  }
  vs_pool_clear(&profile.pool);
  return moved;
}

/* Finds the points between which the central cuts lie, taking each by its likelihood. The one best
** cut follows chance much more than their middle does. */
static void bounds_central(bounds_profile *profile, size_t *low, size_t *high) {
  bounds_point *points = profile->points;
  double most = points[profile->best].score, total = 0;
  for (size_t i = 0; i + 1 < profile->count && vs_work(profile->pool.context, 30); i++)
    points[i].score = total += vs_exp((points[i].score - most) / BOUNDS_TEMPERATURE);
  for (*low = 0; *low + 2 < profile->count && points[*low].score < BOUNDS_QUANTILE * total;) ++*low;
  for (*high = *low + 1;
       *high + 1 < profile->count && points[*high - 1].score < (1 - BOUNDS_QUANTILE) * total;)
    ++*high;
}

/* Keeps a margin: draws the ends of a wide gap in by a quarter, in whole steps of the data. */
static void bounds_keep_margin(double resolution, vs_value *low, vs_value *high) {
  double margin = floor((high->number - low->number) / 4 / resolution) * resolution;
  vs_value from = vs_real(low->number), to = vs_real(high->number);
  if (!(margin > 0) || VS_MAX(fabs(from.number), fabs(to.number)) >= VS_EXACT_BELOW) return;
  from = vs_real(from.number + margin);
  to = vs_real(to.number - margin);
  if (vs_below(&from, &to)) *low = from, *high = to;
}

void vs_draft_round(vs_draft *draft, size_t at, bool exactly) {
  vs_condition condition = draft->rule.conditions[at];
  if (!vs_is_bound(&condition)) return;
  const vs_column *column = &draft->grid->schema->columns[condition.feature->column];
  bounds_profile profile = {vs_pool_for(draft->grid->pool->context)};
  if (bounds_survey(draft, at, BOUNDS_DEPTH, 0, &profile)) {
    size_t first = profile.best, last = first + 1;
    if (!exactly) bounds_central(&profile, &first, &last);
    vs_value low = profile.points[first].value, high = profile.points[last].value;
    if (!exactly && column->kind != VS_DATE && column->kind != VS_ORDERED && column->step == 0)
      bounds_keep_margin(condition.feature->bins.resolution, &low, &high);
    vs_condition_place(draft->grid, &condition,
                       condition.relation == VS_AT_MOST ? vs_column_cut(column, &low, &high)
                                                        : vs_column_cut(column, &high, &low));
    vs_draft_put(draft, at, &condition);
  }
  vs_pool_clear(&profile.pool);
}
