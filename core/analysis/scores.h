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

/* The pool owns the arrays. Classes are numbered from 0, and no and yes are 0 and 1. */
typedef struct {
  vs_pool *pool;
  size_t class_count;
  vs_wide *confusion; /* by label, then prediction */
  vs_wide decided, decided_rightly;
  bool ranks; /* whether votes are taken, which can cost far more than verdicts */
  /* The current model's distinct votes, and by each one's code the weight of either label. */
  vs_dictionary votes;
  vs_wide (*vote_weights)[2];
  size_t vote_capacity;
  /* Of the pairs of a yes and a no that one model voted on: all, and those in the right order. */
  double pairs, concordant_pairs;
} vs_scores;

/* Without `ranks` there is no AUC. */
bool vs_scores_begin(vs_pool *pool, bool ranks, vs_scores *scores);

/* Counts an example that is bound for verdicts. The model must be usable. */
void vs_score(vs_scores *scores, vs_model *model, const vs_example *example);

/* Call it after a model's last row. The votes of different models are not on one scale, so rows are
** ranked only against others of the same model. */
bool vs_scores_end_model(vs_scores *scores);

/* NaN for a share of nothing. */
double vs_metric_of(const vs_scores *scores, vs_metric metric);

#endif
