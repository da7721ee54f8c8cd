/* The dataset of a target of classes, on which the yes-or-no search can be asked any question.
**
** Every row stands in it twice, once among the negatives and once among the positives. A question
** is a pair of sets, the rows to cover and those to avoid, and it takes only a mask to put it:
**
**     all = | to avoid ...      | to cover ...      |
**           0                   ^ words
**
** So the rows are binned once, however many classes there are. A *half set* is a set of rows that
** has only `words` words. */
#ifndef VS_DATA_CLASS_DATASET_H
#define VS_DATA_CLASS_DATASET_H

#include "data/condition.h"
#include "data/target.h"

/* The dataset's pool owns all arrays. */
typedef struct {
  vs_dataset dataset;
  size_t words, class_count;
  uint64_t *everyone, *members; /* half sets; the second by class */
  uint16_t *class_of;           /* by row of a half set */
  uint32_t *weights;            /* by class */
  uint32_t weight;              /* of all */
  uint64_t *trial, *spare;      /* whole sets */
} vs_class_dataset;

/* Binning and the search for copies need a yes-or-no label. This deals the classes out to two sides
** of about equal weight, so a value that goes with any class goes with a side. NULL on failure. */
bool *vs_class_sides(vs_pool *pool, const vs_examples *examples, const vs_target *target);

/* The schema and the examples, which are canonical, must outlive the result. */
bool vs_class_dataset_build(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                            const vs_target *target, vs_class_dataset *classes);

VS_INLINE const uint64_t *vs_class_members(const vs_class_dataset *classes, size_t label) {
  return classes->members + label * classes->words;
}

/* A new, empty half set. NULL on failure. */
VS_INLINE uint64_t *vs_class_row_set(const vs_class_dataset *classes) {
  return VS_NEW(classes->dataset.pool, uint64_t, classes->words);
}

/* Makes two half sets the dataset's positives and negatives. Returns whether neither is empty. */
bool vs_class_focus(vs_class_dataset *classes, const uint64_t *to_cover, const uint64_t *to_avoid);

/* The weight of the rows in two half sets. */
uint32_t vs_class_weigh(vs_class_dataset *classes, const uint64_t *a, const uint64_t *b);

/* Sets a half set to all the rows that satisfy a conjunction. It undoes the focus. */
void vs_class_rows(vs_class_dataset *classes, const vs_conjunction *rule, uint64_t *rows);

#endif
