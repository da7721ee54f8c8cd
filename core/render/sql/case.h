/* A decision list as a CASE expression. */
#ifndef VS_RENDER_SQL_CASE_H
#define VS_RENDER_SQL_CASE_H

#include "families/classes/concept.h"
#include "render/sql/sql.h"

/* Writes the form rule, plain or covers, and refuses any other. */
void vs_sql_case(vs_sql_writer *writer, const vs_classes_concept *learnt, const char *form);

#endif
