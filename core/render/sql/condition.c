#include "render/sql/condition.h"

#include "render/sql/literal.h"
#include "render/sql/operand.h"

/* A quoted 1 or 0 takes the type of the column, be that a number or a boolean. */
static void condition_value(const vs_sql_operand *c, const vs_value *value) {
  if (c->is_flag && c->typed && value->type == VS_NUMBER &&
      (value->number == 0 || value->number == 1))
    vs_put(c->buffer, value->number == 1 ? "'1'" : "'0'");
  else
    vs_sql_literal(c->writer, value, c->stored);
}

/* Writes the texts that the column reads as missing, in lower case. */
static void condition_put_gaps(const vs_sql_operand *c) {
  size_t markers = vs_is_scale(c->kind)                 ? VS_ALL_MARKERS
                   : vs_column_marks_missing(c->column) ? VS_WORD_MARKERS
                                                        : 0;
  vs_put(c->buffer, "''");
  for (size_t i = 0; i < markers; i++) {
    vs_value marker = vs_text(vs_marker_at(i), strlen(vs_marker_at(i)));
    vs_put(c->buffer, ", ");
    vs_sql_literal(c->writer, &marker, 0);
  }
}

static void condition_missing(const vs_sql_operand *c, bool wanted) {
  bool blobs = c->stored & VS_STORED_BLOB, strict = c->dialect->strict;
  if (c->writer->plain || (strict && (blobs || (c->typed && c->is_flag)))) {
    vs_sql_spell(c, wanted ? "%c IS NULL" : "%c IS NOT NULL");
    return;
  }
  if (blobs) vs_sql_spell(c, wanted ? "(typeof(%c) <> 'blob' AND " : "(typeof(%c) = 'blob' OR ");
  if (vs_column_marks_missing(c->column) || vs_is_scale(c->kind)) {
    vs_sql_spell(c, wanted ? "coalesce(lower(%p), '') IN (" : "lower(%p) NOT IN (");
    condition_put_gaps(c);
    vs_put(c->buffer, ")");
  } else {
    vs_sql_spell(c, wanted ? "coalesce(%p, '') = ''" : "%p <> ''");
  }
  if (blobs) vs_put(c->buffer, ")");
}

/* Writes what follows an operand: = 1, or NOT IN (1, 2). */
static void condition_write_list(const vs_sql_operand *c, bool negated, const vs_value *values,
                                 size_t count) {
  vs_put(c->buffer, count == 1 ? negated ? " <> " : " = " : negated ? " NOT IN (" : " IN (");
  for (size_t i = 0; i < count && vs_work(c->buffer->pool->context, 50); i++) {
    if (i) vs_put(c->buffer, ", ");
    condition_value(c, &values[i]);
  }
  if (count != 1) vs_put(c->buffer, ")");
}

/* The template that reads the column's numerals for comparing with a number. */
static const char *condition_reading(const vs_sql_operand *c, const vs_value *number,
                                     bool equality) {
  const vs_sql_spellings *dialect = c->dialect;
  double size = fabs(number->number);
  int64_t integer;
  if (c->typed) return "%c";
  if (dialect->long_number && size >= VS_EXACT_BELOW && vs_value_integer(number, &integer))
    return dialect->long_number;
  bool moderate = size == 0 || (size > 1e-280 && size < 1e280);
  return equality && moderate && dialect->lenient_number ? dialect->lenient_number
                                                         : dialect->number;
}

static void condition_listed_numerals(const vs_sql_operand *c, const vs_value *values,
                                      size_t count) {
  bool split = false;
  for (size_t first = 0, end = 0; first < count; first = end) {
    const char *reading = condition_reading(c, &values[first], true);
    while (end < count && condition_reading(c, &values[end], true) == reading) end++;
    split |= end < count;
    if (split) vs_put(c->buffer, first ? " OR " : "(");
    vs_sql_spell(c, reading);
    condition_write_list(c, false, values + first, end - first);
  }
  if (split) vs_put(c->buffer, ")");
}

/* Whether the column holds one of the numbers. */
static void condition_numerals(const vs_sql_operand *c, const vs_value *values, size_t count) {
  bool converts = !c->typed && !c->dialect->strict;
  if (converts && count == 1) {
    vs_sql_spell(c, "%c = CAST(");
    condition_value(c, values);
    vs_put(c->buffer, " AS NUMERIC)");
  } else {
    condition_listed_numerals(c, values, count);
    /* A cast of the column alone makes 0 of a blank, and 5 of '5more'. */
    if (converts) vs_sql_spell(c, " AND CAST(%c AS NUMERIC) = %c");
  }
  if (c->typed) return;
  /* '007' is a code. */
  if (converts) vs_sql_spell(c, " AND ltrim(%p, '+-') NOT GLOB '0[0-9]*'");
  if (c->format.verbatim)
    vs_sql_spell(c, " AND (lower(%t) NOT LIKE '%%e%%' OR %t LIKE '%%.%%' OR %t LIKE '%%-%%' OR %t "
                    "LIKE '%%+%%')");
}

/* Whether the functions would find the column's words in any case, and with any padding. */
static bool condition_folds(const vs_sql_operand *c) {
  if (c->kind == VS_NOCASE) return true;
  return c->kind == VS_CATEGORY && c->column->inferred && !c->writer->plain;
}

static bool condition_has_cases(const vs_sql_operand *c, const vs_value *text) {
  return c->format.letters == VS_UNICODE_CASE && vs_has_unicode_case(text);
}

/* SQLite's lower() knows only ASCII, so a pattern lists the cases of each other letter. */
static void condition_glob(const vs_sql_operand *c, const vs_value *text) {
  vs_buffer pattern = vs_buffer_in(c->buffer->pool);
  for (const char *at = text->text, *end = at + text->size; at < end;) {
    const char *start = at;
    size_t size = pattern.size;
    vs_put(&pattern, "[");
    bool listed = vs_put_other_cases(&pattern, &at, end) || strchr("*?[", *start);
    if (!listed) pattern.size = size;
    vs_put_bytes(&pattern, start, (size_t)(at - start));
    if (listed) vs_put(&pattern, "]");
  }
  vs_value literal = vs_text(vs_buffer_text(&pattern), 0);
  literal.size = (uint32_t)pattern.size;
  vs_sql_spell(c, c->writer->plain ? "lower(%c) GLOB " : "%f GLOB ");
  vs_sql_literal(c->writer, &literal, 0);
}

/* Elsewhere, the other cases of the letters that the texts have are translated. */
static void condition_translated(const vs_sql_operand *c, const vs_value *texts, size_t count) {
  vs_pool *pool = c->buffer->pool;
  vs_buffer from = vs_buffer_in(pool), to = vs_buffer_in(pool);
  vs_dictionary letters = {0};
  for (size_t i = 0; i < count && vs_work(pool->context, 200 * (uint64_t)texts[i].size); i++)
    for (const char *at = texts[i].text, *end = at + texts[i].size; at < end;) {
      const char *start = at;
      size_t size = from.size, known = letters.count, others = vs_put_other_cases(&from, &at, end);
      vs_value letter = vs_text(start, (size_t)(at - start));
      if (others && vs_dictionary_add(pool, &letters, &letter) != known) from.size = size;
      while (from.size > size && others--) vs_put_bytes(&to, letter.text, letter.size);
    }
  vs_sql_spell(c, "translate(%f");
  vs_putf(c->buffer, ", '%s', '%s')", vs_buffer_text(&from), vs_buffer_text(&to));
}

/* Whether the column, once folded, holds one of the texts, whose order this changes. */
static void condition_words(const vs_sql_operand *c, vs_value *texts, size_t count) {
  size_t simple = 0;
  for (size_t i = 0; i < count; i++) {
    if (condition_has_cases(c, &texts[i])) continue;
    vs_value text = texts[i];
    texts[i] = texts[simple];
    texts[simple++] = text;
  }
  if (c->stored & VS_STORED_BLOB) vs_sql_spell(c, "typeof(%c) <> 'blob' AND ");
  if (simple < count && c->dialect->strict) {
    condition_translated(c, texts + simple, count - simple);
    condition_write_list(c, false, texts, count);
    return;
  }
  bool bracketed = simple < count && count > 1;
  if (bracketed) vs_put(c->buffer, "((");
  if (simple) vs_sql_spell(c, c->writer->plain ? "lower(%c)" : "%f");
  if (simple) condition_write_list(c, false, texts, simple);
  for (size_t i = simple; i < count && vs_work(c->buffer->pool->context, 2000); i++) {
    if (i) vs_put(c->buffer, i % VS_SQL_TERMS_PER_BRACKET ? " OR " : ") OR (");
    condition_glob(c, &texts[i]);
  }
  if (bracketed) vs_put(c->buffer, "))");
}

/* The template for comparing the column with values that are matched byte by byte. */
static const char *condition_exactly(const vs_sql_operand *c, const vs_value *value) {
  if (c->writer->plain || value->type == VS_BLOB) return "%c";
  if (!c->dialect->strict) return "%c COLLATE BINARY";
  /* A column that has shown no word may be a numeric one. */
  return c->stored & VS_STORED_WORD ? "%c" : "%t";
}

/* A test's values, sorted by how they are compared. */
typedef struct {
  const vs_value *numbers, *others;
  vs_value *words; /* folded */
  size_t number_count, word_count, other_count;
} condition_members;

static condition_members condition_sort_members(const vs_sql_operand *c, const vs_test *test) {
  vs_pool *pool = c->buffer->pool;
  condition_members members = {test->values, test->values, VS_NEW(pool, vs_value, test->count + 2)};
  for (size_t i = 0; i < test->count && vs_work(pool->context, 50); i++) {
    vs_value value = test->values[i];
    if (value.type == VS_NUMBER) {
      members.number_count++;
    } else if (value.type == VS_TEXT && condition_folds(c)) {
      vs_fold_case(&value, c->format.letters, pool);
      members.words[members.word_count++] = value;
      /* PostgreSQL exports a boolean as t or f, but casts it to true or false. */
      const vs_value *was = &test->values[i];
      if (c->dialect->strict && was->size == 1 && (*was->text == 't' || *was->text == 'f'))
        members.words[members.word_count++] =
            *was->text == 't' ? vs_text("true", 4) : vs_text("false", 5);
    } else if (!members.other_count++) {
      members.others = &test->values[i];
    }
  }
  return vs_ok(pool->context) ? members : (condition_members){0};
}

/* Whether the column holds one of the values. */
static void condition_any_member(const vs_sql_operand *c, const condition_members *members) {
  bool bracketed = !!members->number_count + !!members->word_count + !!members->other_count > 1;
  if (bracketed) vs_put(c->buffer, "(");
  if (members->number_count) condition_numerals(c, members->numbers, members->number_count);
  if (members->number_count && members->word_count) vs_put(c->buffer, " OR ");
  if (members->word_count) condition_words(c, members->words, members->word_count);
  if (members->other_count) {
    if (bracketed) vs_put(c->buffer, " OR ");
    vs_sql_spell(c, condition_exactly(c, members->others));
    condition_write_list(c, false, members->others, members->other_count);
  }
  if (bracketed) vs_put(c->buffer, ")");
}

/* Writes a test on folded words, or a plain one, as one list. Returns false if it is neither. */
static bool condition_one_list(const vs_sql_operand *c, const vs_test *test,
                               const condition_members *members) {
  if (c->writer->plain && !members->word_count) {
    bool distinct = test->negated && test->missing && test->count == 1;
    bool nulls = test->missing && !distinct;
    vs_sql_spell(c, nulls ? "(%c" : "%c");
    if (distinct) vs_put(c->buffer, c->dialect->strict ? " IS DISTINCT FROM " : " IS NOT ");
    if (distinct) condition_value(c, test->values);
    if (!distinct) condition_write_list(c, test->negated, test->values, test->count);
    if (nulls) vs_sql_spell(c, " OR %c IS NULL)");
    return true;
  }
  bool simple = !members->number_count && !members->other_count && !(c->stored & VS_STORED_BLOB);
  for (size_t i = 0; simple && i < members->word_count; i++)
    simple = !condition_has_cases(c, &members->words[i]);
  if (!simple) return false;
  vs_sql_spell_with(c, test->missing ? "coalesce(%a, '')" : "%a",
                    c->writer->plain ? "lower(%c)" : "%f");
  if (test->negated == test->missing || (c->writer->plain && !test->missing)) {
    condition_write_list(c, test->negated, members->words, members->word_count);
    return true;
  }
  vs_put(c->buffer, test->negated ? " NOT IN (" : " IN (");
  for (size_t i = 0; i < members->word_count && vs_work(c->buffer->pool->context, 50); i++) {
    condition_value(c, &members->words[i]);
    vs_put(c->buffer, ", ");
  }
  if (c->writer->plain) vs_put(c->buffer, "''");
  if (!c->writer->plain) condition_put_gaps(c);
  vs_put(c->buffer, ")");
  return true;
}

/* A test of membership, whose values are as users write them. */
static void condition_membership(const vs_sql_operand *c, const vs_test *test) {
  if (!test->count) {
    if (test->negated == test->missing)
      vs_put(c->buffer, test->missing ? c->dialect->truth : c->dialect->falsehood);
    else
      condition_missing(c, test->missing);
    return;
  }
  condition_members members = condition_sort_members(c, test);
  if (condition_one_list(c, test, &members)) return;
  /* No missing value is a member, so only where the two flags differ does it need a test. */
  if (test->negated || test->missing) vs_put(c->buffer, "(");
  condition_any_member(c, &members);
  if (test->negated) vs_putf(c->buffer, ") IS NOT %s", c->dialect->truth);
  if (test->negated == test->missing) return;
  vs_put(c->buffer, test->negated ? " AND " : " OR ");
  condition_missing(c, test->missing);
  if (test->missing) vs_put(c->buffer, ")");
}

static void condition_ordered_operand(const vs_sql_operand *c, const vs_value *bound) {
  if (vs_sql_is_calendar(c) && !c->writer->plain)
    vs_sql_reading(c);
  else
    vs_sql_spell(c, c->typed || c->dialect->strict ? condition_reading(c, bound, false) : "%v");
}

static void condition_bound(const vs_sql_operand *c, const char *comparison,
                            const vs_value *value) {
  char room[VS_DATE_SIZE];
  vs_value shown = *value;
  const char *before = "", *after = "";
  if (!vs_sql_is_calendar(c)) {
    /* In SQLite, comparing with a cast converts text that is a whole numeral, and no other. */
    if (!c->typed && !c->dialect->strict) before = "CAST(", after = " AS NUMERIC)";
  } else if (c->writer->plain) {
    shown = vs_column_shown(c->column, value, room);
  } else if (!c->dialect->strict) {
    shown = (c->kind == VS_TIME ? vs_format_time : vs_format_date)(value->number, room);
    before = "julianday(", after = ")";
  }
  vs_putf(c->buffer, "%s%s", comparison, before);
  condition_value(c, &shown);
  vs_put(c->buffer, after);
}

/* Gives an interval the bounds that keep out what is no value of the column: text in SQLite and NaN
** elsewhere, which both rank above every number, and counts beyond the calendar. */
static void condition_guard(const vs_sql_operand *c, vs_bound *low, vs_bound *high) {
  bool calendar = vs_sql_is_calendar(c), plain = c->writer->plain;
  if (c->kind == VS_DATE && !calendar) {
    double unit = vs_layout_at(c->format.layout)->milliseconds;
    if (!plain && !low->value.type) *low = (vs_bound){vs_real(VS_EARLIEST_DATE), false};
    if (!plain && !high->value.type) *high = (vs_bound){vs_real(VS_LATEST_DATE), false};
    /* A count may have a fraction of a millisecond, which the functions drop. */
    if (low->value.type) *low = (vs_bound){vs_real((low->value.number + low->open) / unit), false};
    if (high->value.type)
      *high = (vs_bound){vs_real((high->value.number + !high->open) / unit), true};
  } else if (calendar && !plain && low->value.type && high->value.type) {
    /* BETWEEN reads the column once. */
    *low = (vs_bound){vs_real(low->value.number + low->open), false};
    *high = (vs_bound){vs_real(high->value.number - high->open), false};
  } else if (!calendar && !plain && !high->value.type &&
             (!c->dialect->strict || (c->typed && !c->is_flag))) {
    *high = (vs_bound){vs_real(INFINITY), false};
  }
}

static void condition_write_interval(const vs_sql_operand *c, vs_bound low, vs_bound high) {
  condition_guard(c, &low, &high);
  bool closed = low.value.type && high.value.type && !low.open && !high.open;
  condition_ordered_operand(c, low.value.type ? &low.value : &high.value);
  if (!low.value.type && !high.value.type) {
    vs_put(c->buffer, " IS NOT NULL");
  } else if (closed && vs_value_equal(&low.value, &high.value)) {
    condition_bound(c, " = ", &low.value);
  } else if (closed &&
             condition_reading(c, &low.value, false) == condition_reading(c, &high.value, false)) {
    condition_bound(c, " BETWEEN ", &low.value);
    condition_bound(c, " AND ", &high.value);
  } else {
    if (low.value.type) condition_bound(c, low.open ? " > " : " >= ", &low.value);
    if (low.value.type && high.value.type) {
      vs_put(c->buffer, " AND ");
      condition_ordered_operand(c, &high.value);
    }
    if (high.value.type) condition_bound(c, high.open ? " < " : " <= ", &high.value);
  }
}

/* A test on a range, date or time, as a union of intervals and perhaps the missing value. */
static void condition_intervals(const vs_sql_operand *c, const vs_test *test) {
  size_t count = test->is_interval ? 1 : test->count, terms = 0;
  vs_bound *ends = VS_NEW(c->buffer->pool, vs_bound, 2 * count + 2);
  if (!ends) return;
  vs_bound from = {vs_missing(), false};
  bool rest = test->negated; /* whether the values above the last interval pass */
  for (size_t i = 0; i < count; i++) {
    vs_bound low = test->is_interval ? test->low : (vs_bound){test->values[i], false};
    vs_bound high = test->is_interval ? test->high : low;
    if (!test->negated || low.value.type) {
      ends[2 * terms] = test->negated ? from : low;
      ends[2 * terms++ + 1] = test->negated ? (vs_bound){low.value, !low.open} : high;
    }
    from = (vs_bound){high.value, !high.open};
    rest &= high.value.type != VS_MISSING;
  }
  if (rest) ends[2 * terms++] = from;
  bool bracketed = terms + test->missing > 1;
  if (!terms && !test->missing) vs_put(c->buffer, c->dialect->falsehood);
  if (bracketed) vs_put(c->buffer, "(");
  for (size_t i = 0; i < terms && vs_work(c->buffer->pool->context, 500); i++) {
    if (i) vs_put(c->buffer, " OR ");
    condition_write_interval(c, ends[2 * i], ends[2 * i + 1]);
  }
  if (terms && test->missing) vs_put(c->buffer, " OR ");
  if (test->missing) condition_missing(c, true);
  if (bracketed) vs_put(c->buffer, ")");
}

/* A test on ranks, as the list of the declared values that pass it. */
static vs_test condition_unranked(const vs_sql_operand *c, const vs_test *test) {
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

/* In an engine where a column has one type, the test's values must fit that. */
static void condition_fit_strictly(vs_sql_operand *c, const vs_test *test) {
  unsigned types = 0;
  for (size_t i = 0; i < test->count; i++) types |= 1U << test->values[i].type;
  if (types & 1U << VS_TEXT) c->typed = c->writer->plain;
  if (!(c->stored & VS_STORED_BLOB) && !(types & 1U << VS_BLOB)) return;
  if (c->stored & ~(VS_STORED_BLOB | VS_STORED_NULL) || types & ~(1U << VS_BLOB))
    vs_fail(c->buffer->pool->context,
            "column %.100s mixes blobs with other values, which no column in %s can; learn from "
            "its hex() instead",
            c->column->name, c->dialect->name);
}

void vs_sql_test_on(const vs_sql_operand *operand, vs_test wanted) {
  vs_sql_operand c = *operand;
  if (vs_is_scale(c.kind)) {
    condition_intervals(&c, &wanted);
    return;
  }
  if (c.kind == VS_ORDERED || c.kind == VS_TREE) wanted = condition_unranked(&c, &wanted);
  if (c.dialect->strict) condition_fit_strictly(&c, &wanted);
  condition_membership(&c, &wanted);
}

void vs_sql_test(const vs_sql_writer *writer, const vs_test *test, bool opposite) {
  vs_sql_operand c = vs_sql_operand_for(writer, test->feature);
  vs_test wanted = *test;
  wanted.negated ^= opposite;
  wanted.missing ^= opposite;
  vs_sql_test_on(&c, wanted);
}
