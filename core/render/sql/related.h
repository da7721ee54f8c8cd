/* Related features in SQL: subqueries that refer to the source by its name. */
#ifndef VS_RENDER_SQL_RELATED_H
#define VS_RENDER_SQL_RELATED_H

#include "language/related.h"
#include "render/sql/sql.h"

/* Writes the feature's raw value, in brackets. */
void vs_sql_related_value(const vs_sql_writer *writer, const vs_related *related);

/* What vs_sql_test() does, for a test on a related feature. */
void vs_sql_related_test(const vs_sql_writer *writer, const vs_test *test, bool opposite);

#endif
