/* The counting that is done once for a model: its product, split into components that share no
** miss, and the weight of the consistent hypotheses of each. */
#ifndef VS_EXACT_COMPONENTS_H
#define VS_EXACT_COMPONENTS_H

#include "families/exact/model_count.h"
#include "families/exact/product.h"

typedef struct vs_counted_factor vs_counted_factor;
typedef struct vs_voter vs_voter;

typedef struct {
  vs_component component;
  vs_counted_factor **entries; /* by factor */
  double **weights; /* by factor and option: their own, except while a vote is being counted */
  vs_voter *voter;  /* NULL until a vote needs it */
  vs_wide total;    /* once it is counted */
  bool estimated;
} vs_counted_component;

/* Where a factor of the product is counted. */
struct vs_counted_factor {
  vs_counted_component *part; /* NULL if no miss asks of it */
  size_t index;
  double *tail; /* by option, and one more: the weight of that and all later ones */
};

typedef struct vs_vote_scratch vs_vote_scratch;

/* The space's pool owns all pointers. */
struct vs_components {
  vs_pool *pool;
  vs_product product;
  vs_counted_factor *entries; /* by factor */
  vs_counted_component *parts;
  size_t part_count;
  bool counted, estimated;
  vs_wide total; /* without the empty concept */
  /* The share of the product's consistent members that are not the empty concept. */
  double not_empty;
  vs_vote_scratch *scratch; /* vote.c's scratch */
};

/* The space's components, counted if asked. NULL on failure. */
vs_components *vs_components_of(vs_space *space, bool counted);

/* What covering a row asks of one factor. */
typedef struct {
  const vs_factor *factor;
  const vs_counted_factor *entry;
  const vs_value *value;
  size_t option; /* in a chain, as vs_chain_reach() gives them */
  double share;
  double prior; /* the share of the factor's options, consistent or not, that cover the row */
} vs_need;

/* The share of a chain's mass that covers a row, given the mass from each option on. */
VS_INLINE double vs_chain_share(const vs_need *need, const double *tail) {
  if (need->option >= need->factor->option_count || tail[0] <= 0) return 0;
  return (need->share * tail[need->option] + (1 - need->share) * tail[need->option + 1]) / tail[0];
}

/* The weight, within each option, of the hypotheses that meet a need. */
void vs_need_weights(const vs_schema *schema, const vs_need *need, double *weights);

/* Counts the consistent hypotheses that meet some needs, as vs_count_exactly() does. Chains need
** no schema. */
vs_wide vs_count_meeting(vs_context *context, const vs_schema *schema, vs_counted_component *part,
                         const vs_need *needs, size_t count, int64_t *budget);

/* The vs_family members of these names; the last two in vote.c. */
vs_size vs_exact_size(void *learnt);
vs_column_group *vs_exact_column_groups(void *learnt, vs_pool *pool, size_t *count);
double vs_exact_vote(void *learnt, const vs_instance *instance);
double vs_exact_vote_bound(void *learnt, const vs_instance *instance);

/* Whether some votes are estimates. */
bool vs_exact_votes_estimated(vs_space *space);

#endif
