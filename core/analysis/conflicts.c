/* Finding the fewest witnesses is set cover, so they are chosen greedily, and then any that can be
** spared are dropped. A small table has all its positives tried at each step, and each in turn as
** the first. A large one has a sample tried, and a few positives that are sure to help. */
#include "analysis/conflicts.h"

#include "base/sort.h"
#include "families/exact/specific.h"

/* The cells of positives that are compared with those of negatives at one step, over all of
** them. */
#define CONFLICTS_BUDGET 4000000
#define CONFLICTS_LEAST_SAMPLE 4

/* The first positive that has each of some values. */
typedef struct {
  vs_dictionary values;
  size_t *rows; /* by code */
  size_t capacity;
} conflicts_index;

typedef struct {
  vs_shape shape;
  /* Positives whose join is S in this column: with the least and greatest value, and with none. */
  size_t low_row, high_row, missing_row;
  conflicts_index members; /* of a set */
} conflicts_column;

/* The join of some positives in one column, as far as it bears on one negative. */
typedef struct {
  vs_value low, high; /* missing while there is no value */
  bool missing, same; /* whether one has no value, and whether one has the negative's */
} conflicts_join;

typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  const vs_examples *examples;
  conflicts_column *columns;
  size_t *positives;
  size_t positive_count;
  size_t sample_count, first_count; /* of the positives that are tried: at each step, and first */
  conflicts_index copies;           /* by the hash of a whole row, if there is a sample */
  /* For one negative. */
  vs_value *negative;
  conflicts_join *joins;
  size_t *open; /* the columns in which the join does not cover it */
  size_t open_count;
  size_t *chosen, *best; /* witnesses; each brings an end of a column's join far enough */
} conflicts_search;

static vs_value conflicts_value(const conflicts_search *search, size_t row, size_t c) {
  const vs_example_column *column = &search->examples->columns[c];
  return vs_cell_value(column, column->cells[row]);
}

static void conflicts_index_add(vs_pool *pool, conflicts_index *index, vs_value value, size_t row) {
  size_t known = index->values.count;
  if (vs_dictionary_add(pool, &index->values, &value) == known &&
      VS_RESERVE(pool, index->rows, index->capacity, known + 1))
    index->rows[known] = row;
}

static size_t conflicts_index_find(const conflicts_index *index, vs_value value) {
  uint32_t code = vs_dictionary_find(&index->values, &value);
  return code == VS_ABSENT ? SIZE_MAX : index->rows[code];
}

static vs_value conflicts_row_hash(const conflicts_search *search, size_t row) {
  uint64_t hash = 0;
  for (size_t c = 0; c < search->schema->width; c++) {
    vs_value value = conflicts_value(search, row, c);
    hash = vs_mix(hash + vs_value_hash(&value));
  }
  return vs_integer((int64_t)(hash >> 12));
}

static bool conflicts_before(const vs_value *a, const vs_value *b) {
  return a->type == VS_NUMBER && b->type == VS_NUMBER ? vs_below(a, b) : vs_value_compare(a, b) < 0;
}

VS_INLINE conflicts_join conflicts_widen(conflicts_join join, vs_value value,
                                         const vs_value *negative) {
  join.same |= vs_value_equal(&value, negative);
  join.missing |= !value.type;
  if (!value.type) return join;
  if (!join.low.type || conflicts_before(&value, &join.low)) join.low = value;
  if (!join.high.type || conflicts_before(&join.high, &value)) join.high = value;
  return join;
}

/* How far a column's join is from covering the negative: 0, 1, or 2 if both its ends fall short. */
VS_INLINE int conflicts_lack(const conflicts_search *search, size_t c, const conflicts_join *join) {
  const vs_value *value = &search->negative[c];
  vs_shape shape = search->columns[c].shape;
  if (join->same) return 0;
  if (shape == VS_SHAPE_INTERVAL && value->type)
    return join->low.type ? vs_below(value, &join->low) + vs_below(&join->high, value) : 2;
  if (shape == VS_SHAPE_INTERVAL || shape == VS_SHAPE_SUBSET || !join->low.type) return 1;
  if (join->missing) return 0;
  if (shape == VS_SHAPE_POINT) return vs_value_equal(&join->low, &join->high);
  const vs_column *column = &search->schema->columns[c];
  uint32_t node = vs_tree_join(column, (uint32_t)join->low.number, (uint32_t)join->high.number);
  return node != VS_ABSENT &&
         (!value->type || vs_tree_join(column, node, (uint32_t)value->number) != node);
}

static void conflicts_start(conflicts_search *search) {
  search->open_count = search->schema->width;
  for (size_t c = 0; c < search->schema->width; c++) {
    search->joins[c] = (conflicts_join){0};
    search->open[c] = c;
  }
}

static void conflicts_take(conflicts_search *search, size_t row) {
  size_t kept = 0;
  for (size_t i = 0; i < search->open_count; i++) {
    size_t c = search->open[i];
    search->joins[c] =
        conflicts_widen(search->joins[c], conflicts_value(search, row, c), &search->negative[c]);
    if (conflicts_lack(search, c, &search->joins[c])) search->open[kept++] = c;
  }
  vs_work(search->pool->context, 10 * search->open_count);
  search->open_count = kept;
}

/* What the join would lack with one more positive, counted up to `most`. */
static size_t conflicts_lack_with(const conflicts_search *search, size_t row, size_t most) {
  size_t lack = 0;
  for (size_t i = 0; i < search->open_count && lack < most; i++) {
    size_t c = search->open[i];
    conflicts_join join =
        conflicts_widen(search->joins[c], conflicts_value(search, row, c), &search->negative[c]);
    lack += (size_t)conflicts_lack(search, c, &join);
  }
  return lack;
}

static size_t conflicts_sampled(const conflicts_search *search, size_t i) {
  return search->positives[(uint64_t)i * search->positive_count / search->sample_count];
}

/* The positive that brings the join nearest to covering the negative. */
static size_t conflicts_choose(const conflicts_search *search) {
  size_t c = search->open[0], best = 0, least = SIZE_MAX;
  const conflicts_column *column = &search->columns[c];
  size_t sure[] = {column->low_row, column->high_row, column->missing_row,
                   conflicts_index_find(&column->members, search->negative[c])};
  for (size_t i = 0; i < search->sample_count + VS_COUNT(sure) && least; i++) {
    size_t row =
        i < search->sample_count ? conflicts_sampled(search, i) : sure[i - search->sample_count];
    if (row == SIZE_MAX) continue;
    if (!vs_work(search->pool->context, 8 * search->open_count)) return search->positives[0];
    size_t lack = conflicts_lack_with(search, row, least);
    if (lack < least) best = row;
    least = VS_MIN(least, lack);
  }
  return best;
}

/* Fills `chosen` with witnesses, of which the first is `first` unless that is SIZE_MAX. Returns how
** many. */
static size_t conflicts_cover(conflicts_search *search, size_t first) {
  size_t count = 0, *chosen = search->chosen;
  conflicts_start(search);
  while (search->open_count && count <= 2 * search->schema->width) {
    chosen[count] = count || first == SIZE_MAX ? conflicts_choose(search) : first;
    conflicts_take(search, chosen[count++]);
  }
  /* The last was needed when it was taken, and stays so. */
  for (size_t spared = 0; spared + 1 < count && vs_ok(search->pool->context);) {
    conflicts_start(search);
    for (size_t i = 0; i < count; i++)
      if (i != spared) conflicts_take(search, chosen[i]);
    if (search->open_count)
      spared++;
    else
      memmove(chosen + spared, chosen + spared + 1, (--count - spared) * sizeof *chosen);
  }
  return count;
}

static int conflicts_by_row(const void *a, const void *b, const void *detail) {
  (void)detail;
  return VS_ORDER(*(const size_t *)a, *(const size_t *)b);
}

static int conflicts_by_witnesses(const void *a, const void *b, const void *detail) {
  (void)detail;
  return VS_ORDER(((const vs_conflict *)a)->witness_count, ((const vs_conflict *)b)->witness_count);
}

static void conflicts_find_witnesses(conflicts_search *search, vs_conflict *conflict) {
  vs_context *context = search->pool->context;
  vs_examples_get(search->examples, conflict->negative, search->negative);
  size_t first =
      search->copies.rows
          ? conflicts_index_find(&search->copies, conflicts_row_hash(search, conflict->negative))
          : SIZE_MAX;
  size_t fewest = SIZE_MAX;
  for (size_t i = 0; i <= search->first_count && fewest > 2 && vs_ok(context); i++) {
    size_t count = conflicts_cover(search, i ? search->positives[i - 1] : first);
    if (count < fewest) memcpy(search->best, search->chosen, count * sizeof *search->best);
    fewest = VS_MIN(fewest, count);
  }
  if (!vs_ok(context)) return;
  vs_sort(context, search->best, fewest, sizeof *search->best, conflicts_by_row, NULL);
  conflict->witnesses = VS_NEW(search->pool, size_t, fewest);
  if (!conflict->witnesses) return;
  memcpy(conflict->witnesses, search->best, fewest * sizeof *search->best);
  conflict->witness_count = fewest;
}

static void conflicts_index_column(conflicts_search *search, size_t c) {
  conflicts_column *column = &search->columns[c];
  *column = (conflicts_column){vs_schema_shape(search->schema, c), SIZE_MAX, SIZE_MAX, SIZE_MAX};
  vs_value low = vs_missing(), high = low;
  for (size_t i = 0; i < search->positive_count && vs_work(search->pool->context, 20); i++) {
    size_t row = search->positives[i];
    vs_value value = conflicts_value(search, row, c);
    if (!value.type) {
      column->missing_row = VS_MIN(column->missing_row, row);
      continue;
    }
    if (column->shape == VS_SHAPE_SUBSET)
      conflicts_index_add(search->pool, &column->members, value, row);
    if (!low.type || conflicts_before(&value, &low)) {
      low = value;
      column->low_row = row;
    }
    if (!high.type || conflicts_before(&high, &value)) {
      high = value;
      column->high_row = row;
    }
  }
}

/* Shares the budget among `count` negatives, and indexes the positives. */
static bool conflicts_prepare(conflicts_search *search, size_t count) {
  vs_pool *pool = search->pool;
  size_t width = search->schema->width, all = search->positive_count;
  size_t rows = CONFLICTS_BUDGET / count / width;
  search->sample_count = VS_MIN(VS_MAX(rows, CONFLICTS_LEAST_SAMPLE), all);
  search->first_count = VS_MIN(rows / all, all);
  search->columns = VS_NEW(pool, conflicts_column, width);
  search->joins = VS_NEW(pool, conflicts_join, width);
  search->open = VS_NEW(pool, size_t, width);
  search->chosen = VS_NEW(pool, size_t, 2 * width + 1);
  search->best = VS_NEW(pool, size_t, 2 * width + 1);
  for (size_t c = 0; c < width && vs_ok(pool->context); c++) conflicts_index_column(search, c);
  for (size_t i = 0; search->sample_count < all && i < all && vs_work(pool->context, 10 * width);
       i++)
    conflicts_index_add(pool, &search->copies, conflicts_row_hash(search, search->positives[i]),
                        search->positives[i]);
  return vs_ok(pool->context);
}

vs_predicate vs_join_examples(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                              const size_t *rows, size_t count) {
  vs_predicate join = vs_node(pool, VS_AND, schema->width);
  vs_value *row = VS_NEW(pool, vs_value, examples->width);
  vs_specific specific;
  if (!row || !vs_specific_begin(pool, schema, &specific)) return join;
  for (size_t i = 0; i < count && vs_work(pool->context, 10 * schema->width); i++)
    vs_generalize(&specific, vs_examples_get(examples, rows[i], row).instance.values);
  for (size_t c = 0; c < schema->width && vs_ok(pool->context); c++) {
    vs_test test;
    if (vs_specific_test(&specific, c, pool, &test)) vs_append(&join, vs_leaf(test));
  }
  return join;
}

vs_conflict *vs_find_conflicts(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                               size_t *count) {
  vs_context *context = pool->context;
  conflicts_search search = {pool, schema, examples,
                             .positives = VS_NEW(pool, size_t, examples->count),
                             .negative = VS_NEW(pool, vs_value, examples->width)};
  *count = 0;
  for (size_t row = 0; row < examples->count && vs_work(context, 2); row++)
    if (examples->positive[row]) search.positives[search.positive_count++] = row;
  if (!search.positive_count || !schema->width) return NULL;
  vs_predicate shared =
      vs_join_examples(pool, schema, examples, search.positives, search.positive_count);
  vs_conflict *conflicts = NULL;
  size_t found = 0, capacity = 0;
  for (size_t row = 0; row < examples->count && vs_work(context, 10 * schema->width); row++) {
    if (examples->positive[row]) continue;
    vs_examples_get(examples, row, search.negative);
    if (vs_predicate_holds(&shared, search.negative) &&
        VS_RESERVE(pool, conflicts, capacity, found + 1))
      conflicts[found++] = (vs_conflict){row};
  }
  if (!found || !conflicts_prepare(&search, found)) return NULL;
  for (size_t i = 0; i < found && vs_ok(context); i++)
    conflicts_find_witnesses(&search, &conflicts[i]);
  if (!vs_ok(context) ||
      !vs_sort(context, conflicts, found, sizeof *conflicts, conflicts_by_witnesses, NULL))
    return NULL;
  *count = found;
  return conflicts;
}
