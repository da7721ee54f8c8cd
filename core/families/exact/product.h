/* A version space as a product of factors, less what is above a miss. */
#ifndef VS_EXACT_PRODUCT_H
#define VS_EXACT_PRODUCT_H

#include "families/exact/factor.h"
#include "families/exact/space.h"

/* The pool that it was made in owns all pointers but the space. */
typedef struct {
  vs_space *space;
  const vs_schema *schema;
  vs_factor *factors;
  size_t factor_count;
  /* By column, and one more: where its factors start. A set's members ascend, and come first. */
  size_t *first_factor;
  /* A miss on one chain alone just shortens it, and is not among these. */
  size_t miss_count, words;
  bool partial; /* whether misses were left out to keep it small; good for votes alone */
} vs_product;

bool vs_product_build(vs_pool *pool, vs_space *space, vs_product *product);

/* Returns whether the product is whole. If not, fails with what to do. */
bool vs_product_can_list(const vs_product *product, vs_context *context);

/* Whether a column leaves the number of hypotheses undefined; and NULL, or the first that does. */
bool vs_space_is_unbounded(const vs_space *space, size_t column, bool continuous_too);
const vs_column *vs_space_unbounded_column(const vs_space *space, bool continuous_too);

/* The factor of a set's member, or of "any other". NULL if S has the value, or if it is a missing
** value that no example had. */
const vs_factor *vs_product_member(const vs_product *product, size_t column, const vs_value *value);

/* The hypothesis that takes option `options[f]` of each factor: the widest that they stand for or,
** with `variants`, the one of that number within each. Returns false if it is the empty concept.
** The option for the values that no example has becomes the test for any of them. */
bool vs_product_hypothesis(const vs_product *product, const uint32_t *options,
                           const double *variants, vs_pool *pool, vs_predicate *hypothesis);

#endif
