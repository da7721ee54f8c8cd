/* The learner of the objects family: list, then eliminate.
**
** It holds examples until the positive ones have few enough generalisations in common to list.
** From then on each example strikes hypotheses off that list and is forgotten. These functions
** are the learning half of vs_family. */
#ifndef VS_FAMILIES_OBJECTS_LEARNER_H
#define VS_FAMILIES_OBJECTS_LEARNER_H

#include "families/family.h"

void *vs_objects_begin(vs_pool *pool, vs_schema *schema);
void vs_objects_add(void *state, const vs_example *example);
void vs_objects_absorb(void *state, void *learnt);
void vs_objects_encode(void *state, vs_buffer *buffer);

#endif
