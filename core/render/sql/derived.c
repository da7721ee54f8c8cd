/* A feature that is a quantity is written as an expression, on which condition.c writes the test.
** The others have few values, and the test becomes what a person would write for those that it
** accepts: LIKE, GLOB, or a comparison. */
#include "render/sql/derived.h"

#include "language/json_path.h"
#include "render/sql/condition.h"
#include "render/sql/literal.h"

typedef struct {
  const vs_sql_writer *writer;
  vs_buffer *buffer;
  const vs_derivation *derivation;
  vs_sql_operand inputs[2];
  vs_test test;
} derived_job;

/* An input's template, or else its reading, as text of its own. */
static const char *derived_spelt(const vs_sql_operand *input, const char *form) {
  vs_buffer text = vs_buffer_in(input->buffer->pool);
  vs_sql_writer writer = *input->writer;
  vs_sql_operand aside = *input;
  aside.buffer = writer.buffer = &text;
  aside.writer = &writer;
  if (form)
    vs_sql_spell(&aside, form);
  else
    vs_sql_reading(&aside);
  return vs_buffer_text(&text);
}

static void derived_put_text(const vs_sql_writer *writer, vs_buffer *text) {
  vs_value value = vs_text(vs_buffer_text(text), 0);
  value.size = (uint32_t)strlen(value.text);
  vs_sql_literal(writer, &value, 0);
}

/* Writes a test on an expression whose value is clean, or NULL, which fails. */
static void derived_test_on(const derived_job *job, vs_kind kind, const char *expression,
                            vs_test test) {
  vs_sql_writer plain = *job->writer;
  plain.plain = true;
  vs_sql_operand operand = vs_sql_operand_for(&plain, test.feature);
  operand.expression = expression;
  operand.kind = kind;
  operand.is_flag = test.missing = false;
  vs_sql_test_on(&operand, test);
}

/* Writes a weekday, month or hour. */
static void derived_date_part(const derived_job *job) {
  /* In SQLite, given a date. Elsewhere, given one of a date type, or given milliseconds. Whole
  ** weeks and days are added to keep remainders positive, and 400 years to pass over the year 0. */
  static const char *const forms[][3] = {
      [VS_WEEKDAY] = {"strftime('%%w', %a)", "extract(isodow FROM %a)",
                      "mod(CAST(floor(%a / 864e5) AS int) + 770003, 7) + 1"},
      [VS_MONTH] = {"strftime('%%m', %a)", "extract(month FROM %a)",
                    "extract(month FROM DATE '2370-01-01' + CAST(floor(%a / 864e5) AS int))"},
      [VS_HOUR] = {"CAST(strftime('%%H', %a) AS INTEGER)", "extract(hour FROM %a)",
                   "mod(CAST(floor(%a / 36e5) AS int) + 24000000, 24)"},
  };
  const vs_operation operation = job->derivation->operation;
  vs_sql_operand date = job->inputs[0], around = date;
  const bool as_stored = job->writer->plain && vs_sql_is_calendar(&date),
             strict = date.dialect->strict;
  const char *form = forms[operation][!strict ? 0 : as_stored ? 1 : 2];
  if (operation == VS_WEEKDAY && as_stored && job->writer->dialect == VS_SPARK)
    form = "extract(dow_iso FROM %a)";
  around.expression = derived_spelt(&date, as_stored ? "%c" : NULL);
  around.argument = "%c";
  const char *part = derived_spelt(&around, form);
  if (operation == VS_HOUR) {
    derived_test_on(job, VS_RANGE, part, job->test);
    return;
  }
  const int size = operation == VS_WEEKDAY ? 7 : 12;
  const uint32_t accepted = vs_test_accepts(&job->test, 1, size);
  vs_value values[12];
  vs_test listed = {job->test.feature, .negated = 2 * __builtin_popcount(accepted) > size + 3,
                    .values = values};
  for (size_t i = 0; i < (size_t)size; i++) {
    /* SQLite gives text, and counts the week from 0 for Sunday. */
    size_t bit = !strict && operation == VS_WEEKDAY ? (i + 6) % 7 : i;
    vs_value text = operation == VS_WEEKDAY ? vs_text(&"0123456"[i], 1)
                                            : vs_text(&"010203040506070809101112"[2 * i], 2);
    if ((accepted >> bit & 1) != listed.negated)
      values[listed.count++] = strict ? vs_integer((int64_t)i + 1) : text;
  }
  derived_test_on(job, VS_CATEGORY, part, listed);
}

static void derived_days(const derived_job *job) {
  const char *from = derived_spelt(&job->inputs[0], NULL),
             *to = derived_spelt(&job->inputs[1], NULL);
  vs_buffer days = vs_buffer_in(job->buffer->pool);
  /* A Julian day is a little off its millisecond, which would show at a bound. */
  vs_putf(&days,
          job->inputs->dialect->strict ? "(%s - %s) / 864e5"
          : job->writer->plain         ? "%s - %s"
                                       : "round((%s - %s) * 864e5) / 864e5",
          to, from);
  derived_test_on(job, VS_RANGE, vs_buffer_text(&days), job->test);
}

/* The text, as a template. If `or_empty`, NULL is taken as an empty text. */
static const char *derived_text(const derived_job *job, bool or_empty) {
  if (!job->writer->plain) return or_empty ? "coalesce(%t, '')" : "%t";
  return or_empty && job->inputs->stored & VS_STORED_NULL ? "coalesce(%c, '')" : "%c";
}

/* The other engines' ILIKE would fold letters beyond ASCII too, so the word's own are
** translated. */
static void derived_like(const derived_job *job, bool wanted) {
  const vs_value *word = &job->derivation->argument;
  const bool strict = job->inputs->dialect->strict;
  char small[27] = "", capital[27] = "";
  for (size_t i = 0, count = 0; strict && !job->writer->plain && i < word->size; i++) {
    if (word->text[i] < 'a' || word->text[i] > 'z' || strchr(small, word->text[i])) continue;
    small[count] = word->text[i];
    capital[count++] = (char)(word->text[i] - 32);
  }
  if (*small) vs_put(job->buffer, "translate(");
  vs_sql_spell(job->inputs, derived_text(job, !wanted));
  if (*small) vs_putf(job->buffer, ", '%s', '%s')", capital, small);
  vs_putf(job->buffer, " %s%sLIKE ", wanted ? "" : "NOT ", strict && job->writer->plain ? "I" : "");
  vs_buffer pattern = vs_buffer_in(job->buffer->pool);
  vs_putf(&pattern, "%s%.*s%%", job->derivation->operation == VS_CONTAINS ? "%" : "",
          (int)word->size, word->text);
  derived_put_text(job->writer, &pattern);
}

static void derived_digits(const derived_job *job, int digits, bool wanted) {
  const vs_sql_spellings *dialect = job->inputs->dialect;
  if (dialect->strict) vs_putf(job->buffer, "%s%s", wanted ? "" : "NOT ", dialect->matches[0]);
  vs_sql_spell(job->inputs, derived_text(job, !wanted));
  if (dialect->strict) {
    vs_putf(job->buffer, "%s[0123456789]{%d}%s", dialect->matches[1], digits, dialect->matches[2]);
    return;
  }
  vs_put(job->buffer, wanted ? " GLOB '*" : " NOT GLOB '*");
  while (digits--) vs_put(job->buffer, "[0-9]");
  vs_put(job->buffer, "*'");
}

/* A search of a text gives 0 or 1, and its longest run of digits up to `most`. Each stretch of
** accepted values is one that the text reaches, and the next that it does not. */
static void derived_search(const derived_job *job, int most) {
  const uint32_t accepted = vs_test_accepts(&job->test, 0, most),
                 firsts = accepted & ~(accepted << 1);
  const bool several = firsts & (firsts - 1);
  if (!accepted || accepted == (2U << most) - 1) {
    vs_put(job->buffer, accepted ? job->inputs->dialect->truth : job->inputs->dialect->falsehood);
    return;
  }
  if (several) vs_put(job->buffer, "(");
  for (int value = 1, written = 0; value <= most; value++) {
    bool wanted = accepted >> value & 1;
    if (wanted == (accepted >> (value - 1) & 1)) continue;
    if (written++) vs_put(job->buffer, wanted ? " OR " : " AND ");
    if (job->derivation->operation == VS_DIGIT_RUN)
      derived_digits(job, value, wanted);
    else
      derived_like(job, wanted);
  }
  if (several) vs_put(job->buffer, ")");
}

static void derived_length(const derived_job *job) {
  vs_sql_operand text = job->inputs[0];
  text.argument = derived_text(job, true);
  derived_test_on(job, VS_RANGE,
                  derived_spelt(&text, job->writer->plain ? "length(%a)" : "length(trim(%a))"),
                  job->test);
}

/* Writes whether one of the inputs is missing. */
static void derived_gap(const derived_job *job, bool wanted) {
  for (size_t i = 0; i < vs_operation_arity(job->derivation->operation); i++) {
    if (i) vs_put(job->buffer, wanted ? " OR " : " AND ");
    vs_sql_test(job->writer, &(vs_test){job->derivation->inputs[i], .missing = true}, !wanted);
  }
}

static void derived_comparison(const derived_job *job) {
  static const char *const signs[] = {NULL, "<", "=", "<=", ">", "<>", ">=", NULL};
  const uint32_t accepted = vs_test_accepts(&job->test, -1, 1);
  const char *form = job->writer->plain ? "%c" : NULL;
  const char *a = derived_spelt(&job->inputs[0], form), *b = derived_spelt(&job->inputs[1], form);
  if (signs[accepted])
    vs_putf(job->buffer, "%s %s %s", a, signs[accepted], b);
  else if (accepted)
    vs_putf(job->buffer, "%s IS NOT NULL AND %s IS NOT NULL", a, b);
  else
    vs_put(job->buffer, job->inputs->dialect->falsehood);
}

static void derived_equality(const derived_job *job) {
  const uint32_t accepted = vs_test_accepts(&job->test, 0, 1);
  const vs_sql_operand *a = &job->inputs[0], *b = &job->inputs[1];
  const bool plain = job->writer->plain, folds = a->kind == VS_NOCASE || b->kind == VS_NOCASE;
  const char *sign = accepted == 2 ? "=" : "<>", *word = !plain ? "%f" : folds ? "lower(%c)" : "%c";
  const char *number = a->dialect->strict ? a->dialect->long_number
                                          : "CASE WHEN CAST(%c AS NUMERIC) = %c AND ltrim(%p, "
                                            "'+-') NOT GLOB '0[0-9]*' THEN CAST(%c AS NUMERIC) END";
  if (!accepted) vs_put(job->buffer, a->dialect->falsehood);
  if (accepted == 3) derived_gap(job, false);
  if (!accepted || accepted == 3) return;
  /* 1.0 is 1, which takes the longer form only where both columns have had numbers. */
  const uint16_t numeric = VS_STORED_NUMBER | VS_STORED_NUMERAL;
  const bool numbers = !plain && a->stored & numeric && b->stored & numeric;
  if (numbers)
    vs_putf(job->buffer, "coalesce(%s %s %s, ", derived_spelt(a, number), sign,
            derived_spelt(b, number));
  vs_putf(job->buffer, "%s %s %s%s", derived_spelt(a, word), sign, derived_spelt(b, word),
          numbers ? ")" : "");
  if (plain) return;
  vs_put(job->buffer, " AND ");
  derived_gap(job, false);
}

/* A path as the dialect's functions take it. */
static const char *derived_path(const derived_job *job) {
  vs_sql_writer writer = *job->writer;
  vs_buffer arguments = vs_buffer_in(job->buffer->pool), path = arguments;
  vs_value keys = job->derivation->argument, key;
  writer.buffer = &arguments;
  if (writer.dialect == VS_POSTGRESQL) {
    while (vs_json_next_key(&keys, &key)) {
      if (arguments.size) vs_put(&arguments, ", ");
      vs_sql_literal(&writer, &key, 0);
    }
  } else if (writer.dialect == VS_SPARK) {
    for (vs_put(&path, "$"); vs_json_next_key(&keys, &key);)
      vs_putf(&path, "['%.*s']", (int)key.size, key.text);
    derived_put_text(&writer, &path);
  } else {
    vs_sql_literal(&writer, &keys, 0);
  }
  return vs_buffer_text(&arguments);
}

/* The scalar at a path is then read as a column is. In a strict dialect it is text. */
static void derived_json(const derived_job *job) {
  const vs_sql_spellings *dialect = job->inputs->dialect;
  vs_sql_operand scalar = vs_sql_operand_for(job->writer, job->test.feature),
                 object = job->inputs[0];
  vs_buffer form = vs_buffer_in(job->buffer->pool), path = form;
  for (const char *at = derived_path(job); *at; at++)
    vs_putf(&path, *at == '%' ? "%%%c" : "%c", *at);
  object.argument = vs_buffer_text(&path);
  if (!job->writer->plain)
    vs_putf(&form, "CASE WHEN %s THEN CASE WHEN %s THEN %s END END", dialect->json_valid,
            dialect->json_is_scalar, dialect->json_scalar);
  else if (dialect->strict && !(scalar.stored & VS_STORED_WORD))
    vs_putf(&form,
            scalar.is_flag ? "CAST(replace(replace(%s, 'true', '1'), 'false', '0') AS %s)"
                           : "CAST(%s AS %s)",
            dialect->json_scalar, dialect->real);
  else
    vs_put(&form, dialect->json_scalar);
  scalar.expression = derived_spelt(&object, vs_buffer_text(&form));
  /* JSON has no affinity, so a later object may hold its number as a string. */
  scalar.typed &= job->writer->plain;
  vs_sql_test_on(&scalar, job->test);
  if (!job->test.missing || job->writer->plain) return;
  /* Text that is no object has not a missing value at the path, but an unknown one. */
  vs_sql_spell_with(&object, " AND (%a", dialect->json_valid);
  vs_sql_spell(&object, " AND %p LIKE '{%%' OR ");
  derived_gap(job, true);
  vs_put(job->buffer, ")");
}

void vs_sql_derived_test(const vs_sql_writer *writer, const vs_test *test, bool opposite) {
  const vs_derivation *derivation = writer->schema->columns[test->feature].derivation;
  const vs_operation operation = derivation->operation;
  derived_job job = {writer, writer->buffer, derivation, .test = *test};
  job.test.negated ^= opposite;
  job.test.missing ^= opposite;
  job.inputs[0] = vs_sql_operand_for(writer, derivation->inputs[0]);
  if (vs_operation_arity(operation) == 2)
    job.inputs[1] = vs_sql_operand_for(writer, derivation->inputs[1]);
  const bool or_gap =
      job.test.missing && job.inputs->kind != VS_FREE_TEXT && operation != VS_JSON_PATH;
  if (or_gap) vs_put(job.buffer, "(");
  switch (operation) {
  case VS_DAYS_BETWEEN: derived_days(&job); break;
  case VS_CONTAINS:
  case VS_STARTS_WITH: derived_search(&job, 1); break;
  case VS_DIGIT_RUN: derived_search(&job, VS_LONGEST_DIGIT_RUN); break;
  case VS_LENGTH: derived_length(&job); break;
  case VS_COMPARISON: derived_comparison(&job); break;
  case VS_EQUALITY: derived_equality(&job); break;
  case VS_JSON_PATH: derived_json(&job); break;
  default: derived_date_part(&job);
  }
  if (!or_gap) return;
  vs_put(job.buffer, " OR ");
  derived_gap(&job, true);
  vs_put(job.buffer, ")");
}
