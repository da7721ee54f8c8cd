/* Wide numbers, for counting hypotheses: a count must be exact up to 2^63, and 1,000 columns take
** it far past the range of a double. A long double does both on x86 alone.
**
** A wide number is the unevaluated sum of two doubles (Dekker 1971), times a power of two. Only
** IEEE additions and multiplications are used, so results are the same on every platform. Whole
** numbers are exact below 2^100; others have at least the precision of a double. */
#ifndef VS_BASE_WIDE_H
#define VS_BASE_WIDE_H

#include <math.h>

#include "base/context.h"

/* (high + low) * 2^exponent. Its sign is that of `high`. */
typedef struct {
  double high, low;
  int exponent;
} vs_wide;

/* From a finite double. */
VS_INLINE vs_wide vs_wide_of(double number) {
  return (vs_wide){number, 0, 0};
}

vs_wide vs_wide_sum(vs_wide a, vs_wide b);
vs_wide vs_wide_product(vs_wide a, vs_wide b);

/* Whether `result`, from the high parts alone, is exact if they are whole, and far from
** underflow. */
VS_INLINE bool vs_wide_is_plain(vs_wide a, vs_wide b, double result) {
  return !(a.exponent | b.exponent) && a.low == 0 && b.low == 0 && result < 0x1p53 &&
         result > 0x1p-500;
}

VS_INLINE vs_wide vs_wide_add(vs_wide a, vs_wide b) {
  double sum = a.high + b.high;
  return vs_wide_is_plain(a, b, sum) ? vs_wide_of(sum) : vs_wide_sum(a, b);
}

VS_INLINE vs_wide vs_wide_subtract(vs_wide a, vs_wide b) {
  return vs_wide_add(a, (vs_wide){-b.high, -b.low, b.exponent});
}

VS_INLINE vs_wide vs_wide_multiply(vs_wide a, vs_wide b) {
  double product = a.high * b.high;
  return vs_wide_is_plain(a, b, product) ? vs_wide_of(product) : vs_wide_product(a, b);
}

VS_INLINE vs_wide vs_wide_times(vs_wide a, double factor) {
  return vs_wide_multiply(a, vs_wide_of(factor));
}

/* a / b as a double, which may be infinite or zero. `b` must not be zero. */
VS_INLINE double vs_wide_ratio(vs_wide a, vs_wide b) {
  double ratio = a.high / b.high;
  return a.exponent == b.exponent ? ratio : ldexp(ratio, a.exponent - b.exponent);
}

#endif
