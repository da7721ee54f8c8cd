/* What the tables that list hypotheses share. */
#ifndef VS_EXT_LISTINGS_H
#define VS_EXT_LISTINGS_H

#include "table_function.h"

/* In the order of the columns pattern, hypothesis and sql. */
typedef enum { VS_AS_PATTERN, VS_AS_JSON, VS_AS_SQL } vs_notation;

/* Sets a result to a hypothesis. */
void vs_result_hypothesis(sqlite3_context *result, vs_pool *scratch, const vs_schema *schema,
                          const vs_predicate *hypothesis, vs_notation notation);

#endif
