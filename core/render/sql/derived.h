/* Tests on computed features in SQL, for sql.c. */
#ifndef VS_RENDER_SQL_DERIVED_H
#define VS_RENDER_SQL_DERIVED_H

#include "render/sql/sql.h"

/* Like vs_sql_test(), for a feature that satisfies vs_is_computed(). */
void vs_sql_derived_test(const vs_sql_writer *writer, const vs_test *test, bool opposite);

#endif
