#include "families/measure.h"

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

vs_size vs_size_of(vs_wide count, bool exact) {
  double high = ldexp(count.high, count.exponent), low = ldexp(count.low, count.exponent);
  vs_size size = {exact ? VS_SIZE_EXACT : VS_SIZE_ESTIMATED, high, -1};
  if (exact && (high < 0x1p63 || (high == 0x1p63 && low < 0)))
    size.integer = (int64_t)((uint64_t)high + (uint64_t)(int64_t)low);
  vs_wide power = vs_wide_of(1);
  for (int step = 100; step; step /= 100)
    for (double factor = step > 1 ? 1e100 : 10; vs_wide_ratio(count, power) >= factor;
         size.exponent += step)
      power = vs_wide_times(power, factor);
  size.digits = vs_wide_ratio(count, power);
  return size;
}
