#include "families/exact/scale.h"

/* A margin holds all the numbers beyond its end. Half of it is within this share of the scale. */
#define SCALE_HALFWAY 0.25

vs_scale vs_scale_of(const vs_schema *schema, size_t column) {
  const vs_column *declared = &schema->columns[column];
  if (declared->step != 0)
    return (vs_scale){declared, true, 0, vs_column_steps(declared, &declared->high)};
  const vs_span *seen = &schema->seen[column].span;
  bool bounded = vs_column_has_domain(declared);
  double low = (bounded ? declared->low : seen->low).number;
  double high = (bounded ? declared->high : seen->high).number;
  low = VS_MIN(VS_MAX(low, -1e300), 1e300);
  high = VS_MIN(VS_MAX(high, -1e300), 1e300);
  return (vs_scale){declared, false, -VS_MARGIN, 1 + VS_MARGIN, low, high > low ? high - low : 1};
}

double vs_position(const vs_scale *scale, const vs_value *number) {
  if (scale->discrete) return vs_column_steps(scale->column, number);
  double position = (number->number - scale->origin) / scale->unit;
  double beyond = VS_MAX(-position, position - 1);
  if (beyond <= 0) return position;
  double into_margin = 0.99 * VS_MARGIN * (1 - SCALE_HALFWAY / (beyond + SCALE_HALFWAY));
  return position < 0 ? -into_margin : 1 + into_margin;
}
