/* The matcher: which of many conjunctions does a row satisfy?
**
** The tests on one column cut its values into a few classes, and each class has a bitset of the
** conjunctions that accept it. A row then costs one look-up and one AND for each tested column,
** however many tests there are. The tables are built once enough rows have come to repay them. */
#ifndef VS_LANGUAGE_MATCHER_H
#define VS_LANGUAGE_MATCHER_H

#include "language/predicate.h"

typedef struct vs_matcher vs_matcher;

/* A matcher for `count` predicates that satisfy vs_is_conjunction(), on rows of `width` values.
** The pool owns it, and is used again later. The conjunctions must outlive it. NULL on failure. */
vs_matcher *vs_matcher_new(vs_pool *pool, const vs_predicate *conjunctions, size_t count,
                           size_t width);

/* The bitset of the conjunctions that a row of canonical values satisfies, valid until the next
** call. It has at least one word. Only tested columns are looked at. */
const uint64_t *vs_matcher_run(vs_matcher *matcher, const vs_value *row);

/* Whether the row satisfies any. */
bool vs_matcher_any(vs_matcher *matcher, const vs_value *row);

#endif
