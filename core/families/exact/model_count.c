/* Exact weighted model counting, as #SAT solvers do it. It branches on one factor at a time, counts
** parts that share no miss separately, and caches the parts that it has counted. A part with one
** miss has a formula, and a small one with many is counted cell by cell.
**
** The branches can be hundreds deep, so their stack is in the pool. */
#include "families/exact/components.h"

#include "base/bitset.h"

/* Each level holds a list of all the factors, so this bounds memory. A deeper count is
** estimated. */
#define COUNT_MOST_DEPTH 400
/* A grid takes a byte for each cell, and time for all of them, which few misses do not repay. */
#define GRID_MOST_AXES 24
#define GRID_MOST_CELLS ((size_t)1 << GRID_MOST_AXES)
#define GRID_FEWEST_MISSES 48
/* 10 MB. */
#define CACHE_MOST_SLOTS ((size_t)1 << 18)

typedef struct {
  uint64_t key[2];
  vs_wide count;
} count_slot;

/* Misses that are still covered, and the factors that have no option yet. */
typedef struct {
  uint64_t *misses;
  uint32_t *factors;
  size_t factor_count;
} count_part;

/* One level of the search: a product over connected parts, one of which is being summed over the
** options of a factor. */
typedef struct {
  count_part waiting; /* the parts that are still to count */
  vs_wide product;    /* of those that are done */
  count_part current; /* without `factor` */
  uint64_t key[2];    /* of the current part, in the cache */
  uint32_t factor;    /* VS_ABSENT between parts */
  size_t option;      /* the next to take */
  bool *asked;        /* by level of the factor: whether a miss of the part has it */
  double weight;      /* of the options that the next level is counting for */
  vs_wide sum;
} count_frame;

typedef struct {
  vs_pool pool;
  const vs_component *component;
  double *const *weights;
  int64_t *budget;
  count_slot *cache;
  size_t slots, stored;
  size_t most_levels;
} counter;

static bool count_spend(counter *c, size_t work) {
  *c->budget -= (int64_t)work;
  if (!vs_work(c->pool.context, work)) *c->budget = -1;
  return *c->budget >= 0;
}

static bool count_sets_meet(const uint64_t *a, const uint64_t *b, size_t words) {
  for (size_t w = 0; w < words; w++)
    if (a[w] & b[w]) return true;
  return false;
}

static double count_total(counter *c, uint32_t f) {
  double total = 0;
  for (size_t j = 0; j < c->component->factors[f].option_count; j++) total += c->weights[f][j];
  count_spend(c, c->component->factors[f].option_count);
  return total;
}

static vs_wide count_one_miss(counter *c, count_part part, size_t miss) {
  vs_wide covering = vs_wide_of(1), excluding = vs_wide_of(0);
  for (size_t i = 0; i < part.factor_count; i++) {
    const vs_factor *factor = &c->component->factors[part.factors[i]];
    double sums[2] = {0, 0};
    for (size_t j = 0; j < factor->option_count; j++)
      sums[vs_choice_covers(factor, &factor->options[j], vs_factor_level(factor, miss))] +=
          c->weights[part.factors[i]][j];
    excluding =
        vs_wide_add(vs_wide_times(excluding, sums[0] + sums[1]), vs_wide_times(covering, sums[0]));
    covering = vs_wide_times(covering, sums[1]);
    count_spend(c, 10 + 2 * factor->option_count);
  }
  return excluding;
}

/* A chain's first option with any weight. */
static size_t grid_start(const counter *c, uint32_t f) {
  size_t start = 0;
  while (start + 1 < c->component->factors[f].option_count && c->weights[f][start] == 0) start++;
  return start;
}

/* The number of hypotheses of a part whose factors are all chains, if that is small; else zero. */
static size_t grid_cells(const counter *c, count_part part) {
  size_t cells = 1;
  for (size_t i = 0; i < part.factor_count; i++) {
    const vs_factor *factor = &c->component->factors[part.factors[i]];
    size_t length = factor->option_count - grid_start(c, part.factors[i]);
    if (!vs_factor_is_chain(factor) || length > GRID_MOST_CELLS / cells) return 0;
    cells *= length;
  }
  return cells;
}

static void grid_spread(bool *restrict to, const bool *restrict from, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] |= from[i];
}

/* Weighs the cells that are above no marked one, spreading the marks upwards as it goes. */
static vs_wide grid_weigh(counter *c, count_part part, bool *marked, size_t cells) {
  uint32_t f = part.factors[--part.factor_count];
  size_t start = grid_start(c, f), length = c->component->factors[f].option_count - start;
  const double *weights = c->weights[f] + start;
  size_t stride = cells / length;
  vs_wide total = vs_wide_of(0);
  if (!count_spend(c, 8 + cells / 16)) return total;
  /* Once a slab's first cell is marked, all from there on are inconsistent. */
  for (size_t j = 0; j < length && !marked[j * stride]; j++) {
    bool *slab = marked + j * stride;
    if (j + 1 < length) grid_spread(slab + stride, slab, stride);
    if (part.factor_count)
      total = vs_wide_add(total, vs_wide_times(grid_weigh(c, part, slab, stride), weights[j]));
    else
      total.high += weights[j];
  }
  return total;
}

static vs_wide count_grid(counter *c, count_part part, size_t cells, size_t misses) {
  bool *marked = vs_resize(&c->pool, NULL, cells, sizeof *marked);
  if (!count_spend(c, cells / 4 + 4 * misses * part.factor_count)) return vs_wide_of(0);
  memset(marked, 0, cells);
  VS_EACH_BIT(miss, part.misses, c->component->words) {
    size_t cell = 0;
    bool reachable = true;
    for (size_t i = part.factor_count; i--;) {
      const vs_factor *factor = &c->component->factors[part.factors[i]];
      size_t start = grid_start(c, part.factors[i]);
      size_t level = vs_level_asked(factor, miss);
      reachable &= level < factor->option_count;
      cell = cell * (factor->option_count - start) + (VS_MAX(level, start) - start);
    }
    if (reachable) marked[cell] = true;
  }
  /* A chain with one option left is no axis of the grid, and only scales the count. */
  uint32_t axes[GRID_MOST_AXES];
  count_part grid = {.factors = axes};
  vs_wide total = vs_wide_of(1);
  for (size_t i = 0; i < part.factor_count; i++) {
    uint32_t f = part.factors[i];
    size_t start = grid_start(c, f);
    if (start + 1 < c->component->factors[f].option_count)
      axes[grid.factor_count++] = f;
    else
      total = vs_wide_times(total, c->weights[f][start]);
  }
  total = vs_wide_multiply(total, grid.factor_count ? grid_weigh(c, grid, marked, cells)
                                                    : vs_wide_of(!*marked));
  vs_drop(&c->pool, marked);
  return total;
}

/* A chain whose first options have no weight goes first, since that only simplifies. */
static size_t count_choose_factor(counter *c, count_part part) {
  size_t best = 0, most = 0;
  for (size_t i = 0; i < part.factor_count; i++) {
    const vs_factor *factor = &c->component->factors[part.factors[i]];
    if (vs_factor_is_chain(factor) && grid_start(c, part.factors[i]) + 1 == factor->option_count)
      return i;
    size_t asked = vs_bits_count_both(factor->asked, part.misses, c->component->words);
    if (asked > most) best = i;
    most = VS_MAX(most, asked);
  }
  return best;
}

/* The slot for a key. Parts are forgotten as others take their place. */
static count_slot *count_recall(counter *c, const uint64_t key[2]) {
  if (c->stored >= c->slots / 2 && c->slots < CACHE_MOST_SLOTS) {
    size_t slots = VS_MAX(4 * c->slots, 64);
    count_slot *cache = VS_NEW(&c->pool, count_slot, slots);
    if (!cache) return NULL;
    for (size_t i = 0; i < c->slots; i++) cache[c->cache[i].key[0] % slots] = c->cache[i];
    c->cache = cache;
    c->slots = slots;
  }
  return &c->cache[key[0] % c->slots];
}

/* Moves to the end of the list the factors that are connected to its last one by the misses in
** `left`, and moves those misses to `taken`. Returns how many factors that makes. */
static size_t count_gather(counter *c, uint32_t *factors, size_t count, uint64_t *left,
                           uint64_t *taken) {
  size_t words = c->component->words, outside = count;
  memset(taken, 0, words * sizeof *taken);
  for (size_t before = SIZE_MAX; before != outside && count_spend(c, outside * (4 + words));) {
    before = outside;
    for (size_t i = outside; i--;) {
      uint32_t f = factors[i];
      const uint64_t *asked = c->component->factors[f].asked;
      if (outside < count && !count_sets_meet(asked, taken, words)) continue;
      for (size_t w = 0; w < words; w++) taken[w] |= asked[w] & left[w];
      factors[i] = factors[--outside];
      factors[outside] = f;
    }
  }
  for (size_t w = 0; w < words; w++) left[w] &= ~taken[w];
  return count - outside;
}

/* Starts a frame on the misses that it has been given, and on some factors. */
static void count_open(counter *c, count_frame *frame, const uint32_t *factors, size_t count) {
  size_t words = c->component->words;
  count_part *waiting = &frame->waiting;
  uint64_t *unasked = memcpy(frame->current.misses, waiting->misses, words * sizeof *unasked);
  waiting->factor_count = 0;
  frame->product = vs_wide_of(1);
  frame->factor = VS_ABSENT;
  if (!count_spend(c, 60 + count * (4 + words))) return;
  for (size_t i = 0; i < count; i++) {
    const uint64_t *asked = c->component->factors[factors[i]].asked;
    if (!count_sets_meet(asked, waiting->misses, words)) {
      frame->product = vs_wide_times(frame->product, count_total(c, factors[i]));
      continue;
    }
    waiting->factors[waiting->factor_count++] = factors[i];
    for (size_t w = 0; w < words; w++) unasked[w] &= ~asked[w];
  }
  /* A miss that asks nothing of the factors that are left is covered for good. */
  if (vs_next_bit(unasked, words, 0) != SIZE_MAX) frame->product = vs_wide_of(0);
}

/* Multiplies in the count of the current part, and caches it. */
static void count_finish_part(counter *c, count_frame *frame, vs_wide count) {
  count_slot *slot = count_recall(c, frame->key);
  c->stored++;
  if (slot) *slot = (count_slot){{frame->key[0], frame->key[1]}, count};
  frame->product = vs_wide_multiply(frame->product, count);
  frame->factor = VS_ABSENT;
}

static void count_begin_branches(counter *c, count_frame *frame) {
  count_part *part = &frame->current;
  size_t at = count_choose_factor(c, *part);
  const vs_factor *factor = &c->component->factors[frame->factor = part->factors[at]];
  part->factors[at] = part->factors[--part->factor_count];
  frame->option = 0;
  frame->sum = vs_wide_of(0);
  memset(frame->asked, 0, (size_t)factor->level_count + 1);
  for (size_t w = 0; w < c->component->words; w++)
    for (uint64_t left = part->misses[w] & factor->asked[w]; left; left &= left - 1) {
      frame->asked[vs_factor_level(factor, 64 * w + (size_t)__builtin_ctzll(left))] = true;
      if (!factor->levels) break;
    }
}

/* Takes the next connected part. Counts it at once if it can, or else begins to branch. */
static void count_next_part(counter *c, count_frame *frame) {
  count_part *waiting = &frame->waiting, *part = &frame->current;
  part->factor_count =
      count_gather(c, waiting->factors, waiting->factor_count, waiting->misses, part->misses);
  waiting->factor_count -= part->factor_count;
  part->factors = waiting->factors + waiting->factor_count;
  if (*c->budget < 0) return;
  size_t words = c->component->words, misses = vs_bits_count(part->misses, words);
  if (misses == 1) {
    vs_wide count = count_one_miss(c, *part, vs_next_bit(part->misses, words, 0));
    frame->product = vs_wide_multiply(frame->product, count);
    return;
  }
  uint64_t factors = 0;
  for (size_t i = 0; i < part->factor_count; i++) factors += vs_mix(part->factors[i] + 1U);
  frame->key[0] = vs_hash(part->misses, words * sizeof(uint64_t), factors);
  frame->key[1] = vs_hash(part->misses, words * sizeof(uint64_t), ~factors) | 1;
  const count_slot *slot = count_recall(c, frame->key);
  if (slot && !memcmp(slot->key, frame->key, sizeof frame->key)) {
    frame->product = vs_wide_multiply(frame->product, slot->count);
    return;
  }
  size_t cells = misses >= GRID_FEWEST_MISSES ? grid_cells(c, *part) : 0;
  if (cells)
    count_finish_part(c, frame, count_grid(c, *part, cells, misses));
  else
    count_begin_branches(c, frame);
}

/* Takes the next options that have any weight and leave the same misses covered: one, or in a chain
** all up to the level of a miss. Returns one of them, or NULL if there are no more. */
static const vs_choice *count_next_options(counter *c, count_frame *frame) {
  const vs_factor *factor = &c->component->factors[frame->factor];
  size_t j = frame->option;
  for (frame->weight = 0; j < factor->option_count; j++) {
    if (frame->weight > 0 && (!vs_factor_is_chain(factor) || frame->asked[j])) break;
    frame->weight += c->weights[frame->factor][j];
  }
  count_spend(c, 3 * (j - frame->option));
  frame->option = j;
  return frame->weight > 0 ? &factor->options[j - 1] : NULL;
}

static bool count_allocate_frame(counter *c, count_frame *frame) {
  if (!frame->asked)
    *frame = (count_frame){.waiting = {VS_NEW(&c->pool, uint64_t, c->component->words),
                                       VS_NEW(&c->pool, uint32_t, c->component->factor_count)},
                           .current = {VS_NEW(&c->pool, uint64_t, c->component->words)},
                           .asked = VS_NEW(&c->pool, bool, c->most_levels + 1)};
  return count_spend(c, 0);
}

/* Runs the search from an open first frame, until its product is complete or the budget is
** spent. */
static void count_search(counter *c, count_frame *first, const count_frame *end) {
  size_t words = c->component->words;
  for (count_frame *frame = first; count_spend(c, 0);) {
    if (frame->factor != VS_ABSENT) {
      const vs_factor *factor = &c->component->factors[frame->factor];
      const vs_choice *option = count_next_options(c, frame);
      if (!option) {
        count_finish_part(c, frame, frame->sum);
        continue;
      }
      const count_part *part = &frame++->current;
      if (frame == end || !count_allocate_frame(c, frame)) break;
      vs_factor_apply(factor, option, part->misses, frame->waiting.misses, words);
      count_spend(c, (factor->levels ? 30 : 1) * words);
      count_open(c, frame, part->factors, part->factor_count);
    } else if (frame->waiting.factor_count && frame->product.high > 0) {
      count_next_part(c, frame);
    } else if (frame == first) {
      return;
    } else {
      frame--;
      frame->sum = vs_wide_add(frame->sum, vs_wide_times(frame[1].product, frame->weight));
    }
  }
  *c->budget = -1;
}

vs_wide vs_count_exactly(vs_context *context, const vs_component *component, double *const *weights,
                         int64_t *budget) {
  counter c = {vs_pool_for(context), component, weights, .budget = budget};
  for (size_t f = 0; f < component->factor_count; f++)
    c.most_levels = VS_MAX(c.most_levels, component->factors[f].level_count);
  size_t depth = VS_MIN(component->factor_count + 1, COUNT_MOST_DEPTH);
  count_frame *frames = VS_NEW(&c.pool, count_frame, depth);
  vs_wide count = vs_wide_of(0);
  if (count_spend(&c, 0) && count_allocate_frame(&c, frames)) {
    for (uint32_t f = 0; f < component->factor_count; f++) frames->waiting.factors[f] = f;
    vs_bits_fill(frames->waiting.misses, component->miss_count);
    count_open(&c, frames, frames->waiting.factors, component->factor_count);
    count_search(&c, frames, frames + depth);
    count = frames->product;
  }
  vs_pool_clear(&c.pool);
  return count;
}
