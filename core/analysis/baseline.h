/* What a measurement would be in each row if nothing had changed between two sources, which are the
** dataset's negatives and its positives.
**
** Rows differ by what they are far more than by when they came. Taking that out first, as the
** analysis of covariance does, lets a small change show, and keeps a shift in the mix of rows from
** passing for a change in their values. */
#ifndef VS_ANALYSIS_BASELINE_H
#define VS_ANALYSIS_BASELINE_H

#include "analysis/strata.h"
#include "data/histogram.h"

/* Arrays go by the bits of a set of rows. */
typedef struct {
  vs_strata *strata;
  const double *numbers; /* from -1 to 1 */
  double *fitted;        /* what the features predict of them, in either source */
} vs_baseline;

/* Fits a sum of one term for each of a few features. There must be one stratum. */
bool vs_baseline_fit(vs_strata *strata, const double *numbers, vs_baseline *baseline);

/* Writes a response of the kind VS_RESPONSE_UNEVEN, whose sum over some rows is how much more their
** numbers rose than those of their strata did. A stratum may have risen by an amount or by a
** factor. */
bool vs_baseline_changes(const vs_baseline *baseline, double *changes);

#endif
