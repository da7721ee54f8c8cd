/* vs_fit, apart from SQL: rows of a source go in by column name, and a model comes out.
**
** The rows are kept raw until all have come. Then each column that the user did not declare gets a
** kind, or is left out, or is refused as ambiguous. */
#ifndef VS_MODEL_FIT_SOURCE_H
#define VS_MODEL_FIT_SOURCE_H

#include "data/header.h"
#include "data/infer.h"

/* All is borrowed, and must outlive the fit. */
typedef struct {
  vs_header header;
  const vs_hints *hints; /* by column */
  size_t label;
  vs_value positive; /* raw; missing if the label is boolean */
  vs_declaration given;
} vs_fit_request;

typedef struct vs_source_fit vs_source_fit;

/* Checks the request, and flags the source's columns that are needed. The pool owns the fit. NULL
** on failure. */
vs_source_fit *vs_fit_begin(vs_pool *pool, const vs_fit_request *request, bool *needed);

/* Takes a raw value for each of the source's columns; those not needed must be missing. */
bool vs_fit_add(vs_source_fit *fit, const vs_value *row);

/* Writes the model to an empty buffer. */
bool vs_fit_finish(vs_source_fit *fit, vs_buffer *blob);

#endif
