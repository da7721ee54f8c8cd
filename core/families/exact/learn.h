/* The exact family's learner: the learning members of vs_family. */
#ifndef VS_EXACT_LEARN_H
#define VS_EXACT_LEARN_H

#include "families/family.h"

void *vs_exact_begin(vs_pool *pool, vs_schema *schema);
void vs_exact_add(void *learner, const vs_example *example);
void vs_exact_absorb(void *learner, void *learnt);
void vs_exact_encode(void *learner, vs_buffer *buffer);

#endif
