/* The tests on one column by which it is worth selecting related rows. */
#ifndef VS_DATA_RELATED_FILTERS_H
#define VS_DATA_RELATED_FILTERS_H

#include "data/related/trial.h"

/* Of a category, so many values are tried: those whose presence says most about the target. */
#define VS_FILTER_VALUES 32
#define VS_MAX_FILTERS (2 * VS_FILTER_VALUES)

typedef struct {
  vs_test test; /* its value is the database's */
  double nats;  /* the logarithm of the number of tests that it was chosen from */
} vs_filter;

/* Writes the tests for some of the tuples, the most promising first, and returns how many. */
size_t vs_choose_filters(vs_path_trial *along, const vs_selection *selection, vs_path_column column,
                         vs_filter filters[VS_MAX_FILTERS]);

#endif
