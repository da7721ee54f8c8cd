/* Evidence, in nats: how much better a split explains the labels than chance would. The
** logarithm and the exponential use only the four basic operations, which round alike on every
** platform; libm's do not. */
#ifndef VS_DATA_EVIDENCE_H
#define VS_DATA_EVIDENCE_H

#include "base/context.h"

#define VS_LN_2 0.6931471805599453
/* The evidence that a finding needs beyond its description: odds of 20 to 1 against chance. */
#define VS_SIGNAL_NATS 3

/* Two statistics that add up over rows, each below 2^31. For a yes-or-no target they are the weight
** of the class that is sought and that of the other. For residuals (see dataset.h) `right` is their
** sum, in two's complement, and `wrong` is its variance. */
typedef struct {
  uint32_t right, wrong;
} vs_counts;

VS_INLINE vs_counts vs_counts_with(vs_counts some, vs_counts more) {
  return (vs_counts){some.right + more.right, some.wrong + more.wrong};
}

/* What is left of `whole` without `part`. */
VS_INLINE vs_counts vs_counts_without(vs_counts whole, vs_counts part) {
  return (vs_counts){whole.right - part.right, whole.wrong - part.wrong};
}

/* Both are good to about 12 digits. The logarithm needs a finite number above zero. */
double vs_ln(double number);
double vs_exp(double power);

/* The log-likelihood ratio for `richer` having a greater share of right rows than `poorer`, in
** units of weight. Zero if it has not. */
double vs_evidence(vs_counts richer, vs_counts poorer);

/* Some rows, by the observations that they amount to. */
typedef struct {
  double right, wrong;
} vs_observed;

/* Minus the logarithm of the chance that shuffled labels would put as many right rows in `richer`:
** Fisher's exact test, bounded from above by a geometric series. It is zero where that chance is
** not small. */
double vs_significance(vs_observed richer, vs_observed poorer);

/* Minus the logarithm of the chance that a sum exceeds its mean by `excess`, which is positive.
** `skew` is its third cumulant over its variance, or zero if that is negative. It is Bennett's
** bound, for the Poisson distribution with those moments; without skew, half the square of the
** z-score. */
double vs_tail_evidence(double excess, double variance, double skew);

#endif
