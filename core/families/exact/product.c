#include "families/exact/product.h"

/* Of factors times misses, counted in bits. */
#define PRODUCT_MOST_BITS ((uint64_t)1 << 31)

typedef struct {
  vs_pool *pool;
  vs_product *product;
  size_t capacity;
  size_t taken; /* the first of the space's misses or negatives that count */
  vs_value *row;
} product_builder;

static vs_factor *product_add(product_builder *builder, vs_factor factor) {
  vs_product *product = builder->product;
  if (!vs_work(builder->pool->context, 30) ||
      !VS_RESERVE(builder->pool, product->factors, builder->capacity, product->factor_count + 1))
    return NULL;
  product->factors[product->factor_count] = factor;
  return &product->factors[product->factor_count++];
}

static void product_add_member(product_builder *builder, size_t column, vs_value member) {
  product_add(builder, (vs_factor){VS_FACTOR_MEMBER, (uint32_t)column, 1, .member = member});
}

static void product_add_set(product_builder *builder, size_t column, const vs_test *test) {
  const vs_schema *schema = builder->product->schema;
  const vs_dictionary *domain = vs_set_domain(&builder->product->space->specific, column);
  const vs_value *values = vs_dictionary_sorted(builder->pool, domain);
  if (vs_saw_missing(&schema->seen[column]) && !(test && test->missing))
    product_add_member(builder, column, vs_missing());
  for (size_t i = 0; values && i < domain->count; i++)
    if (!test || !vs_test_holds(test, &values[i])) product_add_member(builder, column, values[i]);
  if (!schema->columns[column].listed.count)
    product_add(builder, (vs_factor){VS_FACTOR_REST, (uint32_t)column, 1});
}

/* The cells of a miss, or the values of a negative. */
static const vs_value *product_row(product_builder *builder, size_t index) {
  vs_space *space = builder->product->space;
  if (!space->specific.exists) return vs_negative_row(&space->negatives, index);
  vs_miss_row(&space->misses, index, builder->row);
  return builder->row;
}

/* A pick or a span, whose levels are the column's domain or else the values that misses have. */
static void product_add_without_positive(product_builder *builder, size_t column,
                                         const vs_constraint *constraint) {
  const vs_schema *schema = builder->product->schema;
  const vs_column *declared = &schema->columns[column];
  bool span = vs_schema_shape(schema, column) == VS_SHAPE_INTERVAL;
  size_t listed = span ? 0 : declared->listed.count, count = 0;
  vs_value *values = VS_NEW(builder->pool, vs_value, (listed ? listed : builder->taken) + 1);
  if (!values) return;
  if (!span && vs_saw_missing(&schema->seen[column])) values[count++] = vs_missing();
  for (size_t i = 0; i < listed; i++)
    values[count++] =
        declared->kind == VS_TREE ? vs_integer((int64_t)i) : declared->listed.values[i];
  for (size_t i = 0; !listed && i < builder->taken; i++) {
    if (!vs_work(builder->pool->context, 3 * schema->width)) return;
    vs_value value = product_row(builder, i)[column];
    if (value.type && value.type != VS_INSIDE) values[count++] = value;
  }
  count = vs_values_distinct(builder->pool->context, values, count);
  product_add(builder,
              (vs_factor){span ? VS_FACTOR_SPAN : VS_FACTOR_PICK, (uint32_t)column,
                          (uint32_t)count + span, .constraint = constraint, .values = values});
}

static void product_add_chain(product_builder *builder, vs_factor_role role,
                              const vs_constraint *constraint, const vs_axis *axis, size_t levels) {
  product_add(builder, (vs_factor){role, axis->column, (uint32_t)levels, .constraint = constraint,
                                   .axis = axis});
}

static void product_add_column(product_builder *builder, size_t column,
                               const vs_constraint *constraint) {
  const vs_schema *schema = builder->product->schema;
  const vs_axis *axis = constraint ? constraint->axis : NULL;
  if (schema->columns[column].kind == VS_SET) {
    product_add_set(builder, column, constraint ? constraint->test : NULL);
  } else if (!axis || axis->direction == VS_AXIS_KEYED) {
    product_add_without_positive(builder, column, constraint);
  } else if (axis->direction == VS_AXIS_OTHER) {
    product_add_chain(builder, VS_FACTOR_OTHER, constraint, axis, 1);
  } else if (axis->direction == VS_AXIS_UP) {
    size_t height = 0;
    for (uint32_t node = (uint32_t)constraint->test->low.value.number; node != VS_ABSENT;
         node = schema->columns[column].parent[node])
      height++;
    product_add_chain(builder, VS_FACTOR_UP, constraint, axis, height);
  } else {
    product_add_chain(builder, VS_FACTOR_BOUND, constraint, axis, axis->level_count);
    product_add_chain(builder, VS_FACTOR_BOUND, constraint, axis + 1, axis[1].level_count);
    if (vs_saw_missing(&schema->seen[column]) && !constraint->test->missing)
      product_add_member(builder, column, vs_missing());
  }
}

const vs_factor *vs_product_member(const vs_product *product, size_t column,
                                   const vs_value *value) {
  const vs_factor *low = &product->factors[product->first_factor[column]];
  const vs_factor *end = &product->factors[product->first_factor[column + 1]], *high = end;
  const vs_factor *rest = low < end && end[-1].role == VS_FACTOR_REST ? --high : NULL;
  while (low < high) {
    const vs_factor *middle = low + (high - low) / 2;
    int order = vs_value_compare(&middle->member, value);
    if (!order) return middle;
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  const vs_dictionary *domain = vs_set_domain(&product->space->specific, column);
  return value->type && vs_dictionary_find(domain, value) == VS_ABSENT ? rest : NULL;
}

/* The factor of which a cell outside S asks a level. NULL only in a damaged model. */
static vs_factor *product_locate(const vs_product *product, size_t column, const vs_value *cell,
                                 uint32_t *level) {
  *level = 1;
  if (product->schema->columns[column].kind == VS_SET)
    return (vs_factor *)vs_product_member(product, column, cell);
  for (size_t f = product->first_factor[column]; f < product->first_factor[column + 1]; f++) {
    vs_factor *factor = &product->factors[f];
    double share;
    if (factor->role == VS_FACTOR_BOUND) {
      vs_value located = *cell;
      bool here = vs_locate(product->schema, factor->constraint, &located) == factor->axis;
      *level = here ? vs_axis_level(factor->axis, cell) : 0;
    } else if (vs_factor_is_chain(factor)) {
      *level = (uint32_t)vs_chain_reach(product->schema, factor, cell, &share);
    } else if (factor->role == VS_FACTOR_SPAN && !cell->type) {
      *level = factor->level_count;
    } else {
      size_t values = factor->level_count - (factor->role == VS_FACTOR_SPAN);
      *level = (uint32_t)vs_values_below(factor->values, values, cell) + 1;
    }
    if (*level && *level <= factor->level_count) return factor;
  }
  return NULL;
}

/* Enters one miss as the next of the product's. If it asks of one factor alone, it bars a level. */
static void product_enter(product_builder *builder, const vs_value *row, bool **barred) {
  vs_product *product = builder->product;
  size_t miss = product->miss_count, asked = 0;
  vs_factor *factor = NULL;
  uint32_t level = 0;
  for (size_t c = 0; c < product->schema->width; c++) {
    if (row[c].type == VS_INSIDE) continue;
    factor = product_locate(product, c, &row[c], &level);
    if (!factor) {
      vs_fail_damaged(builder->pool->context);
      return;
    }
    vs_set_bit(factor->asked, miss);
    if (factor->levels) factor->levels[miss] = level;
    asked++;
  }
  if (asked == 1) barred[factor - product->factors][level] = true;
  if (asked == 1 && vs_factor_is_chain(factor))
    vs_clear_bit(factor->asked, miss);
  else
    product->miss_count++;
}

/* The first misses, if any, that ask of one chain alone, and so take no room. */
static size_t product_single_misses(const product_builder *builder) {
  const vs_misses *misses = &builder->product->space->misses;
  size_t count = 0;
  for (; count < VS_MIN(misses->count, builder->taken); count++) {
    vs_miss miss = vs_miss_at(misses, count);
    if (vs_miss_weight(misses, miss) != 1) break;
  }
  size_t on_spans = 0;
  for (size_t i = 0; i < count; i++) {
    const vs_axis *axis =
        misses->by_bit[vs_next_bit(vs_miss_at(misses, i).support, misses->words, 0)];
    on_spans += axis->direction == VS_AXIS_KEYED &&
                builder->product->schema->columns[axis->column].kind != VS_SET;
  }
  return count - on_spans;
}

static bool product_fill(product_builder *builder) {
  vs_product *product = builder->product;
  vs_pool *pool = builder->pool;
  size_t room = builder->taken - product_single_misses(builder) + 1;
  uint64_t bits = 0;
  for (size_t f = 0; f < product->factor_count; f++)
    bits += (uint64_t)room * (product->factors[f].level_count > 1 ? 33 : 1);
  if (bits > PRODUCT_MOST_BITS && builder->taken) return false;
  bool **barred = VS_NEW(pool, bool *, product->factor_count);
  for (size_t f = 0; f < product->factor_count && vs_work(pool->context, 50 + room / 16); f++) {
    vs_factor *factor = &product->factors[f];
    barred[f] = VS_NEW(pool, bool, (size_t)factor->level_count + 1);
    factor->asked = VS_NEW(pool, uint64_t, vs_words(room));
    if (factor->level_count > 1) factor->levels = VS_NEW(pool, uint32_t, room);
  }
  for (size_t i = 0; i < builder->taken && vs_work(pool->context, 20 * product->schema->width); i++)
    product_enter(builder, product_row(builder, i), barred);
  product->words = vs_words(product->miss_count);
  for (size_t f = 0; f < product->factor_count && vs_work(pool->context, 50); f++)
    if (!vs_factor_list_options(pool, product->schema, &product->factors[f], barred[f]))
      return false;
  return vs_ok(pool->context);
}

/* Returns false, without failing, if the product would be too big. */
static bool product_try(vs_pool *pool, vs_space *space, size_t taken, vs_product *product) {
  const vs_schema *schema = space->schema;
  const vs_axes *axes = &space->misses.axes;
  *product = (vs_product){space, schema, .first_factor = VS_NEW(pool, size_t, schema->width + 1)};
  product_builder builder = {pool, product, 0, taken, VS_NEW(pool, vs_value, schema->width)};
  if (!VS_RESERVE(pool, product->factors, builder.capacity, 1)) return false;
  for (size_t c = 0, next = 0; c < schema->width && vs_ok(pool->context); c++) {
    if (!space->specific.exists)
      product_add_column(&builder, c, NULL);
    else if (next < axes->specific.count && axes->constraints[next].test->feature == c)
      product_add_column(&builder, c, &axes->constraints[next++]);
    product->first_factor[c + 1] = product->factor_count;
  }
  return vs_ok(pool->context) && product_fill(&builder);
}

bool vs_product_build(vs_pool *pool, vs_space *space, vs_product *product) {
  vs_pool *own = vs_subpool(pool);
  size_t all = space->specific.exists ? space->misses.count : space->negatives.count;
  for (size_t taken = all; vs_ok(pool->context); taken /= 4) {
    if (product_try(own, space, taken, product)) {
      product->partial = taken < all;
      return true;
    }
    vs_pool_clear(own);
  }
  return false;
}

bool vs_space_is_unbounded(const vs_space *space, size_t column, bool continuous_too) {
  const vs_column *declared = &space->schema->columns[column];
  bool continuous =
      vs_schema_shape(space->schema, column) == VS_SHAPE_INTERVAL && declared->step == 0;
  return (continuous && continuous_too) ||
         (!space->specific.exists && !vs_column_has_domain(declared));
}

const vs_column *vs_space_unbounded_column(const vs_space *space, bool continuous_too) {
  for (size_t c = 0; c < space->schema->width; c++)
    if (vs_space_is_unbounded(space, c, continuous_too)) return &space->schema->columns[c];
  return NULL;
}

bool vs_product_can_list(const vs_product *product, vs_context *context) {
  return !product->partial ||
         vs_fail(context, "this model has too many nearest misses to list its hypotheses; add more "
                          "positive examples, or read the best rule with vs_sql");
}

/* From an option of each factor to the tests of a hypothesis. */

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
  if (sign < 0 ? step <= 0 : step >= scale->last) return (vs_bound){vs_missing(), false};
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

/* Any value but those of a pick's levels, of which the first is missing if an example was. */
static choice_outcome hypothesis_other_value(const vs_factor *factor, vs_test *test) {
  bool missing = factor->level_count && !factor->values->type;
  *test = (vs_test){factor->column, .negated = true, .missing = !missing,
                    .values = factor->values + missing, .count = factor->level_count - missing};
  return CHOSE_TEST;
}

static choice_outcome hypothesis_node(const column_choice *choice, vs_test *test) {
  const vs_factor *factor = choice->factors;
  size_t option = *choice->options;
  if (factor->role == VS_FACTOR_PICK && option == factor->level_count &&
      option + 1 < factor->option_count)
    return hypothesis_other_value(factor, test);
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
