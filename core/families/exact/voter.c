/* The choice of a method, and the plainest one: counting again for each row. */
#include "families/exact/voter.h"

/* What one row may cost. Votes by volume rest on a convention, so they get less. */
#define VOTER_MOST_TERMS 16384
#define VOTER_MOST_TERMS_BY_VOLUME 512
#define VOTER_CHAINS_BUDGET 200000
/* Draws say nothing about other factors. */
#define VOTER_OTHERS_BUDGET 4000000

/* Beside so few misses, a big table is a waste of memory. */
#define VOTER_FEW_MISSES 8
#define VOTER_SMALL_TABLE 4096

typedef struct {
  vs_voter voter;
  vs_context *context;
  const vs_schema *schema;
  vs_counted_component *part;
  long double total;
} voter_recount;

void vs_cover_need_weights(const vs_schema *schema, const vs_cover_need *demand, double *weights) {
  const vs_factor *factor = demand->factor;
  if (!vs_factor_is_chain(factor)) {
    vs_factor_covering(schema, factor, demand->value, weights);
    return;
  }
  for (size_t j = 0; j < factor->option_count; j++)
    weights[j] =
        factor->options[j].weight * (j == demand->option ? demand->share : j > demand->option);
}

static double voter_count_again(vs_voter *voter, const vs_cover_need *demands, size_t count) {
  voter_recount *recount = (voter_recount *)voter;
  /* Taking options away seldom makes counting harder, and never by much. */
  int64_t budget = 16 * (int64_t)VOTER_OTHERS_BUDGET;
  long double covering =
      vs_count_meeting(recount->context, recount->schema, recount->part, demands, count, &budget);
  double prior = 1;
  for (size_t i = 0; i < count; i++) prior *= demands[i].prior;
  return covering < 0 ? prior : recount->total > 0 ? (double)(covering / recount->total) : 0;
}

long double vs_count_meeting(vs_context *context, const vs_schema *schema,
                             vs_counted_component *part, const vs_cover_need *demands, size_t count,
                             int64_t *budget) {
  for (size_t i = 0; i < count; i++)
    vs_cover_need_weights(schema, &demands[i], part->weights[demands[i].entry->index]);
  long double covering = vs_count_exactly(context, &part->component, part->weights, budget);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < demands[i].factor->option_count; j++)
      part->weights[demands[i].entry->index][j] = demands[i].factor->options[j].weight;
  return covering;
}

static vs_voter *voter_by_counting(vs_pool *pool, const vs_schema *schema,
                                   vs_counted_component *part, int64_t budget) {
  long double total = vs_count_exactly(pool->context, &part->component, part->weights, &budget);
  voter_recount *recount = total < 0 ? NULL : VS_NEW(pool, voter_recount, 1);
  if (recount) *recount = (voter_recount){{voter_count_again}, pool->context, schema, part, total};
  return (vs_voter *)recount;
}

vs_voter *vs_voter_for(vs_pool *pool, const vs_schema *schema, vs_counted_component *part) {
  const vs_component *component = &part->component;
  bool chains = true, by_volume = false;
  double hypotheses = 1;
  for (size_t f = 0; f < component->factor_count; f++) {
    const vs_factor *factor = &component->factors[f];
    chains &= vs_factor_is_chain(factor);
    by_volume |= factor->role == VS_FACTOR_BOUND && !factor->scale.discrete;
    hypotheses *= part->entries[f]->tail[0];
  }
  bool few = component->miss_count <= VOTER_FEW_MISSES;
  if (chains && !by_volume && hypotheses <= (few ? VOTER_SMALL_TABLE : VS_TABLE_MOST_HYPOTHESES))
    return vs_voter_by_table(pool, part);
  vs_voter *voter = NULL;
  if (chains)
    voter =
        vs_voter_by_terms(pool, part, by_volume ? VOTER_MOST_TERMS_BY_VOLUME : VOTER_MOST_TERMS);
  if (!voter && !(chains && by_volume))
    voter =
        voter_by_counting(pool, schema, part, chains ? VOTER_CHAINS_BUDGET : VOTER_OTHERS_BUDGET);
  return voter || !vs_ok(pool->context) ? voter : vs_voter_by_sample(pool, part);
}
