/* Formats: how one column writes its numbers, dates and words, where that is not the plain way.
**
** Inference chooses a column's format from its values, and a model stores it. Reading a value and
** writing the SQL that reads it both follow the two tables here, of layouts and of rewrites, so a
** new spelling is a new row in one of them. A zeroed format is the plain one. */
#ifndef VS_LANGUAGE_FORMAT_H
#define VS_LANGUAGE_FORMAT_H

#include "language/case_folding.h"

#define VS_AFFIX_SIZE 16

/* How a time of day is written. Models store the first two. */
typedef enum {
  VS_CLOCK_ZONED, /* 08:30:00.5, with any of the zones Z, +02:00, +0200, +02 and UTC */
  VS_CLOCK_LOOSE, /* also 8:30 and 8:30 PM, but only the first two zones */
  VS_CLOCK_ISO,   /* two digits for the hour, and only the first two zones */
} vs_clock;

typedef struct {
  uint32_t rewrites;         /* a bit for each row of the table that applies to numbers */
  char affix[VS_AFFIX_SIZE]; /* the currency sign, percent sign or unit that numbers carry */
  uint8_t layout;            /* of dates: its row in the table */
  uint8_t clock;             /* vs_clock */
  uint8_t letters;           /* vs_case */
  bool verbatim;             /* 0e1234 is a code, and not zero */
  bool carries;              /* 00.9996 seconds are a whole second, as in format 1; not stored */
} vs_format;

/* A layout of dates. Its fields are d for the day, m for the month, n for the month's name, and Y
** or y for a year of four or two digits. Any of " ,-./" stand between them. */
typedef struct {
  const char *fields;
  const char *example;
  int milliseconds; /* in one unit of a date that is a count since 1970; otherwise zero */
} vs_layout;

enum {
  VS_LAYOUT_ISO, /* 2024-01-31 or 2024/01/31, which every layout with fields reads too */
  VS_LAYOUT_SECONDS,
  VS_LAYOUT_MILLISECONDS,
  VS_LAYOUT_YMD,
  VS_LAYOUT_DMY,
  VS_LAYOUT_MDY,
  VS_LAYOUT_YEAR_MONTH,
  VS_LAYOUT_COUNT = 15,
};

const vs_layout *vs_layout_at(size_t row);

/* A number is read by taking its affix out, making these replacements in order, and reading what
** is left as a numeral. */
typedef struct {
  const char *from, *to;
} vs_rewrite;

enum {
  VS_REWRITE_INFINITY = 11, /* the first of those that spell infinity */
  /* The last three follow trimming. Group marks go only if the last is followed by three digits. */
  VS_REWRITE_COMMA_GROUPS = 15,
  VS_REWRITE_POINT_GROUPS,
  VS_REWRITE_DECIMAL_COMMA,
  VS_REWRITE_COUNT,
};

const vs_rewrite *vs_rewrite_at(size_t row);

VS_INLINE bool vs_rewrites(const vs_format *format, size_t row) {
  return format->rewrites >> row & 1;
}

/* The rewrites for numbers such as 6.548,82 or, without `comma`, 6,548.82. */
VS_INLINE uint32_t vs_grouped_rewrites(bool comma) {
  return comma ? 1U << VS_REWRITE_POINT_GROUPS | 1U << VS_REWRITE_DECIMAL_COMMA
               : 1U << VS_REWRITE_COMMA_GROUPS;
}

/* The bits of the rewrites, other than the last three, that would change a text. */
uint32_t vs_rewrites_in(const vs_value *text);

/* Turns a raw value into its number. Leading zeros and length mark no code here. Returns false, and
** changes nothing, if it is none. */
bool vs_read_number(vs_context *context, const vs_format *format, vs_value *value);

/* Whether a format is one that a model may hold. */
bool vs_format_is_sound(const vs_format *format);

#endif
