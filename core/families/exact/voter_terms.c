/* Votes by inclusion and exclusion.
**
** The consistent hypotheses are all of them, less those above each miss, plus those above the join
** of each two, and so on; equal joins make one term. Above a join lies a product of shares, one for
** each chain, and a row lowers each to its own prior there if that is less. */
#include "base/vector.h"
#include "families/exact/components.h"
#include "language/dictionary.h"

#define TERMS_MOST_CELLS ((size_t)1 << 20)
#define TERMS_BUDGET 20000000
/* The terms alternate in sign. Their sum keeps enough digits while it is this share of their
** size. */
#define TERMS_LEAST_SUM 1e-6

typedef struct {
  vs_voter voter;
  vs_context *context;
  size_t count;
  double *shares;   /* by term: signed, and summing to 1 */
  double *inverses; /* by chain, then by term: one over the share of the chain above the join */
  double *lowered;  /* scratch, by term */
} term_voter;

/* Joins, as blobs of one level for each chain, and how often each counts. */
typedef struct {
  vs_pool *pool;
  vs_dictionary joins;
  double *signs, *earlier;
  size_t capacity, earlier_capacity;
  size_t live; /* the signs that are not zero */
} term_list;

/* min(prior * inverse, 1) is prior * min(inverse, 1 / prior). The caller multiplies by those. */
VS_INLINE double terms_sum_body(const term_voter *terms, const vs_need *needs, size_t count) {
  size_t length = terms->count;
  double *restrict lowered = memcpy(terms->lowered, terms->shares, length * sizeof *lowered);
  for (size_t i = 0; i < count; i++) {
    const double *restrict inverses = terms->inverses + needs[i].entry->index * length;
    double most = 1 / needs[i].prior;
    for (size_t t = 0; t < length; t++) lowered[t] *= VS_MIN(inverses[t], most);
  }
  /* Summing by halves rounds alike on every processor. */
  for (size_t half; (half = length / 2); length -= half)
    for (size_t t = 0; t < half; t++) lowered[t] += lowered[length - half + t];
  return lowered[0];
}

VS_KERNEL(double, terms_sum, (const term_voter *terms, const vs_need *needs, size_t count),
          return terms_sum_body(terms, needs, count))

static double terms_share(vs_voter *voter, const vs_need *needs, size_t count) {
  const term_voter *terms = (term_voter *)voter;
  vs_work(terms->context, terms->count * count / 4);
  double share = VS_CHOOSE(terms_sum)(terms, needs, count);
  for (size_t i = 0; i < count; i++) share *= needs[i].prior;
  return share;
}

static void terms_add(term_list *list, const uint32_t *levels, size_t width, double sign) {
  size_t count = list->joins.count;
  if (!VS_RESERVE(list->pool, list->signs, list->capacity, count + 1)) return;
  list->signs[count] = 0;
  vs_value join = vs_blob(levels, width * sizeof *levels);
  uint32_t code = vs_dictionary_add(list->pool, &list->joins, &join);
  if (code == VS_ABSENT) return;
  list->live += list->signs[code] == 0;
  list->signs[code] += sign;
  list->live -= list->signs[code] == 0;
}

/* Takes away what is above a miss, from each term so far. */
static void terms_exclude(term_list *list, const vs_component *component, size_t miss,
                          uint32_t *levels) {
  size_t width = component->factor_count, count = list->joins.count;
  uint32_t *join = levels + width;
  for (size_t f = 0; f < width; f++) {
    levels[f] = vs_level_asked(&component->factors[f], miss);
    if (levels[f] >= component->factors[f].option_count) return;
  }
  if (!VS_RESERVE(list->pool, list->earlier, list->earlier_capacity, count)) return;
  memcpy(list->earlier, list->signs, count * sizeof *list->signs);
  for (size_t t = 0; t < count && vs_work(list->pool->context, 30 + width); t++) {
    if (list->earlier[t] == 0) continue;
    memcpy(join, list->joins.values[t].text, width * sizeof *join);
    for (size_t f = 0; f < width; f++) join[f] = VS_MAX(join[f], levels[f]);
    terms_add(list, join, width, -list->earlier[t]);
  }
}

static vs_voter *terms_weigh(vs_pool *pool, const vs_counted_component *part, const term_list *list,
                             uint32_t *join) {
  size_t width = part->component.factor_count, at = 0;
  size_t count = list->live;
  double *cells = vs_resize(pool, NULL, count * (width + 2), sizeof *cells), sum = 0, size = 0;
  if (!cells) return NULL;
  term_voter terms = {{terms_share}, pool->context, count, cells, cells + 2 * count, cells + count};
  for (size_t t = 0; t < list->joins.count && vs_work(pool->context, 5 * width); t++) {
    double share = list->signs[t];
    if (share == 0) continue;
    memcpy(join, list->joins.values[t].text, width * sizeof *join);
    for (size_t f = 0; f < width; f++) {
      const double *tail = part->entries[f]->tail;
      share *= tail[join[f]] / tail[0];
      terms.inverses[f * count + at] = tail[join[f]] > 0 ? tail[0] / tail[join[f]] : 0;
    }
    sum += terms.shares[at++] = share;
    size += fabs(share);
  }
  if (!(sum > size * TERMS_LEAST_SUM) || !vs_ok(pool->context)) {
    vs_drop(pool, cells);
    return NULL;
  }
  for (size_t t = 0; t < count; t++) terms.shares[t] /= sum;
  return vs_copy(pool, &terms, sizeof terms);
}

vs_voter *vs_voter_by_terms(vs_pool *pool, const vs_counted_component *part, size_t most) {
  const vs_component *component = &part->component;
  size_t width = component->factor_count, miss = 0, work = 0;
  most = VS_MIN(most, TERMS_MOST_CELLS / width);
  vs_pool scratch = vs_pool_for(pool->context);
  term_list list = {&scratch};
  uint32_t *levels = VS_NEW(&scratch, uint32_t, 2 * width);
  if (levels) terms_add(&list, levels, width, 1);
  for (; miss < component->miss_count && vs_ok(pool->context); miss++) {
    terms_exclude(&list, component, miss, levels);
    work += list.joins.count + list.live * (30 + width);
    if (list.live > most || list.joins.count > 4 * most || work > TERMS_BUDGET) break;
  }
  bool whole = miss == component->miss_count && vs_ok(pool->context);
  vs_voter *voter = whole ? terms_weigh(pool, part, &list, levels) : NULL;
  vs_pool_clear(&scratch);
  return voter;
}
