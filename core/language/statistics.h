/* What the examples have shown, apart from any hypothesis. The same examples give the same
** statistics in any order, and those of two sets of examples merge into those of both. */
#ifndef VS_LANGUAGE_STATISTICS_H
#define VS_LANGUAGE_STATISTICS_H

#include "language/column.h"

/* The least and greatest of some numbers. */
typedef struct {
  /* The same bounds, drawn in to where numbers have no residue, so that doubles alone decide. */
  double quick_low, quick_high;
  vs_value low, high; /* missing while there are no numbers */
} vs_span;

VS_INLINE vs_span vs_empty_span(void) {
  return (vs_span){.quick_low = 1, .quick_high = 0};
}
VS_INLINE bool vs_span_is_empty(const vs_span *span) {
  return span->low.type == VS_MISSING;
}

void vs_span_widen(vs_span *span, const vs_value *number);

/* If so, the number has no residue. */
VS_INLINE bool vs_span_surely_has(const vs_span *span, double number) {
  return number >= span->quick_low && number <= span->quick_high;
}

VS_INLINE void vs_span_add(vs_span *span, const vs_value *number) {
  if (VS_RARELY(!vs_span_surely_has(span, number->number))) vs_span_widen(span, number);
}

void vs_span_merge(vs_span *span, const vs_span *other);
void vs_put_span(vs_buffer *buffer, const vs_span *span);
/* Reads a span of the column's canonical values. */
vs_span vs_get_span(vs_reader *reader, const vs_column *column);

/* The statistics of one feature. */
typedef struct {
  uint16_t stored; /* the VS_STORED_ flags of all values */
  vs_span span;    /* of the canonical values that are numbers */
} vs_seen;

VS_INLINE void vs_observe(vs_seen *seen, const vs_value *canonical) {
  seen->stored |= canonical->stored;
  if (canonical->type == VS_NUMBER) vs_span_add(&seen->span, canonical);
}

VS_INLINE bool vs_saw_missing(const vs_seen *seen) {
  return seen->stored & (VS_STORED_NULL | VS_STORED_BLANK | VS_STORED_MARKER);
}

void vs_seen_merge(vs_seen *seen, const vs_seen *other);
void vs_put_seen(vs_buffer *buffer, const vs_seen *seen);
vs_seen vs_get_seen(vs_reader *reader, const vs_column *column);

#endif
