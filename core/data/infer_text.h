/* What a text that is no plain numeral looks like. This is for noticing numbers and dates that
** were written for people; they are never converted, since most could be read in two ways. */
#ifndef VS_DATA_INFER_TEXT_H
#define VS_DATA_INFER_TEXT_H

#include "language/value.h"

typedef enum {
  VS_LOOKS_WORD,
  VS_LOOKS_CODE,       /* 007 */
  VS_LOOKS_ISO_DATE,   /* 2024-01-31 */
  VS_LOOKS_OTHER_DATE, /* 01/02/2024, 31 Jan 2024 */
  VS_LOOKS_MEASURE,    /* 12 kg */
  VS_LOOKS_SIGNED,     /* $12, 12%, (12); this and those after it are surely numbers */
  VS_LOOKS_GROUPED,    /* 1,234 or 1 234,5 */
  VS_LOOKS_COMMA,      /* 12,5 */
  VS_LOOKS_COUNT,
} vs_look;

/* Sets `unit` for a measure. */
vs_look vs_look_of(const vs_value *text, vs_value *unit);

#endif
