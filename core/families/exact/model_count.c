/* The exact counter. It branches on one factor at a time, counts parts that share no miss
** separately, and remembers the parts that it has counted. A part with one miss has a formula,
** and a small one with many is counted cell by cell. */
#include "families/exact/model_count.h"

#include "base/bitset.h"

#define COUNT_MOST_DEPTH 400
#define GRID_MOST_CELLS ((size_t)1 << 24)
#define GRID_FEWEST_MISSES 48
#define MEMORY_MOST_SLOTS ((size_t)1 << 18)

typedef struct {
  uint64_t key[2];
  double count[2]; /* a long double, in two parts */
} count_slot;

typedef struct {
  vs_pool pool;
  const vs_component *component;
  double *const *weights;
  int64_t *budget;
  count_slot *memory;
  size_t slots, stored;
  struct count_frame {
    uint64_t *sets; /* three bitsets of misses */
    uint32_t *factors;
    bool *levels;
  } frames[COUNT_MOST_DEPTH];
  size_t most_levels;
} counter;

/* Misses that are still covered, and the factors that have no option yet. */
typedef struct {
  const uint64_t *misses;
  uint32_t *factors;
  size_t factor_count;
} count_part;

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

static long double count_total(counter *c, uint32_t f) {
  long double total = 0;
  for (size_t j = 0; j < c->component->factors[f].option_count; j++) total += c->weights[f][j];
  count_spend(c, c->component->factors[f].option_count);
  return total;
}

static long double count_one_miss(counter *c, count_part part, size_t miss) {
  long double covering = 1, excluding = 0;
  for (size_t i = 0; i < part.factor_count; i++) {
    const vs_factor *factor = &c->component->factors[part.factors[i]];
    long double sums[2] = {0, 0};
    for (size_t j = 0; j < factor->option_count; j++)
      sums[vs_choice_covers(factor, &factor->options[j], vs_factor_level(factor, miss))] +=
          c->weights[part.factors[i]][j];
    excluding = excluding * (sums[0] + sums[1]) + covering * sums[0];
    covering *= sums[1];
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
static long double grid_weigh(counter *c, count_part part, bool *marked, size_t cells) {
  uint32_t f = part.factors[--part.factor_count];
  size_t start = grid_start(c, f), length = c->component->factors[f].option_count - start;
  const double *weights = c->weights[f] + start;
  size_t stride = cells / length;
  long double total = 0;
  if (!count_spend(c, 8 + cells / 16)) return 0;
  /* Once a slab's first cell is marked, all from there on are inconsistent. */
  for (size_t j = 0; j < length && !marked[j * stride]; j++) {
    bool *slab = marked + j * stride;
    if (j + 1 < length) grid_spread(slab + stride, slab, stride);
    total += weights[j] * (part.factor_count ? grid_weigh(c, part, slab, stride) : 1);
  }
  return total;
}

static long double count_grid(counter *c, count_part part, size_t cells, size_t misses) {
  bool *marked = vs_resize(&c->pool, NULL, cells, sizeof *marked);
  if (!count_spend(c, cells / 4 + 4 * misses * part.factor_count)) return -1;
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
  long double total = grid_weigh(c, part, marked, cells);
  vs_drop(&c->pool, marked);
  return total;
}

static long double count_parts(counter *c, count_part whole, size_t depth);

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

static long double count_branches(counter *c, count_part part, size_t depth) {
  size_t words = c->component->words, at = count_choose_factor(c, part);
  uint32_t f = part.factors[at];
  const vs_factor *factor = &c->component->factors[f];
  part.factors[at] = part.factors[--part.factor_count];
  bool *asked = memset(c->frames[depth].levels, 0, (size_t)factor->level_count + 1);
  for (size_t w = 0; w < words; w++)
    for (uint64_t left = part.misses[w] & factor->asked[w]; left; left &= left - 1) {
      asked[vs_factor_level(factor, 64 * w + (size_t)__builtin_ctzll(left))] = true;
      if (!factor->levels) break;
    }
  uint64_t *covered = c->frames[depth].sets + 2 * words;
  long double total = 0, rest = -1;
  for (size_t j = 0; j < factor->option_count && count_spend(c, 3); j++) {
    /* Along a chain, the rest stays the same until the level of a miss is passed. */
    if (!vs_factor_is_chain(factor) || asked[j]) rest = -1;
    if (c->weights[f][j] == 0) continue;
    if (rest < 0) {
      vs_factor_apply(factor, &factor->options[j], part.misses, covered, words);
      count_spend(c, (factor->levels ? 30 : 1) * words);
      rest = count_parts(c, (count_part){covered, part.factors, part.factor_count}, depth + 1);
    }
    total += c->weights[f][j] * rest;
  }
  return total;
}

/* The slot for a key. Parts are forgotten as others take their place. */
static count_slot *count_recall(counter *c, const uint64_t key[2]) {
  if (c->stored >= c->slots / 2 && c->slots < MEMORY_MOST_SLOTS) {
    size_t slots = VS_MAX(4 * c->slots, 64);
    count_slot *memory = VS_NEW(&c->pool, count_slot, slots);
    if (!memory) return NULL;
    for (size_t i = 0; i < c->slots; i++) memory[c->memory[i].key[0] % slots] = c->memory[i];
    c->memory = memory;
    c->slots = slots;
  }
  return &c->memory[key[0] % c->slots];
}

static long double count_connected(counter *c, count_part part, size_t depth) {
  size_t words = c->component->words, misses = vs_bits_count(part.misses, words);
  if (misses == 1) return count_one_miss(c, part, vs_next_bit(part.misses, words, 0));
  uint64_t factors = 0;
  for (size_t i = 0; i < part.factor_count; i++) factors += vs_mix(part.factors[i] + 1U);
  const uint64_t key[2] = {vs_hash(part.misses, words * sizeof(uint64_t), factors),
                           vs_hash(part.misses, words * sizeof(uint64_t), ~factors) | 1};
  count_slot *slot = count_recall(c, key);
  if (!slot) return -1;
  if (!memcmp(slot->key, key, sizeof key)) return (long double)slot->count[0] + slot->count[1];

  size_t cells = misses >= GRID_FEWEST_MISSES ? grid_cells(c, part) : 0;
  long double count = cells ? count_grid(c, part, cells, misses) : count_branches(c, part, depth);
  slot = count_recall(c, key);
  c->stored++;
  if (slot && count < 1e300L)
    *slot = (count_slot){{key[0], key[1]}, {(double)count, (double)(count - (double)count)}};
  return count;
}

static struct count_frame *count_frame_at(counter *c, size_t depth) {
  if (depth == COUNT_MOST_DEPTH) return NULL;
  struct count_frame *frame = &c->frames[depth];
  if (!frame->sets)
    *frame = (struct count_frame){VS_NEW(&c->pool, uint64_t, 3 * c->component->words),
                                  VS_NEW(&c->pool, uint32_t, c->component->factor_count),
                                  VS_NEW(&c->pool, bool, c->most_levels + 1)};
  return vs_ok(c->pool.context) ? frame : NULL;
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

static long double count_parts(counter *c, count_part whole, size_t depth) {
  size_t words = c->component->words, count = 0;
  struct count_frame *frame = count_frame_at(c, depth);
  if (!frame) *c->budget = -1;
  if (!frame || !count_spend(c, 60 + whole.factor_count * (4 + words))) return -1;
  uint64_t *left = frame->sets, *taken = left + words;
  long double product = 1;
  memcpy(left, whole.misses, words * sizeof *left);
  for (size_t i = 0; i < whole.factor_count; i++) {
    const uint64_t *asked = c->component->factors[whole.factors[i]].asked;
    if (!count_sets_meet(asked, whole.misses, words)) {
      product *= count_total(c, whole.factors[i]);
      continue;
    }
    frame->factors[count++] = whole.factors[i];
    for (size_t w = 0; w < words; w++) left[w] &= ~asked[w];
  }
  /* A miss that asks nothing of the factors that are left is covered for good. */
  if (vs_next_bit(left, words, 0) != SIZE_MAX) return 0;
  memcpy(left, whole.misses, words * sizeof *left);
  while (count && product > 0 && *c->budget >= 0) {
    size_t gathered = count_gather(c, frame->factors, count, left, taken);
    count -= gathered;
    if (*c->budget >= 0)
      product *= count_connected(c, (count_part){taken, frame->factors + count, gathered}, depth);
  }
  return product;
}

long double vs_count_exactly(vs_context *context, const vs_component *component,
                             double *const *weights, int64_t *budget) {
  counter c = {vs_pool_for(context), component, weights, .budget = budget};
  uint32_t *factors = VS_NEW(&c.pool, uint32_t, component->factor_count);
  uint64_t *misses = VS_NEW(&c.pool, uint64_t, component->words);
  long double count = -1;
  if (vs_ok(context)) {
    for (uint32_t f = 0; f < component->factor_count; f++) {
      factors[f] = f;
      c.most_levels = VS_MAX(c.most_levels, component->factors[f].level_count);
    }
    vs_bits_fill(misses, component->miss_count);
    count = count_parts(&c, (count_part){misses, factors, component->factor_count}, 0);
  }
  vs_pool_clear(&c.pool);
  return *budget < 0 || !vs_ok(context) ? -1 : count;
}
