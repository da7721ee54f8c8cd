#include "families/tolerant/region.h"

/* Ends that creep together are better cut than chased. */
#define REGION_MAX_ROUNDS 6

bool vs_region_search_begin(vs_pool *pool, vs_bitmap_index *positives, vs_bitmap_index *negatives,
                            vs_region_search *search) {
  const vs_code_lattice *lattice = &negatives->distinct->lattice;
  size_t words = VS_MAX(positives->words, negatives->words);
  *search = (vs_region_search){.pool = pool,
                               .lattice = lattice,
                               .positives = positives,
                               .negatives = negatives,
                               .kept = VS_NEW(pool, uint64_t, words),
                               .covered = VS_NEW(pool, uint64_t, words),
                               .near = VS_NEW(pool, uint64_t, words),
                               .spare = VS_NEW(pool, uint64_t, words),
                               .before = vs_new_levels(pool, lattice, 2)};
  positives->work = negatives->work = 0;
  return vs_ok(pool->context);
}

bool vs_region_search_work(vs_region_search *search, uint64_t units) {
  units += search->positives->work + search->negatives->work;
  search->positives->work = search->negatives->work = 0;
  search->spent += units;
  return vs_work(search->pool->context, units);
}

vs_level *vs_regions_push(vs_region_search *search, vs_regions *regions, const vs_level *bottom,
                          const vs_level *top) {
  const vs_code_lattice *lattice = search->lattice;
  size_t chains = lattice->chain_count;
  if (!vs_ok(search->pool->context) || !VS_RESERVE(search->pool, regions->levels, regions->capacity,
                                                   2 * chains * (regions->count + 1)))
    return NULL;
  vs_level *copy = vs_region_at(lattice, regions, regions->count++);
  for (size_t k = 0; k < chains; k++) copy[k] = bottom ? bottom[k] : 0;
  vs_copy_levels(lattice, copy + chains, top);
  return copy;
}

void vs_regions_pop(const vs_code_lattice *lattice, vs_regions *regions, vs_level *region) {
  memcpy(region, vs_region_at(lattice, regions, --regions->count),
         2 * lattice->chain_count * sizeof *region);
}

/* Weighs the negatives that a bottom covers. Those that fail on one column at most are `near`. */
static int64_t region_weigh_bottom(vs_region_search *search, const vs_level *bottom) {
  const vs_code_lattice *lattice = search->lattice;
  vs_bitmap_index *negatives = search->negatives;
  uint64_t *covered = search->covered, *near = search->near;
  size_t words = negatives->words;
  vs_bits_fill(covered, negatives->count);
  vs_bits_fill(near, negatives->count);
  for (size_t c = 0; c < lattice->width && vs_region_search_work(search, 2); c++) {
    if (vs_axis_is_full(lattice, &lattice->axes[c], bottom)) continue;
    const uint64_t *passing = vs_bitmap_passing(negatives, bottom, c);
    for (size_t w = 0; w < words; w++) {
      near[w] = covered[w] | (near[w] & passing[w]);
      covered[w] &= passing[w];
    }
    negatives->work += words;
  }
  return vs_bitmap_weigh(negatives, covered);
}

/* Lowers an axis's top to where it would cover too many negatives that nothing else excludes. */
static void region_lower_top(vs_region_search *search, const vs_code_axis *axis,
                             const vs_level *bottom, vs_level *top, int64_t slack) {
  for (uint32_t i = 0, k = axis->chain; i < axis->chains; i++, k++) {
    vs_level from = bottom[k];
    /* While an interval is "missing only", one end lets nothing in until it meets the other. */
    if (axis->shape == VS_SHAPE_INTERVAL && i != VS_MISSING_BIT)
      from = VS_MAX(from, axis->span - bottom[axis->chain + !i]);
    if (from < top[k])
      top[k] = vs_bitmap_reach(search->negatives, search->near, &search->lattice->chains[k], from,
                               top[k], slack);
  }
}

/* Lowers an axis's top to the join of the positives that are kept, of which there are some. */
static void region_close_top(vs_region_search *search, const vs_code_axis *axis, vs_level *top) {
  vs_run outer = axis->nested ? vs_axis_run(axis, top) : (vs_run){0};
  for (uint32_t k = axis->chain; k < axis->chain + axis->chains; k++)
    top[k] =
        vs_bitmap_reach(search->positives, search->kept, &search->lattice->chains[k], top[k], 0, 0);
  if (!axis->nested) return;
  vs_run node = vs_axis_enclose(axis, vs_axis_run(axis, top));
  vs_axis_set_run(axis, top, (vs_run){VS_MAX(node.from, outer.from), VS_MIN(node.to, outer.to)});
}

/* Moves a nested axis's ends to nodes, when its bottom holds something. */
static bool region_round_to_nodes(const vs_code_axis *axis, vs_level *bottom, vs_level *top) {
  vs_run node = vs_axis_enclose(axis, vs_axis_run(axis, bottom)), outer = vs_axis_run(axis, top);
  if (!vs_run_within(node, outer)) return false;
  vs_axis_set_run(axis, bottom, node);
  for (vs_run parent = vs_axis_parent(axis, node);
       !vs_run_equal(parent, node) && vs_run_within(parent, outer);
       parent = vs_axis_parent(axis, node))
    node = parent;
  vs_axis_set_run(axis, top, node);
  return true;
}

/* Draws a nested axis's ends around the nodes that keep positives of at least `needed` weight. */
static bool region_sift_nodes(vs_region_search *search, size_t column, vs_level *bottom,
                              vs_level *top, int64_t needed) {
  const vs_code_axis *axis = &search->lattice->axes[column];
  const vs_run inner = vs_axis_run(axis, bottom), outer = vs_axis_run(axis, top);
  if (inner.from < inner.to) return region_round_to_nodes(axis, bottom, top);
  const vs_run everything = {0, axis->span};
  vs_run meet = everything, join = {axis->span, 0};
  if (vs_run_equal(outer, everything)) join = everything;
  for (uint32_t code = outer.from; code <= inner.from && code < outer.to; code++) {
    vs_run node = vs_axis_enclose(axis, (vs_run){code, code + 1});
    if (!vs_region_has_node(inner, outer, node) ||
        (needed > 0 && vs_bitmap_weigh_run(search->positives, search->kept, column, node) < needed))
      continue;
    meet = (vs_run){VS_MAX(meet.from, node.from), VS_MIN(meet.to, node.to)};
    join = (vs_run){VS_MIN(join.from, node.from), VS_MAX(join.to, node.to)};
  }
  search->positives->work += 4 * (uint64_t)axis->span;
  vs_axis_set_run(axis, bottom, meet);
  vs_axis_set_run(axis, top, join);
  return join.from < join.to;
}

/* Moves the ends of every chain as far as the limit forces them. */
static bool region_tighten(vs_region_search *search, vs_level *bottom, vs_level *top,
                           bool has_near) {
  const vs_code_lattice *lattice = search->lattice;
  int64_t slack = search->limit - search->least, kept = search->positives->total - search->lost;
  /* No one chain can let in more than all the near misses that are not covered yet. */
  has_near =
      has_near && vs_bitmap_weigh(search->negatives, search->near) > search->limit - search->lost;
  for (size_t c = 0; c < lattice->width; c++) {
    const vs_code_axis *axis = &lattice->axes[c];
    uint32_t first = axis->chain, end = first + axis->chains;
    if (search->closed) region_close_top(search, axis, top);
    /* Sifting does the same for a category that has no value yet. */
    bool sifted = axis->shape == VS_SHAPE_POINT && vs_axis_is_shut(axis, bottom);
    for (uint32_t k = first; k < end; k++) {
      if (bottom[k] > top[k]) return false;
      if (kept > slack && !sifted)
        bottom[k] = vs_bitmap_reach(search->positives, search->kept, &lattice->chains[k], top[k],
                                    bottom[k], slack);
    }
    /* The near misses are those of the bottom as it was. */
    if (has_near) region_lower_top(search, axis, search->before, top, slack);
    if (axis->nested &&
        !region_sift_nodes(search, c, bottom, top, VS_MAX(kept - slack, search->closed)))
      return false;
    if (!vs_region_search_work(search, 8 * axis->chains)) return false;
  }
  return vs_levels_within(lattice, bottom, top);
}

bool vs_region_narrow(vs_region_search *search, vs_level *region) {
  const vs_code_lattice *lattice = search->lattice;
  size_t size = 2 * lattice->chain_count * sizeof *region;
  vs_level *bottom = region, *top = region + lattice->chain_count;
  for (int round = 0; vs_region_search_work(search, 50 + lattice->chain_count); round++) {
    int64_t kept = vs_bitmap_cover(search->positives, top, SIZE_MAX, search->kept);
    search->least = search->lost = search->positives->total - kept;
    if (search->lost > search->limit || (search->closed && !kept)) return false;
    bool has_near = !vs_levels_are_empty(lattice, bottom);
    if (has_near) search->least += region_weigh_bottom(search, bottom);
    if (search->least > search->limit) return false;
    if (round == REGION_MAX_ROUNDS) return vs_ok(search->pool->context);
    memcpy(search->before, region, size);
    if (!region_tighten(search, bottom, top, has_near)) return false;
    if (!memcmp(search->before, region, size)) return true;
  }
  return false;
}

void vs_region_cut(vs_region_search *search, const vs_level *region, size_t chain, vs_level level,
                   vs_regions *regions) {
  size_t chains = search->lattice->chain_count;
  vs_level *half = vs_regions_push(search, regions, region, region + chains);
  if (half) half[chains + chain] = level;
  half = vs_regions_push(search, regions, region, region + chains);
  if (half) half[chain] = level + 1;
}

/* The chain with the most weight of `rows` between its ends, and that weight. */
static size_t region_heaviest_chain(vs_region_search *search, const vs_level *region,
                                    vs_bitmap_index *bitmaps, const uint64_t *rows,
                                    int64_t *heaviest) {
  const vs_code_lattice *lattice = search->lattice;
  const vs_level *top = region + lattice->chain_count;
  size_t choice = 0;
  *heaviest = 0;
  for (size_t k = 0; k < lattice->chain_count && vs_region_search_work(search, 2); k++) {
    const vs_code_chain *chain = &lattice->chains[k];
    if (region[k] == top[k]) continue;
    int64_t weight =
        vs_bitmap_weigh_run(bitmaps, rows, chain->column, vs_chain_run(chain, region[k], top[k]));
    if (weight <= *heaviest) continue;
    *heaviest = weight;
    choice = k;
  }
  return choice;
}

/* Cuts where half the open weight of an index's heaviest chain lies on either side. Returns false
** if the region decides all of `rows`. */
static bool region_halve(vs_region_search *search, const vs_level *region, vs_bitmap_index *bitmaps,
                         const uint64_t *rows, vs_regions *regions) {
  int64_t weight;
  size_t k = region_heaviest_chain(search, region, bitmaps, rows, &weight);
  if (!weight) return false;
  vs_level top = region[search->lattice->chain_count + k];
  vs_region_cut(
      search, region, k,
      vs_bitmap_reach(bitmaps, rows, &search->lattice->chains[k], region[k], top - 1, weight / 2),
      regions);
  return true;
}

bool vs_region_branch(vs_region_search *search, const vs_level *region, vs_regions *regions) {
  vs_bitmap_index *positives = search->positives, *negatives = search->negatives;
  if (search->closed) return region_halve(search, region, positives, search->kept, regions);
  const vs_level *top = region + search->lattice->chain_count;
  int64_t missed = positives->total - vs_bitmap_cover(positives, region, SIZE_MAX, search->spare);
  int64_t reached = vs_bitmap_cover(negatives, top, SIZE_MAX, search->covered);
  if (missed + reached <= search->limit) return false;
  /* Positives first: each one that is decided moves many chains at once. */
  return region_halve(search, region, positives, search->kept, regions) ||
         region_halve(search, region, negatives, search->covered, regions);
}
