/* The profile of a table: for each column, how it is read, whether it is used, and how much it
** alone tells about the label. */
#ifndef VS_ANALYSIS_PROFILE_H
#define VS_ANALYSIS_PROFILE_H

#include "data/problem.h"
#include "language/predicate.h"

typedef struct {
  vs_column column; /* as a declaration would have it; VS_IGNORE if it is left out */
  size_t distinct, missing;
  bool used;
  vs_note note;      /* why it is not used, or how it is read; it may have no code */
  double strength;   /* from 0 to 1; NaN without a label, or if the column is left out */
  vs_schema schema;  /* of this column alone, with the features derived from it */
  vs_predicate best; /* on that schema, if `has_best` */
  bool has_best;
} vs_column_profile;

typedef struct vs_profiler vs_profiler;

/* The problem must have been loaded with `keeps_all`. The pool owns the result. NULL on failure. */
vs_profiler *vs_profiler_new(vs_pool *pool, const vs_problem *problem);

/* How many there are to profile: the source's columns, and then any related features. */
size_t vs_profile_count(const vs_problem *problem);

/* Profiles one of them, in `pool`. This spends its cells, so it can be done once. */
bool vs_profile_column(const vs_profiler *profiler, size_t place, vs_pool *pool,
                       vs_column_profile *profile);

#endif
