/* A voter finds the share of one component's consistent hypotheses that cover a row.
**
** The work is done once for a model, so that a row costs little. Which method serves a component
** depends on the component alone, and so a row's vote never depends on the rows before it. */
#ifndef VS_EXACT_VOTER_H
#define VS_EXACT_VOTER_H

#include "families/exact/components.h"

/* A method embeds this at the start of its own state, which is in the pool that it was made in. */
struct vs_voter {
  /* The needs are on different factors of the component, and each has a prior above zero. */
  double (*share)(vs_voter *voter, const vs_need *needs, size_t count);
  bool estimated;
};

/* The methods that vote.c chooses among, each in the file of its name. The first two take chains
** alone. */

/* For whole weights, and at most VS_TABLE_MOST_HYPOTHESES before any miss. */
vs_voter *vs_voter_by_table(vs_pool *pool, vs_counted_component *part);
#define VS_TABLE_MOST_HYPOTHESES 0x1p24

/* NULL, without failing, if it would take more than `most` terms or lose too many digits. */
vs_voter *vs_voter_by_terms(vs_pool *pool, const vs_counted_component *part, size_t most);

vs_voter *vs_voter_by_sample(vs_pool *pool, const vs_counted_component *part);

#endif
