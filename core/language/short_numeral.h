/* The quick way to read most numerals. It is inline because .import makes every number one. */
#ifndef VS_LANGUAGE_SHORT_NUMERAL_H
#define VS_LANGUAGE_SHORT_NUMERAL_H

#include <stdlib.h>

#include "language/value.h"

/* From 1 to 1e22, which are all exact. */
extern const double vs_powers_of_ten[23];

/* Divides digits by 10^decimals, unless the quotient lies so near the midpoint of two doubles
** that the host's parser, which rounds twice, might choose the other one. */
VS_INLINE bool vs_divide_digits(uint64_t digits, size_t decimals, double *real) {
  if (digits >= (uint64_t)1 << 53 || decimals > 18) return false;
  *real = (double)digits / vs_powers_of_ten[decimals];
  /* Hundredths are never that near. */
  if (decimals <= 2) return true;
  uint64_t bits = vs_load_u64(real), scale = (uint64_t)vs_powers_of_ten[decimals];
  uint64_t mantissa = (bits & (((uint64_t)1 << 52) - 1)) | (uint64_t)1 << 52;
  uint64_t shift = 1075 - (bits >> 52);
  /* The rounding error, in units of which the last place has `scale`. It is small, so the
  ** wrapped arithmetic is exact. */
  int64_t error = (int64_t)((shift < 64 ? digits << shift : 0) - mantissa * scale);
  return !digits || (uint64_t)llabs(error) <= scale / 2 - scale / 64;
}

/* Reads up to 8 digits, with perhaps a minus and a point, all at once. Returns the VS_STORED_ flags
** of the number, or zero for any other text, which may yet be a numeral. */
VS_INLINE uint16_t vs_read_short_numeral(const char *text, size_t size, double *number) {
  const uint64_t each = 0x0101010101010101U;
  const bool negative = size && *text == '-';
  text += negative;
  size -= negative;
  if (size - 1 >= 8) return 0;
  const uint64_t bytes = vs_load_short(text, size);
  if (VS_RARELY((uint8_t)bytes == '0' && size > 1 && text[1] != '.')) return 0;
  /* The digits' values, a byte each, with the last at the top and zeros before the first. */
  uint64_t word = (bytes ^ '0' * each) << 8 * (8 - size);
  const uint64_t other = ((word + 0x76 * each) | word) >> 7 & each;
  size_t decimals = 0;
  if (other) {
    if (other & (other - 1) || (word & other * 0xff) != other * ('.' ^ '0') || size == 1) return 0;
    decimals = (size_t)__builtin_clzll(other) / 8;
    word = (word & ~(other * 0x100 - 1)) | (word & (other - 1)) << 8;
  }
  word = (word * 0xa01 >> 8) & 0x00ff00ff00ff00ffU;
  word = (word * 0x640001 >> 16) & 0x0000ffff0000ffffU;
  word = word * 0x271000000001U >> 32;
  double real = (double)(int64_t)word;
  if (other && !vs_divide_digits(word, decimals, &real)) return 0;
  *number = negative ? 0 - real : real;
  return VS_STORED_NUMERAL | (decimals == 3 && word >= 1000 ? VS_STORED_THOUSANDS : 0);
}

#endif
