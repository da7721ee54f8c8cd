/* Raw values: what a text is before any column has had its say. */
#ifndef VS_LANGUAGE_RAW_H
#define VS_LANGUAGE_RAW_H

#include "language/value.h"

void vs_read_unusual_text(vs_context *context, vs_value *value, void *origin);

/* Reads text as the number, blank or marker that it may be. `origin` is for vs_host. */
VS_INLINE void vs_read_text(vs_context *context, const char *text, size_t size, void *origin,
                            vs_value *value) {
  *value = vs_text(text, size);
  /* Numerals, blanks and padding start at or below '?'; markers with it or with an N. */
  unsigned char first = size ? (unsigned char)text[0] : 0;
  if (first <= '?' || ((first | 32) == 'n' && size > 1 &&
                       ((text[1] | 32) == 'a' || (text[1] | 32) == 'u' || text[1] == '/')))
    vs_read_unusual_text(context, value, origin);
}

/* A raw value where no column's format has a say: 1e5 is a number, and 1.250 has decimals. */
vs_value vs_plainly(vs_context *context, vs_value raw);

/* The markers of a missing value, in lower case. Those after the first VS_WORD_MARKERS could well
** be meant as words, and so count only among numbers, dates and times. */
enum { VS_WORD_MARKERS = 5, VS_ALL_MARKERS = 11 };
const char *vs_marker_at(size_t place);

/* Whether a value is any of them, whatever its case and padding. */
bool vs_is_marker(const vs_value *value);

/* 1 or 0 if a raw label is that number or a word for yes or for no, and else -1. */
int vs_truth_of(const vs_value *label);

int vs_read_unusual_label(vs_context *context, const vs_value *label);

/* Reads a label. Returns 1 or 0, or -1 if it is missing or, having failed the context, neither. */
VS_INLINE int vs_read_label(vs_context *context, const vs_value *label) {
  if (label->type == VS_NUMBER && label->number * (label->number - 1) == 0)
    return (int)label->number;
  return vs_read_unusual_label(context, label);
}

#endif
