#include "language/feature.h"

#include "language/codec.h"
#include "language/declaration.h"
#include "language/json_path.h"
#include "language/numeral.h"
#include "language/related.h"
#include "language/substring.h"

#define FEATURE_KIND(kind) (1U << (kind))
/* An undeclared column holds numbers or words, as its examples turn out. */
#define FEATURE_MEASURES                                                                           \
  (FEATURE_KIND(VS_UNDECLARED) | FEATURE_KIND(VS_RANGE) | FEATURE_KIND(VS_TIME))
#define FEATURE_CATEGORIES                                                                         \
  (FEATURE_KIND(VS_UNDECLARED) | FEATURE_KIND(VS_CATEGORY) | FEATURE_KIND(VS_NOCASE) |             \
   FEATURE_KIND(VS_SET))

typedef struct {
  const char *name;
  size_t arity;
  unsigned takes; /* a bit for each kind that an input may have */
  vs_type argument;
  vs_kind gives; /* VS_UNDECLARED if that varies */
} feature_signature;

static const feature_signature feature_signatures[VS_OPERATION_COUNT] = {
    [VS_WEEKDAY] = {"weekday", 1, FEATURE_KIND(VS_DATE), VS_MISSING, VS_CATEGORY},
    [VS_MONTH] = {"month", 1, FEATURE_KIND(VS_DATE), VS_MISSING, VS_CATEGORY},
    [VS_HOUR] = {"hour", 1, FEATURE_KIND(VS_DATE), VS_MISSING, VS_RANGE},
    [VS_DAYS_BETWEEN] = {"days", 2, FEATURE_KIND(VS_DATE), VS_MISSING, VS_RANGE},
    [VS_CONTAINS] = {"contains", 1, FEATURE_KIND(VS_FREE_TEXT), VS_TEXT, VS_CATEGORY},
    [VS_STARTS_WITH] = {"starts", 1, FEATURE_KIND(VS_FREE_TEXT), VS_TEXT, VS_CATEGORY},
    [VS_LENGTH] = {"length", 1, FEATURE_KIND(VS_FREE_TEXT), VS_MISSING, VS_RANGE},
    [VS_DIGIT_RUN] = {"digits", 1, FEATURE_KIND(VS_FREE_TEXT), VS_MISSING, VS_RANGE},
    [VS_COMPARISON] = {"compare", 2, FEATURE_MEASURES, VS_MISSING, VS_CATEGORY},
    [VS_EQUALITY] = {"same", 2, FEATURE_CATEGORIES, VS_MISSING, VS_CATEGORY},
    [VS_JSON_PATH] = {"json", 1, FEATURE_KIND(VS_JSON), VS_TEXT, VS_UNDECLARED},
    [VS_PASSED] = {"passed", 0, 0, VS_BLOB, VS_UNDECLARED},
};

size_t vs_operation_arity(vs_operation operation) {
  return feature_signatures[operation].arity;
}

static const char *feature_name(vs_pool *pool, const vs_column *inputs,
                                const vs_derivation *derivation) {
  const feature_signature *signature = &feature_signatures[derivation->operation];
  const vs_value *argument = &derivation->argument;
  vs_buffer name = vs_buffer_in(pool);
  if (derivation->operation == VS_JSON_PATH) {
    vs_put(&name, inputs[derivation->inputs[0]].name);
    vs_put_bytes(&name, argument->text + 1, argument->size - 1); /* without the $ */
    return vs_buffer_text(&name);
  }
  vs_putf(&name, "%s(", signature->name);
  for (size_t i = 0; i < signature->arity; i++)
    vs_putf(&name, "%s%s", i ? ", " : "", inputs[derivation->inputs[i]].name);
  if (argument->type == VS_TEXT) {
    vs_put(&name, ", ");
    vs_put_quoted(&name, '\'', argument->text, argument->size);
  }
  vs_put(&name, ")");
  return vs_buffer_text(&name);
}

vs_column vs_derived_feature(vs_pool *pool, const vs_column *inputs, vs_derivation derivation) {
  vs_column feature = {.name = feature_name(pool, inputs, &derivation),
                       .kind = feature_signatures[derivation.operation].gives,
                       .derivation = vs_copy(pool, &derivation, sizeof derivation)};
  vs_column_prepare(&feature);
  return feature;
}

static vs_value feature_of_text(const vs_derivation *derivation, vs_value text, vs_pool *scratch) {
  char numeral[VS_NUMERAL_SIZE] = "";
  if (VS_RARELY(!vs_has_bytes(&text))) {
    if (text.type == VS_NUMBER) vs_format_number(scratch->context, &text, numeral);
    text = vs_text(numeral, strlen(numeral));
  }
  switch (derivation->operation) {
  case VS_CONTAINS: return vs_integer(vs_text_contains(&text, &derivation->argument));
  case VS_STARTS_WITH: return vs_integer(vs_text_starts_with(&text, &derivation->argument));
  case VS_LENGTH: return vs_integer((int64_t)vs_text_length(&text));
  default: return vs_integer((int64_t)vs_text_digit_run(&text, VS_LONGEST_DIGIT_RUN));
  }
}

static vs_value feature_of_pair(vs_operation operation, const vs_value *a, const vs_value *b) {
  if (a->type == VS_MISSING || b->type == VS_MISSING) return vs_missing();
  if (operation == VS_EQUALITY) return vs_integer(vs_same_word(a, b));
  if (a->type != VS_NUMBER || b->type != VS_NUMBER) return vs_missing();
  if (operation == VS_DAYS_BETWEEN) return vs_real((b->number - a->number) / VS_DAY);
  return vs_integer((int)vs_below(b, a) - (int)vs_below(a, b));
}

vs_value vs_derive(const vs_derivation *derivation, const vs_value *row, vs_pool *scratch) {
  const vs_value *input = &row[derivation->inputs[0]];
  switch (derivation->operation) {
  case VS_WEEKDAY: return input->type ? vs_integer(vs_weekday_of(input->number)) : vs_missing();
  case VS_MONTH: return input->type ? vs_integer(vs_month_of(input->number)) : vs_missing();
  case VS_HOUR: return input->type ? vs_integer(vs_hour_of(input->number)) : vs_missing();
  case VS_DAYS_BETWEEN:
  case VS_COMPARISON:
  case VS_EQUALITY:
    return feature_of_pair(derivation->operation, input, &row[derivation->inputs[1]]);
  case VS_JSON_PATH: return vs_json_extract(input, &derivation->argument, scratch);
  default: return feature_of_text(derivation, *input, scratch);
  }
}

void vs_put_entry(vs_buffer *buffer, const vs_column *column) {
  vs_column entry = *column;
  vs_buffer text = vs_buffer_in(buffer->pool);
  vs_put_declaration(&text, &(vs_declaration){.entries = &entry, .entry_count = 1}, VS_AS_STORED);
  vs_put_counted(buffer, vs_buffer_text(&text), text.size);
}

void vs_put_feature(vs_buffer *buffer, const vs_column *feature) {
  const vs_derivation *derivation = feature->derivation;
  const feature_signature *signature = &feature_signatures[derivation->operation];
  vs_put_varint(buffer, derivation->operation);
  for (size_t i = 0; i < signature->arity; i++) vs_put_varint(buffer, derivation->inputs[i]);
  vs_put_value(buffer, &derivation->argument);
  if (derivation->operation == VS_JSON_PATH) vs_put_entry(buffer, feature);
}

static bool feature_argument_is_sound(const vs_derivation *derivation) {
  const vs_value *argument = &derivation->argument;
  if (argument->type != feature_signatures[derivation->operation].argument) return false;
  if (derivation->operation == VS_JSON_PATH) return vs_is_json_path(argument);
  return argument->type != VS_TEXT || vs_is_search_word(argument);
}

bool vs_get_entry(vs_reader *reader, vs_pool *pool, vs_column *column) {
  size_t size;
  const char *text = vs_get_counted(reader, &size);
  vs_declaration entry;
  if (!vs_ok(reader->context) || !vs_declaration_parse(pool, text, size, VS_AS_STORED, &entry) ||
      !vs_require(reader, entry.entry_count == 1 && entry.column_count == 1))
    return false;
  entry.columns->derivation = column->derivation;
  *column = *entry.columns;
  return true;
}

bool vs_get_feature(vs_reader *reader, vs_pool *pool, const vs_column *inputs, size_t count,
                    vs_column *feature) {
  vs_derivation derivation = {(vs_operation)vs_get_varint(reader, VS_OPERATION_COUNT - 1)};
  const feature_signature *signature = &feature_signatures[derivation.operation];
  for (size_t i = 0; i < signature->arity; i++) {
    uint32_t input = derivation.inputs[i] = (uint32_t)vs_get_varint(reader, count);
    if (!vs_require(reader, input < count && signature->takes & FEATURE_KIND(inputs[input].kind)))
      return false;
  }
  derivation.argument = vs_get_value(reader);
  if (!vs_require(reader, feature_argument_is_sound(&derivation))) return false;
  if (derivation.operation == VS_PASSED) {
    const vs_related *related = vs_get_related(pool, &derivation.argument);
    if (related) *feature = vs_related_feature(pool, related);
    return vs_ok(reader->context);
  }
  *feature = vs_derived_feature(pool, inputs, derivation);
  return derivation.operation == VS_JSON_PATH ? vs_get_entry(reader, pool, feature)
                                              : vs_ok(reader->context);
}
