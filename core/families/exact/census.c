#include "families/exact/census.h"

/* All parts share the first of each pair; one that comes after it is spent gets the second. */
#define EXACT_BUDGET 250000000
#define EXACT_LEAST_BUDGET 2000000
#define ESTIMATE_BUDGET 400000000
#define ESTIMATE_LEAST_BUDGET 20000000

static size_t census_root(size_t *parents, size_t f) {
  while (parents[f] != f) f = parents[f] = parents[parents[f]];
  return f;
}

/* Joins the factors that share a miss. Gives each a parent, or SIZE_MAX if none asks of it. */
static size_t *census_connect(const vs_product *product, vs_pool *scratch, size_t **first_asked) {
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
      parents[census_root(parents, f)] = census_root(parents, first[miss]);
    }
  }
  return parents;
}

/* Copies a factor into its part, with the misses numbered afresh. */
static void census_adopt(vs_census *census, size_t f, const size_t *renumbered) {
  const vs_factor *from = &census->product.factors[f];
  vs_census_entry *entry = &census->entries[f];
  vs_component *component = &entry->part->component;
  if (!component->factors) {
    component->words = vs_words(component->miss_count);
    component->factors = VS_NEW(census->pool, vs_factor, component->factor_count);
    entry->part->entries = VS_NEW(census->pool, vs_census_entry *, component->factor_count);
    entry->part->weights = VS_NEW(census->pool, double *, component->factor_count);
  }
  vs_factor to = *from;
  to.asked = VS_NEW(census->pool, uint64_t, component->words);
  if (from->levels) to.levels = VS_NEW(census->pool, uint32_t, component->miss_count);
  double *weights = VS_NEW(census->pool, double, from->option_count);
  if (!vs_work(census->pool->context, 64 * census->product.words)) return;
  VS_EACH_BIT(miss, from->asked, census->product.words) {
    vs_set_bit(to.asked, renumbered[miss]);
    if (from->levels) to.levels[renumbered[miss]] = from->levels[miss];
  }
  for (size_t j = 0; j < from->option_count; j++) weights[j] = from->options[j].weight;
  component->factors[entry->index] = to;
  entry->part->entries[entry->index] = entry;
  entry->part->weights[entry->index] = weights;
}

static bool census_split(vs_census *census, vs_pool *scratch) {
  const vs_product *product = &census->product;
  size_t *misses, *parents = census_connect(product, scratch, &misses);
  if (!parents) return false;
  size_t roots = 0;
  for (size_t f = 0; f < product->factor_count; f++) roots += parents[f] == f;
  census->parts = VS_NEW(census->pool, vs_census_part, roots);
  if (!census->parts) return false;
  for (size_t f = 0; f < product->factor_count; f++)
    if (parents[f] == f) census->entries[f].part = &census->parts[census->part_count++];
  for (size_t f = 0; f < product->factor_count; f++) {
    if (parents[f] == SIZE_MAX) continue;
    census->entries[f].part = census->entries[census_root(parents, f)].part;
    census->entries[f].index = census->entries[f].part->component.factor_count++;
  }
  for (size_t miss = 0; miss < product->miss_count; miss++)
    misses[miss] = census->entries[misses[miss]].part->component.miss_count++;
  for (size_t f = 0; f < product->factor_count && vs_ok(scratch->context); f++)
    if (census->entries[f].part) census_adopt(census, f, misses);
  return vs_ok(scratch->context);
}

static bool census_build(vs_census *census, vs_space *space) {
  vs_product *product = &census->product;
  if (!vs_product_build(census->pool, space, product)) return false;
  census->entries = VS_NEW(census->pool, vs_census_entry, product->factor_count);
  for (size_t f = 0; f < product->factor_count && vs_ok(census->pool->context); f++) {
    const vs_factor *factor = &product->factors[f];
    double *tail = census->entries[f].tail = VS_NEW(census->pool, double, factor->option_count + 1);
    for (size_t j = factor->option_count; tail && j--;)
      tail[j] = tail[j + 1] + factor->options[j].weight;
  }
  vs_pool scratch = vs_pool_for(census->pool->context);
  bool done = vs_ok(scratch.context) && census_split(census, &scratch);
  vs_pool_clear(&scratch);
  return done;
}

/* With no positive, a set can be empty. All members of the product that have one are consistent,
** and are the same empty concept. */
static long double census_empty_members(const vs_census *census) {
  const vs_product *product = &census->product;
  long double empty = 0, others = 1;
  for (size_t c = 0; c < product->schema->width && !product->space->specific.exists; c++) {
    long double all = 1;
    for (size_t f = product->first_factor[c]; f < product->first_factor[c + 1]; f++)
      all *= census->entries[f].tail[0];
    bool set = product->schema->columns[c].kind == VS_SET;
    empty = empty * all + (set ? others : 0);
    others *= all - set;
  }
  return empty;
}

static bool census_count(vs_census *census) {
  vs_context *context = census->pool->context;
  int64_t exact_left = EXACT_BUDGET, estimate_left = ESTIMATE_BUDGET;
  long double total = 1;
  for (size_t p = 0; p < census->part_count && vs_ok(context); p++) {
    vs_census_part *part = &census->parts[p];
    int64_t given = VS_MAX(exact_left, EXACT_LEAST_BUDGET), left = given;
    long double count = vs_count_exactly(context, &part->component, part->weights, &left);
    exact_left -= given - left;
    if (count < 0 && vs_ok(context)) {
      count = vs_count_roughly(census->pool, &part->component,
                               VS_MAX(estimate_left, ESTIMATE_LEAST_BUDGET), NULL);
      estimate_left /= 2;
      census->estimated = true;
    }
    total *= count;
  }
  for (size_t f = 0; f < census->product.factor_count; f++)
    if (!census->entries[f].part) total *= census->entries[f].tail[0];
  long double empty = census_empty_members(census);
  census->total = total > empty ? total - empty : isinf(total) ? total : 0;
  census->not_empty = empty > 0 && !isinf(total) ? (double)(census->total / total) : 1;
  census->counted = vs_ok(context);
  return census->counted;
}

vs_census *vs_census_of(vs_space *space, bool counted) {
  if (!space->census) {
    vs_census *census = VS_NEW(space->pool, vs_census, 1);
    if (!census || !(census->pool = vs_subpool(space->pool))) return NULL;
    if (census_build(census, space))
      space->census = census;
    else
      vs_pool_clear(census->pool);
  }
  if (!space->census || !counted || space->census->counted) return space->census;
  space->census->estimated = false;
  return census_count(space->census) ? space->census : NULL;
}

vs_size vs_exact_size(void *learnt) {
  const vs_census *census =
      vs_space_unbounded_column(learnt, true) ? NULL : vs_census_of(learnt, false);
  if (!census || census->product.partial || !vs_census_of(learnt, true))
    return (vs_size){VS_SIZE_UNDEFINED, 0};
  if (census->estimated) return (vs_size){VS_SIZE_ESTIMATED, VS_MAX(census->total, 1)};
  /* Weights are doubles, so a range with more intervals than one holds is only nearly right. */
  for (size_t f = 0; f < census->product.factor_count; f++)
    if (census->entries[f].tail[0] > VS_EXACT_BELOW)
      return (vs_size){VS_SIZE_ESTIMATED, census->total};
  return (vs_size){VS_SIZE_EXACT, census->total};
}
