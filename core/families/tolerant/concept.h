/* A tolerant model, decoded: all conjunctions whose mistakes weigh at most an allowance. Its pool
** owns everything. The members of the family's table are declared here, by file. */
#ifndef VS_FAMILIES_TOLERANT_CONCEPT_H
#define VS_FAMILIES_TOLERANT_CONCEPT_H

#include "families/family.h"
#include "families/tolerant/closed.h"

typedef struct vs_tolerant_classifier vs_tolerant_classifier;
typedef struct vs_tolerant_cells vs_tolerant_cells;

typedef struct {
  vs_pool *pool;
  vs_distinct_rows distinct;
  const vs_code_lattice *lattice;
  const int64_t *weights[2]; /* by label, then by row, after rough= has relabelled them */
  int64_t totals[2];         /* by label */
  int64_t allowance;

  /* Where the allowance is too small for any mistake, the space is this concept of the exact
  ** family, and nothing below is set. */
  void *exact;

  vs_predicate rule;
  int64_t ruled[2]; /* by label: the weight that the rule covers */
  bool proved;      /* that nothing within the allowance makes fewer mistakes than the rule */
  vs_closed_list closed;
  vs_level *core; /* the meet of the closed hypotheses, which covers the sure yeses */

  /* Made when first needed. */
  vs_bitmap_index *indexes; /* by label */
  vs_tolerant_classifier *classifier;
  vs_tolerant_cells *counted;
} vs_tolerant;

/* The weight of the best rule's mistakes. */
VS_INLINE int64_t vs_tolerant_mistakes(const vs_tolerant *model) {
  return model->totals[1] - model->ruled[1] + model->ruled[0];
}

/* Whether the empty concept is in the space. */
VS_INLINE bool vs_tolerant_admits_empty(const vs_tolerant *model) {
  return model->closed.empty_loss <= model->allowance;
}

VS_INLINE bool vs_tolerant_is_collapsed(const vs_tolerant *model) {
  return !model->closed.count && !vs_tolerant_admits_empty(model);
}

VS_INLINE double vs_weight_number(int64_t weight) {
  return (double)weight / VS_WEIGHT_ONE;
}

/* learn.c */

bool vs_tolerant_collapsed(void *learner);
void vs_tolerant_encode(void *learner, vs_buffer *buffer);
void *vs_tolerant_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);
/* Begins, in `pool`, a search for all hypotheses within the allowance. */
bool vs_tolerant_search(vs_tolerant *model, vs_pool *pool, vs_region_search *search);

/* verdict.c */

vs_verdict vs_tolerant_covers(vs_tolerant *model, const vs_value *row);
/* Whether the closed hypotheses leave room for a hypothesis above `levels`. False on failure. */
bool vs_tolerant_allows(vs_tolerant *model, const vs_level *levels);

/* count.c */

/* A column that makes G infinite, and one that makes the space so; or NULL. */
const vs_column *vs_tolerant_open_column(const vs_tolerant *model);
const vs_column *vs_tolerant_endless_column(const vs_tolerant *model);
vs_size vs_tolerant_size(vs_tolerant *model);
double vs_tolerant_vote(vs_tolerant *model, const vs_value *row);

/* boundary.c and hypotheses.c */

vs_listing *vs_tolerant_boundary(vs_tolerant *model, vs_pool *pool);
/* Holds where the verdict is no. */
vs_predicate vs_tolerant_excluded(vs_tolerant *model, vs_pool *pool);
vs_listing *vs_tolerant_hypotheses(vs_tolerant *model, vs_pool *pool);

/* ask.c */

vs_status vs_tolerant_status(vs_tolerant *model);
vs_question *vs_tolerant_ask(vs_tolerant *model, vs_pool *pool, size_t *count);

/* report.c */

bool vs_tolerant_collapse(void *learnt, vs_statement *cause);
void vs_tolerant_explain(void *learnt, const vs_instance *instance, vs_statement *reason);
size_t vs_tolerant_facts(void *learnt, vs_pool *pool, vs_fact *facts);
void vs_tolerant_remarks(void *learnt, vs_statement *remarks);

#endif
