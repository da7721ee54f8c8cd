/* What is left to learn about a concept over objects: whether anything is, and what to ask. Both
** go by the *known values*: a tree's leaves, a category's list, or else the values that the model
** keeps. These two functions are members of vs_family. */
#ifndef VS_FAMILIES_OBJECTS_QUESTIONS_H
#define VS_FAMILIES_OBJECTS_QUESTIONS_H

#include "families/family.h"

vs_status vs_objects_status(void *learnt);

/* Searches for instances of Q objects whose votes are near one half. */
vs_question *vs_objects_ask(void *learnt, vs_pool *pool, size_t *count);

#endif
