/* Counting consistent hypotheses, exactly or by sampling. */
#ifndef VS_EXACT_COUNT_H
#define VS_EXACT_COUNT_H

#include "families/exact/factor.h"

/* Some factors, and misses that ask of no others. Its factors have their own numbering of them. */
typedef struct {
  vs_factor *factors;
  size_t factor_count;
  size_t miss_count, words;
} vs_component;

/* The total weight of the consistent hypotheses, where `weights[f][option]` replaces the options'
** own. Takes its work from `*budget`, which is left negative if the count could not be finished. */
vs_wide vs_count_exactly(vs_context *context, const vs_component *component, double *const *weights,
                         int64_t *budget);

/* Consistent hypotheses, drawn in proportion to their weight. */
typedef struct {
  size_t count;
  uint32_t *options; /* by factor, then by draw */
} vs_draws;

/* Estimates the total weight, from a fixed seed and in about `budget` work. `draws` may be NULL;
** else its count is the most that are wanted. They are from `pool`, and there are none if no
** consistent hypothesis was found. In estimate.c. */
vs_wide vs_count_roughly(vs_pool *pool, const vs_component *component, int64_t budget,
                         vs_draws *draws);

#endif
