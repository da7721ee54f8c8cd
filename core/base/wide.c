#include "base/wide.h"

/* Far beyond any count that is shown, and low enough that two exponents can be added. */
#define WIDE_MOST_EXPONENT 1000000000

/* The same number with `high` from a half to one, unless it is zero. */
static vs_wide wide_scaled(vs_wide a) {
  int shift;
  double high = frexp(a.high, &shift);
  return (vs_wide){high, ldexp(a.low, -shift), a.exponent + shift};
}

/* Moves into `high` all of `low` that it can hold, which is exact if `high` is the larger. */
static vs_wide wide_carried(double high, double low, int exponent) {
  double sum = high + low;
  exponent = VS_MIN(VS_MAX(exponent, -WIDE_MOST_EXPONENT), WIDE_MOST_EXPONENT);
  return (vs_wide){sum, low - (sum - high), sum == 0 ? 0 : exponent};
}

vs_wide vs_wide_sum(vs_wide a, vs_wide b) {
  if (a.high == 0 || b.high == 0) return a.high == 0 ? b : a;
  if (a.exponent < b.exponent) return vs_wide_sum(b, a);
  if (a.exponent > b.exponent)
    b = (vs_wide){ldexp(b.high, b.exponent - a.exponent), ldexp(b.low, b.exponent - a.exponent)};
  double sum = a.high + b.high, from_b = sum - a.high;
  double lost = (a.high - (sum - from_b)) + (b.high - from_b);
  return wide_carried(sum, lost + a.low + b.low, a.exponent);
}

/* The first 26 bits of a number. Products of such halves are exact. */
static double wide_upper_half(double number) {
  double spread = number * (0x1p27 + 1);
  return spread - (spread - number);
}

vs_wide vs_wide_product(vs_wide a, vs_wide b) {
  double product = a.high * b.high;
  if (a.high == 0 || b.high == 0) return vs_wide_of(0);
  if (!(fabs(product) < 0x1p400 && fabs(product) > 0x1p-400)) {
    a = wide_scaled(a);
    b = wide_scaled(b);
    product = a.high * b.high;
  }
  double a_upper = wide_upper_half(a.high), a_lower = a.high - a_upper;
  double b_upper = wide_upper_half(b.high), b_lower = b.high - b_upper;
  double lost =
      a_upper * b_upper - product + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower;
  return wide_carried(product, lost + a.high * b.low + a.low * b.high, a.exponent + b.exponent);
}
