/* The missing and the different values of each column of a sampled source, from all its rows. */
#ifndef VS_ANALYSIS_COLUMN_COUNTS_H
#define VS_ANALYSIS_COLUMN_COUNTS_H

#include "data/problem.h"

typedef struct {
  uint64_t missing, distinct;
  bool estimated; /* whether the different values were too many to list */
} vs_column_counts;

/* Reads the source of a problem that keeps all columns again. `readings` has a prepared column for
** each of the source's, to read its values by. Returns an array from `pool`, or NULL on failure. */
vs_column_counts *vs_count_columns(vs_pool *pool, const vs_problem *problem,
                                   const vs_column *readings);

#endif
