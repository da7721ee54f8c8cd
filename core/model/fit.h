/* Fitting: the choice between the exact family and rules, for a table that is all in memory. */
#ifndef VS_MODEL_FIT_H
#define VS_MODEL_FIT_H

#include "model/learner.h"

/* Learns from a raw table in the declaration's columns, and writes the model to an empty buffer.
** Unless the options name a family, that is the exact one where a conjunction fits and is no
** accident, and else rules. `origin` may be empty; its choice is filled in here. `skipped` rows had
** no label. The table is used up, and its pool serves as scratch. */
bool vs_fit_examples(const vs_declaration *declaration, vs_examples *examples, vs_origin origin,
                     uint64_t skipped, vs_buffer *blob);

#endif
