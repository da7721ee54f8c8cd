/* How well a model does: on given rows, or by cross-validating the way in which it was learnt. */
#ifndef VS_MODEL_EVALUATE_H
#define VS_MODEL_EVALUATE_H

#include "model/model.h"

/* Counts of rows. Starts zeroed. */
typedef struct {
  uint64_t confusion[2][2]; /* by label, then prediction */
  uint64_t decided, decided_rightly;
} vs_scores;

/* Counts one row, which is canonical for verdicts. The model must be usable. */
void vs_score(vs_scores *scores, vs_model *model, const vs_instance *instance, bool positive);

/* Scores each row of a raw table, in the model's columns, by a model that is learnt in the same way
** from the other folds. Each fold has its share of either label, and the order of rows does not
** show. Needs 2 <= folds <= rows. */
bool vs_cross_validate(const vs_model *model, const vs_examples *examples, size_t folds,
                       vs_scores *scores);

#endif
