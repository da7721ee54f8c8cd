/* Recounting: the figures of a model that was learnt from a sample, taken from all the rows. */
#ifndef VS_MODEL_RECOUNT_H
#define VS_MODEL_RECOUNT_H

#include "data/problem.h"

/* Reads the problem's source again, and rewrites the blob of a rule set or a decision list that was
** learnt from it. A verdict that all the rows do not bear out is withdrawn. If the source now has
** another number of rows, the blob is left as it is. */
bool vs_recount_model(const vs_problem *problem, vs_buffer *blob);

#endif
