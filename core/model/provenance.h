/* What vs_fit knew about the source that a model came from. Other models have an empty origin. */
#ifndef VS_MODEL_PROVENANCE_H
#define VS_MODEL_PROVENANCE_H

#include "language/value.h"

typedef struct {
  const char *name;
  const char *reason; /* a clause for a lay reader */
} vs_left_out;

/* Whoever fills it in owns the pointers. */
typedef struct {
  const char *label;  /* the label column; NULL in an empty origin */
  vs_value positive;  /* the label value that means yes; missing if the label is boolean */
  bool yes_or_no;     /* whether that and all other labels were words for yes or no */
  const char *choice; /* a sentence on why this family was chosen */
  const char *notes;  /* sentences on odd columns and rows, one to a line; may be empty */
  vs_left_out *left_out;
  size_t left_out_count;
} vs_origin;

void vs_put_origin(vs_buffer *buffer, const vs_origin *origin);
bool vs_get_origin(vs_reader *reader, vs_pool *pool, vs_origin *origin);

#endif
