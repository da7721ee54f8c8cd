/* Votes. A row's share of the space is the product of its shares of the components. */
#include "families/exact/components.h"

/* What one row may cost. Votes by volume rest on a convention, so they get less. */
#define VOTER_MOST_TERMS 16384
#define VOTER_MOST_TERMS_BY_VOLUME 512
#define VOTER_CHAINS_BUDGET 200000
/* Draws say nothing about other factors. */
#define VOTER_OTHERS_BUDGET 4000000

/* Beside so few misses, a big table is a waste of memory. */
#define VOTER_FEW_MISSES 8
#define VOTER_SMALL_TABLE 4096

/* The plainest method: counting again for each row. */
typedef struct {
  vs_voter voter;
  vs_context *context;
  const vs_schema *schema;
  vs_counted_component *part;
  vs_wide total;
} voter_recount;

static double voter_count_again(vs_voter *voter, const vs_need *needs, size_t count) {
  voter_recount *recount = (voter_recount *)voter;
  /* Taking options away seldom makes counting harder, and never by much. */
  int64_t budget = 16 * (int64_t)VOTER_OTHERS_BUDGET;
  vs_wide covering =
      vs_count_meeting(recount->context, recount->schema, recount->part, needs, count, &budget);
  double prior = 1;
  for (size_t i = 0; i < count; i++) prior *= needs[i].prior;
  return budget < 0 ? prior : recount->total.high > 0 ? vs_wide_ratio(covering, recount->total) : 0;
}

static vs_voter *voter_by_counting(vs_pool *pool, const vs_schema *schema,
                                   vs_counted_component *part, int64_t budget) {
  vs_wide total = vs_count_exactly(pool->context, &part->component, part->weights, &budget);
  voter_recount *recount = budget < 0 ? NULL : VS_NEW(pool, voter_recount, 1);
  if (recount) *recount = (voter_recount){{voter_count_again}, pool->context, schema, part, total};
  return (vs_voter *)recount;
}

/* The cheapest method that serves, exact if the budget for one row allows. NULL on failure. */
static vs_voter *voter_for(vs_pool *pool, const vs_schema *schema, vs_counted_component *part) {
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

struct vs_vote_scratch {
  vs_need *needs, *batch;
  double *weights;        /* for any one factor */
  bool sets_may_be_empty; /* so that some members of the product are the empty concept */
};

/* A space's components, with scratch for votes. NULL on failure. */
static vs_components *vote_components(vs_space *space) {
  vs_components *components = vs_components_of(space, false);
  if (!components || components->scratch) return components;
  size_t most_options = 0, width = space->schema->width;
  for (size_t f = 0; f < components->product.factor_count; f++)
    most_options = VS_MAX(most_options, components->product.factors[f].option_count);
  vs_vote_scratch scratch = {VS_NEW(components->pool, vs_need, width),
                             VS_NEW(components->pool, vs_need, width),
                             VS_NEW(components->pool, double, most_options)};
  for (size_t c = 0; c < width; c++)
    scratch.sets_may_be_empty |=
        !space->specific.exists && space->schema->columns[c].kind == VS_SET;
  if (vs_ok(components->pool->context))
    components->scratch = vs_copy(components->pool, &scratch, sizeof scratch);
  return components->scratch ? components : NULL;
}

static double vote_prior(const vs_components *components, const vs_need *need) {
  if (vs_factor_is_chain(need->factor)) return vs_chain_share(need, need->entry->tail);
  double sum = 0;
  vs_need_weights(components->product.schema, need, components->scratch->weights);
  for (size_t j = 0; j < need->factor->option_count; j++) sum += components->scratch->weights[j];
  vs_work(components->pool->context, 5 * need->factor->option_count);
  return sum / need->entry->tail[0];
}

/* Finds the one factor, if any, of which a column's value asks something. Halves `*free` for a
** missing value that no example had. */
static bool vote_find_need(const vs_components *components, size_t column, const vs_value *value,
                           vs_need *need, double *free) {
  const vs_product *product = &components->product;
  const vs_factor *factor = &product->factors[product->first_factor[column]];
  const vs_factor *end = &product->factors[product->first_factor[column + 1]];
  bool set = product->schema->columns[column].kind == VS_SET;
  if ((set || (factor < end && factor->role == VS_FACTOR_BOUND)) && !value->type &&
      !vs_saw_missing(&product->schema->seen[column]))
    *free /= 2;
  *need = (vs_need){.value = value, .option = 1, .share = 1};
  if (set) {
    factor = vs_product_member(product, column, value);
  } else if (factor < end && factor->role == VS_FACTOR_BOUND && value->type == VS_NUMBER) {
    /* An interval's two chains come lower first. Asking each in turn is much slower. */
    const vs_test *test = factor->constraint->test;
    bool above = vs_below(&test->high.value, value);
    if (!(above | vs_below(value, &test->low.value))) return false;
    factor += above;
    end = factor + 1;
  }
  for (; !set && factor < end && vs_factor_is_chain(factor); factor++) {
    need->option = vs_chain_reach(product->schema, factor, value, &need->share);
    if (need->option || need->share < 1) break;
  }
  if (!factor || factor == end) return false;
  need->factor = factor;
  need->entry = &components->entries[factor - product->factors];
  need->prior = vote_prior(components, need);
  return true;
}

/* Keeps in the scratch a row's needs on the components, and returns how many. `*free` is its
** share of the other factors. */
static size_t vote_find_needs(const vs_components *components, const vs_value *row, double *free) {
  size_t count = 0;
  *free = 1;
  for (size_t c = 0; c < components->product.schema->width; c++) {
    vs_need *need = &components->scratch->needs[count];
    if (!vote_find_need(components, c, &row[c], need, free)) continue;
    if (need->entry->part && need->prior > 0)
      count++;
    else
      *free *= need->prior;
  }
  return count;
}

/* Misses only ever take away the more general options of a chain, so leaving them out can only
** raise a vote. */
static double vote_ceiling(const vs_need *needs, size_t count) {
  double ceiling = 1;
  for (size_t i = 0; i < count; i++)
    if (vs_factor_is_chain(needs[i].factor)) ceiling *= needs[i].prior;
  return ceiling;
}

static vs_voter *vote_voter(vs_components *components, vs_counted_component *part) {
  if (!part->voter) part->voter = voter_for(components->pool, components->product.schema, part);
  return part->voter;
}

static double vote_undecided(vs_components *components, const vs_value *row) {
  double vote;
  size_t count = vote_find_needs(components, row, &vote);
  vs_need *needs = components->scratch->needs, *batch = components->scratch->batch;
  while (count) {
    vs_counted_component *part = needs[0].entry->part;
    size_t taken = 0, left = 0;
    for (size_t i = 0; i < count; i++)
      *(needs[i].entry->part == part ? &batch[taken++] : &needs[left++]) = needs[i];
    count = left;
    vs_voter *voter = vote_voter(components, part);
    double share = voter ? voter->share(voter, batch, taken) : 0, most = vote_ceiling(batch, taken);
    vote *= VS_MIN(VS_MAX(share, 0), most);
  }
  if (!components->scratch->sets_may_be_empty) return vote;
  return vs_components_of(components->product.space, true) && components->not_empty > 0
             ? vote / components->not_empty
             : 0;
}

double vs_exact_vote(void *learnt, const vs_instance *instance) {
  vs_verdict verdict = vs_space_covers(learnt, instance->values);
  if (verdict != VS_UNDECIDED) return verdict == VS_YES;
  vs_components *components = vote_components(learnt);
  return components ? vs_undecided_vote(vote_undecided(components, instance->values)) : 0;
}

double vs_exact_vote_bound(void *learnt, const vs_instance *instance) {
  vs_components *components = vote_components(learnt);
  if (!components || components->scratch->sets_may_be_empty) return 1;
  double free;
  size_t count = vote_find_needs(components, instance->values, &free);
  return vs_undecided_vote(free * vote_ceiling(components->scratch->needs, count));
}

bool vs_exact_votes_estimated(vs_space *space) {
  vs_components *components = vote_components(space);
  if (!components || components->product.partial) return true;
  for (size_t p = 0; p < components->part_count; p++) {
    const vs_voter *voter = vote_voter(components, &components->parts[p]);
    if (!voter || voter->estimated) return true;
  }
  return components->scratch->sets_may_be_empty && vs_components_of(space, true) &&
         components->estimated;
}
