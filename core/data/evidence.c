#include "data/evidence.h"

#include <math.h>

double vs_ln(double number) {
  int exponent;
  double mantissa = frexp(number, &exponent);
  if (mantissa < 0.7071) {
    mantissa *= 2;
    exponent--;
  }
  /* ln m = 2 artanh((m - 1) / (m + 1)) */
  double ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
  for (int odd = 15; odd > 0; odd -= 2) sum = sum * ratio * ratio + 1.0 / odd;
  return 2 * ratio * sum + exponent * VS_LN_2;
}

double vs_exp(double power) {
  if (power < -700) return 0;
  int doublings = (int)floor(power / VS_LN_2 + 0.5);
  double rest = power - doublings * VS_LN_2, sum = 1;
  for (int term = 11; term > 0; term--) sum = 1 + sum * rest * (1.0 / term);
  return ldexp(sum, doublings);
}

/* The nats that it takes to say which rows are right. */
static double evidence_entropy(double right, double wrong) {
  if (right == 0 || wrong == 0) return 0;
  return right * vs_ln(1 + wrong / right) + wrong * vs_ln(1 + right / wrong);
}

double vs_evidence(vs_counts richer, vs_counts poorer) {
  if ((uint64_t)richer.right * poorer.wrong <= (uint64_t)poorer.right * richer.wrong) return 0;
  return evidence_entropy(richer.right + poorer.right, richer.wrong + poorer.wrong) -
         evidence_entropy(richer.right, richer.wrong) -
         evidence_entropy(poorer.right, poorer.wrong);
}

/* The logarithm of the factorial, by Stirling's series, for any number from zero. */
static double evidence_ln_factorial(double number) {
  double product = 1;
  for (int i = 0; i < 4; i++) product *= ++number;
  return (number + 0.5) * vs_ln(number) - number + 0.9189385332046727 + 1 / (12 * number) -
         vs_ln(product);
}

/* The logarithm of the number of ways to say which rows are right. */
static double evidence_ln_ways(double right, double wrong) {
  return evidence_ln_factorial(right + wrong) - evidence_ln_factorial(right) -
         evidence_ln_factorial(wrong);
}

double vs_significance(vs_observed richer, vs_observed poorer) {
  if (richer.right * poorer.wrong <= poorer.right * richer.wrong) return 0;
  double ratio = richer.wrong * poorer.right / ((richer.right + 1) * (poorer.wrong + 1));
  double nats = evidence_ln_ways(richer.right + poorer.right, richer.wrong + poorer.wrong) -
                evidence_ln_ways(richer.right, richer.wrong) -
                evidence_ln_ways(poorer.right, poorer.wrong) + vs_ln(1 - ratio);
  return nats > 0 ? nats : 0;
}

double vs_tail_evidence(double excess, double variance, double skew) {
  double normal = excess * excess / (2 * variance), rise = skew * excess / variance;
  /* Near zero the exact form cancels, and its series serves. */
  if (rise < 0.01) return normal * (1 - rise / 3);
  return normal * 2 * ((1 + rise) * vs_ln(1 + rise) - rise) / (rise * rise);
}
