/* A condition holds one axis to S, and so excludes every miss that uses the axis. The fewest
** conditions are therefore a smallest hitting set of the supports. Each is then loosened as far as
** the misses that no other excludes allow. */
#include "families/exact/space.h"

#define RULE_SEARCH_BUDGET 3000000

/* Sets of axes here go by their place among all axes, not by their bit. */
typedef struct {
  vs_pool *pool;
  const vs_misses *misses;
  size_t words;
  uint64_t *excluders; /* for each miss, the axes that can exclude it */
  uint32_t *order;     /* the misses; those not yet excluded come first */
  uint64_t *chosen, *banned, *best, *packed;
  size_t best_size;
  int64_t budget;
} rule_search;

static uint64_t *rule_excluders(const rule_search *search, size_t miss) {
  return search->excluders + miss * search->words;
}

static bool rule_search_begin(vs_pool *pool, const vs_misses *misses, rule_search *search) {
  size_t words = vs_words(misses->axes.axis_count);
  uint64_t *sets = VS_NEW(pool, uint64_t, 4 * words);
  if (!sets) return false;
  *search = (rule_search){pool,
                          misses,
                          words,
                          vs_new(pool, misses->count, words * sizeof *sets),
                          VS_NEW(pool, uint32_t, misses->count),
                          sets,
                          sets + words,
                          sets + 2 * words,
                          sets + 3 * words,
                          0,
                          RULE_SEARCH_BUDGET};
  /* Often the axes are the bits, and their sets the supports. */
  bool same = misses->bits == misses->axes.axis_count;
  for (size_t a = 0; a < misses->axes.axis_count; a++)
    same &= misses->axes.axes[a].direction != VS_AXIS_ABSENT;
  for (size_t i = 0; i < misses->count && vs_work(pool->context, 10 + misses->bits); i++) {
    search->order[i] = (uint32_t)i;
    if (same) {
      memcpy(rule_excluders(search, i), vs_miss_at(misses, i).support, words * sizeof *sets);
      continue;
    }
    VS_EACH_BIT(bit, vs_miss_at(misses, i).support, misses->words) {
      size_t axis = (size_t)(misses->by_bit[bit] - misses->axes.axes);
      /* Either bound of an interval also excludes a missing value, at no cost. */
      bool absent = misses->by_bit[bit]->direction == VS_AXIS_ABSENT;
      vs_set_bit(rule_excluders(search, i), axis - absent);
      if (absent) vs_set_bit(rule_excluders(search, i), axis - 2);
    }
  }
  return vs_ok(pool->context);
}

/* Moves to the front those of the first `count` misses that an axis does not exclude. */
static size_t rule_remaining(rule_search *search, size_t count, size_t axis) {
  size_t left = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t miss = search->order[i];
    if (vs_bit(rule_excluders(search, miss), axis)) continue;
    search->order[i] = search->order[left];
    search->order[left++] = miss;
  }
  return left;
}

static void rule_choose_greedily(rule_search *search) {
  size_t axes = search->misses->axes.axis_count;
  uint32_t *tally = VS_NEW(search->pool, uint32_t, axes);
  for (size_t count = search->misses->count; count && vs_ok(search->pool->context);) {
    memset(tally, 0, axes * sizeof *tally);
    for (size_t i = 0; i < count && vs_work(search->pool->context, 10 + axes / 4); i++)
      for (size_t w = 0; w < search->words; w++)
        for (uint64_t left = rule_excluders(search, search->order[i])[w]; left; left &= left - 1)
          tally[64 * w + (size_t)__builtin_ctzll(left)]++;
    size_t best = 0;
    for (size_t axis = 1; axis < axes; axis++)
      if (tally[axis] > tally[best]) best = axis;
    vs_set_bit(search->best, best);
    search->best_size++;
    count = rule_remaining(search, count, best);
  }
}

/* How many more conditions are needed at least: one for each of some misses that share no axis.
** Also finds the miss with the fewest axes left to try. */
static size_t rule_lower_bound(rule_search *search, size_t count, uint32_t *tightest) {
  size_t needed = 0, fewest = SIZE_MAX;
  memset(search->packed, 0, search->words * sizeof *search->packed);
  for (size_t i = 0; i < count; i++) {
    const uint64_t *axes = rule_excluders(search, search->order[i]);
    size_t choices = 0;
    uint64_t shared = 0;
    for (size_t w = 0; w < search->words; w++) {
      choices += (size_t)__builtin_popcountll(axes[w] & ~search->banned[w]);
      shared |= axes[w] & ~search->banned[w] & search->packed[w];
    }
    if (choices < fewest) *tightest = search->order[i];
    fewest = VS_MIN(fewest, choices);
    needed += !shared;
    for (size_t w = 0; w < search->words && !shared; w++) search->packed[w] |= axes[w];
  }
  return needed;
}

/* Branch and bound. Its depth is at most the count of axes. */
static void rule_improve(rule_search *search, size_t count, size_t size) {
  if (!count) {
    memcpy(search->best, search->chosen, search->words * sizeof *search->best);
    search->best_size = size;
    return;
  }
  size_t work = 20 + 6 * count * search->words;
  search->budget -= (int64_t)work;
  uint32_t tightest = 0;
  if (search->budget < 0 || size > 200 || !vs_work(search->pool->context, work)) {
    search->budget = -1;
    return;
  }
  size_t needed = rule_lower_bound(search, count, &tightest);
  if (size + needed >= search->best_size) return;
  uint64_t *tried = vs_resize(search->pool, NULL, search->words, sizeof *tried);
  if (!tried) return;
  vs_bits_and_not(tried, rule_excluders(search, tightest), search->banned, search->words);
  VS_EACH_BIT(axis, tried, search->words) {
    if (size + needed >= search->best_size || search->budget < 0) break;
    vs_set_bit(search->chosen, axis);
    rule_improve(search, rule_remaining(search, count, axis), size + 1);
    vs_clear_bit(search->chosen, axis);
    vs_set_bit(search->banned, axis);
  }
  vs_bits_and_not(search->banned, search->banned, tried, search->words);
  vs_drop(search->pool, tried);
}

/* The rule while it is being loosened. */
typedef struct {
  vs_pool *pool;
  const vs_misses *misses;
  uint64_t *held;  /* by bit: the axes on which the rule excludes some level */
  bool **admitted; /* by bit and level; NULL while an axis admits none */
} rule_draft;

/* Marks the levels of an axis at which some miss is excluded by no other axis. */
static bool *rule_critical_levels(rule_draft *draft, const vs_axis *axis) {
  const vs_misses *misses = draft->misses;
  bool *critical = VS_NEW(draft->pool, bool, axis->level_count + 2);
  if (!critical || !axis->level_count) return critical;
  for (size_t i = 0; i < misses->count && vs_work(draft->pool->context, 10); i++) {
    vs_miss miss = vs_miss_at(misses, i);
    bool alone = vs_bit(miss.support, axis->bit);
    for (size_t w = 0; w < misses->words && alone; w++)
      for (uint64_t held = miss.support[w] & draft->held[w]; held && alone; held &= held - 1) {
        size_t bit = 64 * w + (size_t)__builtin_ctzll(held);
        alone =
            bit == axis->bit || (draft->admitted[bit] &&
                                 draft->admitted[bit][vs_miss_level(miss, misses->by_bit[bit])]);
      }
    if (alone) critical[vs_miss_level(miss, axis)] = true;
  }
  return critical;
}

/* A set is written as S's members, or as the values that it must not have if those are fewer. */
static void rule_loosen_set(rule_draft *draft, const vs_axis *axis, const bool *critical,
                            vs_test *test) {
  vs_value *values = VS_NEW(draft->pool, vs_value, axis->level_count);
  vs_test negation = {.feature = axis->column, .negated = true, .missing = true, .values = values};
  for (size_t level = 1; values && level <= axis->level_count; level++) {
    const vs_value *value = vs_level_value(axis, level);
    if (critical[level] && value->type) values[negation.count++] = *value;
    if (critical[level] && !value->type) negation.missing = false;
  }
  if (negation.count + !negation.missing < test->count + test->missing) *test = negation;
}

/* Loosens a test along one axis. Returns whether it still has to exclude anything there. */
static bool rule_loosen(rule_draft *draft, const vs_constraint *constraint, const vs_axis *axis,
                        vs_test *test) {
  const vs_schema *schema = draft->misses->axes.schema;
  bool *levels = rule_critical_levels(draft, axis);
  if (!vs_ok(draft->pool->context)) return false;
  size_t nearest = 1;
  while (nearest <= axis->level_count && !levels[nearest]) nearest++;
  bool needed = nearest <= axis->level_count;
  if (axis->direction == VS_AXIS_BELOW || axis->direction == VS_AXIS_ABOVE) {
    vs_bound *bound = axis->direction == VS_AXIS_BELOW ? &test->low : &test->high;
    *bound = needed ? vs_column_cut(&schema->columns[axis->column], &bound->value,
                                    vs_level_value(axis, nearest))
                    : (vs_bound){vs_missing(), false};
  } else if (needed && axis->direction == VS_AXIS_UP) {
    *test = vs_test_node(schema, axis->column, vs_node_before(schema, constraint, nearest));
  } else if (needed && schema->columns[axis->column].kind == VS_SET) {
    rule_loosen_set(draft, axis, levels, test);
  }
  for (size_t level = 1; level <= axis->level_count; level++) {
    vs_value cell = vs_level_cell(axis, level);
    bool has_value = vs_axis_has_values(axis);
    levels[level] = !needed || (has_value && vs_test_holds(test, &cell));
  }
  if (axis->level_count) draft->admitted[axis->bit] = levels;
  return needed;
}

static size_t rule_axis_count(const vs_constraint *constraint) {
  return constraint->axis->direction == VS_AXIS_BELOW ? 3 : 1;
}

static bool rule_holds_column(const rule_search *search, const vs_constraint *constraint) {
  size_t first = (size_t)(constraint->axis - search->misses->axes.axes);
  return vs_next_bit(search->best, search->words, first) < first + rule_axis_count(constraint);
}

static vs_predicate rule_build(const rule_search *search) {
  const vs_axes *axes = &search->misses->axes;
  vs_pool *pool = search->pool;
  vs_predicate rule = vs_node(pool, VS_AND, search->best_size);
  rule_draft draft = {pool, search->misses, VS_NEW(pool, uint64_t, search->misses->words),
                      VS_NEW(pool, bool *, search->misses->bits)};
  if (!vs_ok(pool->context)) return rule;
  for (size_t a = 0; a < axes->axis_count; a++) {
    const vs_axis *axis = &axes->axes[a];
    bool held = axis->direction == VS_AXIS_ABSENT
                    ? rule_holds_column(search, vs_constraint_of(axes, axis))
                    : vs_bit(search->best, a);
    if (held && axis->level_count) vs_set_bit(draft.held, axis->bit);
  }
  for (size_t i = 0; i < axes->specific.count; i++) {
    const vs_constraint *constraint = &axes->constraints[i];
    if (!rule_holds_column(search, constraint)) continue;
    vs_test test = *constraint->test;
    bool needed = false;
    for (size_t a = 0; a < rule_axis_count(constraint); a++) {
      /* A bound that stays goes on excluding missing values, whether it has to or not. */
      if (a == 2 && needed) break;
      needed |= rule_loosen(&draft, constraint, constraint->axis + a, &test);
    }
    if (needed) vs_append(&rule, vs_leaf(test));
  }
  return rule;
}

vs_predicate vs_best_rule(vs_pool *pool, const vs_misses *misses, bool *proved) {
  rule_search search;
  *proved = true;
  if (!misses->count || !rule_search_begin(pool, misses, &search)) return misses->axes.specific;
  rule_choose_greedily(&search);
  if (search.best_size > 1) rule_improve(&search, misses->count, 0);
  *proved = search.budget >= 0;
  return rule_build(&search);
}
