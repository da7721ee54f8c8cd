#include "families/objects/census.h"

#include "base/sort.h"
#include "families/objects/generalize.h"
#include "families/objects/pairing.h"

#define CENSUS_MAX_BITS (1U << 28)
/* Hypotheses struck off, repeats included, before counting is given up. */
#define CENSUS_MAX_STRIKES (1U << 26)
/* The work, in steps of about a nanosecond, after which an instance is called undecided. */
#define CENSUS_EXCLUSION_BUDGET 50000000

/* The bits of the objects that cover only their own like. */
static uint64_t census_signature(const vs_vocabulary *vocabulary, vs_bag bag) {
  uint64_t signature = 0;
  for (const vs_term *object = bag.terms; bag.count--; object += vocabulary->width) {
    uint64_t hash = 0;
    bool leaf = true;
    for (size_t c = 0; c < vocabulary->width; c++) {
      hash = vs_mix(hash + object[c] + 1);
      leaf = leaf && vs_term_last(vocabulary, c, object[c]) == object[c];
    }
    signature |= (uint64_t)leaf << hash % 64;
  }
  return signature;
}

bool vs_census_begin(vs_pool *pool, const vs_vocabulary *vocabulary, const vs_bags *negatives,
                     vs_objects_census *census) {
  *census =
      (vs_objects_census){pool, vocabulary, negatives, VS_NEW(pool, uint64_t, negatives->count)};
  for (size_t i = 0; census->signatures && i < negatives->count; i++) {
    vs_bag negative = vs_bags_at(negatives, vocabulary->width, i);
    if (!vs_work(pool->context, 5 * negative.count * vocabulary->width)) return false;
    census->signatures[i] = census_signature(vocabulary, negative);
  }
  return vs_ok(pool->context);
}

/* Whether a negative has all of a bag's objects. Both are sorted. */
static bool census_contains(vs_bag negative, vs_bag bag, size_t width) {
  size_t found = 0;
  for (size_t i = 0; i < negative.count && found < bag.count; i++)
    found += !vs_terms_order(negative.terms + i * width, bag.terms + found * width, &width);
  return found == bag.count;
}

/* Whether a bag of Q descriptions covers a negative example, or a longer, sorted one is part of
** one. Adds to `work`. */
static bool census_is_refuted(const vs_objects_census *census, vs_bag bag, uint64_t *work) {
  vs_context *context = census->pool->context;
  const vs_vocabulary *vocabulary = census->vocabulary;
  uint64_t signature = census_signature(vocabulary, bag);
  bool refuted = false;
  size_t i = 0, width = vocabulary->width;
  for (size_t count = census->negatives->count; i < count && !refuted; i++) {
    if (!VS_RARELY((census->signatures[i] & signature) == signature)) continue;
    vs_bag negative = vs_bags_at(census->negatives, width, i);
    if (!vs_work(context, 3 * negative.count)) return false;
    *work += 50 + negative.count * width * vocabulary->wanted;
    refuted = bag.count > vocabulary->wanted
                  ? census_contains(negative, bag, width)
                  : vs_paired_count(context, vocabulary, bag, negative) == bag.count;
  }
  *work += i;
  return vs_work(context, i) && refuted;
}

static bool census_is_part_of_a_negative(const vs_objects_census *census, vs_bag bag) {
  vs_pool pool = vs_pool_for(census->pool->context);
  size_t width = census->vocabulary->width, size = width * sizeof(vs_term);
  vs_term *sorted = vs_copy(&pool, bag.terms, bag.count * size);
  uint64_t work = 0;
  bool part = sorted && vs_sort(pool.context, sorted, bag.count, size, vs_terms_order, &width) &&
              census_is_refuted(census, (vs_bag){sorted, bag.count}, &work);
  vs_pool_clear(&pool);
  return part;
}

/* The most specific hypotheses that cover a bag are the choices of Q of its objects. If each
** covers a negative example, so does all that is above it. */
bool vs_census_excludes(vs_objects_census *census, vs_bag bag) {
  size_t width = census->vocabulary->width, wanted = census->vocabulary->wanted;
  if (vs_bag_conditions(bag, width) < bag.count * width) return false;
  if (bag.count > wanted && census_is_part_of_a_negative(census, bag)) return true;
  size_t chosen[VS_MAX_WANTED_OBJECTS] = {0}, level = 0;
  vs_term terms[VS_MAX_WANTED_OBJECTS * VS_MAX_OBJECT_COLUMNS];
  for (uint64_t work = 0; work < CENSUS_EXCLUSION_BUDGET;) {
    for (size_t i = level; i < wanted; i++) {
      if (i > level) chosen[i] = chosen[i - 1] + 1;
      memcpy(terms + i * width, bag.terms + chosen[i] * width, width * sizeof *terms);
    }
    if (!census_is_refuted(census, (vs_bag){terms, wanted}, &work)) return false;
    for (level = wanted; level && chosen[level - 1] + wanted - level + 1 == bag.count;) level--;
    if (!level--) return true;
    chosen[level]++;
  }
  return false;
}

/* The number of multisets of `size` things of `kinds` kinds, which must be below 2^63. */
static uint64_t census_multisets(uint64_t kinds, size_t size) {
  uint64_t count = kinds;
  for (uint64_t i = 2; i <= size; i++)
    count = count / i * (kinds + i - 1) + count % i * (kinds + i - 1) / i;
  return count;
}

static uint64_t census_number(const vs_vocabulary *vocabulary, const vs_term *description) {
  uint64_t number = 0;
  for (size_t c = 0; c < vocabulary->width; c++) {
    size_t count = vs_term_count(vocabulary, c);
    number = number * (count + 1) + VS_MIN(description[c], count);
  }
  return number;
}

static void census_description(const vs_vocabulary *vocabulary, uint64_t number,
                               vs_term *description) {
  for (size_t c = vocabulary->width; c--;) {
    size_t count = vs_term_count(vocabulary, c), digit = (size_t)(number % (count + 1));
    description[c] = digit < count ? (vs_term)digit : VS_WILDCARD;
    number /= count + 1;
  }
}

/* Counts the hypotheses that cover a bag and are not gone, and if asked strikes them off. Adds all
** that cover it to `visited`. SIZE_MAX if they are too many to list. */
static size_t census_visit(vs_objects_census *census, vs_bag bag, bool strike, size_t *visited) {
  const vs_vocabulary *vocabulary = census->vocabulary;
  size_t wanted = vocabulary->wanted;
  vs_pool pool = vs_pool_for(census->pool->context);
  vs_candidates list = vs_no_candidates(&pool, vocabulary);
  const vs_bags one = {.terms = (vs_term *)bag.terms, .ends = &bag.count, .count = 1};
  size_t left = vs_list_generalizations(&list, &one, VS_MAX_CANDIDATES) ? list.count : SIZE_MAX;
  *visited += list.count;
  /* What each description adds to a hypothesis's number, at each level. */
  size_t cells = census->gone ? list.description_count * wanted : 0;
  uint64_t *shares = VS_NEW(&pool, uint64_t, cells);
  for (size_t i = 0; shares && i < cells; i++)
    shares[i] = census_multisets(
        census_number(vocabulary, list.descriptions + i / wanted * vocabulary->width),
        i % wanted + 1);
  for (size_t i = 0; shares && cells && i < list.count && vs_work(pool.context, 20); i++) {
    size_t number = 0;
    for (size_t level = 0; level < wanted; level++)
      number += (size_t)shares[list.rows[i * wanted + level] * wanted + level];
    left -= vs_bit(census->gone, number);
    if (strike) vs_set_bit(census->gone, number);
  }
  vs_pool_clear(&pool);
  return vs_ok(pool.context) ? left : SIZE_MAX;
}

/* Sets the size of the language itself. */
static void census_count_language(vs_objects_census *census) {
  const vs_vocabulary *vocabulary = census->vocabulary;
  double descriptions = 1, hypotheses = 1;
  census->size = -1;
  for (size_t c = 0; c < vocabulary->width; c++) {
    if (!vocabulary->schema->columns[c].listed.count) return;
    descriptions *= (double)(vs_term_count(vocabulary, c) + 1);
  }
  for (size_t i = 0; i < vocabulary->wanted; i++)
    hypotheses *= (descriptions + (double)i) / (double)(i + 1);
  if (isfinite(hypotheses)) census->size = hypotheses;
  if (hypotheses >= 0x1p63) return;
  vs_term wildcards[VS_MAX_OBJECT_COLUMNS];
  memset(wildcards, 0xff, sizeof wildcards);
  census->descriptions = census_number(vocabulary, wildcards) + 1;
  census->count = census_multisets(census->descriptions, vocabulary->wanted);
}

static bool census_strike_negatives(vs_objects_census *census) {
  if (!census->descriptions || census->count > CENSUS_MAX_BITS) return false;
  size_t words = vs_words((size_t)census->count), visited = 0;
  census->gone = vs_resize(census->pool, NULL, words, sizeof *census->gone);
  if (!census->gone) return false;
  memset(census->gone, 0, words * sizeof *census->gone);
  for (size_t i = 0; i < census->negatives->count; i++) {
    vs_bag negative = vs_bags_at(census->negatives, census->vocabulary->width, i);
    size_t struck = census_visit(census, negative, true, &visited);
    if (struck == SIZE_MAX || visited > CENSUS_MAX_STRIKES) return false;
    census->count -= struck;
  }
  return true;
}

static void census_take(vs_objects_census *census) {
  census_count_language(census);
  if (census->negatives->count && !census_strike_negatives(census)) {
    vs_drop(census->pool, census->gone);
    census->gone = NULL;
    census->descriptions = 0;
    census->size = -1;
  }
  census->taken = vs_ok(census->pool->context);
}

vs_size vs_census_size(vs_objects_census *census) {
  if (!census->taken) census_take(census);
  if (census->descriptions) return (vs_size){VS_SIZE_EXACT, (long double)census->count};
  return (vs_size){census->size < 0 ? VS_SIZE_UNDEFINED : VS_SIZE_EXACT, census->size};
}

double vs_census_vote(vs_objects_census *census, vs_bag bag) {
  vs_size size = vs_census_size(census);
  size_t visited = 0, left = size.certainty ? census_visit(census, bag, false, &visited) : 0;
  /* Where there is no share to give, Laplace's rule of succession. */
  if (!left || left == SIZE_MAX) return 1 / ((double)census->vocabulary->schema->negatives + 2);
  /* The empty concept is not counted, but it keeps the last hypotheses from being unanimous. */
  return (double)left / ((double)size.count + (left == census->count));
}

typedef struct {
  vs_listing listing;
  const vs_objects_census *census;
  bool only_general, ended;
  uint64_t number;                     /* of the next hypothesis */
  uint64_t row[VS_MAX_WANTED_OBJECTS]; /* its descriptions, ascending */
} census_listing;

/* Whether the hypothesis is gone that has `description` in place of the row's at `replaced`. */
static bool census_is_gone_with(const census_listing *scan, size_t replaced, uint64_t description) {
  uint64_t number = 0;
  size_t place = 0;
  for (size_t i = 0, level = 0; i < scan->census->vocabulary->wanted; i++) {
    if (i == replaced) continue;
    bool before = scan->row[i] <= description;
    place += before;
    number += census_multisets(scan->row[i], ++level + !before);
  }
  return vs_bit(scan->census->gone, (size_t)(number + census_multisets(description, place + 1)));
}

static bool census_is_most_general(const census_listing *scan) {
  const vs_vocabulary *vocabulary = scan->census->vocabulary;
  vs_term description[VS_MAX_OBJECT_COLUMNS] = {0};
  for (size_t level = 0; level < vocabulary->wanted; level++) {
    census_description(vocabulary, scan->row[level], description);
    for (size_t c = 0; c < vocabulary->width; c++) {
      vs_term term = description[c];
      if (term == VS_WILDCARD) continue;
      description[c] = vs_term_parent(vocabulary, c, term);
      if (!census_is_gone_with(scan, level, census_number(vocabulary, description))) return false;
      description[c] = term;
    }
  }
  return true;
}

static void census_advance(census_listing *scan) {
  size_t last = scan->census->vocabulary->wanted - 1, level = 0;
  for (; level < last && scan->row[level] == scan->row[level + 1]; level++) scan->row[level] = 0;
  scan->ended = ++scan->row[level] == scan->census->descriptions;
  scan->number++;
}

static bool census_next(vs_listing *listing, vs_pool *pool, vs_member *member) {
  census_listing *scan = (census_listing *)listing;
  const vs_vocabulary *vocabulary = scan->census->vocabulary;
  const uint64_t *gone = scan->census->gone;
  while (
      gone && !scan->ended && vs_work(pool->context, 100) &&
      (vs_bit(gone, (size_t)scan->number) || (scan->only_general && !census_is_most_general(scan))))
    census_advance(scan);
  if (scan->ended || !vs_ok(pool->context)) return false;
  vs_term terms[VS_MAX_WANTED_OBJECTS * VS_MAX_OBJECT_COLUMNS];
  if (scan->only_general && !gone) {
    memset(terms, 0xff, sizeof terms);
    scan->ended = true;
  } else {
    for (size_t level = 0; level < vocabulary->wanted; level++)
      census_description(vocabulary, scan->row[level], terms + level * vocabulary->width);
    census_advance(scan);
  }
  *member =
      (vs_member){'G', vs_bag_predicate(pool, vocabulary, (vs_bag){terms, vocabulary->wanted})};
  return vs_ok(pool->context);
}

vs_listing *vs_census_list(vs_objects_census *census, vs_pool *pool, bool only_general) {
  vs_census_size(census);
  if (!census->descriptions && (census->negatives->count || !only_general)) {
    vs_fail(pool->context,
            "with no positive example this space can be listed only if every column declares its "
            "values and it is small enough for vs_size; add a positive example, or declare them "
            "as in 'suit category(hearts, spades)'");
    return NULL;
  }
  census_listing *scan = VS_NEW(pool, census_listing, 1);
  if (scan) *scan = (census_listing){{census_next}, census, only_general};
  return (vs_listing *)scan;
}
