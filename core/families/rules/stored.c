#include "families/rules/stored.h"

void vs_put_amount(vs_buffer *buffer, double amount) {
  vs_value value = vs_real(amount);
  vs_put_value(buffer, &value);
}

double vs_get_amount(vs_reader *reader, double most) {
  vs_value value = vs_get_value(reader);
  bool sound = value.type == VS_NUMBER && value.number >= 0 && value.number <= most;
  return vs_require(reader, sound) ? value.number : 0;
}

vs_predicate vs_get_conjunction(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                                size_t most) {
  vs_predicate conjunction = vs_get_predicate(reader, pool, schema);
  vs_require(reader, vs_is_conjunction(&conjunction) && conjunction.count <= most);
  return conjunction;
}

void vs_put_findings(vs_buffer *buffer, const vs_schema *schema, const uint8_t *findings) {
  for (size_t c = 0; c < vs_input_count(schema); c++) vs_put_varint(buffer, findings[c]);
}

uint8_t *vs_get_findings(vs_reader *reader, vs_pool *pool, const vs_schema *schema) {
  uint8_t *findings = VS_NEW(pool, uint8_t, vs_input_count(schema));
  for (size_t c = 0; findings && c < vs_input_count(schema); c++)
    findings[c] = (uint8_t)vs_get_varint(reader, VS_COLUMN_LONG_LIST);
  return findings;
}

void vs_put_sampling(vs_buffer *buffer, vs_sampling sampling) {
  if (sampling.rows == 0) return;
  vs_put_amount(buffer, sampling.rows);
  vs_put_varint(buffer, sampling.recounted);
}

vs_sampling vs_get_sampling(vs_reader *reader) {
  double rows = vs_get_amount(reader, VS_MOST_STORED_WEIGHT);
  vs_require(reader, rows > 0);
  return (vs_sampling){rows, vs_get_varint(reader, 1)};
}
