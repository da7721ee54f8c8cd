/* How each engine spells the parts of an exported expression. The logic is in sql_test.c.
**
** In a template %c is the column, %t the column as text, %p that without its padding, and %a an
** argument. */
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
  const char *text;
  const char *trimmed, *trimmed_fully; /* of spaces, and of all ASCII white space */
  const char *folded;                  /* trimmed, with ASCII letters alone in lower case */
  /* The number that the column holds. In a strict dialect it is NULL for anything but a numeral.
  ** `lenient_number` never fails, but may overlook exponents of 300 and more; `long_number` keeps
  ** every digit of a 64-bit integer. */
  const char *number, *lenient_number, *long_number;
  /* Strict dialects only. A date as YYYY-MM-DD, and as days since 1970, or NULL if it is missing;
  ** and the number in the first group of the regular expression %a, or zero. */
  const char *day, *days, *field;
} vs_sql_spellings;

const vs_sql_spellings *vs_sql_spellings_of(vs_sql_dialect dialect);

#endif
