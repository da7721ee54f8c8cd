
#include "families/objects/concept.h"

/* Listing is tried whenever the held examples have doubled, and given up at a length in proportion
** to their number, so failed tries cost a fixed amount for each example. */
#define OBJECTS_FIRST_TRY 64
#define OBJECTS_LISTED_PER_EXAMPLE 16

typedef struct {
  vs_pool *pool;
  vs_bag_vocabulary vocabulary;
  vs_spares *spares; /* by column */
  bool short_positive;
  vs_bags held[2]; /* by label, until there is a list */
  size_t next_try;
  bool listed;
  vs_candidate_list list;
  /* Negative examples only flag the hypotheses that cover them. These are removed once visiting
  ** them again has cost as much as removing them does. */
  bool *flags;
  size_t flagged_visits;
  vs_bags example; /* scratch */
} objects_learner;

void *vs_objects_begin(vs_pool *pool, vs_schema *schema) {
  objects_learner *learner = VS_NEW(pool, objects_learner, 1);
  if (!learner || !vs_bag_vocabulary_begin(pool, schema, &learner->vocabulary)) return NULL;
  learner->pool = learner->held[0].pool = learner->held[1].pool = learner->example.pool = pool;
  learner->spares = VS_NEW(pool, vs_spares, schema->width);
  learner->next_try = OBJECTS_FIRST_TRY;
  learner->list = vs_no_candidates(pool, &learner->vocabulary);
  return learner;
}

/* Meets a value that an unlisted column has no term for. It gets one if it is `needed`, or among
** the least seen. */
static vs_bag_term objects_meet(objects_learner *learner, size_t c, const vs_value *value,
                                bool needed) {
  vs_dictionary *known = &learner->vocabulary.unlisted[c];
  vs_spares *spares = &learner->spares[c];
  size_t at = spares->count;
  while (at && vs_value_compare(value, &known->values[spares->terms[at - 1]]) < 0) at--;
  if (at == VS_SPARE_VALUES && !needed) return VS_WILDCARD;
  vs_bag_term term = vs_dictionary_append(learner->pool, known, value);
  if (at == VS_SPARE_VALUES || term == VS_ABSENT) return term;
  spares->count = VS_MIN(spares->count + 1, VS_SPARE_VALUES);
  memmove(spares->terms + at + 1, spares->terms + at, (spares->count - at - 1) * sizeof term);
  spares->terms[at] = term;
  return term;
}

VS_INLINE vs_bag_term objects_term(objects_learner *learner, size_t c, const vs_value *value,
                                   bool needed) {
  vs_bag_term term = vs_term_of(&learner->vocabulary, c, value);
  bool unknown = term == VS_WILDCARD && !learner->vocabulary.schema->columns[c].listed.count;
  return unknown ? objects_meet(learner, c, value, needed) : term;
}

/* Keeps the hypotheses whose flag is `kept`, and clears the flags. */
static void objects_sweep(objects_learner *learner, bool kept) {
  if (!vs_ok(learner->pool->context)) return;
  vs_candidates_keep(&learner->list, learner->flags, kept);
  memset(learner->flags, 0, learner->list.count);
  learner->flagged_visits = 0;
}

static void objects_eliminate(objects_learner *learner, vs_bag bag, bool positive) {
  vs_candidate_list *list = &learner->list;
  if (positive && learner->flagged_visits) objects_sweep(learner, false);
  if (!list->count || !vs_ok(learner->pool->context)) return;
  size_t covering = vs_candidates_covering(list, bag, SIZE_MAX, learner->flags);
  if (!positive) {
    learner->flagged_visits += covering;
    if (learner->flagged_visits >= list->count) objects_sweep(learner, false);
  } else if (covering < list->count) {
    objects_sweep(learner, true);
  } else {
    memset(learner->flags, 0, list->count);
  }
}

/* Applies the held examples to a list that has just been made, and forgets them. */
static void objects_start_eliminating(objects_learner *learner) {
  learner->listed = true;
  learner->flags = VS_NEW(learner->pool, bool, learner->list.count);
  objects_sweep(learner, false);
  for (int positive = 1; positive >= 0; positive--) {
    vs_bags *held = &learner->held[positive];
    for (size_t i = 0; i < held->count && vs_ok(learner->pool->context); i++)
      objects_eliminate(learner, vs_bags_at(held, learner->vocabulary.width, i), positive);
    vs_bags_clear(held);
  }
}

static bool objects_try_listing(objects_learner *learner, size_t limit) {
  if (!vs_list_generalizations(&learner->list, &learner->held[true], limit)) return false;
  objects_start_eliminating(learner);
  return true;
}

/* Whether the learner still has to remember the values of its examples. */
static bool objects_is_holding(const objects_learner *learner) {
  return !learner->listed && !learner->short_positive;
}

static void objects_take(objects_learner *learner, vs_bag bag, bool positive) {
  size_t width = learner->vocabulary.width;
  if (bag.count < learner->vocabulary.wanted) {
    learner->short_positive |= positive;
  } else if (learner->listed) {
    objects_eliminate(learner, bag, positive);
  } else if (objects_is_holding(learner)) {
    vs_bag_term *terms = vs_bags_append(&learner->held[positive], width, bag.count);
    if (!terms) return;
    memcpy(terms, bag.terms, bag.count * width * sizeof *terms);
    size_t held = learner->held[false].count + learner->held[true].count;
    if (held < learner->next_try || !learner->held[true].count) return;
    learner->next_try = 2 * held;
    objects_try_listing(learner, VS_MIN(OBJECTS_LISTED_PER_EXAMPLE * held, VS_MAX_CANDIDATES));
  }
}

void vs_objects_add(void *state, const vs_example *example) {
  objects_learner *learner = state;
  vs_context *context = learner->pool->context;
  size_t width = learner->vocabulary.width;
  size_t objects = vs_count_objects(context, &learner->vocabulary, &example->instance);
  learner->example.count = 0;
  vs_bag_term *terms = vs_bags_append(&learner->example, width, VS_MAX(objects, 1));
  if (!terms) return;
  bool needed = objects_is_holding(learner);
  for (size_t start = 0; start < objects * width; start += width)
    for (size_t c = 0; c < width; c++)
      terms[start + c] = objects_term(learner, c, &example->instance.values[start + c], needed);
  if (vs_ok(context)) objects_take(learner, (vs_bag){terms, objects}, example->positive);
}

/* Copies another vocabulary's bags into the learner's terms. */
static void objects_translate(objects_learner *learner, const vs_bag_vocabulary *theirs,
                              const vs_bags *from, vs_bags *to) {
  size_t width = theirs->width;
  for (size_t b = 0; b < from->count; b++) {
    vs_bag bag = vs_bags_at(from, width, b);
    vs_bag_term *terms = vs_bags_append(to, width, bag.count);
    if (!vs_work(learner->pool->context, 20 * bag.count * width)) return;
    for (size_t i = 0; i < bag.count * width; i++) {
      const vs_dictionary *unlisted = &theirs->unlisted[i % width];
      terms[i] = bag.terms[i] < unlisted->count
                     ? objects_term(learner, i % width, &unlisted->values[bag.terms[i]], true)
                     : bag.terms[i];
    }
  }
}

/* The version space of two sets of examples is the intersection of theirs. */
static void objects_intersect(objects_learner *learner, vs_pool *scratch,
                              const vs_stored_objects *stored) {
  vs_candidate_list general = vs_no_candidates(scratch, &learner->vocabulary), theirs = general;
  vs_candidate_list specific = general;
  if (!vs_candidates_from(&specific, &stored->specific) ||
      !vs_candidates_from(&general, &stored->general))
    return;
  if (!learner->listed) {
    if (vs_list_between(&learner->list, &specific, &general)) objects_start_eliminating(learner);
  } else if (vs_list_between(&theirs, &specific, &general)) {
    objects_sweep(learner, false);
    vs_candidates_shared(&learner->list, &theirs, learner->flags);
    objects_sweep(learner, true);
  }
}

void vs_objects_absorb(void *state, void *learnt) {
  objects_learner *learner = state;
  const vs_objects_concept *model = learnt;
  const vs_bag_vocabulary *theirs = &model->vocabulary;
  vs_pool scratch = vs_pool_for(learner->pool->context);
  for (size_t c = 0; c < theirs->width; c++)
    for (size_t i = 0; i < VS_MIN(theirs->unlisted[c].count, VS_SPARE_VALUES); i++)
      objects_term(learner, c, &theirs->unlisted[c].values[i], false);
  vs_stored_objects stored = vs_nothing_stored(&scratch);
  objects_translate(learner, theirs, &model->stored.negatives, &stored.negatives);
  objects_translate(learner, theirs, &model->stored.specific, &stored.specific);
  objects_translate(learner, theirs, &model->stored.general, &stored.general);
  for (size_t i = 0; i < stored.negatives.count && vs_ok(scratch.context); i++)
    objects_take(learner, vs_bags_at(&stored.negatives, theirs->width, i), false);
  learner->short_positive |= model->stored.stage == VS_SHORT_POSITIVE;
  if (model->stored.stage == VS_EMPTIED) {
    vs_candidates_clear(&learner->list);
    objects_start_eliminating(learner);
  }
  if (model->stored.stage == VS_BOUNDED && vs_ok(scratch.context))
    objects_intersect(learner, &scratch, &stored);
  vs_pool_clear(&scratch);
}

void vs_objects_encode(void *state, vs_buffer *buffer) {
  objects_learner *learner = state;
  vs_pool scratch = vs_pool_for(learner->pool->context);
  if (objects_is_holding(learner) && learner->held[true].count &&
      !objects_try_listing(learner, VS_MAX_CANDIDATES))
    vs_refuse_long_list(scratch.context);
  if (learner->flagged_visits) objects_sweep(learner, false);
  if (!vs_ok(scratch.context)) return;
  vs_stored_objects stored = vs_nothing_stored(&scratch);
  if (learner->short_positive) {
    stored.stage = VS_SHORT_POSITIVE;
  } else if (learner->listed) {
    stored.stage = learner->list.count ? VS_BOUNDED : VS_EMPTIED;
    vs_candidates_boundaries(&learner->list, &stored.specific, &stored.general);
  } else {
    stored.negatives = learner->held[false];
  }
  if (vs_ok(scratch.context))
    vs_put_stored_objects(buffer, &learner->vocabulary, learner->spares, &stored);
  vs_pool_clear(&scratch);
}
