#include "families/tolerant/region.h"

#define LOCAL_SEARCH_BUDGET 1000000000
#define LOCAL_SEARCH_MAX_STEPS 200

typedef struct {
  vs_region_search *search;
  uint64_t deadline;
  double favour; /* how many negatives a positive counts for */
  double *gains; /* by code: what letting it through gains */
  vs_level *current, *trial, *start;
  uint64_t *covered[2], *others; /* by label: the rows of `current`; and scratch */
} local_search_state;

/* The run of the greatest sum (Kadane), the widest of equals. */
static vs_run local_search_best_interval(const double *gains, uint32_t count) {
  vs_run best = {count, 0};
  double most = 0, sum = 0;
  for (vs_run run = {0, 1}; run.to <= count; run.to++) {
    sum += gains[run.to - 1];
    if (sum < 0) {
      sum = 0;
      run.from = run.to;
    } else if (sum > most || (sum == most && run.from == best.from)) {
      most = sum;
      best = run;
    }
  }
  return best;
}

static double local_search_run_gain(const double *gains, vs_run run) {
  double sum = 0;
  for (uint32_t code = run.from; code < run.to; code++) sum += gains[code];
  return sum;
}

static vs_run local_search_best_node(const vs_code_axis *axis, const double *gains) {
  vs_run best = {0, axis->span};
  double most = local_search_run_gain(gains, best);
  for (uint32_t code = 0; code < axis->span; code++) {
    vs_run node = vs_axis_enclose(axis, (vs_run){code, code + 1});
    double gain = local_search_run_gain(gains, node);
    if (gain <= most) continue;
    most = gain;
    best = node;
  }
  return best;
}

static void local_search_choose(const vs_code_axis *axis, const double *gains, vs_level *levels) {
  vs_level *own = levels + axis->chain;
  if (axis->nested) {
    vs_axis_set_run(axis, levels, local_search_best_node(axis, gains));
  } else if (axis->shape == VS_SHAPE_SUBSET) {
    for (uint32_t code = 0; code < axis->codes; code++) own[code] = gains[code] >= 0;
  } else {
    vs_axis_set_run(axis, levels, local_search_best_interval(gains, axis->count));
    own[VS_MISSING_BIT] = axis->has_missing && gains[axis->count] >= 0;
  }
}

/* The gain of the codes that `levels` let through and `other` do not, which it also counts. */
static double local_search_gain_beyond(const vs_code_axis *axis, const double *gains,
                                       const vs_level *levels, const vs_level *other,
                                       uint32_t *count) {
  double gain = 0;
  bool has_ends = axis->shape != VS_SHAPE_SUBSET;
  if (has_ends) {
    vs_run run = vs_axis_run(axis, levels), hole = vs_axis_run(axis, other);
    if (hole.from >= hole.to) hole = (vs_run){0, 0};
    const vs_run sides[] = {{run.from, VS_MIN(run.to, hole.from)},
                            {VS_MAX(run.from, hole.to), run.to}};
    for (size_t i = 0; i < VS_COUNT(sides); i++) {
      gain += local_search_run_gain(gains, sides[i]);
      *count += sides[i].to - VS_MIN(sides[i].from, sides[i].to);
    }
  }
  for (uint32_t code = has_ends ? axis->span : 0; code < axis->codes; code++) {
    if (!vs_axis_accepts(axis, levels, code) || vs_axis_accepts(axis, other, code)) continue;
    gain += gains[code];
    ++*count;
  }
  return gain;
}

/* Sets a column of `trial` to its best condition, given the rest of `current`. Returns the gain:
** a tiny one for a more general condition that does as well, since that frees the other columns. */
static double local_search_refit(local_search_state *state, size_t column) {
  vs_region_search *search = state->search;
  const vs_code_axis *axis = &search->lattice->axes[column];
  vs_bitmap_index *indexes[] = {search->negatives, search->positives};
  bool full = vs_axis_is_full(search->lattice, axis, state->current);
  memset(state->gains, 0, axis->codes * sizeof *state->gains);
  for (int label = 0; label < 2; label++) {
    if (!full) vs_bitmap_cover(indexes[label], state->current, column, state->others);
    vs_bitmap_histogram(indexes[label], full ? state->covered[label] : state->others, column,
                        label ? state->favour : -1, state->gains);
  }
  local_search_choose(axis, state->gains, state->trial);
  uint32_t taken = 0, dropped = 0;
  double gain =
      local_search_gain_beyond(axis, state->gains, state->trial, state->current, &taken) -
      local_search_gain_beyond(axis, state->gains, state->current, state->trial, &dropped);
  vs_region_search_work(search, 20 + 5 * (uint64_t)axis->codes);
  return gain == 0 && taken > dropped ? 0.5 : gain;
}

/* Refits the column that gains most, and returns whether there was one. Taking columns in turn
** would fit the noise in each that comes before the ones that matter. */
static bool local_search_step(local_search_state *state) {
  vs_region_search *search = state->search;
  vs_bitmap_cover(search->negatives, state->current, SIZE_MAX, state->covered[0]);
  vs_bitmap_cover(search->positives, state->current, SIZE_MAX, state->covered[1]);
  const vs_code_axis *choice = NULL;
  double most = 0;
  for (size_t c = 0; c < search->lattice->width && vs_ok(search->pool->context); c++) {
    double gain = local_search_refit(state, c);
    if (gain <= most) continue;
    most = gain;
    choice = &search->lattice->axes[c];
  }
  if (choice)
    memcpy(state->current + choice->chain, state->trial + choice->chain,
           choice->chains * sizeof *state->trial);
  return choice && vs_ok(search->pool->context);
}

static void local_search_settle(local_search_state *state, double favour, int steps) {
  state->favour = favour;
  while (steps-- && state->search->spent < state->deadline && local_search_step(state)) {
  }
}

static void local_search_offer(local_search_state *state, vs_incumbent *incumbent) {
  vs_region_search *search = state->search;
  int64_t mistakes = search->positives->total -
                     vs_bitmap_cover(search->positives, state->current, SIZE_MAX, state->others) +
                     vs_bitmap_cover(search->negatives, state->current, SIZE_MAX, state->others);
  if (mistakes >= incumbent->mistakes) return;
  incumbent->mistakes = mistakes;
  vs_copy_levels(search->lattice, incumbent->levels, state->current);
}

/* While positives are the minority everywhere, the best single step is to cover nothing. So each
** start first takes a few steps as if the labels were balanced. */
void vs_search_locally(vs_region_search *search, vs_incumbent *incumbent) {
  const vs_code_lattice *lattice = search->lattice;
  vs_pool *pool = search->pool;
  size_t codes = 0, words = VS_MAX(search->positives->words, search->negatives->words);
  for (size_t c = 0; c < lattice->width; c++) codes = VS_MAX(codes, lattice->axes[c].codes);
  local_search_state state = {
      .search = search,
      .deadline = search->spent + LOCAL_SEARCH_BUDGET,
      .gains = VS_NEW(pool, double, codes),
      .current = vs_new_levels(pool, lattice, 1),
      .trial = vs_new_levels(pool, lattice, 1),
      .start = vs_new_levels(pool, lattice, 1),
      .covered = {VS_NEW(pool, uint64_t, words), VS_NEW(pool, uint64_t, words)},
      .others = VS_NEW(pool, uint64_t, words)};
  if (!vs_ok(pool->context) || !search->positives->total) return;
  double balance = floor((double)search->negatives->total / (double)search->positives->total) + 1;
  vs_copy_levels(lattice, state.start, lattice->ceiling);
  for (int steps = 0; steps <= 16 && incumbent->mistakes; steps = steps ? 2 * steps : 2) {
    vs_copy_levels(lattice, state.current, state.start);
    local_search_settle(&state, balance, steps > 2 ? steps / 2 : steps);
    bool moved =
        memcmp(state.start, state.current, lattice->chain_count * sizeof *state.start) != 0;
    if (steps && !moved) break;
    vs_copy_levels(lattice, state.start, state.current);
    local_search_settle(&state, 1, LOCAL_SEARCH_MAX_STEPS);
    local_search_offer(&state, incumbent);
  }
}
