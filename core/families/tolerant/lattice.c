#include "families/tolerant/lattice.h"

bool vs_axis_is_declared(const vs_schema *schema, size_t column) {
  return schema->columns[column].listed.count && schema->columns[column].kind != VS_ORDERED;
}

static const vs_value *axis_declared_values(vs_pool *pool, const vs_column *column) {
  if (column->kind != VS_TREE) return vs_dictionary_sorted(pool, &column->listed);
  vs_value *nodes = VS_NEW(pool, vs_value, column->listed.count);
  for (size_t i = 0; nodes && i < column->listed.count; i++) nodes[i] = vs_integer((int64_t)i);
  return nodes;
}

bool vs_code_lattice_begin(vs_pool *pool, const vs_schema *schema, vs_code_lattice *lattice) {
  *lattice =
      (vs_code_lattice){schema, schema->width, .axes = VS_NEW(pool, vs_code_axis, schema->width)};
  for (size_t c = 0; lattice->axes && c < schema->width; c++) {
    vs_code_axis *axis = &lattice->axes[c];
    axis->column = &schema->columns[c];
    axis->shape = vs_schema_shape(schema, c);
    axis->nested = axis->shape == VS_SHAPE_POINT || axis->shape == VS_SHAPE_NODE;
    axis->has_missing = vs_saw_missing(&schema->seen[c]);
    if (!vs_axis_is_declared(schema, c)) continue;
    axis->values = axis_declared_values(pool, axis->column);
    axis->count = (uint32_t)axis->column->listed.count;
  }
  return vs_ok(pool->context);
}

static vs_code_chain axis_chain(const vs_code_axis *axis, uint32_t column, uint32_t index) {
  if (axis->shape == VS_SHAPE_SUBSET) return (vs_code_chain){column, {index, index + 1}, false};
  if (index == VS_MISSING_BIT) return (vs_code_chain){column, {axis->count, axis->codes}, false};
  return (vs_code_chain){column, {0, axis->span}, index == VS_LOWER_END};
}

bool vs_code_lattice_complete(vs_pool *pool, vs_code_lattice *lattice) {
  for (vs_code_axis *axis = lattice->axes; axis < lattice->axes + lattice->width; axis++) {
    bool set = axis->shape == VS_SHAPE_SUBSET;
    /* A listed category has the code too, for a missing value that no example had. */
    bool has_other = axis->nested || (set && !axis->column->listed.count);
    axis->codes = axis->count + axis->has_missing + has_other;
    axis->span = axis->nested ? axis->codes : axis->count;
    axis->chain = (uint32_t)lattice->chain_count;
    axis->chains = set ? axis->codes : axis->nested ? 2 : 3;
    lattice->chain_count += axis->chains;
  }
  lattice->chains = VS_NEW(pool, vs_code_chain, lattice->chain_count);
  lattice->ceiling = vs_new_levels(pool, lattice, 1);
  if (!vs_ok(pool->context)) return false;
  for (uint32_t c = 0, k = 0; c < lattice->width; c++)
    for (uint32_t i = 0; i < lattice->axes[c].chains; i++, k++) {
      lattice->chains[k] = axis_chain(&lattice->axes[c], c, i);
      lattice->ceiling[k] = lattice->chains[k].codes.to - lattice->chains[k].codes.from;
    }
  return true;
}

bool vs_levels_within(const vs_code_lattice *lattice, const vs_level *a, const vs_level *b) {
  for (size_t k = 0; k < lattice->chain_count; k++)
    if (a[k] > b[k]) return false;
  return true;
}

bool vs_axis_is_shut(const vs_code_axis *axis, const vs_level *levels) {
  if (axis->shape == VS_SHAPE_SUBSET) {
    for (uint32_t i = 0; i < axis->chains; i++)
      if (levels[axis->chain + i]) return false;
    return true;
  }
  vs_run run = vs_axis_run(axis, levels);
  return run.from >= run.to && (axis->nested || !levels[axis->chain + VS_MISSING_BIT]);
}

bool vs_levels_are_empty(const vs_code_lattice *lattice, const vs_level *levels) {
  for (size_t c = 0; c < lattice->width; c++)
    if (vs_axis_is_shut(&lattice->axes[c], levels)) return true;
  return false;
}

vs_run vs_axis_enclose(const vs_code_axis *axis, vs_run run) {
  const vs_run everything = {0, axis->span};
  if (axis->shape != VS_SHAPE_NODE || run.to > axis->count)
    return run.to - run.from == 1 ? run : everything;
  uint32_t node = vs_tree_join(axis->column, run.from, run.to - 1);
  return node == VS_ABSENT ? everything : (vs_run){node, axis->column->last[node] + 1};
}

vs_run vs_axis_parent(const vs_code_axis *axis, vs_run node) {
  bool inner = axis->shape == VS_SHAPE_NODE && node.to <= axis->count;
  uint32_t parent = inner ? axis->column->parent[node.from] : VS_ABSENT;
  if (parent == VS_ABSENT) return (vs_run){0, axis->span};
  return (vs_run){parent, axis->column->last[parent] + 1};
}

bool vs_axis_accepts(const vs_code_axis *axis, const vs_level *levels, uint32_t code) {
  if (axis->shape == VS_SHAPE_SUBSET) return levels[axis->chain + code];
  if (code >= axis->span) return levels[axis->chain + VS_MISSING_BIT];
  return vs_run_within((vs_run){code, code + 1}, vs_axis_run(axis, levels));
}

bool vs_axis_surely_accepts(const vs_code_axis *axis, const vs_level *levels, vs_place place) {
  if (place.kind == VS_AT_CODE) return vs_axis_accepts(axis, levels, place.code);
  if (place.kind == VS_UNSEEN_MISSING) return false;
  vs_run run = vs_axis_run(axis, levels);
  return run.from < place.code && place.code < run.to;
}

bool vs_axis_has_numbers(const vs_code_axis *axis, const vs_level *levels) {
  vs_run run = vs_axis_run(axis, levels);
  return run.from < run.to || (run.from == run.to && vs_axis_has_gap(axis, run.to));
}

bool vs_axis_is_full(const vs_code_lattice *lattice, const vs_code_axis *axis,
                     const vs_level *levels) {
  for (uint32_t k = axis->chain; k < axis->chain + axis->chains; k++)
    if (levels[k] != lattice->ceiling[k]) return false;
  return true;
}

vs_place vs_axis_locate(const vs_code_axis *axis, const vs_value *value) {
  if (value->type == VS_MISSING) {
    if (axis->has_missing || axis->nested) return (vs_place){VS_AT_CODE, axis->count};
    return (vs_place){VS_UNSEEN_MISSING, 0};
  }
  uint32_t code = (uint32_t)vs_values_below(axis->values, axis->count, value);
  if (code < axis->count && vs_value_equal(&axis->values[code], value))
    return (vs_place){VS_AT_CODE, code};
  if (axis->shape == VS_SHAPE_INTERVAL) return (vs_place){VS_IN_GAP, code};
  return (vs_place){VS_AT_CODE, axis->codes - 1};
}

uint32_t vs_axis_places(const vs_code_axis *axis) {
  return axis->codes + (axis->shape == VS_SHAPE_INTERVAL ? axis->count + 1 : 0);
}

bool vs_axis_place_at(const vs_code_axis *axis, uint32_t number, vs_place *place) {
  bool interval = axis->shape == VS_SHAPE_INTERVAL, gap = interval && number % 2 == 0;
  *place = (vs_place){gap ? VS_IN_GAP : VS_AT_CODE, interval ? number / 2 : number};
  if (gap) return vs_axis_has_gap(axis, place->code);
  if (axis->shape == VS_SHAPE_NODE && number < axis->count)
    return axis->column->last[number] == number;
  return !axis->column->listed.count || place->code < axis->count + axis->has_missing;
}

void vs_axis_admit(const vs_code_axis *axis, vs_level *levels, vs_place place) {
  if (place.kind == VS_UNSEEN_MISSING) return;
  if (axis->shape == VS_SHAPE_SUBSET) {
    levels[axis->chain + place.code] = 1;
  } else if (place.kind == VS_AT_CODE && place.code >= axis->span) {
    levels[axis->chain + VS_MISSING_BIT] = 1;
  } else {
    vs_run run = vs_axis_run(axis, levels);
    run.from = VS_MIN(run.from, place.code);
    run.to = VS_MAX(run.to, place.code + (place.kind == VS_AT_CODE));
    vs_axis_set_run(axis, levels, axis->nested ? vs_axis_enclose(axis, run) : run);
  }
}

void vs_levels_join(const vs_code_lattice *lattice, vs_level *to, const vs_level *a,
                    const vs_level *b) {
  for (size_t k = 0; k < lattice->chain_count; k++) to[k] = VS_MAX(a[k], b[k]);
  for (const vs_code_axis *axis = lattice->axes; axis < lattice->axes + lattice->width; axis++) {
    if (!axis->nested) continue;
    vs_run run = vs_axis_run(axis, to);
    if (run.from < run.to) vs_axis_set_run(axis, to, vs_axis_enclose(axis, run));
  }
}

bool vs_axis_has_gap(const vs_code_axis *axis, uint32_t code) {
  const vs_column *column = axis->column;
  bool first = code == 0, last = code == axis->count;
  if ((first && last) || !vs_column_has_domain(column)) return true;
  const vs_value *below = first ? &column->low : &axis->values[code - 1];
  const vs_value *above = last ? &column->high : &axis->values[code];
  if (column->step == 0) return vs_below(below, above);
  return vs_column_steps(column, above) - vs_column_steps(column, below) > !(first || last);
}

/* The widest bound at one end of a run of an interval. */
static vs_bound axis_outer_bound(const vs_code_axis *axis, vs_run run, bool upper) {
  if (upper ? run.to == axis->count : run.from == 0) return (vs_bound){0};
  const vs_value *outside = &axis->values[upper ? run.to : run.from - 1];
  if (axis->column->step == 0) return (vs_bound){*outside, true};
  double steps = vs_column_steps(axis->column, outside) + (upper ? -1 : 1);
  vs_value step = vs_column_at_step(axis->column, steps);
  if (run.from == run.to) return (vs_bound){step, false};
  /* A value may lie a rounding error beyond its step. */
  const vs_value *inside = &axis->values[upper ? run.to - 1 : run.from];
  bool beyond = upper ? vs_below(&step, inside) : vs_below(inside, &step);
  return (vs_bound){beyond ? *inside : step, false};
}

static vs_test axis_interval_test(const vs_code_axis *axis, const vs_level *levels,
                                  vs_extent extent) {
  vs_run run = vs_axis_run(axis, levels);
  vs_test test = {.missing = axis->has_missing ? levels[axis->chain + VS_MISSING_BIT] != 0
                                               : extent == VS_POSSIBLY};
  if (extent < VS_WIDEST) {
    test.is_interval = run.from < run.to;
    if (test.is_interval) test.low.value = axis->values[run.from];
    if (test.is_interval) test.high.value = axis->values[run.to - 1];
  } else if (vs_axis_has_numbers(axis, levels)) {
    test.low = axis_outer_bound(axis, run, false);
    test.high = axis_outer_bound(axis, run, true);
    test.is_interval = test.low.value.type || test.high.value.type;
    test.negated = !test.is_interval;
  }
  return test;
}

static vs_test axis_set_test(vs_pool *pool, const vs_code_axis *axis, const vs_level *levels,
                             vs_extent extent) {
  const vs_level *members = levels + axis->chain;
  vs_value *values = VS_NEW(pool, vs_value, axis->count);
  uint32_t accepted = 0;
  for (uint32_t i = 0; i < axis->count; i++) accepted += members[i];
  vs_test test = {.negated = axis->column->listed.count ? accepted == axis->count
                                                        : members[axis->codes - 1],
                  .missing = axis->has_missing ? members[axis->count] != 0 : extent == VS_POSSIBLY,
                  .values = values};
  for (uint32_t i = 0; values && i < axis->count; i++)
    if (members[i] != test.negated) values[test.count++] = axis->values[i];
  return test;
}

static vs_test axis_nested_test(const vs_schema *schema, size_t column, const vs_code_axis *axis,
                                vs_run run) {
  if (vs_run_equal(run, (vs_run){0, axis->span}))
    return (vs_test){.negated = true, .missing = true};
  if (run.from >= axis->count) return (vs_test){.missing = true};
  return axis->shape == VS_SHAPE_NODE ? vs_test_node(schema, column, run.from)
                                      : vs_test_equal(column, &axis->values[run.from]);
}

vs_test vs_axis_test(vs_pool *pool, const vs_code_lattice *lattice, uint32_t column,
                     const vs_level *levels, vs_extent extent) {
  const vs_code_axis *axis = &lattice->axes[column];
  vs_test test = axis->nested
                     ? axis_nested_test(lattice->schema, column, axis, vs_axis_run(axis, levels))
                 : axis->shape == VS_SHAPE_SUBSET ? axis_set_test(pool, axis, levels, extent)
                                                  : axis_interval_test(axis, levels, extent);
  test.feature = column;
  return test;
}

vs_predicate vs_levels_predicate(vs_pool *pool, const vs_code_lattice *lattice,
                                 const vs_level *levels, vs_extent extent) {
  if (extent < VS_WIDEST && vs_levels_are_empty(lattice, levels))
    return (vs_predicate){.op = VS_OR};
  vs_predicate conjunction = vs_node(pool, VS_AND, lattice->width);
  for (uint32_t c = 0; c < lattice->width; c++) {
    vs_test test = vs_axis_test(pool, lattice, c, levels, extent);
    if (!vs_axis_test_is_idle(&lattice->axes[c], &test) || (extent == VS_SURELY && !test.missing))
      vs_append(&conjunction, vs_leaf(test));
  }
  return conjunction;
}
