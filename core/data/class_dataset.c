#include "data/class_dataset.h"

bool *vs_class_sides(vs_pool *pool, const vs_examples *examples, const vs_target *target) {
  bool *labels = VS_NEW(pool, bool, examples->count),
       *side = VS_NEW(pool, bool, target->class_count);
  size_t *sizes = VS_NEW(pool, size_t, target->class_count), dealt[2] = {0};
  if (!vs_work(pool->context, 4 * examples->count)) return NULL;
  for (size_t i = 0; i < examples->count; i++)
    sizes[(size_t)target->answers[i]] += !examples->weighted || examples->weights[i] > 0;
  for (size_t c = 0; c < target->class_count; c++) {
    side[c] = dealt[true] < dealt[false];
    dealt[side[c]] += sizes[c];
  }
  for (size_t i = 0; i < examples->count; i++) labels[i] = side[(size_t)target->answers[i]];
  return labels;
}

/* In a sampled table, the rarest class sets the unit, which neither side shows. */
static bool class_set_spacing(vs_pool *pool, const vs_target *target, vs_weighting *weighting) {
  const vs_examples *examples = weighting->examples;
  if (!examples->stands_for) return true;
  struct {
    double held, all;
  } *rows = vs_new(pool, target->class_count, sizeof *rows);
  if (!vs_work(pool->context, 4 * examples->count)) return false;
  for (size_t i = 0; i < examples->count; i++) {
    rows[(size_t)target->answers[i]].held++;
    rows[(size_t)target->answers[i]].all += examples->stands_for[i];
  }
  double least = INFINITY;
  for (size_t c = 0; c < target->class_count; c++)
    if (rows[c].held > 0) least = fmin(least, rows[c].all / rows[c].held);
  vs_set_spacing(weighting, least);
  return true;
}

/* Builds a dataset that has each row of `once` twice. */
static bool class_double(const vs_dataset *once, vs_pool *scratch, vs_dataset *dataset) {
  vs_pool *pool = once->pool;
  const vs_sample *half = &once->sample;
  const size_t stride = half->of_examples.examples->count;
  const uint32_t weight = half->weight[false] + half->weight[true];
  vs_sample twice = {half->of_examples,
                     2 * half->count,
                     half->count,
                     VS_NEW(pool, uint32_t, 2 * half->count),
                     half->weights ? VS_NEW(pool, uint32_t, 2 * half->count) : NULL,
                     {weight, weight}};
  uint8_t *bins = VS_NEW(scratch, uint8_t, stride * once->feature_count),
          *of_bit = VS_NEW(scratch, uint8_t, 64 * once->words);
  if (!vs_ok(pool->context)) return false;
  for (size_t row = 0; row < half->count; row++) {
    twice.index[row] = twice.index[half->count + row] = half->index[row];
    if (half->weights) twice.weights[row] = twice.weights[half->count + row] = half->weights[row];
  }
  for (size_t f = 0; f < once->feature_count && vs_work(pool->context, 2 * stride); f++) {
    uint8_t *of_example = bins + f * stride;
    vs_dataset_unpack(once, &once->features[f], of_bit, 1);
    for (size_t row = 0; row < half->negatives; row++) of_example[half->index[row]] = of_bit[row];
    for (size_t row = half->negatives, bit = 64 * once->negative_words; row < half->count; row++)
      of_example[half->index[row]] = of_bit[bit++];
  }
  if (!vs_ok(pool->context) || !vs_dataset_like(pool, once, &twice, bins, stride, dataset))
    return false;
  /* These rows do have values. */
  for (size_t f = 0; f < once->feature_count; f++)
    dataset->features[f].bins.single = once->features[f].bins.single;
  dataset->needs_long_list = once->needs_long_list;
  return true;
}

static bool class_list_members(const vs_target *target, vs_class_dataset *classes) {
  const vs_dataset *dataset = &classes->dataset;
  const vs_sample *sample = &dataset->sample;
  vs_pool *pool = dataset->pool;
  classes->words = dataset->negative_words;
  classes->everyone = vs_class_row_set(classes);
  classes->members = VS_NEW(pool, uint64_t, classes->class_count * classes->words);
  classes->class_of = VS_NEW(pool, uint16_t, sample->negatives);
  classes->weights = VS_NEW(pool, uint32_t, classes->class_count);
  classes->weight = sample->weight[true];
  classes->trial = vs_dataset_row_set(dataset);
  classes->spare = vs_dataset_row_set(dataset);
  if (!vs_work(pool->context, 4 * sample->negatives)) return false;
  vs_bits_fill(classes->everyone, sample->negatives);
  for (size_t row = 0; row < sample->negatives; row++) {
    size_t label = classes->class_of[row] = (uint16_t)target->answers[sample->index[row]];
    vs_set_bit(classes->members + label * classes->words, row);
    classes->weights[label] += vs_sample_weight(sample, row);
  }
  return true;
}

bool vs_class_dataset_build(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                            const vs_target *target, vs_class_dataset *classes) {
  *classes = (vs_class_dataset){.class_count = target->class_count};
  vs_pool scratch = vs_pool_for(pool->context);
  const bool *labels = vs_class_sides(&scratch, examples, target);
  vs_weighting weighting;
  vs_sample sample;
  vs_dataset once;
  bool built = labels && vs_weigh_examples(pool, schema, examples, labels, &weighting) &&
               class_set_spacing(&scratch, target, &weighting) &&
               vs_sample_of_labels(pool, &weighting, labels, &sample) &&
               vs_dataset_build(pool, schema, &sample, &once) &&
               class_double(&once, &scratch, &classes->dataset);
  vs_pool_clear(&scratch);
  return built && class_list_members(target, classes);
}

bool vs_class_focus(vs_class_dataset *classes, const uint64_t *to_cover, const uint64_t *to_avoid) {
  vs_dataset *dataset = &classes->dataset;
  memcpy(dataset->all, to_avoid, classes->words * sizeof *to_avoid);
  memcpy(dataset->all + classes->words, to_cover, classes->words * sizeof *to_cover);
  vs_counts counts = vs_dataset_weigh(dataset, dataset->all, dataset->all, true);
  dataset->sample.weight[true] = counts.right;
  dataset->sample.weight[false] = counts.wrong;
  return counts.right && counts.wrong;
}

uint32_t vs_class_weigh(vs_class_dataset *classes, const uint64_t *a, const uint64_t *b) {
  vs_bits_and(classes->trial, a, b, classes->words);
  memset(classes->trial + classes->words, 0, classes->words * sizeof *a);
  return vs_dataset_weigh(&classes->dataset, classes->trial, classes->trial, false).right;
}

void vs_class_rows(vs_class_dataset *classes, const vs_conjunction *rule, uint64_t *rows) {
  memcpy(rows, classes->everyone, classes->words * sizeof *rows);
  memcpy(classes->dataset.all, classes->everyone, classes->words * sizeof *rows);
  for (size_t i = 0; i < rule->count; i++) {
    vs_condition_rows(&classes->dataset, &rule->conditions[i], classes->trial, classes->spare);
    vs_bits_and(rows, rows, classes->trial, classes->words);
  }
}
