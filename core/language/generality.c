#include "language/generality.h"

const vs_test *vs_test_on(const vs_predicate *conjunction, size_t feature, size_t *at) {
  for (size_t tries = 0; tries < conjunction->count; tries++) {
    if (*at >= conjunction->count) *at = 0;
    const vs_test *test = &conjunction->children[(*at)++].test;
    if (test->feature == feature) return test;
  }
  return NULL;
}

static vs_value generality_at_step(const vs_column *column, double steps) {
  return column->kind == VS_TREE ? vs_real(steps) : vs_column_at_step(column, steps);
}

void vs_test_steps(const vs_column *column, const vs_test *test, double *first, double *last) {
  bool tree = column->kind == VS_TREE;
  *first = 0;
  *last = tree ? (double)column->listed.count - 1 : vs_column_steps(column, &column->high);
  const vs_value *low = &test->low.value, *high = &test->high.value;
  if (low->type) {
    double steps = tree ? low->number : vs_column_steps(column, low);
    vs_value floored = generality_at_step(column, steps);
    *first = steps + (test->low.open || vs_below(&floored, low));
  }
  if (high->type) {
    double steps = tree ? high->number : vs_column_steps(column, high);
    vs_value floored = generality_at_step(column, steps);
    *last = steps - (test->high.open && !vs_below(&floored, high));
  }
}

/* Whether each of the values that passes `specific` passes `general`. */
static bool generality_on_values(const vs_test *general, const vs_test *specific,
                                 const vs_value *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (vs_test_holds(specific, &values[i]) && !vs_test_holds(general, &values[i])) return false;
  return true;
}

/* `specific` is an interval, or all but some values. Each loop ends within the tests' values. */
static bool generality_on_steps(const vs_column *column, const vs_test *general,
                                const vs_test *specific) {
  double first, last;
  vs_test_steps(column, specific, &first, &last);
  size_t tries = general->count + specific->count + 1;
  for (size_t i = 0; i < tries && first + (double)i <= last; i++) {
    vs_value ends[] = {generality_at_step(column, first + (double)i),
                       generality_at_step(column, last - (double)i)};
    if (!generality_on_values(general, specific, ends, 2)) return false;
  }
  return true;
}

/* A test's bound or, if it has none, the column's. `outward` is -1 for the lower and 1 for the
** upper. */
static vs_bound generality_bound(const vs_column *column, const vs_test *test, int outward) {
  const vs_bound *bound = outward < 0 ? &test->low : &test->high;
  const vs_value *end = outward < 0 ? &column->low : &column->high;
  if (bound->value.type) return *bound;
  return (vs_bound){end->type ? *end : vs_real(outward < 0 ? -INFINITY : INFINITY)};
}

static bool generality_reaches(const vs_column *column, const vs_test *general,
                               const vs_test *specific, int outward) {
  vs_bound outer = generality_bound(column, general, outward);
  vs_bound inner = generality_bound(column, specific, outward);
  int order = outward * vs_value_compare(&outer.value, &inner.value);
  return order > 0 || (order == 0 && (inner.open || !outer.open));
}

bool vs_test_generalizes(const vs_column *column, const vs_test *general, const vs_test *specific) {
  static const vs_test wildcard = {.negated = true, .missing = true};
  if (!general) return true;
  if (!specific) specific = &wildcard;
  if (specific->missing && !general->missing) return false;
  if (!specific->is_interval && !specific->negated)
    return generality_on_values(general, specific, specific->values, specific->count);
  if (!general->is_interval && general->negated)
    return generality_on_values(general, specific, general->values, general->count);
  if (column->step > 0 || column->kind == VS_TREE)
    return generality_on_steps(column, general, specific);
  if (column->listed.count)
    return generality_on_values(general, specific, column->listed.values, column->listed.count);
  if (general->is_interval)
    return generality_reaches(column, general, specific, -1) &&
           generality_reaches(column, general, specific, 1);
  return vs_test_is_point(specific) && vs_test_holds(general, &specific->low.value);
}

static bool generality_of_conjunctions(const vs_schema *schema, const vs_predicate *general,
                                       const vs_predicate *specific) {
  for (size_t g = 0, at = 0; g < general->count; g++) {
    const vs_test *test = &general->children[g].test;
    if (!vs_test_generalizes(&schema->columns[test->feature], test,
                             vs_test_on(specific, test->feature, &at)))
      return false;
  }
  return true;
}

/* Whether the general descriptions from `next` on each generalize a different specific one. */
static bool generality_of_objects(const vs_schema *schema, const vs_predicate *general,
                                  const vs_predicate *specific, size_t next, uint64_t taken) {
  if (next == general->count) return true;
  for (size_t s = 0; s < specific->count; s++)
    if (!(taken >> s & 1) &&
        generality_of_conjunctions(schema, &general->children[next], &specific->children[s]) &&
        generality_of_objects(schema, general, specific, next + 1, taken | (uint64_t)1 << s))
      return true;
  return false;
}

bool vs_generalizes(const vs_schema *schema, const vs_predicate *general,
                    const vs_predicate *specific) {
  if (specific->op == VS_OR || general->op == VS_OR) return specific->op == VS_OR;
  return general->op == VS_OBJECTS ? generality_of_objects(schema, general, specific, 0, 0)
                                   : generality_of_conjunctions(schema, general, specific);
}
