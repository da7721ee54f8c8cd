#include "families/tolerant/volume.h"

typedef struct {
  vs_scale scale;
  double unit;       /* between two points of the grid */
  double *positions; /* by code */
  double last;       /* the greatest position */
} volume_axis;

struct vs_grid {
  const vs_code_lattice *lattice;
  volume_axis *axes;
};

static double volume_position(const volume_axis *line, vs_place place, const vs_value *number) {
  double position = vs_position(&line->scale, number);
  if (line->scale.discrete) return position;
  int64_t points = (int64_t)(position / VS_LEAST_LENGTH) + 2 * (int64_t)place.code;
  return (double)(points + (place.kind != VS_IN_GAP)) * VS_LEAST_LENGTH;
}

vs_grid *vs_grid_new(vs_pool *pool, const vs_code_lattice *lattice) {
  vs_grid *grid = VS_NEW(pool, vs_grid, 1);
  if (!grid) return NULL;
  *grid = (vs_grid){lattice, VS_NEW(pool, volume_axis, lattice->width)};
  for (size_t c = 0; c < lattice->width && vs_ok(pool->context); c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    volume_axis *line = &grid->axes[c];
    if (axis->shape != VS_SHAPE_INTERVAL) continue;
    line->scale = vs_scale_of(lattice->schema, c);
    line->unit = line->scale.discrete ? 1 : VS_LEAST_LENGTH;
    line->last = line->scale.last + (line->scale.discrete ? 0 : 2 * line->unit * axis->count);
    line->positions = VS_NEW(pool, double, axis->count);
    for (uint32_t code = 0; code < axis->count && vs_work(pool->context, 20); code++)
      line->positions[code] =
          volume_position(line, (vs_place){VS_AT_CODE, code}, &axis->values[code]);
  }
  return vs_ok(pool->context) ? grid : NULL;
}

vs_vote_point vs_grid_point(const vs_grid *grid, size_t column, const vs_value *value) {
  const vs_code_axis *axis = &grid->lattice->axes[column];
  vs_vote_point point = {vs_axis_locate(axis, value), 0};
  if (axis->shape == VS_SHAPE_INTERVAL && value->type == VS_NUMBER)
    point.position = volume_position(&grid->axes[column], point.place, value);
  return point;
}

vs_end_positions vs_grid_ends(const vs_grid *grid, size_t column, const vs_level *region) {
  const vs_code_axis *axis = &grid->lattice->axes[column];
  const double *at = grid->axes[column].positions, last = grid->axes[column].last;
  const double unit = grid->axes[column].unit;
  vs_run inner = vs_axis_run(axis, region);
  vs_run outer = vs_axis_run(axis, region + grid->lattice->chain_count);
  return (vs_end_positions){
      {outer.from ? at[outer.from - 1] + unit : 0,
       inner.from < axis->count ? at[inner.from] : last},
      {inner.to ? at[inner.to - 1] : 0, outer.to < axis->count ? at[outer.to] - unit : last}};
}

bool vs_region_has_missing_only(const vs_code_lattice *lattice, size_t column,
                                const vs_level *region) {
  const vs_level *own = region + lattice->axes[column].chain;
  return !own[VS_LOWER_END] && !own[VS_UPPER_END] && own[lattice->chain_count + VS_MISSING_BIT];
}

/* The pairs of ends that are the right way round. */
static vs_wide volume_pairs(vs_end_positions ends, double unit) {
  double lower_last = VS_MIN(ends.lower[1], ends.upper[1]);
  double upper_first = VS_MAX(ends.upper[0], ends.lower[0]);
  if (ends.lower[0] > lower_last || upper_first > ends.upper[1]) return vs_wide_of(0);
  double overlap = VS_MAX(lower_last - upper_first, 0);
  return vs_wide_subtract(vs_wide_times(vs_wide_of(lower_last - ends.lower[0] + unit),
                                        ends.upper[1] - upper_first + unit),
                          vs_wide_times(vs_wide_of(overlap / 2), overlap + unit));
}

static vs_wide volume_count_intervals(const vs_grid *grid, size_t column, const vs_level *region,
                                      const vs_vote_point *point) {
  const vs_code_lattice *lattice = grid->lattice;
  const vs_code_axis *axis = &lattice->axes[column];
  const volume_axis *line = &grid->axes[column];
  vs_end_positions ends = vs_grid_ends(grid, column, region);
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
  return vs_wide_add(vs_wide_times(volume_pairs(ends, line->unit), choices),
                     vs_wide_of(missing_only * line->scale.missing_alone));
}

static vs_wide volume_count_subsets(const vs_code_axis *axis, const vs_level *bottom,
                                    const vs_level *top, const vs_vote_point *point) {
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
static double volume_count_nodes(const vs_code_axis *axis, vs_run inner, vs_run outer) {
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

vs_wide vs_volume_on_axis(const vs_grid *grid, size_t column, const vs_level *region,
                          const vs_vote_point *point) {
  const vs_code_axis *axis = &grid->lattice->axes[column];
  const vs_level *top = region + grid->lattice->chain_count;
  if (point && point->place.kind == VS_UNSEEN_MISSING)
    return vs_wide_times(vs_volume_on_axis(grid, column, region, NULL), 0.5);
  if (axis->shape == VS_SHAPE_INTERVAL) return volume_count_intervals(grid, column, region, point);
  if (axis->shape == VS_SHAPE_SUBSET) return volume_count_subsets(axis, region, top, point);
  vs_run inner = vs_axis_run(axis, region);
  if (point)
    inner =
        (vs_run){VS_MIN(inner.from, point->place.code), VS_MAX(inner.to, point->place.code + 1)};
  return vs_wide_of(volume_count_nodes(axis, inner, vs_axis_run(axis, top)));
}

vs_wide vs_region_volume(const vs_grid *grid, const vs_level *region) {
  vs_wide volume = vs_wide_of(1);
  for (size_t c = 0; c < grid->lattice->width; c++)
    volume = vs_wide_multiply(volume, vs_volume_on_axis(grid, c, region, NULL));
  return volume;
}
