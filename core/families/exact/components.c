#include "families/exact/components.h"

/* All parts share the first of each pair; one that comes after it is spent gets the second. */
#define EXACT_BUDGET 250000000
#define EXACT_LEAST_BUDGET 2000000
#define ESTIMATE_BUDGET 400000000
#define ESTIMATE_LEAST_BUDGET 20000000

static size_t components_root(size_t *parents, size_t f) {
  while (parents[f] != f) f = parents[f] = parents[parents[f]];
  return f;
}

/* Joins the factors that share a miss. Gives each a parent, or SIZE_MAX if none asks of it. */
static size_t *components_connect(const vs_product *product, vs_pool *scratch,
                                  size_t **first_asked) {
  size_t *parents = VS_NEW(scratch, size_t, product->factor_count);
  size_t *first = *first_asked = VS_NEW(scratch, size_t, product->miss_count);
  if (!parents || !first) return NULL;
  memset(first, 0xff, product->miss_count * sizeof *first);
  for (size_t f = 0; f < product->factor_count; f++) {
    const uint64_t *asked = product->factors[f].asked;
    if (!vs_work(scratch->context, 64 * product->words)) return NULL;
    parents[f] = vs_next_bit(asked, product->words, 0) == SIZE_MAX ? SIZE_MAX : f;
    VS_EACH_BIT(miss, asked, product->words) {
      if (first[miss] == SIZE_MAX) first[miss] = f;
      parents[components_root(parents, f)] = components_root(parents, first[miss]);
    }
  }
  return parents;
}

/* Copies a factor into its part, with the misses numbered afresh. */
static void components_adopt(vs_components *components, size_t f, const size_t *renumbered) {
  const vs_factor *from = &components->product.factors[f];
  vs_counted_factor *entry = &components->entries[f];
  vs_component *component = &entry->part->component;
  if (!component->factors) {
    component->words = vs_words(component->miss_count);
    component->factors = VS_NEW(components->pool, vs_factor, component->factor_count);
    entry->part->entries = VS_NEW(components->pool, vs_counted_factor *, component->factor_count);
    entry->part->weights = VS_NEW(components->pool, double *, component->factor_count);
  }
  vs_factor to = *from;
  to.asked = VS_NEW(components->pool, uint64_t, component->words);
  if (from->levels) to.levels = VS_NEW(components->pool, uint32_t, component->miss_count);
  double *weights = VS_NEW(components->pool, double, from->option_count);
  if (!vs_work(components->pool->context, 64 * components->product.words)) return;
  VS_EACH_BIT(miss, from->asked, components->product.words) {
    vs_set_bit(to.asked, renumbered[miss]);
    if (from->levels) to.levels[renumbered[miss]] = from->levels[miss];
  }
  for (size_t j = 0; j < from->option_count; j++) weights[j] = from->options[j].weight;
  component->factors[entry->index] = to;
  entry->part->entries[entry->index] = entry;
  entry->part->weights[entry->index] = weights;
}

static bool components_split(vs_components *components, vs_pool *scratch) {
  const vs_product *product = &components->product;
  size_t *misses, *parents = components_connect(product, scratch, &misses);
  if (!parents) return false;
  size_t roots = 0;
  for (size_t f = 0; f < product->factor_count; f++) roots += parents[f] == f;
  components->parts = VS_NEW(components->pool, vs_counted_component, roots);
  if (!components->parts) return false;
  for (size_t f = 0; f < product->factor_count; f++)
    if (parents[f] == f) components->entries[f].part = &components->parts[components->part_count++];
  for (size_t f = 0; f < product->factor_count; f++) {
    if (parents[f] == SIZE_MAX) continue;
    components->entries[f].part = components->entries[components_root(parents, f)].part;
    components->entries[f].index = components->entries[f].part->component.factor_count++;
  }
  for (size_t miss = 0; miss < product->miss_count; miss++)
    misses[miss] = components->entries[misses[miss]].part->component.miss_count++;
  for (size_t f = 0; f < product->factor_count && vs_ok(scratch->context); f++)
    if (components->entries[f].part) components_adopt(components, f, misses);
  return vs_ok(scratch->context);
}

static bool components_build(vs_components *components, vs_space *space) {
  vs_product *product = &components->product;
  if (!vs_product_build(components->pool, space, product)) return false;
  components->entries = VS_NEW(components->pool, vs_counted_factor, product->factor_count);
  for (size_t f = 0; f < product->factor_count && vs_ok(components->pool->context); f++) {
    const vs_factor *factor = &product->factors[f];
    double *tail = components->entries[f].tail =
        VS_NEW(components->pool, double, factor->option_count + 1);
    for (size_t j = factor->option_count; tail && j--;)
      tail[j] = tail[j + 1] + factor->options[j].weight;
  }
  vs_pool scratch = vs_pool_for(components->pool->context);
  bool done = vs_ok(scratch.context) && components_split(components, &scratch);
  vs_pool_clear(&scratch);
  return done;
}

/* With no positive, a set can be empty. All choices for some columns that have one are consistent,
** and are the same empty concept. NULL stands for all the columns. */
static vs_wide components_empty_members(const vs_components *components, const size_t *columns,
                                        size_t count) {
  const vs_product *product = &components->product;
  vs_wide empty = vs_wide_of(0), others = vs_wide_of(1);
  for (size_t i = 0; i < count && !product->space->specific.exists; i++) {
    size_t c = columns ? columns[i] : i;
    vs_wide all = vs_wide_of(1);
    for (size_t f = product->first_factor[c]; f < product->first_factor[c + 1]; f++)
      all = vs_wide_times(all, components->entries[f].tail[0]);
    bool set = product->schema->columns[c].kind == VS_SET;
    empty = vs_wide_add(vs_wide_multiply(empty, all), vs_wide_times(others, set));
    others = vs_wide_multiply(others, vs_wide_subtract(all, vs_wide_of(set)));
  }
  return empty;
}

static bool components_count(vs_components *components) {
  vs_context *context = components->pool->context;
  int64_t exact_left = EXACT_BUDGET, estimate_left = ESTIMATE_BUDGET;
  vs_wide total = vs_wide_of(1);
  for (size_t p = 0; p < components->part_count && vs_ok(context); p++) {
    vs_counted_component *part = &components->parts[p];
    int64_t given = VS_MAX(exact_left, EXACT_LEAST_BUDGET), left = given;
    vs_wide count = vs_count_exactly(context, &part->component, part->weights, &left);
    exact_left -= given - left;
    if (left < 0 && vs_ok(context)) {
      count = vs_count_roughly(components->pool, &part->component,
                               VS_MAX(estimate_left, ESTIMATE_LEAST_BUDGET), NULL);
      estimate_left /= 2;
      components->estimated = true;
    }
    part->total = count;
    part->estimated = left < 0;
    total = vs_wide_multiply(total, count);
  }
  for (size_t f = 0; f < components->product.factor_count; f++)
    if (!components->entries[f].part) total = vs_wide_times(total, components->entries[f].tail[0]);
  vs_wide rest = vs_wide_subtract(
      total, components_empty_members(components, NULL, components->product.schema->width));
  components->total = rest.high > 0 ? rest : vs_wide_of(0);
  components->not_empty = rest.high > 0 ? vs_wide_ratio(rest, total) : 0;
  components->counted = vs_ok(context);
  return components->counted;
}

vs_components *vs_components_of(vs_space *space, bool counted) {
  if (!space->components) {
    vs_components *components = VS_NEW(space->pool, vs_components, 1);
    if (!components) return NULL;
    components->pool = vs_subpool(space->pool);
    if (!components->pool) return NULL;
    if (components_build(components, space))
      space->components = components;
    else
      vs_pool_clear(components->pool);
  }
  if (!space->components || !counted || space->components->counted) return space->components;
  space->components->estimated = false;
  return components_count(space->components) ? space->components : NULL;
}

vs_size vs_exact_size(void *learnt) {
  const vs_components *components =
      vs_space_unbounded_column(learnt, true) ? NULL : vs_components_of(learnt, false);
  if (!components || components->product.partial || !vs_components_of(learnt, true))
    return (vs_size){VS_SIZE_UNDEFINED};
  if (components->estimated) {
    bool under_one = vs_wide_ratio(components->total, vs_wide_of(1)) < 1;
    return vs_size_of(under_one ? vs_wide_of(1) : components->total, false);
  }
  /* Weights are doubles, so a range with more intervals than one holds is only nearly right. */
  bool exact = true;
  for (size_t f = 0; f < components->product.factor_count; f++)
    exact &= components->entries[f].tail[0] <= VS_EXACT_BELOW;
  return vs_size_of(components->total, exact);
}

static vs_size components_group_size(vs_space *space, const vs_column_group *group) {
  for (size_t i = 0; i < group->count; i++)
    if (vs_space_is_unbounded(space, group->columns[i], true)) return (vs_size){VS_SIZE_UNDEFINED};
  const vs_components *components = space->components;
  const size_t *first = components->product.first_factor;
  vs_wide total = vs_wide_of(1);
  bool exact = true;
  for (size_t i = 0; i < group->count; i++)
    for (size_t f = first[group->columns[i]]; f < first[group->columns[i] + 1]; f++) {
      const vs_counted_factor *entry = &components->entries[f];
      if (entry->part && !vs_components_of(space, true)) return (vs_size){VS_SIZE_UNDEFINED};
      exact &= entry->tail[0] <= VS_EXACT_BELOW && !(entry->part && entry->part->estimated);
      if (!entry->part) total = vs_wide_times(total, entry->tail[0]);
      if (entry->part && !entry->index) total = vs_wide_multiply(total, entry->part->total);
    }
  total =
      vs_wide_subtract(total, components_empty_members(components, group->columns, group->count));
  bool under_one = !(total.high > 0) || vs_wide_ratio(total, vs_wide_of(1)) < 1;
  return vs_size_of(under_one ? vs_wide_of(!exact) : total, exact);
}

/* A column has several factors, which may be in several components. */
vs_column_group *vs_exact_column_groups(void *learnt, vs_pool *pool, size_t *count) {
  const vs_components *components = vs_components_of(learnt, false);
  if (!components || components->product.partial) return NULL;
  size_t width = components->product.schema->width;
  size_t *parents = VS_NEW(pool, size_t, width), *columns = VS_NEW(pool, size_t, width);
  vs_column_group *groups = VS_NEW(pool, vs_column_group, width);
  if (!vs_ok(pool->context)) return NULL;
  for (size_t c = 0; c < width; c++) parents[c] = c;
  for (size_t f = 0; f < components->product.factor_count; f++) {
    const vs_counted_component *part = components->entries[f].part;
    if (!part) continue;
    size_t own = components_root(parents, components->product.factors[f].column);
    size_t other = components_root(parents, part->component.factors->column);
    parents[VS_MAX(own, other)] = VS_MIN(own, other);
  }
  *count = 0;
  for (size_t first = 0; first < width && vs_work(pool->context, 5 * width); first++) {
    if (parents[first] != first) continue;
    vs_column_group *group = &groups[(*count)++];
    group->columns = columns;
    for (size_t c = first; c < width; c++)
      if (components_root(parents, c) == first) columns[group->count++] = c;
    columns += group->count;
    group->size = components_group_size(learnt, group);
  }
  return vs_ok(pool->context) ? groups : NULL;
}

void vs_need_weights(const vs_schema *schema, const vs_need *need, double *weights) {
  const vs_factor *factor = need->factor;
  if (!vs_factor_is_chain(factor)) {
    vs_factor_covering(schema, factor, need->value, weights);
    return;
  }
  for (size_t j = 0; j < factor->option_count; j++)
    weights[j] = factor->options[j].weight * (j == need->option ? need->share : j > need->option);
}

vs_wide vs_count_meeting(vs_context *context, const vs_schema *schema, vs_counted_component *part,
                         const vs_need *needs, size_t count, int64_t *budget) {
  for (size_t i = 0; i < count; i++)
    vs_need_weights(schema, &needs[i], part->weights[needs[i].entry->index]);
  vs_wide covering = vs_count_exactly(context, &part->component, part->weights, budget);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < needs[i].factor->option_count; j++)
      part->weights[needs[i].entry->index][j] = needs[i].factor->options[j].weight;
  return covering;
}
