/* Votes. A row's share of the space is the product of its shares of the components. */
#include "families/exact/voter.h"

struct vs_vote_scratch {
  vs_cover_need *demands, *batch;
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
  vs_vote_scratch scratch = {VS_NEW(components->pool, vs_cover_need, width),
                             VS_NEW(components->pool, vs_cover_need, width),
                             VS_NEW(components->pool, double, most_options)};
  for (size_t c = 0; c < width; c++)
    scratch.sets_may_be_empty |=
        !space->specific.exists && space->schema->columns[c].kind == VS_SET;
  if (vs_ok(components->pool->context))
    components->scratch = vs_copy(components->pool, &scratch, sizeof scratch);
  return components->scratch ? components : NULL;
}

static double vote_prior(const vs_components *components, const vs_cover_need *demand) {
  if (vs_factor_is_chain(demand->factor)) return vs_chain_share(demand, demand->entry->tail);
  double sum = 0;
  vs_cover_need_weights(components->product.schema, demand, components->scratch->weights);
  for (size_t j = 0; j < demand->factor->option_count; j++) sum += components->scratch->weights[j];
  vs_work(components->pool->context, 5 * demand->factor->option_count);
  return sum / demand->entry->tail[0];
}

/* Finds the one factor, if any, of which a column's value asks something. Halves `*free` for a
** missing value that no example had. */
static bool vote_find_demand(const vs_components *components, size_t column, const vs_value *value,
                             vs_cover_need *demand, double *free) {
  const vs_product *product = &components->product;
  const vs_factor *factor = &product->factors[product->first_factor[column]];
  const vs_factor *end = &product->factors[product->first_factor[column + 1]];
  bool set = product->schema->columns[column].kind == VS_SET;
  if ((set || (factor < end && factor->role == VS_FACTOR_BOUND)) && !value->type &&
      !vs_saw_missing(&product->schema->seen[column]))
    *free /= 2;
  *demand = (vs_cover_need){.value = value, .option = 1, .share = 1};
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
    demand->option = vs_chain_reach(product->schema, factor, value, &demand->share);
    if (demand->option || demand->share < 1) break;
  }
  if (!factor || factor == end) return false;
  demand->factor = factor;
  demand->entry = &components->entries[factor - product->factors];
  demand->prior = vote_prior(components, demand);
  return true;
}

/* Keeps in the scratch a row's demands on the components, and returns how many. `*free` is its
** share of the other factors. */
static size_t vote_find_demands(const vs_components *components, const vs_value *row,
                                double *free) {
  size_t count = 0;
  *free = 1;
  for (size_t c = 0; c < components->product.schema->width; c++) {
    vs_cover_need *demand = &components->scratch->demands[count];
    if (!vote_find_demand(components, c, &row[c], demand, free)) continue;
    if (demand->entry->part && demand->prior > 0)
      count++;
    else
      *free *= demand->prior;
  }
  return count;
}

/* Misses only ever take away the more general options of a chain, so leaving them out can only
** raise a vote. */
static double vote_ceiling(const vs_cover_need *demands, size_t count) {
  double ceiling = 1;
  for (size_t i = 0; i < count; i++)
    if (vs_factor_is_chain(demands[i].factor)) ceiling *= demands[i].prior;
  return ceiling;
}

static vs_voter *vote_voter(vs_components *components, vs_counted_component *part) {
  if (!part->voter) part->voter = vs_voter_for(components->pool, components->product.schema, part);
  return part->voter;
}

static double vote_undecided(vs_components *components, const vs_value *row) {
  double vote;
  size_t count = vote_find_demands(components, row, &vote);
  vs_cover_need *demands = components->scratch->demands, *batch = components->scratch->batch;
  while (count) {
    vs_counted_component *part = demands[0].entry->part;
    size_t taken = 0, left = 0;
    for (size_t i = 0; i < count; i++)
      *(demands[i].entry->part == part ? &batch[taken++] : &demands[left++]) = demands[i];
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

/* However the arithmetic rounds, an undecided row's vote is never 0 or 1, and a tie is a tie. */
static double vote_rounded(double vote) {
  if (fabs(vote - 0.5) < 0x1p-44) return 0.5;
  return vote > 1e-300 ? VS_MIN(vote, 1 - 0x1p-40) : 1e-300;
}

double vs_exact_vote(void *learnt, const vs_instance *instance) {
  vs_verdict verdict = vs_space_covers(learnt, instance->values);
  if (verdict != VS_UNDECIDED) return verdict == VS_YES;
  vs_components *components = vote_components(learnt);
  return components ? vote_rounded(vote_undecided(components, instance->values)) : 0;
}

double vs_exact_vote_bound(void *learnt, const vs_instance *instance) {
  vs_components *components = vote_components(learnt);
  if (!components || components->scratch->sets_may_be_empty) return 1;
  double free;
  size_t count = vote_find_demands(components, instance->values, &free);
  return vote_rounded(free * vote_ceiling(components->scratch->demands, count));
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
