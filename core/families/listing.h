/* Listings of members that are known in advance. */
#ifndef VS_FAMILIES_LISTING_H
#define VS_FAMILIES_LISTING_H

#include "families/family.h"

/* Lists one hypothesis, which is borrowed, once for each letter of `sides`. NULL on failure. */
vs_listing *vs_listing_of_one(vs_pool *pool, vs_predicate hypothesis, const char *sides);

#endif
