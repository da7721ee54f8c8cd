/* Anchors: what verdicts rest on.
**
** An anchor is a hypothesis, and a weight of positives that is lost there. Every hypothesis within
** the allowance lies above an anchor, loses at least that much, and covers the anchor's negatives.
** So a row is a sure yes if every anchor covers it, and a sure no if each anchor, joined with the
** row, makes too many mistakes.
**
** When the list is *complete* the anchors are the closed hypotheses within the allowance, and the
** verdicts are exact. Otherwise some are only the bottoms of regions that the budget left open,
** and more rows are undecided. Anchors are stored so that a better search changes no old verdict.
**
** Stored form: whether it is complete; `hollow`; the count; and for each anchor its lost weight and
** the chains where it differs from the one before, as a distance and a level. */
#ifndef VS_FAMILIES_TOLERANT_ANCHORS_H
#define VS_FAMILIES_TOLERANT_ANCHORS_H

#include "families/tolerant/descent.h"

#define VS_MAX_ANCHORS 4096

typedef struct {
  vs_level *levels; /* never the empty concept */
  int64_t lost;
} vs_anchor;

/* The pool that it was made in owns the arrays. */
typedef struct {
  bool complete;
  /* What is lost at the empty concept, the one anchor that is not in the list. It is above the
  ** allowance if that is no anchor. */
  int64_t hollow;
  vs_anchor *list; /* in ascending order of levels */
  size_t count;
} vs_anchors;

/* Looks for a hypothesis that is better than the incumbent and within the allowance, and then for
** a better one. Returns whether it proved that none is left.
**
** If `ties` comes empty and complete, it gets the anchors of the least allowance on the way, or
** else stops being complete. */
bool vs_improve(vs_region_search *search, int64_t allowance, vs_incumbent *incumbent,
                vs_anchors *ties);

/* Finds the anchors for an allowance. `hopeful` is whether a complete list is worth trying for. */
void vs_find_anchors(vs_region_search *search, int64_t allowance, bool hopeful,
                     vs_anchors *anchors);

void vs_put_anchors(vs_buffer *buffer, const vs_code_lattice *lattice, const vs_anchors *anchors);
bool vs_get_anchors(vs_reader *reader, vs_pool *pool, const vs_code_lattice *lattice,
                    int64_t allowance, vs_anchors *anchors);

#endif
