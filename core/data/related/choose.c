#include "data/related/choose.h"

#include "base/sort.h"
#include "data/related/candidates.h"
#include "data/related/compute.h"

/* Among more features than this for each example, some would fit any labels. */
#define CHOOSE_PER_EXAMPLE 2
/* A correlation of 0.8. */
#define CHOOSE_LIKENESS 0.64
/* A candidate ranks by its evidence less this many times its nats, so that it displaces a simpler
** one only if it is clearly better. Both did best in cross-validation on three public databases. */
#define CHOOSE_RANKING_CHARGE 2

typedef struct {
  const vs_related_candidate *candidate;
  double priority;
} choose_entry;

static int choose_by_priority(const void *a, const void *b, const void *) {
  const choose_entry *x = a, *y = b;
  return x->priority != y->priority ? VS_ORDER(y->priority, x->priority)
                                    : VS_ORDER(x->candidate, y->candidate);
}

static int choose_by_place(const void *a, const void *b, const void *) {
  return VS_ORDER(((const choose_entry *)a)->candidate, ((const choose_entry *)b)->candidate);
}

/* Lists the candidates, but of those that order the examples alike only the simplest. */
static size_t choose_distinct(const vs_related_candidates *candidates, choose_entry *entries) {
  vs_dictionary signatures = {0};
  for (size_t i = 0; i < candidates->count && vs_work(candidates->pool->context, 50); i++) {
    const vs_related_candidate *candidate = &candidates->items[i];
    vs_value signature = vs_blob(&candidate->promise.signature, sizeof(uint64_t));
    uint32_t code = vs_dictionary_add(candidates->pool, &signatures, &signature);
    if (code != VS_ABSENT &&
        (!entries[code].candidate || candidate->nats < entries[code].candidate->nats))
      entries[code] = (choose_entry){candidate, candidate->promise.evidence -
                                                    CHOOSE_RANKING_CHARGE * candidate->nats};
  }
  return signatures.count;
}

/* One strong signal shows in hundreds of variants, such as a count under a filter that nearly all
** rows pass. They would crowd out a weaker signal, and the search would pick the luckiest. So an
** aggregate is passed over if it is much like one that is no less simple and has done better. */
static bool choose_is_variant(const choose_entry *taken, size_t count,
                              const vs_related_candidate *candidate) {
  for (size_t i = 0; candidate->related.aggregate != VS_VALUE && i < count; i++)
    if (taken[i].candidate->nats <= candidate->nats &&
        vs_promise_likeness(&taken[i].candidate->promise, &candidate->promise) > CHOOSE_LIKENESS)
      return true;
  return false;
}

/* Moves those that are taken to the front of entries in order of priority, and counts them. */
static size_t choose_take(vs_context *context, choose_entry *entries, size_t count, size_t most) {
  size_t taken = 0;
  for (size_t i = 0; i < count && taken < most && vs_work(context, 50 * taken); i++)
    if (!choose_is_variant(entries, taken, entries[i].candidate)) entries[taken++] = entries[i];
  return taken;
}

static void choose_note(vs_pool *pool, vs_notes *notes, vs_note note) {
  if (notes) vs_notes_add(pool, notes, note);
}

static void choose_note_too_large(vs_pool *pool, vs_notes *notes, const vs_path *path) {
  vs_buffer name = vs_buffer_in(pool);
  for (size_t s = 0; s < path->length; s++)
    vs_putf(&name, "%s%s", s ? "." : "", path->steps[s].role);
  choose_note(pool, notes, VS_NOTE("join_too_large", NULL, vs_string(vs_buffer_text(&name))));
}

/* Returns the features, from `pool`, in the order of the candidates. */
static vs_column *choose_features(vs_graph *graph, const vs_target *target, vs_pool *pool,
                                  vs_pool *scratch, vs_notes *notes, size_t *count) {
  vs_context *context = pool->context;
  vs_related_candidates candidates = {scratch};
  vs_trial trial;
  if (!vs_trial_draw(scratch, &graph->database, target, &trial)) return NULL;
  for (size_t r = 0; r < graph->route_count && vs_ok(context); r++)
    if (!vs_add_related_candidates(graph, &graph->routes[r], &trial, &candidates))
      choose_note_too_large(pool, notes, &graph->routes[r].path);
  choose_entry *entries = VS_NEW(scratch, choose_entry, candidates.count);
  size_t distinct = entries ? choose_distinct(&candidates, entries) : 0;
  if (!vs_sort(context, entries, distinct, sizeof *entries, choose_by_priority, NULL)) return NULL;
  size_t most = VS_MIN(VS_MAX_RELATED_FEATURES, CHOOSE_PER_EXAMPLE * trial.count);
  *count = choose_take(context, entries, distinct, most);
  vs_column *features = VS_NEW(pool, vs_column, *count);
  if (!vs_sort(context, entries, *count, sizeof *entries, choose_by_place, NULL)) return NULL;
  for (size_t f = 0; f < *count && vs_ok(context); f++) {
    features[f] = vs_related_feature(pool, &entries[f].candidate->related);
    features[f].selection_nats = entries[f].candidate->nats;
  }
  if (*count == most && distinct > most)
    choose_note(
        pool, notes,
        VS_NOTE("related_limit", NULL, vs_integer((int64_t)distinct), vs_integer((int64_t)*count)));
  if (candidates.cut_short) choose_note(pool, notes, (vs_note){"related_cut_short"});
  return vs_ok(context) ? features : NULL;
}

static bool choose_compute(vs_database *database, const vs_column *features, vs_pool *scratch,
                           vs_examples *table) {
  const vs_examples *keys = &database->examples.rows;
  vs_related_plan *plan = vs_related_plan_new(scratch, database, features, table->width);
  vs_value *key = VS_NEW(scratch, vs_value, keys->width);
  vs_example example = {{VS_NEW(scratch, vs_value, table->width), table->width}};
  for (size_t row = 0; row < keys->count && vs_ok(scratch->context); row++) {
    vs_examples_get(keys, row, key);
    if (vs_related_compute(plan, key, example.instance.values)) vs_examples_add(table, &example);
  }
  for (size_t f = 0; f < table->width && vs_ok(scratch->context); f++) {
    const vs_example_column *origin = vs_related_origin(plan, f);
    if (origin)
      table->columns[f].stored = origin->stored | (table->columns[f].stored & VS_STORED_NULL);
  }
  return vs_ok(scratch->context);
}

bool vs_add_related_features(vs_graph *graph, const vs_target *target, vs_declaration *declaration,
                             vs_examples *examples, vs_notes *notes) {
  vs_pool *pool = examples->pool, scratch = vs_pool_for(pool->context);
  size_t count = 0, width = examples->width;
  vs_column *features = choose_features(graph, target, pool, &scratch, notes, &count);
  vs_pool_clear(&scratch);
  vs_examples added;
  vs_example_column *columns = VS_NEW(pool, vs_example_column, width + count);
  if (features && columns && vs_examples_begin(pool, count, false, &added) &&
      choose_compute(&graph->database, features, &scratch, &added)) {
    for (size_t c = 0; c < width + count; c++)
      columns[c] = c < width ? examples->columns[c] : added.columns[c - width];
    examples->columns = columns;
    examples->width += count;
    examples->capacity = examples->count;
    declaration->passed = features;
    declaration->passed_count = count;
  }
  vs_pool_clear(&scratch);
  return vs_ok(pool->context);
}
