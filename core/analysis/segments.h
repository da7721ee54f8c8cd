/* Segments in which a label is unusually common, or a measurement unusually high. */
#ifndef VS_ANALYSIS_SEGMENTS_H
#define VS_ANALYSIS_SEGMENTS_H

#include "analysis/study.h"

/* A number is NaN where it has no meaning. */
typedef struct {
  vs_predicate condition;
  double rows, share;
  double value, rest, lift; /* its mean, that of the other rows, and the first over the table's */
  double low, high;         /* a 95% interval for its mean on new rows */
} vs_segment;

/* Uses up a problem whose target is binary or a number. Returns the list, which lives in the pool
** of its examples and tests the features of the study's schema. NULL on failure. */
vs_segment *vs_find_segments(vs_problem *problem, vs_study *study, size_t *count);

#endif
