/* The choice of a method, and the plainest one: counting again for each row. */
#include "families/exact/poll.h"

/* What one row may cost. Votes by volume rest on a convention, so they get less. */
#define POLL_MOST_TERMS 16384
#define POLL_MOST_TERMS_BY_VOLUME 512
#define POLL_CHAINS_BUDGET 200000
/* Draws say nothing about other factors. */
#define POLL_OTHERS_BUDGET 4000000

/* Beside so few misses, a big table is a waste of memory. */
#define POLL_FEW_MISSES 8
#define POLL_SMALL_TABLE 4096

typedef struct {
  vs_poll poll;
  vs_context *context;
  const vs_schema *schema;
  vs_census_part *part;
  long double total;
} poll_recount;

void vs_demand_weights(const vs_schema *schema, const vs_demand *demand, double *weights) {
  const vs_factor *factor = demand->factor;
  if (!vs_factor_is_chain(factor)) {
    vs_factor_covering(schema, factor, demand->value, weights);
    return;
  }
  for (size_t j = 0; j < factor->option_count; j++)
    weights[j] =
        factor->options[j].weight * (j == demand->option ? demand->share : j > demand->option);
}

static double poll_count_again(vs_poll *poll, const vs_demand *demands, size_t count) {
  poll_recount *recount = (poll_recount *)poll;
  /* Taking options away seldom makes counting harder, and never by much. */
  int64_t budget = 16 * (int64_t)POLL_OTHERS_BUDGET;
  long double covering =
      vs_count_meeting(recount->context, recount->schema, recount->part, demands, count, &budget);
  double prior = 1;
  for (size_t i = 0; i < count; i++) prior *= demands[i].prior;
  return covering < 0 ? prior : recount->total > 0 ? (double)(covering / recount->total) : 0;
}

long double vs_count_meeting(vs_context *context, const vs_schema *schema, vs_census_part *part,
                             const vs_demand *demands, size_t count, int64_t *budget) {
  for (size_t i = 0; i < count; i++)
    vs_demand_weights(schema, &demands[i], part->weights[demands[i].entry->index]);
  long double covering = vs_count_exactly(context, &part->component, part->weights, budget);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < demands[i].factor->option_count; j++)
      part->weights[demands[i].entry->index][j] = demands[i].factor->options[j].weight;
  return covering;
}

static vs_poll *poll_by_counting(vs_pool *pool, const vs_schema *schema, vs_census_part *part,
                                 int64_t budget) {
  long double total = vs_count_exactly(pool->context, &part->component, part->weights, &budget);
  poll_recount *recount = total < 0 ? NULL : VS_NEW(pool, poll_recount, 1);
  if (recount) *recount = (poll_recount){{poll_count_again}, pool->context, schema, part, total};
  return (vs_poll *)recount;
}

vs_poll *vs_poll_for(vs_pool *pool, const vs_schema *schema, vs_census_part *part) {
  const vs_component *component = &part->component;
  bool chains = true, by_volume = false;
  double hypotheses = 1;
  for (size_t f = 0; f < component->factor_count; f++) {
    const vs_factor *factor = &component->factors[f];
    chains &= vs_factor_is_chain(factor);
    by_volume |= factor->role == VS_FACTOR_BOUND && !factor->scale.discrete;
    hypotheses *= part->entries[f]->tail[0];
  }
  bool few = component->miss_count <= POLL_FEW_MISSES;
  if (chains && !by_volume && hypotheses <= (few ? POLL_SMALL_TABLE : VS_TABLE_MOST_HYPOTHESES))
    return vs_poll_by_table(pool, part);
  vs_poll *poll = NULL;
  if (chains)
    poll = vs_poll_by_terms(pool, part, by_volume ? POLL_MOST_TERMS_BY_VOLUME : POLL_MOST_TERMS);
  if (!poll && !(chains && by_volume))
    poll = poll_by_counting(pool, schema, part, chains ? POLL_CHAINS_BUDGET : POLL_OTHERS_BUDGET);
  return poll || !vs_ok(pool->context) ? poll : vs_poll_by_draws(pool, part);
}
