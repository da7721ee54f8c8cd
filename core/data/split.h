/* Split finding: the best conditions in a histogram. */
#ifndef VS_DATA_SPLIT_H
#define VS_DATA_SPLIT_H

#include "data/condition.h"
#include "data/histogram.h"

/* How a set of rows is scored. */
typedef enum {
  /* `reward` for each unit of weight that is rightly covered, less `loss` for each that is wrongly
  ** covered. */
  VS_NET_REWARD,
  /* The nats by which the sum of residuals is surprising, as vs_tail_evidence() has them. `reward`
  ** and `loss` undo the fixed point of the sum and of its variance. A negative reward seeks low
  ** sums. */
  VS_DEVIATION,
} vs_score_kind;

/* What a search maximises: the score of the rows that it keeps, less `penalty` for each unit of its
** conditions' cost. */
typedef struct {
  double reward, loss, penalty;
  vs_score_kind kind;
  double skew; /* of the residuals, for VS_DEVIATION */
} vs_objective;

VS_INLINE double vs_net_reward(const vs_objective *objective, vs_counts counts) {
  return objective->reward * (int32_t)counts.right - objective->loss * counts.wrong;
}

/* The score of VS_DEVIATION. It is zero for a sum on the wrong side. */
double vs_deviation(const vs_objective *objective, vs_counts counts);

VS_INLINE double vs_score_of(const vs_objective *objective, vs_counts counts) {
  return objective->kind == VS_DEVIATION ? vs_deviation(objective, counts)
                                         : vs_net_reward(objective, counts);
}

/* Looks for a condition on a feature that scores above `*score`, and if there is one, sets `*score`
** and `*best`. With an objective, that is the score of the rows kept less the condition's penalty.
** Without one it is gain, which is positive for any rise in precision: a measure for the first
** steps of a rule, which do not yet pay. */
bool vs_best_split_on(vs_dataset *dataset, const vs_binned_feature *feature,
                      const vs_histogram *histogram, const vs_objective *objective, double *score,
                      vs_condition *best);

/* The same, over all features. */
bool vs_best_split(vs_dataset *dataset, const vs_histogram *histogram,
                   const vs_objective *objective, double *score, vs_condition *best);

typedef struct {
  double score;
  vs_condition condition;
} vs_split;

/* Lists the best condition of each feature, for the `most` features on which it scores highest and
** above zero. The best comes first. Returns how many there are. */
size_t vs_best_splits(vs_dataset *dataset, const vs_histogram *histogram,
                      const vs_objective *objective, size_t most, vs_split *splits);

/* Sets a condition that keeps one value of the feature that has the fewest, if any has two. In a
** balanced design, such as a truth table of a XOR b, no condition has gain until one is made. */
bool vs_any_split(vs_dataset *dataset, const vs_histogram *histogram, vs_condition *split);

#endif
