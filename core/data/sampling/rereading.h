/* Reading a sampled source again, so that what is reported of its rows is true of them all. */
#ifndef VS_DATA_SAMPLING_REREADING_H
#define VS_DATA_SAMPLING_REREADING_H

#include "data/problem.h"

/* A row that has a label. Its values last until the next. */
typedef struct {
  vs_value *values;    /* canonical, by feature; missing unless they were asked for */
  const vs_value *raw; /* by column of the source */
  double answer;       /* as in the target, or zero if there is none */
  int64_t weight;
  bool second; /* whether it is of a second source */
} vs_reread_row;

typedef void vs_row_visitor(void *detail, const vs_reread_row *row);

/* Passes every row of a problem that can be read again to `visit`. The schema has the problem's
** columns, and perhaps features derived from them; `wanted` flags those to read, or is NULL for
** all. A value that its column cannot read is a failure. With no schema, the rows are only raw, and
** have every column. Returns the number of rows. */
uint64_t vs_reread(const vs_problem *problem, const vs_schema *schema, const bool *wanted,
                   vs_row_visitor *visit, void *detail);

/* Fails because the source had no rows the second time. Returns false. */
bool vs_refuse_spent_source(vs_context *context);

#endif
