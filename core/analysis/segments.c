#include "analysis/segments.h"

#include "analysis/discovery.h"

/* Fewer rows of a measurement could be outliers that happen to have something in common. */
#define SEGMENTS_LEAST_MEASURED 10
/* The standard errors, and the chance, beyond either end of a 95% interval. */
#define SEGMENTS_Z 1.959964
#define SEGMENTS_TAIL 0.025
/* The standard errors by which the best place for a bound, or the best members for a list, flatter
** a segment. Measured on simulated effects that rise smoothly. */
#define SEGMENTS_FLATTERY 0.2

/* The logarithm of the normal distribution's upper tail, to 0.3% (Borjesson and Sundberg). */
static double segments_ln_tail(double z) {
  double ln_tail =
      -z * z / 2 - 0.9189385332046727 - vs_ln(0.661 * fabs(z) + 0.339 * sqrt(z * z + 5.51));
  return z >= 0 ? ln_tail : vs_ln(1 - vs_exp(ln_tail));
}

/* The standard errors that a 95% bound has to add for having passed a test.
**
** What passed is normal, but cut off `margin` below where it was seen. Far above the cut that
** changes nothing. Near it the bound recedes, but no farther than one that holds for all that was
** tried (after Andrews, Kitagawa and McCloskey). */
static double segments_winners_curse(vs_hurdle hurdle) {
  double near = SEGMENTS_Z, far = hurdle.reach;
  for (int step = 0; step < 30; step++) {
    double z = (near + far) / 2;
    if (segments_ln_tail(z) - segments_ln_tail(z - hurdle.margin) > vs_ln(SEGMENTS_TAIL))
      near = z;
    else
      far = z;
  }
  return near - SEGMENTS_Z;
}

/* The standard errors by which a segment may look more unusual than it is. A condition's luck shows
** in its value only as far as the condition leaves rows out. */
static double segments_winners_z(const vs_discovery *found) {
  double whole = segments_winners_curse(found->surprise),
         part = sqrt(found->left_out) * segments_winners_curse(found->weakest);
  double z = SEGMENTS_Z + VS_MAX(whole, part);
  for (const vs_condition *own = found->rule.conditions;
       own < found->rule.conditions + found->rule.count; own++)
    if (own->feature->bins.count > 3) z += SEGMENTS_FLATTERY;
  return z;
}

/* An end of Wilson's interval for a rate: the upper if `z` is positive. */
static double segments_rate_bound(double rate, double size, double z) {
  double bound =
      (rate + z * z / (2 * size) + z * sqrt((rate * (1 - rate) + z * z / (4 * size)) / size)) /
      (1 + z * z / size);
  return z > 0 ? VS_MAX(VS_MIN(bound, 1), rate) : VS_MIN(VS_MAX(bound, 0), rate);
}

typedef struct {
  double deviation, skewness;
} segments_spread;

static segments_spread segments_spread_of(const vs_study *study, const uint64_t *rows, double mean,
                                          double weight) {
  double reach = 0;
  VS_EACH_BIT(bit, rows, study->dataset.words) {
    double off = fabs(study->answers[vs_study_example(study, bit)] - mean);
    reach = VS_MAX(reach, off);
  }
  if (reach == 0 || !isfinite(reach)) return (segments_spread){reach, 0};
  double squares = 0, cubes = 0;
  VS_EACH_BIT(bit, rows, study->dataset.words) {
    size_t example = vs_study_example(study, bit);
    double off = (study->answers[example] - mean) / reach,
           square = vs_study_weight(study, example) / weight * off * off;
    squares += vs_exact_term(square);
    cubes += vs_exact_term(square * off);
  }
  vs_work(study->pool->context, 300 * study->dataset.words);
  return (segments_spread){reach * sqrt(squares),
                           squares > 0 ? cubes / (squares * sqrt(squares)) : 0};
}

/* An end of Student's interval for a mean, with the first Cornish-Fisher term for skewness. */
static double segments_mean_bound(double mean, segments_spread spread, double size, double z) {
  double freedom = VS_MAX(size - 1, 1), t = z * (1 + (z * z + 1) / (4 * freedom));
  double shift = spread.skewness * (2 * z * z + 1) / (6 * sqrt(size));
  /* The series overshoots on the short side of a very skewed sample. */
  if (shift * z < 0 && fabs(shift) > fabs(t) / 4) shift = -t / 4;
  return mean + (t + shift) * spread.deviation / sqrt(freedom);
}

static void segments_set_interval(vs_study *study, const vs_discovery *found, bool binary,
                                  const vs_study_sums *searched, uint64_t rows,
                                  vs_segment *segment) {
  vs_observed observed = vs_dataset_observe(&study->dataset, found->rows, found->rows, true);
  double size = observed.right + observed.wrong;
  /* The value is that of all the rows, of which a sample shows only some. */
  if (study->examples.stands_for && !study->dataset.sample.of_examples.has_copies)
    size *= (double)rows / (double)vs_bits_count(found->rows, study->dataset.words);
  const double wide = segments_winners_z(found), weight = vs_accumulated(&searched->weight);
  const double below = found->sign > 0 ? -wide : -SEGMENTS_Z,
               above = found->sign > 0 ? SEGMENTS_Z : wide;
  if (binary) {
    segment->low = segments_rate_bound(segment->value, size, below);
    segment->high = segments_rate_bound(segment->value, size, above);
    return;
  }
  segments_spread spread = segments_spread_of(study, found->rows, segment->value, weight);
  segment->low = segments_mean_bound(segment->value, spread, size, below);
  segment->high = segments_mean_bound(segment->value, spread, size, above);
}

static vs_study_sums segments_totals(const vs_study *study, const uint64_t *rows) {
  vs_study_sums totals = {0};
  vs_totals_add(study, rows, false, &totals);
  vs_totals_add(study, rows, true, &totals);
  return totals;
}

typedef struct {
  vs_study *study;
  vs_study_sums whole;
} segments_job;

/* Tests go by observations and draw outliers in, but the mean that is shown must agree with
** them. */
static bool segments_stands_out(void *detail, const vs_discovery *found) {
  const segments_job *job = detail;
  vs_study_sums own = segments_totals(job->study, found->rows);
  return found->sign * (vs_totals_mean(&own) - vs_totals_mean(&job->whole)) > 0;
}

/* `recounted` is NULL, or has the segment's sums over all the rows of a sampled source. */
static vs_segment segments_describe(const segments_job *job, const vs_discovery *found,
                                    const vs_study_sums *recounted, bool binary) {
  vs_study *study = job->study;
  const vs_study_sums searched = segments_totals(study, found->rows),
                      own = recounted ? *recounted : searched,
                      rest = vs_totals_without(&job->whole, &own);
  const double weight = vs_accumulated(&own.weight), overall = vs_totals_mean(&job->whole);
  vs_segment segment = {vs_conjunction_tests(&study->dataset, &found->rule),
                        vs_totals_rows(study, &own), weight / vs_accumulated(&job->whole.weight),
                        vs_totals_mean(&own), vs_totals_mean(&rest)};
  segment.rows += vs_weightless_rows(study, &segment.condition, false) +
                  vs_weightless_rows(study, &segment.condition, true);
  segment.lift = overall != 0 ? segment.value / overall : NAN;
  segments_set_interval(study, found, binary, &searched, own.rows, &segment);
  return segment;
}

/* Returns the sums of each discovery, two apart, and brings those of the whole up to date. */
static const vs_study_sums *segments_recount(segments_job *job, const vs_problem *problem,
                                             const vs_discovery *found, size_t count) {
  vs_predicate *conditions = VS_NEW(job->study->pool, vs_predicate, count + 1);
  if (!conditions) return NULL;
  for (size_t i = 0; i < count; i++)
    conditions[i] = vs_conjunction_tests(&job->study->dataset, &found[i].rule);
  conditions[count] = (vs_predicate){.op = VS_AND};
  const vs_study_sums *sums = vs_study_recount(job->study, problem, conditions, count + 1);
  if (sums) job->whole = sums[2 * count];
  return sums;
}

vs_segment *vs_find_segments(vs_problem *problem, vs_study *study, size_t *count) {
  const bool binary = problem->target.kind == VS_TARGET_BINARY;
  vs_weighting weighting;
  if (!vs_study_begin(problem, &problem->target, study) ||
      (!binary && !vs_label_upper_half(study, study->examples.positive)) ||
      !vs_weigh_examples(study->pool, &study->schema, &study->examples, study->examples.positive,
                         &weighting) ||
      !vs_study_bin(study, &weighting) || !vs_strata_begin(&study->dataset, &study->strata))
    return NULL;
  const vs_response response =
      binary ? (vs_response){VS_RESPONSE_LABEL, vs_study_labels(study)}
             : (vs_response){VS_RESPONSE_NUMBER, vs_study_numbers(study, true)};
  const vs_given direction = study->schema.declaration.options[VS_OPTION_DIRECTION].given;
  segments_job job = {study, segments_totals(study, study->dataset.all)};
  const vs_discovery_goal goal = {{response},
                                  {response},
                                  1,
                                  .high = direction != VS_GIVEN_LOW,
                                  .low = direction && direction != VS_GIVEN_HIGH,
                                  .largest_first = true,
                                  .min_rows = binary ? 1 : SEGMENTS_LEAST_MEASURED,
                                  .detail = &job,
                                  .matters = segments_stands_out};
  const vs_discovery *found = response.values ? vs_discover(study, &goal, count) : NULL;
  vs_segment *segments = found ? VS_NEW(study->pool, vs_segment, *count) : NULL;
  const vs_study_sums *recounted = segments && *count && study->examples.stands_for
                                       ? segments_recount(&job, problem, found, *count)
                                       : NULL;
  for (size_t i = 0; segments && i < *count && vs_ok(study->pool->context); i++)
    segments[i] = segments_describe(&job, &found[i], recounted ? &recounted[2 * i] : NULL, binary);
  return vs_ok(study->pool->context) ? segments : NULL;
}
