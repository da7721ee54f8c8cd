#include "families/measure.h"

/* These are conventions, not estimates. Nothing is known to end at the values seen, so a margin
** beyond them is as long as they are apart: with less, questions would creep outwards a value at a
** time. Beyond declared bounds there is only the interval that has no end, which needs just enough
** to count, as does a condition that accepts no number. */
#define SCALE_SEEN_MARGIN (1.0 / 3)
#define SCALE_DECLARED_MARGIN 0.02
#define SCALE_MISSING_ALONE 0.02

/* Above the error that VS_LEAST_LENGTH makes in a share of an ordinary gap. */
#define VOTE_TIE 1e-12

vs_scale vs_scale_of(const vs_schema *schema, size_t column) {
  const vs_column *declared = &schema->columns[column];
  if (declared->step != 0)
    return (vs_scale){declared, true, vs_column_steps(declared, &declared->high), 1};
  const vs_span *seen = &schema->seen[column].span;
  bool bounded = vs_column_has_domain(declared) && isfinite(declared->low.number) &&
                 isfinite(declared->high.number);
  double low = (bounded ? declared->low : seen->low).number / 2;
  double high = (bounded ? declared->high : seen->high).number / 2;
  /* An infinity lies at the far end of a margin, like any number beyond the bounds. */
  if (isinf(low)) low = isinf(high) ? 0 : high;
  if (isinf(high)) high = low;
  return (vs_scale){declared,
                    .last = 1,
                    .missing_alone = SCALE_MISSING_ALONE,
                    .origin = low,
                    .width = high > low ? high - low : 0.5,
                    .margin = bounded ? SCALE_DECLARED_MARGIN : SCALE_SEEN_MARGIN};
}

double vs_position(const vs_scale *scale, const vs_value *number) {
  if (scale->discrete) return vs_column_steps(scale->column, number);
  double share = (number->number / 2 - scale->origin) / scale->width;
  double middle = 1 - 2 * scale->margin;
  /* Half of a margin is within one more width. */
  if (share < 0) return scale->margin / (1 - share);
  return scale->margin + middle * VS_MIN(share, 1) +
         (share > 1 ? 1 - 1 / share : 0) * scale->margin;
}

double vs_undecided_vote(double share) {
  if (fabs(share - 0.5) < VOTE_TIE) return 0.5;
  return share > 1e-300 ? VS_MIN(share, 1 - VS_LEAST_LENGTH) : 1e-300;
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
