/* Votes from a sample of the consistent hypotheses.
**
** A row's share would be the product of its shares of the chains, if those were independent. The
** draws give each of those, and the factor by which the chains go together: how many draws reach
** the row in all of them, against how many chance would make. Other factors go by their prior. */
#include "families/exact/components.h"

#define DRAWS_FOR_VOTES 4096
#define DRAWS_BUDGET 400000000
/* Fewer draws than this that reach a row say little about its share. */
#define DRAWS_FEWEST_HITS 8
/* An option shares the set of an earlier one unless that has this many times its draws. */
#define DRAWS_SET_RATIO 1.03

typedef struct {
  const uint64_t *draws;
  double share;
} draw_set;

typedef struct {
  double *at_least; /* by option, and one more: the share of the draws there or above */
  draw_set *sets;   /* by option: those draws, and perhaps a few more */
} draw_chain;

typedef struct {
  vs_voter voter;
  size_t count, words;
  draw_chain *chains; /* by factor */
  uint64_t *hits;     /* scratch */
} draw_voter;

static double draws_share(vs_voter *voter, const vs_need *needs, size_t count) {
  draw_voter *sample = (draw_voter *)voter;
  double apart = 1, by_chance = (double)sample->count, hits = 0;
  const uint64_t *reaching = NULL;
  for (const vs_need *need = needs; need < needs + count; need++) {
    const draw_chain *chain = &sample->chains[need->entry->index];
    double share = chain->sets ? vs_chain_share(need, chain->at_least) : need->prior;
    apart *= share > 0 ? share : VS_MIN(need->prior, 0.5 / (double)sample->count);
    if (!chain->sets || share == 0) continue;
    /* The row lies within an option; the set from whichever end of it is nearer stands for it. */
    const draw_set *set = &chain->sets[need->option];
    set += need->share < 0.5 && chain->at_least[need->option + 1] > 0;
    by_chance *= set->share;
    if (by_chance < 1) continue;
    hits = (double)vs_bits_and(sample->hits, reaching ? reaching : set->draws, set->draws,
                               sample->words);
    reaching = sample->hits;
  }
  if (!reaching || by_chance < 1) return apart;
  return apart * (hits >= DRAWS_FEWEST_HITS ? hits / by_chance : VS_MIN((hits + 1) / by_chance, 1));
}

static draw_chain draws_sort(vs_pool *pool, const uint32_t *options, size_t count, size_t length) {
  draw_chain chain = {VS_NEW(pool, double, length + 1), VS_NEW(pool, draw_set, length)};
  if (!chain.at_least || !chain.sets) return chain;
  for (size_t d = 0; d < count; d++) chain.at_least[options[d]] += 1 / (double)count;
  for (size_t j = length; j--;) chain.at_least[j] += chain.at_least[j + 1];
  for (size_t j = 0; j < length && chain.at_least[j] > 0; j++) {
    if (j && chain.sets[j - 1].share < chain.at_least[j] * DRAWS_SET_RATIO) {
      chain.sets[j] = chain.sets[j - 1];
      continue;
    }
    uint64_t *draws = VS_NEW(pool, uint64_t, vs_words(count));
    if (!vs_work(pool->context, count)) break;
    for (size_t d = 0; d < count; d++) draws[d / 64] |= (uint64_t)(options[d] >= j) << d % 64;
    chain.sets[j] = (draw_set){draws, chain.at_least[j]};
  }
  return chain;
}

vs_voter *vs_voter_by_sample(vs_pool *pool, const vs_counted_component *part) {
  const vs_component *component = &part->component;
  vs_pool scratch = vs_pool_for(pool->context);
  vs_draws draws = {DRAWS_FOR_VOTES};
  vs_count_roughly(&scratch, component, DRAWS_BUDGET, &draws);
  draw_voter sample = {{draws_share, true},
                       draws.count,
                       vs_words(draws.count),
                       VS_NEW(pool, draw_chain, component->factor_count),
                       VS_NEW(pool, uint64_t, vs_words(draws.count))};
  for (size_t f = 0; f < component->factor_count && draws.count && vs_ok(pool->context); f++)
    if (vs_factor_is_chain(&component->factors[f]))
      sample.chains[f] = draws_sort(pool, draws.options + f * draws.count, draws.count,
                                    component->factors[f].option_count);
  vs_pool_clear(&scratch);
  return vs_ok(pool->context) ? vs_copy(pool, &sample, sizeof sample) : NULL;
}
