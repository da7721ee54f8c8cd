#include "language/schema.h"

#include "base/limits.h"
#include "language/codec.h"

/* Far above any table, and low enough that sums of counts cannot overflow. */
#define SCHEMA_MAX_ROWS ((uint64_t)1 << 60)

bool vs_schema_begin(vs_pool *pool, const vs_declaration *declaration, vs_schema *schema) {
  *schema = (vs_schema){.declaration = *declaration,
                        .width = declaration->column_count,
                        .columns = declaration->columns,
                        .seen = VS_NEW(pool, vs_seen, declaration->column_count)};
  schema->plain_count = schema->width * vs_objects_wanted(declaration);
  if (declaration->options[VS_OPTION_SCENE].given || schema->plain_count > VS_MAX_COLUMNS)
    schema->plain_count = SIZE_MAX;
  for (size_t c = 0; schema->seen && c < schema->width; c++) schema->seen[c].span = vs_empty_span();
  return schema->seen &&
         vs_schema_extend(pool, schema, declaration->passed, declaration->passed_count);
}

bool vs_schema_extend(vs_pool *pool, vs_schema *schema, const vs_column *features, size_t count) {
  if (!count) return true;
  size_t old = schema->width;
  vs_column *columns = VS_NEW(pool, vs_column, old + count);
  vs_seen *seen = VS_NEW(pool, vs_seen, old + count);
  if (!columns || !seen) return false;
  for (size_t f = 0; f < old + count; f++) {
    columns[f] = f < old ? schema->columns[f] : features[f - old];
    seen[f] = f < old ? schema->seen[f] : (vs_seen){.span = vs_empty_span()};
  }
  schema->columns = columns;
  schema->seen = seen;
  schema->width += count;
  return true;
}

bool vs_schema_keep_tested(vs_pool *pool, vs_schema *schema, const bool *tested) {
  const vs_schema all = *schema;
  vs_column *columns = VS_NEW(pool, vs_column, all.width);
  vs_seen *seen = VS_NEW(pool, vs_seen, all.width);
  uint32_t *numbers = VS_NEW(pool, uint32_t, all.width);
  if (!columns || !seen || !numbers) return false;
  size_t kept = 0;
  for (size_t f = 0; f < all.width; f++) {
    if (f >= vs_input_count(&all) && !tested[f]) continue;
    columns[kept] = all.columns[f];
    seen[kept] = all.seen[f];
    numbers[kept++] = (uint32_t)f;
  }
  schema->width = kept;
  schema->columns = columns;
  schema->seen = seen;
  schema->numbers = numbers;
  return kept - vs_input_count(&all) <= VS_MAX_DERIVED ||
         vs_fail(pool->context,
                 "the rules test more than %d derived features, the limit; declare "
                 "max_rules, or derive=off",
                 VS_MAX_DERIVED);
}

size_t vs_schema_feature_numbered(const vs_schema *schema, uint64_t number) {
  if (!schema->numbers || number < vs_input_count(schema))
    return (size_t)VS_MIN(number, schema->width);
  size_t feature = vs_input_count(schema);
  while (feature < schema->width && schema->numbers[feature] != number) feature++;
  return feature;
}

vs_kind vs_schema_kind(const vs_schema *schema, size_t column) {
  const vs_seen *seen = &schema->seen[column];
  if (schema->columns[column].kind != VS_UNDECLARED) return schema->columns[column].kind;
  if (schema->declaration.options[VS_OPTION_OBJECTS].given) return VS_CATEGORY;
  bool textual = seen->stored & (VS_STORED_WORD | VS_STORED_BLOB);
  return textual || vs_span_is_empty(&seen->span) ? VS_CATEGORY : VS_RANGE;
}

vs_format vs_schema_format(const vs_schema *schema, size_t column) {
  vs_format format = schema->columns[column].format;
  if (format.clock == VS_CLOCK_ZONED && !(schema->seen[column].stored & VS_STORED_ZONED))
    format.clock = VS_CLOCK_ISO;
  return format;
}

vs_shape vs_schema_shape(const vs_schema *schema, size_t column) {
  switch (vs_schema_kind(schema, column)) {
  case VS_SET: return VS_SHAPE_SUBSET;
  case VS_TREE: return VS_SHAPE_NODE;
  case VS_RANGE:
  case VS_ORDERED:
  case VS_DATE:
  case VS_TIME: return VS_SHAPE_INTERVAL;
  default: return VS_SHAPE_POINT;
  }
}

void vs_schema_merge(vs_schema *schema, const vs_schema *other) {
  schema->positives = VS_MIN(schema->positives + other->positives, SCHEMA_MAX_ROWS);
  schema->negatives = VS_MIN(schema->negatives + other->negatives, SCHEMA_MAX_ROWS);
  schema->skipped = VS_MIN(schema->skipped + other->skipped, SCHEMA_MAX_ROWS);
  for (size_t c = 0; c < schema->width; c++) vs_seen_merge(&schema->seen[c], &other->seen[c]);
}

void vs_put_schema(vs_buffer *buffer, const vs_schema *schema) {
  /* The declaration's length comes first, and is known only afterwards. */
  uint32_t size = 0;
  size_t start = buffer->size + sizeof size;
  vs_put_bytes(buffer, &size, sizeof size);
  vs_put_declaration(buffer, &schema->declaration, VS_AS_STORED);
  if (!vs_ok(buffer->pool->context)) return;
  size = (uint32_t)(buffer->size - start);
  memcpy(buffer->bytes + start - sizeof size, &size, sizeof size);

  vs_put_varint(buffer, schema->positives);
  vs_put_varint(buffer, schema->negatives);
  vs_put_varint(buffer, schema->skipped);
  vs_put_varint(buffer, schema->width - vs_input_count(schema));
  for (size_t f = vs_input_count(schema); f < schema->width; f++) {
    vs_put_varint(buffer, schema->numbers ? schema->numbers[f] : f);
    vs_put_feature(buffer, &schema->columns[f]);
  }
  for (size_t c = 0; c < schema->width; c++) vs_put_seen(buffer, &schema->seen[c]);
}

static bool schema_get_derived(vs_reader *reader, vs_pool *pool, vs_schema *schema) {
  size_t inputs = schema->width, count = (size_t)vs_get_varint(reader, VS_MAX_DERIVED);
  if (!count) return vs_ok(reader->context);
  vs_column *features = VS_NEW(pool, vs_column, count);
  uint32_t *numbers = schema->numbers = VS_NEW(pool, uint32_t, inputs + count);
  if (!features || !numbers) return false;
  for (size_t f = 0; f < inputs + count; f++) {
    numbers[f] = (uint32_t)(f < inputs ? f : vs_get_varint(reader, UINT32_MAX));
    if (f >= inputs &&
        !(vs_require(reader, !f || numbers[f] > numbers[f - 1]) &&
          vs_get_feature(reader, pool, schema->columns, inputs, &features[f - inputs])))
      return false;
  }
  return vs_schema_extend(pool, schema, features, count);
}

bool vs_get_schema(vs_reader *reader, vs_pool *pool, vs_schema *schema) {
  uint32_t size;
  const char *size_bytes = vs_get_bytes(reader, sizeof size);
  if (!size_bytes) return false;
  memcpy(&size, size_bytes, sizeof size);
  const char *text = vs_get_bytes(reader, size);
  vs_declaration declaration;
  if (!text || !vs_declaration_parse(pool, text, size, VS_AS_STORED, &declaration) ||
      !vs_schema_begin(pool, &declaration, schema))
    return false;
  for (size_t c = 0; c < declaration.column_count; c++)
    declaration.columns[c].format.carries = reader->format == 1;
  schema->positives = vs_get_varint(reader, 2 * SCHEMA_MAX_ROWS);
  schema->negatives = vs_get_varint(reader, 2 * SCHEMA_MAX_ROWS);
  schema->skipped = vs_get_varint(reader, 2 * SCHEMA_MAX_ROWS);
  if (reader->format != 1 && !schema_get_derived(reader, pool, schema)) return false;
  for (size_t c = 0; c < schema->width; c++)
    schema->seen[c] = vs_get_seen(reader, &schema->columns[c]);
  return vs_ok(reader->context);
}
