/* Candidate elimination, streaming. A positive generalises S. A negative is dropped at once if one
** of the lightest misses dominates it, as nearly all are; the others wait, and are pruned together
** once they outnumber the misses.
**
** The family's part of a blob is S (specific.c). With no positive, the distinct negatives follow.
** Otherwise the nearest misses do and, unless the space has collapsed, a flag for whether the best
** rule is proved shortest, and that rule. */

#include "families/exact/space.h"

#define FEWEST_PENDING 24
#define MANY_MISSES 1000

typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_specific specific;
  bool *settled; /* by column: whether S has given it up */
  /* Against one positive nearly every negative is a nearest miss. So those from before it wait
  ** until as many more have come, or the end, by when S has usually grown. */
  vs_pending early;
  size_t early_limit;
  vs_pending pending;
  size_t pending_limit, eager_limit; /* the second takes over after a positive */
  uint64_t sifted;
  bool stale; /* whether anything has come since the last pruning */
  /* These are from the last pruning, and are in `pruned`. */
  vs_pool *pruned;
  vs_misses misses;
  vs_matcher *light; /* NULL until a negative needs it */
  bool has_rule, rule_is_proved;
  vs_predicate rule;
  uint16_t *watched; /* the columns for vs_specific_note() */
  size_t watched_count;
  bool *decisive; /* by column: whether S has a text there, and a miss differs in that alone */
  vs_value *row, *replayed; /* scratch */
} exact_learner;

static void exact_choose_watched(exact_learner *learner) {
  learner->watched_count = 0;
  for (size_t c = 0; c < learner->schema->width; c++)
    if (vs_specific_watches(&learner->specific, c))
      learner->watched[learner->watched_count++] = (uint16_t)c;
  const vs_misses *misses = &learner->misses;
  memset(learner->decisive, false, learner->schema->width);
  for (size_t i = 0; i < misses->count && vs_miss_weight(misses, vs_miss_at(misses, i)) == 1; i++) {
    const vs_axis *axis =
        misses->by_bit[vs_next_bit(vs_miss_at(misses, i).support, misses->words, 0)];
    learner->decisive[axis->column] =
        axis->direction == VS_AXIS_OTHER && learner->specific.columns[axis->column].text.value.type;
  }
}

void *vs_exact_begin(vs_pool *pool, vs_schema *schema) {
  exact_learner *learner = VS_NEW(pool, exact_learner, 1);
  bool *settled = VS_NEW(pool, bool, schema->width);
  if (!learner) return NULL;
  *learner = (exact_learner){.pool = pool,
                             .schema = schema,
                             .settled = settled,
                             .early = {pool, schema, settled},
                             .pending = {pool, schema, settled},
                             .pending_limit = FEWEST_PENDING,
                             .eager_limit = FEWEST_PENDING,
                             .pruned = vs_subpool(pool),
                             .watched = VS_NEW(pool, uint16_t, schema->width),
                             .decisive = VS_NEW(pool, bool, schema->width),
                             .row = VS_NEW(pool, vs_value, schema->width),
                             .replayed = VS_NEW(pool, vs_value, schema->width)};
  if (!vs_specific_begin(pool, schema, &learner->specific) || !vs_ok(pool->context)) return NULL;
  exact_choose_watched(learner);
  return learner;
}

static void exact_queue_misses(exact_learner *learner, const vs_misses *misses) {
  for (size_t i = 0;
       i < misses->count && vs_work(learner->pool->context, 5 * learner->schema->width); i++) {
    vs_miss_row(misses, i, learner->row);
    vs_pending_add(&learner->pending, learner->row);
  }
}

/* Marks the columns on which S has given up, unless their values still have to be checked. */
static void exact_settle(exact_learner *learner) {
  const vs_schema *schema = learner->schema;
  const vs_predicate *specific = &learner->misses.axes.specific;
  for (size_t c = 0; c < schema->width; c++)
    learner->settled[c] = !vs_column_has_domain(&schema->columns[c]);
  for (size_t i = 0; i < specific->count; i++)
    learner->settled[specific->children[i].test.feature] = false;
}

static void exact_prune(exact_learner *learner) {
  exact_queue_misses(learner, &learner->misses);
  vs_pool_reset(learner->pruned);
  learner->light = NULL;
  learner->has_rule = false;
  learner->misses = (vs_misses){0};
  if (!vs_ok(learner->pool->context) ||
      !vs_misses_prune(learner->pruned, &learner->specific, &learner->pending, &learner->misses))
    return;
  /* Pruning that gains little is put off for longer, above all while no positive comes. */
  size_t survivors = learner->misses.count;
  bool futile = survivors > learner->pending.count / 2;
  learner->eager_limit = VS_MAX(survivors * (futile ? 4 : 2), FEWEST_PENDING);
  learner->pending_limit =
      futile && survivors > MANY_MISSES ? 64 * survivors : learner->eager_limit;
  learner->stale = false;
  vs_pending_clear(&learner->pending);
  exact_settle(learner);
  exact_choose_watched(learner);
}

static bool exact_prepare_light(exact_learner *learner) {
  size_t count = vs_misses_light(&learner->misses);
  const vs_predicate *conjunctions =
      vs_misses_conjunctions(&learner->misses, learner->pruned, count);
  if (conjunctions)
    learner->light =
        vs_matcher_new(learner->pruned, conjunctions + 1, count, learner->schema->width);
  return learner->light != NULL;
}

/* Whether one of the lightest misses dominates a negative. Where pruning is futile, so is
** asking. */
VS_INLINE bool exact_is_filtered(exact_learner *learner, const vs_value *row) {
  return learner->pending_limit == learner->eager_limit &&
         (learner->light || (learner->misses.count && exact_prepare_light(learner))) &&
         vs_matcher_any(learner->light, row);
}

VS_INLINE void exact_sift(exact_learner *learner, const vs_value *row) {
  bool dominated = false;
  for (size_t i = 0; i < learner->watched_count; i++) {
    size_t c = learner->watched[i];
    dominated |= vs_specific_note_other(&learner->specific, c, &row[c]) & learner->decisive[c];
  }
  if (!dominated && VS_RARELY(!exact_is_filtered(learner, row)))
    vs_pending_add(&learner->pending, row);
  /* Now and then the filter is renewed anyway, since S may have given up more columns. */
  uint64_t sifted = ++learner->sifted;
  bool renew = !(sifted & (sifted - 1)) && sifted / 64 > learner->pending_limit;
  if (VS_RARELY(learner->pending.count >= learner->pending_limit || renew)) exact_prune(learner);
}

static void exact_replay(exact_learner *learner) {
  vs_pending_cursor cursor = vs_pending_start(&learner->early);
  while (vs_work(learner->pool->context, 4 * cursor.width) &&
         vs_pending_next(&cursor, learner->replayed))
    exact_sift(learner, learner->replayed);
  vs_pending_clear(&learner->early);
}

static void exact_add_negative(exact_learner *learner, const vs_value *row) {
  bool exists = learner->specific.exists;
  if (exists && !learner->early.count) {
    exact_sift(learner, row);
    return;
  }
  vs_pending_add(&learner->early, row);
  if (!exists)
    learner->early_limit = 2 * learner->early.count;
  else if (learner->early.count >= learner->early_limit)
    exact_replay(learner);
}

/* In a table sorted by time, say, each early negative is nearer than all before it, and so would
** pass the filter. The last of them goes first. */
static void exact_promote_latest(exact_learner *learner) {
  vs_pending_cursor cursor = vs_pending_at_latest(&learner->early);
  if (learner->early.count > FEWEST_PENDING && vs_pending_next(&cursor, learner->replayed))
    vs_pending_add(&learner->pending, learner->replayed);
}

void vs_exact_add(void *state, const vs_example *example) {
  exact_learner *learner = state;
  if (!example->positive) {
    exact_add_negative(learner, example->instance.values);
  } else {
    if (VS_RARELY(!learner->specific.exists)) exact_promote_latest(learner);
    vs_generalize(&learner->specific, example->instance.values);
    learner->pending_limit = learner->eager_limit;
  }
  learner->stale = true;
}

void vs_exact_absorb(void *state, void *learnt) {
  exact_learner *learner = state;
  vs_space *space = learnt;
  vs_specific_merge(&learner->specific, &space->specific);
  for (size_t i = 0;
       i < space->negatives.count && vs_work(learner->pool->context, 5 * learner->schema->width);
       i++)
    exact_add_negative(learner, vs_negative_row(&space->negatives, i));
  exact_queue_misses(learner, &space->misses);
  /* A first model, which may be all there is, has been pruned already. */
  if (learner->pending.count == space->misses.count)
    learner->eager_limit = learner->pending_limit =
        VS_MAX(learner->pending_limit, 2 * learner->pending.count);
  if (learner->pending.count >= learner->pending_limit) exact_prune(learner);
  learner->stale = true;
}

/* With no positive, sets have yet to see the negatives' values. */
static void exact_note_early_sets(exact_learner *learner) {
  for (size_t c = 0; c < learner->schema->width; c++) {
    if (!learner->specific.columns[c].is_set || !vs_specific_watches(&learner->specific, c))
      continue;
    vs_pending_cursor cursor = vs_pending_start(&learner->early);
    while (vs_work(learner->pool->context, 4 * cursor.width) &&
           vs_pending_next(&cursor, learner->row))
      vs_specific_note(&learner->specific, c, &learner->row[c]);
  }
}

const bool *vs_exact_settled(void *state) {
  return ((exact_learner *)state)->settled;
}

/* Only the values of sets are sure to stay: a positive may yet dominate any negative. */
uint64_t vs_exact_least_size(void *state) {
  const exact_learner *learner = state;
  uint64_t size = 0;
  for (size_t c = 0; c < learner->schema->width; c++) {
    const vs_shared *shared = &learner->specific.columns[c];
    size += vs_values_size(shared->members.values, shared->members.count) +
            vs_values_size(shared->known.values, shared->known.count);
  }
  return size;
}

bool vs_exact_collapsed(void *state) {
  exact_learner *learner = state;
  if (!learner->specific.exists) return false;
  if (learner->stale) {
    exact_replay(learner);
    exact_prune(learner);
  }
  return vs_ok(learner->pool->context) && vs_misses_collapse(&learner->misses);
}

/* Searches for the best rule, once for each pruning. Returns whether there is one. */
static bool exact_find_rule(exact_learner *learner) {
  if (!learner->specific.exists || vs_exact_collapsed(learner)) return false;
  if (!learner->has_rule && vs_ok(learner->pool->context))
    learner->rule = vs_best_rule(learner->pruned, &learner->misses, &learner->rule_is_proved);
  learner->has_rule = vs_ok(learner->pool->context);
  return learner->has_rule;
}

size_t vs_exact_rule_length(void *state) {
  exact_learner *learner = state;
  return exact_find_rule(learner) ? vs_predicate_conditions(learner->schema, &learner->rule) : 0;
}

void vs_exact_encode(void *state, vs_buffer *buffer) {
  exact_learner *learner = state;
  if (!learner->specific.exists) {
    exact_note_early_sets(learner);
    vs_put_specific(buffer, &learner->specific);
    vs_put_negatives(buffer, &learner->early);
    return;
  }
  bool has_rule = exact_find_rule(learner);
  if (!vs_ok(learner->pool->context)) return;
  vs_put_specific(buffer, &learner->specific);
  vs_put_misses(buffer, &learner->misses);
  if (!has_rule) return;
  vs_put_varint(buffer, learner->rule_is_proved);
  vs_put_predicate(buffer, &learner->rule);
}
