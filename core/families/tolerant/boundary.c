/* S and G: the most specific and the most general hypotheses within the allowance. Unlike an exact
** space, this one need not hold all that lies between them.
**
** S is the minimal closed hypotheses. G is found above each closed hypothesis in turn, by a search
** against the negatives alone: the top of a region that is within the allowance throughout is a
** member if no step up from it is allowed. */
#include "families/tolerant/concept.h"

#define BOUNDARY_EXPORT_BUDGET 2000000000
#define BOUNDARY_EXPORT_MEMBERS 20000

typedef struct {
  vs_listing listing;
  vs_tolerant *model;
  size_t next_specific;
  size_t next_root; /* the closed hypotheses, and then the empty concept if it is one */
  vs_bitmap_index none;
  vs_region_search search;
  uint64_t deadline;
  vs_regions stack;
  vs_level *region, *trial;
  vs_dictionary given; /* the levels of the members of G so far */
} boundary_walk;

static bool boundary_begin(vs_tolerant *model, vs_pool *pool, boundary_walk *walk) {
  *walk = (boundary_walk){.model = model,
                          .deadline = UINT64_MAX,
                          .region = vs_new_levels(pool, model->lattice, 2),
                          .trial = vs_new_levels(pool, model->lattice, 1)};
  if (!vs_tolerant_search(model, pool, &walk->search)) return false;
  walk->search.positives = &walk->none;
  return vs_bitmap_build(pool, &model->distinct, NULL, &walk->none);
}

/* Whether a hypothesis can be made to let a place through as well. */
static bool boundary_can_admit(boundary_walk *walk, const vs_level *levels,
                               const vs_code_axis *axis, vs_place place) {
  vs_copy_levels(walk->search.lattice, walk->trial, levels);
  vs_axis_admit(axis, walk->trial, place);
  vs_region_search_work(&walk->search, 20 * walk->search.lattice->chain_count);
  return vs_tolerant_allows(walk->model, walk->trial);
}

static bool boundary_can_widen(boundary_walk *walk, const vs_level *levels,
                               const vs_code_axis *axis) {
  const vs_code_lattice *lattice = walk->search.lattice;
  bool missing_only = axis->shape == VS_SHAPE_INTERVAL && !vs_axis_has_numbers(axis, levels);
  for (uint32_t i = 0; missing_only && i <= 2 * axis->count; i++) {
    vs_place place;
    if (vs_axis_place_at(axis, i, &place) && boundary_can_admit(walk, levels, axis, place))
      return true;
  }
  for (uint32_t k = axis->chain; !missing_only && k < axis->chain + axis->chains; k++) {
    if (levels[k] == lattice->ceiling[k]) continue;
    uint32_t code = vs_chain_run(&lattice->chains[k], levels[k], levels[k] + 1).from;
    if (boundary_can_admit(walk, levels, axis, (vs_place){VS_AT_CODE, code})) return true;
  }
  return false;
}

/* Whether the top of a region that needs no more cuts is a new member of G. */
static bool boundary_is_member(boundary_walk *walk, vs_level *top) {
  const vs_code_lattice *lattice = walk->search.lattice;
  const vs_code_axis *end = lattice->axes + lattice->width;
  for (const vs_code_axis *axis = lattice->axes; axis < end; axis++) {
    if (axis->nested && axis->span > 1 && vs_axis_run(axis, top).from == axis->span - 1)
      return false; /* "any other" is no condition */
    if (axis->shape == VS_SHAPE_SUBSET && vs_axis_is_shut(axis, top)) return false;
    if (axis->shape != VS_SHAPE_INTERVAL || vs_axis_has_numbers(axis, top)) continue;
    if (!top[axis->chain + VS_MISSING_BIT]) return false;
    vs_axis_set_run(axis, top, (vs_run){axis->span, 0});
  }
  vs_value key = vs_blob(top, lattice->chain_count * sizeof *top);
  if (vs_dictionary_find(&walk->given, &key) != VS_ABSENT) return false;
  for (const vs_code_axis *axis = lattice->axes; axis < end; axis++)
    if (boundary_can_widen(walk, top, axis)) return false;
  vs_dictionary_append(walk->search.pool, &walk->given, &key);
  return vs_ok(walk->search.pool->context);
}

/* Cuts a region whose top spans several nodes of an axis. Returns whether there was one. */
static bool boundary_separate_nodes(boundary_walk *walk) {
  const vs_code_lattice *lattice = walk->search.lattice;
  const vs_level *bottom = walk->region, *top = bottom + lattice->chain_count;
  for (const vs_code_axis *axis = lattice->axes; axis < lattice->axes + lattice->width; axis++) {
    if (!axis->nested) continue;
    vs_run run = vs_axis_run(axis, top);
    if (vs_run_equal(run, vs_axis_enclose(axis, run))) continue;
    size_t k = axis->chain + VS_UPPER_END;
    vs_region_cut(&walk->search, bottom, k, (bottom[k] + top[k]) / 2, &walk->stack);
    return true;
  }
  return false;
}

static bool boundary_take_root(boundary_walk *walk) {
  const vs_tolerant *model = walk->model;
  if (walk->next_root == model->closed.count + vs_tolerant_admits_empty(model)) return false;
  size_t index = walk->next_root++;
  vs_closed_hypothesis root = index < model->closed.count
                                  ? model->closed.list[index]
                                  : (vs_closed_hypothesis){NULL, model->closed.empty_loss};
  walk->search.limit = model->allowance - root.lost;
  return vs_regions_push(&walk->search, &walk->stack, root.levels, model->lattice->ceiling);
}

/* The next member of G, valid until the next call. NULL at the end or the deadline. */
static const vs_level *boundary_next_general(boundary_walk *walk) {
  vs_region_search *search = &walk->search;
  vs_level *top = walk->region + search->lattice->chain_count;
  while (vs_ok(search->pool->context) && search->spent < walk->deadline &&
         (walk->stack.count || boundary_take_root(walk))) {
    vs_regions_pop(search->lattice, &walk->stack, walk->region);
    if (vs_region_narrow(search, walk->region) &&
        !vs_region_branch(search, walk->region, &walk->stack) && !boundary_separate_nodes(walk) &&
        boundary_is_member(walk, top))
      return top;
  }
  return NULL;
}

/* Closed hypotheses are sorted, so all that are below one come before it. */
static bool boundary_is_specific(const vs_tolerant *model, size_t index) {
  const vs_closed_hypothesis *list = model->closed.list;
  for (size_t i = 0; i < index && vs_work(model->pool->context, 10); i++)
    if (vs_levels_within(model->lattice, list[i].levels, list[index].levels)) return false;
  return true;
}

static bool boundary_next_member(vs_listing *listing, vs_pool *pool, vs_member *member) {
  boundary_walk *walk = (boundary_walk *)listing;
  vs_tolerant *model = walk->model;
  bool empty_loss = vs_tolerant_admits_empty(model);
  while (walk->next_specific < (empty_loss ? 1 : model->closed.count)) {
    size_t index = walk->next_specific++;
    if (!empty_loss && !boundary_is_specific(model, index)) continue;
    const vs_level *levels = empty_loss ? model->core : model->closed.list[index].levels;
    *member = (vs_member){'S', vs_levels_predicate(pool, model->lattice, levels, VS_NARROWEST)};
    return vs_ok(pool->context);
  }
  const vs_column *open = vs_tolerant_open_column(model);
  if (open)
    return vs_fail(
        pool->context,
        "G cannot be listed, since the allowance lets every positive be wrong and column "
        "%.100s can take any value; list its values in the declaration, or lower errors=",
        open->name);
  const vs_level *levels = boundary_next_general(walk);
  if (!levels) return false;
  *member = (vs_member){'G', vs_levels_predicate(pool, model->lattice, levels, VS_WIDEST)};
  return vs_ok(pool->context);
}

vs_listing *vs_tolerant_boundary(vs_tolerant *model, vs_pool *pool) {
  if (!model->closed.complete) {
    vs_fail(pool->context, "S and G are not known, as the allowance leaves more than the search "
                           "could list; lower errors=, or see the best rule with vs_rules");
    return NULL;
  }
  boundary_walk *walk = VS_NEW(pool, boundary_walk, 1);
  if (!walk || !boundary_begin(model, pool, walk)) return NULL;
  walk->listing.next = boundary_next_member;
  return &walk->listing;
}

/* Appends to an OR that grows, or brings the deadline forward if it has grown too long. */
static void boundary_append(boundary_walk *walk, vs_predicate *any, size_t *capacity,
                            vs_predicate child) {
  if (any->count == BOUNDARY_EXPORT_MEMBERS)
    walk->deadline = 0;
  else if (VS_RESERVE(walk->search.pool, any->children, *capacity, any->count + 1))
    vs_append(any, child);
}

/* Goes to the next row whose nodes are those of a stored row, or above them. */
static bool boundary_climb(const vs_distinct_rows *distinct, size_t row, uint32_t *codes) {
  for (size_t c = 0; c < distinct->lattice.width; c++) {
    const vs_code_axis *axis = &distinct->lattice.axes[c];
    if (axis->shape != VS_SHAPE_NODE || codes[c] >= axis->count) continue;
    codes[c] = axis->column->parent[codes[c]];
    if (codes[c] != VS_ABSENT) return true;
    codes[c] = vs_distinct_column(distinct, c)[row];
  }
  return false;
}

/* Whether a row is ruled out, and was not met before. */
static bool boundary_is_new_point(boundary_walk *walk, const uint32_t *codes, vs_dictionary *met) {
  const vs_code_lattice *lattice = walk->search.lattice;
  vs_value key = vs_blob(codes, lattice->width * sizeof *codes);
  memset(walk->trial, 0, lattice->chain_count * sizeof *walk->trial);
  for (size_t c = 0; c < lattice->width; c++)
    vs_axis_admit(&lattice->axes[c], walk->trial, (vs_place){VS_AT_CODE, codes[c]});
  return vs_dictionary_find(met, &key) == VS_ABSENT &&
         !vs_tolerant_allows(walk->model, walk->trial) &&
         vs_dictionary_append(walk->search.pool, met, &key) != VS_ABSENT;
}

static vs_predicate boundary_point(boundary_walk *walk, const uint32_t *codes) {
  static const vs_value missing = {.type = VS_MISSING};
  const vs_code_lattice *lattice = walk->search.lattice;
  vs_predicate point = vs_node(walk->search.pool, VS_AND, lattice->width);
  for (size_t c = 0; c < lattice->width; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    const vs_value *value = codes[c] < axis->count ? &axis->values[codes[c]] : &missing;
    vs_append(&point, vs_leaf(vs_test_equal(c, value)));
  }
  return point;
}

/* The sure noes, when the empty concept is in the space. The least hypothesis that covers one must
** cover a negative, so it is that negative, or lies above it in the trees. */
static vs_predicate boundary_excluded_points(boundary_walk *walk) {
  const vs_distinct_rows *distinct = &walk->model->distinct;
  size_t width = distinct->lattice.width, capacity = 0;
  uint32_t *codes = VS_NEW(walk->search.pool, uint32_t, width);
  vs_dictionary met = {0};
  vs_predicate any = {.op = VS_OR};
  for (size_t row = 0; codes && row < distinct->count; row++) {
    for (size_t c = 0; c < width; c++) codes[c] = vs_distinct_column(distinct, c)[row];
    for (bool more = walk->model->weights[0][row]; more;
         more = boundary_climb(distinct, row, codes)) {
      if (!vs_region_search_work(&walk->search, width * (50 + distinct->count / 64)) ||
          walk->search.spent >= walk->deadline)
        return any;
      if (boundary_is_new_point(walk, codes, &met))
        boundary_append(walk, &any, &capacity, boundary_point(walk, codes));
    }
  }
  return any;
}

static vs_predicate boundary_beyond_general(boundary_walk *walk) {
  vs_pool *pool = walk->search.pool;
  vs_predicate any = {.op = VS_OR};
  size_t capacity = 0;
  for (const vs_level *levels; (levels = boundary_next_general(walk));)
    boundary_append(walk, &any, &capacity,
                    vs_levels_predicate(pool, walk->search.lattice, levels, VS_POSSIBLY));
  return vs_not(pool, any);
}

vs_predicate vs_tolerant_excluded(vs_tolerant *model, vs_pool *pool) {
  boundary_walk walk;
  if (!boundary_begin(model, pool, &walk)) return (vs_predicate){.op = VS_OR};
  walk.deadline = BOUNDARY_EXPORT_BUDGET;
  vs_predicate excluded = vs_tolerant_admits_empty(model) ? boundary_excluded_points(&walk)
                                                          : boundary_beyond_general(&walk);
  if (walk.search.spent >= walk.deadline)
    vs_fail(pool->context, "the verdicts of this model are too intricate to write as SQL; export "
                           "the form 'rule', or lower errors=");
  return excluded;
}
