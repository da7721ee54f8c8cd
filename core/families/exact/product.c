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
static void product_add_unanchored(product_builder *builder, size_t column,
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
    product_add_unanchored(builder, column, constraint);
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

const vs_column *vs_space_unbounded_column(const vs_space *space, bool continuous_too) {
  for (size_t c = 0; c < space->schema->width; c++) {
    const vs_column *column = &space->schema->columns[c];
    bool continuous = vs_schema_shape(space->schema, c) == VS_SHAPE_INTERVAL && column->step == 0;
    if ((continuous && continuous_too) ||
        (!space->specific.exists && !vs_column_has_domain(column)))
      return column;
  }
  return NULL;
}

bool vs_product_can_list(const vs_product *product, vs_context *context) {
  const vs_column *unbounded = vs_space_unbounded_column(product->space, false);
  if (unbounded)
    return vs_fail(
        context,
        "there is no positive example yet, and column %.100s has no declared values to "
        "start from; add a positive, or declare them, as in category(a, b) or range(0, 9)",
        unbounded->name);
  return !product->partial ||
         vs_fail(context, "this model has too many nearest misses to list its hypotheses; add more "
                          "positive examples, or read the best rule with vs_sql");
}
