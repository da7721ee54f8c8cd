#include "language/predicate.h"

#include "language/codec.h"

#define PREDICATE_MAX_DEPTH 8

enum {
  TEST_IS_INTERVAL = 1,
  TEST_MISSING = 2,
  TEST_NEGATED = 4,
  TEST_LOW_OPEN = 8,
  TEST_HIGH_OPEN = 16,
};

vs_predicate vs_node(vs_pool *pool, vs_operator op, size_t room) {
  return (vs_predicate){.op = op, .children = VS_NEW(pool, vs_predicate, room)};
}

void vs_append(vs_predicate *node, vs_predicate child) {
  if (node->children) node->children[node->count++] = child;
}

vs_predicate vs_not(vs_pool *pool, vs_predicate child) {
  vs_predicate node = vs_node(pool, VS_NOT, 1);
  vs_append(&node, child);
  return node.count ? node : (vs_predicate){.op = VS_OR};
}

vs_test vs_test_equal(size_t column, const vs_value *value) {
  bool missing = value->type == VS_MISSING;
  return (vs_test){
      .feature = (uint32_t)column, .missing = missing, .values = value, .count = !missing};
}

vs_test vs_test_node(const vs_schema *schema, size_t column, uint32_t node) {
  return (vs_test){.feature = (uint32_t)column,
                   .is_interval = true,
                   .low.value = vs_integer(node),
                   .high.value = vs_integer(schema->columns[column].last[node])};
}

bool vs_test_holds(const vs_test *test, const vs_value *value) {
  if (value->type == VS_MISSING) return test->missing;
  if (!test->is_interval) {
    size_t at = test->count > 1 ? vs_values_below(test->values, test->count, value) : 0;
    return (at < test->count && vs_value_equal(&test->values[at], value)) != test->negated;
  }
  if (value->type != VS_NUMBER) return false;
  const vs_value *low = &test->low.value, *high = &test->high.value;
  bool under = low->type && (test->low.open ? !vs_below(low, value) : vs_below(value, low));
  bool over = high->type && (test->high.open ? !vs_below(value, high) : vs_below(high, value));
  return (under || over) == test->negated;
}

uint32_t vs_test_accepts(const vs_test *test, int first, int last) {
  uint32_t accepted = 0;
  for (int integer = first; integer <= last; integer++) {
    vs_value value = vs_integer(integer);
    accepted |= (uint32_t)vs_test_holds(test, &value) << (integer - first);
  }
  return accepted;
}

bool vs_predicate_holds(const vs_predicate *predicate, const vs_value *row) {
  if (predicate->op == VS_TEST)
    return vs_test_holds(&predicate->test, &row[predicate->test.feature]);
  if (predicate->op == VS_NOT) return !vs_predicate_holds(predicate->children, row);
  bool decisive = predicate->op == VS_OR;
  for (size_t i = 0; i < predicate->count; i++)
    if (vs_predicate_holds(&predicate->children[i], row) == decisive) return decisive;
  return !decisive;
}

int vs_predicate_truth(const vs_predicate *predicate, const vs_value *row,
                       const vs_value *unknown) {
  if (predicate->op == VS_TEST)
    return unknown[predicate->test.feature].type ? -1 : vs_predicate_holds(predicate, row);
  if (predicate->op == VS_NOT) {
    int truth = vs_predicate_truth(predicate->children, row, unknown);
    return truth < 0 ? truth : !truth;
  }
  int decisive = predicate->op == VS_OR, result = !decisive;
  for (size_t i = 0; i < predicate->count; i++) {
    int truth = vs_predicate_truth(&predicate->children[i], row, unknown);
    if (truth == decisive) return decisive;
    if (truth < 0) result = truth;
  }
  return result;
}

bool vs_test_is_point(const vs_test *test) {
  return test->is_interval && test->low.value.type == VS_NUMBER && !test->low.open &&
         !test->high.open && vs_value_equal(&test->low.value, &test->high.value);
}

size_t vs_predicate_conditions(const vs_schema *schema, const vs_predicate *predicate) {
  if (predicate->op == VS_LINK) return 1;
  if (vs_is_link_group(predicate)) return 0;
  if (predicate->op == VS_TEST) {
    const vs_test *test = &predicate->test;
    return 1U + (test->is_interval && test->low.value.type && test->high.value.type &&
                 !vs_test_is_point(test) && schema->columns[test->feature].kind != VS_TREE);
  }
  size_t count = 0;
  for (size_t i = 0; i < predicate->count; i++)
    count += vs_predicate_conditions(schema, &predicate->children[i]);
  return count;
}

void vs_predicate_columns(const vs_predicate *predicate, bool *tested) {
  if (predicate->op == VS_TEST) tested[predicate->test.feature] = true;
  for (size_t i = 0; i < predicate->count; i++)
    vs_predicate_columns(&predicate->children[i], tested);
}

bool vs_is_conjunction(const vs_predicate *predicate) {
  for (size_t i = 0; i < predicate->count; i++)
    if (predicate->children[i].op != VS_TEST) return false;
  return predicate->op == VS_AND;
}

void vs_put_predicate(vs_buffer *buffer, const vs_predicate *predicate) {
  vs_put_varint(buffer, predicate->op);
  if (predicate->op != VS_TEST) {
    vs_put_varint(buffer, predicate->count);
    for (size_t i = 0; i < predicate->count; i++) vs_put_predicate(buffer, &predicate->children[i]);
    return;
  }
  const vs_test *test = &predicate->test;
  vs_put_varint(buffer, test->feature);
  vs_put_varint(buffer,
                (test->is_interval ? TEST_IS_INTERVAL : 0U) | (test->missing ? TEST_MISSING : 0U) |
                    (test->negated ? TEST_NEGATED : 0U) | (test->low.open ? TEST_LOW_OPEN : 0U) |
                    (test->high.open ? TEST_HIGH_OPEN : 0U));
  if (test->is_interval) {
    vs_put_value(buffer, &test->low.value);
    vs_put_value(buffer, &test->high.value);
  } else {
    vs_put_values(buffer, test->values, test->count);
  }
}

static bool predicate_bound_is_sound(const vs_column *column, const vs_value *bound) {
  return !vs_has_bytes(bound) && vs_column_admits(column, bound);
}

static bool predicate_test_is_sound(const vs_schema *schema, const vs_test *test) {
  const vs_column *column = &schema->columns[test->feature];
  for (size_t i = 0; i < test->count; i++)
    if (!test->values[i].type || !vs_column_admits(column, &test->values[i])) return false;
  if (!test->is_interval) return true;
  vs_shape shape = vs_schema_shape(schema, test->feature);
  if (test->negated || !predicate_bound_is_sound(column, &test->low.value) ||
      !predicate_bound_is_sound(column, &test->high.value))
    return false;
  return shape == VS_SHAPE_INTERVAL ||
         (shape == VS_SHAPE_NODE && test->low.value.type && test->high.value.type);
}

static vs_predicate predicate_get_test(vs_reader *reader, vs_pool *pool, const vs_schema *schema) {
  uint64_t number = vs_get_varint(reader, UINT32_MAX);
  vs_test test = {.feature = (uint32_t)vs_schema_feature_numbered(schema, number)};
  uint64_t flags = vs_get_varint(reader, 2 * TEST_HIGH_OPEN - 1);
  test.is_interval = flags & TEST_IS_INTERVAL;
  test.missing = flags & TEST_MISSING;
  test.negated = flags & TEST_NEGATED;
  if (test.is_interval) {
    test.low = (vs_bound){vs_get_value(reader), flags & TEST_LOW_OPEN};
    test.high = (vs_bound){vs_get_value(reader), flags & TEST_HIGH_OPEN};
  } else {
    test.values = vs_get_sorted_values(reader, pool, &test.count);
  }
  bool sound = test.feature < schema->width && predicate_test_is_sound(schema, &test);
  return vs_require(reader, sound) ? vs_leaf(test) : (vs_predicate){.op = VS_OR};
}

static vs_predicate predicate_get(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                                  int depth) {
  vs_operator op = (vs_operator)vs_get_varint(reader, VS_TEST);
  if (op == VS_TEST) return predicate_get_test(reader, pool, schema);
  size_t count = (size_t)vs_get_varint(reader, vs_reader_left(reader) / 2);
  if (!vs_require(reader, depth < PREDICATE_MAX_DEPTH && (op != VS_NOT || count == 1)))
    return (vs_predicate){.op = VS_OR};
  vs_predicate node = vs_node(pool, op, count);
  while (node.count < count && vs_work(reader->context, 50))
    vs_append(&node, predicate_get(reader, pool, schema, depth + 1));
  return vs_ok(reader->context) ? node : (vs_predicate){.op = VS_OR};
}

vs_predicate vs_get_predicate(vs_reader *reader, vs_pool *pool, const vs_schema *schema) {
  return predicate_get(reader, pool, schema, 0);
}
