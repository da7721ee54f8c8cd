/* How each engine spells the parts of an exported expression. In a template:
**
**     %c  the column            %t  the column as text       %p  that without its padding
**     %f  that in lower case    %d  a date's trimmed text    %v  a number's text, rewritten
**     %w  all white space       %n  the pattern of numerals, up to their exponent
**     %i  any others            %a  an argument, itself a template
**     %%  a percent sign */
#ifndef VS_RENDER_SQL_DIALECT_H
#define VS_RENDER_SQL_DIALECT_H

#include "render/sql/sql.h"

typedef struct {
  const char *name;
  /* A column holds values of one type, and comparing it with another type is an error. */
  bool strict;
  char name_quote;
  const char *name_hazard; /* text that no quoting protects in a name, or NULL */

  const char *truth, *falsehood;
  const char *exponent;      /* keeps a numeral from being read as a decimal */
  const char *infinity;      /* a format, given the sign */
  const char *escaped;       /* characters that take a backslash in a string */
  const char *escape_prefix; /* comes before a string that has any */
  const char *nul;           /* NULL if text cannot hold one */
  const char *blob_begin, *blob_end;

  /* Templates. */
  const char *text, *white_space, *trimmed;
  const char *folded;    /* trimmed, with ASCII letters alone in lower case */
  const char *date_text; /* trimmed; a column of a date type gives ISO 8601 */
  /* The number that the column holds. In a strict dialect it is NULL for anything but a numeral.
  ** `lenient_number` never fails, but may overlook exponents of 300 and more; `long_number` keeps
  ** every digit of a 64-bit integer. */
  const char *number, *lenient_number, *long_number;

  /* Whether the column may be taken for JSON; whether the path %a leads to a scalar; and that
  ** scalar, which in a strict dialect is text. */
  const char *json_valid, *json_is_scalar, *json_scalar;

  /* Strict dialects only. `matches` and `group` stand before, between and after a text and a
  ** regular expression: whether it matches, and its first group or NULL. `days` stands around a
  ** date: the days since 2370, which is 400 years after 1970. */
  const char *matches[3], *group[3], *days[2];
  const char *real; /* the type */
} vs_sql_spellings;

const vs_sql_spellings *vs_sql_spellings_of(vs_sql_dialect dialect);

#endif
