/* Lazy listings of a version space that has not collapsed: the vs_family members of these names. */
#ifndef VS_EXACT_LISTINGS_H
#define VS_EXACT_LISTINGS_H

#include "families/family.h"

vs_listing *vs_exact_boundary(void *learnt, vs_pool *pool);
vs_listing *vs_exact_hypotheses(void *learnt, vs_pool *pool);

#endif
