#include "data/sample.h"

#include "base/radix.h"
#include "data/copies.h"

#define SAMPLE_MAX_WEIGHT 0x1p30

/* A divisor that brings the weights within 32 bits, exactly where that is possible. */
static double sample_weight_divisor(const vs_examples *examples) {
  uint64_t common = 0, high = 0, low = 0;
  for (size_t i = 0; i < examples->count; i++) {
    uint64_t weight = (uint64_t)examples->weights[i];
    high += weight >> 32;
    low += weight & UINT32_MAX;
    for (uint64_t rest; weight && weight != common; common = weight, weight = rest)
      rest = common % weight;
  }
  return VS_MAX((double)VS_MAX(common, 1U),
                ((double)high * 0x1p32 + (double)low) / SAMPLE_MAX_WEIGHT);
}

/* No row counts for more than one observation, so a few heavy rows prove no more than a few. */
static bool sample_cap_evidence(vs_pool *pool, vs_weighting *weighting) {
  size_t count = weighting->examples->count;
  weighting->evidence = VS_NEW(pool, uint32_t, count);
  for (size_t i = 0; weighting->evidence && i < count; i++) {
    double own = (weighting->weights ? weighting->weights[i] : 1) / weighting->unit;
    weighting->evidence[i] = (uint32_t)ceil(VS_MIN(own, 1) * VS_ONE_OBSERVATION);
  }
  return weighting->evidence != NULL;
}

static bool sample_read_weights(vs_pool *pool, vs_weighting *weighting) {
  const bool counts_rows = weighting->counts_rows;
  const vs_examples *examples = weighting->examples;
  uint32_t *weights = VS_NEW(pool, uint32_t, examples->count);
  if (!weights || !vs_work(pool->context, 10 * examples->count)) return false;
  double divisor = sample_weight_divisor(examples);
  uint64_t rows = 0, sum = 0, squares = 0;
  for (size_t i = 0; i < examples->count; i++) {
    weights[i] = (uint32_t)ceil((double)examples->weights[i] / divisor);
    rows += weights[i] > 0;
    sum += weights[i];
    squares += (uint64_t)weights[i] * weights[i];
  }
  weighting->scale = divisor / VS_WEIGHT_ONE;
  if (sum != examples->count || rows != sum) weighting->weights = weights;
  if (counts_rows) weighting->unit = weighting->row_weight = 1 / weighting->scale;
  if (counts_rows || squares == sum) return true;
  weighting->unit = (double)squares / (double)sum;
  weighting->row_weight = (double)sum / (double)rows;
  return sample_cap_evidence(pool, weighting);
}

/* An example's part in a group of copies: its count, in units of `scale`, or else 1. */
static uint64_t sample_share_of(const vs_weighting *weighting, size_t example) {
  return weighting->counts_rows && weighting->weights ? weighting->weights[example] : 1;
}

/* Shares one row's evidence among its copies. */
static bool sample_share_evidence(vs_pool *pool, const uint64_t *keys, vs_weighting *weighting) {
  size_t count = weighting->examples->count;
  vs_keyed *room = vs_resize(pool, NULL, 2 * count, sizeof *room);
  if (!room || (!weighting->evidence && !sample_cap_evidence(pool, weighting))) return false;
  vs_keyed *rows = room, *spare = room + count;
  for (size_t i = 0; i < count; i++) rows[i] = (vs_keyed){keys[i], i};
  vs_radix_sort(pool->context, &rows, &spare, count);
  uint64_t before = 0, after = 0, shares = 0;
  for (size_t start = 0, end = 0; start < count; start = end) {
    uint64_t together = 0;
    for (; end < count && rows[end].key == rows[start].key; end++)
      together += sample_share_of(weighting, rows[end].index);
    shares += together;
    for (size_t i = start; together && i < end; i++) {
      uint32_t *evidence = &weighting->evidence[rows[i].index];
      uint64_t whole = *evidence * sample_share_of(weighting, rows[i].index);
      before += whole;
      after += *evidence = (uint32_t)((whole + together - 1) / together);
    }
  }
  vs_drop(pool, room);
  if (after && weighting->counts_rows)
    weighting->unit = (double)shares * VS_ONE_OBSERVATION / (double)after;
  else if (after)
    weighting->unit *= (double)before / (double)after;
  weighting->has_copies = true;
  return vs_ok(pool->context);
}

/* The evidence of each row, where it has so far followed from the weight. */
static bool sample_fix_evidence(vs_pool *pool, vs_weighting *weighting) {
  size_t count = weighting->examples->count;
  weighting->evidence = VS_NEW(pool, uint32_t, count);
  for (size_t i = 0; weighting->evidence && i < count; i++) {
    double own = (weighting->weights ? weighting->weights[i] : 1) / weighting->unit;
    weighting->evidence[i] = (uint32_t)VS_MIN(ceil(own * VS_ONE_OBSERVATION), UINT32_MAX);
  }
  return weighting->evidence != NULL;
}

void vs_set_spacing(vs_weighting *weighting, double of_rarest) {
  const double mean = weighting->spacing * weighting->oversize, spacing = sqrt(mean * of_rarest);
  weighting->unit *= spacing / weighting->spacing;
  weighting->row_weight *= spacing / weighting->spacing;
  weighting->spacing = spacing;
  weighting->oversize = mean / spacing;
}

/* Multiplies each weight by the rows that its example stands for. */
static bool sample_scale_up(vs_pool *pool, const bool *labels, vs_weighting *weighting) {
  const vs_examples *examples = weighting->examples;
  const uint32_t *own = weighting->weights;
  if (!weighting->evidence && !sample_fix_evidence(pool, weighting)) return false;
  uint32_t *weights = VS_NEW(pool, uint32_t, examples->count);
  if (!vs_work(pool->context, 10 * examples->count)) return false;
  uint64_t held[2] = {0}, all[2] = {0};
  for (size_t i = 0; i < examples->count; i++) {
    held[labels[i]] += own ? own[i] : 1;
    all[labels[i]] += (uint64_t)(own ? own[i] : 1) * examples->stands_for[i];
  }
  const double total = (double)(all[0] + all[1]), divisor = fmax(total / SAMPLE_MAX_WEIGHT, 1);
  if (total == 0) return true;
  for (size_t i = 0; i < examples->count; i++)
    weights[i] = (uint32_t)ceil((double)(own ? own[i] : 1) * examples->stands_for[i] / divisor);
  double mean = total / (double)(held[0] + held[1]), least = mean;
  for (int label = 0; label < 2; label++)
    if (held[label]) least = fmin(least, (double)all[label] / (double)held[label]);
  weighting->weights = weights;
  weighting->oversize = mean;
  weighting->unit /= divisor;
  weighting->row_weight /= divisor;
  weighting->scale *= divisor;
  vs_set_spacing(weighting, least);
  return true;
}

bool vs_weigh_examples(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                       const bool *labels, vs_weighting *weighting) {
  *weighting =
      (vs_weighting){examples, .unit = 1, .scale = 1, .row_weight = 1, .spacing = 1, .oversize = 1};
  weighting->counts_rows = examples->weighted && schema->declaration.weight->counts_rows;
  if (examples->weighted && !sample_read_weights(pool, weighting)) return false;
  const uint64_t *keys = vs_find_copies(pool, examples, &schema->declaration, labels);
  if (keys) sample_share_evidence(pool, keys, weighting);
  return vs_ok(pool->context) &&
         (!examples->stands_for || sample_scale_up(pool, labels, weighting));
}

bool vs_sample_of_labels(vs_pool *pool, const vs_weighting *weighting, const bool *labels,
                         vs_sample *sample) {
  size_t count = weighting->examples->count;
  *sample = (vs_sample){*weighting, .index = VS_NEW(pool, uint32_t, count + 1)};
  if (weighting->weights) sample->weights = VS_NEW(pool, uint32_t, count + 1);
  if (!vs_work(pool->context, 4 * count)) return false;
  for (int positive = 0; positive < 2; positive++) {
    sample->negatives = sample->count;
    for (size_t i = 0; i < count; i++) {
      uint32_t weight = labels[i] == positive;
      if (sample->weights) sample->weights[sample->count] = weight *= weighting->weights[i];
      sample->index[sample->count] = (uint32_t)i;
      sample->weight[positive] += weight;
      sample->count += weight > 0;
    }
  }
  return true;
}
