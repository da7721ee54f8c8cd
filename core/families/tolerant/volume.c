#include "families/tolerant/volume.h"

#include "families/tolerant/region.h"

/* Without a step: how many positions measure length, for each that a value adds. */
#define MEASURE_FINENESS 256

typedef struct {
  double *positions; /* by code */
  double last;       /* the greatest position */
  double low, high;  /* without a step: half of each finite bound, so that they can be subtracted */
  bool declared;     /* whether the bounds are; if not, they are those seen */
} measure_axis;

struct vs_measure {
  const vs_code_lattice *lattice;
  measure_axis *axes;
};

static double measure_length(const vs_code_axis *axis) {
  return MEASURE_FINENESS * (axis->count + 1.0);
}

/* Where a number lies, from 0 to 1. The bounds seen take the middle third, and each of the others
** holds all the numbers beyond: with less, questions would creep outwards a value at a time. */
static double measure_share(const measure_axis *scale, double number) {
  double width = scale->high > scale->low ? scale->high - scale->low : 1;
  double share = (number / 2 - scale->low) / width;
  if (scale->declared) return VS_MIN(VS_MAX(share, 0), 1);
  return (share < 0 ? 1 / (1 - share) : share > 1 ? 3 - 1 / share : 1 + share) / 3;
}

static double measure_position(const vs_code_axis *axis, const measure_axis *scale, vs_place place,
                               const vs_value *number) {
  if (axis->column->step != 0) return vs_column_steps(axis->column, number);
  double share = measure_share(scale, number->number);
  return floor(share * measure_length(axis)) + 2.0 * place.code + vs_axis_has_gap(axis, 0) -
         (place.kind == VS_IN_GAP);
}

static void measure_find_bounds(const vs_code_axis *axis, measure_axis *scale) {
  const vs_column *column = axis->column;
  if (vs_column_has_domain(column) && isfinite(column->low.number) &&
      isfinite(column->high.number)) {
    scale->declared = true;
    scale->low = column->low.number / 2;
    scale->high = column->high.number / 2;
    return;
  }
  uint32_t from = 0, to = axis->count;
  if (from < to && isinf(axis->values[from].number)) from++;
  if (from < to && isinf(axis->values[to - 1].number)) to--;
  if (from == to) return;
  scale->low = axis->values[from].number / 2;
  scale->high = axis->values[to - 1].number / 2;
}

vs_measure *vs_measure_new(vs_pool *pool, const vs_code_lattice *lattice) {
  vs_measure *measure = VS_NEW(pool, vs_measure, 1);
  if (!measure) return NULL;
  *measure = (vs_measure){lattice, VS_NEW(pool, measure_axis, lattice->width)};
  for (size_t c = 0; c < lattice->width && vs_ok(pool->context); c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    measure_axis *scale = &measure->axes[c];
    if (axis->shape != VS_SHAPE_INTERVAL) continue;
    measure_find_bounds(axis, scale);
    scale->positions = VS_NEW(pool, double, axis->count);
    for (uint32_t code = 0; code < axis->count && vs_work(pool->context, 20); code++)
      scale->positions[code] =
          measure_position(axis, scale, (vs_place){VS_AT_CODE, code}, &axis->values[code]);
    scale->last = axis->column->step != 0
                      ? vs_column_steps(axis->column, &axis->column->high)
                      : measure_length(axis) + 2.0 * axis->count - 2 + vs_axis_has_gap(axis, 0) +
                            vs_axis_has_gap(axis, axis->count);
  }
  return vs_ok(pool->context) ? measure : NULL;
}

vs_point vs_measure_point(const vs_measure *measure, size_t column, const vs_value *value) {
  const vs_code_axis *axis = &measure->lattice->axes[column];
  vs_point point = {vs_axis_locate(axis, value), 0};
  if (axis->shape == VS_SHAPE_INTERVAL && value->type == VS_NUMBER)
    point.position = measure_position(axis, &measure->axes[column], point.place, value);
  return point;
}

vs_end_positions vs_measure_ends(const vs_measure *measure, size_t column, const vs_level *region) {
  const vs_code_axis *axis = &measure->lattice->axes[column];
  const double *at = measure->axes[column].positions, last = measure->axes[column].last;
  vs_run inner = vs_axis_run(axis, region);
  vs_run outer = vs_axis_run(axis, region + measure->lattice->chain_count);
  return (vs_end_positions){
      {outer.from ? at[outer.from - 1] + 1 : 0, inner.from < axis->count ? at[inner.from] : last},
      {inner.to ? at[inner.to - 1] : 0, outer.to < axis->count ? at[outer.to] - 1 : last}};
}

bool vs_region_has_missing_only(const vs_code_lattice *lattice, size_t column,
                                const vs_level *region) {
  const vs_level *own = region + lattice->axes[column].chain;
  return !own[VS_LOWER_END] && !own[VS_UPPER_END] && own[lattice->chain_count + VS_MISSING_BIT];
}

/* The pairs of ends that are the right way round. */
static vs_wide measure_pairs(vs_end_positions ends) {
  double lower_last = VS_MIN(ends.lower[1], ends.upper[1]);
  double upper_first = VS_MAX(ends.upper[0], ends.lower[0]);
  if (ends.lower[0] > lower_last || upper_first > ends.upper[1]) return vs_wide_of(0);
  double overlap = VS_MAX(lower_last - upper_first, 0);
  return vs_wide_subtract(
      vs_wide_times(vs_wide_of(lower_last - ends.lower[0] + 1), ends.upper[1] - upper_first + 1),
      vs_wide_times(vs_wide_of(overlap / 2), overlap + 1));
}

static vs_wide measure_count_intervals(const vs_measure *measure, size_t column,
                                       const vs_level *region, const vs_point *point) {
  const vs_code_lattice *lattice = measure->lattice;
  const vs_code_axis *axis = &lattice->axes[column];
  vs_end_positions ends = vs_measure_ends(measure, column, region);
  size_t bit = axis->chain + VS_MISSING_BIT;
  vs_level allowed = region[lattice->chain_count + bit], choices = allowed - region[bit] + 1;
  bool missing_only = vs_region_has_missing_only(lattice, column, region);
  if (point && point->place.kind == VS_AT_CODE && point->place.code == axis->count) {
    choices = allowed;
  } else if (point) {
    ends.lower[1] = VS_MIN(ends.lower[1], point->position);
    ends.upper[0] = VS_MAX(ends.upper[0], point->position);
    missing_only = false;
  }
  return vs_wide_add(vs_wide_times(measure_pairs(ends), choices), vs_wide_of(missing_only));
}

static vs_wide measure_count_subsets(const vs_code_axis *axis, const vs_level *bottom,
                                     const vs_level *top, const vs_point *point) {
  int open = 0;
  bool some = point != NULL;
  for (uint32_t code = 0, k = axis->chain; code < axis->chains; code++, k++) {
    bool needed = point && point->place.code == code;
    if (needed && !top[k]) return vs_wide_of(0);
    open += !needed && bottom[k] < top[k];
    some |= bottom[k];
  }
  return open < 53 ? vs_wide_of((double)(((uint64_t)1 << open) - !some))
                   : vs_wide_subtract((vs_wide){1, 0, open}, vs_wide_of(!some));
}

/* "Any other" counts as one value, where the column can have others. */
static double measure_count_nodes(const vs_code_axis *axis, vs_run inner, vs_run outer) {
  uint32_t count = 0, real = axis->span - (axis->column->listed.count != 0);
  if (inner.from >= inner.to) {
    uint32_t end = VS_MIN(VS_MIN(inner.from + 1, outer.to), real);
    if (axis->shape == VS_SHAPE_POINT)
      count = end - VS_MIN(VS_MAX(outer.from + 1, inner.to) - 1, end);
    for (uint32_t code = outer.from; axis->shape == VS_SHAPE_NODE && code < end; code++)
      count += vs_region_has_node(inner, outer, vs_axis_enclose(axis, (vs_run){code, code + 1}));
    return count + vs_run_equal(outer, (vs_run){0, axis->span});
  }
  for (vs_run node = vs_axis_enclose(axis, inner); vs_run_within(node, outer);
       node = vs_axis_parent(axis, node)) {
    count += node.from < real;
    if (node.to - node.from == axis->span) break;
  }
  return count;
}

vs_wide vs_measure_count(const vs_measure *measure, size_t column, const vs_level *region,
                         const vs_point *point) {
  const vs_code_axis *axis = &measure->lattice->axes[column];
  const vs_level *top = region + measure->lattice->chain_count;
  if (point && point->place.kind == VS_UNSEEN_MISSING)
    return vs_wide_times(vs_measure_count(measure, column, region, NULL), 0.5);
  if (axis->shape == VS_SHAPE_INTERVAL)
    return measure_count_intervals(measure, column, region, point);
  if (axis->shape == VS_SHAPE_SUBSET) return measure_count_subsets(axis, region, top, point);
  vs_run inner = vs_axis_run(axis, region);
  if (point)
    inner =
        (vs_run){VS_MIN(inner.from, point->place.code), VS_MAX(inner.to, point->place.code + 1)};
  return vs_wide_of(measure_count_nodes(axis, inner, vs_axis_run(axis, top)));
}

vs_wide vs_measure_volume(const vs_measure *measure, const vs_level *region) {
  vs_wide volume = vs_wide_of(1);
  for (size_t c = 0; c < measure->lattice->width; c++)
    volume = vs_wide_multiply(volume, vs_measure_count(measure, c, region, NULL));
  return volume;
}
