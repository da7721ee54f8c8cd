/* Sums of reals that do not depend on the order of their terms. */
#ifndef VS_BASE_ACCUMULATOR_H
#define VS_BASE_ACCUMULATOR_H

#include "base/context.h"

/* A number of at most 1 in size, rounded to a multiple of 2^-50. Doubles add such terms without
** error while the sum stays below 8. It is the quick way, for terms that are scaled to suit it. */
VS_INLINE double vs_exact_term(double term) {
  return term + 6 - 6;
}

/* A fixed-point number as wide as the range of doubles (a Kulisch accumulator). Its digits have 32
** bits, and room for the carries of 2^30 terms. Starts zeroed. */
typedef struct {
  int64_t digits[67];
} vs_accumulator;

void vs_accumulate(vs_accumulator *sum, double term);
void vs_accumulator_subtract(vs_accumulator *sum, const vs_accumulator *part);
double vs_accumulated(const vs_accumulator *sum);

#endif
