/* Single tests in SQL, for sql.c. */
#ifndef VS_RENDER_SQL_CONDITION_H
#define VS_RENDER_SQL_CONDITION_H

#include "render/sql/operand.h"

/* Writes a test or, if `opposite`, its negation, in an expression that binds at least as tightly as
** AND. */
void vs_sql_test(const vs_sql_writer *writer, const vs_test *test, bool opposite);

/* The same on an operand that the caller has made. */
void vs_sql_test_on(const vs_sql_operand *operand, vs_test wanted);

#endif
