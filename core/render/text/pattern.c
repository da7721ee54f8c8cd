#include "render/text/pattern.h"

#include "language/generality.h"
#include "language/literal.h"
#include "render/text/wording.h"

static bool pattern_has(const vs_value *text, const char *word, bool at_end) {
  size_t size = strlen(word);
  return text->size >= size &&
         vs_same_letters(text->text + (at_end ? text->size - size : 0), size, word, size);
}

/* A text that could be taken for the notation's own words is quoted. */
static void pattern_value(vs_buffer *buffer, const vs_column *column, const vs_value *value) {
  char room[VS_DATE_SIZE];
  vs_value shown = vs_column_shown(column, value, room);
  bool misleads = shown.type == VS_TEXT &&
                  (pattern_has(&shown, "not ", false) || pattern_has(&shown, " or missing", true) ||
                   vs_same_letters(shown.text, shown.size, "inf", 3) ||
                   vs_same_letters(shown.text, shown.size, "-inf", 4));
  (misleads ? vs_put_literal : vs_put_word)(buffer, &shown);
}

static void pattern_bound(vs_buffer *buffer, const vs_column *column, const vs_bound *bound,
                          const char *unbounded) {
  if (bound->value.type)
    pattern_value(buffer, column, &bound->value);
  else
    vs_put(buffer, unbounded);
}

static void pattern_interval(vs_buffer *buffer, const vs_column *column, const vs_test *test) {
  if (column->kind == VS_TREE || vs_test_is_point(test)) {
    pattern_value(buffer, column, &test->low.value);
  } else {
    vs_put(buffer, test->low.open || !test->low.value.type ? "(" : "[");
    pattern_bound(buffer, column, &test->low, "-inf");
    vs_put(buffer, ", ");
    pattern_bound(buffer, column, &test->high, "inf");
    vs_put(buffer, test->high.open || !test->high.value.type ? ")" : "]");
  }
  if (test->missing) vs_put(buffer, " or missing");
}

static void pattern_members(vs_buffer *buffer, const vs_column *column, const vs_test *test) {
  size_t count = test->count + (test->missing != test->negated);
  if (test->negated) vs_put(buffer, "not ");
  if (count != 1) vs_put(buffer, "{");
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 30); i++) {
    vs_value value = i < test->count ? test->values[i] : vs_missing();
    if (i) vs_put(buffer, ", ");
    pattern_value(buffer, column, &value);
  }
  if (count != 1) vs_put(buffer, "}");
}

void vs_put_pattern_condition(vs_buffer *buffer, const vs_column *column, const vs_test *test) {
  if (test)
    (test->is_interval ? pattern_interval : pattern_members)(buffer, column, test);
  else
    vs_put(buffer, "?");
}

static void pattern_row(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *tests) {
  vs_put(buffer, "<");
  for (size_t c = 0, at = 0; c < schema->width; c++) {
    if (c) vs_put(buffer, ", ");
    vs_put_pattern_condition(buffer, &schema->columns[c], vs_test_on(tests, c, &at));
  }
  vs_put(buffer, ">");
}

void vs_put_pattern(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *hypothesis) {
  if (vs_is_conjunction(hypothesis)) {
    pattern_row(buffer, schema, hypothesis);
  } else if (hypothesis->op == VS_OBJECTS) {
    for (size_t i = 0; i < hypothesis->count; i++) {
      vs_put(buffer, i ? ", " : "{");
      pattern_row(buffer, schema, &hypothesis->children[i]);
    }
    vs_put(buffer, "}");
  } else {
    vs_say_predicate(buffer, schema, hypothesis);
  }
}
