/* What a text that is no plain numeral looks like. One value seldom settles how it is to be read,
** so inference gathers these over a whole column. */
#ifndef VS_DATA_INFER_TEXT_H
#define VS_DATA_INFER_TEXT_H

#include "language/value.h"

typedef enum {
  VS_LOOKS_WORD,
  VS_LOOKS_CODE,       /* 007 */
  VS_LOOKS_MEASURE,    /* 12 kg */
  VS_LOOKS_NUMBER,     /* 12,5 or 1 234, $12, 12%, (12), inf */
  VS_LOOKS_EXPONENT,   /* 12e45 */
  VS_LOOKS_TIME,       /* 17:05 */
  VS_LOOKS_MONTH,      /* 2024-01, Jan 2024 */
  VS_LOOKS_OTHER_DATE, /* 01/02/2024, 31 Jan 2024 */
  VS_LOOKS_ISO_DATE,   /* 2024-01-31 */
  VS_LOOKS_MARKER,     /* None, which is missing only among numbers, dates or times */
  VS_LOOKS_COUNT,
} vs_look;

/* What a number shows of the use of commas and points. */
enum {
  VS_MARKS_COMMA_DECIMAL = 1 << 0, /* 12,5 */
  VS_MARKS_COMMA_GROUP = 1 << 1,   /* 1,250,000 or 1,250.50 */
  VS_MARKS_COMMA_EITHER = 1 << 2,  /* 1,250 */
  VS_MARKS_POINT_DECIMAL = 1 << 3,
  VS_MARKS_POINT_GROUP = 1 << 4,
  VS_MARKS_POINT_EITHER = 1 << 5,
  VS_MARKS_TRAILING_ZERO = 1 << 6,  /* one that may be either ends in a zero */
  VS_MARKS_BARE_HUNDREDS = 1 << 7,  /* three digits, and no mark */
  VS_MARKS_BARE_THOUSANDS = 1 << 8, /* more digits, and no mark */
  VS_MARKS_POINT_CURRENCY = 1 << 9, /* led by a sign such as $, which goes with a decimal point */
  VS_MARKS_CURRENCY = 1 << 10,
  VS_MARKS_EITHER = VS_MARKS_COMMA_EITHER | VS_MARKS_POINT_EITHER,
};

typedef struct {
  vs_look look;
  /* Of a code, measure or number: */
  unsigned marks;
  vs_value affix; /* its currency sign, percent sign or unit, within the text; or missing */
} vs_appearance;

vs_appearance vs_appearance_of(const vs_value *text);

#endif
