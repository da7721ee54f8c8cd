/* A voter finds the share of one component's consistent hypotheses that cover a row.
**
** The work is done once for a model, so that a row costs little. Which method serves a component
** depends on the component alone, and so a row's vote never depends on the rows before it. */
#ifndef VS_EXACT_VOTER_H
#define VS_EXACT_VOTER_H

#include "families/exact/components.h"

/* What covering a row asks of one factor. */
typedef struct {
  const vs_factor *factor;
  const vs_counted_factor *entry;
  const vs_value *value;
  size_t option; /* in a chain, as vs_chain_reach() gives them */
  double share;
  double prior; /* the share of the factor's options, consistent or not, that cover the row */
} vs_cover_need;

/* A method embeds this at the start of its own state, which is in the pool that it was made in. */
struct vs_voter {
  /* The demands are on different factors of the component, and each has a prior above zero. */
  double (*share)(vs_voter *voter, const vs_cover_need *demands, size_t count);
  bool estimated;
};

/* The share of a chain's mass that covers a row, given the mass from each option on. */
VS_INLINE double vs_chain_share(const vs_cover_need *demand, const double *tail) {
  if (demand->option >= demand->factor->option_count || tail[0] <= 0) return 0;
  return (demand->share * tail[demand->option] + (1 - demand->share) * tail[demand->option + 1]) /
         tail[0];
}

/* The weight, within each option, of the hypotheses that meet a demand. */
void vs_cover_need_weights(const vs_schema *schema, const vs_cover_need *demand, double *weights);

/* Counts the consistent hypotheses that meet some demands, as vs_count_exactly() does. Chains need
** no schema. */
long double vs_count_meeting(vs_context *context, const vs_schema *schema,
                             vs_counted_component *part, const vs_cover_need *demands, size_t count,
                             int64_t *budget);

/* The cheapest method that serves, exact if the budget for one row allows. NULL on failure. */
vs_voter *vs_voter_for(vs_pool *pool, const vs_schema *schema, vs_counted_component *part);

/* The methods, each in the file of its name. The first two take chains alone. */

/* For whole weights, and at most VS_TABLE_MOST_HYPOTHESES before any miss. */
vs_voter *vs_voter_by_table(vs_pool *pool, vs_counted_component *part);
#define VS_TABLE_MOST_HYPOTHESES 0x1p24

/* NULL, without failing, if it would take more than `most` terms or lose too many digits. */
vs_voter *vs_voter_by_terms(vs_pool *pool, const vs_counted_component *part, size_t most);

vs_voter *vs_voter_by_sample(vs_pool *pool, const vs_counted_component *part);

#endif
