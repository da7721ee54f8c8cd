/* From an option of each factor to the tests of a hypothesis. */
#include "families/exact/product.h"

/* The factors of one column, with what has been chosen of them. */
typedef struct {
  const vs_schema *schema;
  const vs_factor *factors;
  const uint32_t *options;
  const double *variants; /* NULL for the widest */
  size_t count;
  vs_pool *pool;
} column_choice;

typedef enum { CHOSE_ANYTHING, CHOSE_TEST, CHOSE_NOTHING } choice_outcome;

/* The end of an interval that stops short of a level. At the end of the scale there is none. */
static vs_bound hypothesis_bound(const vs_factor *factor, double step, double sign,
                                 const vs_value *level) {
  const vs_scale *scale = &factor->scale;
  if (!scale->discrete) return (vs_bound){level ? *level : vs_missing(), level != NULL};
  if (sign < 0 ? step <= scale->first : step >= scale->last) return (vs_bound){vs_missing(), false};
  return (vs_bound){vs_column_at_step(scale->column, step), false};
}

static vs_bound hypothesis_chain_bound(const column_choice *choice, size_t f) {
  const vs_factor *factor = &choice->factors[f];
  size_t option = choice->options[f];
  double sign = factor->axis->direction == VS_AXIS_BELOW ? -1 : 1;
  double position = choice->variants ? factor->positions[option] + choice->variants[f]
                                     : factor->positions[option + 1] - 1;
  return hypothesis_bound(factor, sign * position, sign,
                          option < factor->level_count ? vs_level_value(factor->axis, option + 1)
                                                       : NULL);
}

static choice_outcome hypothesis_interval_outcome(const column_choice *choice, vs_test *test) {
  test->is_interval = true;
  bool excludes_missing = !test->missing && vs_saw_missing(&choice->schema->seen[test->feature]);
  return test->low.value.type || test->high.value.type || excludes_missing ? CHOSE_TEST
                                                                           : CHOSE_ANYTHING;
}

static choice_outcome hypothesis_bounds(const column_choice *choice, vs_test *test) {
  test->low = hypothesis_chain_bound(choice, 0);
  test->high = hypothesis_chain_bound(choice, 1);
  test->missing =
      choice->count > 2 ? choice->options[2] : choice->factors->constraint->test->missing;
  return hypothesis_interval_outcome(choice, test);
}

/* The steps at which one of the intervals that an option stands for starts and ends. */
static void hypothesis_span_variant(const vs_factor *factor, const vs_choice *option,
                                    double variant, double *low, double *high) {
  const double *at = factor->positions;
  if (option->low <= option->high) {
    double starts = at[option->low] - at[option->low - 1];
    *low += fmod(variant, starts);
    *high -= floor(variant / starts);
    return;
  }
  /* Between two levels, the intervals that are n steps short of the gap number n + 1. */
  double short_by = floor((sqrt(8 * variant + 1) - 1) / 2);
  double shift = variant - short_by * (short_by + 1) / 2;
  *low += shift;
  *high -= short_by - shift;
}

static choice_outcome hypothesis_span(const column_choice *choice, vs_test *test) {
  const vs_factor *factor = choice->factors;
  const vs_choice *option = &factor->options[*choice->options];
  test->missing = option->missing;
  if (!option->low) return CHOSE_TEST;
  double low = factor->positions[option->low - 1] + 1,
         high = factor->positions[option->high + 1] - 1;
  if (choice->variants) hypothesis_span_variant(factor, option, *choice->variants, &low, &high);
  test->low =
      hypothesis_bound(factor, low, -1, option->low > 1 ? &factor->values[option->low - 2] : NULL);
  test->high = hypothesis_bound(
      factor, high, 1,
      option->high + 1 < factor->level_count ? &factor->values[option->high] : NULL);
  return hypothesis_interval_outcome(choice, test);
}

/* A set is written as its members or, if it allows any other value or they are fewer, as the
** values that it leaves out. */
static choice_outcome hypothesis_set(const column_choice *choice, const vs_test *specific,
                                     vs_test *test) {
  size_t shared = specific ? specific->count : 0, members = choice->count;
  bool rest = members && choice->factors[members - 1].role == VS_FACTOR_REST;
  members -= rest;
  size_t allowed = specific ? shared + specific->missing : 0, barred = 0;
  for (size_t f = 0; f < members; f++) *(choice->options[f] ? &allowed : &barred) += 1;
  test->negated = rest ? choice->options[members] : allowed && barred < allowed;
  if (test->negated && !barred) return CHOSE_ANYTHING;
  if (!test->negated && !allowed) return CHOSE_NOTHING;

  vs_value *values = VS_NEW(choice->pool, vs_value, shared + members);
  if (!values) return CHOSE_NOTHING;
  test->missing = test->negated || (specific && specific->missing);
  for (size_t i = 0; i < shared && !test->negated; i++) values[test->count++] = specific->values[i];
  for (size_t f = 0; f < members; f++) {
    if (!choice->factors[f].member.type)
      test->missing = choice->options[f];
    else if (!choice->options[f] == test->negated)
      values[test->count++] = choice->factors[f].member;
  }
  vs_values_distinct(choice->pool->context, values, test->count);
  test->values = values;
  return CHOSE_TEST;
}

static choice_outcome hypothesis_node(const column_choice *choice, vs_test *test) {
  const vs_factor *factor = choice->factors;
  size_t option = *choice->options;
  if (factor->role == VS_FACTOR_PICK ? option >= factor->level_count
                                     : option == factor->level_count)
    return CHOSE_ANYTHING;
  if (factor->role == VS_FACTOR_OTHER)
    *test = *factor->constraint->test;
  else if (factor->role == VS_FACTOR_UP)
    *test = vs_test_node(choice->schema, factor->column,
                         vs_factor_node(choice->schema, factor, option));
  else if (choice->schema->columns[factor->column].kind == VS_TREE && factor->values[option].type)
    *test = vs_test_node(choice->schema, factor->column, (uint32_t)factor->values[option].number);
  else
    *test = vs_test_equal(factor->column, &factor->values[option]);
  return CHOSE_TEST;
}

bool vs_product_hypothesis(const vs_product *product, const uint32_t *options,
                           const double *variants, vs_pool *pool, vs_predicate *hypothesis) {
  const vs_schema *schema = product->schema;
  const vs_predicate *specific = &product->space->misses.axes.specific;
  *hypothesis = vs_node(pool, VS_AND, schema->width);
  for (size_t c = 0, next = 0; c < schema->width; c++) {
    size_t first = product->first_factor[c];
    column_choice choice = {schema,
                            product->factors + first,
                            options + first,
                            variants ? variants + first : NULL,
                            product->first_factor[c + 1] - first,
                            pool};
    bool constrained = next < specific->count && specific->children[next].test.feature == c;
    const vs_test *shared = constrained ? &specific->children[next++].test : NULL;
    vs_test test = {.feature = (uint32_t)c};
    choice_outcome outcome = CHOSE_ANYTHING;
    if (schema->columns[c].kind == VS_SET)
      outcome = hypothesis_set(&choice, shared, &test);
    else if (choice.count && choice.factors->role == VS_FACTOR_BOUND)
      outcome = hypothesis_bounds(&choice, &test);
    else if (choice.count && choice.factors->role == VS_FACTOR_SPAN)
      outcome = hypothesis_span(&choice, &test);
    else if (choice.count)
      outcome = hypothesis_node(&choice, &test);
    if (outcome == CHOSE_NOTHING) return false;
    if (outcome == CHOSE_TEST) vs_append(hypothesis, vs_leaf(test));
  }
  return vs_work(pool->context, 20 * product->factor_count);
}
