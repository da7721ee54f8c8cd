/* Numbers as text, in both directions, in agreement with the host and whatever the locale. */
#ifndef VS_LANGUAGE_NUMERAL_H
#define VS_LANGUAGE_NUMERAL_H

#include "language/value.h"

/* Reads trimmed text as a decimal number, or returns false and leaves `number` alone. A leading
** zero, as in 007, marks a code rather than a number, and so do more digits than 64 bits hold. */
bool vs_read_numeral(vs_context *context, const char *text, size_t size, void *origin,
                     vs_value *number);

/* The same, where codes are numbers too. */
bool vs_read_any_numeral(vs_context *context, const char *text, size_t size, vs_value *number);

#define VS_NUMERAL_SIZE 40

/* Writes the shortest numeral that reads back as the same number; infinities are 9e999. Returns
** false if the host, whose parser is not exact, reads none so. The text then has 17 digits. */
bool vs_format_number(vs_context *context, const vs_value *number, char text[VS_NUMERAL_SIZE]);

void vs_put_number(vs_buffer *buffer, const vs_value *number);
void vs_put_real(vs_buffer *buffer, double real);

/* digits * 10^exponent, correctly rounded where digits < 2^53 and |exponent| <= 22. */
double vs_decimal(double digits, int exponent);

/* The number with the fewest significant digits from `low` to `high`, nearest the middle. The
** end named by `without_low` (low if set, else high) is left out. Needs low < high. */
vs_value vs_roundest(const vs_value *low, const vs_value *high, bool without_low);

#endif
