#include "families/exact/axes.h"

static void axes_add(vs_axes *axes, size_t column, vs_direction direction) {
  axes->axes[axes->axis_count++] =
      (vs_axis){(uint32_t)column, direction, NULL, 0, VS_ABSENT, VS_ABSENT};
}

bool vs_axes_begin(vs_pool *pool, const vs_specific *specific, vs_axes *axes) {
  const vs_schema *schema = specific->schema;
  *axes = (vs_axes){schema, vs_node(pool, VS_AND, schema->width)};
  size_t room = 0;
  for (size_t c = 0; c < schema->width; c++) {
    vs_test test;
    if (!vs_specific_test(specific, c, pool, &test)) continue;
    vs_append(&axes->specific, vs_leaf(test));
    room += test.is_interval ? 3 : 1;
  }
  axes->constraints = VS_NEW(pool, vs_constraint, axes->specific.count);
  axes->axes = VS_NEW(pool, vs_axis, room);
  if (!vs_ok(pool->context)) return false;
  for (size_t i = 0; i < axes->specific.count; i++) {
    const vs_test *test = &axes->specific.children[i].test;
    vs_shape shape = vs_schema_shape(schema, test->feature);
    axes->constraints[i] = (vs_constraint){test, &axes->axes[axes->axis_count]};
    if (shape == VS_SHAPE_POINT || (shape == VS_SHAPE_NODE && !test->is_interval)) {
      axes_add(axes, test->feature, VS_AXIS_OTHER);
    } else if (shape == VS_SHAPE_NODE) {
      axes_add(axes, test->feature, VS_AXIS_UP);
    } else if (!test->is_interval) {
      axes_add(axes, test->feature, VS_AXIS_KEYED);
    } else {
      axes_add(axes, test->feature, VS_AXIS_BELOW);
      axes_add(axes, test->feature, VS_AXIS_ABOVE);
      axes_add(axes, test->feature, VS_AXIS_ABSENT);
    }
  }
  return true;
}

vs_axis *vs_locate_in_tree(const vs_schema *schema, const vs_constraint *constraint,
                           vs_value *value) {
  uint32_t node = (uint32_t)constraint->test->low.value.number, join = VS_ABSENT;
  if (value->type == VS_NUMBER)
    join = vs_tree_join(&schema->columns[constraint->test->feature], node, (uint32_t)value->number);
  *value = vs_integer(join == VS_ABSENT ? -1 : (int64_t)join);
  return join == node ? NULL : constraint->axis;
}

/* As vs_values_below(), for numbers that have no residue, and without a branch on their order. */
static size_t axes_numbers_below(const vs_value *values, size_t count, double number) {
  size_t low = 0;
  for (size_t half; (half = count / 2); count -= half)
    low += half & -(size_t)(values[low + half].number < number);
  return low + (values[low].number < number);
}

uint32_t vs_axis_level(const vs_axis *axis, const vs_value *value) {
  size_t count = axis->level_count;
  if (!vs_axis_has_values(axis) || !count) return (uint32_t)count;
  bool plain = axis->direction != VS_AXIS_KEYED && value->type == VS_NUMBER &&
               fabs(value->number) < VS_EXACT_BELOW;
  size_t below = plain ? axes_numbers_below(axis->values, count, value->number)
                       : vs_values_below(axis->values, count, value);
  if (vs_axis_descends(axis)) return (uint32_t)(count - below);
  bool found = below < count && vs_value_equal(&axis->values[below], value);
  return axis->direction == VS_AXIS_KEYED && !found ? 0 : (uint32_t)below + found;
}

vs_value vs_level_cell(const vs_axis *axis, size_t level) {
  if (axis->direction == VS_AXIS_OTHER) return (vs_value){.type = VS_OUTSIDE};
  if (axis->direction == VS_AXIS_ABSENT) return vs_missing();
  const vs_value *value = vs_level_value(axis, level);
  return axis->direction == VS_AXIS_UP && value->number < 0 ? vs_missing() : *value;
}

uint32_t vs_node_before(const vs_schema *schema, const vs_constraint *constraint, size_t level) {
  const uint32_t *parent = schema->columns[constraint->test->feature].parent;
  double reached = vs_level_value(constraint->axis, level)->number;
  uint32_t node = (uint32_t)constraint->test->low.value.number;
  while (parent[node] != VS_ABSENT && parent[node] > reached) node = parent[node];
  return node;
}

vs_test vs_level_test(const vs_schema *schema, const vs_constraint *constraint, const vs_axis *axis,
                      size_t level) {
  vs_test test = {.feature = axis->column, .is_interval = true};
  switch (axis->direction) {
  case VS_AXIS_ABSENT: return (vs_test){.feature = axis->column, .missing = true};
  case VS_AXIS_KEYED: return vs_test_equal(axis->column, vs_level_value(axis, level));
  case VS_AXIS_BELOW: test.high.value = *vs_level_value(axis, level); return test;
  case VS_AXIS_ABOVE: test.low.value = *vs_level_value(axis, level); return test;
  case VS_AXIS_UP:
    test = vs_test_node(schema, axis->column, vs_node_before(schema, constraint, level));
    break;
  default: test = *constraint->test;
  }
  test.negated = true;
  test.missing = !test.missing;
  return test;
}
