/* Every member of a finite version space, like an odometer over its factors that skips all that
** follows a choice which covers a miss. */
#include "families/exact/product.h"
#include "families/exact/space.h"

typedef struct {
  vs_listing listing;
  vs_context *context;
  vs_product product;
  bool started;
  uint32_t *options;
  double *variants;
  /* By factor, a bitset each: the misses that earlier choices cover, and those that ask of it or
  ** of a later one. */
  uint64_t *covered, *unsettled;
} hypotheses_listing;

/* Whether a factor's option leaves no miss covered that later factors cannot exclude. */
static bool hypotheses_option_fits(hypotheses_listing *state, size_t f) {
  const vs_factor *factor = &state->product.factors[f];
  size_t words = state->product.words;
  uint64_t *covered = state->covered + (f + 1) * words;
  vs_factor_apply(factor, &factor->options[state->options[f]], covered - words, covered, words);
  for (size_t w = 0; w < words; w++)
    if (covered[w] & ~state->unsettled[(f + 1) * words + w]) return false;
  return factor->options[state->options[f]].weight > 0;
}

/* Moves to the first choices that fit, from those that factor `f` and earlier ones now have. */
static bool hypotheses_settle(hypotheses_listing *state, size_t f) {
  const vs_product *product = &state->product;
  while (f < product->factor_count) {
    if (!vs_work(state->context, 10 + 10 * product->words)) return false;
    if (state->options[f] == product->factors[f].option_count) {
      state->options[f] = 0;
      if (!f) return false;
      state->options[--f]++;
    } else if (hypotheses_option_fits(state, f)) {
      f++;
    } else {
      state->options[f]++;
    }
  }
  return true;
}

static bool hypotheses_advance(hypotheses_listing *state) {
  const vs_product *product = &state->product;
  if (!state->started) {
    state->started = true;
    return hypotheses_settle(state, 0);
  }
  for (size_t f = product->factor_count; f--; state->variants[f] = 0)
    if (++state->variants[f] < product->factors[f].options[state->options[f]].weight) return true;
  if (!product->factor_count) return false;
  state->options[product->factor_count - 1]++;
  return hypotheses_settle(state, product->factor_count - 1);
}

static bool hypotheses_next(vs_listing *listing, vs_pool *pool, vs_member *member) {
  hypotheses_listing *state = (hypotheses_listing *)listing;
  while (vs_work(state->context, 100) && hypotheses_advance(state)) {
    if (vs_product_hypothesis(&state->product, state->options, state->variants, pool,
                              &member->hypothesis))
      return true;
    vs_pool_reset(pool);
  }
  return false;
}

vs_listing *vs_exact_hypotheses(void *learnt, vs_pool *pool) {
  hypotheses_listing *state = VS_NEW(pool, hypotheses_listing, 1);
  if (!state || !vs_product_build(pool, learnt, &state->product) ||
      !vs_product_can_list(&state->product, pool->context))
    return NULL;
  const vs_column *unlisted = vs_space_unbounded_column(learnt, false);
  if (unlisted) {
    vs_fail(pool->context,
            "there is no positive example yet, and column %.100s has no declared values to start "
            "from; add a positive, or declare them, as in category(a, b) or range(0, 9, 1)",
            unlisted->name);
    return NULL;
  }
  const vs_column *continuous = vs_space_unbounded_column(learnt, true);
  if (continuous) {
    vs_fail(pool->context,
            "column %.100s has endlessly many intervals; declare it with a step, as in "
            "range(0, 100, 5), or list S and G with vs_boundary",
            continuous->name);
    return NULL;
  }
  size_t count = state->product.factor_count, words = state->product.words;
  state->listing.next = hypotheses_next;
  state->context = pool->context;
  state->options = VS_NEW(pool, uint32_t, count);
  state->variants = VS_NEW(pool, double, count);
  state->covered = vs_new(pool, count + 1, words * sizeof(uint64_t));
  state->unsettled = vs_new(pool, count + 1, words * sizeof(uint64_t));
  if (!vs_ok(pool->context)) return NULL;
  vs_bits_fill(state->covered, state->product.miss_count);
  for (size_t f = count; f--;)
    for (size_t w = 0; w < words; w++)
      state->unsettled[f * words + w] =
          state->unsettled[(f + 1) * words + w] | state->product.factors[f].asked[w];
  return &state->listing;
}
