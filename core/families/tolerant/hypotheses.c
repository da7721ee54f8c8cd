/* Lists every hypothesis of a finite space: regions are cut down to single levels, and then each
** interval's ends run over the steps that those levels stand for. */
#include "families/tolerant/concept.h"
#include "families/tolerant/volume.h"

/* Where the listing stands on an interval. */
typedef struct {
  vs_end_positions ends;
  double lower, upper;
  bool missing_only; /* comes before the pairs of ends */
} members_dial;

typedef struct {
  vs_listing listing;
  vs_region_search search;
  const vs_grid *grid;
  vs_regions stack;
  vs_level *region;
  members_dial *dials; /* by column */
  bool started;        /* on the levels in `region` */
} members_walk;

/* Goes to the first pair of ends whose lower one is at least `lower`. */
static bool members_dial_seek(members_dial *dial, double lower) {
  dial->missing_only = false;
  dial->lower = lower;
  dial->upper = VS_MAX(lower, dial->ends.upper[0]);
  return lower <= dial->ends.lower[1] && dial->upper <= dial->ends.upper[1];
}

static void members_dial_reset(members_walk *walk, size_t column) {
  members_dial *dial = &walk->dials[column];
  dial->ends = vs_grid_ends(walk->grid, column, walk->region);
  members_dial_seek(dial, dial->ends.lower[0]);
  dial->missing_only = vs_region_has_missing_only(walk->search.lattice, column, walk->region);
}

static bool members_dial_advance(members_dial *dial) {
  if (dial->missing_only) return members_dial_seek(dial, dial->ends.lower[0]);
  return ++dial->upper <= dial->ends.upper[1] || members_dial_seek(dial, dial->lower + 1);
}

static bool members_turn_dials(members_walk *walk) {
  for (size_t c = 0; c < walk->search.lattice->width; c++) {
    if (walk->search.lattice->axes[c].shape != VS_SHAPE_INTERVAL) continue;
    if (members_dial_advance(&walk->dials[c])) return true;
    members_dial_reset(walk, c);
  }
  return false;
}

static bool members_next_levels(members_walk *walk) {
  vs_region_search *search = &walk->search;
  const vs_code_lattice *lattice = search->lattice;
  vs_level *region = walk->region, *top = region + lattice->chain_count;
  while (walk->stack.count && vs_ok(search->pool->context)) {
    if (!vs_regions_fit(lattice, walk->stack.count))
      return vs_fail(search->pool->context,
                     "the sets of this model have too many values to list its hypotheses; read "
                     "the best rule with vs_sql");
    vs_regions_pop(lattice, &walk->stack, region);
    if (!vs_region_narrow(search, region) || vs_region_volume(walk->grid, region).high == 0 ||
        vs_region_branch(search, region, &walk->stack))
      continue;
    size_t k = 0;
    while (k < lattice->chain_count && region[k] == top[k]) k++;
    if (k < lattice->chain_count) {
      vs_region_cut(search, region, k, (region[k] + top[k]) / 2, &walk->stack);
      continue;
    }
    for (size_t c = 0; c < lattice->width; c++)
      if (lattice->axes[c].shape == VS_SHAPE_INTERVAL) members_dial_reset(walk, c);
    return true;
  }
  return false;
}

static vs_test members_interval_test(const members_walk *walk, uint32_t column) {
  const vs_code_axis *axis = &walk->search.lattice->axes[column];
  const members_dial *dial = &walk->dials[column];
  vs_test test = {.feature = column, .missing = walk->region[axis->chain + VS_MISSING_BIT]};
  if (dial->missing_only) return test;
  if (dial->lower > 0) test.low.value = vs_column_at_step(axis->column, dial->lower);
  if (dial->upper < vs_column_steps(axis->column, &axis->column->high))
    test.high.value = vs_column_at_step(axis->column, dial->upper);
  test.is_interval = test.low.value.type || test.high.value.type;
  test.negated = !test.is_interval;
  return test;
}

static bool members_next_hypothesis(vs_listing *listing, vs_pool *pool, vs_member *member) {
  members_walk *walk = (members_walk *)listing;
  const vs_code_lattice *lattice = walk->search.lattice;
  walk->started = (walk->started && members_turn_dials(walk)) || members_next_levels(walk);
  if (!walk->started) return false;
  *member = (vs_member){.hypothesis = vs_node(pool, VS_AND, lattice->width)};
  for (uint32_t c = 0; c < lattice->width; c++) {
    vs_test test = lattice->axes[c].shape == VS_SHAPE_INTERVAL
                       ? members_interval_test(walk, c)
                       : vs_axis_test(pool, lattice, c, walk->region, VS_NARROWEST);
    if (!vs_axis_test_is_idle(&lattice->axes[c], &test))
      vs_append(&member->hypothesis, vs_leaf(test));
  }
  return vs_ok(pool->context);
}

vs_listing *vs_tolerant_hypotheses(vs_tolerant *model, vs_pool *pool) {
  const vs_column *endless = vs_tolerant_endless_column(model);
  if (endless) {
    vs_fail(pool->context,
            "the space is infinite because of column %.100s; declare its values, or a range with a "
            "step",
            endless->name);
    return NULL;
  }
  members_walk *walk = VS_NEW(pool, members_walk, 1);
  if (!walk || !vs_tolerant_search(model, pool, &walk->search)) return NULL;
  walk->listing.next = members_next_hypothesis;
  walk->grid = vs_grid_new(pool, model->lattice);
  walk->region = vs_new_levels(pool, model->lattice, 2);
  walk->dials = VS_NEW(pool, members_dial, model->lattice->width);
  vs_regions_push(&walk->search, &walk->stack, NULL, model->lattice->ceiling);
  return vs_ok(pool->context) ? &walk->listing : NULL;
}
