#include "families/objects/candidates.h"

#include "base/sort.h"
#include "families/objects/pairing.h"

/* Bounds the memory of all the pairings of one search, in words. */
#define GENERALIZE_MAX_ROOM ((size_t)1 << 24)

typedef struct {
  vs_candidate_list *list;
  const vs_bags *bags;
  size_t limit;
  vs_pool pool; /* scratch */
  size_t description_capacity, row_capacity;
  vs_bag_term description[VS_MAX_OBJECT_COLUMNS];
  uint16_t row[VS_MAX_WANTED_OBJECTS];
  vs_pairing *pairings; /* by bag, for as many as there is room for */
  size_t pairing_count;
} generalization;

/* An object, and a term that covers it in the column at hand. */
typedef struct {
  const vs_bag_term *object;
  uint32_t bag;
  vs_bag_term term;
} covered_object;

static int covered_object_order(const void *a, const void *b, const void *) {
  return VS_ORDER(((const covered_object *)a)->term, ((const covered_object *)b)->term);
}

static bool generalize_add_description(generalization *job) {
  vs_candidate_list *list = job->list;
  size_t width = list->vocabulary->width, start = list->description_count * width;
  if (list->description_count == VS_MIN(job->limit, VS_MAX_DESCRIPTIONS) ||
      !VS_RESERVE(list->pool, list->descriptions, job->description_capacity, start + width))
    return false;
  memcpy(list->descriptions + start, job->description, width * sizeof(vs_bag_term));
  list->description_count++;
  return true;
}

/* Completes the description from column `c` on, in every way. `objects` are those that it covers
** so far, in the order of their bags. */
static bool generalize_describe(generalization *job, size_t c, const covered_object *objects,
                                size_t count) {
  const vs_bag_vocabulary *vocabulary = job->list->vocabulary;
  if (c == vocabulary->width) return generalize_add_description(job);
  covered_object *covered = NULL;
  size_t size = 0, capacity = 0;
  for (size_t i = 0; i < count; i++)
    for (vs_bag_term term = objects[i].object[c];; term = vs_term_parent(vocabulary, c, term)) {
      if (!VS_RESERVE(&job->pool, covered, capacity, size + 1) || !vs_work(job->pool.context, 10))
        return false;
      covered[size++] = (covered_object){objects[i].object, objects[i].bag, term};
      if (term == VS_WILDCARD) break;
    }
  bool going =
      vs_sort(job->pool.context, covered, size, sizeof *covered, covered_object_order, NULL);
  for (size_t start = 0, end; going && start < size; start = end) {
    size_t bags = 1;
    for (end = start + 1; end < size && covered[end].term == covered[start].term; end++)
      bags += covered[end].bag != covered[end - 1].bag;
    job->description[c] = covered[start].term;
    if (bags == job->bags->count)
      going = generalize_describe(job, c + 1, covered + start, end - start);
  }
  vs_drop(&job->pool, covered);
  return going;
}

static bool generalize_descriptions(generalization *job) {
  const vs_bags *bags = job->bags;
  size_t count = bags->ends[bags->count - 1], width = job->list->vocabulary->width;
  covered_object *objects = VS_NEW(&job->pool, covered_object, count);
  for (size_t i = 0, bag = 0; objects && i < count; i++) {
    bag += i == bags->ends[bag];
    objects[i] = (covered_object){bags->terms + i * width, (uint32_t)bag, VS_WILDCARD};
  }
  return objects && generalize_describe(job, 0, objects, count);
}

static bool generalize_admits(generalization *job, size_t level, uint16_t description) {
  size_t i = 0;
  for (; i < job->pairing_count && vs_pair(&job->pairings[i], level, description); i++)
    vs_unpair(&job->pairings[i], level);
  return vs_work(job->pool.context, 10 + 10 * i) && i == job->pairing_count;
}

static bool generalize_add_row(generalization *job) {
  vs_candidate_list *list = job->list;
  size_t wanted = list->vocabulary->wanted;
  if (list->count == job->limit ||
      !VS_RESERVE(list->pool, list->rows, job->row_capacity, (list->count + 1) * wanted))
    return false;
  memcpy(list->rows + wanted * list->count++, job->row, wanted * sizeof *job->row);
  return true;
}

/* Completes the row from `level` on, in every way. `open` are the descriptions left to choose
** from, and are followed by room for those of the later levels. */
static bool generalize_combine(generalization *job, size_t level, uint16_t *open,
                               size_t open_count) {
  uint16_t *admitted = open + open_count;
  size_t count = 0;
  for (size_t i = 0; i < open_count; i++)
    if (generalize_admits(job, level, open[i])) admitted[count++] = open[i];
  for (size_t i = 0; i < count; i++) {
    job->row[level] = admitted[i];
    if (level + 1 == job->list->vocabulary->wanted) {
      if (!generalize_add_row(job)) return false;
      continue;
    }
    for (size_t b = 0; b < job->pairing_count; b++) vs_pair(&job->pairings[b], level, admitted[i]);
    if (!vs_work(job->pool.context, 10 * job->pairing_count) ||
        !generalize_combine(job, level + 1, admitted + i, count - i))
      return false;
    for (size_t b = 0; b < job->pairing_count; b++) vs_unpair(&job->pairings[b], level);
  }
  return vs_ok(job->pool.context);
}

static bool generalize_rows(generalization *job) {
  const vs_bag_vocabulary *vocabulary = job->list->vocabulary;
  vs_bag descriptions = vs_candidate_descriptions(job->list);
  uint16_t *open = VS_NEW(&job->pool, uint16_t, (vocabulary->wanted + 1) * descriptions.count);
  job->pairings = VS_NEW(&job->pool, vs_pairing, job->bags->count);
  if (!open || !job->pairings) return false;
  for (size_t d = 0; d < descriptions.count; d++) open[d] = (uint16_t)d;
  for (size_t spent = 0; job->pairing_count < job->bags->count; job->pairing_count++) {
    vs_bag bag = vs_bags_at(job->bags, vocabulary->width, job->pairing_count);
    size_t words = vs_pairing_room(descriptions, bag);
    spent += words;
    if (spent > GENERALIZE_MAX_ROOM) break;
    uint64_t *room = VS_NEW(&job->pool, uint64_t, words);
    if (!room || !vs_pairing_begin(job->pool.context, vocabulary, descriptions, bag, room,
                                   &job->pairings[job->pairing_count]))
      return false;
  }
  return generalize_combine(job, 0, open, descriptions.count);
}

bool vs_list_generalizations(vs_candidate_list *list, const vs_bags *bags, size_t limit) {
  generalization job = {list, bags, limit, vs_pool_for(list->pool->context)};
  bool complete = generalize_descriptions(&job) && generalize_rows(&job);
  vs_pool_clear(&job.pool);
  if (!complete) vs_candidates_clear(list);
  return complete;
}

bool vs_list_between(vs_candidate_list *list, const vs_candidate_list *specific,
                     vs_candidate_list *general) {
  vs_context *context = list->pool->context;
  size_t count = specific->description_count;
  const vs_bags one = {.terms = specific->descriptions, .ends = &count, .count = 1};
  generalization job = {list, &one, VS_MAX_CANDIDATES, vs_pool_for(context)};
  if (!generalize_descriptions(&job) || !vs_candidates_climb(list, specific, general))
    vs_refuse_long_list(context);
  else if (!list->count)
    vs_fail_damaged(context);
  vs_pool_clear(&job.pool);
  if (!vs_ok(context)) vs_candidates_clear(list);
  return vs_ok(context);
}

bool vs_refuse_long_list(vs_context *context) {
  return vs_fail(context,
                 "the positive examples have too much in common to list: the limits are %d "
                 "hypotheses and %d descriptions of one object; add positive examples that differ, "
                 "lower objects=, or leave columns out",
                 VS_MAX_CANDIDATES, VS_MAX_DESCRIPTIONS);
}
