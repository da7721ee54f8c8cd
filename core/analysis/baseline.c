#include "analysis/baseline.h"

#include "base/accumulator.h"

#define BASELINE_MOST_TERMS 12
/* A term has to explain this share of the variance that is left. */
#define BASELINE_LEAST_GAIN 0.02

/* The rows of one source, as a range of bits. */
typedef struct {
  size_t from, to;
} baseline_side;

static baseline_side baseline_side_of(const vs_dataset *dataset, int after) {
  return after ? (baseline_side){64 * dataset->negative_words, 64 * dataset->words}
               : (baseline_side){0, 64 * dataset->negative_words};
}

/* Scales the numbers of all rows to at most 1 in size, and returns the divisor. */
static double baseline_normalize(const vs_strata *strata, double *numbers) {
  const size_t bits = 64 * strata->dataset->words;
  double reach = 0;
  for (size_t bit = 0; bit < bits; bit++) {
    if (strata->shares[bit] == 0) numbers[bit] = 0;
    reach = VS_MAX(reach, fabs(numbers[bit]));
  }
  for (size_t bit = 0; reach > 0 && bit < bits; bit++) numbers[bit] /= reach;
  vs_work(strata->dataset->pool->context, 3 * bits);
  return reach;
}

/* Writes what the fit leaves of the numbers, about the mean of each source, and returns its
** scale. */
static double baseline_leftover(const vs_baseline *baseline, double *left) {
  const vs_strata *strata = baseline->strata;
  for (int after = 0; after < 2; after++) {
    const baseline_side side = baseline_side_of(strata->dataset, after);
    double size = 0, sum = 0;
    for (size_t bit = side.from; bit < side.to; bit++) {
      left[bit] = baseline->numbers[bit] - baseline->fitted[bit];
      size += strata->shares[bit];
      sum += vs_exact_term(strata->shares[bit] * left[bit] / 2);
    }
    for (size_t bit = side.from; bit < side.to; bit++) left[bit] -= 2 * sum / size;
  }
  return baseline_normalize(strata, left);
}

/* The feature whose bins explain most of the residuals beyond chance, or NULL if none is worth
** it. */
static const vs_binned_feature *baseline_best_feature(const vs_dataset *dataset,
                                                      const vs_histogram *histogram,
                                                      const vs_objective *objective) {
  const vs_binned_feature *best = NULL;
  double most = BASELINE_LEAST_GAIN * vs_sample_size(&dataset->sample);
  for (const vs_binned_feature *feature = dataset->features;
       feature < dataset->features + dataset->feature_count; feature++) {
    double gain = -2 * (feature->bins.count + dataset->typical_nats);
    for (size_t at = feature->offset; at < feature->offset + feature->bins.count; at++) {
      double excess = objective->reward * (int32_t)histogram->right[at];
      if (histogram->wrong[at]) gain += excess * excess / (objective->loss * histogram->wrong[at]);
    }
    if (gain > most) most = gain, best = feature;
  }
  return best;
}

/* Adds the mean of `left` in each bin to the fit. */
static void baseline_add_term(vs_baseline *baseline, const uint8_t *bins, const double *left,
                              double scale) {
  const vs_strata *strata = baseline->strata;
  const size_t bits = 64 * strata->dataset->words;
  double sizes[VS_MAX_BINS] = {0}, terms[VS_MAX_BINS] = {0};
  for (size_t bit = 0; bit < bits; bit++) {
    sizes[bins[bit]] += strata->shares[bit];
    terms[bins[bit]] += vs_exact_term(strata->shares[bit] * left[bit]);
  }
  for (size_t bin = 0; bin < VS_MAX_BINS; bin++)
    terms[bin] *= sizes[bin] > 0 ? scale / sizes[bin] : 0;
  for (size_t bit = 0; bit < bits; bit++) {
    double fitted = baseline->fitted[bit] + terms[bins[bit]];
    baseline->fitted[bit] = VS_MAX(VS_MIN(fitted, 1), -1);
  }
}

bool vs_baseline_fit(vs_strata *strata, const double *numbers, vs_baseline *baseline) {
  vs_dataset *dataset = strata->dataset;
  vs_context *context = dataset->pool->context;
  const size_t bits = 64 * dataset->words;
  *baseline = (vs_baseline){strata, numbers, VS_NEW(dataset->pool, double, bits)};
  double *left = vs_resize(dataset->pool, NULL, bits, sizeof *left);
  uint8_t *bins = vs_resize(dataset->pool, NULL, bits, 1);
  vs_histogram_cache *cache = vs_histogram_cache_new(dataset);
  for (int term = 0; term < BASELINE_MOST_TERMS && vs_work(context, 8 * bits); term++) {
    double scale = baseline_leftover(baseline, left);
    vs_objective objective = vs_strata_measure(strata, &(vs_response){VS_RESPONSE_NUMBER, left});
    if (!vs_ok(context)) break;
    vs_histogram_cache_clear(cache);
    vs_histogram histogram = vs_histogram_of(cache, dataset->all, true);
    const vs_binned_feature *feature = baseline_best_feature(dataset, &histogram, &objective);
    if (!feature) break;
    vs_dataset_unpack(dataset, feature, bins, 1);
    baseline_add_term(baseline, bins, left, scale);
  }
  vs_drop(dataset->pool, left);
  vs_drop(dataset->pool, bins);
  return vs_ok(context);
}

/* The rows of one source in one stratum. These are sums, and then means and central moments. */
typedef struct {
  double size, number, magnitude, fitted, product, square;
} baseline_cell;

typedef struct {
  baseline_cell sides[2];
  double factor[2]; /* that brings each source to one scale */
  double slope;     /* of the numbers, at that scale, on the fit */
  double later;     /* the share of the rows that is in the second source */
} baseline_stratum;

/* A stratum's numbers have grown by the factor by which their slope on the fit has. It is kept
** between 1, as for a rise by an amount, and the growth of their size, as for a rise by a factor.
** A free one would explain away any change that falls on the rows with the highest numbers. */
static void baseline_solve(baseline_stratum *stratum) {
  baseline_cell *before = &stratum->sides[0], *after = &stratum->sides[1];
  if (before->size == 0 || after->size == 0) {
    *stratum = (baseline_stratum){0};
    return;
  }
  for (baseline_cell *side = before; side <= after; side++) {
    side->number /= side->size;
    side->fitted /= side->size;
    side->magnitude /= side->size;
    side->product -= side->size * side->number * side->fitted;
    side->square -= side->size * side->fitted * side->fitted;
  }
  const bool varies = before->square > 1e-9 * before->size && after->square > 1e-9 * after->size;
  double growth = 1;
  if (varies && before->product > 0 && before->magnitude > 0 && after->magnitude > 0) {
    double slopes = after->product / after->square / (before->product / before->square),
           sizes = after->magnitude / before->magnitude;
    growth = VS_MAX(VS_MIN(slopes, VS_MAX(sizes, 1)), VS_MIN(sizes, 1));
  }
  stratum->factor[0] = VS_MIN(growth, 1);
  stratum->factor[1] = VS_MIN(1 / growth, 1);
  stratum->later = after->size / (before->size + after->size);
  if (varies)
    stratum->slope = (stratum->factor[0] * before->product + stratum->factor[1] * after->product) /
                     (before->square + after->square);
}

bool vs_baseline_changes(const vs_baseline *baseline, double *changes) {
  const vs_strata *strata = baseline->strata;
  vs_pool scratch = vs_pool_for(strata->dataset->pool->context);
  baseline_stratum *all = VS_NEW(&scratch, baseline_stratum, strata->count);
  for (int after = 0; all && after < 2; after++) {
    const baseline_side side = baseline_side_of(strata->dataset, after);
    for (size_t bit = side.from; bit < side.to && vs_work(scratch.context, 5); bit++) {
      baseline_cell *cell = &all[strata->of_row[bit]].sides[after];
      const double share = strata->shares[bit], number = baseline->numbers[bit],
                   fitted = baseline->fitted[bit];
      cell->size += share;
      cell->number += vs_exact_term(share * number);
      cell->magnitude += vs_exact_term(share * fabs(number));
      cell->fitted += vs_exact_term(share * fitted);
      cell->product += vs_exact_term(share * number * fitted);
      cell->square += vs_exact_term(share * fitted * fitted);
    }
  }
  for (size_t s = 0; all && s < strata->count; s++) baseline_solve(&all[s]);
  for (int after = 0; after < 2 && vs_ok(scratch.context); after++) {
    const baseline_side side = baseline_side_of(strata->dataset, after);
    for (size_t bit = side.from; bit < side.to; bit++) {
      const baseline_stratum *own = &all[strata->of_row[bit]];
      const baseline_cell *cell = &own->sides[after];
      double off = own->factor[after] * (baseline->numbers[bit] - cell->number) -
                   own->slope * (baseline->fitted[bit] - cell->fitted);
      changes[bit] = VS_MAX(VS_MIN(off / 2, 1), -1) * (after - own->later);
    }
  }
  vs_pool_clear(&scratch);
  return vs_ok(scratch.context);
}
