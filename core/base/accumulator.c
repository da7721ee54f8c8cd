#include "base/accumulator.h"

#include <math.h>
#include <string.h>

/* The lowest digit counts units of 2 to minus this power. */
#define ACCUMULATOR_LEAST_POWER 1075

void vs_accumulate(vs_accumulator *sum, double term) {
  uint64_t bits;
  memcpy(&bits, &term, sizeof bits);
  const unsigned stored = bits >> 52 & 0x7ff, place = VS_MAX(stored, 1U), shift = place % 32;
  const uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | (uint64_t)(stored != 0) << 52;
  const uint64_t upper = mantissa >> (32 - shift);
  const int64_t sign = bits >> 63 ? -1 : 1;
  int64_t *digits = sum->digits + place / 32;
  digits[0] += sign * (uint32_t)(mantissa << shift);
  digits[1] += sign * (uint32_t)upper;
  digits[2] += sign * (int64_t)(upper >> 32);
}

void vs_accumulator_subtract(vs_accumulator *sum, const vs_accumulator *part) {
  for (size_t i = 0; i < VS_COUNT(sum->digits); i++) sum->digits[i] -= part->digits[i];
}

/* Carries leave each digit between -2^31 and 2^31, so that none cancels a higher one. */
double vs_accumulated(const vs_accumulator *sum) {
  double value = 0;
  int64_t carry = 0;
  for (int i = 0; i < (int)VS_COUNT(sum->digits); i++) {
    carry += sum->digits[i];
    int32_t digit = (int32_t)carry;
    carry = (carry - digit) >> 32;
    if (digit && !isinf(value)) value += ldexp(digit, 32 * i - ACCUMULATOR_LEAST_POWER);
  }
  return value;
}
