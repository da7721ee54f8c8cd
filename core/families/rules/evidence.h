/* Evidence, in nats: how much better a split explains the labels than chance would. The
** logarithm and the exponential use only the four basic operations, which round alike on every
** platform; libm's do not. */
#ifndef VS_FAMILIES_RULES_EVIDENCE_H
#define VS_FAMILIES_RULES_EVIDENCE_H

#include "base/context.h"

#define VS_LN_2 0.6931471805599453

/* Some rows, by weight: those of the class that is sought, and the others. */
typedef struct {
  uint32_t right, wrong;
} vs_hits;

VS_INLINE vs_hits vs_hits_with(vs_hits some, vs_hits more) {
  return (vs_hits){some.right + more.right, some.wrong + more.wrong};
}

/* What is left of `whole` without `part`. */
VS_INLINE vs_hits vs_hits_without(vs_hits whole, vs_hits part) {
  return (vs_hits){whole.right - part.right, whole.wrong - part.wrong};
}

/* Both are good to about 12 digits. The logarithm needs a finite number above zero. */
double vs_ln(double number);
double vs_exp(double power);

/* The log-likelihood ratio for `richer` having a greater share of right rows than `poorer`, in
** units of weight. Zero if it has not. */
double vs_evidence(vs_hits richer, vs_hits poorer);

#endif
