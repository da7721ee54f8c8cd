#include "data/label.h"

#include "language/case_folding.h"
#include "language/codec.h"

const char *vs_comparison_sign(vs_label_comparison comparison) {
  static const char *const signs[] = {
      "=", "=", "<>", "<", "<=", ">", ">=", "IS NULL", "IS NOT NULL"};
  return signs[comparison];
}

/* Text without the quotes around it, if it has any, and with those that are doubled made single. */
static vs_value label_unquote(vs_pool *pool, vs_value text, const char *quotes) {
  text = vs_trimmed(text);
  if (text.size < 2 || !strchr(quotes, text.text[0])) return text;
  char quote = text.text[0] == '[' ? ']' : text.text[0];
  if (text.text[text.size - 1] != quote) return text;
  vs_buffer bare = vs_buffer_in(pool);
  for (size_t i = 1; i + 1 < text.size; i += 1 + (text.text[i] == quote)) {
    if (text.text[i] == quote && text.text[i + 1] != quote) return text;
    vs_put_bytes(&bare, &text.text[i], 1);
  }
  const char *unquoted = vs_buffer_text(&bare);
  return vs_text(unquoted, strlen(unquoted));
}

/* The comparison that starts at `at`, if one does, and the text after it. */
static vs_label_comparison label_sign_at(const char *at, vs_value *rest) {
  static const struct {
    const char *sign;
    vs_label_comparison comparison;
  } signs[] = {{"<=", VS_NOT_GREATER},   {">=", VS_NOT_LESS},
               {"<>", VS_UNEQUAL},       {"!=", VS_UNEQUAL},
               {"==", VS_EQUAL},         {"=", VS_EQUAL},
               {"<", VS_LESS},           {">", VS_GREATER},
               {" is null", VS_IS_NULL}, {" is not null", VS_IS_NOT_NULL}};
  size_t left = strlen(at);
  for (size_t i = 0; i < VS_COUNT(signs); i++) {
    size_t size = strlen(signs[i].sign);
    if (size > left || !vs_same_letters(at, size, signs[i].sign, size)) continue;
    *rest = vs_trimmed(vs_text(at + size, left - size));
    if (!rest->size == (signs[i].comparison >= VS_IS_NULL)) return signs[i].comparison;
  }
  return VS_NO_COMPARISON;
}

/* Whether unquoted text goes on to a second condition. */
static bool label_is_compound(const vs_value *text) {
  for (size_t i = 0; i < text->size; i++) {
    const char *at = text->text + i;
    size_t word = strcspn(at, " ");
    if (i && at[-1] == ' ' && at[word] && vs_is_among(at, word, "and or ")) return true;
  }
  return false;
}

static void label_read_value(vs_pool *pool, vs_value text, vs_label *label) {
  vs_value bare = label_unquote(pool, text, "'\"");
  bool quoted = bare.size != text.size;
  vs_read_text(pool->context, bare.text, bare.size, NULL, &label->value);
  /* A numeral without quotes is SQL's, however the column writes its numbers. */
  if (!quoted) label->value = vs_plainly(pool->context, label->value);
  if (!quoted && label->value.type == VS_NUMBER) label->value.stored = VS_STORED_NUMBER;
  if (!quoted && (label_is_compound(&text) || vs_is_among(text.text, text.size, "null ")))
    vs_fail(
        pool->context,
        "a label compares one column with one value, or tests it with IS NULL; put the value "
        "in quotes, or compute the label in the source, as in SELECT *, a > 1 AND b < 2 AS hit");
}

size_t vs_label_parse(vs_pool *pool, const vs_header *header, const char *text, vs_label *label) {
  *label = (vs_label){text, .value = vs_missing()};
  size_t place = vs_header_find(header, text);
  if (place == SIZE_MAX) {
    vs_value bare = label_unquote(pool, vs_text(text, strlen(text)), "\"`[");
    const char *name = vs_copy(pool, bare.text, bare.size);
    if (name) place = vs_header_find(header, name);
  }
  /* A name may hold a sign itself, so each sign is tried. */
  for (const char *at = text; place == SIZE_MAX && *at; at++) {
    vs_value rest;
    if (!vs_work(pool->context, 10 * header->width + strlen(text))) break;
    vs_label_comparison comparison = label_sign_at(at, &rest);
    if (!comparison) continue;
    vs_value name = label_unquote(pool, vs_text(text, (size_t)(at - text)), "\"`[");
    const char *column = vs_copy(pool, name.text, name.size);
    if (!column) break;
    if (label->column == text) label->column = column;
    place = vs_header_find(header, column);
    label->comparison = comparison;
    if (place != SIZE_MAX && rest.size) label_read_value(pool, rest, label);
  }
  if (place != SIZE_MAX) label->column = header->names[place];
  return place;
}

bool vs_is_na(const vs_value *value) {
  if (value->type != VS_TEXT) return false;
  vs_value bare = vs_trimmed(*value);
  return vs_same_letters(bare.text, bare.size, "NA", 2);
}

static bool label_same(const vs_value *a, const vs_value *b) {
  if (a->type != VS_TEXT || b->type != VS_TEXT) return vs_value_equal(a, b);
  return vs_same_but_case(a, b);
}

bool vs_label_is_missing(const vs_label *label, const vs_value *value) {
  if (label->comparison >= VS_IS_NULL) return false;
  if (!(value->stored & VS_STORED_MARKER)) return value->type == VS_MISSING;
  return !label_same(value, &label->value) && !(label->na_is_class && vs_is_na(value));
}

static int label_compare(const vs_label *label, vs_value value, vs_pool *scratch) {
  const vs_column *column = label->reading.columns;
  vs_label_comparison comparison = label->comparison;
  if (label->na_is_class && vs_is_na(&value)) value.stored = VS_STORED_WORD;
  if (!vs_column_read(column, &value, scratch)) return -1;
  if (comparison >= VS_IS_NULL) return (value.type == VS_MISSING) == (comparison == VS_IS_NULL);
  if (value.type == VS_MISSING) return -1;
  if (comparison <= VS_UNEQUAL) {
    bool same = column->inferred ? label_same(&value, &label->value)
                                 : vs_value_equal(&value, &label->value);
    return same == (comparison == VS_EQUAL);
  }
  int order = vs_value_compare(&value, &label->value);
  return comparison == VS_LESS          ? order < 0
         : comparison == VS_NOT_GREATER ? order <= 0
         : comparison == VS_GREATER     ? order > 0
                                        : order >= 0;
}

int vs_label_read(const vs_label *label, vs_value value, vs_pool *scratch) {
  if (label->comparison) return label_compare(label, value, scratch);
  if (label->value.type == VS_MISSING) return vs_read_label(scratch->context, &value);
  if (vs_label_is_missing(label, &value)) return -1;
  /* A model of yes and no may be tried on Y and N. */
  return label_same(&value, &label->value) ||
         (label->yes_or_no && vs_truth_of(&value) == vs_truth_of(&label->value));
}

enum { LABEL_NONE, LABEL_PLAIN, LABEL_YES_OR_NO, LABEL_WITH_NA };

void vs_put_label(vs_buffer *buffer, const vs_label *label) {
  vs_put_varint(buffer, !label->column       ? LABEL_NONE
                        : label->na_is_class ? LABEL_WITH_NA
                        : label->yes_or_no   ? LABEL_YES_OR_NO
                                             : LABEL_PLAIN);
  if (!label->column) return;
  vs_put_string(buffer, label->column);
  vs_put_value(buffer, &label->value);
  vs_put_varint(buffer, label->comparison);
  if (!label->comparison) return;
  vs_buffer reading = vs_buffer_in(buffer->pool);
  vs_put_declaration(&reading, &label->reading, VS_AS_STORED);
  vs_put_counted(buffer, reading.bytes, reading.size);
}

bool vs_get_label(vs_reader *reader, vs_pool *pool, vs_label *label) {
  uint64_t form = vs_get_varint(reader, LABEL_WITH_NA);
  *label = (vs_label){.yes_or_no = form == LABEL_YES_OR_NO, .na_is_class = form == LABEL_WITH_NA};
  if (form == LABEL_NONE) return vs_ok(reader->context);
  label->column = vs_get_string(reader, pool);
  label->value = vs_get_value(reader);
  if (reader->format != 1)
    label->comparison = (vs_label_comparison)vs_get_varint(reader, VS_IS_NOT_NULL);
  if (!label->comparison) return vs_ok(reader->context);
  size_t size;
  const char *reading = vs_get_counted(reader, &size);
  return vs_ok(reader->context) &&
         vs_declaration_parse(pool, reading, size, VS_AS_STORED, &label->reading) &&
         vs_require(reader, label->reading.column_count == 1 &&
                                vs_column_admits(label->reading.columns, &label->value));
}

bool vs_repeats_header(const vs_header *header, const vs_value *row, size_t label) {
  if (!vs_spells_name(&row[label], header->names[label])) return false;
  bool witnessed = header->width == 1;
  for (size_t c = 0; c < header->width; c++) {
    /* A name such as 2024 reads as a number, but no measurement is in a row of names. */
    bool numeral = row[c].stored & VS_STORED_NUMERAL && vs_is_digit(header->names[c][0]);
    if (row[c].type != VS_MISSING && !numeral && !vs_spells_name(&row[c], header->names[c]))
      return false;
    witnessed |= c != label && row[c].type != VS_MISSING;
  }
  return witnessed;
}
