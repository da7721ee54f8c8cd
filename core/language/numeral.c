#include "language/numeral.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "language/short_numeral.h"

const double vs_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

double vs_decimal(double digits, int exponent) {
  for (; exponent > 22; exponent -= 22) digits *= 1e22;
  for (; exponent < -22; exponent += 22) digits /= 1e22;
  return exponent < 0 ? digits / vs_powers_of_ten[-exponent] : digits * vs_powers_of_ten[exponent];
}

/* Skips digits, appending them to `*digits`, which wraps beyond 19 of them. */
VS_INLINE const char *numeral_digits(const char *at, const char *end, uint64_t *digits) {
  for (; at < end && vs_is_digit(*at); at++) *digits = *digits * 10 + (uint64_t)(*at - '0');
  return at;
}

static bool numeral_is_exponent(const char *at, const char *end) {
  uint64_t unused = 0;
  if (vs_lower(*at++) != 'e') return false;
  if (at < end && (*at == '+' || *at == '-')) at++;
  return at < end && numeral_digits(at, end, &unused) == end;
}

/* With `codes`, integers that a leading zero or their length marks as codes are refused. */
VS_INLINE bool numeral_read(vs_context *context, const char *text, size_t size, void *origin,
                            bool codes, vs_value *number) {
  const char *end = text + size;
  bool negative = size && *text == '-';
  const char *start = text + (size && (negative || *text == '+'));
  uint64_t digits = 0;
  const char *at = numeral_digits(start, end, &digits);
  size_t whole = (size_t)(at - start), decimals = 0;
  for (; whole > 1 && *start == '0'; start++, whole--)
    if (codes) return false;
  if (at == end && whole && whole <= 19 && digits <= (uint64_t)INT64_MAX + negative) {
    *number = vs_integer((int64_t)(negative ? 0 - digits : digits));
    return true;
  }
  if (at == end && codes) return false;
  if (at < end && *at == '.') {
    const char *point = at;
    at = numeral_digits(point + 1, end, &digits);
    decimals = (size_t)(at - point) - 1;
  }
  if (!(whole + decimals) || (at < end && !numeral_is_exponent(at, end))) return false;
  double real;
  if (at == end && whole + decimals <= 19 && vs_divide_digits(digits, decimals, &real))
    *number = vs_real(negative ? -real : real);
  else
    *number = vs_real(context->host.parse_real(context, text, size, origin));
  return true;
}

bool vs_read_numeral(vs_context *context, const char *text, size_t size, void *origin,
                     vs_value *number) {
  return numeral_read(context, text, size, origin, true, number);
}

bool vs_read_any_numeral(vs_context *context, const char *text, size_t size, vs_value *number) {
  return numeral_read(context, text, size, NULL, false, number);
}

/* Writes `real` to `precision` significant digits. printf supplies the digits; the decimal point
** is ours, because printf's follows the locale. */
static void numeral_print(double real, int precision, char *text) {
  char printed[64], digits[32] = "0";
  (void)snprintf(printed, sizeof printed, "%.*e", precision - 1, real);
  int count = 0;
  const char *at = printed;
  for (; *at != 'e'; at++)
    if (vs_is_digit(*at)) digits[count++] = *at;
  int exponent = (int)strtol(at + 1, NULL, 10);
  while (count > 1 && digits[count - 1] == '0') count--;

  bool scientific = exponent < -6 || exponent > 15;
  int point = scientific ? 1 : exponent + 1; /* the digits before it */
  if (real < 0) *text++ = '-';
  for (int i = VS_MIN(point - 1, 0); i < VS_MAX(count, point); i++) {
    if (i == point) *text++ = '.';
    *text++ = (char)(i >= 0 && i < count ? digits[i] : '0');
  }
  *text = 0;
  if (scientific) (void)snprintf(text, 8, "e%d", exponent % 1000);
}

bool vs_format_number(vs_context *context, const vs_value *number, char text[VS_NUMERAL_SIZE]) {
  int64_t integer;
  if (vs_value_integer(number, &integer))
    return snprintf(text, VS_NUMERAL_SIZE, "%" PRId64, integer) > 0;
  if (isinf(number->number))
    return snprintf(text, VS_NUMERAL_SIZE, "%s9e999", number->number < 0 ? "-" : "") > 0;
  for (int precision = 15; precision <= 19; precision++) {
    vs_value back;
    numeral_print(number->number, precision, text);
    if (vs_read_numeral(context, text, strlen(text), NULL, &back) && back.number == number->number)
      return true;
  }
  numeral_print(number->number, 17, text);
  return false;
}

void vs_put_number(vs_buffer *buffer, const vs_value *number) {
  char text[VS_NUMERAL_SIZE];
  vs_format_number(buffer->pool->context, number, text);
  vs_put(buffer, text);
}

void vs_put_real(vs_buffer *buffer, double real) {
  vs_value number = vs_real(real);
  vs_put_number(buffer, &number);
}

static bool numeral_fits(const vs_value *number, const vs_value *low, const vs_value *high,
                         bool without_low) {
  return without_low ? vs_below(low, number) && !vs_below(high, number)
                     : !vs_below(number, low) && vs_below(number, high);
}

vs_value vs_roundest(const vs_value *low, const vs_value *high, bool without_low) {
  vs_value candidate = vs_real(0), fallback = without_low ? *high : *low;
  if (numeral_fits(&candidate, low, high, without_low)) return candidate;
  double size = VS_MAX(fabs(low->number), fabs(high->number));
  if (isinf(size)) return fallback;
  double middle = low->number / 2 + high->number / 2;
  int binary_exponent;
  (void)frexp(size, &binary_exponent);
  int top = binary_exponent * 30103 / 100000 + 1;
  for (int exponent = top; exponent > top - 17; exponent--) {
    double nearest = round(vs_decimal(middle, -exponent));
    /* If the nearest multiple is the end that is left out, a neighbour may still fit. */
    const double multiples[] = {nearest, nearest + (without_low ? 1 : -1)};
    for (size_t i = 0; i < VS_COUNT(multiples); i++) {
      candidate = vs_real(vs_decimal(multiples[i], exponent));
      if (numeral_fits(&candidate, low, high, without_low)) return candidate;
    }
  }
  return fallback;
}
