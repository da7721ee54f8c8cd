#include "render/sql_test.h"

#include <inttypes.h>

#include "language/literal.h"
#include "language/numeral.h"

/* One column, as its tests need to know it. */
typedef struct {
  const vs_sql_writer *writer;
  vs_buffer *buffer;
  const vs_column *column;
  uint16_t stored;
  bool typed; /* it held numbers, as numbers, and nothing else but NULL */
} sql_column;

void vs_sql_name(const vs_sql_writer *writer, const char *name) {
  size_t size = strlen(name);
  /* Not double quotes, in which a misspelt name silently becomes a string. */
  if (vs_is_plain_word(name, size) && !writer->is_keyword(name, (int)size) &&
      !vs_same_name(name, "true") && !vs_same_name(name, "false"))
    vs_put(writer->buffer, name);
  else
    vs_put_quoted(writer->buffer, '`', name, size);
}

/* Writes a template in which @ is the column, and ^ is the column without its padding. */
static void sql_spell(const sql_column *c, const char *form) {
  for (; *form; form++) {
    if (*form == '@')
      vs_sql_name(c->writer, c->column->name);
    else if (*form == '^')
      sql_spell(c,
                c->stored & VS_STORED_CONTROL ? "trim(@, char(9, 10, 11, 12, 13, 32))" : "trim(@)");
    else
      vs_put_byte(c->buffer, (unsigned char)*form);
  }
}

/* A real that the host reads from no numeral, as its mantissa scaled by powers of two. */
static void sql_exact_real(vs_buffer *buffer, double real) {
  int exponent;
  int64_t mantissa = (int64_t)ldexp(frexp(real, &exponent), 53);
  vs_putf(buffer, "(%" PRId64 " * 1.0", mantissa);
  exponent -= 53;
  for (int left = exponent < 0 ? -exponent : exponent; left > 0; left -= 62)
    vs_putf(buffer, " %c %" PRId64, exponent < 0 ? '/' : '*', (int64_t)1 << VS_MIN(left, 62));
  vs_put(buffer, ")");
}

static void sql_literal(vs_buffer *buffer, const vs_value *value) {
  char numeral[VS_NUMERAL_SIZE];
  if (value->type == VS_NUMBER) {
    if (vs_format_number(buffer->pool->context, value, numeral))
      vs_put(buffer, numeral);
    else
      sql_exact_real(buffer, value->number);
  } else if (value->type == VS_TEXT && memchr(value->text, 0, value->size)) {
    /* A NUL would end the statement. */
    vs_put(buffer, "(");
    for (const char *at = value->text, *end = at + value->size; at;) {
      const char *nul = memchr(at, 0, (size_t)(end - at));
      vs_put_quoted(buffer, '\'', at, (size_t)((nul ? nul : end) - at));
      vs_put(buffer, nul ? " || char(0) || " : ")");
      at = nul ? nul + 1 : NULL;
    }
  } else {
    vs_put_literal(buffer, value);
  }
}

static void sql_missing(const sql_column *c, bool wanted) {
  if (c->typed) {
    sql_spell(c, wanted ? "@ IS NULL" : "@ IS NOT NULL");
    return;
  }
  bool blobs = c->stored & VS_STORED_BLOB;
  if (blobs) sql_spell(c, wanted ? "(typeof(@) <> 'blob' AND " : "(typeof(@) = 'blob' OR ");
  if (vs_column_marks_missing(c->column)) {
    sql_spell(c, wanted ? "upper(coalesce(^, '')) IN " : "upper(^) NOT IN ");
    vs_put(c->buffer, "('', '?', 'NA', 'N/A', 'NAN', 'NULL')");
  } else {
    sql_spell(c, wanted ? "coalesce(^, '') = ''" : "^ <> ''");
  }
  if (blobs) vs_put(c->buffer, ")");
}

static void sql_list(const sql_column *c, const char *operand, bool negated, const vs_value *values,
                     size_t count) {
  sql_spell(c, operand);
  vs_put(c->buffer, count == 1 ? negated ? " <> " : " = " : negated ? " NOT IN (" : " IN (");
  for (size_t i = 0; i < count && vs_work(c->buffer->pool->context, 50); i++) {
    if (i) vs_put(c->buffer, ", ");
    sql_literal(c->buffer, &values[i]);
  }
  if (count != 1) vs_put(c->buffer, ")");
}

/* Comparing with a cast converts the column only where it holds a whole numeral. A cast alone
** makes 0 of a blank and 5 of '5more'. */
#define SQL_IS_NUMERAL " AND CAST(@ AS NUMERIC) = @"

static bool sql_may_hold_words(const sql_column *c) {
  for (size_t i = 0; i < c->column->listed.count; i++)
    if (c->column->listed.values[i].type != VS_NUMBER) return true;
  return !c->column->listed.count && c->column->kind != VS_RANGE;
}

static void sql_numerals(const sql_column *c, const vs_value *values, size_t count) {
  vs_value zero = vs_integer(0);
  bool words = sql_may_hold_words(c);
  sql_list(c, "CAST(@ AS NUMERIC)", false, values, count);
  if (words || vs_test_holds(&(vs_test){.values = values, .count = count}, &zero))
    sql_spell(c, SQL_IS_NUMERAL);
  if (words) sql_spell(c, " AND ltrim(^, '+-') NOT GLOB '0[0-9]*'");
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
  if (others == count || texts == count) {
    sql_list(c, texts ? "lower(^)" : "@", negated, values, count);
    return;
  }
  bool bracketed = negated || numbers < count;
  if (bracketed) vs_put(c->buffer, negated ? "NOT (" : "(");
  if (numbers) sql_numerals(c, values, numbers);
  if (numbers && texts) vs_put(c->buffer, " OR ");
  if (texts) sql_list(c, "lower(^)", false, values + numbers, texts);
  if (others) vs_put(c->buffer, " OR ");
  if (others) sql_list(c, "@", false, values + numbers + texts, others);
  if (bracketed) vs_put(c->buffer, ")");
}

static void sql_bound(const sql_column *c, const char *comparison, const vs_value *value) {
  char room[VS_DATE_SIZE];
  vs_value shown = vs_column_shown(c->column, value, room);
  bool converted = c->column->kind == VS_DATE && !c->typed;
  vs_put(c->buffer, comparison);
  if (converted) vs_put(c->buffer, "julianday(");
  sql_literal(c->buffer, &shown);
  if (converted) vs_put(c->buffer, ")");
}

static const char *sql_ordered_operand(const sql_column *c) {
  if (c->typed) return "@";
  if (c->column->kind != VS_DATE) return "CAST(@ AS NUMERIC)";
  return c->stored & VS_STORED_SLASHED ? "julianday(replace(^, '/', '-'))" : "julianday(^)";
}

static void sql_interval(const sql_column *c, const vs_test *test) {
  const vs_bound *low = &test->low, *high = &test->high;
  sql_spell(c, sql_ordered_operand(c));
  if (vs_test_is_point(test)) {
    sql_bound(c, " = ", &low->value);
  } else if (low->value.type && high->value.type && !low->open && !high->open) {
    sql_bound(c, " BETWEEN ", &low->value);
    sql_bound(c, " AND ", &high->value);
  } else {
    if (low->value.type) sql_bound(c, low->open ? " > " : " >= ", &low->value);
    if (low->value.type && high->value.type) {
      vs_put(c->buffer, " AND ");
      sql_spell(c, sql_ordered_operand(c));
    }
    if (high->value.type) sql_bound(c, high->open ? " < " : " <= ", &high->value);
  }
  vs_value zero = vs_integer(0);
  if (!c->typed && c->column->kind != VS_DATE && !test->missing && vs_test_holds(test, &zero))
    sql_spell(c, SQL_IS_NUMERAL);
}

/* A test on ranks, as the list of the declared values that pass it. */
static vs_test sql_unranked(const sql_column *c, const vs_test *test) {
  const vs_dictionary *listed = &c->column->listed;
  vs_value *values = VS_NEW(c->buffer->pool, vs_value, listed->count);
  size_t count = 0;
  for (size_t rank = 0; values && rank < listed->count; rank++) {
    vs_value number = vs_integer((int64_t)rank);
    if (vs_test_holds(test, &number)) values[count++] = listed->values[rank];
  }
  count = vs_values_distinct(c->buffer->pool->context, values, count);
  return (vs_test){.missing = test->missing, .values = values, .count = count};
}

static void sql_date_members(const sql_column *c, const vs_test *test) {
  sql_spell(c, sql_ordered_operand(c));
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

void vs_sql_test(const vs_sql_writer *writer, const vs_test *test) {
  sql_column c = {writer, writer->buffer, &writer->schema->columns[test->column],
                  writer->schema->seen[test->column].stored, false};
  /* Plain dates are as good as typed: they sort as text. */
  c.typed = (c.stored & ~VS_STORED_NULL) ==
            (c.column->kind == VS_DATE ? VS_STORED_WORD : VS_STORED_NUMBER);
  vs_test unranked;
  if (c.column->kind == VS_ORDERED || c.column->kind == VS_TREE) {
    unranked = sql_unranked(&c, test);
    test = &unranked;
  }
  bool any = test->is_interval || test->negated;
  if (!test->count && !test->low.value.type && !test->high.value.type) {
    if (any == test->missing)
      vs_put(c.buffer, any ? "1" : "0");
    else
      sql_missing(&c, test->missing);
    return;
  }
  /* A negated list lets blanks and markers through by itself. */
  bool passes_blanks = test->negated && c.column->kind != VS_DATE;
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
