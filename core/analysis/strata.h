/* Strata: the rows, grouped by which of the segments found so far they are in.
**
** A row is expected to have the mean of its stratum. That explains all that those segments can,
** however they overlap and combine. A further segment is tested against shuffling the rows within
** each stratum, as in the test of Cochran, Mantel and Haenszel. Rows weigh as much as they prove
** (see sample.h). */
#ifndef VS_ANALYSIS_STRATA_H
#define VS_ANALYSIS_STRATA_H

#include "data/split.h"

/* The share of some rows, and the sums of their values' powers, each weighed by its row's share. */
typedef struct {
  double size, sum, squares, cubes;
} vs_moments;

/* The dataset's pool owns the arrays. Those by row go by the bits of a set of rows. */
typedef struct {
  vs_dataset *dataset;
  double *shares;      /* by row: its observations, scaled so that all make at most 1 */
  double observations; /* that a share of 1 stands for */
  uint32_t *of_row;
  size_t count;
  vs_moments *moments; /* by stratum, of the response that was measured last */
  vs_moments *inside;  /* scratch of the same size */
  vs_residual *residuals;
  double least_variance; /* of an observation, in the fixed point of the residuals */
} vs_strata;

typedef enum {
  VS_RESPONSE_LABEL,  /* 1 for the dataset's positives, and 0 for its negatives */
  VS_RESPONSE_NUMBER, /* of like spread within a stratum */
  VS_RESPONSE_UNEVEN, /* centred on zero, and each value is the best guide to its own spread */
} vs_response_kind;

/* What is compared between rows: for each a number from -1 to 1. */
typedef struct {
  vs_response_kind kind;
  const double *values;
} vs_response;

/* Starts with one stratum. */
bool vs_strata_begin(vs_dataset *dataset, vs_strata *strata);

/* Splits each stratum into the rows that are in a set and those that are not. */
bool vs_strata_split(vs_strata *strata, const uint64_t *rows);

/* Measures a response, and makes what the strata leave of it the dataset's residuals. Returns the
** objective, without a penalty, that seeks high sums of them. Its skew may be negative. */
vs_objective vs_strata_measure(vs_strata *strata, const vs_response *response);

/* The nats of evidence that the response last measured is higher in some rows than their strata
** explain or, if `sign` is -1, lower. */
double vs_strata_evidence(vs_strata *strata, const vs_response *response, const uint64_t *rows,
                          int sign);

/* The same without strata, for `part` against the other rows of `whole`. */
double vs_contrast_evidence(const vs_strata *strata, const vs_response *response,
                            const uint64_t *part, const uint64_t *whole, int sign);

#endif
