/* Regions of the lattice, and the branch and bound that every search of this family runs on them.
**
** A region is all hypotheses from a bottom to a top, stored as the one's levels and then the
** other's. Each of them loses the positives that the top does not cover, and covers the negatives
** that the bottom covers. That bounds their mistakes from below, and what is left of the limit
** bounds how far each chain can move. Regions that are still open are cut in two along one chain.
**
** A hypothesis is *closed* if it is the join of the positives that it covers. Below every
** hypothesis lies a closed one, or the empty concept, that makes no more mistakes. */
#ifndef VS_FAMILIES_TOLERANT_REGION_H
#define VS_FAMILIES_TOLERANT_REGION_H

#include "families/tolerant/bitmap_index.h"

/* A search keeps no more regions than fit in this. */
#define VS_MAX_REGION_BYTES (32 * 1024 * 1024)

/* The pool that it was made in owns the arrays. It borrows the indexes. */
typedef struct {
  vs_pool *pool;
  const vs_code_lattice *lattice;
  vs_bitmap_index *positives, *negatives;
  int64_t limit;  /* the most that mistakes may weigh */
  bool closed;    /* whether only closed hypotheses matter */
  uint64_t spent; /* work so far */

  /* About the region that was narrowed last. */
  int64_t lost, least; /* the positives outside its top; those and the negatives in its bottom */
  uint64_t *kept;      /* the positives in its top */

  uint64_t *covered, *near, *spare; /* scratch, for rows of either index */
  vs_level *before;
} vs_region_search;

/* A stack or a list of regions. Starts zeroed. */
typedef struct {
  vs_level *levels;
  size_t count, capacity;
} vs_regions;

bool vs_region_search_begin(vs_pool *pool, vs_bitmap_index *positives, vs_bitmap_index *negatives,
                            vs_region_search *search);

/* Accounts for `units` and the indexes' work. Returns whether to go on. */
bool vs_region_search_work(vs_region_search *search, uint64_t units);

VS_INLINE vs_level *vs_region_at(const vs_code_lattice *lattice, const vs_regions *regions,
                                 size_t index) {
  return regions->levels + 2 * lattice->chain_count * index;
}

VS_INLINE bool vs_regions_fit(const vs_code_lattice *lattice, size_t count) {
  return count < 8 || 2 * count * lattice->chain_count * sizeof(vs_level) <= VS_MAX_REGION_BYTES;
}

/* Appends a region, whose ends must lie outside the list. A NULL bottom is the empty concept.
** Returns the copy, or NULL on failure. */
vs_level *vs_regions_push(vs_region_search *search, vs_regions *regions, const vs_level *bottom,
                          const vs_level *top);

/* Moves the last region into `region`. */
void vs_regions_pop(const vs_code_lattice *lattice, vs_regions *regions, vs_level *region);

/* Draws a region's ends together, keeping all its hypotheses that are within the limit. Returns
** false if it finds that there are none, or on failure. */
bool vs_region_narrow(vs_region_search *search, vs_level *region);

/* For the region just narrowed: unless the search has nothing more to learn from it, appends its
** halves, the more general last, and returns true. There is nothing more to learn from one closed
** hypothesis or, in a search for all, from a region that is within the limit throughout. */
bool vs_region_branch(vs_region_search *search, const vs_level *region, vs_regions *regions);

/* Appends the halves of a region: up to `level` on a chain, and above it. */
void vs_region_cut(vs_region_search *search, const vs_level *region, size_t chain, vs_level level,
                   vs_regions *regions);

/* Whether a node of a nested axis, or everything, is among a region's conditions. */
VS_INLINE bool vs_region_has_node(vs_run bottom, vs_run top, vs_run node) {
  return vs_run_within(bottom, node) && vs_run_within(node, top);
}

/* local_search.c: local search for a hypothesis that makes few mistakes, which gives branch and
** bound its first limit, and is the answer where that runs out of its budget. */

/* The best hypothesis so far, and the weight of its mistakes. */
typedef struct {
  vs_level *levels;
  int64_t mistakes;
} vs_incumbent;

/* Replaces the incumbent if it finds a better one. */
void vs_search_locally(vs_region_search *search, vs_incumbent *incumbent);

#endif
