#include "data/condition.h"

#include "base/sort.h"
#include "data/copies.h"
#include "language/generality.h"

/* The interval of a condition that is not VS_AMONG. VS_NOT_UNDER accepts what it does not. */
static vs_test condition_interval(const vs_dataset *dataset, const vs_condition *condition) {
  size_t column = condition->feature->column;
  vs_test test = {.feature = (uint32_t)column, .is_interval = true};
  if (vs_is_bound(condition))
    *(condition->relation == VS_AT_MOST ? &test.high : &test.low) = condition->bound;
  else
    test = vs_test_node(dataset->schema, column, (uint32_t)condition->bound.value.number);
  test.missing = vs_bit(condition->bins, 0);
  return test;
}

/* The bin with several values that a bound falls in, or zero. */
static uint8_t condition_split_by(const vs_bins *bins, const vs_value *bound) {
  if (bound->type != VS_NUMBER || bins->single) return 0;
  size_t bin = 1 + vs_values_below(bins->last + 1, bins->count - 1, bound);
  bool within = bin < bins->count && !vs_below(bound, &bins->first[bin]);
  return within && vs_below(&bins->first[bin], &bins->last[bin]) ? (uint8_t)bin : 0;
}

void vs_condition_place(const vs_dataset *dataset, vs_condition *condition, vs_bound bound) {
  const vs_bins *bins = &condition->feature->bins;
  condition->bound = bound;
  vs_test test = condition_interval(dataset, condition);
  memset(condition->bins, 0, sizeof condition->bins);
  condition->bins[0] = test.missing;
  for (unsigned bin = 1; bin < bins->count; bin++)
    if (vs_test_holds(&test, &bins->first[bin]) != (condition->relation == VS_NOT_UNDER))
      vs_set_bit(condition->bins, bin);
  condition->split[0] = condition_split_by(bins, &test.low.value);
  condition->split[1] = condition_split_by(bins, &test.high.value);
}

void vs_condition_rows(vs_dataset *dataset, const vs_condition *condition, uint64_t *rows,
                       uint64_t *spare) {
  vs_dataset_select(dataset, condition->feature, condition->bins, rows);
  if (!condition->split[0] && !condition->split[1]) return;
  uint64_t split[VS_MAX_BINS / 64] = {0};
  for (size_t i = 0; i < 2; i++)
    if (condition->split[i]) vs_set_bit(split, condition->split[i]);
  vs_dataset_select(dataset, condition->feature, split, spare);
  vs_dataset_work(dataset, 20 * vs_bits_count(spare, dataset->words));
  vs_bits_and_not(rows, rows, spare, dataset->words);
  vs_test test = condition_interval(dataset, condition);
  VS_EACH_BIT(bit, spare, dataset->words) {
    vs_value value = vs_sample_value(&dataset->sample, test.feature, vs_dataset_row(dataset, bit));
    if (vs_test_holds(&test, &value) != (condition->relation == VS_NOT_UNDER))
      vs_set_bit(rows, bit);
  }
}

/* How many bins a condition accepts, other than that of missing. */
static unsigned condition_accepted(const vs_condition *condition) {
  return (unsigned)vs_bits_count(condition->bins, VS_COUNT(condition->bins)) -
         vs_bit(condition->bins, 0);
}

bool vs_condition_absorb(vs_condition *condition, const vs_condition *other) {
  const vs_binned_feature *feature = condition->feature;
  if (other->feature != feature || condition->relation != VS_AMONG || other->relation != VS_AMONG ||
      !feature->set_costs)
    return false;
  vs_bits_and(condition->bins, condition->bins, other->bins, VS_COUNT(other->bins));
  const vs_bins *bins = &feature->bins;
  size_t values[2] = {0}; /* refused, and accepted */
  for (unsigned bin = !bins->has_missing; bin < bins->count; bin++)
    values[vs_bit(condition->bins, bin)] += vs_values_in_bin(bins, bin);
  size_t listed =
      bins->others ? values[!vs_bit(condition->bins, bins->others)] : VS_MIN(values[0], values[1]);
  double cost = feature->set_costs[listed];
  condition->cost = isinf(cost) ? cost : VS_MIN(cost, condition->cost + other->cost);
  condition->tried = (vs_counts){0};
  return true;
}

double vs_conjunction_nats(const vs_dataset *dataset, const vs_conjunction *conjunction) {
  double nats = 0;
  for (size_t i = 0; i < conjunction->count; i++)
    nats += vs_condition_nats(dataset, &conjunction->conditions[i]) - vs_ln((double)i + 1);
  return VS_MAX(nats, VS_LN_2);
}

/* A test that lists the values of the bins that are accepted or, if `negated`, refused. */
static vs_test condition_list(const vs_dataset *dataset, const vs_condition *condition,
                              bool negated) {
  const vs_bins *bins = &condition->feature->bins;
  size_t candidates = bins->ordered ? bins->count - 1 : bins->member_count, count = 0;
  vs_value *values = VS_NEW(dataset->pool, vs_value, candidates);
  for (size_t i = 0; values && i < candidates; i++)
    if (vs_bit(condition->bins, bins->ordered ? i + 1 : bins->members[i].bin) != negated)
      values[count++] = bins->ordered ? bins->first[i + 1] : bins->members[i].value;
  return (vs_test){.feature = (uint32_t)condition->feature->column,
                   .negated = negated,
                   .missing = bins->has_missing ? vs_bit(condition->bins, 0) : negated,
                   .values = values,
                   .count = count};
}

static bool condition_is_on_flag(const vs_dataset *dataset, const vs_binned_feature *feature) {
  const vs_bins *bins = &feature->bins;
  return vs_schema_kind(dataset->schema, feature->column) == VS_RANGE && bins->single &&
         bins->count == 3 && bins->first[1].number == 0 && bins->first[2].number == 1;
}

/* Whether a value set is written as the values that it refuses. */
static bool condition_is_negated(const vs_condition *condition, bool affirm) {
  const vs_bins *bins = &condition->feature->bins;
  unsigned accepted = condition_accepted(condition), values = bins->count - 1;
  if (bins->others) return vs_bit(condition->bins, bins->others);
  return affirm && values <= VS_MAX_NAMED_VALUES ? accepted == values : 2 * accepted > values;
}

bool vs_condition_is_negation(const vs_condition *condition) {
  if (condition->relation != VS_AMONG) return condition->relation == VS_NOT_UNDER;
  return condition_is_negated(condition, true) &&
         condition_accepted(condition) + 1 < condition->feature->bins.count;
}

static vs_test condition_test(const vs_dataset *dataset, const vs_condition *condition,
                              bool affirm) {
  if (condition->relation == VS_AMONG)
    return condition_list(dataset, condition, condition_is_negated(condition, affirm));
  vs_test interval = condition_interval(dataset, condition);
  /* A flag is 1, rather than at least 1. */
  if (vs_is_bound(condition) && condition_is_on_flag(dataset, condition->feature))
    interval.low = interval.high = (vs_bound){vs_integer(condition->relation == VS_AT_LEAST)};
  if (condition->relation != VS_NOT_UNDER) return interval;
  size_t node = (size_t)interval.low.value.number,
         count = (size_t)interval.high.value.number - node + 1;
  vs_value *nodes = VS_NEW(dataset->pool, vs_value, count);
  for (size_t i = 0; nodes && i < count; i++) nodes[i] = vs_integer((int64_t)(node + i));
  return (vs_test){.feature = interval.feature,
                   .negated = true,
                   .missing = interval.missing,
                   .values = nodes,
                   .count = nodes ? count : 0};
}

/* Narrows an interval to its part within another on the same column. */
static void condition_intersect(vs_test *test, const vs_test *other) {
  vs_test lower = {.is_interval = true, .low = test->low};
  vs_test upper = {.is_interval = true, .high = test->high};
  if (other->low.value.type && vs_test_holds(&lower, &other->low.value)) test->low = other->low;
  if (other->high.value.type && vs_test_holds(&upper, &other->high.value)) test->high = other->high;
  test->missing &= other->missing;
}

static int condition_by_column(const void *a, const void *b, const void *unused) {
  (void)unused;
  const vs_test *x = &((const vs_predicate *)a)->test, *y = &((const vs_predicate *)b)->test;
  return VS_ORDER(2 * x->feature + !x->is_interval, 2 * y->feature + !y->is_interval);
}

/* Adds a test to a conjunction, unless one that is there can take it in. */
static void condition_conjoin(const vs_schema *schema, vs_predicate *all, vs_test test) {
  for (vs_predicate *leaf = all->children; leaf < all->children + all->count; leaf++) {
    if (leaf->test.feature != test.feature) continue;
    if (leaf->test.is_interval && test.is_interval) {
      condition_intersect(&leaf->test, &test);
      return;
    }
    if (!leaf->test.is_interval && !leaf->test.negated &&
        vs_test_generalizes(&schema->columns[test.feature], &test, &leaf->test))
      return;
  }
  vs_append(all, vs_leaf(test));
}

vs_predicate vs_conjunction_tests_within(const vs_dataset *dataset,
                                         const vs_conjunction *conjunction,
                                         const vs_predicate *within, bool affirm) {
  vs_predicate all = vs_node(dataset->pool, VS_AND, conjunction->count + within->count);
  for (size_t i = 0; i < conjunction->count; i++)
    condition_conjoin(dataset->schema, &all,
                      condition_test(dataset, &conjunction->conditions[i], affirm));
  for (size_t i = 0; i < within->count; i++)
    condition_conjoin(dataset->schema, &all, within->children[i].test);
  vs_sort(dataset->pool->context, all.children, all.count, sizeof all, condition_by_column, NULL);
  return all;
}

bool vs_seen_values_test(const vs_dataset *dataset, const vs_binned_feature *feature, bool as_codes,
                         vs_test *test) {
  const vs_bins *bins = &feature->bins;
  bool open = bins->ordered ? !as_codes && !condition_is_on_flag(dataset, feature) : !bins->closed;
  vs_condition any = {.feature = feature};
  vs_bits_fill(any.bins, bins->count);
  *test = condition_list(dataset, &any, open);
  test->missing = bins->has_missing;
  return !open || !bins->has_missing;
}
