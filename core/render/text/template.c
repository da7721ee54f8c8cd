#include "render/text/template.h"

#include "language/literal.h"
#include "language/numeral.h"
#include "render/text/wording.h"

#define TEMPLATE_LISTED 10

static void template_say_list(vs_buffer *buffer, const vs_value *values, size_t count) {
  for (size_t i = 0; i < VS_MIN(count, TEMPLATE_LISTED); i++)
    vs_putf(buffer, "%s%s", i ? ", " : "", vs_quote(buffer->pool->context, &values[i]).text);
  if (count > TEMPLATE_LISTED) vs_put(buffer, " and others");
}

/* Writes one of the alternatives between bars, or the last if there are too few. */
static void template_say_choice(vs_buffer *buffer, const char *choices, double which) {
  size_t size = strcspn(choices, "|}");
  if (which >= 1 && choices[size] == '|')
    template_say_choice(buffer, choices + size + 1, which - 1);
  else
    vs_put_bytes(buffer, choices, size);
}

static bool template_is(const char *style, const char *name) {
  size_t size = strlen(name);
  return *style == *name && !strncmp(style, name, size) && style[size] == '}';
}

static void template_say_number(vs_buffer *buffer, const char *style, double number,
                                const vs_schema *schema) {
  if (*style == '?') {
    template_say_choice(buffer, style + 1, number);
  } else if (template_is(style, " percent")) {
    vs_say_percent(buffer, number);
  } else if (template_is(style, " amount")) {
    vs_say_amount(buffer, number);
  } else if (!template_is(style, " mistakes")) {
    vs_say_amount(buffer, number);
    vs_put(buffer, " ");
    template_say_choice(buffer, style + 1, number != 1);
  } else if (schema->declaration.weight && !schema->declaration.weight->counts_rows && number > 0) {
    vs_put(buffer, "mistakes that weigh ");
    vs_put_real(buffer, number);
  } else {
    template_say_number(buffer, " mistake|mistakes}", floor(number), schema);
  }
}

static void template_say_values(vs_buffer *buffer, const char *style, const vs_value *values,
                                size_t count, const vs_schema *schema) {
  bool text = template_is(style, " text"), name = template_is(style, " name");
  if (template_is(style, " list")) {
    template_say_list(buffer, values, count);
  } else if (values->type == VS_TEXT && (text || name)) {
    const char *string = vs_copy(buffer->pool, values->text, values->size);
    if (string) (name ? vs_put_name : vs_put)(buffer, string);
  } else if (values->type == VS_NUMBER && *style != '}' && !text && !name) {
    template_say_number(buffer, style, values->number, schema);
  } else {
    template_say_list(buffer, values, 1);
  }
}

static void template_say_children(vs_buffer *buffer, const vs_schema *schema,
                                  const vs_predicate *node) {
  for (size_t i = 0; i < node->count; i++) {
    if (i) vs_put(buffer, ", ");
    vs_say_predicate(buffer, schema, &node->children[i]);
  }
}

void vs_fill_template(vs_buffer *buffer, const char *words, const vs_note *note,
                      vs_note_subject subject) {
  for (const char *at; (at = strchr(words, '{')) != NULL; words = strchr(at, '}') + 1) {
    at += at[1] == '{';
    vs_put_bytes(buffer, words, (size_t)(at++ - words));
    size_t place = (size_t)(*at - '0');
    if (vs_is_digit(*at) && place < note->count)
      template_say_values(buffer, at + 1, note->values + place, note->count - place,
                          subject.schema);
    else if (template_is(at, "column"))
      vs_put_name(buffer, note->column ? note->column : "");
    else if (template_is(at, "predicate"))
      vs_say_predicate(buffer, subject.schema, note->predicate);
    else if (template_is(at, "children"))
      template_say_children(buffer, subject.schema, note->predicate);
    else if (template_is(at, "passes"))
      vs_say_passes(buffer, subject.schema, note->predicate, subject.row);
    else if (template_is(at, "failures"))
      vs_say_failures(buffer, subject.schema, note->predicate, subject.row);
  }
  vs_put(buffer, words);
}
