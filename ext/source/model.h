/* A source read for a model: its columns matched by name, and its rows made canonical. */
#ifndef VS_EXT_SOURCE_MODEL_H
#define VS_EXT_SOURCE_MODEL_H

#include "source/related.h"
#include "table_function.h"

/* Starts zeroed. The pool of the source owns the arrays. */
typedef struct {
  vs_source source;
  vs_model *model; /* borrowed */
  size_t *places;  /* by the model's column: the source's, or SIZE_MAX if it is not read */
  size_t label;    /* likewise */
  vs_related_reader related;
  vs_instance instance;
} vs_model_source;

/* Opens the source of a table-valued function whose second argument it is, for the cursor's model,
** and refuses a model that cannot classify rows. `key` is as for vs_source_open(). Close the source
** even after a failure. */
bool vs_model_source_open(vs_cursor *cursor, sqlite3_value *key, vs_model_source *reader);

/* Has one of the model's columns read. If the source lacks it, fails or, if `role` is NULL, does
** nothing. */
bool vs_model_source_need(vs_model_source *reader, size_t column, const char *role);

/* Has the columns read that a purpose needs. */
bool vs_model_source_need_for(vs_model_source *reader, vs_purpose purpose);

/* Has the label read: the column that vs_fit was given or, for other models, `label`. */
bool vs_model_source_need_label(vs_model_source *reader, bool required);

/* Sets `instance` to the current row, canonical in the columns that the purpose needs. Text that
** changes goes to `scratch`. */
bool vs_model_source_bind(vs_model_source *reader, vs_purpose purpose, vs_pool *scratch);

/* The current row's label: 1 or 0, or for a model of classes the index of its class, which is their
** count for one that the model lacks. -1 if it has none, or on failure. Sets `value` to that label:
** the number, or the class, as the model spells it if it can. */
int vs_model_source_label(vs_model_source *reader, vs_value *value);

#endif
