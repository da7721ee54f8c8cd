/* Votes. A row's share of the space is the product of its shares of the components.
**
** In each chain, the hypotheses that cover a row are part of one option and all later ones. That is
** a mixture of "from this option on" and "from the next", so the row's share is a mixture of the
** shares of a few such corners, and those are counted once and remembered. */
#include "families/exact/census.h"

#define VOTE_MOST_PARTIAL_CHAINS 8
/* Fewer draws than this that cover a row say little about its share. */
#define VOTE_FEWEST_HITS 8

/* What covering a row asks of one factor. */
typedef struct {
  const vs_factor *factor;
  const vs_census_entry *entry;
  const vs_value *value;
  size_t option; /* in a chain, as vs_chain_reach() gives them */
  double share;
} vote_demand;

struct vs_ballot {
  vote_demand *demands, *batch;
  double *weights; /* for any one factor */
  float *hits;     /* by draw */
  struct vote_slot {
    uint64_t key;
    double share;
  } * memory;
};

static vs_ballot *vote_ballot(vs_census *census) {
  if (census->ballot) return census->ballot;
  size_t most_options = 0, width = census->product.schema->width;
  for (size_t f = 0; f < census->product.factor_count; f++)
    most_options = VS_MAX(most_options, census->product.factors[f].option_count);
  vs_ballot ballot = {VS_NEW(census->pool, vote_demand, width),
                      VS_NEW(census->pool, vote_demand, width),
                      VS_NEW(census->pool, double, most_options)};
  if (vs_ok(census->pool->context)) census->ballot = vs_copy(census->pool, &ballot, sizeof ballot);
  return census->ballot;
}

/* Finds the one factor, if any, of which a column's value asks something. Halves `*free` for a
** missing value that no example had. */
static bool vote_find_demand(const vs_census *census, size_t column, const vs_value *value,
                             vote_demand *demand, double *free) {
  const vs_product *product = &census->product;
  const vs_factor *factor = &product->factors[product->first_factor[column]];
  const vs_factor *end = &product->factors[product->first_factor[column + 1]];
  bool set = product->schema->columns[column].kind == VS_SET;
  if ((set || (factor < end && factor->role == VS_FACTOR_BOUND)) && !value->type &&
      !vs_saw_missing(&product->schema->seen[column]))
    *free /= 2;
  *demand = (vote_demand){.value = value, .option = 1, .share = 1};
  if (set) factor = vs_product_member(product, column, value);
  for (; !set && factor < end && vs_factor_is_chain(factor); factor++) {
    demand->option = vs_chain_reach(product->schema, factor, value, &demand->share);
    if (demand->option || demand->share < 1) break;
  }
  if (!factor || factor == end) return false;
  demand->factor = factor;
  demand->entry = &census->entries[factor - product->factors];
  return true;
}

static size_t vote_find_demands(const vs_census *census, const vs_value *row, double *free) {
  size_t count = 0;
  *free = 1;
  for (size_t c = 0; c < census->product.schema->width; c++)
    count += vote_find_demand(census, c, &row[c], &census->ballot->demands[count], free);
  return count;
}

static void vote_covering(const vs_census *census, const vote_demand *demand, double *weights) {
  const vs_factor *factor = demand->factor;
  if (!vs_factor_is_chain(factor)) {
    vs_factor_covering(census->product.schema, factor, demand->value, weights);
    return;
  }
  for (size_t j = 0; j < factor->option_count; j++)
    weights[j] =
        factor->options[j].weight * (j == demand->option ? demand->share : j > demand->option);
}

/* The share of a chain's mass that covers a row, given the mass from each option on. */
static double vote_chain_share(const vote_demand *demand, const double *tail) {
  if (demand->option >= demand->factor->option_count || tail[0] <= 0) return 0;
  return (demand->share * tail[demand->option] + (1 - demand->share) * tail[demand->option + 1]) /
         tail[0];
}

/* The share of a factor's options, consistent or not, that cover a row. */
static double vote_prior(const vs_census *census, const vote_demand *demand) {
  if (vs_factor_is_chain(demand->factor)) return vote_chain_share(demand, demand->entry->tail);
  double sum = 0;
  vote_covering(census, demand, census->ballot->weights);
  for (size_t j = 0; j < demand->factor->option_count; j++) sum += census->ballot->weights[j];
  vs_work(census->pool->context, 5 * demand->factor->option_count);
  return sum / demand->entry->tail[0];
}

static double vote_by_draws(vs_census *census, const vs_census_part *part,
                            const vote_demand *demands, size_t count) {
  vs_ballot *ballot = census->ballot;
  size_t draws = part->draws.count;
  float *hits = vs_resize(census->pool, ballot->hits, draws, sizeof *hits);
  if (!hits) return 0;
  ballot->hits = hits;
  double apart = 1, sum = 0; /* the share if the factors were independent */
  for (size_t d = 0; d < draws; d++) hits[d] = 1;
  for (const vote_demand *demand = demands; demand < demands + count; demand++) {
    const vs_factor *factor = demand->factor;
    apart *= vs_factor_is_chain(factor)
                 ? vote_chain_share(demand, part->at_least[demand->entry->index])
                 : vote_prior(census, demand);
  }
  if (apart * (double)draws < 1) return apart;
  for (const vote_demand *demand = demands; demand < demands + count; demand++) {
    const vs_factor *factor = demand->factor;
    vote_covering(census, demand, ballot->weights);
    for (size_t j = 0; j < factor->option_count; j++)
      if (ballot->weights[j] > 0) ballot->weights[j] /= factor->options[j].weight;
    const uint32_t *options = part->draws.options + demand->entry->index * draws;
    for (size_t d = 0; d < draws; d++) hits[d] *= (float)ballot->weights[options[d]];
  }
  for (size_t d = 0; d < draws; d++) sum += hits[d];
  vs_work(census->pool->context, draws * count);
  return sum >= VOTE_FEWEST_HITS ? sum / (double)draws : VS_MIN(apart, (sum + 1) / (double)draws);
}

static double vote_by_counting(vs_census *census, vs_census_part *part, const vote_demand *demands,
                               size_t count) {
  for (size_t i = 0; i < count; i++)
    vote_covering(census, &demands[i], part->weights[demands[i].entry->index]);
  /* Taking options away seldom makes counting harder, and never by much. */
  int64_t budget = 16 * part->cost + 10000000;
  long double covering =
      vs_count_exactly(census->pool->context, &part->component, part->weights, &budget);
  double prior = 1;
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < demands[i].factor->option_count; j++)
      part->weights[demands[i].entry->index][j] = demands[i].factor->options[j].weight;
    if (covering < 0) prior *= vote_prior(census, &demands[i]);
  }
  return covering < 0 ? prior : part->total > 0 ? (double)(covering / part->total) : 0;
}

static double vote_share(vs_census *census, vs_census_part *part, const vote_demand *demands,
                         size_t count) {
  return (part->estimated ? vote_by_draws(census, part, demands, count)
                          : vote_by_counting(census, part, demands, count));
}

/* A power of two. Few misses make few corners. */
static size_t vote_slots(const vs_census *census) {
  return census->product.miss_count < 4 ? 256 : census->product.miss_count < 16 ? 16384 : 262144;
}

/* The share of demands that are each for whole options of a chain. */
static double vote_corner(vs_census *census, vs_census_part *part, const vote_demand *demands,
                          size_t count) {
  uint64_t key = 0;
  for (size_t i = 0; i < count; i++) {
    if (demands[i].option >= demands[i].factor->option_count) return 0;
    uint64_t factor = (uint64_t)(demands[i].entry - census->entries);
    if (demands[i].option) key += vs_mix(factor << 32 | demands[i].option);
  }
  if (!key) return 1;
  vs_ballot *ballot = census->ballot;
  if (!ballot->memory) ballot->memory = VS_NEW(census->pool, struct vote_slot, vote_slots(census));
  if (!ballot->memory) return 0;
  struct vote_slot *slot = &ballot->memory[key & (vote_slots(census) - 1)];
  if (slot->key == key) return slot->share;
  double share = vote_share(census, part, demands, count);
  if (vs_ok(census->pool->context)) *slot = (struct vote_slot){key, share};
  return share;
}

/* Mixes the corners of the demands from `next` on. */
static double vote_mix(vs_census *census, vs_census_part *part, vote_demand *demands, size_t count,
                       size_t next) {
  while (next < count && demands[next].share == 1) next++;
  if (next == count) return vote_corner(census, part, demands, count);
  vote_demand *demand = &demands[next], original = *demand;
  demand->share = 1;
  double near = vote_mix(census, part, demands, count, next + 1);
  demand->option++;
  double far = near > 0 ? vote_mix(census, part, demands, count, next + 1) : 0;
  *demand = original;
  return original.share * near + (1 - original.share) * far;
}

static double vote_part(vs_census *census, vs_census_part *part, vote_demand *demands,
                        size_t count) {
  size_t partial = 0;
  for (size_t i = 0; i < count; i++)
    partial += !vs_factor_is_chain(demands[i].factor) ? VOTE_MOST_PARTIAL_CHAINS + 1
                                                      : demands[i].share < 1;
  /* Mixing pays where corners come up again, which they seldom do in a space too big to count. */
  bool mixed = partial <= (part->estimated ? 1 : VOTE_MOST_PARTIAL_CHAINS);
  return mixed ? vote_mix(census, part, demands, count, 0)
               : vote_share(census, part, demands, count);
}

static double vote_undecided(vs_census *census, const vs_value *row) {
  double vote;
  size_t count = vote_find_demands(census, row, &vote);
  vote_demand *demands = census->ballot->demands, *batch = census->ballot->batch;
  while (count) {
    vs_census_part *part = demands[count - 1].entry->part;
    if (!part) {
      vote *= vote_prior(census, &demands[--count]);
      continue;
    }
    size_t taken = 0, left = 0;
    for (size_t i = 0; i < count; i++)
      *(demands[i].entry->part == part ? &batch[taken++] : &demands[left++]) = demands[i];
    count = left;
    vote *= vote_part(census, part, batch, taken);
  }
  return census->not_empty > 0 ? vote / census->not_empty : 0;
}

/* An undecided row's vote is never 0 or 1, however the arithmetic rounds. */
static double vote_strictly_between(double vote) {
  return vote > 1e-300 ? VS_MIN(vote, 1 - 0x1p-40) : 1e-300;
}

double vs_exact_vote(void *learnt, const vs_instance *instance) {
  vs_verdict verdict = vs_space_covers(learnt, instance->values);
  if (verdict != VS_UNDECIDED) return verdict == VS_YES;
  vs_census *census = vs_census_of(learnt, true);
  if (!census || !vote_ballot(census)) return 0;
  return vote_strictly_between(vote_undecided(census, instance->values));
}

/* Misses only ever take away the more general options of a chain, so leaving them out can only
** raise a vote. */
double vs_exact_vote_bound(void *learnt, const vs_instance *instance) {
  vs_census *census = vs_census_of(learnt, false);
  if (!census || !vote_ballot(census)) return 1;
  double bound;
  size_t count = vote_find_demands(census, instance->values, &bound);
  for (const vote_demand *demand = census->ballot->demands; count--; demand++)
    if (vs_factor_is_chain(demand->factor) || !demand->entry->part)
      bound *= vote_prior(census, demand);
  bool sets_can_be_empty = !census->product.space->specific.exists;
  for (size_t c = 0; sets_can_be_empty && c < census->product.schema->width; c++)
    if (census->product.schema->columns[c].kind == VS_SET) return 1;
  return vote_strictly_between(bound);
}
