/* From the values that a caller passes, by position or packed, to a canonical instance. */
#ifndef VS_MODEL_BIND_H
#define VS_MODEL_BIND_H

#include "model/learner.h"

/* Both take raw values, which they may change, and fail with what was expected if these do not
** fit. The result points into them and into `scratch`. */

/* Sets the example's instance and weight. */
bool vs_arrange_example(const vs_learner *learner, vs_instance passed, vs_pool *scratch,
                        vs_example *example);

bool vs_arrange(const vs_model *model, vs_purpose purpose, vs_instance passed, vs_pool *scratch,
                vs_instance *instance);

/* Names the columns of a declaration that has none, after the values of its first example. */
bool vs_declare_passed(vs_pool *pool, vs_declaration *declaration, vs_instance passed);

#endif
