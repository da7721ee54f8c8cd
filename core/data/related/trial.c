#include "data/related/trial.h"

#include "base/sort.h"
#include "data/evidence.h"

/* Enough examples to tell a useful feature from noise, and few enough to sort in the cache. */
#define TRIAL_EXAMPLES 4096
/* A path that reaches more rows than this takes fewer examples, but all the ranked ones. */
#define TRIAL_ROWS 400000
/* A measurement is cut into so many classes of equal size. */
#define TRIAL_QUANTILES 4
/* A join may have this many rows, or so many times those of its tables, whichever is more. */
#define TRIAL_JOIN_ROWS 30000000
#define TRIAL_JOIN_GROWTH 4

typedef struct {
  double answer;
  uint64_t hash;
  size_t example, class, turn;
} trial_entry;

static int trial_by_answer(const void *a, const void *b, const void *) {
  return VS_ORDER(((const trial_entry *)a)->answer, ((const trial_entry *)b)->answer);
}

static int trial_by_hash(const void *a, const void *b, const void *) {
  return VS_ORDER(((const trial_entry *)a)->hash, ((const trial_entry *)b)->hash);
}

static int trial_by_turn(const void *a, const void *b, const void *) {
  const trial_entry *x = a, *y = b;
  return x->turn != y->turn ? VS_ORDER(x->turn, y->turn) : VS_ORDER(x->class, y->class);
}

/* Classes beyond the limit share those below it. */
static void trial_classify(vs_context *context, const vs_target *target, trial_entry *entries,
                           size_t count) {
  if (target->kind != VS_TARGET_NUMBER) {
    for (size_t i = 0; i < count; i++)
      entries[i].class = (size_t)entries[i].answer % VS_TRIAL_CLASSES;
  } else if (vs_sort(context, entries, count, sizeof *entries, trial_by_answer, NULL)) {
    for (size_t i = 1; i < count; i++)
      entries[i].class = entries[i].answer == entries[i - 1].answer
                             ? entries[i - 1].class
                             : (size_t)((uint64_t)i * TRIAL_QUANTILES / count);
  }
}

bool vs_trial_draw(vs_pool *pool, const vs_database *database, const vs_target *target,
                   vs_trial *trial) {
  vs_context *context = pool->context;
  size_t count = 0, turns[VS_TRIAL_CLASSES] = {0};
  trial_entry *entries = vs_resize(pool, NULL, database->examples.rows.count + 1, sizeof *entries);
  for (size_t e = 0; e < database->examples.rows.count && vs_work(context, 50); e++) {
    double answer = target->answers ? target->answers[e] : 0;
    if (!isnan(answer))
      entries[count++] = (trial_entry){answer, vs_related_example_hash(database, e), e};
  }
  trial_classify(context, target, entries, count);
  if (!vs_ok(context) || !vs_sort(context, entries, count, sizeof *entries, trial_by_hash, NULL))
    return false;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    entries[i].turn = turns[entries[i].class]++;
    if (entries[i].turn < TRIAL_EXAMPLES) entries[kept++] = entries[i];
  }
  count = VS_MIN(kept, TRIAL_EXAMPLES);
  *trial = (vs_trial){count,
                      1,
                      VS_NEW(pool, size_t, count),
                      VS_NEW(pool, uint8_t, count),
                      VS_NEW(pool, double, count + 1),
                      VS_NEW(pool, vs_keyed, count),
                      VS_NEW(pool, vs_keyed, count)};
  if (!vs_ok(context) || !vs_sort(context, entries, kept, sizeof *entries, trial_by_turn, NULL))
    return false;
  for (size_t i = 0; i < count; i++) {
    trial->examples[i] = entries[i].example;
    trial->classes[i] = (uint8_t)entries[i].class;
    trial->class_count = VS_MAX(trial->class_count, entries[i].class + 1);
    trial->n_ln_n[i + 1] = (double)(i + 1) * vs_ln((double)(i + 1));
  }
  vs_drop(pool, entries);
  return true;
}

static vs_entrance trial_enter(const vs_path_trial *along, size_t example, vs_value *row) {
  vs_examples_get(&along->join.database->examples.rows, example, row);
  return vs_join_enter(&along->join, row);
}

/* Estimates the join of all the examples from the entrances so far, of which the largest may be
** unlike any other. */
static bool trial_join_is_too_large(vs_path_trial *along, vs_value *row, size_t largest,
                                    size_t limit) {
  const vs_tuples *tuples = &along->all.tuples;
  size_t examples = along->join.database->examples.rows.count;
  double each = (double)(tuples->size - largest) / (double)along->entrance_count;
  if (each * (double)examples <= (double)limit) return false;
  vs_dictionary entrances = {0};
  for (size_t e = 0; e < examples && vs_work(along->pool->context, 100); e++)
    vs_entrance_number(along->pool, &entrances, trial_enter(along, e, row));
  return each * (double)entrances.count > (double)limit;
}

bool vs_trial_path(vs_pool *pool, vs_trial *trial, vs_database *database, const vs_path *path,
                   vs_path_trial *along) {
  *along = (vs_path_trial){pool,
                           trial,
                           .marks = VS_NEW(pool, uint64_t, trial->count),
                           .ranks = VS_NEW(pool, uint8_t, trial->count),
                           .as_of = VS_NEW(pool, double, trial->count),
                           .tallies = VS_NEW(pool, uint32_t, trial->count * trial->class_count),
                           .all = {{pool}, VS_NEW(pool, size_t, trial->count + 1)}};
  vs_value *row = VS_NEW(pool, vs_value, database->examples.field_count);
  if (!vs_ok(pool->context) || !vs_join_open(database, path, &along->join)) return false;
  vs_tuples *tuples = &along->all.tuples;
  size_t rows = 0, largest = 0;
  for (size_t s = 0; s < path->length; s++) rows += along->join.steps[s].table->rows.count;
  tuples->limit = VS_MAX(TRIAL_JOIN_ROWS, TRIAL_JOIN_GROWTH * rows * along->join.width);
  vs_dictionary entrances = {0};
  for (size_t i = 0; i < trial->count && (i < VS_RANKED_EXAMPLES || tuples->size < TRIAL_ROWS);
       i++) {
    vs_entrance entrance = trial_enter(along, trial->examples[i], row);
    size_t number = vs_entrance_number(pool, &entrances, entrance);
    size_t before = tuples->size;
    if (number == VS_ABSENT) return false;
    if (number == along->entrance_count) {
      if (!vs_join_reach(&along->join, entrance, tuples)) return false;
      along->as_of[along->entrance_count++] = entrance.as_of;
      along->all.starts[along->entrance_count] = tuples->size;
      largest = VS_MAX(largest, tuples->size - before);
    }
    along->tallies[number * trial->class_count + trial->classes[i]]++;
    if (i < VS_RANKED_EXAMPLES) along->entrance_of[i] = (uint32_t)number;
    along->marks[number] += vs_mix(i + 1);
    along->totals[trial->classes[i]]++;
    along->example_count++;
  }
  return !trial_join_is_too_large(along, row, largest, tuples->limit) && vs_ok(pool->context);
}

bool vs_trial_select(vs_path_trial *along, const vs_selection *from, const vs_related *related,
                     vs_selection *to) {
  if (!to->starts)
    *to = (vs_selection){{along->pool}, VS_NEW(along->pool, size_t, along->entrance_count + 1)};
  vs_selector selector = vs_join_selector(&along->join, related);
  to->tuples.size = 0;
  for (size_t e = 0; e < along->entrance_count && vs_ok(along->pool->context); e++) {
    vs_join_select(&along->join, &selector, along->as_of[e], from->tuples.rows + from->starts[e],
                   from->starts[e + 1] - from->starts[e], &to->tuples);
    to->starts[e + 1] = to->tuples.size;
  }
  along->work += 3 * from->tuples.size + 10 * along->entrance_count;
  return vs_ok(along->pool->context);
}

/* Gives a run of equal values the rank of its middle example. `below` counts the examples up to its
** end, and `*ranked` those before it. */
static void trial_rank_run(vs_path_trial *along, size_t from, size_t to, const uint32_t *below,
                           uint32_t *ranked) {
  uint32_t before = *ranked;
  *ranked = 0;
  for (size_t c = 0; c < along->trial->class_count; c++) *ranked += below[c];
  uint8_t rank = (uint8_t)(1 + 127 * (before + *ranked) / (uint32_t)along->example_count);
  for (; from < to; from++) along->ranks[along->trial->sorted[from].index] = rank;
}

/* Eight digits are enough to rank by, and take three passes fewer to sort. */
#define TRIAL_DROPPED_BITS 24

vs_promise vs_trial_values(vs_path_trial *along, const double *values, bool ordered) {
  vs_trial *trial = along->trial;
  uint32_t missing[VS_TRIAL_CLASSES] = {0}, below[VS_TRIAL_CLASSES] = {0};
  size_t count = 0;
  memset(along->ranks, 0, along->entrance_count);
  for (size_t e = 0; e < along->entrance_count; e++)
    if (isnan(values[e]))
      vs_trial_tally(along, e, missing);
    else
      trial->sorted[count++] =
          (vs_keyed){vs_real_key(vs_load_u64(&values[e])) >> TRIAL_DROPPED_BITS, e};
  vs_radix_sort(along->pool->context, &trial->sorted, &trial->spare, count);
  along->work += 30 * along->entrance_count;
  bool some_missing = count < along->entrance_count;
  vs_promise promise = {some_missing ? vs_trial_evidence(along, missing) : 0};
  size_t runs = 0;
  uint32_t ranked = 0;
  for (size_t from = 0, to = 0; from < count; from = to, runs++) {
    uint64_t members = 0;
    if (!ordered) memset(below, 0, sizeof below);
    for (; to < count && trial->sorted[to].key == trial->sorted[from].key; to++) {
      size_t entrance = trial->sorted[to].index;
      vs_trial_tally(along, entrance, below);
      if (some_missing && ordered) vs_trial_tally(along, entrance, missing);
      members += along->marks[entrance];
    }
    if (ordered) trial_rank_run(along, from, to, below, &ranked);
    promise.signature += vs_mix(members + (ordered ? runs : 0));
    double without = vs_trial_evidence(along, below);
    double with = some_missing && ordered ? vs_trial_evidence(along, missing) : 0;
    promise.evidence = VS_MAX(promise.evidence, VS_MAX(with, without));
  }
  if (runs + some_missing < 2) return (vs_promise){0};
  promise.evidence *= (double)trial->count / (double)along->example_count;
  for (size_t i = 0; i < VS_RANKED_EXAMPLES; i++)
    promise.ranks[i] = along->ranks[along->entrance_of[i % along->example_count]];
  return promise;
}

double vs_promise_likeness(const vs_promise *a, const vs_promise *b) {
  int32_t x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  for (size_t i = 0; i < VS_RANKED_EXAMPLES; i++) {
    int32_t left = a->ranks[i], right = b->ranks[i];
    x += left, y += right, xx += left * left, yy += right * right, xy += left * right;
  }
  const double n = VS_RANKED_EXAMPLES, covariance = n * xy - (double)x * y;
  if (covariance <= 0) return 0;
  return covariance * covariance / ((n * xx - (double)x * x) * (n * yy - (double)y * y));
}
