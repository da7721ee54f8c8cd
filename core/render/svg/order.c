#include "render/svg/order.h"

/* `outward` is -1 for lower bounds and 1 for upper ones. */
static bool order_bound_reaches(const vs_bound *general, const vs_bound *specific, int outward) {
  if (!general->value.type || !specific->value.type) return !general->value.type;
  int order = outward * vs_value_compare(&general->value, &specific->value);
  return order > 0 || (order == 0 && (specific->open || !general->open));
}

/* Whether each of the values that passes `specific` passes `general`. */
static bool order_holds_on(const vs_test *general, const vs_test *specific, const vs_value *values,
                           size_t count) {
  for (size_t i = 0; i < count; i++)
    if (vs_test_holds(specific, &values[i]) && !vs_test_holds(general, &values[i])) return false;
  return true;
}

static bool order_tests(const vs_column *column, const vs_test *general, const vs_test *specific) {
  if (specific->missing && !general->missing) return false;
  if (!specific->is_interval && !specific->negated)
    return order_holds_on(general, specific, specific->values, specific->count);
  if (!general->is_interval && general->negated)
    return order_holds_on(general, specific, general->values, general->count);
  if (general->is_interval)
    return order_bound_reaches(&general->low, &specific->low, -1) &&
           order_bound_reaches(&general->high, &specific->high, 1);
  if (specific->is_interval)
    return vs_test_is_point(specific) && vs_test_holds(general, &specific->low.value);
  return column->listed.count &&
         order_holds_on(general, specific, column->listed.values, column->listed.count);
}

static bool order_conjunctions(const vs_schema *schema, const vs_predicate *general,
                               const vs_predicate *specific) {
  for (size_t g = 0; g < general->count; g++) {
    const vs_test *test = &general->children[g].test;
    size_t s = 0;
    while (s < specific->count && specific->children[s].test.feature != test->feature) s++;
    if (s == specific->count ||
        !order_tests(&schema->columns[test->feature], test, &specific->children[s].test))
      return false;
  }
  return true;
}

/* Whether the general descriptions from `next` on each generalise a different specific one. */
static bool order_objects(const vs_schema *schema, const vs_predicate *general,
                          const vs_predicate *specific, size_t next, uint64_t taken) {
  if (next == general->count) return true;
  for (size_t s = 0; s < specific->count; s++)
    if (!(taken >> s & 1) &&
        order_conjunctions(schema, &general->children[next], &specific->children[s]) &&
        order_objects(schema, general, specific, next + 1, taken | (uint64_t)1 << s))
      return true;
  return false;
}

bool vs_svg_generalizes(const vs_schema *schema, const vs_predicate *general,
                        const vs_predicate *specific) {
  if (specific->op == VS_OR || general->op == VS_OR) return specific->op == VS_OR;
  return general->op == VS_OBJECTS ? order_objects(schema, general, specific, 0, 0)
                                   : order_conjunctions(schema, general, specific);
}
