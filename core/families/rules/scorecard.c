/* The scorecard, which makes votes fine enough to rank by.
**
** A few rules put the rows into a few groups, and the rows of a group still differ. So the log-odds
** of yes are a sum of points: some for the row's group, and some for each term that it satisfies. A
** term is one condition. This is an additive logistic model of step functions, fitted by cyclic
** boosting (Lou, Caruana and Gehrke, 2012). Each step is shrunk by the share of its evidence that
** chance could have given, so noise earns no points. */
#include "base/sort.h"
#include "families/rules/learn.h"

/* Rules that leave less noise than this, or rest on fewer observations, need no scorecard. */
#define SCORECARD_LEAST_NOISE 0.1
#define SCORECARD_LEAST_OBSERVATIONS 100
/* The constants below were chosen by the cross-validated log loss on 24 public tables, which hardly
** changes if any one is halved or doubled. First, how many features take part, and the support that
** each needs alone: a term may be weaker than a rule. */
#define SCORECARD_FEATURES 24
#define SCORECARD_LEAST_SUPPORT (-3)
/* The rounds over all features, the steps on one in a round, and the learning rate. */
#define SCORECARD_CYCLES 2
#define SCORECARD_STEPS 3
#define SCORECARD_RATE 0.5
/* The evidence that chance gives a step: this many nats, and this share of those of its choice. */
#define SCORECARD_CHANCE 0.5
#define SCORECARD_CHOICE_SHARE 0.15
/* Added to the curvature, which draws the points of few rows towards zero. A group's is for each
** unit of noise, since rules fit some of that. */
#define SCORECARD_RIDGE 2
#define SCORECARD_GROUP_RIDGE 10
/* Newton's method overshoots where one class is very rare. */
#define SCORECARD_LONGEST_STEP 2
/* Sums are taken in fixed point, so that the order of rows cannot show. */
#define SCORECARD_ONE 0x1p24

/* The log-likelihood's slope and curvature over some rows, in observations. */
typedef struct {
  double slope, curvature;
} scorecard_sum;

typedef struct {
  vs_condition condition;
  double nats;
} scorecard_term;

typedef struct {
  vs_dataset *dataset;
  vs_pool pool;
  double *odds; /* by bit */
  double *group_nats, bias, group_ridge;
  scorecard_term *terms;
  size_t term_count;
} scorecard_job;

/* Sums the rows by a byte of each. */
static void scorecard_add_up(scorecard_job *job, const uint8_t *of_bit, scorecard_sum *sums) {
  vs_dataset *dataset = job->dataset;
  const vs_sample *sample = &dataset->sample;
  int64_t totals[VS_MAX_BINS][2] = {0};
  for (int label = 0; label < 2; label++) {
    size_t row = label ? sample->negatives : 0, end = label ? sample->count : sample->negatives;
    for (size_t bit = label ? 64 * dataset->negative_words : 0; row < end; row++, bit++) {
      double no = 1 / (1 + job->odds[bit]);
      int64_t weight = vs_sample_weight(sample, row);
      totals[of_bit[bit]][0] += weight * (int64_t)((label - 1 + no) * SCORECARD_ONE);
      totals[of_bit[bit]][1] += weight * (int64_t)(no * (1 - no) * SCORECARD_ONE);
    }
  }
  const double unit = SCORECARD_ONE * sample->of_examples.unit;
  for (size_t bin = 0; bin < VS_MAX_BINS; bin++)
    sums[bin] = (scorecard_sum){(double)totals[bin][0] / unit, (double)totals[bin][1] / unit};
  vs_work(job->pool.context, 4 * sample->count + 1000);
}

static void scorecard_apply(scorecard_job *job, const uint8_t *of_bit, const double *nats,
                            size_t count) {
  double factors[VS_MAX_BINS];
  for (size_t bin = 0; bin < count; bin++) factors[bin] = vs_exp(nats[bin]);
  for (size_t bit = 0; bit < 64 * job->dataset->words; bit++)
    job->odds[bit] *= factors[of_bit[bit]];
}

static double scorecard_limit(double step) {
  return VS_MAX(VS_MIN(step, SCORECARD_LONGEST_STEP), -SCORECARD_LONGEST_STEP);
}

static double scorecard_newton_step(scorecard_sum sum) {
  return sum.slope / (sum.curvature + SCORECARD_RIDGE);
}

static int scorecard_by_step(const void *a, const void *b, const void *detail) {
  const scorecard_sum *sums = detail;
  double x = scorecard_newton_step(sums[*(const uint8_t *)a]),
         y = scorecard_newton_step(sums[*(const uint8_t *)b]);
  return VS_ORDER(y, x);
}

/* A step of the function of one feature: the bins on one side, and the change on each side. */
typedef struct {
  uint64_t bins[VS_MAX_BINS / 64];
  double support, inside, outside;
  size_t count;
} scorecard_step;

static void scorecard_offer(scorecard_step *best, scorecard_sum in, scorecard_sum all, double nats,
                            const uint8_t *bins, size_t count) {
  scorecard_sum out = {all.slope - in.slope, all.curvature - in.curvature};
  double a = scorecard_newton_step(in), b = scorecard_newton_step(out),
         both = scorecard_newton_step(all);
  double evidence = (a * in.slope + b * out.slope - both * all.slope) / 2;
  double support = evidence - SCORECARD_CHANCE - SCORECARD_CHOICE_SHARE * nats;
  if (support <= best->support) return;
  double shrink = SCORECARD_RATE * support / evidence;
  *best = (scorecard_step){.support = support,
                           scorecard_limit(both) + shrink * scorecard_limit(a - both),
                           scorecard_limit(both) + shrink * scorecard_limit(b - both),
                           count};
  for (size_t i = 0; i < count; i++) vs_set_bit(best->bins, bins[i]);
}

/* Cuts the bins in two: those of numbers in their own order, and those of a category by their
** steps. */
static scorecard_step scorecard_best_step(scorecard_job *job, const vs_binned_feature *feature,
                                          const scorecard_sum *sums) {
  const vs_bins *bins = &feature->bins;
  const double chosen = job->dataset->schema->columns[feature->column].selection_nats;
  uint8_t order[VS_MAX_BINS] = {0};
  scorecard_sum all = {0}, in = {0};
  scorecard_step best = {0};
  size_t count = 0;
  for (unsigned bin = bins->count; bin--;) {
    all = (scorecard_sum){all.slope + sums[bin].slope, all.curvature + sums[bin].curvature};
    if (bin || (bins->has_missing && !bins->ordered)) order[count++] = (uint8_t)bin;
  }
  if (bins->ordered && bins->has_missing)
    scorecard_offer(&best, sums[0], all, chosen, &(uint8_t){0}, 1);
  if (!bins->ordered) vs_sort(job->pool.context, order, count, 1, scorecard_by_step, sums);
  double nats = bins->ordered ? vs_ln((double)count) / 2 : 0;
  for (size_t i = 1; i < count; i++) {
    in = (scorecard_sum){in.slope + sums[order[i - 1]].slope,
                         in.curvature + sums[order[i - 1]].curvature};
    if (!bins->ordered) nats += vs_ln((double)(count - i + 1) / (double)i);
    scorecard_offer(&best, in, all, chosen + nats, order, i);
  }
  return best;
}

/* Adds to the term of a step's bins, and returns whether there was one or room for one. */
static bool scorecard_add_term(scorecard_job *job, const vs_binned_feature *feature,
                               const scorecard_step *step) {
  scorecard_term *term = job->terms;
  while (term < job->terms + job->term_count &&
         (term->condition.feature != feature ||
          memcmp(term->condition.bins, step->bins, sizeof step->bins) != 0))
    term++;
  if (term == job->terms + job->term_count) {
    if (job->term_count == VS_MOST_TERMS) return false;
    job->term_count++;
    term->condition = (vs_condition){feature, VS_AMONG};
    memcpy(term->condition.bins, step->bins, sizeof step->bins);
    if (feature->bins.ordered && !vs_bit(step->bins, 0)) {
      term->condition.relation = VS_AT_LEAST;
      term->condition.bound.value = feature->bins.first[feature->bins.count - step->count];
    }
  }
  term->nats += step->inside - step->outside;
  job->bias += step->outside;
  return true;
}

static void scorecard_fit_feature(scorecard_job *job, const vs_binned_feature *feature,
                                  const uint8_t *of_bit) {
  scorecard_sum sums[VS_MAX_BINS];
  double nats[VS_MAX_BINS] = {0};
  scorecard_add_up(job, of_bit, sums);
  int steps = 0;
  for (; steps < SCORECARD_STEPS; steps++) {
    scorecard_step step = scorecard_best_step(job, feature, sums);
    if (!step.count || !scorecard_add_term(job, feature, &step)) break;
    for (unsigned bin = 0; bin < feature->bins.count; bin++) {
      double change = vs_bit(step.bins, bin) ? step.inside : step.outside;
      nats[bin] += change;
      sums[bin].slope -= change * sums[bin].curvature;
    }
  }
  if (steps) scorecard_apply(job, of_bit, nats, feature->bins.count);
}

static void scorecard_fit_groups(scorecard_job *job, const uint8_t *of_bit, size_t count) {
  scorecard_sum sums[VS_MAX_BINS];
  double nats[VS_MAX_BINS];
  scorecard_add_up(job, of_bit, sums);
  for (size_t g = 0; g < count; g++) {
    double step = (sums[g].slope - job->group_ridge * job->group_nats[g]) /
                  (sums[g].curvature + job->group_ridge);
    job->group_nats[g] += nats[g] = scorecard_limit(step);
  }
  scorecard_apply(job, of_bit, nats, count);
}

static int scorecard_by_support(const void *a, const void *b, const void *detail) {
  const double *supports = detail;
  return VS_ORDER(supports[*(const uint32_t *)b], supports[*(const uint32_t *)a]);
}

/* Lists the features that take part, the best supported first, and returns how many they are. The
** numbers of a tree's nodes are no order to cut by. */
static size_t scorecard_choose(const vs_dataset *dataset, const double *supports, uint32_t *order) {
  size_t count = 0;
  for (size_t f = 0; f < dataset->feature_count; f++)
    if (supports[f] > SCORECARD_LEAST_SUPPORT &&
        dataset->schema->columns[dataset->features[f].column].kind != VS_TREE)
      order[count++] = (uint32_t)f;
  vs_sort(dataset->pool->context, order, count, sizeof *order, scorecard_by_support, supports);
  return VS_MIN(count, SCORECARD_FEATURES);
}

static bool scorecard_fit(scorecard_job *job, const double *supports, const uint8_t *group_of_bit,
                          size_t groups) {
  const vs_dataset *dataset = job->dataset;
  const size_t bits = 64 * dataset->words;
  uint32_t *order = VS_NEW(&job->pool, uint32_t, dataset->feature_count);
  size_t count = order ? scorecard_choose(dataset, supports, order) : 0;
  uint8_t *of_bit = VS_NEW(&job->pool, uint8_t, bits);
  job->odds = VS_NEW(&job->pool, double, bits);
  job->group_nats = VS_NEW(&job->pool, double, groups);
  job->terms = VS_NEW(&job->pool, scorecard_term, VS_MOST_TERMS);
  if (!vs_ok(job->pool.context)) return false;
  double prior = (double)dataset->sample.weight[true] / dataset->sample.weight[false];
  job->bias = vs_ln(prior);
  for (size_t bit = 0; bit < bits; bit++) job->odds[bit] = prior;
  for (int cycle = 0; cycle < SCORECARD_CYCLES; cycle++) {
    for (size_t i = 0; i < count && vs_ok(job->pool.context); i++) {
      vs_dataset_unpack(dataset, &dataset->features[order[i]], of_bit, 1);
      scorecard_fit_feature(job, &dataset->features[order[i]], of_bit);
    }
    for (int twice = 0; twice < 2; twice++) scorecard_fit_groups(job, group_of_bit, groups);
  }
  return vs_ok(job->pool.context);
}

static int32_t scorecard_points(double nats) {
  return (int32_t)round(VS_MAX(VS_MIN(nats * VS_POINTS_PER_NAT, VS_MOST_POINTS), -VS_MOST_POINTS));
}

static void scorecard_write(const scorecard_job *job, vs_rules_concept *learnt) {
  vs_pool *pool = job->dataset->pool;
  vs_scorecard *card = &learnt->scorecard;
  *card = (vs_scorecard){job->term_count, VS_NEW(pool, vs_predicate, job->term_count),
                         VS_NEW(pool, int32_t, job->term_count + learnt->group_count),
                         scorecard_points(-vs_ln(learnt->positive_weight))};
  if (!vs_ok(pool->context)) return;
  for (size_t t = 0; t < card->count; t++) {
    card->terms[t] =
        vs_conjunction_tests(job->dataset, &(vs_conjunction){1, {job->terms[t].condition}});
    card->points[t] = scorecard_points(job->terms[t].nats);
  }
  for (size_t g = 0; g < learnt->group_count; g++)
    card->points[card->count + g] = scorecard_points(job->bias + job->group_nats[g]);
}

bool vs_rules_fit_scorecard(vs_search *search, const double *supports, const uint8_t *group_of_bit,
                            vs_rules_concept *learnt) {
  vs_dataset *dataset = search->dataset;
  const double noise = vs_search_noise(search);
  bool signal = learnt->rule_count > 0;
  for (size_t f = 0; f < dataset->feature_count; f++) signal |= supports[f] > VS_SIGNAL_NATS;
  if (!signal || learnt->within_shared || learnt->group_count > VS_MAX_BINS ||
      noise < SCORECARD_LEAST_NOISE || learnt->observations < SCORECARD_LEAST_OBSERVATIONS)
    return vs_ok(dataset->pool->context);
  scorecard_job job = {dataset, vs_pool_for(dataset->pool->context),
                       .group_ridge = SCORECARD_GROUP_RIDGE * VS_MIN(noise, 1)};
  if (scorecard_fit(&job, supports, group_of_bit, learnt->group_count))
    scorecard_write(&job, learnt);
  vs_pool_clear(&job.pool);
  return vs_ok(dataset->pool->context);
}
