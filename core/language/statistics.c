#include "language/statistics.h"

#include "language/codec.h"

void vs_span_widen(vs_span *span, const vs_value *number) {
  /* Member by member, as it was written: copying it whole would stall on every sorted row. */
  vs_value end = vs_real(number->number);
  end.residue = number->residue;
  bool empty = vs_span_is_empty(span);
  if (empty || vs_below(&end, &span->low)) span->low = end;
  if (empty || vs_below(&span->high, &end)) span->high = end;
  span->quick_low = VS_MAX(span->low.number, 1 - VS_EXACT_BELOW);
  span->quick_high = VS_MIN(span->high.number, VS_EXACT_BELOW - 1);
}

void vs_span_merge(vs_span *span, const vs_span *other) {
  if (vs_span_is_empty(other)) return;
  vs_span_widen(span, &other->low);
  vs_span_widen(span, &other->high);
}

void vs_put_span(vs_buffer *buffer, const vs_span *span) {
  vs_put_value(buffer, &span->low);
  if (!vs_span_is_empty(span)) vs_put_value(buffer, &span->high);
}

vs_span vs_get_span(vs_reader *reader, const vs_column *column) {
  vs_span span = vs_empty_span();
  vs_value low = vs_get_value(reader);
  if (low.type == VS_MISSING) return span;
  vs_value high = vs_get_value(reader);
  bool numbers = low.type == VS_NUMBER && high.type == VS_NUMBER && !vs_below(&high, &low);
  if (vs_require(reader,
                 numbers && vs_column_admits(column, &low) && vs_column_admits(column, &high))) {
    vs_span_widen(&span, &low);
    vs_span_widen(&span, &high);
  }
  return span;
}

void vs_seen_merge(vs_seen *seen, const vs_seen *other) {
  seen->stored |= other->stored;
  vs_span_merge(&seen->span, &other->span);
}

void vs_put_seen(vs_buffer *buffer, const vs_seen *seen) {
  vs_put_varint(buffer, seen->stored);
  vs_put_span(buffer, &seen->span);
}

vs_seen vs_get_seen(vs_reader *reader, const vs_column *column) {
  uint16_t stored = (uint16_t)vs_get_varint(reader, VS_STORED_ANY);
  return (vs_seen){stored, vs_get_span(reader, column)};
}
