#include "analysis/strata.h"

#include "base/accumulator.h"

/* What all residuals, or all their variances, come to in fixed point. */
#define STRATA_FIXED_TOTAL 0x1p30
/* Added to the variance of each observation, so that rounding alone is never evidence. */
#define STRATA_LEAST_VARIANCE 1e-10

static bool strata_reserve(vs_strata *strata) {
  vs_pool *pool = strata->dataset->pool;
  vs_moments *room = vs_resize(pool, strata->moments, 2 * strata->count, sizeof *room);
  if (!room) return false;
  strata->moments = room;
  strata->inside = room + strata->count;
  return true;
}

bool vs_strata_begin(vs_dataset *dataset, vs_strata *strata) {
  const size_t bits = 64 * dataset->words;
  int power;
  frexp(vs_sample_size(&dataset->sample), &power);
  *strata = (vs_strata){dataset,
                        VS_NEW(dataset->pool, double, bits),
                        ldexp(1, power),
                        VS_NEW(dataset->pool, uint32_t, bits),
                        1,
                        .residuals = VS_NEW(dataset->pool, vs_residual, bits)};
  if (!vs_work(dataset->pool->context, 4 * bits)) return false;
  VS_EACH_BIT(bit, dataset->all, dataset->words)
    strata->shares[bit] = vs_exact_term(
        vs_sample_evidence(&dataset->sample, vs_dataset_row(dataset, bit)) / strata->observations);
  return strata_reserve(strata);
}

/* Strata are numbered by their place in the tree of splits, since sums over them go in that
** order. */
bool vs_strata_split(vs_strata *strata, const uint64_t *rows) {
  const vs_dataset *dataset = strata->dataset;
  uint32_t *numbers = vs_resize(dataset->pool, NULL, 2 * strata->count, sizeof *numbers), count = 0;
  if (!numbers) return false;
  memset(numbers, 0, 2 * strata->count * sizeof *numbers);
  for (size_t bit = 0; bit < 64 * dataset->words; bit++) {
    strata->of_row[bit] = 2 * strata->of_row[bit] + vs_bit(rows, bit);
    if (strata->shares[bit] > 0) numbers[strata->of_row[bit]] = 1;
  }
  for (size_t i = 0; i < 2 * strata->count; i++) numbers[i] = numbers[i] ? count++ : 0;
  for (size_t bit = 0; bit < 64 * dataset->words; bit++)
    strata->of_row[bit] = numbers[strata->of_row[bit]];
  vs_drop(dataset->pool, numbers);
  strata->count = count;
  return vs_work(dataset->pool->context, 200 * dataset->words) && strata_reserve(strata);
}

VS_INLINE void strata_add(vs_moments *moments, double share, double value) {
  moments->size += share;
  moments->sum += vs_exact_term(share * value);
  moments->squares += vs_exact_term(share * value * value);
  moments->cubes += vs_exact_term(share * value * value * value);
}

/* Sums up some rows by stratum. A label needs only the shares of its two classes. */
static void strata_sum(const vs_strata *strata, const vs_response *response, const uint64_t *rows,
                       vs_moments *moments) {
  const vs_dataset *dataset = strata->dataset;
  const bool label = response->kind == VS_RESPONSE_LABEL;
  memset(moments, 0, strata->count * sizeof *moments);
  for (size_t w = 0; w < dataset->words && vs_work(dataset->pool->context, 100); w++)
    for (uint64_t word = rows[w]; word; word &= word - 1) {
      size_t bit = 64 * w + (size_t)__builtin_ctzll(word);
      vs_moments *own = &moments[strata->of_row[bit]];
      if (label)
        *(w < dataset->negative_words ? &own->size : &own->sum) += strata->shares[bit];
      else
        strata_add(own, strata->shares[bit], response->values[bit]);
    }
  for (vs_moments *own = moments; label && own < moments + strata->count; own++)
    *own = (vs_moments){own->size + own->sum, own->sum, own->sum, own->sum};
}

/* The mean, and the second and third moments about it. */
typedef struct {
  double mean, variance, third;
} strata_shape;

static strata_shape strata_shape_of(const vs_moments *moments) {
  if (moments->size <= 0) return (strata_shape){0, STRATA_LEAST_VARIANCE, 0};
  double mean = moments->sum / moments->size, squares = moments->squares / moments->size;
  return (strata_shape){mean, VS_MAX(squares - mean * mean, 0) + STRATA_LEAST_VARIANCE,
                        moments->cubes / moments->size - 3 * mean * squares +
                            2 * mean * mean * mean};
}

/* The nearest whole number, without a call into libm. */
VS_INLINE int32_t strata_round(double number) {
  return (int32_t)(number + 0x1.8p52 - 0x1.8p52);
}

vs_objective vs_strata_measure(vs_strata *strata, const vs_response *response) {
  vs_dataset *dataset = strata->dataset;
  strata_sum(strata, response, dataset->all, strata->moments);
  /* Until a test needs it, the scratch holds each stratum's mean as `sum` and variance as
  ** `squares`. */
  vs_moments *expected = strata->inside;
  double size = 0, variance = 0, third = 0, least = INFINITY;
  for (size_t s = 0; s < strata->count; s++) {
    strata_shape shape = strata_shape_of(&strata->moments[s]);
    expected[s] = (vs_moments){.sum = shape.mean, .squares = shape.variance};
    size += strata->moments[s].size;
    variance += strata->moments[s].size * shape.variance;
    third += strata->moments[s].size * shape.third;
    least = VS_MIN(least, shape.variance);
  }
  if (!vs_ok(dataset->pool->context)) return (vs_objective){0};
  /* By Cauchy and Schwarz, the residuals' sizes add up to no more than that root. */
  const double per_sum = STRATA_FIXED_TOTAL / sqrt(size * variance),
               per_variance = STRATA_FIXED_TOTAL / variance;
  const double own_part = response->kind == VS_RESPONSE_UNEVEN ? 0.5 : 0;
  for (size_t w = 0; w < dataset->words && vs_work(dataset->pool->context, 200); w++)
    for (size_t bit = 64 * w; bit < 64 * (w + 1); bit++) {
      const vs_moments *own = &expected[strata->of_row[bit]];
      double share = strata->shares[bit], off = response->values[bit] - own->sum;
      double spread = own_part * off * off + (1 - own_part) * own->squares;
      strata->residuals[bit] = vs_residual_of(strata_round(share * off * per_sum),
                                              (uint32_t)(share * spread * per_variance) + 1);
    }
  dataset->residuals = strata->residuals;
  strata->least_variance = (1 - own_part) * least * per_variance / strata->observations;
  return (vs_objective){strata->observations / per_sum, strata->observations / per_variance,
                        .kind = VS_DEVIATION, .skew = third / variance};
}

/* The evidence from the moments of some rows and of the strata that they lie in.
**
** The first test takes the spread of the whole stratum, with its skew. The second takes the spread
** of the rows themselves, as Welch's does, so that neither a few outliers nor a wider spread passes
** for a higher mean. A number has to pass both. */
static double strata_test(const vs_moments *inside, const vs_moments *all, size_t count,
                          double observations, bool label, int sign) {
  double excess = 0, variance = 0, third = 0, own_variance = 0;
  for (size_t s = 0; s < count; s++) {
    const vs_moments *in = &inside[s], out = {all[s].size - in->size, all[s].sum - in->sum,
                                              all[s].squares - in->squares};
    if (in->size <= 0 || out.size <= 0) continue;
    strata_shape shape = strata_shape_of(&all[s]);
    double taken = in->size / all[s].size, pairs = taken * out.size;
    excess += sign * (in->sum - in->size * shape.mean);
    variance += pairs * shape.variance;
    third += VS_MAX(sign * pairs * (1 - 2 * taken) * shape.third, 0);
    own_variance += pairs * ((1 - taken) * strata_shape_of(in).variance +
                             taken * strata_shape_of(&out).variance);
  }
  if (excess <= 0) return 0;
  double shuffled = vs_tail_evidence(excess, variance, third / variance);
  return observations *
         (label ? shuffled : VS_MIN(shuffled, vs_tail_evidence(excess, own_variance, 0)));
}

double vs_strata_evidence(vs_strata *strata, const vs_response *response, const uint64_t *rows,
                          int sign) {
  if (strata->count == 1)
    return vs_contrast_evidence(strata, response, rows, strata->dataset->all, sign);
  strata_sum(strata, response, rows, strata->inside);
  return strata_test(strata->inside, strata->moments, strata->count, strata->observations,
                     response->kind == VS_RESPONSE_LABEL, sign);
}

double vs_contrast_evidence(const vs_strata *strata, const vs_response *response,
                            const uint64_t *part, const uint64_t *whole, int sign) {
  vs_dataset *dataset = strata->dataset;
  if (response->kind == VS_RESPONSE_LABEL)
    return vs_dataset_significance(dataset, part, whole, sign > 0);
  vs_moments in = {0}, out = {0};
  for (size_t w = 0; w < dataset->words && vs_work(dataset->pool->context, 100); w++) {
    const double *shares = strata->shares + 64 * w, *values = response->values + 64 * w;
    for (uint64_t word = whole[w] & part[w]; word; word &= word - 1)
      strata_add(&in, shares[__builtin_ctzll(word)], values[__builtin_ctzll(word)]);
    for (uint64_t word = whole[w] & ~part[w]; word; word &= word - 1)
      strata_add(&out, shares[__builtin_ctzll(word)], values[__builtin_ctzll(word)]);
  }
  vs_moments all = {in.size + out.size, in.sum + out.sum, in.squares + out.squares,
                    in.cubes + out.cubes};
  return strata_test(&in, &all, 1, strata->observations, false, sign);
}
