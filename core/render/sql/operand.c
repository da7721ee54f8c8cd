#include "render/sql/operand.h"

#include "render/sql/calendar.h"
#include "render/sql/literal.h"

static bool operand_is_bit(const vs_value *value) {
  return value->type == VS_NUMBER && (value->number == 0 || value->number == 1);
}

vs_sql_operand vs_sql_operand_for(const vs_sql_writer *writer, size_t feature) {
  const vs_schema *schema = writer->schema;
  const vs_seen *seen = &schema->seen[feature];
  vs_sql_operand operand = {.writer = writer,
                            .dialect = vs_sql_spellings_of(writer->dialect),
                            .buffer = writer->buffer,
                            .column = &schema->columns[feature],
                            .kind = vs_schema_kind(schema, feature),
                            .format = vs_schema_format(schema, feature),
                            .stored = seen->stored};
  const vs_format *format = &operand.format;
  operand.typed = writer->plain || ((seen->stored & ~VS_STORED_NULL) == VS_STORED_NUMBER &&
                                    !format->rewrites && !*format->affix);
  operand.is_flag = operand.dialect->strict && operand_is_bit(&seen->span.low) &&
                    operand_is_bit(&seen->span.high);
  return operand;
}

static void operand_put_text(const vs_sql_operand *operand, const char *text) {
  vs_value value = vs_text(text, strlen(text));
  vs_sql_literal(operand->writer, &value, 0);
}

static bool operand_rewrites(const vs_sql_operand *operand, size_t row) {
  /* The other engines read those words themselves. */
  bool infinity = row >= VS_REWRITE_INFINITY && row < VS_REWRITE_COMMA_GROUPS;
  return vs_rewrites(&operand->format, row) && !(infinity && operand->dialect->strict);
}

static void operand_end_replace(const vs_sql_operand *operand, const vs_rewrite *rewrite) {
  vs_put(operand->buffer, ", ");
  operand_put_text(operand, rewrite->from);
  vs_put(operand->buffer, ", ");
  operand_put_text(operand, rewrite->to);
  vs_put(operand->buffer, ")");
}

/* The column's text without its affix, and after the rewrites that come before row `end`. */
static void operand_put_rewritten(const vs_sql_operand *operand, size_t end);

/* Drops group marks only where vs_read_number() does. */
static void operand_put_ungrouped(const vs_sql_operand *operand, size_t row) {
  const vs_sql_spellings *dialect = operand->dialect;
  vs_buffer *buffer = operand->buffer;
  char mark = *vs_rewrite_at(row)->from, decimal = mark == ',' ? '.' : ',';
  vs_put(buffer, "CASE WHEN ");
  if (dialect->strict) {
    vs_put(buffer, dialect->matches[0]);
    operand_put_rewritten(operand, row);
    vs_putf(buffer, "%s[1-9].*[%c][0-9]{3}([%c]|[^!-~]*$)%s", dialect->matches[1], mark, decimal,
            dialect->matches[2]);
  } else {
    /* A real has a decimal point, whatever the column's text has. */
    if (mark == '.') vs_sql_spell(operand, "typeof(%c) = 'text' AND ");
    vs_put(buffer, "rtrim(");
    operand_put_rewritten(operand, row);
    vs_sql_spell(operand, ", %w)");
    vs_putf(buffer, " || '%c' GLOB '*[1-9]*%c[0-9][0-9][0-9]%c*'", decimal, mark, decimal);
  }
  vs_put(buffer, " THEN replace(");
  operand_put_rewritten(operand, row);
  operand_end_replace(operand, vs_rewrite_at(row));
  vs_put(buffer, " ELSE ");
  operand_put_rewritten(operand, row);
  vs_put(buffer, " END");
}

static void operand_put_rewritten(const vs_sql_operand *operand, size_t end) {
  while (end && !operand_rewrites(operand, end - 1)) end--;
  if (!end && !*operand->format.affix) {
    vs_sql_spell(operand,
                 operand->is_flag ? "replace(replace(%t, 'true', '1'), 'false', '0')" : "%t");
  } else if (!end) {
    vs_sql_spell(operand, "replace(%t");
    operand_end_replace(operand, &(vs_rewrite){operand->format.affix, ""});
  } else if (end - 1 == VS_REWRITE_COMMA_GROUPS || end - 1 == VS_REWRITE_POINT_GROUPS) {
    operand_put_ungrouped(operand, end - 1);
  } else {
    vs_put(operand->buffer, "replace(");
    operand_put_rewritten(operand, end - 1);
    operand_end_replace(operand, vs_rewrite_at(end - 1));
  }
}

/* The template that a letter stands for. */
static const char *operand_template(const vs_sql_operand *operand, char letter) {
  bool measures = operand->kind == VS_RANGE;
  switch (letter) {
  case 't': return operand->dialect->text;
  case 'p': return operand->dialect->trimmed;
  case 'f': return operand->dialect->folded;
  case 'd': return operand->dialect->date_text;
  case 'w': return operand->dialect->white_space;
  case 'a': return operand->argument;
  case 'n':
    return measures ? "([0-9]+[.]?[0-9]*|[.][0-9]+)" : "((0|[1-9][0-9]*)([.][0-9]*)?|[.][0-9]+)";
  case 'i':
    return operand->format.rewrites >> VS_REWRITE_INFINITY & 15 ? "|[Ii]nf(inity)?|INF" : "";
  default: return "";
  }
}

void vs_sql_spell(const vs_sql_operand *operand, const char *form) {
  for (const char *sign; (sign = strchr(form, '%')) != NULL; form = sign + 2) {
    vs_put_bytes(operand->buffer, form, (size_t)(sign - form) + (sign[1] == '%'));
    if (sign[1] == 'c' && operand->expression)
      vs_put(operand->buffer, operand->expression);
    else if (sign[1] == 'c')
      vs_sql_name(operand->writer, operand->column->name);
    else if (sign[1] == 'v')
      operand_put_rewritten(operand, VS_REWRITE_COUNT);
    else
      vs_sql_spell(operand, operand_template(operand, sign[1]));
  }
  vs_put(operand->buffer, form);
}

void vs_sql_spell_with(const vs_sql_operand *operand, const char *form, const char *argument) {
  vs_sql_operand with = *operand;
  with.argument = argument;
  vs_sql_spell(&with, form);
}

bool vs_sql_is_calendar(const vs_sql_operand *operand) {
  return operand->kind == VS_TIME ||
         (operand->kind == VS_DATE && !vs_layout_at(operand->format.layout)->milliseconds);
}

void vs_sql_reading(const vs_sql_operand *operand) {
  const vs_sql_spellings *dialect = operand->dialect;
  if (vs_sql_is_calendar(operand) && operand->writer->plain && !dialect->strict) {
    vs_sql_spell(operand, "julianday(%c)");
    return;
  }
  if (vs_sql_is_calendar(operand)) {
    vs_sql_calendar(operand);
    return;
  }
  /* Comparing with a cast converts the other side only where that is a whole numeral. */
  const char *number = dialect->strict          ? operand->typed ? "%c" : dialect->number
                       : operand->writer->plain ? "%c"
                       : operand->typed
                           ? "CASE WHEN %c <= 9e999 THEN %c END"
                           : "CASE WHEN CAST(%v AS NUMERIC) = %v THEN CAST(%v AS NUMERIC) END";
  int unit = operand->kind == VS_DATE ? vs_layout_at(operand->format.layout)->milliseconds : 0;
  const char *form = !unit             ? "%a"
                     : dialect->strict ? unit == 1 ? "(%a * 1e0)" : "(%a * 1e3)"
                     : unit == 1       ? "julianday(%a / 1e3, 'unixepoch')"
                                       : "julianday(%a, 'unixepoch')";
  vs_sql_spell_with(operand, form, number);
}
