/* A study: a problem's rows, prepared for a search of segments as they would be for one of rules,
** and the totals of any set of them. */
#ifndef VS_ANALYSIS_STUDY_H
#define VS_ANALYSIS_STUDY_H

#include "analysis/strata.h"
#include "base/accumulator.h"
#include "data/problem.h"

/* It must not move once it has begun. The pool of the problem's examples owns all pointers. */
typedef struct {
  vs_pool *pool;
  vs_schema schema;
  vs_examples examples;  /* canonical, with the derived features */
  const double *answers; /* by example; NULL if there is no label */
  vs_dataset dataset;
  vs_strata strata;
} vs_study;

/* Checks the options, reads the problem's examples, which are used up, and derives features that
** go with `target`, or if it is NULL with the examples' labels. */
bool vs_study_begin(vs_problem *problem, const vs_target *target, vs_study *study);

/* Bins the examples, with their labels as the dataset's classes. `weighting` is of those
** examples. */
bool vs_study_bin(vs_study *study, const vs_weighting *weighting);

/* The example that a bit of a set of rows stands for. */
VS_INLINE size_t vs_study_example(const vs_study *study, size_t bit) {
  return study->dataset.sample.index[vs_dataset_row(&study->dataset, bit)];
}

/* An example's weight or count, as the user gave it, for all the rows that it stands for. */
VS_INLINE double vs_study_weight(const vs_study *study, size_t example) {
  const vs_examples *examples = &study->examples;
  return (examples->weighted ? (double)examples->weights[example] / VS_WEIGHT_ONE : 1) *
         vs_stands_for(examples, example);
}

/* Sets `labels` to whether each of the answers is in their upper half. */
bool vs_label_upper_half(vs_study *study, bool *labels);

/* By row: 1 for the dataset's positives and 0 for its negatives. NULL on failure. */
double *vs_study_labels(vs_study *study);

/* By row: the answers, with the few most extreme on either side drawn in to the next (winsorised),
** and scaled to lie from -1 to 1. They are shifted too, if `centred`. NULL on failure. */
double *vs_study_numbers(vs_study *study, bool centred);

/* Sums over rows, each as the user weighed it. Starts zeroed. */
typedef struct {
  uint64_t rows;
  vs_accumulator weight, answers;
  vs_accumulator negative; /* the answers that are below zero */
} vs_study_sums;

/* Adds the rows of a set that are of one of the dataset's classes. */
void vs_totals_add(const vs_study *study, const uint64_t *rows, bool positive,
                   vs_study_sums *totals);

/* For a study of a sample: reads the source again, and returns the sums of the rows that pass each
** condition. Each has two, for a first source and a second. NULL on failure. */
vs_study_sums *vs_study_recount(const vs_study *study, const vs_problem *problem,
                                const vs_predicate *conditions, size_t count);

vs_study_sums vs_totals_without(const vs_study_sums *whole, const vs_study_sums *part);

/* The rows that totals stand for, as the user would count them. */
double vs_totals_rows(const vs_study *study, const vs_study_sums *totals);

/* The mean answer. NaN if there are no rows. */
double vs_totals_mean(const vs_study_sums *totals);

/* How many examples of one class pass a predicate but weigh nothing, so that no set holds them. */
double vs_weightless_rows(const vs_study *study, const vs_predicate *predicate, bool positive);

#endif
