/* The steps from a finished search to a concept. All results are built in the dataset's pool. */
#ifndef VS_FAMILIES_RULES_LEARN_H
#define VS_FAMILIES_RULES_LEARN_H

#include "families/rules/concept.h"
#include "families/rules/search.h"

/* A handful of examples cannot show where a concept ends: "size is not 33" fits six documents and
** one rejection, and covers every other file in the world. So if no conjunction fits them, the
* rules
** stay inside S, the conjunction of what the positives share.
**
** If that is the case, sets `shared` to S, takes the negatives that it explains out of the sample,
** and returns true. Returns false otherwise, and on failure. */
bool vs_keep_to_shared(vs_pool *pool, const vs_schema *schema, vs_sample *sample,
                       vs_predicate *shared);

/* Writes the groups of a concept whose rules are the search's, in the same order. `outside` is the
** weight of the negatives that were taken out of the sample. Returns the group of each bit of a set
** of rows, modulo 256, or NULL on failure. */
uint8_t *vs_rules_group_rows(vs_search *search, uint32_t outside, vs_rules_concept *learnt);

/* Writes the scorecard of a concept that has its groups, if the rules leave enough unexplained.
** `supports` has that of each feature's best condition. */
bool vs_rules_fit_scorecard(vs_search *search, const double *supports, const uint8_t *group_of_bit,
                            vs_rules_concept *learnt);

#endif
