/* Subgroup discovery: a list of conjunctions, each surprising given those before it.
**
** Each round searches the residuals that the strata leave. Its best conjunction counts if the
** evidence for it exceeds the nats that describe it by VS_SIGNAL_NATS, which allows for all that
** could have been tried. It then splits the strata, so that it is never found again. One that only
** corrects an earlier finding, or does not stand out in the whole table, does that too but is not
** listed. */
#ifndef VS_ANALYSIS_DISCOVERY_H
#define VS_ANALYSIS_DISCOVERY_H

#include "analysis/study.h"

#define VS_MAX_RESPONSES 2

/* A test, in standard errors: how far noise could reach, and by how much that was passed. */
typedef struct {
  double reach, margin;
} vs_hurdle;

/* The study's pool owns the pointers. */
typedef struct {
  vs_conjunction rule;
  uint64_t *rows;
  size_t response;    /* that stands out in it */
  int sign;           /* 1 if that is high, and -1 if low */
  vs_hurdle surprise; /* the test of the whole conjunction */
  vs_hurdle weakest;  /* the closest among those of its conditions */
  double left_out;    /* the share of rows that this condition takes from those of the others */
} vs_discovery;

/* What is sought. The callbacks are optional, and are given `detail`. */
typedef struct {
  vs_response responses[VS_MAX_RESPONSES];
  vs_response plain[VS_MAX_RESPONSES]; /* as they are with one stratum */
  size_t response_count;
  bool high, low;
  bool largest_first; /* the first has the greatest root of its rows times their excess */
  double min_rows;    /* unless the options say otherwise */
  void *detail;
  /* Brings the responses up to date with new strata. */
  void (*update)(void *detail);
  /* Whether a discovery is worth listing. */
  bool (*matters)(void *detail, const vs_discovery *found);
  /* Of two that divide the table between them, the one with more of this is listed. */
  double (*movement)(void *detail, const vs_discovery *found);
} vs_discovery_goal;

/* Searches a study that has its strata, under the options of its declaration. Returns the list, in
** the order of discovery, or NULL on failure. */
vs_discovery *vs_discover(vs_study *study, const vs_discovery_goal *goal, size_t *count);

#endif
