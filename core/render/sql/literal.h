/* Names and values in a dialect of SQL, written so that they stay names and values. */
#ifndef VS_RENDER_SQL_LITERAL_H
#define VS_RENDER_SQL_LITERAL_H

#include "render/sql/sql.h"

void vs_sql_name(const vs_sql_writer *writer, const char *name);

/* Writes a value that is not missing, for a column that was `stored` so. */
void vs_sql_literal(const vs_sql_writer *writer, const vs_value *value, uint16_t stored);

#endif
