/* Values to put in generated questions. Their text is the model's, or from the given pool. */
#ifndef VS_EXACT_CANDIDATES_H
#define VS_EXACT_CANDIDATES_H

#include "families/exact/space.h"

/* A row that S covers, from `pool`. There must be a positive. */
vs_value *vs_typical_row(const vs_space *space, vs_pool *pool);

/* How many values of a column are worth trying when nothing points to any: all of a finite domain,
** and otherwise more than any misses could rule out. */
uint64_t vs_question_value_count(const vs_space *space, size_t column);
vs_value vs_question_value(const vs_space *space, size_t column, uint64_t index, vs_pool *pool);

#endif
