/* From negatives to nearest misses: find the levels, join each row with S, drop the dominated
** joins, and then the levels that only those had. */
#include "base/sort.h"
#include "families/exact/misses.h"

/* Up to this many survivors are simply tried in turn. */
#define PRUNE_SCANNED 48

/* The values on one axis: `sorted` distinct ones, then some that may repeat. */
typedef struct {
  size_t sorted, capacity;
} prune_tail;

static void prune_sort_levels(vs_context *context, vs_axis *axis, prune_tail *tail) {
  if (tail->sorted < axis->level_count)
    tail->sorted = axis->level_count = vs_values_distinct(context, axis->values, axis->level_count);
}

static void prune_note_level(vs_pool *scratch, vs_axis *axis, prune_tail *tail,
                             const vs_value *value) {
  size_t at = tail->sorted > 1 ? vs_values_below(axis->values, tail->sorted, value) : 0;
  if (at < tail->sorted && vs_value_equal(&axis->values[at], value)) return;
  if (axis->level_count == tail->capacity) {
    tail->capacity = VS_MAX(2 * tail->capacity, 8);
    vs_value *values = VS_NEW(scratch, vs_value, tail->capacity);
    if (values && axis->values) memcpy(values, axis->values, axis->level_count * sizeof *values);
    axis->values = values;
    if (!values) axis->level_count = tail->capacity = tail->sorted = 0;
    if (!values) return;
  }
  axis->values[axis->level_count++] = *value;
  if (axis->level_count >= 2 * tail->sorted + 8) prune_sort_levels(scratch->context, axis, tail);
}

/* Gives the axes every level that a row has. */
static bool prune_find_levels(vs_pool *scratch, vs_axes *axes, const vs_pending *rows,
                              vs_value *row) {
  prune_tail *tails = VS_NEW(scratch, prune_tail, axes->axis_count);
  vs_pending_cursor cursor = vs_pending_start(rows);
  size_t open = axes->specific.count; /* the constraints that may have more levels */
  while (open && vs_work(scratch->context, 10 * cursor.width) && vs_pending_next(&cursor, row))
    for (size_t i = 0; i < axes->specific.count; i++) {
      const vs_axis *first = axes->constraints[i].axis;
      if (first->direction == VS_AXIS_OTHER && first->level_count) continue;
      vs_value *value = &row[axes->constraints[i].test->feature];
      vs_axis *axis = vs_locate(axes->schema, &axes->constraints[i], value);
      if (axis && vs_axis_has_values(axis))
        prune_note_level(scratch, axis, &tails[axis - axes->axes], value);
      else if (axis)
        axis->level_count = 1;
      open -= axis && axis->direction == VS_AXIS_OTHER;
    }
  for (size_t a = 0; a < axes->axis_count && vs_ok(scratch->context); a++)
    if (axes->axes[a].values) prune_sort_levels(scratch->context, &axes->axes[a], &tails[a]);
  return vs_ok(scratch->context);
}

/* A join, with enough of its place in the canonical order to settle most comparisons. */
typedef struct {
  uint32_t weight, index;
  uint64_t last_word;
} prune_entry;

static int prune_order(const void *left, const void *right, const void *joins) {
  const prune_entry *a = left, *b = right;
  if (a->weight != b->weight) return VS_ORDER(a->weight, b->weight);
  if (a->last_word != b->last_word) return VS_ORDER(a->last_word, b->last_word);
  return vs_miss_order(joins, vs_miss_at(joins, a->index), vs_miss_at(joins, b->index));
}

static bool prune_dominates(const vs_misses *joins, vs_miss near, vs_miss far) {
  for (size_t w = 0; w < joins->words; w++)
    if (near.support[w] & ~far.support[w]) return false;
  return vs_levels_dominate(joins, near, far);
}

/* Keeps those of the listed joins that no other dominates, in order. Returns how many. */
static size_t prune_by_index(vs_pool *scratch, const vs_misses *joins, uint32_t *listed,
                             size_t count) {
  uint32_t *order = vs_copy(scratch, listed, count * sizeof *listed);
  uint64_t *dominated = VS_NEW(scratch, uint64_t, vs_words(joins->count));
  vs_index *index = order && dominated ? vs_index_new(scratch, joins, order, count) : NULL;
  if (!index) return 0;
  /* Neighbours in the index search much the same leaves, which are then in the cache. */
  for (size_t i = 0; i < count && vs_ok(scratch->context); i++)
    if (vs_index_find(index, scratch->context, vs_miss_at(joins, order[i]), order[i]) != VS_ABSENT)
      vs_set_bit(dominated, order[i]);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (!vs_bit(dominated, listed[i])) listed[kept++] = listed[i];
  return kept;
}

/* Lists the minimal joins in canonical order, and returns how many there are. */
static size_t prune_select(vs_pool *scratch, const vs_misses *joins, uint32_t *kept) {
  vs_context *context = scratch->context;
  prune_entry *entries = VS_NEW(scratch, prune_entry, joins->count);
  for (uint32_t i = 0; i < joins->count && vs_work(context, 10); i++) {
    vs_miss join = vs_miss_at(joins, i);
    entries[i] = (prune_entry){(uint32_t)vs_miss_weight(joins, join), i,
                               joins->words ? join.support[joins->words - 1] : 0};
  }
  size_t distinct =
      vs_sort_distinct(context, entries, joins->count, sizeof *entries, prune_order, joins);
  size_t count = 0;
  for (size_t i = 0; i < distinct && vs_work(context, 200); i++) {
    vs_miss join = vs_miss_at(joins, entries[i].index);
    size_t tried = 0, scanned = VS_MIN(count, PRUNE_SCANNED);
    while (tried < scanned && !prune_dominates(joins, vs_miss_at(joins, kept[tried]), join))
      tried++;
    if (tried == scanned) kept[count++] = entries[i].index;
  }
  if (count <= PRUNE_SCANNED + 1) return count;
  return PRUNE_SCANNED +
         prune_by_index(scratch, joins, kept + PRUNE_SCANNED, count - PRUNE_SCANNED);
}

/* Gives `to` those levels of `from` that are marked, and replaces each mark by its new level. */
static void prune_keep_levels(vs_pool *pool, const vs_axis *from, uint32_t *marks, vs_axis *to) {
  for (size_t level = 1; level <= from->level_count; level++)
    if (marks[level]) marks[level] = (uint32_t)++to->level_count;
  if (!vs_axis_has_values(to) || !to->level_count) return;
  to->values = VS_NEW(pool, vs_value, to->level_count);
  for (size_t level = 1; level <= from->level_count && vs_work(pool->context, 5); level++)
    if (marks[level])
      *(vs_value *)vs_level_value(to, marks[level]) =
          vs_value_keep(pool, *vs_level_value(from, level));
}

/* Copies the chosen joins to `misses`, whose axes are the same but have no levels yet. */
static bool prune_keep(vs_pool *pool, vs_pool *scratch, const vs_misses *joins,
                       const uint32_t *kept, size_t count, vs_misses *misses) {
  uint32_t **marks = VS_NEW(scratch, uint32_t *, joins->bits);
  for (size_t bit = 0; marks && bit < joins->bits; bit++)
    marks[bit] = VS_NEW(scratch, uint32_t, joins->by_bit[bit]->level_count + 1);
  uint64_t *used = VS_NEW(scratch, uint64_t, joins->words);
  for (size_t i = 0; i < count && vs_work(pool->context, 50 + joins->grades); i++) {
    vs_miss join = vs_miss_at(joins, kept[i]);
    for (size_t w = 0; w < joins->words; w++) used[w] |= join.support[w];
    for (size_t g = 0; g < joins->grades; g++) marks[joins->by_grade[g]->bit][join.levels[g]] = 1;
  }
  for (size_t bit = 0; bit < joins->bits && vs_ok(pool->context); bit++)
    if (joins->by_bit[bit]->grade == VS_ABSENT) marks[bit][1] = vs_bit(used, bit);
  vs_axis *axes = misses->axes.axes;
  for (size_t bit = 0; bit < joins->bits && vs_ok(pool->context); bit++)
    prune_keep_levels(pool, joins->by_bit[bit], marks[bit],
                      &axes[joins->by_bit[bit] - joins->axes.axes]);
  if (!vs_ok(pool->context) || !vs_misses_allocate(pool, misses, count)) return false;
  for (size_t i = 0; i < count && vs_work(pool->context, 50 + 2 * joins->bits); i++) {
    vs_miss join = vs_miss_at(joins, kept[i]), miss = vs_miss_at(misses, i);
    if (misses->bits == joins->bits && !misses->grades) {
      memcpy(miss.support, join.support, joins->words * sizeof *miss.support);
      continue;
    }
    VS_EACH_BIT(bit, join.support, joins->words) {
      const vs_axis *from = joins->by_bit[bit], *to = &axes[from - joins->axes.axes];
      vs_set_bit(miss.support, to->bit);
      if (to->grade != VS_ABSENT) miss.levels[to->grade] = marks[bit][vs_miss_level(join, from)];
    }
  }
  return vs_ok(pool->context);
}

static bool prune_with(vs_pool *pool, vs_pool *scratch, const vs_pending *rows, vs_misses *misses) {
  const vs_axes *axes = &misses->axes;
  vs_misses joins = {.axes = *axes};
  joins.axes.axes = vs_copy(scratch, axes->axes, axes->axis_count * sizeof *axes->axes);
  joins.axes.constraints = VS_NEW(scratch, vs_constraint, axes->specific.count);
  vs_value *row = VS_NEW(scratch, vs_value, axes->schema->width);
  uint32_t *kept = VS_NEW(scratch, uint32_t, rows->count);
  if (!vs_ok(pool->context)) return false;
  for (size_t i = 0; i < axes->specific.count; i++)
    joins.axes.constraints[i] = (vs_constraint){
        axes->constraints[i].test, joins.axes.axes + (axes->constraints[i].axis - axes->axes)};
  if (!prune_find_levels(scratch, &joins.axes, rows, row) ||
      !vs_misses_allocate(scratch, &joins, rows->count))
    return false;
  vs_pending_cursor cursor = vs_pending_start(rows);
  for (size_t i = 0; vs_work(pool->context, 10 * cursor.width) && vs_pending_next(&cursor, row);
       i++)
    vs_misses_join(&joins, row, vs_miss_at(&joins, i));
  size_t count = prune_select(scratch, &joins, kept);
  return vs_ok(pool->context) && prune_keep(pool, scratch, &joins, kept, count, misses);
}

bool vs_misses_prune(vs_pool *pool, const vs_specific *specific, const vs_pending *rows,
                     vs_misses *misses) {
  vs_pool scratch = vs_pool_for(pool->context);
  bool done =
      vs_axes_begin(pool, specific, &misses->axes) && prune_with(pool, &scratch, rows, misses);
  vs_pool_clear(&scratch);
  return done;
}
