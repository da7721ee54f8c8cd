#include "analysis/discovery.h"

#include "data/grower.h"

#define DISCOVERY_CONDITIONS 3
#define DISCOVERY_SEGMENTS 10
/* The beam is as wide as this much work for each of its levels allows, within these limits. */
#define DISCOVERY_BEAM_WORK 1e6
#define DISCOVERY_LEAST_WIDTH 2
#define DISCOVERY_MOST_WIDTH 8
/* The share of a condition's nats that the search charges. The test of the condition, which counts
** the rows that it leaves out too, charges them all. */
#define DISCOVERY_PENALTY 0.5
/* The evidence that a condition needs beyond its description: odds of 7 to 1 against chance. */
#define DISCOVERY_CONDITION_NATS 2
/* Conjunctions of one search that are refitted and tested before it is given up. */
#define DISCOVERY_ATTEMPTS 4
/* The share of its score that a conjunction may give up for round bounds: 1.5% of its quality. */
#define DISCOVERY_ROUNDING 0.03
/* With more of their union in common (Jaccard's index), two segments are one finding. */
#define DISCOVERY_SAME_ROWS (2.0 / 3)
/* With more than this, the later may only correct the edge of the earlier, unless it passes its
** test by so many standard errors. */
#define DISCOVERY_LIKE_ROWS 0.3
#define DISCOVERY_CLEAR_MARGIN 2

typedef struct {
  vs_discovery found; /* its rule is empty if there is none */
  double value;
  bool listed;
} discovery_outcome;

typedef struct {
  vs_study *study;
  const vs_discovery_goal *goal;
  vs_grower grower;
  size_t max_conditions, width;
  double min_rows;
  double search_nats; /* that a conjunction needs beyond its description */
  vs_candidate *candidates;
  vs_discovery *list;
  size_t count;
  uint64_t *rows[2]; /* for the best outcome of a round, and for its rival */
  uint64_t *telling; /* see discovery_prune() */
  double evidence;   /* for the rule that was tested last */
} discovery_job;

static double discovery_option(const vs_study *study, vs_option_name name, double otherwise) {
  const vs_option *option = &study->schema.declaration.options[name];
  return option->given ? option->number : otherwise;
}

static vs_hurdle discovery_hurdle(double evidence, double needed) {
  return (vs_hurdle){sqrt(2 * needed), sqrt(2 * evidence) - sqrt(2 * needed)};
}

/* The rows of the grower's rule, as min_rows counts them. */
static double discovery_rows(const discovery_job *job) {
  vs_dataset *dataset = job->grower.dataset;
  const uint64_t *rows = job->grower.passing;
  const vs_weighting *weighting = &dataset->sample.of_examples;
  if (weighting->examples->stands_for) {
    vs_study_sums sums = {};
    for (int positive = 0; positive < 2; positive++)
      vs_totals_add(job->study, rows, positive, &sums);
    return vs_totals_rows(job->study, &sums);
  }
  if (!weighting->counts_rows) return (double)vs_bits_count(rows, dataset->words);
  vs_observed counted = vs_dataset_observe(dataset, rows, rows, true);
  return floor(counted.right + counted.wrong + 0.5);
}

static double discovery_evidence(discovery_job *job, const vs_discovery *found,
                                 const uint64_t *rows) {
  return vs_strata_evidence(&job->study->strata, &job->goal->responses[found->response], rows,
                            found->sign);
}

/* Tests the grower's rule given the strata. */
static bool discovery_is_surprising(discovery_job *job, vs_discovery *found) {
  const vs_grower *grower = &job->grower;
  job->evidence = discovery_evidence(job, found, grower->passing);
  found->surprise = discovery_hurdle(
      job->evidence, vs_conjunction_nats(grower->dataset, &grower->rule) + job->search_nats);
  return found->surprise.margin > 0;
}

/* Whether the first segment is sought by its quality, and this is the search for it. */
static bool discovery_seeks_largest(const discovery_job *job) {
  return job->goal->largest_first && job->study->strata.count == 1;
}

/* The score favours the rows where two findings meet. So the condition that adds least evidence is
** dropped, unless it pays for its description. Returns whether one was. */
static bool discovery_widen(discovery_job *job, const vs_discovery *found) {
  vs_grower *grower = &job->grower;
  size_t needless = SIZE_MAX;
  double most = job->evidence;
  for (size_t i = 0;
       grower->rule.count > 1 && !discovery_seeks_largest(job) && i < grower->rule.count; i++) {
    vs_grower_without(grower, i);
    double evidence = discovery_evidence(job, found, grower->rest) +
                      vs_condition_nats(grower->dataset, &grower->rule.conditions[i]);
    if (evidence > most) most = evidence, needless = i;
  }
  if (needless != SIZE_MAX) vs_grower_drop(grower, needless);
  return needless != SIZE_MAX;
}

/* Tests each condition on the rows that the others leave, without strata, so that it is seen to
** earn its place by anyone who takes it out. Returns the weakest. */
static size_t discovery_weakest(discovery_job *job, vs_discovery *found) {
  vs_grower *grower = &job->grower;
  const vs_dataset *dataset = grower->dataset;
  size_t weakest = 0;
  for (size_t i = 0; i < grower->rule.count; i++) {
    vs_grower_without(grower, i);
    double evidence = vs_contrast_evidence(&job->study->strata, &job->goal->plain[found->response],
                                           grower->passing, grower->rest, found->sign);
    vs_hurdle hurdle =
        discovery_hurdle(evidence, vs_condition_nats(dataset, &grower->rule.conditions[i]) +
                                       DISCOVERY_CONDITION_NATS);
    if (i && hurdle.margin >= found->weakest.margin) continue;
    weakest = i;
    found->weakest = hurdle;
    found->left_out = 1 - (double)vs_bits_count(grower->passing, dataset->words) /
                              (double)vs_bits_count(grower->rest, dataset->words);
  }
  return weakest;
}

/* Has the grower judge its rule on these rows alone. */
static void discovery_open(vs_grower *grower, const uint64_t *rows) {
  if (!memcmp(grower->open, rows, grower->dataset->words * sizeof *rows)) return;
  memcpy(grower->open, rows, grower->dataset->words * sizeof *rows);
  vs_grower_load(grower, &grower->rule);
}

/* Replaces or drops the conditions of a surprising rule that do not earn their place, and returns
** whether it is still surprising.
**
** Such a condition mostly cuts out an earlier segment, whose rows would only add noise to the
** score. So they stay out of `telling`, the rows by which the other conditions are refitted. */
static bool discovery_prune(discovery_job *job, vs_discovery *found) {
  vs_grower *grower = &job->grower;
  vs_dataset *dataset = grower->dataset;
  memcpy(job->telling, dataset->all, dataset->words * sizeof *job->telling);
  while (vs_ok(dataset->pool->context)) {
    const size_t weakest = discovery_weakest(job, found);
    const double margin = found->weakest.margin;
    if (margin < 0 && grower->rule.count > 1) {
      dataset->features[grower->rule.conditions[weakest].feature - dataset->features].barred = true;
      vs_bits_and(job->telling, job->telling, grower->held[weakest], dataset->words);
      vs_grower_drop(grower, weakest);
      discovery_open(grower, job->telling);
      vs_refit_rule(grower, true);
      discovery_open(grower, dataset->all);
    } else if (margin < 0 || !discovery_widen(job, found)) {
      break;
    }
    discovery_is_surprising(job, found);
  }
  for (size_t f = 0; f < dataset->feature_count; f++) dataset->features[f].barred = false;
  return found->surprise.margin > 0 && found->weakest.margin >= 0 &&
         discovery_rows(job) >= job->min_rows;
}

/* Rounds the bounds of a rule that has been pruned, unless that leaves it too few rows. */
static void discovery_round_bounds(discovery_job *job) {
  vs_grower *grower = &job->grower;
  const vs_conjunction exact = grower->rule;
  discovery_open(grower, job->telling);
  const double least = (1 - DISCOVERY_ROUNDING) * vs_deviation(&grower->objective, grower->counts);
  for (size_t i = 0; i < grower->rule.count; i++) {
    if (!vs_is_bound(&exact.conditions[i])) continue;
    vs_round_threshold(grower, i, false);
    if (vs_deviation(&grower->objective, grower->counts) >= least) continue;
    vs_grower_put(grower, i, &exact.conditions[i]);
    vs_round_threshold(grower, i, true);
  }
  discovery_open(grower, grower->dataset->all);
  if (discovery_rows(job) < job->min_rows) vs_grower_load(grower, &exact);
}

static void discovery_take(const discovery_job *job, const vs_discovery *found, double value,
                           discovery_outcome *outcome) {
  outcome->found = *found;
  outcome->found.rule = job->grower.rule;
  outcome->value = value;
  memcpy(outcome->found.rows, job->grower.passing, job->grower.dataset->words * sizeof(uint64_t));
}

static bool discovery_is_worth_listing(discovery_job *job, const vs_discovery *found) {
  const vs_discovery_goal *goal = job->goal;
  const vs_dataset *dataset = job->grower.dataset;
  const size_t size = vs_bits_count(found->rows, dataset->words);
  const bool clear = found->surprise.margin > DISCOVERY_CLEAR_MARGIN;
  for (const vs_discovery *earlier = job->list; earlier < job->list + job->count; earlier++) {
    size_t both = vs_bits_count_both(found->rows, earlier->rows, dataset->words);
    double overlap =
        (double)both / (double)(size + vs_bits_count(earlier->rows, dataset->words) - both);
    if (overlap > (clear ? DISCOVERY_SAME_ROWS : DISCOVERY_LIKE_ROWS)) return false;
  }
  return vs_contrast_evidence(&job->study->strata, &goal->plain[found->response], found->rows,
                              dataset->all, found->sign) > VS_SIGNAL_NATS &&
         (!goal->matters || goal->matters(goal->detail, found));
}

/* Runs the beam search. That knows the variance of a set but not its rows, so the least variance is
** raised until the best conjunction has enough of them. */
static size_t discovery_candidates(discovery_job *job) {
  vs_grower *grower = &job->grower;
  const vs_weighting *weighting = &grower->dataset->sample.of_examples;
  double least = job->min_rows * job->study->strata.least_variance * (weighting->evidence ? 0 : 1);
  size_t count = 0;
  for (int attempt = 0; attempt < DISCOVERY_ATTEMPTS; attempt++) {
    grower->dataset->least_weight = (uint32_t)VS_MIN(least, INT32_MAX);
    grower->max_conditions = job->max_conditions;
    count = vs_beam_search(grower, job->count ? job->width : 2 * job->width, job->candidates);
    if (!count || job->min_rows <= 1) break;
    vs_grower_load(grower, &job->candidates->rule);
    double rows = discovery_rows(job);
    if (rows >= job->min_rows) break;
    least = grower->counts.wrong * job->min_rows / VS_MAX(rows, 1);
  }
  return count;
}

/* Finds the best surprising conjunction under the grower's objective. `outcome` comes with its
** response, its sign and room for its rows. */
static void discovery_search(discovery_job *job, discovery_outcome *outcome) {
  vs_grower *grower = &job->grower;
  const size_t count = discovery_candidates(job);
  double most = -INFINITY; /* the value of the best that has been pruned */
  for (size_t i = 0; i < count && job->candidates[i].value > most; i++) {
    /* The score knows less than the test, so the shortest are tried in any case. */
    const vs_conjunction *rule = &job->candidates[i].rule;
    if (i >= DISCOVERY_ATTEMPTS && rule->count > 1) continue;
    vs_discovery found = outcome->found;
    vs_grower_load(grower, rule);
    if (i < DISCOVERY_ATTEMPTS) vs_refit_rule(grower, true);
    if (!discovery_is_surprising(job, &found)) continue;
    const double value = vs_grower_value(grower);
    if (!outcome->found.rule.count) discovery_take(job, &found, value, outcome);
    if (!discovery_prune(job, &found) || vs_grower_value(grower) <= most) continue;
    most = vs_grower_value(grower);
    discovery_round_bounds(job);
    discovery_take(job, &found, discovery_seeks_largest(job) ? most : value, outcome);
    outcome->listed = discovery_is_worth_listing(job, &outcome->found);
    if (!discovery_seeks_largest(job)) return;
  }
}

static bool discovery_prefers(const discovery_job *job, const discovery_outcome *rival,
                              const discovery_outcome *best) {
  if (!rival->found.rule.count || !best->found.rule.count) return rival->found.rule.count;
  const vs_discovery_goal *goal = job->goal;
  const size_t words = job->grower.dataset->words;
  bool halves = !vs_bits_count_both(rival->found.rows, best->found.rows, words) &&
                vs_bits_count(rival->found.rows, words) + vs_bits_count(best->found.rows, words) ==
                    job->grower.dataset->sample.count;
  if (halves && rival->listed != best->listed) return rival->listed;
  if (halves && goal->movement)
    return goal->movement(goal->detail, &rival->found) > goal->movement(goal->detail, &best->found);
  return rival->value > best->value;
}

/* Searches one response in one direction, and keeps the outcome if it is the round's best. */
static void discovery_try(discovery_job *job, vs_objective objective, size_t response, int sign,
                          discovery_outcome *best) {
  discovery_outcome rival = {
      {.rows = job->rows[best->found.rows == job->rows[0]], .response = response, .sign = sign}};
  const double skew = VS_MAX(sign * objective.skew, 0);
  objective.reward *= sign;
  objective.penalty = DISCOVERY_PENALTY * job->grower.dataset->typical_nats;
  objective.skew = 0;
  job->grower.objective = objective;
  /* Without skew the score is the square of that quality. */
  bool by_quality = discovery_seeks_largest(job) && skew > 0;
  if (by_quality) discovery_search(job, &rival);
  job->grower.objective.skew = skew;
  if (!rival.listed) discovery_search(job, &rival);
  if (discovery_prefers(job, &rival, best)) *best = rival;
}

static discovery_outcome discovery_round(discovery_job *job) {
  const vs_discovery_goal *goal = job->goal;
  discovery_outcome best = {0};
  for (size_t r = 0; r < goal->response_count && vs_ok(job->study->pool->context); r++) {
    vs_objective objective = vs_strata_measure(&job->study->strata, &goal->responses[r]);
    if (!vs_ok(job->study->pool->context)) break;
    vs_histogram_cache_clear(job->grower.cache);
    if (goal->high) discovery_try(job, objective, r, 1, &best);
    if (goal->low) discovery_try(job, objective, r, -1, &best);
  }
  return best;
}

static bool discovery_begin(discovery_job *job, size_t max_segments) {
  vs_study *study = job->study;
  vs_dataset *dataset = &study->dataset;
  double work = (double)(dataset->sample.count * dataset->feature_count + 10 * dataset->bin_count);
  job->width = (size_t)VS_MAX(VS_MIN(DISCOVERY_BEAM_WORK / work, DISCOVERY_MOST_WIDTH),
                              DISCOVERY_LEAST_WIDTH);
  job->max_conditions =
      (size_t)VS_MIN(discovery_option(study, VS_OPTION_MAX_CONDITIONS, DISCOVERY_CONDITIONS),
                     VS_MAX_RULE_CONDITIONS);
  job->min_rows = discovery_option(study, VS_OPTION_MIN_ROWS, job->goal->min_rows);
  /* Descriptions allow for the conjunctions of one length, on one response and in one direction. */
  const vs_discovery_goal *goal = job->goal;
  job->search_nats = VS_SIGNAL_NATS + vs_ln((double)(job->max_conditions * goal->response_count) *
                                            (goal->high + goal->low));
  job->candidates = VS_NEW(study->pool, vs_candidate, 2 * job->width * job->max_conditions);
  job->list = VS_NEW(study->pool, vs_discovery, max_segments);
  for (size_t i = 0; i < VS_COUNT(job->rows); i++) job->rows[i] = vs_dataset_row_set(dataset);
  job->telling = vs_dataset_row_set(dataset);
  if (!vs_grower_begin(dataset, &job->grower)) return false;
  memcpy(job->grower.open, dataset->all, dataset->words * sizeof *dataset->all);
  return true;
}

vs_discovery *vs_discover(vs_study *study, const vs_discovery_goal *goal, size_t *count) {
  const size_t most = (size_t)discovery_option(study, VS_OPTION_MAX_SEGMENTS, DISCOVERY_SEGMENTS);
  discovery_job job = {study, goal};
  if (!discovery_begin(&job, most)) return NULL;
  /* The limit on rounds is the same for a shorter list, which is thus the start of a longer one. */
  for (size_t unlisted = 0; job.count < most && unlisted < job.count + DISCOVERY_SEGMENTS / 2;) {
    discovery_outcome best = discovery_round(&job);
    if (!best.found.rule.count || !vs_strata_split(&study->strata, best.found.rows)) break;
    if (goal->update) goal->update(goal->detail);
    unlisted += !best.listed;
    if (!best.listed) continue;
    best.found.rows =
        vs_copy(study->pool, best.found.rows, study->dataset.words * sizeof(uint64_t));
    job.list[job.count++] = best.found;
  }
  *count = job.count;
  return vs_ok(study->pool->context) ? job.list : NULL;
}
