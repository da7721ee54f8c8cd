/* The closed hypotheses, which verdicts rest on.
**
** An entry of the list is a hypothesis, and the weight of positives that is lost there. Every
** hypothesis within the allowance lies above an entry, loses at least that much, and covers the
** entry's negatives. So a row is a sure yes if every entry covers it, and a sure no if each entry,
** joined with the row, makes too many mistakes.
**
** When the list is *complete* its entries are the closed hypotheses within the allowance, and the
** verdicts are exact. Otherwise some are only the bottoms of regions that the budget left open, and
** more rows are undecided. The list is stored so that a better search changes no old verdict.
**
** Stored form: whether it is complete; `empty_loss`; the count; and for each entry its lost weight
** and the chains where it differs from the one before, as a distance and a level. */
#ifndef VS_FAMILIES_TOLERANT_CLOSED_H
#define VS_FAMILIES_TOLERANT_CLOSED_H

#include "families/tolerant/region.h"

#define VS_MAX_CLOSED 4096

typedef struct {
  vs_level *levels; /* never the empty concept */
  int64_t lost;
} vs_closed_hypothesis;

/* The pool that it was made in owns the arrays. */
typedef struct {
  bool complete;
  /* What is lost at the empty concept, which is closed too but never in the list. It is above the
  ** allowance if the space does not have it. */
  int64_t empty_loss;
  vs_closed_hypothesis *list; /* in ascending order of levels */
  size_t count;
} vs_closed_list;

/* Looks for a hypothesis that is better than the incumbent and within the allowance, and then for a
** better one. Returns whether it proved that none is left.
**
** If `ties` comes empty and complete, it gets the closed hypotheses of the least allowance on the
** way, or else stops being complete. */
bool vs_improve(vs_region_search *search, int64_t allowance, vs_incumbent *incumbent,
                vs_closed_list *ties);

/* Finds the closed hypotheses for an allowance. `hopeful` is whether a complete list is worth
** trying for. */
void vs_find_closed(vs_region_search *search, int64_t allowance, bool hopeful,
                    vs_closed_list *closed);

void vs_put_closed(vs_buffer *buffer, const vs_code_lattice *lattice, const vs_closed_list *closed);
bool vs_get_closed(vs_reader *reader, vs_pool *pool, const vs_code_lattice *lattice,
                   int64_t allowance, vs_closed_list *closed);

#endif
