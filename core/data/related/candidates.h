/* Candidates: the features of each path, screened. */
#ifndef VS_DATA_RELATED_CANDIDATES_H
#define VS_DATA_RELATED_CANDIDATES_H

#include "data/related/graph.h"
#include "data/related/trial.h"

typedef struct {
  vs_related related;
  double nats; /* the logarithm of the number of features like it */
  vs_promise promise;
} vs_related_candidate;

/* Starts zeroed but for the pool, which owns the array. */
typedef struct {
  vs_pool *pool;
  vs_related_candidate *items; /* those that share a selection are neighbours */
  size_t count, capacity;
  bool cut_short; /* some were not tried, for want of time */
} vs_related_candidates;

/* Appends those candidates of a route that are not the same for all examples. Returns false on
** failure and also, leaving the context alone, if its join would be too large. */
bool vs_add_related_candidates(vs_graph *graph, const vs_route *route, vs_trial *trial,
                               vs_related_candidates *candidates);

#endif
