/* Each piece of an expression is built as a template, and the whole is spelt once at the end.
**
** SQLite has no regular expressions, so there the text is rearranged into ISO 8601 for julianday().
** The other engines' own casts read a time without a zone in the session's, and each refuses some
** spellings, so there the fields are matched and added up. */
#include "render/sql/calendar.h"

#define CALENDAR_DIGITS "0123456789"
#define CALENDAR_SEPARATORS " ,-./"

/* A template in which each @ is replaced by `piece`. */
static const char *calendar_fill(vs_pool *pool, const char *form, const char *piece) {
  vs_buffer filled = vs_buffer_in(pool);
  for (const char *at; (at = strchr(form, '@')) != NULL; form = at + 1) {
    vs_put_bytes(&filled, form, (size_t)(at - form));
    vs_put(&filled, piece);
  }
  vs_put(&filled, form);
  return vs_buffer_text(&filled);
}

/* Keeps a fraction from rounding up to a whole second, on which releases of SQLite differ. */
static const char *calendar_capped(const vs_sql_operand *operand, const char *text) {
  if (operand->format.carries) return text;
  return calendar_fill(operand->buffer->pool, "replace(@, '.999', '.9990')", text);
}

/* Rewrites text that ends as the column's does, so that julianday() reads its time and zone. For
** a loose clock the text must be just what follows the day. */
static const char *calendar_iso_clock(const vs_sql_operand *operand, vs_clock clock,
                                      const char *text) {
  static const char *const forms[] = {
      [VS_CLOCK_ZONED] =
          "CASE WHEN %p GLOB '*:*[+-]?\?' THEN @ || ':00' WHEN %p GLOB '*:*[+-]???\?' THEN "
          "rtrim(@, '" CALENDAR_DIGITS "') || substr(%p, -4, 2) || ':' || substr(%p, -2) ELSE "
          "replace(@, 'UTC', 'Z') END",
      [VS_CLOCK_LOOSE] =
          "CASE WHEN @ = '' THEN '' WHEN %p LIKE '%%M' THEN printf(' %%02d', @ %% 12 + 12 * (%p "
          "LIKE '%%PM')) || rtrim(ltrim(@, '" CALENDAR_DIGITS "'), 'APMapm') ELSE "
          "printf(' %%02d', @) || ltrim(@, '" CALENDAR_DIGITS "') END",
      [VS_CLOCK_ISO] = "@",
  };
  vs_pool *pool = operand->buffer->pool;
  if (clock == VS_CLOCK_LOOSE && operand->kind == VS_DATE)
    text = calendar_fill(pool, "ltrim(@, ' T,')", text);
  return calendar_capped(operand, calendar_fill(pool, forms[clock], text));
}

/* julianday() alone would also read 'now', a number, a time, and the 30th of February. */
static const char *calendar_sqlite_iso(const vs_sql_operand *operand, vs_clock clock) {
  vs_pool *pool = operand->buffer->pool;
  return calendar_fill(pool,
                       "CASE WHEN %c GLOB strftime('*%%m?%%d*', replace(substr(%p, 1, 10), '/', "
                       "'-'), '+0 days') THEN julianday(replace(@, '/', '-')) END",
                       calendar_iso_clock(operand, clock, "%p"));
}

/* How a field of a layout is read. */
typedef struct {
  char letter;
  int part; /* 0 for the year, 1 for the month and 2 for the day */
  /* In SQLite, given the text from the field on: its value, and the text after it. */
  const char *value, *rest;
  /* Elsewhere: what it matches, and its value given the text that it matched. */
  const char *pattern, *number;
} calendar_field;

static const calendar_field *calendar_field_for(char letter) {
  static const calendar_field fields[] = {
      {'Y', 0, "substr(@, 1, 4)", "substr(@, 5)", "[0-9]{4}", "CAST(@ AS int)"},
      {'y', 0, "CASE WHEN @ < '69' THEN '20' ELSE '19' END || substr(@, 1, 2)", "substr(@, 3)",
       "[0-9]{2}", "mod(CAST(@ AS int) + 31, 100) + 1969"},
      {'m', 1, "@", "ltrim(@, '" CALENDAR_DIGITS "')", "(?:1[0-2]|0?[1-9])", "CAST(@ AS int)"},
      {'n', 1, "instr('    " VS_MONTH_NAMES "', ' ' || upper(substr(@, 1, 3))) / 4",
       "ltrim(upper(@), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')",
       "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]*",
       "CAST(position(substr(@, 1, 3) IN '   " VS_MONTH_NAMES "') / 4 AS int)"},
      {'d', 2, "@", "ltrim(@, '" CALENDAR_DIGITS "STNDRH')", "[0-9]{1,2}", "CAST(@ AS int)"},
  };
  const calendar_field *field = fields;
  while (field->letter != letter) field++;
  return field;
}

static const char *calendar_sqlite_fields(const vs_sql_operand *operand, const char *fields) {
  vs_pool *pool = operand->buffer->pool;
  const char *rest = "%p", *parts[3] = {"", "", "1"};
  for (const char *letter = fields; *letter; letter++) {
    const calendar_field *field = calendar_field_for(*letter);
    if (letter > fields) rest = calendar_fill(pool, "ltrim(@, '" CALENDAR_SEPARATORS "')", rest);
    parts[field->part] = calendar_fill(pool, field->value, rest);
    /* Only a day that follows its month's name may be an ordinal. */
    bool cardinal = *letter == 'd' && *fields != 'n';
    rest = calendar_fill(pool, (cardinal ? calendar_field_for('m') : field)->rest, rest);
  }
  vs_buffer day = vs_buffer_in(pool), whole = vs_buffer_in(pool);
  vs_putf(&day, "printf('%%%%s-%%%%02d-%%%%02d', %s, %s, %s)", parts[0], parts[1], parts[2]);
  const char *iso_day = vs_buffer_text(&day);
  /* A plain number, such as a spreadsheet's serial date, must not be cut into fields. */
  const char *start = *fields == 'Y' ? "GLOB '????[^0-9]*'" : "NOT GLOB '[0-9][0-9][0-9]*'";
  vs_putf(&whole,
          "CASE WHEN %%p %s AND strftime('%%%%d', %s, '+0 days') + 0 = CAST(%s AS INTEGER) THEN "
          "julianday(%s || %s) END",
          start, iso_day, parts[2], iso_day,
          calendar_iso_clock(operand, operand->format.clock, rest));
  return vs_buffer_text(&whole);
}

/* The first group of a pattern in some text. */
static const char *calendar_group(const vs_sql_operand *operand, const char *text,
                                  const char *pattern) {
  const char *const *group = operand->dialect->group;
  vs_buffer found = vs_buffer_in(operand->buffer->pool);
  vs_putf(&found, "%s%s%s%s%s", group[0], text, group[1], pattern, group[2]);
  return vs_buffer_text(&found);
}

/* Writes the milliseconds of the time of day, less those of its zone, as terms to add. */
static void calendar_put_clock_terms(const vs_sql_operand *operand, vs_clock clock,
                                     vs_buffer *terms) {
  static const struct {
    const char *pattern, *term;
  } fields[] = {
      {"([0-9]+):", " + @ * 36e5"},
      {":([0-9]{2})", " + @ * 6e4"},
      {":[0-9]{2}:([0-9.]+)", " + floor(@ * 1e3 + 0.5)"},
      {":.*([+-][0-9]{2})", " - @ * 36e5"},
      {":.*[+][0-9]{2}:?([0-9]{2})", " - @ * 6e4"},
      {":.*-[0-9]{2}:?([0-9]{2})", " + @ * 6e4"},
  };
  vs_pool *pool = terms->pool;
  for (size_t i = 0; i < (operand->kind == VS_TIME ? 3 : VS_COUNT(fields)); i++) {
    const char *text = i == 2 ? calendar_capped(operand, "%d") : "%d", *term = fields[i].term;
    vs_buffer number = vs_buffer_in(pool);
    vs_putf(&number, "coalesce(CAST(%s AS %s), 0)",
            calendar_group(operand, text, fields[i].pattern),
            i == 2 ? operand->dialect->real : "int");
    if (!i && clock == VS_CLOCK_LOOSE)
      term = " + CASE WHEN upper(%d) LIKE '%%PM' THEN mod(@, 12) + 12 WHEN upper(%d) LIKE '%%AM' "
             "THEN mod(@, 12) ELSE @ END * 36e5";
    vs_put(terms, calendar_fill(pool, term, vs_buffer_text(&number)));
  }
}

#define CALENDAR_MINUTES ":[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)? *"
#define CALENDAR_LOOSE_CLOCK "([01]?[0-9]|2[0-4])" CALENDAR_MINUTES
#define CALENDAR_OFFSET "[+-](0[0-9]|1[0-4])"

/* Starts a CASE whose first branch is for text that matches the pattern from end to end. */
static void calendar_put_match(const vs_sql_operand *operand, const char *day, const char *clock,
                               vs_buffer *whole) {
  const char *const *matches = operand->dialect->matches;
  vs_putf(whole, "CASE WHEN %supper(%%d)%s^%s%s$%s THEN ", matches[0], matches[1], day, clock,
          matches[2]);
}

/* Short zones are always read, since DuckDB writes a timestamptz with one. `fields` is NULL for
** ISO dates. */
static const char *calendar_strict(const vs_sql_operand *operand, const char *fields,
                                   vs_clock clock) {
  static const char *const clocks[] = {
      "([ T]+([01][0-9]|2[0-4])" CALENDAR_MINUTES "(Z|UTC|" CALENDAR_OFFSET "(:?[0-5][0-9])?)?)?",
      "([ T,]+" CALENDAR_LOOSE_CLOCK "([AP]M|Z|" CALENDAR_OFFSET ":[0-5][0-9])?)?"};
  vs_pool *pool = operand->buffer->pool;
  const char *parts[3] = {"CAST(substr(%d, 1, 4) AS int)", "CAST(substr(%d, 6, 2) AS int)",
                          fields ? "1" : "CAST(substr(%d, 9, 2) AS int)"};
  vs_buffer pattern = vs_buffer_in(pool), day = vs_buffer_in(pool), whole = vs_buffer_in(pool);
  if (!fields) vs_put(&pattern, "[0-9]{4}[-/](0[1-9]|1[0-2])[-/][0-9]{2}");
  for (const char *letter = fields; letter && *letter; letter++) {
    const calendar_field *field = calendar_field_for(*letter);
    if (letter > fields && letter[-1] == 'd' && *fields == 'n') vs_put(&pattern, "[STNDRH]*");
    if (letter > fields)
      vs_put(&pattern, *letter == 'n' || letter[-1] == 'n' ? "[ ,./-]*" : "[ ,./-]+");
    vs_buffer finder = vs_buffer_in(pool);
    vs_putf(&finder, "^%s(%s)", vs_buffer_text(&pattern), field->pattern);
    parts[field->part] = calendar_fill(
        pool, field->number, calendar_group(operand, "upper(%d)", vs_buffer_text(&finder)));
    vs_put(&pattern, field->pattern);
  }
  /* The calendar repeats every 400 years, and PostgreSQL has no year 0. */
  vs_putf(&day, "make_date(%s + 400, %s, 1) + (%s - 1)", parts[0], parts[1], parts[2]);
  const char *date = vs_buffer_text(&day), *const *days = operand->dialect->days;
  calendar_put_match(operand, vs_buffer_text(&pattern), clocks[clock == VS_CLOCK_LOOSE], &whole);
  vs_putf(&whole, "CASE WHEN extract(day FROM %s) = %s THEN %s%s%s * 864e5", date, parts[2],
          days[0], date, days[1]);
  calendar_put_clock_terms(operand, clock, &whole);
  vs_put(&whole, " END END");
  return vs_buffer_text(&whole);
}

static const char *calendar_time(const vs_sql_operand *operand) {
  vs_buffer whole = vs_buffer_in(operand->buffer->pool);
  if (!operand->dialect->strict)
    return calendar_fill(whole.pool,
                         "CASE WHEN %c GLOB '*[0-9]:*' AND %c NOT GLOB '*[+Zz-]*' THEN "
                         "julianday('2000-01-01' || @) END",
                         calendar_iso_clock(operand, VS_CLOCK_LOOSE, "%p"));
  calendar_put_match(operand, "", CALENDAR_LOOSE_CLOCK "([AP]M)?", &whole);
  vs_put(&whole, "0");
  calendar_put_clock_terms(operand, VS_CLOCK_LOOSE, &whole);
  vs_put(&whole, " END");
  return vs_buffer_text(&whole);
}

void vs_sql_calendar(const vs_sql_operand *operand) {
  const vs_format *format = &operand->format;
  const char *fields = format->layout ? vs_layout_at(format->layout)->fields : NULL;
  bool strict = operand->dialect->strict;
  if (operand->kind == VS_TIME) {
    vs_sql_spell(operand, calendar_time(operand));
    return;
  }
  vs_clock clock = fields ? VS_CLOCK_ISO : format->clock;
  if (fields) vs_put(operand->buffer, "coalesce(");
  vs_sql_spell(operand, strict ? calendar_strict(operand, NULL, clock)
                               : calendar_sqlite_iso(operand, clock));
  if (!fields) return;
  vs_sql_spell_with(operand, ", %a)",
                    strict ? calendar_strict(operand, fields, format->clock)
                           : calendar_sqlite_fields(operand, fields));
}
