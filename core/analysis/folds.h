/* Folds: which rows each model of a validation learns from, and which it is scored on. The order of
** the rows does not show in either.
**
** Plain folds are stratified: each label's rows are shuffled by their own hashes and dealt out like
** cards, and a row with a `count` is that many cards. Rows that are no independent evidence, since
** they are copies or share a group, go to one fold together. By time, the rows are cut into
** periods, and each but the first is scored by a model of those before it. */
#ifndef VS_ANALYSIS_FOLDS_H
#define VS_ANALYSIS_FOLDS_H

#include "data/related/graph.h"
#include "data/target.h"

/* Rows to validate on, and how. All is borrowed. */
typedef struct {
  const vs_examples *examples; /* raw, in the columns of the declaration that is validated */
  const vs_target *classes;    /* or NULL; the examples' own labels are then vs_class_sides() */
  uint64_t folds;              /* at least 2 */
  /* NULL, or a table of one raw column with a value for each example, and that column's name. */
  vs_examples *groups, *times;
  const char *group_name, *time_name;
  vs_graph *related; /* NULL, or a complete graph with the same examples */
} vs_validation;

/* The pool that they were made in owns the array. */
typedef struct {
  const vs_examples *examples;
  uint64_t count;
  bool splits_counts, by_time;
  struct vs_fold_place *places; /* by row */
} vs_folds;

/* There may be fewer folds than were asked for, if there are not enough groups or times for all.
** The tables of groups and times are used up. */
bool vs_make_folds(vs_pool *pool, const vs_declaration *declaration,
                   const vs_validation *validation, vs_folds *folds);

/* Whether a fold's model learns from a row or, if `scored`, is scored on it. Sets its weight. */
bool vs_fold_takes(const vs_folds *folds, uint64_t fold, size_t row, bool scored, int64_t *weight);

#endif
