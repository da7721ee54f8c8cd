/* Votes. A row's share of the space is the product of its shares of the components. */
#include "families/exact/poll.h"

struct vs_ballot {
  vs_demand *demands, *batch;
  double *weights;        /* for any one factor */
  bool sets_may_be_empty; /* so that some members of the product are the empty concept */
};

/* A space's census, with its ballot. NULL on failure. */
static vs_census *vote_census(vs_space *space) {
  vs_census *census = vs_census_of(space, false);
  if (!census || census->ballot) return census;
  size_t most_options = 0, width = space->schema->width;
  for (size_t f = 0; f < census->product.factor_count; f++)
    most_options = VS_MAX(most_options, census->product.factors[f].option_count);
  vs_ballot ballot = {VS_NEW(census->pool, vs_demand, width),
                      VS_NEW(census->pool, vs_demand, width),
                      VS_NEW(census->pool, double, most_options)};
  for (size_t c = 0; c < width; c++)
    ballot.sets_may_be_empty |= !space->specific.exists && space->schema->columns[c].kind == VS_SET;
  if (vs_ok(census->pool->context)) census->ballot = vs_copy(census->pool, &ballot, sizeof ballot);
  return census->ballot ? census : NULL;
}

static double vote_prior(const vs_census *census, const vs_demand *demand) {
  if (vs_factor_is_chain(demand->factor)) return vs_chain_share(demand, demand->entry->tail);
  double sum = 0;
  vs_demand_weights(census->product.schema, demand, census->ballot->weights);
  for (size_t j = 0; j < demand->factor->option_count; j++) sum += census->ballot->weights[j];
  vs_work(census->pool->context, 5 * demand->factor->option_count);
  return sum / demand->entry->tail[0];
}

/* Finds the one factor, if any, of which a column's value asks something. Halves `*free` for a
** missing value that no example had. */
static bool vote_find_demand(const vs_census *census, size_t column, const vs_value *value,
                             vs_demand *demand, double *free) {
  const vs_product *product = &census->product;
  const vs_factor *factor = &product->factors[product->first_factor[column]];
  const vs_factor *end = &product->factors[product->first_factor[column + 1]];
  bool set = product->schema->columns[column].kind == VS_SET;
  if ((set || (factor < end && factor->role == VS_FACTOR_BOUND)) && !value->type &&
      !vs_saw_missing(&product->schema->seen[column]))
    *free /= 2;
  *demand = (vs_demand){.value = value, .option = 1, .share = 1};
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
  demand->entry = &census->entries[factor - product->factors];
  demand->prior = vote_prior(census, demand);
  return true;
}

/* Keeps in the ballot a row's demands on the components, and returns how many. `*free` is its share
** of the other factors. */
static size_t vote_find_demands(const vs_census *census, const vs_value *row, double *free) {
  size_t count = 0;
  *free = 1;
  for (size_t c = 0; c < census->product.schema->width; c++) {
    vs_demand *demand = &census->ballot->demands[count];
    if (!vote_find_demand(census, c, &row[c], demand, free)) continue;
    if (demand->entry->part && demand->prior > 0)
      count++;
    else
      *free *= demand->prior;
  }
  return count;
}

/* Misses only ever take away the more general options of a chain, so leaving them out can only
** raise a vote. */
static double vote_ceiling(const vs_demand *demands, size_t count) {
  double ceiling = 1;
  for (size_t i = 0; i < count; i++)
    if (vs_factor_is_chain(demands[i].factor)) ceiling *= demands[i].prior;
  return ceiling;
}

static vs_poll *vote_poll(vs_census *census, vs_census_part *part) {
  if (!part->poll) part->poll = vs_poll_for(census->pool, census->product.schema, part);
  return part->poll;
}

static double vote_undecided(vs_census *census, const vs_value *row) {
  double vote;
  size_t count = vote_find_demands(census, row, &vote);
  vs_demand *demands = census->ballot->demands, *batch = census->ballot->batch;
  while (count) {
    vs_census_part *part = demands[0].entry->part;
    size_t taken = 0, left = 0;
    for (size_t i = 0; i < count; i++)
      *(demands[i].entry->part == part ? &batch[taken++] : &demands[left++]) = demands[i];
    count = left;
    vs_poll *poll = vote_poll(census, part);
    double share = poll ? poll->share(poll, batch, taken) : 0, most = vote_ceiling(batch, taken);
    vote *= VS_MIN(VS_MAX(share, 0), most);
  }
  if (!census->ballot->sets_may_be_empty) return vote;
  return vs_census_of(census->product.space, true) && census->not_empty > 0
             ? vote / census->not_empty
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
  vs_census *census = vote_census(learnt);
  return census ? vote_rounded(vote_undecided(census, instance->values)) : 0;
}

double vs_exact_vote_bound(void *learnt, const vs_instance *instance) {
  vs_census *census = vote_census(learnt);
  if (!census || census->ballot->sets_may_be_empty) return 1;
  double free;
  size_t count = vote_find_demands(census, instance->values, &free);
  return vote_rounded(free * vote_ceiling(census->ballot->demands, count));
}

bool vs_exact_votes_estimated(vs_space *space) {
  vs_census *census = vote_census(space);
  if (!census || census->product.partial) return true;
  for (size_t p = 0; p < census->part_count; p++) {
    const vs_poll *poll = vote_poll(census, &census->parts[p]);
    if (!poll || poll->estimated) return true;
  }
  return census->ballot->sets_may_be_empty && vs_census_of(space, true) && census->estimated;
}
