/* Histograms: the weight of each class, or the sum of residuals, in each bin, over a set of rows.
**
** The search asks about many sets that differ in few rows. So recent histograms are kept, and a
** new one starts from the nearest of them. */
#ifndef VS_DATA_HISTOGRAM_H
#define VS_DATA_HISTOGRAM_H

#include "data/dataset.h"

/* Borrowed from the cache, until the next histogram is asked for. */
typedef struct {
  const uint32_t *right, *wrong; /* by a feature's offset plus its bin */
  vs_counts total;
} vs_histogram;

typedef struct vs_histogram_cache vs_histogram_cache;

/* The dataset's pool owns the result. NULL on failure. */
vs_histogram_cache *vs_histogram_cache_new(vs_dataset *dataset);

/* Forgets what was counted, as it must when the dataset's residuals change. */
void vs_histogram_cache_clear(vs_histogram_cache *cache);

/* The histogram of some rows, of which those of the class `sought` are right. After a failure its
** counts are too low, but may still be read. */
vs_histogram vs_histogram_of(vs_histogram_cache *cache, const uint64_t *rows, bool sought);

#endif
