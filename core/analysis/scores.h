/* Scores: how well a model's answers for some rows agree with their labels. Each row counts by its
** weight. Sums are exact, so the order of the rows cannot show. */
#ifndef VS_ANALYSIS_SCORES_H
#define VS_ANALYSIS_SCORES_H

#include "base/wide.h"
#include "model/model.h"

/* In the order of vs_evaluate's columns. */
typedef enum {
  VS_TRUE_POSITIVES,
  VS_FALSE_POSITIVES,
  VS_FALSE_NEGATIVES,
  VS_TRUE_NEGATIVES,
  VS_ACCURACY,
  VS_PRECISION,
  VS_RECALL,
  VS_F1,
  VS_DECIDED,
  VS_DECIDED_ACCURACY,
  VS_BASELINE, /* the accuracy of always giving the commonest label */
  VS_AUC,      /* the area under the ROC curve of the votes */
} vs_metric;

/* Distinct values, and by each one's code a few sums of weights. Starts zeroed. */
typedef struct {
  vs_dictionary keys;
  struct vs_score_sums {
    vs_wide sums[3];
    vs_value name; /* of a class: the least of its spellings */
  } *entries;
  size_t capacity;
} vs_score_table;

/* The pool owns the arrays. */
typedef struct {
  vs_pool *pool, *scratch;
  bool of_classes; /* else the classes are no and yes, with the codes 0 and 1 */
  bool ranks;      /* whether votes are taken, which can cost far more than verdicts */
  vs_score_table classes, confusion;
  vs_wide decided, decided_rightly;
  vs_score_table votes; /* the current model's, with the weight of either label */
  /* Of the pairs of a yes and a no that one model voted on: all, and those in the right order. */
  double pairs, concordant_pairs;
} vs_scores;

/* For models of the same sort as `model`. Without `ranks`, and for classes, there is no AUC. */
bool vs_scores_begin(vs_pool *pool, const vs_model *model, bool ranks, vs_scores *scores);

/* Counts an example that is bound for verdicts. The model must be usable. */
void vs_score(vs_scores *scores, vs_model *model, const vs_example *example);

/* Call it after a model's last row. The votes of different models are not on one scale, so rows are
** ranked only against others of the same model. */
bool vs_scores_end_model(vs_scores *scores);

/* NaN for a share of nothing. With several classes, precision, recall and F1 are the means over
** those that are a label or a prediction, in which a share of nothing is zero; the four counts are
** NaN. */
double vs_metric_of(const vs_scores *scores, vs_metric metric);

/* A cell of the confusion matrix. The names are the scores' own. */
typedef struct {
  const vs_value *label, *predicted; /* the second is missing for rows that got no class */
  double rows;
} vs_confusion_cell;

/* The cells that have rows, by ascending label and then prediction, in `pool`. NULL on failure. */
vs_confusion_cell *vs_confusion_cells(const vs_scores *scores, vs_pool *pool, size_t *count);

#endif
