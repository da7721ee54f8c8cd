/* Candidate elimination, example by example (Mitchell, 1977).
**
** A step takes one example, and lists for S and then for G the members that it removed and the
** members that are left. Step 0 takes none. All steps share one language: a column has the values
** that it has anywhere in the table. The trace ends with the table, or with the step at which the
** space collapses.
**
** G can be exponentially large, so it is never held. Each step lists it anew from the exact
** family's nearest misses, and decides what became of each member from that member alone. */
#ifndef VS_ANALYSIS_TRACE_H
#define VS_ANALYSIS_TRACE_H

#include "families/family.h"

typedef enum { VS_REMOVED, VS_KEPT, VS_ADDED } vs_action;

/* Examples are given by their index in the table. The pointers are valid until the next move. */
typedef struct {
  size_t step;        /* from 1 on, it takes the example before this index */
  vs_example example; /* except at step 0 */
  vs_member member;
  vs_action action;
  const vs_predicate *specific; /* S before the step; NULL if there was no positive */
  const vs_predicate *joined;   /* the join of the positives after it; likewise */
  size_t conflict;              /* the negative that this join covers, or SIZE_MAX */
} vs_move;

typedef struct vs_trace vs_trace;

/* Starts on a canonical table that the schema has seen. Both must outlive the trace. The pool owns
** the result, which is NULL on failure. */
vs_trace *vs_trace_new(vs_pool *pool, const vs_schema *schema, const vs_examples *examples);

/* Builds the next move in `pool`. Returns false at the end, or on failure. */
bool vs_trace_next(vs_trace *trace, vs_pool *pool, vs_move *move);

#endif
