/* The SQL that reads dates and times from text, as date.c does. */
#ifndef VS_RENDER_SQL_CALENDAR_H
#define VS_RENDER_SQL_CALENDAR_H

#include "render/sql/operand.h"

/* Writes what vs_sql_reading() describes, for an operand that satisfies vs_sql_is_calendar(). */
void vs_sql_calendar(const vs_sql_operand *operand);

#endif
