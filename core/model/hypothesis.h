/* Models as single hypotheses: making one from its description, and comparing their rules. */
#ifndef VS_MODEL_HYPOTHESIS_H
#define VS_MODEL_HYPOTHESIS_H

#include "model/model.h"

/* Writes to an empty buffer the model of the hypothesis that a pattern or a JSON object describes.
** It has the columns and the label of `space`, and none of its examples. */
bool vs_hypothesis_encode(const vs_model *space, vs_value description, vs_buffer *blob);

/* A model's best rule as one hypothesis, which may be the empty concept. Fails if it is none. */
vs_predicate vs_model_hypothesis(vs_model *model, vs_pool *pool);

/* Whether the best rule of `general` covers all that that of `specific` does. Fails unless both are
** hypotheses on the same columns. */
bool vs_model_generalizes(vs_model *general, vs_model *specific, vs_pool *scratch);

#endif
