/* Binding: from the raw values that a caller has to the canonical instance that a family sees.
**
** Learning needs every column, and refuses a value that it cannot read. Classifying reads only what
** its purpose needs, computes the derived features, and notes a value that it cannot read in the
** instance, unless the column has a declared list, bounds or step, which refuses it.
**
** The values are changed in place, and the result points into them and into `scratch`. */
#ifndef VS_MODEL_BIND_H
#define VS_MODEL_BIND_H

#include "model/learner.h"

/* Binds a row that has room for all the model's features, and a raw value for each that the
** purpose's reading has among `checked`. */
bool vs_bind_row(const vs_model *model, vs_purpose purpose, vs_instance *row, vs_pool *scratch);

/* The last step of that, for a caller that has made those values canonical itself. */
bool vs_bind_derived(const vs_model *model, vs_purpose purpose, vs_instance *row, vs_pool *scratch);

/* Binds one of a raw table's examples, for verdicts. The table has the features of the declaration
** that the model was learnt with. `row` has room for those, and for VS_MAX_DERIVED more. */
bool vs_bind_table_row(const vs_model *model, const vs_examples *table, size_t index, vs_value *row,
                       vs_pool *scratch, vs_example *example);

/* These take a function's arguments, by position or packed, and fail with what was expected if they
** do not fit. The second sets the example's instance and weight. */
bool vs_bind_arguments(const vs_model *model, vs_purpose purpose, vs_instance passed,
                       vs_pool *scratch, vs_instance *instance);
bool vs_bind_example(const vs_learner *learner, vs_instance passed, vs_pool *scratch,
                     vs_example *example);
/* The same, but the values stay raw, for a table of examples. */
bool vs_bind_raw_example(const vs_learner *learner, vs_instance passed, vs_pool *scratch,
                         vs_example *example);

/* Names the columns of a declaration that has none, after the values of its first example. */
bool vs_declare_passed(vs_pool *pool, vs_declaration *declaration, vs_instance passed);

#endif
