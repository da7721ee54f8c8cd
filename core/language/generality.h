/* The general-to-specific order, on which version spaces rest (Mitchell, 1982).
**
** One hypothesis generalizes another if it covers every row that the other covers. The rows are all
** that the columns allow, whatever the examples were: any value of a declared list, bounds or step,
** and missing. So in a column of range(0, 4, 1) the conditions [0, 2] and (-inf, 3) are the same,
** and [0, 4] is below the wildcard, which also covers a missing value. */
#ifndef VS_LANGUAGE_GENERALITY_H
#define VS_LANGUAGE_GENERALITY_H

#include "language/predicate.h"

/* A conjunction's test on a feature, or NULL for a wildcard. The search starts at `*at` and leaves
** it for the next call, so going through the features in order takes linear time. */
const vs_test *vs_test_on(const vs_predicate *conjunction, size_t feature, size_t *at);

/* In a column with a step, or a tree: the first and last values within a test's bounds, counted in
** steps from the column's lowest. The last is below the first if there are none. */
void vs_test_steps(const vs_column *column, const vs_test *test, double *first, double *last);

/* Whether `general` accepts every value of the column that `specific` does. NULL is the
** wildcard. */
bool vs_test_generalizes(const vs_column *column, const vs_test *general, const vs_test *specific);

/* Whether `general` covers all that `specific` does. Both are conjunctions, or both describe at
** most 64 objects; either may also be the empty concept, an OR of nothing. */
bool vs_generalizes(const vs_schema *schema, const vs_predicate *general,
                    const vs_predicate *specific);

VS_INLINE bool vs_equivalent(const vs_schema *schema, const vs_predicate *a,
                             const vs_predicate *b) {
  return vs_generalizes(schema, a, b) && vs_generalizes(schema, b, a);
}

#endif
