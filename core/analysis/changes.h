/* Why a count, a sum or a mean differs between two sources.
**
** A segment can move a total in two ways: by its number of rows, or by their values. Each is a
** response for the search of segments. The first is which source a row came from, and the second is
** that of baseline.h. */
#ifndef VS_ANALYSIS_CHANGES_H
#define VS_ANALYSIS_CHANGES_H

#include "analysis/study.h"

typedef enum { VS_AGGREGATE_COUNT, VS_AGGREGATE_SUM, VS_AGGREGATE_MEAN } vs_change_aggregate;

/* A number is NaN where it has no meaning. */
typedef struct {
  vs_predicate condition;
  double rows[2], value[2]; /* before and after */
  /* How much less the whole would have changed if the segment had followed the other rows, and the
  ** part of that which is due to the number of its rows. */
  double unexpected, mix;
} vs_change;

/* Reads a measure such as sum(price). `*label` is set to the text of its argument, in `pool`, or to
** NULL for count(*). */
bool vs_parse_measure(vs_pool *pool, const char *text, vs_change_aggregate *aggregate,
                      const char **label);

/* Uses up a problem of two sources. Returns the whole and then the segments, the most unexpected
** first. They live in the pool of its examples, and test the features of the study's schema.
** NULL on failure. */
vs_change *vs_find_changes(vs_problem *problem, vs_change_aggregate aggregate, vs_study *study,
                           size_t *count);

#endif
