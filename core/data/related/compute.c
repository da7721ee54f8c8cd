#include "data/related/compute.h"

#include "base/bitset.h"
#include "data/related/join.h"

typedef struct {
  const vs_related *related;
  const vs_example_column *origin;
  vs_selector selector;
  vs_joined_column measure;
  bool same_selection, same_totals; /* as the feature before it */
} compute_feature;

/* The features of one path. Many examples may share a parent that has many children, so from the
** second time that a group is entered the values are remembered. */
typedef struct {
  vs_join join;
  size_t first, count;
  uint64_t *entered; /* a bit for each group */
  vs_dictionary entrances;
  vs_value *remembered; /* by entrance, then feature */
  size_t capacity;
} compute_path;

struct vs_related_plan {
  vs_pool *pool;
  compute_feature *features;
  compute_path *paths;
  size_t path_count;
  vs_tuples reached, selected;
};

/* Fewer rows than this are aggregated again sooner than they are looked up. */
#define COMPUTE_FEWEST_REMEMBERED 16

static bool compute_same_selection(const vs_selector *a, const vs_selector *b) {
  return a->filter.numbers == b->filter.numbers && a->filter.place == b->filter.place &&
         a->low == b->low && a->high == b->high && a->window == b->window &&
         a->negated == b->negated && a->missing == b->missing;
}

static void compute_plan_feature(const compute_path *path, compute_feature *feature) {
  const vs_join *join = &path->join;
  const vs_related *related = feature->related;
  if (related->aggregate == VS_VALUE) {
    vs_related_table *table = join->steps[join->first].table;
    const char *name = related->measure.column->column.name;
    feature->origin = &table->rows.columns[vs_database_field(join->database, table, name, false)];
    return;
  }
  feature->selector = vs_join_selector(join, related);
  feature->measure = vs_join_column(join, related->measure);
  feature->same_selection =
      path->count && compute_same_selection(&feature->selector, &feature[-1].selector);
  feature->same_totals = feature->same_selection &&
                         feature->measure.numbers == feature[-1].measure.numbers &&
                         feature->measure.place == feature[-1].measure.place;
}

vs_related_plan *vs_related_plan_new(vs_pool *pool, vs_database *database,
                                     const vs_column *features, size_t count) {
  vs_related_plan *plan = VS_NEW(pool, vs_related_plan, 1);
  if (!plan) return NULL;
  *plan = (vs_related_plan){
      pool,  VS_NEW(pool, compute_feature, count), VS_NEW(pool, compute_path, count), 0, {pool},
      {pool}};
  compute_path *path = NULL;
  for (size_t f = 0; f < count && vs_ok(pool->context); f++) {
    const vs_related *related = plan->features[f].related = features[f].derivation->related;
    if (!path || related->path != path->join.path) {
      path = &plan->paths[plan->path_count++];
      if (!vs_join_open(database, related->path, &path->join)) return NULL;
      path->first = f;
      size_t groups = path->join.steps[path->join.first].index->groups.count;
      path->entered = VS_NEW(pool, uint64_t, vs_words(groups));
    }
    compute_plan_feature(path, &plan->features[f]);
    path->count++;
  }
  return vs_ok(pool->context) ? plan : NULL;
}

const vs_example_column *vs_related_origin(const vs_related_plan *plan, size_t nth) {
  return plan->features[nth].origin;
}

static bool compute_afresh(vs_related_plan *plan, const compute_path *path, vs_entrance entrance,
                           vs_value *values) {
  const vs_join *join = &path->join;
  const vs_tuples *reached = &plan->reached, *tuples = reached;
  vs_totals totals = {0};
  plan->reached.size = 0;
  if (!vs_join_reach(join, entrance, &plan->reached)) return false;
  for (size_t f = 0; f < path->count; f++) {
    const compute_feature *feature = &plan->features[path->first + f];
    if (feature->origin) {
      values[f] = reached->size
                      ? vs_cell_value(feature->origin, feature->origin->cells[*reached->rows])
                      : vs_missing();
      continue;
    }
    if (!feature->same_selection) {
      bool selects = feature->related->filter.column || feature->related->days;
      tuples = selects ? &plan->selected : reached;
      plan->selected.size = 0;
      if (selects && !vs_join_select(join, &feature->selector, entrance.as_of, reached->rows,
                                     reached->size, &plan->selected))
        return false;
    }
    if (!feature->same_totals)
      totals = vs_join_total(join, feature->measure, tuples->rows, tuples->size);
    double value = vs_aggregate_of(feature->related, &totals);
    values[f] = isnan(value) ? vs_missing() : vs_real(value);
  }
  return vs_work(plan->pool->context, path->count * (20 + reached->size));
}

static bool compute_along(vs_related_plan *plan, compute_path *path, const vs_value *example,
                          vs_value *values) {
  vs_entrance entrance = vs_join_enter(&path->join, example);
  if (entrance.group == VS_ABSENT || !vs_bit(path->entered, entrance.group)) {
    if (!compute_afresh(plan, path, entrance, values)) return false;
    if (plan->reached.size >= COMPUTE_FEWEST_REMEMBERED) vs_set_bit(path->entered, entrance.group);
    return true;
  }
  size_t known = path->entrances.count;
  size_t number = vs_entrance_number(plan->pool, &path->entrances, entrance);
  if (number == VS_ABSENT ||
      !VS_RESERVE(plan->pool, path->remembered, path->capacity, (number + 1) * path->count))
    return false;
  vs_value *remembered = path->remembered + number * path->count;
  if (number == known && !compute_afresh(plan, path, entrance, remembered)) return false;
  memcpy(values, remembered, path->count * sizeof *values);
  return true;
}

bool vs_related_compute(vs_related_plan *plan, const vs_value *example, vs_value *values) {
  for (size_t p = 0; p < plan->path_count && vs_work(plan->pool->context, 50); p++)
    compute_along(plan, &plan->paths[p], example, values + plan->paths[p].first);
  return vs_ok(plan->pool->context);
}
