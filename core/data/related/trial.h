/* Screening: a quick measure of how much a candidate feature says about the target.
**
** There can be many thousands of candidates, so they are computed only for a sample of the
** examples, and the target is reduced to a few classes. A candidate's evidence is that of its best
** single split. It only decides which candidates the search gets to see. */
#ifndef VS_DATA_RELATED_TRIAL_H
#define VS_DATA_RELATED_TRIAL_H

#include "base/radix.h"
#include "data/related/join.h"
#include "data/target.h"

#define VS_TRIAL_CLASSES 16
#define VS_RANKED_EXAMPLES 256

/* The pool that it was drawn in owns the arrays. */
typedef struct {
  size_t count, class_count;
  /* Rows of the database's examples. The classes take turns, so any first part is a fair sample. */
  size_t *examples;
  uint8_t *classes;
  double *n_ln_n; /* for n up to `count` */
  vs_keyed *sorted, *spare;
} vs_trial;

/* Examples whose answer is NaN are never drawn. The order of the examples does not show. */
bool vs_trial_draw(vs_pool *pool, const vs_database *database, const vs_target *target,
                   vs_trial *trial);

/* Tuples, entrance by entrance. */
typedef struct {
  vs_tuples tuples;
  size_t *starts; /* by entrance, and one more */
} vs_selection;

/* What the first examples of a trial reach along one path. Its pool owns the arrays. */
typedef struct {
  vs_pool *pool;
  vs_trial *trial;
  vs_join join;
  size_t example_count, entrance_count;
  uint64_t *marks; /* by entrance: a hash of the set of its examples */
  uint8_t *ranks;  /* by entrance: scratch */
  uint32_t entrance_of[VS_RANKED_EXAMPLES];
  double *as_of;     /* by entrance */
  uint32_t *tallies; /* by entrance, then class: its examples */
  uint32_t totals[VS_TRIAL_CLASSES];
  vs_selection all;
  uint64_t work; /* in about nanoseconds; the same for any order of the rows */
} vs_path_trial;

/* Returns false on failure and also, leaving the context alone, if the join of all the examples
** would be far larger than its tables. */
bool vs_trial_path(vs_pool *pool, vs_trial *trial, vs_database *database, const vs_path *path,
                   vs_path_trial *along);

/* Sets `to`, which starts zeroed or was set by this before, to the tuples of `from` that pass a
** feature's filter and window. */
bool vs_trial_select(vs_path_trial *along, const vs_selection *from, const vs_related *related,
                     vs_selection *to);

/* The log-likelihood ratio for some examples, counted by class, differing from the others. */
VS_INLINE double vs_trial_evidence(const vs_path_trial *along, const uint32_t *inside) {
  const double *n_ln_n = along->trial->n_ln_n;
  size_t all = along->example_count, some = 0;
  double nats = n_ln_n[all];
  for (size_t c = 0; c < along->trial->class_count; c++) {
    uint32_t total = along->totals[c];
    nats += n_ln_n[inside[c]] + n_ln_n[total - inside[c]] - n_ln_n[total];
    some += inside[c];
  }
  return nats - n_ln_n[some] - n_ln_n[all - some];
}

/* Adds an entrance's examples to a count by class. */
VS_INLINE void vs_trial_tally(const vs_path_trial *along, size_t entrance, uint32_t *inside) {
  const size_t classes = along->trial->class_count;
  for (size_t c = 0; c < classes; c++) inside[c] += along->tallies[entrance * classes + c];
}

typedef struct {
  double evidence;
  /* The same for two candidates if they put the examples in the same order. Zero if it gives them
  ** all one value. */
  uint64_t signature;
  uint8_t ranks[VS_RANKED_EXAMPLES]; /* of the first examples, from 1 to 255; 0 if it is missing */
} vs_promise;

/* Spearman's correlation of two candidates, squared. Zero if it is not positive. */
double vs_promise_likeness(const vs_promise *a, const vs_promise *b);

/* Takes a value for each entrance; NaN is missing. Unless they are `ordered` they are codes. */
vs_promise vs_trial_values(vs_path_trial *along, const double *values, bool ordered);

#endif
