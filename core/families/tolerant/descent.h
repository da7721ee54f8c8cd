/* Local search for a hypothesis that makes few mistakes, which gives branch and bound its first
** limit, and is the answer where that runs out of its budget. */
#ifndef VS_FAMILIES_TOLERANT_DESCENT_H
#define VS_FAMILIES_TOLERANT_DESCENT_H

#include "families/tolerant/region.h"

/* The best hypothesis so far, and the weight of its mistakes. */
typedef struct {
  vs_level *levels;
  int64_t mistakes;
} vs_incumbent;

/* Replaces the incumbent if it finds a better one. */
void vs_descend(vs_region_search *search, vs_incumbent *incumbent);

#endif
