/* S, and then G as the minimal ways to exclude every miss, after the MMCS algorithm (Murakami and
** Uno 2014).
**
** All factors start at their most general option. Each step takes a miss that is still covered, and
** narrows one factor to exclude it: the first factor that excludes it in the member being built,
** which makes the path to each member unique. A step stands only while every narrowed factor is
** as wide as it can be without covering a miss that it alone excludes. */
#include "families/exact/product.h"
#include "families/exact/space.h"

typedef struct {
  uint64_t *covered; /* the misses that no earlier step excludes */
  uint64_t *once;    /* those that exactly one does */
  size_t miss;
  size_t factor, option; /* the next to try or, below the top of the stack, one past the chosen */
} boundary_step;

typedef struct {
  vs_listing listing;
  vs_pool *pool;
  vs_space *space;
  bool specific_is_listed, started;
  vs_product product;
  uint32_t *options; /* by factor */
  boundary_step *steps;
  size_t depth; /* the steps in use */
  /* Scratch. */
  bool *critical;  /* by level */
  uint32_t *least; /* by factor, twice; NULL if no factor has more than one level */
  uint64_t *rest;  /* misses */
} boundary_listing;

static bool boundary_is_narrowed(const boundary_listing *state, size_t f) {
  return state->options[f] + 1 != state->product.factors[f].option_count;
}

static bool boundary_is_maximal(boundary_listing *state, size_t f, const uint64_t *once) {
  const vs_factor *factor = &state->product.factors[f];
  const vs_choice *option = &factor->options[state->options[f]];
  memset(state->critical, 0, (size_t)factor->level_count + 2);
  for (size_t w = 0; w < state->product.words; w++)
    for (uint64_t left = once[w] & factor->asked[w]; left; left &= left - 1) {
      uint32_t level = vs_factor_level(factor, 64 * w + (size_t)__builtin_ctzll(left));
      if (vs_choice_covers(factor, option, level)) continue;
      state->critical[level] = true;
      if (vs_factor_is_chain(factor) && level == option->high + 1) return true;
    }
  vs_work(state->pool->context, 20 + 8 * state->product.words);
  return vs_choice_is_maximal(state->product.schema, factor, state->options[f], state->critical);
}

/* Whether an option excludes the top step's miss, and leaves those of earlier steps to the factors
** that were chosen for them. */
static bool boundary_may_choose(const boundary_listing *state, size_t f, const vs_choice *option) {
  const vs_factor *factor = &state->product.factors[f];
  for (size_t d = state->depth; d--;) {
    const boundary_step *step = &state->steps[d];
    bool top = d + 1 == state->depth;
    if (!top && (f > step->factor || !vs_bit(factor->asked, step->miss))) continue;
    if (vs_choice_covers(factor, option, vs_factor_level(factor, step->miss)) == top) return false;
  }
  return true;
}

static bool boundary_prepare_step(boundary_listing *state, size_t depth) {
  boundary_step *step = &state->steps[depth];
  if (!step->covered) {
    step->covered = VS_NEW(state->pool, uint64_t, state->product.words);
    step->once = VS_NEW(state->pool, uint64_t, state->product.words);
  }
  step->factor = step->option = 0;
  return vs_ok(state->pool->context);
}

/* Raises `least` to what each factor must cover if a narrowed chain is to keep one of the misses
** that hold it in place. */
static void boundary_spare_witness(boundary_listing *state, size_t narrowed, const uint64_t *once) {
  const vs_factor *factors = state->product.factors, *chain = &factors[narrowed];
  size_t width = state->product.factor_count;
  uint32_t *lowest = memset(state->least + width, 0xff, width * sizeof *lowest);
  VS_EACH_BIT(miss, once, state->product.words) {
    if (vs_level_asked(chain, miss) != state->options[narrowed] + 1) continue;
    for (size_t f = 0; f < width; f++)
      lowest[f] = VS_MIN(lowest[f], vs_level_asked(&factors[f], miss));
    if (!vs_work(state->pool->context, 3 * width)) return;
  }
  for (size_t f = 0; f < width; f++) state->least[f] = VS_MAX(state->least[f], lowest[f]);
}

/* Whether the factors that are left could still exclude every miss, each at the narrowest option
** that the steps so far allow. Without this, ranges lead into dead ends past all counting. */
static bool boundary_can_finish(boundary_listing *state, const boundary_step *next) {
  const vs_factor *factors = state->product.factors;
  size_t width = state->product.factor_count, words = state->product.words;
  memset(state->least, 0, width * sizeof *state->least);
  for (const boundary_step *step = state->steps; step < next; step++) {
    for (size_t f = 0; f < step->factor; f++)
      state->least[f] = VS_MAX(state->least[f], vs_level_asked(&factors[f], step->miss));
    if (vs_factor_is_chain(&factors[step->factor]))
      boundary_spare_witness(state, step->factor, next->once);
  }
  memcpy(state->rest, next->covered, words * sizeof *state->rest);
  for (size_t f = 0; f < width && vs_work(state->pool->context, 10 * words); f++) {
    if (boundary_is_narrowed(state, f)) continue;
    size_t least = VS_MIN(state->least[f], state->options[f]);
    if (vs_factor_is_chain(&factors[f]))
      vs_factor_apply(&factors[f], &factors[f].options[least], state->rest, state->rest, words);
    else
      vs_bits_and_not(state->rest, state->rest, factors[f].asked, words);
  }
  return vs_next_bit(state->rest, words, 0) == SIZE_MAX;
}

/* Fills in the step after the top one, with a factor narrowed. Returns whether that stands. */
static bool boundary_narrow(boundary_listing *state, size_t f) {
  if (!boundary_prepare_step(state, state->depth)) return false;
  const vs_factor *factor = &state->product.factors[f];
  const vs_choice *option = &factor->options[state->options[f]];
  boundary_step *step = &state->steps[state->depth - 1], *next = step + 1;
  size_t words = state->product.words;
  vs_factor_apply(factor, option, step->covered, next->covered, words);
  vs_factor_apply(factor, option, step->once, next->once, words);
  for (size_t w = 0; w < words; w++) next->once[w] |= step->covered[w] & ~next->covered[w];
  vs_work(state->pool->context, factor->levels ? 30 * words : words);
  for (size_t d = state->depth; d--;)
    if (!boundary_is_maximal(state, state->steps[d].factor, next->once)) return false;
  return !state->least || boundary_can_finish(state, next);
}

/* A chain stops only just short of a miss that is still covered. Returns its first such option from
** the top step's on. */
static size_t boundary_next_stop(boundary_listing *state, const boundary_step *step) {
  const vs_factor *factor = &state->product.factors[step->factor];
  if (!factor->levels || !vs_factor_is_chain(factor)) return step->option;
  size_t stop = factor->option_count;
  for (size_t w = 0; w < state->product.words; w++)
    for (uint64_t left = step->covered[w] & factor->asked[w]; left; left &= left - 1) {
      size_t level = factor->levels[64 * w + (size_t)__builtin_ctzll(left)];
      stop = VS_MIN(stop, level > step->option ? level - 1 : stop);
    }
  vs_work(state->pool->context, 10 * state->product.words);
  return stop;
}

/* Moves the top step on to its next choice that stands. Returns false if there is none. */
static bool boundary_advance(boundary_listing *state) {
  boundary_step *step = &state->steps[state->depth - 1];
  for (; step->factor < state->product.factor_count; step->factor++, step->option = 0) {
    const vs_factor *factor = &state->product.factors[step->factor];
    if (!step->option &&
        (!vs_bit(factor->asked, step->miss) || boundary_is_narrowed(state, step->factor)))
      continue;
    while ((step->option = boundary_next_stop(state, step)) + 1 < factor->option_count &&
           vs_work(state->pool->context, 5 + state->depth)) {
      state->options[step->factor] = (uint32_t)step->option++;
      if (boundary_may_choose(state, step->factor, &factor->options[step->option - 1]) &&
          boundary_narrow(state, step->factor))
        return true;
    }
    state->options[step->factor] = (uint32_t)factor->option_count - 1;
  }
  return false;
}

/* Returns whether the step after the top one has no miss left to exclude. If it has, pushes it. */
static bool boundary_is_complete(boundary_listing *state) {
  boundary_step *next = &state->steps[state->depth];
  next->miss = vs_next_bit(next->covered, state->product.words, 0);
  state->depth += next->miss != SIZE_MAX;
  return next->miss == SIZE_MAX;
}

static bool boundary_start(boundary_listing *state) {
  vs_product *product = &state->product;
  if (!vs_product_build(state->pool, state->space, product) ||
      !vs_product_can_list(product, state->pool->context))
    return false;
  size_t most_levels = 0;
  state->options = VS_NEW(state->pool, uint32_t, product->factor_count);
  for (size_t f = 0; state->options && f < product->factor_count; f++) {
    state->options[f] = (uint32_t)product->factors[f].option_count - 1;
    most_levels = VS_MAX(most_levels, product->factors[f].level_count);
  }
  state->critical = VS_NEW(state->pool, bool, most_levels + 2);
  if (most_levels > 1) state->least = VS_NEW(state->pool, uint32_t, 2 * product->factor_count);
  state->rest = VS_NEW(state->pool, uint64_t, product->words);
  state->steps = VS_NEW(state->pool, boundary_step, product->factor_count + 2);
  if (!vs_ok(state->pool->context) || !boundary_prepare_step(state, 0)) return false;
  vs_bits_fill(state->steps[0].covered, product->miss_count);
  return true;
}

/* Finds the next member of G in `options`. */
static bool boundary_find(boundary_listing *state) {
  if (!state->started) {
    state->started = true;
    if (!boundary_start(state)) return false;
    if (boundary_is_complete(state)) return true;
  }
  while (state->depth && vs_ok(state->pool->context)) {
    if (!boundary_advance(state))
      state->depth--;
    else if (boundary_is_complete(state))
      return true;
  }
  return false;
}

static bool boundary_next(vs_listing *listing, vs_pool *pool, vs_member *member) {
  boundary_listing *state = (boundary_listing *)listing;
  if (!state->specific_is_listed) {
    state->specific_is_listed = true;
    *member = (vs_member){'S', state->space->misses.axes.specific};
    if (state->space->specific.exists) return true;
  }
  member->side = 'G';
  while (boundary_find(state)) {
    if (vs_product_hypothesis(&state->product, state->options, NULL, pool, &member->hypothesis))
      return true;
    vs_pool_reset(pool);
  }
  return false;
}

vs_listing *vs_exact_boundary(void *learnt, vs_pool *pool) {
  boundary_listing state = {{boundary_next}, pool, learnt};
  return vs_copy(pool, &state, sizeof state);
}
