/* Verdicts. Two conjunctions, worked out once, decide most rows. The rest are joined with the
** anchors and weighed against the few negatives that lie between those two. */
#include "families/tolerant/concept.h"
#include "language/matcher.h"

enum { JUDGE_SURE, JUDGE_POSSIBLE };

struct vs_tolerant_judge {
  vs_predicate bounds[2];
  vs_matcher *matchers[2]; /* NULL where the bound is false */
  vs_level *reach;         /* no hypothesis within the allowance exceeds it */
  vs_sieve negatives;      /* those within reach, but outside the core */
  int64_t allowance;       /* less the negatives in the core */
  /* A binary tree over the anchors, in preorder. Each node is the meet of those below it, so one
  ** that leaves no room speaks for all of them. */
  vs_anchor *tree;
  const vs_anchor *roomiest;
  vs_level *row, *joined;
  uint64_t *covered;
};

/* Builds the subtree at `node` over `count` anchors, which has 2 * count - 1 nodes. */
static void judge_plant(vs_tolerant *model, vs_anchor *node, const vs_anchor *anchors,
                        size_t count) {
  if (count == 1) {
    *node = *anchors;
    return;
  }
  vs_anchor *left = node + 1, *right = node + 2 * (count / 2);
  judge_plant(model, left, anchors, count / 2);
  judge_plant(model, right, anchors + count / 2, count - count / 2);
  node->levels = vs_new_levels(model->pool, model->lattice, 1);
  if (!vs_work(model->pool->context, model->lattice->chain_count)) return;
  node->lost = VS_MIN(left->lost, right->lost);
  for (size_t k = 0; k < model->lattice->chain_count; k++)
    node->levels[k] = VS_MIN(left->levels[k], right->levels[k]);
}

/* Finds the reach, and the weights of the negatives that are left to matter. */
static void judge_focus(vs_tolerant *model, vs_tolerant_judge *judge, vs_pool *scratch,
                        int64_t *weights) {
  const vs_code_lattice *lattice = model->lattice;
  vs_sieve none, negatives;
  vs_region_search search;
  vs_regions regions = {0};
  if (!vs_sieve_build(scratch, &model->ledger, NULL, &none) ||
      !vs_sieve_build(scratch, &model->ledger, model->weights[0], &negatives) ||
      !vs_region_search_begin(scratch, &none, &negatives, &search))
    return;
  vs_level *region = vs_regions_push(&search, &regions, model->core, lattice->ceiling);
  if (!region) return;
  bool bounded = !vs_levels_are_empty(lattice, model->core);
  search.limit = model->allowance - (bounded ? judge->tree->lost : 0);
  bounded = bounded && vs_region_narrow(&search, region);
  vs_copy_levels(lattice, judge->reach, bounded ? region + lattice->chain_count : lattice->ceiling);
  vs_sieve_cover(&negatives, judge->reach, SIZE_MAX, search.near);
  judge->allowance =
      model->allowance - vs_sieve_cover(&negatives, model->core, SIZE_MAX, search.covered);
  vs_bits_and_not(search.near, search.near, search.covered, negatives.words);
  VS_EACH_BIT(i, search.near, negatives.words) weights[negatives.rows[i]] = negatives.weights[i];
}

static void judge_compile_bounds(vs_tolerant *model, vs_tolerant_judge *judge) {
  vs_pool *pool = model->pool;
  const vs_code_lattice *lattice = model->lattice;
  judge->bounds[JUDGE_SURE] = vs_levels_predicate(pool, lattice, model->core, VS_SURELY);
  judge->bounds[JUDGE_POSSIBLE] = vs_levels_predicate(pool, lattice, judge->reach, VS_POSSIBLY);
  for (size_t i = 0; i < VS_COUNT(judge->bounds) && vs_ok(pool->context); i++)
    if (judge->bounds[i].op == VS_AND)
      judge->matchers[i] = vs_matcher_new(pool, &judge->bounds[i], 1, lattice->width);
}

static vs_tolerant_judge *judge_new(vs_tolerant *model) {
  vs_pool *pool = model->pool, scratch = vs_pool_for(pool->context);
  const vs_anchors *anchors = &model->anchors;
  vs_tolerant_judge *judge = VS_NEW(pool, vs_tolerant_judge, 1);
  if (!judge) return NULL;
  *judge = (vs_tolerant_judge){.reach = vs_new_levels(pool, model->lattice, 1),
                               .tree = VS_NEW(pool, vs_anchor, 2 * anchors->count),
                               .roomiest = anchors->list,
                               .row = vs_new_levels(pool, model->lattice, 1),
                               .joined = vs_new_levels(pool, model->lattice, 1)};
  int64_t *weights = VS_NEW(&scratch, int64_t, model->ledger.count);
  for (size_t i = 0; i < anchors->count; i++)
    if (anchors->list[i].lost < judge->roomiest->lost) judge->roomiest = &anchors->list[i];
  if (vs_ok(pool->context) && anchors->count)
    judge_plant(model, judge->tree, anchors->list, anchors->count);
  if (vs_ok(pool->context)) judge_focus(model, judge, &scratch, weights);
  if (vs_ok(pool->context)) vs_sieve_build(pool, &model->ledger, weights, &judge->negatives);
  vs_pool_clear(&scratch);
  judge->covered = VS_NEW(pool, uint64_t, judge->negatives.words);
  if (vs_ok(pool->context)) judge_compile_bounds(model, judge);
  return vs_ok(pool->context) ? judge : NULL;
}

VS_INLINE vs_tolerant_judge *judge_of(vs_tolerant *model) {
  if (VS_RARELY(!model->judge)) model->judge = judge_new(model);
  return model->judge;
}

/* Whether a hypothesis is within the allowance, if it loses that much. */
static bool judge_has_room(vs_tolerant *model, const vs_level *levels, int64_t lost) {
  vs_tolerant_judge *judge = model->judge;
  judge->negatives.work = 0;
  bool room =
      vs_sieve_is_within(&judge->negatives, levels, judge->allowance - lost, judge->covered);
  return vs_work(model->pool->context, model->lattice->chain_count + judge->negatives.work) && room;
}

static bool judge_any_has_room(vs_tolerant *model, const vs_anchor *node, size_t count,
                               const vs_level *levels) {
  vs_levels_join(model->lattice, model->judge->joined, node->levels, levels);
  if (!judge_has_room(model, model->judge->joined, node->lost)) return false;
  /* Anchors ascend, and the later ones have more often lost little. */
  return count == 1 ||
         judge_any_has_room(model, node + 2 * (count / 2), count - count / 2, levels) ||
         judge_any_has_room(model, node + 1, count / 2, levels);
}

bool vs_tolerant_allows(vs_tolerant *model, const vs_level *levels) {
  const vs_tolerant_judge *judge = judge_of(model);
  size_t count = model->anchors.count;
  if (!judge || !vs_levels_within(model->lattice, levels, judge->reach)) return false;
  return (vs_tolerant_is_hollow(model) && judge_has_room(model, levels, model->anchors.hollow)) ||
         (count > 1 && judge_any_has_room(model, judge->roomiest, 1, levels)) ||
         (count && judge_any_has_room(model, judge->tree, count, levels));
}

vs_verdict vs_tolerant_covers(vs_tolerant *model, const vs_value *row) {
  const vs_code_lattice *lattice = model->lattice;
  vs_tolerant_judge *judge = judge_of(model);
  if (!judge) return VS_UNDECIDED;
  if (!vs_matcher_any(judge->matchers[JUDGE_POSSIBLE], row)) return VS_NO;
  if (judge->matchers[JUDGE_SURE] && vs_matcher_any(judge->matchers[JUDGE_SURE], row))
    return VS_YES;
  vs_copy_levels(lattice, judge->row, model->core);
  for (size_t c = 0; c < lattice->width; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    if (!vs_axis_is_full(lattice, axis, model->core))
      vs_axis_admit(axis, judge->row, vs_axis_locate(axis, &row[c]));
  }
  return vs_tolerant_allows(model, judge->row) ? VS_UNDECIDED : VS_NO;
}
