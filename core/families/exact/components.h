/* The counting that is done once for a model: its product, split into components that share no
** miss, and the weight of the consistent hypotheses of each. */
#ifndef VS_EXACT_COMPONENTS_H
#define VS_EXACT_COMPONENTS_H

#include "families/exact/product.h"

/* Some factors, and misses that ask of no others. Its factors have their own numbering of them. */
typedef struct {
  vs_factor *factors;
  size_t factor_count;
  size_t miss_count, words;
} vs_component;

/* In model_count.c: the total weight of the consistent hypotheses, where `weights[f][option]`
** replaces the options' own. Takes its work from `*budget`, which is left negative if the count
** could not be finished. */
vs_wide vs_count_exactly(vs_context *context, const vs_component *component, double *const *weights,
                         int64_t *budget);

/* Consistent hypotheses, drawn in proportion to their weight. */
typedef struct {
  size_t count;
  uint32_t *options; /* by factor, then by draw */
} vs_draws;

/* In estimate.c: estimates the total weight, from a fixed seed and in about `budget` work. `draws`
** may be NULL; else its count is the most that are wanted. They are from `pool`, and there are none
** if no consistent hypothesis was found. */
vs_wide vs_count_roughly(vs_pool *pool, const vs_component *component, int64_t budget,
                         vs_draws *draws);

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

/* A voter finds the share of one component's consistent hypotheses that cover a row.
**
** The work is done once for a model, so that a row costs little. Which method serves a component
** depends on the component alone, and so a row's vote never depends on the rows before it. */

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

/* The vs_family members of these names; the last two in vote.c. */
vs_size vs_exact_size(void *learnt);
vs_column_group *vs_exact_column_groups(void *learnt, vs_pool *pool, size_t *count);
double vs_exact_vote(void *learnt, const vs_instance *instance);
double vs_exact_vote_bound(void *learnt, const vs_instance *instance);

/* Whether some votes are estimates. */
bool vs_exact_votes_estimated(vs_space *space);

#endif
