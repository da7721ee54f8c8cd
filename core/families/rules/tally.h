/* Histograms: the weight of each class in each bin, over a set of rows.
**
** The search asks about many sets that differ in few rows. So recent histograms are kept, and a
** new one starts from the nearest of them. */
#ifndef VS_FAMILIES_RULES_TALLY_H
#define VS_FAMILIES_RULES_TALLY_H

#include "families/rules/grid.h"

/* Borrowed from the tallies, until the next histogram is asked for. */
typedef struct {
  const uint32_t *right, *wrong; /* by a feature's offset plus its bin */
  vs_hits total;
} vs_histogram;

typedef struct vs_tallies vs_tallies;

/* The grid's pool owns the result. NULL on failure. */
vs_tallies *vs_tallies_new(vs_grid *grid);

/* The histogram of some rows, of which those of the class `sought` are right. After a failure its
** counts are too low, but may still be read. */
vs_histogram vs_tally(vs_tallies *tallies, const uint64_t *rows, bool sought);

#endif
