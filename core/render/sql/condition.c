#include "render/sql/condition.h"

#include "render/sql/dialect.h"
#include "render/sql/literal.h"

/* One column, as a test needs to know it. */
typedef struct {
  const vs_sql_writer *writer;
  const vs_sql_spellings *dialect;
  vs_buffer *buffer;
  const vs_column *column;
  uint16_t stored;
  bool typed;           /* it can be compared as it is, and is missing only where it is NULL */
  bool may_be_boolean;  /* in an engine that has such a type */
  const char *argument; /* for %a */
} sql_column;

/* Writes a template, as sql_dialect.h describes them. */
static void sql_spell(const sql_column *c, const char *form) {
  for (; *form; form++) {
    int letter = *form == '%' ? *++form : 0;
    if (letter == 'c')
      vs_sql_name(c->writer, c->column->name);
    else if (letter == 't')
      sql_spell(c, c->dialect->text);
    else if (letter == 'p')
      sql_spell(c, c->stored & VS_STORED_CONTROL ? c->dialect->trimmed_fully : c->dialect->trimmed);
    else if (letter == 'a')
      vs_put(c->buffer, c->argument);
    else
      vs_put_byte(c->buffer, (unsigned char)*form);
  }
}

static bool sql_is_bit(const vs_value *value) {
  return value->type == VS_NUMBER && (value->number == 0 || value->number == 1);
}

/* A quoted 1 or 0 takes the type of the column, be that a number or a boolean. */
static void sql_value(const sql_column *c, const vs_value *value) {
  if (c->may_be_boolean && sql_is_bit(value))
    vs_put(c->buffer, value->number == 1 ? "'1'" : "'0'");
  else
    vs_sql_literal(c->writer, value, c->stored);
}

static void sql_missing(const sql_column *c, bool wanted) {
  if (c->typed) {
    sql_spell(c, wanted ? "%c IS NULL" : "%c IS NOT NULL");
    return;
  }
  bool blobs = c->stored & VS_STORED_BLOB;
  if (blobs) sql_spell(c, wanted ? "(typeof(%c) <> 'blob' AND " : "(typeof(%c) = 'blob' OR ");
  if (vs_column_marks_missing(c->column)) {
    sql_spell(c, wanted ? "upper(coalesce(%p, '')) IN " : "upper(%p) NOT IN ");
    vs_put(c->buffer, "('', '?', 'NA', 'N/A', 'NAN', 'NULL')");
  } else {
    sql_spell(c, wanted ? "coalesce(%p, '') = ''" : "%p <> ''");
  }
  if (blobs) vs_put(c->buffer, ")");
}

static void sql_list(const sql_column *c, const char *operand, bool negated, const vs_value *values,
                     size_t count) {
  sql_spell(c, operand);
  vs_put(c->buffer, count == 1 ? negated ? " <> " : " = " : negated ? " NOT IN (" : " IN (");
  for (size_t i = 0; i < count && vs_work(c->buffer->pool->context, 50); i++) {
    if (i) vs_put(c->buffer, ", ");
    sql_value(c, &values[i]);
  }
  if (count != 1) vs_put(c->buffer, ")");
}

/* In SQLite, comparing with a cast converts the column only where it holds a whole numeral. A cast
** alone makes 0 of a blank and 5 of '5more'. */
#define SQL_IS_NUMERAL " AND CAST(%c AS NUMERIC) = %c"

static bool sql_may_hold_words(const sql_column *c) {
  for (size_t i = 0; i < c->column->listed.count; i++)
    if (c->column->listed.values[i].type != VS_NUMBER) return true;
  return !c->column->listed.count && c->column->kind != VS_RANGE;
}

/* The template that reads the column's numerals for comparing with a number. */
static const char *sql_reading_for(const sql_column *c, const vs_value *number, bool equality) {
  const vs_sql_spellings *dialect = c->dialect;
  double size = fabs(number->number);
  int64_t integer;
  if (dialect->long_number && size >= VS_EXACT_BELOW && vs_value_integer(number, &integer))
    return dialect->long_number;
  bool moderate = size == 0 || (size > 1e-280 && size < 1e280);
  return equality && moderate && dialect->lenient_number ? dialect->lenient_number
                                                         : dialect->number;
}

static void sql_numerals(const sql_column *c, const vs_value *values, size_t count) {
  bool split = false;
  for (size_t first = 0, end = 0; first < count; first = end) {
    const char *reading = sql_reading_for(c, &values[first], true);
    while (end < count && sql_reading_for(c, &values[end], true) == reading) end++;
    split |= end < count;
    if (split) vs_put(c->buffer, first ? " OR " : "(");
    sql_list(c, reading, false, values + first, end - first);
  }
  if (split) vs_put(c->buffer, ")");
  if (c->dialect->strict) return;
  vs_value zero = vs_integer(0);
  bool words = sql_may_hold_words(c);
  if (words || vs_test_holds(&(vs_test){.values = values, .count = count}, &zero))
    sql_spell(c, SQL_IS_NUMERAL);
  if (words) sql_spell(c, " AND ltrim(%p, '+-') NOT GLOB '0[0-9]*'");
}

/* Whether the column holds one of the sorted values, which are as users write them. */
static void sql_members(const sql_column *c, bool negated, const vs_value *values, size_t count) {
  bool folded = c->column->kind == VS_NOCASE;
  size_t numbers = 0, texts = 0;
  for (size_t i = 0; i < count; i++) {
    numbers += values[i].type == VS_NUMBER && !c->typed;
    texts += values[i].type == VS_TEXT && folded && !c->typed;
  }
  size_t others = count - numbers - texts;
  /* A column that has shown no word may be a numeric one. */
  const char *plain = c->typed || (c->stored & VS_STORED_WORD) ? "%c" : "%t";
  if (others == count || texts == count) {
    sql_list(c, texts ? c->dialect->folded : plain, negated, values, count);
    return;
  }
  bool bracketed = negated || numbers < count;
  if (bracketed) vs_put(c->buffer, "(");
  if (numbers) sql_numerals(c, values, numbers);
  if (numbers && texts) vs_put(c->buffer, " OR ");
  if (texts) sql_list(c, c->dialect->folded, false, values + numbers, texts);
  if (others) vs_put(c->buffer, " OR ");
  if (others) sql_list(c, plain, false, values + numbers + texts, others);
  if (bracketed) vs_put(c->buffer, ")");
  if (negated) vs_putf(c->buffer, " IS NOT %s", c->dialect->truth);
}

/* Milliseconds since 1970, field by field. The engines' own casts read a time without a zone in
** the session's, and each refuses some of the forms that vs_read_date() accepts. */
static void sql_milliseconds(sql_column c) {
  static const struct {
    const char *before, *pattern, *after;
  } fields[] = {
      {" + ", "^.{11}([0-9]{2})", " * 36e5"},
      {" + ", "^.{14}([0-9]{2})", " * 6e4"},
      {" + floor(", "^.{16}:([0-9.]+)", " * 1e3 + 0.5)"},
      {" - ", ":.*([+-][0-9]{2})", " * 36e5"},
      {" - ", ":.*[+][0-9]{2}:([0-9]{2})", " * 6e4"},
      {" + ", ":.*-[0-9]{2}:([0-9]{2})", " * 6e4"},
  };
  sql_spell(&c, c.dialect->days);
  vs_put(c.buffer, " * 864e5");
  for (size_t i = 0; i < VS_COUNT(fields); i++) {
    c.argument = fields[i].pattern;
    vs_put(c.buffer, fields[i].before);
    sql_spell(&c, c.dialect->field);
    vs_put(c.buffer, fields[i].after);
  }
}

static void sql_ordered_operand(const sql_column *c, const vs_value *bound) {
  if (c->typed)
    sql_spell(c, "%c");
  else if (c->column->kind != VS_DATE)
    sql_spell(c, sql_reading_for(c, bound, false));
  else if (!c->dialect->strict)
    sql_spell(c,
              c->stored & VS_STORED_SLASHED ? "julianday(replace(%p, '/', '-'))" : "julianday(%p)");
  else if (c->stored & VS_STORED_TIME)
    sql_milliseconds(*c);
  else
    sql_spell(c, c->dialect->day);
}

static void sql_bound(const sql_column *c, const char *comparison, const vs_value *value) {
  char room[VS_DATE_SIZE];
  bool counted = c->dialect->strict && (c->stored & VS_STORED_TIME);
  vs_value shown = counted ? *value : vs_column_shown(c->column, value, room);
  bool converted = c->column->kind == VS_DATE && !c->typed && !c->dialect->strict;
  vs_put(c->buffer, comparison);
  if (converted) vs_put(c->buffer, "julianday(");
  sql_value(c, &shown);
  if (converted) vs_put(c->buffer, ")");
}

static void sql_interval(const sql_column *c, const vs_test *test) {
  const vs_bound *low = &test->low, *high = &test->high;
  sql_ordered_operand(c, low->value.type ? &low->value : &high->value);
  if (vs_test_is_point(test)) {
    sql_bound(c, " = ", &low->value);
  } else if (low->value.type && high->value.type && !low->open && !high->open &&
             (c->typed ||
              sql_reading_for(c, &low->value, false) == sql_reading_for(c, &high->value, false))) {
    sql_bound(c, " BETWEEN ", &low->value);
    sql_bound(c, " AND ", &high->value);
  } else {
    if (low->value.type) sql_bound(c, low->open ? " > " : " >= ", &low->value);
    if (low->value.type && high->value.type) {
      vs_put(c->buffer, " AND ");
      sql_ordered_operand(c, &high->value);
    }
    if (high->value.type) sql_bound(c, high->open ? " < " : " <= ", &high->value);
  }
  vs_value zero = vs_integer(0);
  if (!c->typed && !c->dialect->strict && c->column->kind != VS_DATE && !test->missing &&
      vs_test_holds(test, &zero))
    sql_spell(c, SQL_IS_NUMERAL);
}

/* A test on ranks, as the list of the declared values that pass it. */
static vs_test sql_unranked(const sql_column *c, const vs_test *test) {
  const vs_dictionary *listed = &c->column->listed;
  vs_value *values = VS_NEW(c->buffer->pool, vs_value, listed->count);
  if (!values) return (vs_test){0};
  size_t count = 0;
  for (size_t rank = 0; rank < listed->count; rank++) {
    vs_value number = vs_integer((int64_t)rank);
    if (vs_test_holds(test, &number)) values[count++] = listed->values[rank];
  }
  count = vs_values_distinct(c->buffer->pool->context, values, count);
  return (vs_test){.missing = test->missing, .values = values, .count = count};
}

static void sql_date_members(const sql_column *c, const vs_test *test) {
  sql_ordered_operand(c, test->values);
  for (size_t i = 0; i < test->count; i++)
    sql_bound(c, i ? ", " : test->negated ? " NOT IN (" : " IN (", &test->values[i]);
  vs_put(c->buffer, ")");
}

static void sql_present_test(const sql_column *c, const vs_test *test) {
  if (test->is_interval)
    sql_interval(c, test);
  else if (c->column->kind == VS_DATE)
    sql_date_members(c, test);
  else
    sql_members(c, test->negated, test->values, test->count);
}

/* Chooses how to read the column in an engine where it has one type, which the test must fit. */
static void sql_fit_strictly(sql_column *c, const vs_test *test) {
  const vs_span *span = &c->writer->schema->seen[test->feature].span;
  unsigned types = 0;
  for (size_t i = 0; i < test->count; i++) types |= 1U << test->values[i].type;
  if ((c->stored & VS_STORED_BLOB) || (types & 1U << VS_BLOB)) {
    c->typed = !(c->stored & ~(VS_STORED_BLOB | VS_STORED_NULL)) && !(types & ~(1U << VS_BLOB));
    if (!c->typed)
      vs_fail(c->buffer->pool->context,
              "column %.100s mixes blobs with other values, which no column in %s can; learn from "
              "its hex() instead",
              c->column->name, c->dialect->name);
  }
  if (types & 1U << VS_TEXT) c->typed = false;
  c->may_be_boolean = c->typed && sql_is_bit(&span->low) && sql_is_bit(&span->high);
}

/* Whether the column can be compared with a value just as it is. */
static bool sql_is_plain(const sql_column *c, const vs_value *value) {
  return c->typed ||
         (value->type == VS_TEXT && c->column->kind != VS_NOCASE && (c->stored & VS_STORED_WORD));
}

void vs_sql_test(const vs_sql_writer *writer, const vs_test *test) {
  const vs_sql_spellings *dialect = vs_sql_spellings_of(writer->dialect);
  sql_column c = {writer, dialect, writer->buffer, &writer->schema->columns[test->feature],
                  writer->schema->seen[test->feature].stored};
  /* Plain dates are as good as typed: they sort as text. */
  c.typed = (c.stored & ~VS_STORED_NULL) ==
            (c.column->kind == VS_DATE ? VS_STORED_WORD : VS_STORED_NUMBER);
  vs_test unranked;
  if (c.column->kind == VS_ORDERED || c.column->kind == VS_TREE) {
    unranked = sql_unranked(&c, test);
    test = &unranked;
  }
  if (dialect->strict) sql_fit_strictly(&c, test);
  bool any = test->is_interval || test->negated;
  if (!test->count && !test->low.value.type && !test->high.value.type) {
    if (any == test->missing)
      vs_put(c.buffer, any ? dialect->truth : dialect->falsehood);
    else
      sql_missing(&c, test->missing);
    return;
  }
  /* A negated list lets blanks and markers through by itself. */
  bool passes_blanks = test->negated && c.column->kind != VS_DATE;
  if (passes_blanks && test->missing && test->count == 1 && sql_is_plain(&c, test->values)) {
    sql_spell(&c, dialect->strict ? "%c IS DISTINCT FROM " : "%c IS NOT ");
    sql_value(&c, test->values);
    return;
  }
  if (test->missing) vs_put(c.buffer, "(");
  sql_present_test(&c, test);
  if (test->missing) {
    vs_put(c.buffer, " OR ");
    c.typed |= passes_blanks;
    sql_missing(&c, true);
    vs_put(c.buffer, ")");
  } else if (passes_blanks && !c.typed) {
    vs_put(c.buffer, " AND ");
    sql_missing(&c, false);
  }
}
