#include "analysis/changes.h"

#include "analysis/baseline.h"
#include "analysis/discovery.h"
#include "base/sort.h"
#include "data/histogram.h"

/* A feature only tells the sources apart if each has less than this share of its rows in the bins
** that both have. It is not zero, since a source may end in the middle of a day. */
#define CHANGES_LEAST_SHARED 0.25
/* The weekday or hour of such a feature stays if both sources cover much the same ones. */
#define CHANGES_CYCLE_SHARED 0.8
/* Three standard errors. */
#define CHANGES_DIFFERENT_NATS 4.5

enum { CHANGES_OF_ROWS, CHANGES_OF_VALUES };

typedef struct {
  vs_study *study;
  vs_change_aggregate aggregate;
  vs_study_sums whole[2];
  vs_discovery_goal goal;
  vs_baseline baseline;
  double *value_changes;
} changes_job;

bool vs_parse_measure(vs_pool *pool, const char *text, vs_change_aggregate *aggregate,
                      const char **label) {
  static const char *const names[] = {"count", "sum", "avg"};
  const vs_value all = vs_trimmed(vs_text(text, strlen(text)));
  const char *open = memchr(all.text, '(', all.size), *close = all.text + all.size - (all.size > 0);
  for (*aggregate = 0; open && *close == ')' && *aggregate < VS_COUNT(names); ++*aggregate) {
    vs_value name = vs_trimmed(vs_text(all.text, (size_t)(open - all.text)));
    vs_value argument = vs_trimmed(vs_text(open + 1, (size_t)(close - open - 1)));
    bool star = argument.size == 1 && *argument.text == '*';
    if (!vs_same_letters(name.text, name.size, names[*aggregate], strlen(names[*aggregate])) ||
        !argument.size || star != (*aggregate == VS_AGGREGATE_COUNT))
      continue;
    *label = star ? NULL : vs_copy(pool, argument.text, argument.size);
    return vs_ok(pool->context);
  }
  return vs_fail(
      pool->context,
      "the measure is '%.100s'; pass count(*), or sum or avg of a column, such as 'sum(price)'",
      text);
}

/* The share of each source's weight that lies in the bins that both have: the lesser, then the
** greater. */
static void changes_overlap(const vs_histogram *sources, const vs_binned_feature *feature,
                            double shares[2]) {
  double before = 0, after = 0;
  for (size_t at = feature->offset; at < feature->offset + feature->bins.count; at++)
    if (sources->right[at] && sources->wrong[at])
      before += sources->wrong[at], after += sources->right[at];
  before /= sources->total.wrong;
  after /= sources->total.right;
  shares[0] = VS_MIN(before, after);
  shares[1] = VS_MAX(before, after);
}

/* Whether a feature differs between the sources merely by how they were chosen. `dividing` has the
** input columns that do. The days between two such dates are as good a feature as any. */
static bool changes_divides(const vs_column *column, const double shared[2], const bool *dividing) {
  if (shared[1] < CHANGES_LEAST_SHARED) return true;
  if (!vs_is_computed(column)) return false;
  const vs_derivation *derivation = column->derivation;
  if (vs_operation_arity(derivation->operation) == 2)
    return dividing[derivation->inputs[0]] != dividing[derivation->inputs[1]];
  return dividing[derivation->inputs[0]] &&
         (derivation->operation == VS_MONTH || shared[0] < CHANGES_CYCLE_SHARED);
}

/* Takes the features that only tell the sources apart out of the dataset, and flags their
** columns. */
static bool changes_leave_out(vs_study *study, bool *dividing) {
  vs_dataset *dataset = &study->dataset;
  vs_histogram_cache *cache = vs_histogram_cache_new(dataset);
  if (!cache) return false;
  const vs_histogram sources = vs_histogram_of(cache, dataset->all, true);
  size_t kept = 0;
  for (size_t f = 0; f < dataset->feature_count; f++) {
    const vs_binned_feature feature = dataset->features[f];
    double shared[2];
    changes_overlap(&sources, &feature, shared);
    dividing[feature.column] =
        changes_divides(&study->schema.columns[feature.column], shared, dividing);
    if (!dividing[feature.column]) dataset->features[kept++] = feature;
  }
  dataset->feature_count = kept;
  return vs_ok(study->pool->context);
}

/* Weighs the examples again, now seeking copies. The rows of one day are in one source, and would
** pass for copies of each other, so the dividing columns are not looked at. */
static bool changes_seek_copies(vs_study *study, const bool *dividing) {
  vs_schema schema = study->schema;
  vs_examples examples = study->examples;
  vs_declaration *declaration = &schema.declaration;
  declaration->columns = VS_NEW(study->pool, vs_column, examples.width);
  examples.columns = VS_NEW(study->pool, vs_example_column, examples.width);
  if (!vs_ok(study->pool->context)) return false;
  examples.width = 0;
  for (size_t c = 0; c < declaration->column_count; c++) {
    if (dividing[c]) continue;
    declaration->columns[examples.width] = study->schema.columns[c];
    examples.columns[examples.width++] = study->examples.columns[c];
  }
  declaration->column_count = examples.width;
  vs_weighting *weighting = &study->dataset.sample.of_examples;
  bool weighed = vs_weigh_examples(study->pool, &schema, &examples, examples.positive, weighting);
  weighting->examples = &study->examples;
  return weighed;
}

static bool changes_prepare(vs_problem *problem, vs_study *study) {
  vs_examples *examples = &problem->examples;
  for (size_t i = 0; i < examples->count; i++) examples->positive[i] = i >= problem->first_count;
  if (!vs_study_begin(problem, NULL, study)) return false;
  const bool *alike = VS_NEW(study->pool, bool, examples->count); /* labels that show no copies */
  bool *dividing = VS_NEW(study->pool, bool, study->schema.width);
  vs_weighting weighting;
  return alike && dividing &&
         vs_weigh_examples(study->pool, &study->schema, &study->examples, alike, &weighting) &&
         vs_study_bin(study, &weighting) && changes_leave_out(study, dividing) &&
         changes_seek_copies(study, dividing) && vs_strata_begin(&study->dataset, &study->strata);
}

static double changes_value(const changes_job *job, const vs_study_sums *totals) {
  if (job->aggregate == VS_AGGREGATE_MEAN) return vs_totals_mean(totals);
  return vs_accumulated(job->aggregate == VS_AGGREGATE_SUM ? &totals->answers : &totals->weight);
}

/* A sum with losses in it may be near zero, so growth is that of the numbers' sizes. */
static double changes_magnitude(const vs_study_sums *totals) {
  return vs_accumulated(&totals->answers) - 2 * vs_accumulated(&totals->negative);
}

/* Both are NaN if the other rows set no example to follow. */
static void changes_attribute(const changes_job *job, const vs_study_sums own[2],
                              vs_change *change) {
  const vs_study_sums rest[2] = {vs_totals_without(&job->whole[0], &own[0]),
                                 vs_totals_without(&job->whole[1], &own[1])};
  const double before = vs_accumulated(&own[0].weight), after = vs_accumulated(&own[1].weight);
  const double growth =
      rest[0].rows ? vs_accumulated(&rest[1].weight) / vs_accumulated(&rest[0].weight) : NAN;
  const bool is_new = !own[0].rows;
  const double mean = vs_totals_mean(&own[is_new]);
  if (job->aggregate == VS_AGGREGATE_COUNT) {
    change->unexpected = change->mix = after - before * growth;
  } else if (job->aggregate == VS_AGGREGATE_SUM) {
    double magnitude = changes_magnitude(&rest[0]);
    change->unexpected =
        change->value[1] -
        change->value[0] * (magnitude > 0 ? changes_magnitude(&rest[1]) / magnitude : growth);
    change->mix = (after - before * growth) * mean;
  } else {
    change->unexpected = vs_totals_mean(&job->whole[1]) - vs_totals_mean(&job->whole[0]) -
                         (vs_totals_mean(&rest[1]) - vs_totals_mean(&rest[0]));
    change->mix = (after / vs_accumulated(&job->whole[1].weight) -
                   before / vs_accumulated(&job->whole[0].weight)) *
                  (mean - vs_totals_mean(&rest[is_new]));
  }
}

/* All but the condition. */
static vs_change changes_of_sums(const changes_job *job, const vs_study_sums own[2]) {
  vs_change change = {0};
  for (int after = 0; after < 2; after++) {
    change.rows[after] = vs_totals_rows(job->study, &own[after]);
    change.value[after] = changes_value(job, &own[after]);
  }
  changes_attribute(job, own, &change);
  return change;
}

static vs_change changes_of(const changes_job *job, const uint64_t *rows) {
  vs_study_sums own[2] = {0};
  for (int after = 0; after < 2; after++) vs_totals_add(job->study, rows, after, &own[after]);
  return changes_of_sums(job, own);
}

static bool changes_stands_out(const changes_job *job, const vs_response *response,
                               const uint64_t *rows) {
  for (int sign = -1; sign < 2; sign += 2)
    if (vs_contrast_evidence(&job->study->strata, response, rows, job->study->dataset.all, sign) >
        CHANGES_DIFFERENT_NATS)
      return true;
  return false;
}

/* Twice the rows at half the price move no sum, and more rows of a usual sort move no mean. */
static bool changes_matters(void *detail, const vs_discovery *found) {
  const changes_job *job = detail;
  const vs_change change = changes_of(job, found->rows);
  const vs_given direction = job->study->schema.declaration.options[VS_OPTION_DIRECTION].given;
  const double parts = VS_MAX(fabs(change.mix), fabs(change.unexpected - change.mix));
  if (!(fabs(change.unexpected) > parts / 2) ||
      direction == (change.unexpected > 0 ? VS_GIVEN_LOW : VS_GIVEN_HIGH))
    return false;
  return job->aggregate != VS_AGGREGATE_MEAN || found->response == CHANGES_OF_VALUES ||
         changes_stands_out(job, &(vs_response){VS_RESPONSE_NUMBER, job->baseline.numbers},
                            found->rows) ||
         changes_stands_out(job, &job->goal.plain[CHANGES_OF_VALUES], found->rows);
}

/* The relative change of what was found to differ. */
static double changes_movement(void *detail, const vs_discovery *found) {
  const changes_job *job = detail;
  const vs_change change = changes_of(job, found->rows);
  if (found->response == CHANGES_OF_ROWS)
    return fabs(change.rows[1] - change.rows[0]) / (change.rows[1] + change.rows[0]);
  const bool summed = job->aggregate == VS_AGGREGATE_SUM;
  return fabs(change.value[1] / (summed ? change.rows[1] : 1) -
              change.value[0] / (summed ? change.rows[0] : 1));
}

static void changes_update(void *detail) {
  changes_job *job = detail;
  vs_baseline_changes(&job->baseline, job->value_changes);
}

static bool changes_ask_of_values(changes_job *job) {
  vs_study *study = job->study;
  const size_t bits = 64 * study->dataset.words;
  const double *numbers = vs_study_numbers(study, false);
  job->value_changes = VS_NEW(study->pool, double, bits);
  if (!vs_ok(study->pool->context) || !vs_baseline_fit(&study->strata, numbers, &job->baseline) ||
      !vs_baseline_changes(&job->baseline, job->value_changes))
    return false;
  vs_discovery_goal *goal = &job->goal;
  goal->responses[CHANGES_OF_VALUES] = (vs_response){VS_RESPONSE_UNEVEN, job->value_changes};
  goal->plain[CHANGES_OF_VALUES] = (vs_response){
      VS_RESPONSE_UNEVEN, vs_copy(study->pool, job->value_changes, bits * sizeof(double))};
  goal->response_count++;
  goal->update = changes_update;
  return vs_ok(study->pool->context);
}

static const vs_discovery *changes_discover(changes_job *job, size_t *count) {
  const vs_response source = {VS_RESPONSE_LABEL, vs_study_labels(job->study)};
  job->goal = (vs_discovery_goal){{source},
                                  {source},
                                  1,
                                  .high = true,
                                  .low = true,
                                  .min_rows = 1,
                                  .detail = job,
                                  .matters = changes_matters,
                                  .movement = changes_movement};
  if (!source.values || (job->aggregate != VS_AGGREGATE_COUNT && !changes_ask_of_values(job)))
    return NULL;
  return vs_discover(job->study, &job->goal, count);
}

static int changes_by_size(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(fabs(((const vs_change *)b)->unexpected),
                  fabs(((const vs_change *)a)->unexpected));
}

/* Takes the figures of a sample's changes, of which the first is the whole, from all the rows. */
static void changes_recount(changes_job *job, const vs_problem *problem, vs_change *changes,
                            size_t count) {
  vs_predicate *conditions = VS_NEW(job->study->pool, vs_predicate, count);
  if (!conditions) return;
  for (size_t i = 0; i < count; i++) conditions[i] = changes[i].condition;
  const vs_study_sums *sums = vs_study_recount(job->study, problem, conditions, count);
  if (!sums) return;
  memcpy(job->whole, sums, sizeof job->whole);
  for (size_t i = 0; i < count; i++) {
    changes[i] = changes_of_sums(job, &sums[2 * i]);
    changes[i].condition = conditions[i];
  }
}

vs_change *vs_find_changes(vs_problem *problem, vs_change_aggregate aggregate, vs_study *study,
                           size_t *count) {
  if (!changes_prepare(problem, study)) return NULL;
  vs_dataset *dataset = &study->dataset;
  changes_job job = {study, aggregate};
  for (int after = 0; after < 2; after++)
    vs_totals_add(study, dataset->all, after, &job.whole[after]);
  size_t segments = 0;
  const vs_discovery *found = dataset->feature_count ? changes_discover(&job, &segments) : NULL;
  vs_change *changes = VS_NEW(study->pool, vs_change, *count = segments + 1);
  for (size_t i = 0; i < *count && vs_ok(study->pool->context); i++) {
    changes[i] = changes_of(&job, i ? found[i - 1].rows : dataset->all);
    changes[i].condition =
        vs_conjunction_tests(dataset, i ? &found[i - 1].rule : &(vs_conjunction){0});
    for (int after = 0; after < 2; after++)
      changes[i].rows[after] += vs_weightless_rows(study, &changes[i].condition, after);
  }
  if (study->examples.stands_for && vs_ok(study->pool->context))
    changes_recount(&job, problem, changes, *count);
  return vs_ok(study->pool->context) && vs_sort(study->pool->context, changes + 1, segments,
                                                sizeof *changes, changes_by_size, NULL)
             ? changes
             : NULL;
}
