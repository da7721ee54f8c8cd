/* The best rule: a consistent hypothesis with the fewest conditions, and round bounds. */
#ifndef VS_EXACT_BEST_RULE_H
#define VS_EXACT_BEST_RULE_H

#include "families/exact/misses.h"

/* Builds the rule in `pool`, pointing into the misses, which must not have collapsed. Sets
** `*proved` if the search showed within its budget that no rule is shorter. */
vs_predicate vs_best_rule(vs_pool *pool, const vs_misses *misses, bool *proved);

#endif
