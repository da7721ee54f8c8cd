/* A decoded version space, and its verdicts. */
#ifndef VS_EXACT_SPACE_H
#define VS_EXACT_SPACE_H

#include "families/exact/misses.h"
#include "families/exact/negatives.h"
#include "families/family.h"
#include "language/matcher.h"

typedef struct vs_components vs_components;

/* The pool owns all pointers but the schema. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_specific specific;
  vs_negatives negatives; /* if there is no positive */
  vs_misses misses;       /* otherwise */
  vs_predicate rule;
  bool rule_is_proved;
  /* Built on first use. */
  vs_matcher *light; /* S, then the lightest misses */
  size_t light_count;
  vs_matcher *single; /* the misses that leave S on one axis, if those are quicker to try first */
  vs_index *index;    /* if there are more misses than `light` has */
  vs_miss join;       /* scratch for it */
  vs_components *components;
  vs_status status;
  bool has_status;
} vs_space;

vs_space *vs_space_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader);

/* The verdict on a row. If it is no, and there is a positive, `*miss` rules the row out. */
vs_verdict vs_space_classify(vs_space *space, const vs_value *row, size_t *miss);

VS_INLINE vs_verdict vs_space_covers(vs_space *space, const vs_value *row) {
  size_t miss;
  return vs_space_classify(space, row, &miss);
}

/* learn.c: the members of vs_learner_interface. */

void *vs_exact_begin(vs_pool *pool, vs_schema *schema);
void vs_exact_add(void *learner, const vs_example *example);
void vs_exact_absorb(void *learner, void *learnt);
const bool *vs_exact_settled(void *learner);
uint64_t vs_exact_least_size(void *learner);
bool vs_exact_collapsed(void *learner);
size_t vs_exact_rule_length(void *learner);
void vs_exact_encode(void *learner, vs_buffer *buffer);

/* best_rule.c: a consistent hypothesis with the fewest conditions, and round bounds. */

/* Builds the rule in `pool`, pointing into the misses, which must not have collapsed. Sets
** `*proved` if the search showed within its budget that no rule is shorter. */
vs_predicate vs_best_rule(vs_pool *pool, const vs_misses *misses, bool *proved);

/* boundary.c and hypotheses.c: lazy listings of a version space that has not collapsed. */

vs_listing *vs_exact_boundary(void *learnt, vs_pool *pool);
vs_listing *vs_exact_hypotheses(void *learnt, vs_pool *pool);

/* ask.c: what a version space does not know yet. */

vs_status vs_exact_status(void *learnt);
vs_question *vs_exact_ask(void *learnt, vs_pool *pool, size_t *count);

/* candidates.c: values to put in generated questions. Their text is the model's, or from the given
** pool. */

/* A row that S covers, from `pool`. There must be a positive. */
vs_value *vs_typical_row(const vs_space *space, vs_pool *pool);

/* How many values of a column are worth trying when nothing points to any: all of a finite domain,
** and otherwise more than any misses could rule out. */
uint64_t vs_question_value_count(const vs_space *space, size_t column);
vs_value vs_question_value(const vs_space *space, size_t column, uint64_t index, vs_pool *pool);

#endif
