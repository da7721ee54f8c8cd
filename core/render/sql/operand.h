/* Operands: the SQL that reads a column as vs_column_read() does, by the column's format. */
#ifndef VS_RENDER_SQL_OPERAND_H
#define VS_RENDER_SQL_OPERAND_H

#include "render/sql/dialect.h"

/* One column, as its SQL needs to know it. */
typedef struct {
  const vs_sql_writer *writer;
  const vs_sql_spellings *dialect;
  vs_buffer *buffer;
  const vs_column *column;
  vs_kind kind; /* never undeclared */
  vs_format format;
  uint16_t stored;
  bool typed;             /* its numbers are stored as numbers, and can be compared as they are */
  bool is_flag;           /* it holds only 1 and 0, so another engine may hold it as a boolean */
  const char *argument;   /* for %a */
  const char *expression; /* for %c, if the feature is no column */
} vs_sql_operand;

vs_sql_operand vs_sql_operand_for(const vs_sql_writer *writer, size_t feature);

/* Writes a template, as dialect.h describes them. */
void vs_sql_spell(const vs_sql_operand *operand, const char *form);
/* The same with an argument. */
void vs_sql_spell_with(const vs_sql_operand *operand, const char *form, const char *argument);

/* Whether a column of dates or times holds them as text, and not as counts since 1970. */
bool vs_sql_is_calendar(const vs_sql_operand *operand);

/* Writes the value of a range, date or time, which is NULL if it is missing or cannot be read.
** In SQLite a date is a Julian day, and a time is one on 2000-01-01. In the other dialects they are
** milliseconds since 1970 and since midnight. */
void vs_sql_reading(const vs_sql_operand *operand);

#endif
