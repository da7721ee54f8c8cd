#include "render/text/json.h"

#include "language/literal.h"

void vs_json_text(vs_buffer *buffer, const char *text, size_t size) {
  vs_put(buffer, "\"");
  size_t start = 0;
  for (size_t i = 0; i < size; i++) {
    unsigned char c = (unsigned char)text[i];
    if (c >= ' ' && c != '"' && c != '\\') continue;
    vs_put_bytes(buffer, text + start, i - start);
    vs_putf(buffer, c < ' ' ? "\\u%04x" : "\\%c", c);
    start = i + 1;
  }
  vs_put_bytes(buffer, text + start, size - start);
  vs_put(buffer, "\"");
}

void vs_json_string(vs_buffer *buffer, const char *text) {
  vs_json_text(buffer, text, strlen(text));
}

void vs_json_value(vs_buffer *buffer, const vs_value *value) {
  if (value->type == VS_MISSING) {
    vs_put(buffer, "null");
  } else if (value->type == VS_TEXT) {
    vs_json_text(buffer, value->text, value->size);
  } else {
    const char *quote = value->type == VS_BLOB ? "\"" : "";
    vs_put(buffer, quote);
    vs_put_literal(buffer, value);
    vs_put(buffer, quote);
  }
}

void vs_json_next(vs_buffer *buffer, const char *key) {
  if (buffer->size && !strchr("{[", buffer->bytes[buffer->size - 1])) vs_put(buffer, ",");
  if (!key) return;
  vs_json_string(buffer, key);
  vs_put(buffer, ":");
}

static void json_shown(vs_buffer *buffer, const char *key, const vs_column *column,
                       const vs_value *value) {
  char room[VS_DATE_SIZE];
  vs_value shown = vs_column_shown(column, value, room);
  vs_json_next(buffer, key);
  vs_json_value(buffer, &shown);
}

static void json_interval(vs_buffer *buffer, const vs_column *column, const vs_test *test) {
  vs_put(buffer, "{");
  if (test->low.value.type)
    json_shown(buffer, test->low.open ? "above" : "min", column, &test->low.value);
  if (test->high.value.type)
    json_shown(buffer, test->high.open ? "below" : "max", column, &test->high.value);
  if (test->missing || (!test->low.value.type && !test->high.value.type)) {
    vs_json_next(buffer, "missing");
    vs_put(buffer, test->missing ? "true" : "false");
  }
  vs_put(buffer, "}");
}

static void json_members(vs_buffer *buffer, const vs_column *column, const vs_test *test) {
  vs_value missing = vs_missing();
  vs_put(buffer, test->negated ? "{\"not\":[" : "[");
  for (size_t i = 0; i < test->count && vs_work(buffer->pool->context, 30); i++)
    json_shown(buffer, NULL, column, &test->values[i]);
  if (test->missing != test->negated) json_shown(buffer, NULL, column, &missing);
  vs_put(buffer, test->negated ? "]}" : "]");
}

static void json_test(vs_buffer *buffer, const vs_schema *schema, const vs_test *test) {
  const vs_column *column = &schema->columns[test->feature];
  vs_value missing = vs_missing();
  if (test->is_interval && column->kind == VS_TREE) {
    json_shown(buffer, column->name, column, &test->low.value);
  } else if (!test->is_interval && !test->negated && test->count + test->missing == 1 &&
             column->kind != VS_SET) {
    json_shown(buffer, column->name, column, test->count ? test->values : &missing);
  } else {
    vs_json_next(buffer, column->name);
    (test->is_interval ? json_interval : json_members)(buffer, column, test);
  }
}

void vs_json_hypothesis(vs_buffer *buffer, const vs_schema *schema,
                        const vs_predicate *hypothesis) {
  bool row = vs_is_conjunction(hypothesis);
  vs_put(buffer, row ? "{" : "[");
  for (size_t i = 0; i < hypothesis->count; i++) {
    if (row) {
      json_test(buffer, schema, &hypothesis->children[i].test);
    } else {
      vs_json_next(buffer, NULL);
      vs_json_hypothesis(buffer, schema, &hypothesis->children[i]);
    }
  }
  vs_put(buffer, row ? "}" : "]");
}

void vs_json_instance(vs_buffer *buffer, const vs_schema *schema, vs_structure structure,
                      const vs_instance *instance) {
  if (structure != VS_ROW) vs_put(buffer, "[");
  for (size_t start = 0; start < instance->count; start += schema->width) {
    if (start) vs_put(buffer, ",");
    vs_put(buffer, "{");
    for (size_t c = 0; c < schema->width; c++)
      json_shown(buffer, schema->columns[c].name, &schema->columns[c],
                 &instance->values[start + c]);
    vs_put(buffer, "}");
  }
  if (structure != VS_ROW) vs_put(buffer, "]");
}
