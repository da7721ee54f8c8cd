/* Why no conjunction fits.
**
** The join of some positives is the most specific hypothesis that covers them, so whatever covers
** them covers all that their join does. A version space collapses when S, the join of all the
** positives, covers a negative. Usually a few of them are enough to show that: its *witnesses*. */
#ifndef VS_ANALYSIS_CONFLICTS_H
#define VS_ANALYSIS_CONFLICTS_H

#include "language/examples.h"
#include "language/predicate.h"

/* Examples are given by their index in the table. */
typedef struct {
  size_t negative;
  size_t *witnesses; /* ascending; without any one of them, their join does not cover it */
  size_t witness_count;
} vs_conflict;

/* Finds each negative that S covers, in a canonical table that the schema has seen. Those with the
** fewest witnesses come first. The pool owns the result, which is NULL if there are none. */
vs_conflict *vs_find_conflicts(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                               size_t *count);

/* The join of one or more examples of such a table, built in `pool`. */
vs_predicate vs_join_examples(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                              const size_t *rows, size_t count);

#endif
