#include "analysis/neighbours.h"

#include "language/generality.h"

/* What one numbered attempt at a step gives. */
typedef enum { NEIGHBOUR_END, NEIGHBOUR_NONE, NEIGHBOUR_TEST, NEIGHBOUR_WILDCARD } neighbour_step;

typedef struct {
  vs_listing listing;
  const vs_schema *schema;
  vs_predicate hypothesis;
  bool specializing;
  size_t column, at; /* `at` is for vs_test_on() */
  uint64_t attempt;
} neighbour_listing;

/* One attempt, in one column. */
typedef struct {
  const vs_schema *schema;
  const vs_column *column;
  uint32_t feature;
  bool has_missing; /* whether the language tells missing values apart */
  bool specializing;
  uint64_t number;
  vs_pool *pool;
} neighbour_attempt;

static neighbour_step neighbour_only_missing(const neighbour_attempt *attempt, vs_test *test) {
  *test = (vs_test){attempt->feature, .missing = true};
  return attempt->has_missing ? NEIGHBOUR_TEST : NEIGHBOUR_NONE;
}

/* A category or a tree: up to the parent, or down to a child. The wildcard is the root. */
static neighbour_step neighbour_of_node(const neighbour_attempt *attempt, const vs_test *old,
                                        vs_test *test) {
  const vs_column *column = attempt->column;
  uint32_t node = old && old->is_interval ? (uint32_t)old->low.value.number : VS_ABSENT;
  if (!attempt->specializing) {
    if (!old || attempt->number) return NEIGHBOUR_END;
    if (node == VS_ABSENT || column->parent[node] == VS_ABSENT) return NEIGHBOUR_WILDCARD;
    *test = vs_test_node(attempt->schema, attempt->feature, column->parent[node]);
    return NEIGHBOUR_TEST;
  }
  if ((old && node == VS_ABSENT) || attempt->number > column->listed.count) return NEIGHBOUR_END;
  if (attempt->number == column->listed.count)
    return old ? NEIGHBOUR_END : neighbour_only_missing(attempt, test);
  uint32_t child = (uint32_t)attempt->number;
  if (column->kind == VS_TREE && column->parent[child] != node) return NEIGHBOUR_NONE;
  *test = column->kind == VS_TREE ? vs_test_node(attempt->schema, attempt->feature, child)
                                  : vs_test_equal(attempt->feature, &column->listed.values[child]);
  return NEIGHBOUR_TEST;
}

/* Puts a value into a test's list, or takes it out. */
static void neighbour_toggle(vs_pool *pool, vs_test *test, const vs_value *value) {
  vs_value *values = VS_NEW(pool, vs_value, test->count + 1);
  if (!vs_work(pool->context, 5 * test->count)) return;
  size_t count = 0;
  for (size_t i = 0; i < test->count; i++)
    if (!vs_value_equal(&test->values[i], value)) values[count++] = test->values[i];
  if (count == test->count) {
    values[count] = *value;
    count = vs_values_distinct(pool->context, values, count + 1);
  }
  test->values = values;
  test->count = count;
}

/* A set: one value more or fewer, and last the missing value. */
static neighbour_step neighbour_of_subset(const neighbour_attempt *attempt, vs_test *test) {
  const vs_column *column = attempt->column;
  bool ranked = column->kind == VS_ORDERED || column->kind == VS_TREE;
  size_t listed = column->listed.count, count = listed ? listed : test->count;
  if (attempt->number > count) return NEIGHBOUR_END;
  size_t i = (size_t)attempt->number;
  vs_value value = i == count ? vs_missing()
                   : ranked   ? vs_integer((int64_t)i)
                   : listed   ? column->listed.values[i]
                              : test->values[i];
  if (vs_test_holds(test, &value) != attempt->specializing || !(value.type || attempt->has_missing))
    return NEIGHBOUR_NONE;
  if (value.type)
    neighbour_toggle(attempt->pool, test, &value);
  else
    test->missing = !test->missing;
  bool lists_all = listed && test->count == listed;
  bool all = test->negated ? !test->count : lists_all;
  bool none = test->negated ? lists_all : !test->count;
  if (all && (test->missing || !attempt->has_missing)) return NEIGHBOUR_WILDCARD;
  if (none) return test->missing ? neighbour_only_missing(attempt, test) : NEIGHBOUR_NONE;
  return NEIGHBOUR_TEST;
}

/* Moves one end of an interval a step out or in. Returns whether there is such a step. */
static bool neighbour_move_end(const neighbour_attempt *attempt, vs_test *test, bool upper) {
  const vs_column *column = attempt->column;
  vs_bound *bound = upper ? &test->high : &test->low;
  if (column->step == 0) {
    if (!bound->value.type) *bound = (vs_bound){upper ? column->high : column->low};
    if (!bound->value.type || bound->open == attempt->specializing) return false;
    bound->open = !bound->open;
    return true;
  }
  double first, last;
  vs_test_steps(column, test, &first, &last);
  double from = upper ? last : first, to = from + (upper == attempt->specializing ? -1 : 1);
  if (to == from || to < 0 || to > vs_column_steps(column, &column->high)) return false;
  *bound = (vs_bound){vs_column_at_step(column, to)};
  return true;
}

static bool neighbour_is_point(const vs_column *column, const vs_test *test) {
  const vs_value *low = test->low.value.type ? &test->low.value : &column->low;
  const vs_value *high = test->high.value.type ? &test->high.value : &column->high;
  if (column->step == 0) return low->type && vs_value_equal(low, high);
  double first, last;
  vs_test_steps(column, test, &first, &last);
  return first >= last;
}

/* An interval: its lower end, its upper end, and the missing value. */
static neighbour_step neighbour_of_interval(const neighbour_attempt *attempt, vs_test *test) {
  if (attempt->number > 2) return NEIGHBOUR_END;
  if (attempt->number == 2) {
    if (!attempt->has_missing || test->missing != attempt->specializing) return NEIGHBOUR_NONE;
    test->missing = !test->missing;
  } else if (attempt->specializing && neighbour_is_point(attempt->column, test)) {
    return test->missing && !attempt->number ? neighbour_only_missing(attempt, test)
                                             : NEIGHBOUR_NONE;
  } else if (!neighbour_move_end(attempt, test, attempt->number)) {
    return NEIGHBOUR_NONE;
  }
  vs_test whole = {.is_interval = true, .missing = attempt->has_missing};
  return vs_test_generalizes(attempt->column, test, &whole) ? NEIGHBOUR_WILDCARD : NEIGHBOUR_TEST;
}

/* A range that accepts only the missing value: each number in turn joins it. */
static neighbour_step neighbour_of_missing(const neighbour_attempt *attempt, vs_test *test) {
  const vs_column *column = attempt->column;
  double last = column->step > 0 ? vs_column_steps(column, &column->high) : -1;
  if (attempt->specializing || (double)attempt->number > last) return NEIGHBOUR_END;
  test->is_interval = true;
  test->low = test->high = (vs_bound){vs_column_at_step(column, (double)attempt->number)};
  return last == 0 ? NEIGHBOUR_WILDCARD : NEIGHBOUR_TEST;
}

/* `old` is NULL for the wildcard. */
static neighbour_step neighbour_try(const neighbour_attempt *attempt, const vs_test *old,
                                    vs_test *test) {
  vs_shape shape = vs_schema_shape(attempt->schema, attempt->feature);
  *test = old ? *old : (vs_test){attempt->feature, .negated = true, .missing = true};
  if (shape == VS_SHAPE_INTERVAL && !test->count) {
    if (!test->is_interval && !test->negated) return neighbour_of_missing(attempt, test);
    test->is_interval = true;
    test->negated = false;
    if (!old) test->missing = attempt->has_missing;
    return neighbour_of_interval(attempt, test);
  }
  /* A rule, or G before the first positive, may allow several values of any column. */
  bool several = old && !old->is_interval && (old->negated || old->count + old->missing > 1);
  return shape == VS_SHAPE_SUBSET || several ? neighbour_of_subset(attempt, test)
                                             : neighbour_of_node(attempt, old, test);
}

/* The hypothesis with another test in the current column, or with none. */
static vs_predicate neighbour_with(const neighbour_listing *state, vs_pool *pool,
                                   const vs_test *changed) {
  vs_predicate neighbour = vs_node(pool, VS_AND, state->hypothesis.count + 1);
  for (size_t c = 0, at = 0; c < state->schema->width; c++) {
    const vs_test *test = c == state->column ? changed : vs_test_on(&state->hypothesis, c, &at);
    if (test) vs_append(&neighbour, vs_leaf(*test));
  }
  return neighbour;
}

static bool neighbour_next(vs_listing *listing, vs_pool *pool, vs_member *member) {
  neighbour_listing *state = (neighbour_listing *)listing;
  const vs_schema *schema = state->schema;
  while (state->column < schema->width && vs_work(pool->context, 100 + 5 * schema->width)) {
    size_t c = state->column;
    neighbour_attempt attempt = {schema,
                                 &schema->columns[c],
                                 (uint32_t)c,
                                 vs_saw_missing(&schema->seen[c]),
                                 state->specializing,
                                 state->attempt++,
                                 pool};
    vs_test test;
    neighbour_step step =
        neighbour_try(&attempt, vs_test_on(&state->hypothesis, c, &state->at), &test);
    if (step >= NEIGHBOUR_TEST) {
      *member = (vs_member){state->specializing ? 'S' : 'G',
                            neighbour_with(state, pool, step == NEIGHBOUR_TEST ? &test : NULL)};
      return vs_ok(pool->context);
    }
    if (step == NEIGHBOUR_NONE) continue;
    state->attempt = 0;
    if (++state->column < schema->width || state->specializing) continue;
    state->column = 0;
    state->specializing = true;
  }
  return false;
}

vs_listing *vs_neighbours(vs_pool *pool, const vs_schema *schema, const vs_predicate *hypothesis) {
  neighbour_listing state = {{neighbour_next}, schema, *hypothesis};
  return vs_copy(pool, &state, sizeof state);
}
