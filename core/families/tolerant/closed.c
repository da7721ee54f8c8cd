#include "families/tolerant/closed.h"

#include "base/sort.h"

#define CLOSED_PROOF_BUDGET 300000000
#define CLOSED_COMPLETE_BUDGET 300000000
/* Past these, looking for more of them would only slow the proof. */
#define CLOSED_MOST_TIES 64
/* A list that cannot be complete gains little from being long. */
#define CLOSED_PARTIAL_COUNT 256
#define CLOSED_PARTIAL_BUDGET 50000000

/* Makes the bottom of the region just narrowed an entry of the list. */
static void closed_list_add(vs_region_search *search, const vs_level *region,
                            vs_closed_list *closed, size_t *capacity) {
  const vs_code_lattice *lattice = search->lattice;
  if (vs_levels_are_empty(lattice, region)) {
    closed->empty_loss = VS_MIN(closed->empty_loss, search->lost);
  } else if (VS_RESERVE(search->pool, closed->list, *capacity, closed->count + 1)) {
    vs_level *levels = vs_copy(search->pool, region, lattice->chain_count * sizeof *region);
    closed->list[closed->count++] = (vs_closed_hypothesis){levels, search->lost};
  }
}

/* Breadth first, so that what is left open is evenly refined. With `partial` the open regions
** become entries; without, it gives up on them. */
static void closed_list_explore(vs_region_search *search, bool partial, vs_closed_list *closed) {
  const vs_code_lattice *lattice = search->lattice;
  uint64_t deadline = search->spent + (partial ? CLOSED_PARTIAL_BUDGET : CLOSED_COMPLETE_BUDGET);
  size_t most = partial ? CLOSED_PARTIAL_COUNT : VS_MAX_CLOSED, capacity = 0;
  vs_level *region = vs_new_levels(search->pool, lattice, 2);
  vs_regions open = {0}, next = {0};
  *closed = (vs_closed_list){.complete = true, .empty_loss = search->positives->total};
  vs_regions_push(search, &open, NULL, lattice->ceiling);
  while (open.count && (partial || closed->complete) && vs_ok(search->pool->context)) {
    vs_regions_pop(lattice, &open, region);
    size_t held = closed->count + open.count + next.count, pending = next.count;
    /* Cuts only until half the budget is spent: the rest is for narrowing what they have made. */
    bool spent = search->spent + (partial ? CLOSED_PARTIAL_BUDGET / 2 : 0) >= deadline ||
                 held + 2 > most || !vs_regions_fit(lattice, held + 2);
    if (vs_region_narrow(search, region)) {
      bool settled = !vs_region_branch(search, region, &next);
      if (settled || spent) closed_list_add(search, region, closed, &capacity);
      if (spent) next.count = pending;
      closed->complete &= settled || !spent;
    }
    if (open.count) continue;
    vs_regions emptied = open;
    open = next;
    next = emptied;
  }
  vs_drop(search->pool, open.levels);
  vs_drop(search->pool, next.levels);
}

static int closed_order(const void *left, const void *right, const void *detail) {
  const vs_closed_hypothesis *a = left, *b = right;
  const vs_code_lattice *lattice = detail;
  for (size_t k = 0; k < lattice->chain_count; k++)
    if (a->levels[k] != b->levels[k]) return VS_ORDER(a->levels[k], b->levels[k]);
  return 0;
}

static void closed_list_sort(vs_region_search *search, vs_closed_list *closed) {
  vs_sort(search->pool->context, closed->list, closed->count, sizeof *closed->list, closed_order,
          search->lattice);
}

bool vs_improve(vs_region_search *search, int64_t allowance, vs_incumbent *incumbent,
                vs_closed_list *ties) {
  const vs_code_lattice *lattice = search->lattice;
  uint64_t deadline = search->spent + CLOSED_PROOF_BUDGET;
  vs_level *region = vs_new_levels(search->pool, lattice, 2);
  vs_regions stack = {0};
  size_t capacity = 0;
  search->closed = true;
  ties->empty_loss = search->positives->total;
  vs_regions_push(search, &stack, NULL, lattice->ceiling);
  while (stack.count && search->spent < deadline && vs_regions_fit(lattice, stack.count) &&
         vs_ok(search->pool->context)) {
    vs_regions_pop(lattice, &stack, region);
    ties->complete &= incumbent->mistakes && ties->count < CLOSED_MOST_TIES &&
                      vs_regions_fit(lattice, ties->count + 1);
    search->limit = VS_MIN(allowance, incumbent->mistakes - !ties->complete);
    if (!vs_region_narrow(search, region) || vs_region_branch(search, region, &stack)) continue;
    if (search->least < incumbent->mistakes) {
      incumbent->mistakes = search->least;
      vs_copy_levels(lattice, incumbent->levels, region);
      ties->count = 0;
    }
    if (ties->complete) closed_list_add(search, region, ties, &capacity);
  }
  vs_drop(search->pool, stack.levels);
  ties->complete &= !stack.count;
  closed_list_sort(search, ties);
  return !stack.count;
}

void vs_find_closed(vs_region_search *search, int64_t allowance, bool hopeful,
                    vs_closed_list *closed) {
  search->closed = true;
  search->limit = allowance;
  if (hopeful) closed_list_explore(search, false, closed);
  if (!hopeful || !closed->complete) closed_list_explore(search, true, closed);
  closed_list_sort(search, closed);
}

void vs_put_closed(vs_buffer *buffer, const vs_code_lattice *lattice,
                   const vs_closed_list *closed) {
  vs_put_varint(buffer, closed->complete);
  vs_put_varint(buffer, (uint64_t)closed->empty_loss);
  vs_put_varint(buffer, closed->count);
  const vs_level *previous = lattice->ceiling;
  for (size_t i = 0; i < closed->count; i++) {
    const vs_closed_hypothesis *entry = &closed->list[i];
    vs_put_varint(buffer, (uint64_t)entry->lost);
    for (size_t k = 0, passed = 0; k < lattice->chain_count; k++) {
      if (entry->levels[k] == previous[k]) continue;
      vs_put_varint(buffer, k + 1 - passed);
      vs_put_varint(buffer, entry->levels[k]);
      passed = k + 1;
    }
    vs_put_varint(buffer, 0);
    previous = entry->levels;
  }
}

/* Whether levels are a hypothesis other than the empty concept, with nodes on nested axes. */
static bool closed_is_sound(const vs_code_lattice *lattice, const vs_level *levels) {
  if (vs_levels_are_empty(lattice, levels)) return false;
  for (const vs_code_axis *axis = lattice->axes; axis < lattice->axes + lattice->width; axis++) {
    if (!axis->nested) continue;
    vs_run run = vs_axis_run(axis, levels);
    if (!vs_run_equal(run, vs_axis_enclose(axis, run))) return false;
  }
  return true;
}

bool vs_get_closed(vs_reader *reader, vs_pool *pool, const vs_code_lattice *lattice,
                   int64_t allowance, vs_closed_list *closed) {
  size_t chains = lattice->chain_count;
  closed->complete = vs_get_varint(reader, 1);
  closed->empty_loss = (int64_t)vs_get_varint(reader, VS_MAX_TOTAL_WEIGHT);
  size_t count = (size_t)vs_get_varint(reader, VS_MIN(vs_reader_left(reader), VS_MAX_CLOSED));
  if (!vs_require(reader, vs_regions_fit(lattice, count))) return false;
  closed->list = VS_NEW(pool, vs_closed_hypothesis, count);
  const vs_level *previous = lattice->ceiling;
  while (closed->count < count && vs_work(reader->context, 50 + 4 * chains)) {
    vs_level *levels = vs_copy(pool, previous, chains * sizeof *levels);
    if (!levels) return false;
    int64_t lost = (int64_t)vs_get_varint(reader, (uint64_t)allowance);
    for (size_t passed = 0, distance; (distance = vs_get_varint(reader, chains - passed));) {
      passed += distance;
      levels[passed - 1] = (vs_level)vs_get_varint(reader, lattice->ceiling[passed - 1]);
    }
    vs_require(reader, closed_is_sound(lattice, levels));
    closed->list[closed->count++] = (vs_closed_hypothesis){levels, lost};
    previous = levels;
  }
  return vs_ok(reader->context);
}
