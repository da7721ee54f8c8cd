/* The factors of a version space: the independent choices that make up a hypothesis.
**
** Each miss has a level on each factor, zero if it asks nothing of it, and each option of a factor
** covers some levels. A hypothesis is an option for every factor, and is consistent unless its
** options cover all the levels of some miss. G, sizes, votes and listings need no more than that.
**
** Above S every factor is a chain, whose option j covers the levels up to j. Where there is no S to
** start from, a factor is a choice of one value or node, or of an interval. An option may stand for
** several hypotheses that no miss tells apart; its weight says how many. */
#ifndef VS_EXACT_FACTOR_H
#define VS_EXACT_FACTOR_H

#include "base/bitset.h"
#include "families/exact/axes.h"
#include "families/measure.h"

typedef enum {
  VS_FACTOR_OTHER,  /* chain: S's value, or anything */
  VS_FACTOR_MEMBER, /* chain: whether `member`, a set's value or missing, is allowed */
  VS_FACTOR_REST,   /* chain: whether a set allows any other value */
  VS_FACTOR_BOUND,  /* chain: an interval's lower or upper end */
  VS_FACTOR_UP,     /* chain: S's node, or one above it, or anything */
  VS_FACTOR_PICK,   /* one value or node, or anything */
  VS_FACTOR_SPAN,   /* an interval, with or without missing; or missing alone */
} vs_factor_role;

typedef struct {
  uint32_t low, high; /* the levels that it covers; none if high < low */
  bool missing;       /* in a span: whether it also covers the level after all others, missing */
  double weight;
} vs_choice;

/* The pool that it was made in owns its arrays. */
typedef struct {
  vs_factor_role role;
  uint32_t column;
  uint32_t level_count;
  vs_choice *options; /* the most general last */
  size_t option_count;
  const vs_constraint *constraint; /* S's, in a chain that starts from it */
  const vs_axis *axis;             /* likewise */
  vs_value member;
  const vs_value *values; /* pick and span: by level, from the first */
  vs_scale scale;         /* bound and span */
  double *positions;      /* likewise: by level, with one before the first and one after the last */
  uint64_t *asked;        /* the misses whose level is not zero */
  uint32_t *levels;       /* by miss; NULL if there is just one level */
} vs_factor;

VS_INLINE bool vs_factor_is_chain(const vs_factor *factor) {
  return factor->role < VS_FACTOR_PICK;
}

VS_INLINE bool vs_choice_covers(const vs_factor *factor, const vs_choice *option, uint32_t level) {
  return (level >= option->low && level <= option->high) ||
         (option->missing && level == factor->level_count);
}

/* The level of a miss in `asked`. */
VS_INLINE uint32_t vs_factor_level(const vs_factor *factor, size_t miss) {
  return factor->levels ? factor->levels[miss] : 1;
}

/* The level of any miss. */
VS_INLINE uint32_t vs_level_asked(const vs_factor *factor, size_t miss) {
  return vs_bit(factor->asked, miss) ? vs_factor_level(factor, miss) : 0;
}

/* Writes to `to` the misses of `from` whose level an option covers. They may be the same set. */
void vs_factor_apply(const vs_factor *factor, const vs_choice *option, const uint64_t *from,
                     uint64_t *to, size_t words);

/* Gives a factor, of which all before `options` and the role's own members are set, its options.
** Those that cover a level marked in `barred`, which may be NULL, may be left out. Returns false,
** without failing, if there would be too many. */
bool vs_factor_list_options(vs_pool *pool, const vs_schema *schema, vs_factor *factor,
                            const bool *barred);

/* In a tree's chain, the node of an option, or VS_ABSENT for anything. */
uint32_t vs_factor_node(const vs_schema *schema, const vs_factor *factor, size_t option);

/* In a chain: where the hypotheses that cover a value begin. They are `share` of the weight of one
** option, which is returned, and all later options. The value is in a column of the factor. */
size_t vs_chain_reach(const vs_schema *schema, const vs_factor *factor, const vs_value *value,
                      double *share);

/* In a pick or a span: the weight, within each option, of the hypotheses that cover a value. */
void vs_factor_covering(const vs_schema *schema, const vs_factor *factor, const vs_value *value,
                        double *weights);

/* Whether each way to widen an option would cover one of the levels marked in `critical`. */
bool vs_choice_is_maximal(const vs_schema *schema, const vs_factor *factor, size_t option,
                          const bool *critical);

#endif
