/* The estimator: sequential Monte Carlo with Gibbs moves.
**
** A population of hypotheses takes on one factor at a time. The count grows by the mean weight of
** the options that the draws can take without covering a miss. The population is then resampled in
** proportion to that weight and, once it has lost enough variety, each draw has all its options
** drawn afresh, one by one, given the others. */
#include "base/bitset.h"
#include "base/vector.h"
#include "families/exact/components.h"

#define DRAWS_FEWEST 64
#define DRAWS_MOST 16384
/* Gibbs moves are due once resampling has added this much relative variance. */
#define ESTIMATE_MOST_VARIANCE 0.1
/* The budget is reckoned in sweeps over all factors, but most come early, and are cheaper. */
#define ESTIMATE_USUAL_SWEEPS 12
#define ESTIMATE_MANY_SWEEPS 48

typedef struct {
  vs_context *context;
  const vs_component *component;
  uint64_t random;
  size_t count;           /* of draws */
  size_t taken;           /* the factors that draws have options of */
  uint32_t *options[2];   /* by draw, then by factor; the second is room for resampling */
  uint64_t *covered[2];   /* by draw: the misses that its options cover so far */
  uint64_t *complete;     /* by count of factors taken: the misses that ask of no later one */
  uint64_t *suffixes;     /* scratch: a bitset for each factor, and two more */
  uint32_t *blocked;      /* scratch: by level */
  double *open, *weights; /* scratch: by option, and by draw */
} estimator;

/* Sets `open` to the weight of each option that covers none of the misses in both sets, and returns
** the sum. */
VS_INLINE double estimate_open(estimator *e, const vs_factor *factor, const uint64_t *a,
                               const uint64_t *b) {
  size_t words = e->component->words;
  uint32_t *blocked = memset(e->blocked, 0, ((size_t)factor->level_count + 1) * sizeof *blocked);
  uint64_t any = 0;
  for (size_t w = 0; w < words; w++) any |= a[w] & b[w] & factor->asked[w];
  if (!factor->levels && any) blocked[1] = 1;
  for (size_t w = 0; factor->levels && any && w < words; w++)
    for (uint64_t left = a[w] & b[w] & factor->asked[w]; left; left &= left - 1)
      blocked[factor->levels[64 * w + (size_t)__builtin_ctzll(left)]] = 1;
  for (size_t level = 1; level <= factor->level_count; level++)
    blocked[level] += blocked[level - 1];
  double sum = 0;
  for (size_t j = 0; j < factor->option_count; j++) {
    const vs_choice *option = &factor->options[j];
    bool closed = option->low && option->low <= option->high &&
                  blocked[option->high] != blocked[option->low - 1];
    if (option->missing) closed |= blocked[factor->level_count] != blocked[factor->level_count - 1];
    sum += e->open[j] = closed ? 0 : option->weight;
  }
  return sum;
}

VS_INLINE uint32_t estimate_draw(estimator *e, const vs_factor *factor, double sum) {
  double left = vs_random_share(&e->random) * sum;
  size_t chosen = 0;
  for (size_t j = 0; j < factor->option_count && left >= 0; j++) {
    if (e->open[j] > 0) chosen = j;
    left -= e->open[j];
  }
  return (uint32_t)chosen;
}

VS_INLINE void estimate_sweep_body(estimator *e, uint32_t *options, uint64_t *covered) {
  const vs_factor *factors = e->component->factors;
  size_t words = e->component->words;
  memcpy(e->suffixes + e->taken * words, e->complete + e->taken * words, words * sizeof *covered);
  for (size_t f = e->taken; f--;)
    vs_factor_apply(&factors[f], &factors[f].options[options[f]], e->suffixes + (f + 1) * words,
                    e->suffixes + f * words, words);
  vs_bits_fill(covered, e->component->miss_count);
  for (size_t f = 0; f < e->taken; f++) {
    double sum = estimate_open(e, &factors[f], covered, e->suffixes + (f + 1) * words);
    options[f] = estimate_draw(e, &factors[f], sum);
    vs_factor_apply(&factors[f], &factors[f].options[options[f]], covered, covered, words);
  }
}

VS_KERNEL(void, estimate_sweep, (estimator * e, uint32_t *options, uint64_t *covered),
          estimate_sweep_body(e, options, covered))

static size_t estimate_step_cost(const vs_component *component, const vs_factor *factor) {
  return 30 + (factor->levels ? 32 * component->words : component->words / 2) +
         3 * factor->option_count;
}

/* Draws a new population in proportion to the weights, each with an option of the next factor. */
static void estimate_resample(estimator *e, double total) {
  const vs_component *component = e->component;
  const vs_factor *factor = &component->factors[e->taken];
  size_t words = component->words, width = component->factor_count, from = 0;
  double spacing = total / (double)e->count, reached = e->weights[0];
  double mark = vs_random_share(&e->random) * spacing;
  for (size_t to = 0; to < e->count && vs_work(e->context, estimate_step_cost(component, factor));
       to++, mark += spacing) {
    while (reached <= mark && from + 1 < e->count) reached += e->weights[++from];
    while (e->weights[from] == 0) from--; /* only by rounding, at the very end */
    const uint64_t *covered = e->covered[0] + from * words;
    uint32_t *options = e->options[1] + to * width;
    memcpy(options, e->options[0] + from * width, e->taken * sizeof *options);
    options[e->taken] = estimate_draw(
        e, factor, estimate_open(e, factor, covered, e->complete + (e->taken + 1) * words));
    vs_factor_apply(factor, &factor->options[options[e->taken]], covered,
                    e->covered[1] + to * words, words);
  }
  *e = (estimator){e->context,
                   component,
                   e->random,
                   e->count,
                   e->taken + 1,
                   {e->options[1], e->options[0]},
                   {e->covered[1], e->covered[0]},
                   e->complete,
                   e->suffixes,
                   e->blocked,
                   e->open,
                   e->weights};
}

static vs_wide estimate_run(estimator *e, size_t sweep_cost) {
  const vs_component *component = e->component;
  size_t words = component->words, width = component->factor_count, sweeps = 0;
  vs_wide count = vs_wide_of(1);
  double variance = 0;
  while (e->taken < width && vs_ok(e->context)) {
    const vs_factor *factor = &component->factors[e->taken];
    double total = 0, squares = 0;
    for (size_t d = 0; d < e->count && vs_work(e->context, estimate_step_cost(component, factor));
         d++) {
      e->weights[d] =
          estimate_open(e, factor, e->covered[0] + d * words, e->complete + (e->taken + 1) * words);
      total += e->weights[d];
      squares += e->weights[d] * e->weights[d];
    }
    if (total <= 0 || !vs_ok(e->context)) return vs_wide_of(0);
    count = vs_wide_times(count, total / (double)e->count);
    variance += squares / total * (double)e->count / total - 1;
    estimate_resample(e, total);
    /* The threshold rises with each sweep once there are many, which bounds their cost. */
    double due = ESTIMATE_MOST_VARIANCE * (double)(sweeps < ESTIMATE_MANY_SWEEPS ? 1 : sweeps);
    if (variance < due && e->taken < width) continue;
    for (size_t d = 0; d < e->count && vs_work(e->context, sweep_cost); d++)
      VS_CHOOSE(estimate_sweep)(e, e->options[0] + d * width, e->covered[0] + d * words);
    variance = 0;
    sweeps++;
  }
  return count;
}

vs_wide vs_count_roughly(vs_pool *pool, const vs_component *component, int64_t budget,
                         vs_draws *draws) {
  size_t words = component->words, width = component->factor_count;
  size_t sweep_cost = 0, most_levels = 0, most_options = 0;
  for (size_t f = 0; f < width; f++) {
    sweep_cost += estimate_step_cost(component, &component->factors[f]);
    most_levels = VS_MAX(most_levels, component->factors[f].level_count);
    most_options = VS_MAX(most_options, component->factors[f].option_count);
  }
  size_t count = (size_t)budget / (sweep_cost * ESTIMATE_USUAL_SWEEPS + 1);
  count = VS_MIN(VS_MAX(count, DRAWS_FEWEST), draws ? draws->count : DRAWS_MOST);
  vs_pool scratch = vs_pool_for(pool->context);
  estimator e = {
      pool->context,
      component,
      1,
      count,
      0,
      {VS_NEW(&scratch, uint32_t, (count * width)), VS_NEW(&scratch, uint32_t, (count * width))},
      {VS_NEW(&scratch, uint64_t, (count * words)), VS_NEW(&scratch, uint64_t, (count * words))},
      VS_NEW(&scratch, uint64_t, (width + 1) * words),
      VS_NEW(&scratch, uint64_t, (width + 1) * words),
      VS_NEW(&scratch, uint32_t, most_levels + 2),
      VS_NEW(&scratch, double, most_options),
      VS_NEW(&scratch, double, count)};
  if (draws) *draws = (vs_draws){0, VS_NEW(pool, uint32_t, (count * width))};
  vs_wide total = vs_wide_of(0);
  if (vs_ok(pool->context)) {
    vs_bits_fill(e.complete + width * words, component->miss_count);
    for (size_t f = width; f--;)
      vs_bits_and_not(e.complete + f * words, e.complete + (f + 1) * words,
                      component->factors[f].asked, words);
    for (size_t d = 0; d < count; d++)
      vs_bits_fill(e.covered[0] + d * words, component->miss_count);
    total = estimate_run(&e, sweep_cost);
    if (draws && total.high > 0) draws->count = count;
    for (size_t d = 0; draws && d < draws->count; d++)
      for (size_t f = 0; f < width; f++)
        draws->options[f * count + d] = e.options[0][d * width + f];
  }
  vs_pool_clear(&scratch);
  return total;
}
