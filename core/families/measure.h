/* Where a column's numbers lie, for counting the intervals between them.
**
** With a step, a position is a count of steps, and each whole one can end an interval. Without
** one, positions measure length within the bounds declared or seen, with a margin beyond them, so
** that even a number far outside has some intervals around it. */
#ifndef VS_FAMILIES_MEASURE_H
#define VS_FAMILIES_MEASURE_H

#include "base/wide.h"
#include "families/family.h"

vs_size vs_size_of(vs_wide count, bool exact);

typedef struct {
  const vs_column *column;
  bool discrete;
  double first, last; /* positions */
  double origin, unit;
} vs_scale;

vs_scale vs_scale_of(const vs_schema *schema, size_t column);
double vs_position(const vs_scale *scale, const vs_value *number);

/* Without a step, each margin's share of the scale, and S's own bound's share of its chain. */
#define VS_MARGIN 0.02

/* The length that keeps apart numbers whose positions are the same. */
#define VS_LEAST_LENGTH 1e-12

#endif
