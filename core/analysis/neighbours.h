/* The immediate neighbours of a hypothesis in the order of generality: those with nothing between
** them and it. Each differs from it by one step in one column.
**
** The language is the one that a version space counts. It has no empty concept, and tells missing
** values apart only in a column that has had one. Steps that would add or pick a value are listed
** only where the values are declared, since otherwise there is no end to them. On a range without a
** step, the only immediate step takes a bound's own value in or out. */
#ifndef VS_ANALYSIS_NEIGHBOURS_H
#define VS_ANALYSIS_NEIGHBOURS_H

#include "families/family.h"

/* Lists the generalizations of a conjunction, with the side 'G', and then its specializations, with
** 'S'. The schema and the conjunction's tests are borrowed. NULL on failure. */
vs_listing *vs_neighbours(vs_pool *pool, const vs_schema *schema, const vs_predicate *hypothesis);

#endif
