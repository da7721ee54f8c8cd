/* The counting that is done once for a model: its product, split into components that share no
** miss, and the weight of the consistent hypotheses of each. */
#ifndef VS_EXACT_CENSUS_H
#define VS_EXACT_CENSUS_H

#include "families/exact/count.h"
#include "families/exact/product.h"

typedef struct vs_census_entry vs_census_entry;
typedef struct vs_poll vs_poll;

typedef struct {
  vs_component component;
  vs_census_entry **entries; /* by factor */
  double **weights; /* by factor and option: their own, except while a vote is being counted */
  vs_poll *poll;    /* NULL until a vote needs it */
} vs_census_part;

/* Where a factor of the product is counted. */
struct vs_census_entry {
  vs_census_part *part; /* NULL if no miss asks of it */
  size_t index;
  double *tail; /* by option, and one more: the weight of that and all later ones */
};

typedef struct vs_ballot vs_ballot;

/* The space's pool owns all pointers. */
struct vs_census {
  vs_pool *pool;
  vs_product product;
  vs_census_entry *entries; /* by factor */
  vs_census_part *parts;
  size_t part_count;
  bool counted, estimated;
  long double total; /* without the empty concept */
  /* The share of the product's consistent members that are not the empty concept. */
  double not_empty;
  vs_ballot *ballot; /* vote.c's scratch */
};

/* The space's census, counted if asked. NULL on failure. */
vs_census *vs_census_of(vs_space *space, bool counted);

/* The vs_family members of these names; all but the first in vote.c. */
vs_size vs_exact_size(void *learnt);
double vs_exact_vote(void *learnt, const vs_instance *instance);
double vs_exact_vote_bound(void *learnt, const vs_instance *instance);

/* Whether some votes are estimates. */
bool vs_exact_votes_estimated(vs_space *space);

#endif
