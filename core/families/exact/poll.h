/* Polls: the share of one component's consistent hypotheses that cover a row.
**
** The work is done once for a model, so that a row costs little. Which method serves a component
** depends on the component alone, and so a row's vote never depends on the rows before it. */
#ifndef VS_EXACT_POLL_H
#define VS_EXACT_POLL_H

#include "families/exact/census.h"

/* What covering a row asks of one factor. */
typedef struct {
  const vs_factor *factor;
  const vs_census_entry *entry;
  const vs_value *value;
  size_t option; /* in a chain, as vs_chain_reach() gives them */
  double share;
  double prior; /* the share of the factor's options, consistent or not, that cover the row */
} vs_demand;

/* A method embeds this at the start of its own state, which is in the pool that it was made in. */
struct vs_poll {
  /* The demands are on different factors of the component, and each has a prior above zero. */
  double (*share)(vs_poll *poll, const vs_demand *demands, size_t count);
  bool estimated;
};

/* The share of a chain's mass that covers a row, given the mass from each option on. */
VS_INLINE double vs_chain_share(const vs_demand *demand, const double *tail) {
  if (demand->option >= demand->factor->option_count || tail[0] <= 0) return 0;
  return (demand->share * tail[demand->option] + (1 - demand->share) * tail[demand->option + 1]) /
         tail[0];
}

/* The weight, within each option, of the hypotheses that meet a demand. */
void vs_demand_weights(const vs_schema *schema, const vs_demand *demand, double *weights);

/* Counts the consistent hypotheses that meet some demands, as vs_count_exactly() does. Chains need
** no schema. */
long double vs_count_meeting(vs_context *context, const vs_schema *schema, vs_census_part *part,
                             const vs_demand *demands, size_t count, int64_t *budget);

/* The cheapest method that serves, exact if the budget for one row allows. NULL on failure. */
vs_poll *vs_poll_for(vs_pool *pool, const vs_schema *schema, vs_census_part *part);

/* The methods, each in the file of its name. The first two take chains alone. */

/* For whole weights, and at most VS_TABLE_MOST_HYPOTHESES before any miss. */
vs_poll *vs_poll_by_table(vs_pool *pool, vs_census_part *part);
#define VS_TABLE_MOST_HYPOTHESES 0x1p24

/* NULL, without failing, if it would take more than `most` terms or lose too many digits. */
vs_poll *vs_poll_by_terms(vs_pool *pool, const vs_census_part *part, size_t most);

vs_poll *vs_poll_by_draws(vs_pool *pool, const vs_census_part *part);

#endif
