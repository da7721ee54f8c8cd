/* Listing the hypotheses that cover some bags: first the descriptions that cover an object of
** theirs, then the multisets of those that can be paired. Both searches prune by all the bags at
** once, so the list of one bag alone may be far past the limit. */
#ifndef VS_FAMILIES_OBJECTS_GENERALIZE_H
#define VS_FAMILIES_OBJECTS_GENERALIZE_H

#include "families/objects/candidates.h"

/* Fills an empty list with the hypotheses that cover all of one or more bags, each of at least Q
** objects. Of very many bags only the first ones may be heeded, so filter the list by them all.
** Returns false, with the list empty, if it would be longer than `limit`; that is no failure.
** The list is ready for use after vs_candidates_keep(). */
bool vs_list_generalizations(vs_candidates *list, const vs_bags *bags, size_t limit);

/* Fills an empty list with the version space that has these boundaries, ready for use. */
bool vs_list_between(vs_candidates *list, const vs_candidates *specific, vs_candidates *general);

/* Fails because a list would pass its limits. Returns false. */
bool vs_refuse_long_list(vs_context *context);

#endif
