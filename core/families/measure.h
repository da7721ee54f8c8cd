/* How the version-space families measure a space, so that the same hypotheses have the same size
** and the same votes in all of them. */
#ifndef VS_FAMILIES_MEASURE_H
#define VS_FAMILIES_MEASURE_H

#include "base/wide.h"
#include "families/family.h"

vs_size vs_size_of(vs_wide count, bool exact);

/* The vote of an undecided instance, from the share of the space that was found to cover it.
** Whatever rounding or an estimate says, it is never 0 or 1, and a tie is exactly a half. */
double vs_undecided_vote(double share);

/* Where a column's numbers lie, for measuring the intervals between them. A *position* runs from 0
** to `last`.
**
** With a step it is a count of steps, and each whole one can end an interval. Without one it is a
** length, from 0 to 1. The bounds declared or seen take the middle, and a *margin* on each side
** stands for the intervals that end beyond them, or not at all:
**
**     0 [ margin | low ............ high | margin ] 1
*/
typedef struct {
  const vs_column *column;
  bool discrete;
  double last;
  double missing_alone; /* the measure of the condition that accepts nothing but a missing value */
  /* Without a step. The first two are halved, so that no difference of numbers overflows. */
  double origin, width, margin;
} vs_scale;

vs_scale vs_scale_of(const vs_schema *schema, size_t column);
/* Greater numbers never have lesser positions. */
double vs_position(const vs_scale *scale, const vs_value *number);

/* Without a step, the length that keeps apart numbers whose positions are the same. Its multiples
** add up without rounding. */
#define VS_LEAST_LENGTH 0x1p-50

#endif
