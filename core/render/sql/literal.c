#include "render/sql/literal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "language/literal.h"
#include "language/numeral.h"
#include "render/sql/dialect.h"

void vs_sql_name(const vs_sql_writer *writer, const char *name) {
  const vs_sql_spellings *dialect = vs_sql_spellings_of(writer->dialect);
  size_t size = strlen(name);
  if (dialect->name_hazard && strstr(name, dialect->name_hazard))
    vs_fail(writer->buffer->pool->context,
            "%s cannot quote the %s in the name of column %.100s; learn with another name",
            dialect->name, dialect->name_hazard, name);
  /* Only the host's own keywords are known, so other engines get every name in quotes. */
  if (writer->dialect == VS_SQLITE && vs_is_plain_word(name, size) &&
      !writer->is_keyword(name, (int)size) && !vs_same_name(name, "true") &&
      !vs_same_name(name, "false"))
    vs_put(writer->buffer, name);
  else
    vs_put_quoted(writer->buffer, dialect->name_quote, name, size);
}

/* A real that the host reads from no numeral, as its mantissa scaled by powers of two. */
static void sql_exact_real(vs_buffer *buffer, double real) {
  int exponent;
  int64_t mantissa = (int64_t)ldexp(frexp(real, &exponent), 53);
  vs_putf(buffer, "(%" PRId64 " * 1.0", mantissa);
  exponent -= 53;
  for (int left = exponent < 0 ? -exponent : exponent; left > 0; left -= 62)
    vs_putf(buffer, " %c %" PRId64, exponent < 0 ? '/' : '*', (int64_t)1 << VS_MIN(left, 62));
  vs_put(buffer, ")");
}

/* Reads one of vs_format_number()'s numerals with correct rounding, as the other engines do.
** Without its decimal point, strtod reads it alike in every locale. */
static double sql_parse_exactly(vs_context *context, const char *text, size_t size, void *origin) {
  (void)context, (void)origin;
  char digits[2 * VS_NUMERAL_SIZE];
  size_t count = 0, at = 0;
  long exponent = 0;
  for (bool fraction = false; at < size && text[at] != 'e'; at++) {
    exponent -= fraction;
    fraction |= text[at] == '.';
    if (text[at] != '.') digits[count++] = text[at];
  }
  if (at < size) exponent += strtol(text + at + 1, NULL, 10);
  (void)snprintf(digits + count, sizeof digits - count, "e%ld", exponent);
  return strtod(digits, NULL);
}

/* The host's parser is not exact. Where it read the column's numerals, the numeral that it reads
** back is the one that stood there, and another engine will read both alike. */
static void sql_number(vs_buffer *buffer, const vs_sql_spellings *dialect, const vs_value *value,
                       uint16_t stored) {
  char numeral[VS_NUMERAL_SIZE];
  vs_context exact = {.host.parse_real = sql_parse_exactly};
  bool by_host = !dialect->strict || (stored & VS_STORED_NUMERAL);
  bool reads_back = vs_format_number(by_host ? buffer->pool->context : &exact, value, numeral);
  if (isinf(value->number))
    vs_putf(buffer, dialect->infinity, value->number < 0 ? "-" : "");
  else if (!reads_back && !dialect->strict)
    sql_exact_real(buffer, value->number);
  else
    vs_putf(buffer, "%s%s", numeral,
            strchr(numeral, '.') && !strchr(numeral, 'e') ? dialect->exponent : "");
}

/* Text without a NUL. */
static void sql_string(vs_buffer *buffer, const vs_sql_spellings *dialect, const char *text,
                       size_t size) {
  bool escapes = false;
  for (const char *special = dialect->escaped; *special; special++)
    escapes |= memchr(text, *special, size) != NULL;
  if (!escapes) {
    vs_put_quoted(buffer, '\'', text, size);
    return;
  }
  vs_putf(buffer, "%s'", dialect->escape_prefix);
  for (size_t i = 0; i < size; i++) {
    if (strchr(dialect->escaped, text[i]))
      vs_put(buffer, "\\");
    else if (text[i] == '\'')
      vs_put(buffer, "'");
    vs_put_byte(buffer, (unsigned char)text[i]);
  }
  vs_put(buffer, "'");
}

/* A NUL would end the statement. */
static void sql_spliced_string(vs_buffer *buffer, const vs_sql_spellings *dialect,
                               const vs_value *text) {
  if (!dialect->nul) {
    vs_fail(buffer->pool->context,
            "%s has a NUL character, which text in %s cannot hold; remove it before learning",
            vs_quote(buffer->pool->context, text).text, dialect->name);
    return;
  }
  vs_put(buffer, "(");
  for (const char *at = text->text, *end = at + text->size; at;) {
    const char *nul = memchr(at, 0, (size_t)(end - at));
    sql_string(buffer, dialect, at, (size_t)((nul ? nul : end) - at));
    if (nul) vs_putf(buffer, " || %s || ", dialect->nul);
    at = nul ? nul + 1 : NULL;
  }
  vs_put(buffer, ")");
}

void vs_sql_literal(const vs_sql_writer *writer, const vs_value *value, uint16_t stored) {
  const vs_sql_spellings *dialect = vs_sql_spellings_of(writer->dialect);
  vs_buffer *buffer = writer->buffer;
  if (value->type == VS_NUMBER) {
    sql_number(buffer, dialect, value, stored);
  } else if (value->type == VS_BLOB) {
    vs_put(buffer, dialect->blob_begin);
    for (size_t i = 0; i < value->size && vs_work(buffer->pool->context, 100); i++)
      vs_putf(buffer, "%02x", (uint8_t)value->text[i]);
    vs_put(buffer, dialect->blob_end);
  } else if (memchr(value->text, 0, value->size)) {
    sql_spliced_string(buffer, dialect, value);
  } else {
    sql_string(buffer, dialect, value->text, value->size);
  }
}
