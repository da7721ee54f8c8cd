#include "families/objects/concept.h"

#include "base/sort.h"
#include "families/measure.h"
#include "families/objects/pairing.h"

#define UNREFUTED_MAX_BITS (1U << 28)
/* Hypotheses struck off, repeats included, before counting is given up. */
#define UNREFUTED_MAX_STRIKES (1U << 26)
/* The work, in steps of about a nanosecond, after which an instance is called undecided. */
#define UNREFUTED_EXCLUSION_BUDGET 50000000

/* The bits of the objects that cover only their own like. */
static uint64_t unrefuted_signature(const vs_bag_vocabulary *vocabulary, vs_bag bag) {
  uint64_t signature = 0;
  for (const vs_bag_term *object = bag.terms; bag.count--; object += vocabulary->width) {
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

bool vs_unrefuted_begin(vs_pool *pool, const vs_bag_vocabulary *vocabulary,
                        const vs_bags *negatives, vs_unrefuted *unrefuted) {
  *unrefuted =
      (vs_unrefuted){pool, vocabulary, negatives, VS_NEW(pool, uint64_t, negatives->count)};
  for (size_t i = 0; unrefuted->signatures && i < negatives->count; i++) {
    vs_bag negative = vs_bags_at(negatives, vocabulary->width, i);
    if (!vs_work(pool->context, 5 * negative.count * vocabulary->width)) return false;
    unrefuted->signatures[i] = unrefuted_signature(vocabulary, negative);
  }
  return vs_ok(pool->context);
}

/* Whether a negative has all of a bag's objects. Both are sorted. */
static bool unrefuted_contains(vs_bag negative, vs_bag bag, size_t width) {
  size_t found = 0;
  for (size_t i = 0; i < negative.count && found < bag.count; i++)
    found += !vs_terms_order(negative.terms + i * width, bag.terms + found * width, &width);
  return found == bag.count;
}

/* Whether a bag of Q descriptions covers a negative example, or a longer, sorted one is part of
** one. Adds to `work`. */
static bool unrefuted_is_refuted(const vs_unrefuted *unrefuted, vs_bag bag, uint64_t *work) {
  vs_context *context = unrefuted->pool->context;
  const vs_bag_vocabulary *vocabulary = unrefuted->vocabulary;
  uint64_t signature = unrefuted_signature(vocabulary, bag);
  bool refuted = false;
  size_t i = 0, width = vocabulary->width;
  for (size_t count = unrefuted->negatives->count; i < count && !refuted; i++) {
    if (!VS_RARELY((unrefuted->signatures[i] & signature) == signature)) continue;
    vs_bag negative = vs_bags_at(unrefuted->negatives, width, i);
    if (!vs_work(context, 3 * negative.count)) return false;
    *work += 50 + negative.count * width * vocabulary->wanted;
    refuted = bag.count > vocabulary->wanted
                  ? unrefuted_contains(negative, bag, width)
                  : vs_paired_count(context, vocabulary, bag, negative) == bag.count;
  }
  *work += i;
  return vs_work(context, i) && refuted;
}

static bool unrefuted_is_part_of_a_negative(const vs_unrefuted *unrefuted, vs_bag bag) {
  vs_pool pool = vs_pool_for(unrefuted->pool->context);
  size_t width = unrefuted->vocabulary->width, size = width * sizeof(vs_bag_term);
  vs_bag_term *sorted = vs_copy(&pool, bag.terms, bag.count * size);
  uint64_t work = 0;
  bool part = sorted && vs_sort(pool.context, sorted, bag.count, size, vs_terms_order, &width) &&
              unrefuted_is_refuted(unrefuted, (vs_bag){sorted, bag.count}, &work);
  vs_pool_clear(&pool);
  return part;
}

/* The most specific hypotheses that cover a bag are the choices of Q of its objects. If each
** covers a negative example, so does all that is above it. */
bool vs_unrefuted_excludes(vs_unrefuted *unrefuted, vs_bag bag) {
  size_t width = unrefuted->vocabulary->width, wanted = unrefuted->vocabulary->wanted;
  if (vs_bag_conditions(bag, width) < bag.count * width) return false;
  if (bag.count > wanted && unrefuted_is_part_of_a_negative(unrefuted, bag)) return true;
  size_t chosen[VS_MAX_WANTED_OBJECTS] = {0}, level = 0;
  vs_bag_term terms[VS_MAX_WANTED_OBJECTS * VS_MAX_OBJECT_COLUMNS];
  for (uint64_t work = 0; work < UNREFUTED_EXCLUSION_BUDGET;) {
    for (size_t i = level; i < wanted; i++) {
      if (i > level) chosen[i] = chosen[i - 1] + 1;
      memcpy(terms + i * width, bag.terms + chosen[i] * width, width * sizeof *terms);
    }
    if (!unrefuted_is_refuted(unrefuted, (vs_bag){terms, wanted}, &work)) return false;
    for (level = wanted; level && chosen[level - 1] + wanted - level + 1 == bag.count;) level--;
    if (!level--) return true;
    chosen[level]++;
  }
  return false;
}

/* The number of multisets of `size` things of `kinds` kinds, which must be below 2^63. */
static uint64_t unrefuted_multisets(uint64_t kinds, size_t size) {
  uint64_t count = kinds;
  for (uint64_t i = 2; i <= size; i++)
    count = count / i * (kinds + i - 1) + count % i * (kinds + i - 1) / i;
  return count;
}

static uint64_t unrefuted_number(const vs_bag_vocabulary *vocabulary,
                                 const vs_bag_term *description) {
  uint64_t number = 0;
  for (size_t c = 0; c < vocabulary->width; c++) {
    size_t count = vs_term_count(vocabulary, c);
    number = number * (count + 1) + VS_MIN(description[c], count);
  }
  return number;
}

static void unrefuted_description(const vs_bag_vocabulary *vocabulary, uint64_t number,
                                  vs_bag_term *description) {
  for (size_t c = vocabulary->width; c--;) {
    size_t count = vs_term_count(vocabulary, c), digit = (size_t)(number % (count + 1));
    description[c] = digit < count ? (vs_bag_term)digit : VS_WILDCARD;
    number /= count + 1;
  }
}

/* Counts the hypotheses that cover a bag and are not gone, and if asked strikes them off. Adds all
** that cover it to `visited`. SIZE_MAX if they are too many to list. */
static size_t unrefuted_visit(vs_unrefuted *unrefuted, vs_bag bag, bool strike, size_t *visited) {
  const vs_bag_vocabulary *vocabulary = unrefuted->vocabulary;
  size_t wanted = vocabulary->wanted;
  vs_pool pool = vs_pool_for(unrefuted->pool->context);
  vs_candidate_list list = vs_no_candidates(&pool, vocabulary);
  const vs_bags one = {.terms = (vs_bag_term *)bag.terms, .ends = &bag.count, .count = 1};
  size_t left = vs_list_generalizations(&list, &one, VS_MAX_CANDIDATES) ? list.count : SIZE_MAX;
  *visited += list.count;
  /* What each description adds to a hypothesis's number, at each level. */
  size_t cells = unrefuted->gone ? list.description_count * wanted : 0;
  uint64_t *shares = VS_NEW(&pool, uint64_t, cells);
  for (size_t i = 0; shares && i < cells; i++)
    shares[i] = unrefuted_multisets(
        unrefuted_number(vocabulary, list.descriptions + i / wanted * vocabulary->width),
        i % wanted + 1);
  for (size_t i = 0; shares && cells && i < list.count && vs_work(pool.context, 20); i++) {
    size_t number = 0;
    for (size_t level = 0; level < wanted; level++)
      number += (size_t)shares[list.rows[i * wanted + level] * wanted + level];
    left -= vs_bit(unrefuted->gone, number);
    if (strike) vs_set_bit(unrefuted->gone, number);
  }
  vs_pool_clear(&pool);
  return vs_ok(pool.context) ? left : SIZE_MAX;
}

/* Sets the size of the language itself. */
static void unrefuted_count_language(vs_unrefuted *unrefuted) {
  const vs_bag_vocabulary *vocabulary = unrefuted->vocabulary;
  double descriptions = 1, hypotheses = 1;
  unrefuted->size = -1;
  for (size_t c = 0; c < vocabulary->width; c++) {
    if (!vocabulary->schema->columns[c].listed.count) return;
    descriptions *= (double)(vs_term_count(vocabulary, c) + 1);
  }
  for (size_t i = 0; i < vocabulary->wanted; i++)
    hypotheses *= (descriptions + (double)i) / (double)(i + 1);
  if (isfinite(hypotheses)) unrefuted->size = hypotheses;
  if (hypotheses >= 0x1p63) return;
  vs_bag_term wildcards[VS_MAX_OBJECT_COLUMNS];
  memset(wildcards, 0xff, sizeof wildcards);
  unrefuted->descriptions = unrefuted_number(vocabulary, wildcards) + 1;
  unrefuted->count = unrefuted_multisets(unrefuted->descriptions, vocabulary->wanted);
}

static bool unrefuted_strike_negatives(vs_unrefuted *unrefuted) {
  if (!unrefuted->descriptions || unrefuted->count > UNREFUTED_MAX_BITS) return false;
  size_t words = vs_words((size_t)unrefuted->count), visited = 0;
  unrefuted->gone = vs_resize(unrefuted->pool, NULL, words, sizeof *unrefuted->gone);
  if (!unrefuted->gone) return false;
  memset(unrefuted->gone, 0, words * sizeof *unrefuted->gone);
  for (size_t i = 0; i < unrefuted->negatives->count; i++) {
    vs_bag negative = vs_bags_at(unrefuted->negatives, unrefuted->vocabulary->width, i);
    size_t struck = unrefuted_visit(unrefuted, negative, true, &visited);
    if (struck == SIZE_MAX || visited > UNREFUTED_MAX_STRIKES) return false;
    unrefuted->count -= struck;
  }
  return true;
}

static void unrefuted_take(vs_unrefuted *unrefuted) {
  unrefuted_count_language(unrefuted);
  if (unrefuted->negatives->count && !unrefuted_strike_negatives(unrefuted)) {
    vs_drop(unrefuted->pool, unrefuted->gone);
    unrefuted->gone = NULL;
    unrefuted->descriptions = 0;
    unrefuted->size = -1;
  }
  unrefuted->taken = vs_ok(unrefuted->pool->context);
}

vs_size vs_unrefuted_size(vs_unrefuted *unrefuted) {
  if (!unrefuted->taken) unrefuted_take(unrefuted);
  if (unrefuted->size < 0) return (vs_size){VS_SIZE_UNDEFINED};
  if (!unrefuted->descriptions) return vs_size_of(vs_wide_of(unrefuted->size), true);
  uint32_t low_bits = (uint32_t)unrefuted->count;
  vs_wide rest = vs_wide_of((double)(unrefuted->count - low_bits));
  return vs_size_of(vs_wide_add(rest, vs_wide_of(low_bits)), true);
}

double vs_unrefuted_vote(vs_unrefuted *unrefuted, vs_bag bag) {
  vs_size size = vs_unrefuted_size(unrefuted);
  size_t visited = 0, left = size.certainty ? unrefuted_visit(unrefuted, bag, false, &visited) : 0;
  /* Where there is no share to give, Laplace's rule of succession. */
  if (!left || left == SIZE_MAX) return 1 / ((double)unrefuted->vocabulary->schema->negatives + 2);
  /* The empty concept is not counted, but it keeps the last hypotheses from being unanimous. */
  return (double)left / (size.count + (left == unrefuted->count));
}

typedef struct {
  vs_listing listing;
  const vs_unrefuted *unrefuted;
  bool only_general, ended;
  uint64_t number;                     /* of the next hypothesis */
  uint64_t row[VS_MAX_WANTED_OBJECTS]; /* its descriptions, ascending */
} unrefuted_listing;

/* Whether the hypothesis is gone that has `description` in place of the row's at `replaced`. */
static bool unrefuted_is_gone_with(const unrefuted_listing *scan, size_t replaced,
                                   uint64_t description) {
  uint64_t number = 0;
  size_t place = 0;
  for (size_t i = 0, level = 0; i < scan->unrefuted->vocabulary->wanted; i++) {
    if (i == replaced) continue;
    bool before = scan->row[i] <= description;
    place += before;
    number += unrefuted_multisets(scan->row[i], ++level + !before);
  }
  return vs_bit(scan->unrefuted->gone,
                (size_t)(number + unrefuted_multisets(description, place + 1)));
}

static bool unrefuted_is_most_general(const unrefuted_listing *scan) {
  const vs_bag_vocabulary *vocabulary = scan->unrefuted->vocabulary;
  vs_bag_term description[VS_MAX_OBJECT_COLUMNS] = {0};
  for (size_t level = 0; level < vocabulary->wanted; level++) {
    unrefuted_description(vocabulary, scan->row[level], description);
    for (size_t c = 0; c < vocabulary->width; c++) {
      vs_bag_term term = description[c];
      if (term == VS_WILDCARD) continue;
      description[c] = vs_term_parent(vocabulary, c, term);
      if (!unrefuted_is_gone_with(scan, level, unrefuted_number(vocabulary, description)))
        return false;
      description[c] = term;
    }
  }
  return true;
}

static void unrefuted_advance(unrefuted_listing *scan) {
  size_t last = scan->unrefuted->vocabulary->wanted - 1, level = 0;
  for (; level < last && scan->row[level] == scan->row[level + 1]; level++) scan->row[level] = 0;
  scan->ended = ++scan->row[level] == scan->unrefuted->descriptions;
  scan->number++;
}

static bool unrefuted_next(vs_listing *listing, vs_pool *pool, vs_member *member) {
  unrefuted_listing *scan = (unrefuted_listing *)listing;
  const vs_bag_vocabulary *vocabulary = scan->unrefuted->vocabulary;
  const uint64_t *gone = scan->unrefuted->gone;
  while (gone && !scan->ended && vs_work(pool->context, 100) &&
         (vs_bit(gone, (size_t)scan->number) ||
          (scan->only_general && !unrefuted_is_most_general(scan))))
    unrefuted_advance(scan);
  if (scan->ended || !vs_ok(pool->context)) return false;
  vs_bag_term terms[VS_MAX_WANTED_OBJECTS * VS_MAX_OBJECT_COLUMNS];
  if (scan->only_general && !gone) {
    memset(terms, 0xff, sizeof terms);
    scan->ended = true;
  } else {
    for (size_t level = 0; level < vocabulary->wanted; level++)
      unrefuted_description(vocabulary, scan->row[level], terms + level * vocabulary->width);
    unrefuted_advance(scan);
  }
  *member =
      (vs_member){'G', vs_bag_predicate(pool, vocabulary, (vs_bag){terms, vocabulary->wanted})};
  return vs_ok(pool->context);
}

vs_listing *vs_unrefuted_list(vs_unrefuted *unrefuted, vs_pool *pool, bool only_general) {
  vs_unrefuted_size(unrefuted);
  if (!unrefuted->descriptions && (unrefuted->negatives->count || !only_general)) {
    vs_fail(pool->context,
            "with no positive example this space can be listed only if every column declares its "
            "values and it is small enough for vs_size; add a positive example, or declare them "
            "as in 'suit category(hearts, spades)'");
    return NULL;
  }
  unrefuted_listing *scan = VS_NEW(pool, unrefuted_listing, 1);
  if (scan) *scan = (unrefuted_listing){{unrefuted_next}, unrefuted, only_general};
  return (vs_listing *)scan;
}
