#include "analysis/study.h"

#include "base/radix.h"
#include "data/derive.h"
#include "data/sampling/rereading.h"
#include "language/matcher.h"

/* The observations that are drawn in on either side: so many, and at most this share of all. */
#define STUDY_OUTLIERS 5
#define STUDY_OUTLIER_SHARE 0.05

static bool study_check_options(vs_context *context, const vs_declaration *declaration) {
  static const vs_option_name refused[] = {
      VS_OPTION_FAMILY,     VS_OPTION_ERRORS,          VS_OPTION_ROUGH,     VS_OPTION_MAX_RULES,
      VS_OPTION_CONFIDENCE, VS_OPTION_POSITIVE_WEIGHT, VS_OPTION_RULES_FOR, VS_OPTION_CLASSES};
  for (size_t i = 0; i < VS_COUNT(refused); i++)
    if (declaration->options[refused[i]].given)
      return vs_fail(context,
                     "the option %s is for learning a model; remove it. Segments take "
                     "max_conditions, max_segments, min_rows and direction",
                     vs_option_rule_for(refused[i])->name);
  return true;
}

bool vs_study_begin(vs_problem *problem, const vs_target *target, vs_study *study) {
  vs_pool *pool = problem->examples.pool;
  *study = (vs_study){pool, .examples = problem->examples, .answers = problem->target.answers};
  return study_check_options(pool->context, &problem->declaration) &&
         vs_schema_begin(pool, &problem->declaration, &study->schema) &&
         vs_examples_read(&study->examples, &study->schema) &&
         vs_derive_features(pool, target, &study->schema, &study->examples);
}

bool vs_study_bin(vs_study *study, const vs_weighting *weighting) {
  vs_sample sample;
  if (!vs_sample_of_labels(study->pool, weighting, study->examples.positive, &sample)) return false;
  if (!sample.count)
    return vs_fail(study->pool->context, "%.100s is 0 in every row; give some rows a weight",
                   study->schema.declaration.weight->name);
  sample.for_residuals = true;
  return vs_dataset_build(study->pool, &study->schema, &sample, &study->dataset);
}

/* Sorts numbers, of which `keyed` has the index of each and room for as many again. */
static vs_keyed *study_sort(vs_context *context, const double *numbers, vs_keyed *keyed,
                            size_t count) {
  vs_keyed *spare = keyed + count;
  for (size_t i = 0; i < count; i++)
    keyed[i].key = vs_real_key(vs_load_u64(&numbers[keyed[i].index]));
  vs_radix_sort(context, &keyed, &spare, count);
  return keyed;
}

bool vs_label_upper_half(vs_study *study, bool *labels) {
  const double *answers = study->answers;
  vs_keyed *room = vs_resize(study->pool, NULL, 2 * study->examples.count, sizeof *room);
  size_t count = 0;
  for (size_t i = 0; room && i < study->examples.count; i++)
    if (vs_study_weight(study, i) > 0) room[count++].index = i;
  if (count) {
    const vs_keyed *sorted = study_sort(study->pool->context, answers, room, count);
    const double median = answers[sorted[count / 2].index];
    const bool inclusive = median > answers[sorted->index];
    for (size_t i = 0; i < study->examples.count; i++)
      labels[i] = answers[i] > median || (inclusive && answers[i] == median);
  }
  vs_drop(study->pool, room);
  return vs_ok(study->pool->context);
}

double *vs_study_labels(vs_study *study) {
  const vs_dataset *dataset = &study->dataset;
  double *values = VS_NEW(study->pool, double, 64 * dataset->words);
  for (size_t bit = 64 * dataset->negative_words; values && bit < 64 * dataset->words; bit++)
    values[bit] = 1;
  return values;
}

/* The first of the sorted rows, going by `step`, that is no outlier. */
static size_t study_first_ordinary(const vs_study *study, const vs_keyed *row, ptrdiff_t step) {
  const vs_strata *strata = &study->strata;
  double outliers =
      VS_MIN(STUDY_OUTLIERS, STUDY_OUTLIER_SHARE * vs_sample_size(&study->dataset.sample)) /
      strata->observations;
  double passed = 0;
  while ((passed += strata->shares[row->index]) <= outliers) row += step;
  return row->index;
}

double *vs_study_numbers(vs_study *study, bool centred) {
  const vs_dataset *dataset = &study->dataset;
  double *values = VS_NEW(study->pool, double, 64 * dataset->words);
  vs_keyed *room = vs_resize(study->pool, NULL, 2 * dataset->sample.count, sizeof *room);
  if (!values || !room) return NULL;
  size_t count = 0;
  VS_EACH_BIT(bit, dataset->all, dataset->words) {
    /* Halved, so that no difference overflows. */
    values[bit] = study->answers[vs_study_example(study, bit)] / 2;
    room[count++].index = bit;
  }
  const vs_keyed *sorted = study_sort(study->pool->context, values, room, count);
  if (!vs_work(study->pool->context, 10 * count)) return NULL;
  const double low = values[study_first_ordinary(study, sorted, 1)],
               high = values[study_first_ordinary(study, sorted + count - 1, -1)];
  const double median = values[sorted[count / 2].index],
               centre = centred ? VS_MAX(VS_MIN(median, high), low) : 0;
  const double reach = VS_MAX(high - centre, centre - low);
  VS_EACH_BIT(bit, dataset->all, dataset->words)
    values[bit] = reach > 0 ? (VS_MAX(VS_MIN(values[bit], high), low) - centre) / reach : 0;
  vs_drop(study->pool, room);
  return values;
}

VS_INLINE void study_add(vs_study_sums *totals, bool weighted, double weight, double answer) {
  if (weighted) vs_accumulate(&totals->weight, weight);
  if (answer != 0) vs_accumulate(&totals->answers, weight * answer);
  if (answer < 0) vs_accumulate(&totals->negative, weight * answer);
}

void vs_totals_add(const vs_study *study, const uint64_t *rows, bool positive,
                   vs_study_sums *totals) {
  const vs_dataset *dataset = &study->dataset;
  const size_t from = positive ? dataset->negative_words : 0,
               to = positive ? dataset->words : dataset->negative_words;
  const size_t count = vs_bits_count(rows + from, to - from);
  const bool weighted = study->examples.weighted || study->examples.stands_for;
  totals->rows += count;
  if (!weighted) vs_accumulate(&totals->weight, (double)count);
  for (size_t w = from;
       (weighted || study->answers) && w < to && vs_work(study->pool->context, 200); w++)
    for (uint64_t word = rows[w]; word; word &= word - 1) {
      size_t example = vs_study_example(study, 64 * w + (size_t)__builtin_ctzll(word));
      double weight = vs_study_weight(study, example),
             answer = study->answers ? study->answers[example] : 0;
      totals->rows += vs_stands_for(&study->examples, example) - 1;
      study_add(totals, weighted, weight, answer);
    }
}

typedef struct {
  const vs_study *study;
  vs_matcher *matcher;
  size_t count;
  vs_study_sums *sums;
} study_recounting;

static void study_recount_row(void *detail, const vs_reread_row *row) {
  const study_recounting *job = detail;
  const uint64_t *matched = vs_matcher_run(job->matcher, row->values);
  VS_EACH_BIT(i, matched, vs_words(job->count)) {
    vs_study_sums *sums = &job->sums[2 * i + row->second];
    sums->rows++;
    study_add(sums, job->study->examples.weighted, (double)row->weight / VS_WEIGHT_ONE,
              row->answer);
  }
}

vs_study_sums *vs_study_recount(const vs_study *study, const vs_problem *problem,
                                const vs_predicate *conditions, size_t count) {
  const size_t width = study->schema.width;
  bool *tested = VS_NEW(study->pool, bool, width);
  study_recounting job = {study, vs_matcher_new(study->pool, conditions, count, width), count,
                          VS_NEW(study->pool, vs_study_sums, (2 * count))};
  if (!vs_ok(study->pool->context)) return NULL;
  for (size_t i = 0; i < count; i++) vs_predicate_columns(&conditions[i], tested);
  if (!vs_reread(problem, &study->schema, tested, study_recount_row, &job)) {
    vs_refuse_spent_source(study->pool->context);
    return NULL;
  }
  for (size_t i = 0; !study->examples.weighted && i < 2 * count; i++)
    vs_accumulate(&job.sums[i].weight, (double)job.sums[i].rows);
  return job.sums;
}

vs_study_sums vs_totals_without(const vs_study_sums *whole, const vs_study_sums *part) {
  vs_study_sums rest = *whole;
  rest.rows -= part->rows;
  vs_accumulator_subtract(&rest.weight, &part->weight);
  vs_accumulator_subtract(&rest.answers, &part->answers);
  vs_accumulator_subtract(&rest.negative, &part->negative);
  return rest;
}

double vs_totals_rows(const vs_study *study, const vs_study_sums *totals) {
  return study->dataset.sample.of_examples.counts_rows ? vs_accumulated(&totals->weight)
                                                       : (double)totals->rows;
}

double vs_totals_mean(const vs_study_sums *totals) {
  return totals->rows ? vs_accumulated(&totals->answers) / vs_accumulated(&totals->weight) : NAN;
}

double vs_weightless_rows(const vs_study *study, const vs_predicate *predicate, bool positive) {
  const vs_examples *examples = &study->examples;
  const vs_sample *sample = &study->dataset.sample;
  if (sample->count == examples->count || vs_rows_go_by_weight(&sample->of_examples)) return 0;
  vs_value *row = VS_NEW(study->pool, vs_value, examples->width);
  double count = 0;
  for (size_t i = 0; i < examples->count && vs_work(study->pool->context, 2 * examples->width); i++)
    if (!examples->weights[i] && examples->positive[i] == positive)
      count += vs_predicate_holds(predicate, vs_examples_get(examples, i, row).instance.values);
  return count;
}
