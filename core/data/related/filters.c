#include "data/related/filters.h"

#include "base/sort.h"
#include "data/evidence.h"

/* A column with so few values also gets the tests "is not" or, for numbers, "is". */
#define FILTERS_FEW_VALUES 6
/* Bounds closer together than this many are much the same test. */
#define FILTERS_DISTINCT_BOUNDS 16

typedef struct {
  const vs_value *value; /* NULL for the missing one */
  size_t rows, last_entrance;
  double evidence;
} filters_value;

static int filters_by_promise(const void *a, const void *b, const void *) {
  const filters_value *x = a, *y = b;
  if (x->evidence != y->evidence) return VS_ORDER(y->evidence, x->evidence);
  if (x->rows != y->rows) return VS_ORDER(y->rows, x->rows);
  return x->value && y->value ? vs_value_compare(x->value, y->value) : !x->value - !y->value;
}

static size_t filters_of_category(vs_path_trial *along, const vs_selection *selection,
                                  vs_path_column column, vs_pool *scratch, vs_filter *filters) {
  const vs_join *join = &along->join;
  const vs_related_field *field = vs_database_read(join->database, join->steps[column.step].table,
                                                   &column.column->column, NULL);
  const size_t classes = along->trial->class_count, codes = field->codes.count;
  filters_value *values = VS_NEW(scratch, filters_value, codes + 1);
  uint32_t *having = VS_NEW(scratch, uint32_t, (codes + 1) * classes);
  if (!values || !having) return 0;
  const uint32_t *rows = selection->tuples.rows + (column.step - join->first);
  for (size_t e = 0; e < along->entrance_count; e++)
    for (size_t at = selection->starts[e]; at < selection->starts[e + 1]; at += join->width) {
      double number = field->numbers[rows[at]];
      size_t code = isnan(number) ? codes : (size_t)number;
      if (!values[code].rows++ || values[code].last_entrance != e)
        vs_trial_tally(along, e, &having[code * classes]);
      values[code].last_entrance = e;
    }
  size_t seen = 0, count = 0;
  for (size_t code = 0; code <= codes; code++)
    if (values[code].rows)
      values[seen++] =
          (filters_value){code < codes ? &field->spellings[code] : NULL, values[code].rows,
                          .evidence = vs_trial_evidence(along, &having[code * classes])};
  if (seen < 2 ||
      !vs_sort(scratch->context, values, seen, sizeof *values, filters_by_promise, NULL))
    return 0;
  for (int negated = 0; negated <= (seen > 2 && seen <= FILTERS_FEW_VALUES); negated++)
    for (size_t i = 0; i < VS_MIN(seen, VS_FILTER_VALUES); i++) {
      const vs_value *value = values[i].value;
      if (negated && !value) continue;
      filters[count++] =
          (vs_filter){{.negated = negated, .missing = !value, .values = value, .count = !!value},
                      vs_ln((double)seen * (1 + negated))};
    }
  return count;
}

/* The numbers of a selection in ascending order, each with its entrance. */
typedef struct {
  vs_keyed *sorted;
  size_t count, distinct;
  size_t largest; /* the most that one entrance has */
} filters_numbers;

static double filters_number_at(const filters_numbers *numbers, size_t place) {
  uint64_t key = numbers->sorted[place].key, bits = key >> 63 ? key << 1 >> 1 : 0 - key;
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static filters_numbers filters_sort(vs_path_trial *along, const vs_selection *selection,
                                    vs_joined_column column, vs_pool *scratch) {
  size_t width = along->join.width, room = selection->tuples.size / width;
  filters_numbers numbers = {vs_resize(scratch, NULL, room + 1, sizeof *numbers.sorted)};
  vs_keyed *spare = vs_resize(scratch, NULL, room + 1, sizeof *spare);
  for (size_t e = 0; e < along->entrance_count && vs_ok(scratch->context); e++) {
    size_t before = numbers.count;
    for (size_t at = selection->starts[e]; at < selection->starts[e + 1]; at += width) {
      double number = column.numbers[selection->tuples.rows[at + column.place]];
      if (!isnan(number))
        numbers.sorted[numbers.count++] = (vs_keyed){vs_real_key(vs_load_u64(&number)), e};
    }
    numbers.largest = VS_MAX(numbers.largest, numbers.count - before);
  }
  vs_radix_sort(scratch->context, &numbers.sorted, &spare, numbers.count);
  for (size_t i = 0; i < numbers.count; i++)
    numbers.distinct += !i || numbers.sorted[i].key != numbers.sorted[i - 1].key;
  return numbers;
}

/* The state of one sweep through the numbers, from the greatest down or from the least up. */
typedef struct {
  const filters_numbers *numbers;
  bool from_top;
  uint32_t *passed;   /* by entrance: how many of its numbers are behind */
  uint32_t *at_least; /* by count, then class: the examples that have passed so many */
  size_t *changed;    /* by count: where the last run of equal numbers began that added to it */
  size_t *pending;    /* the counts that the current run has added to */
} filters_sweep;

static size_t filters_place(const filters_sweep *sweep, size_t nth) {
  return sweep->from_top ? sweep->numbers->count - 1 - nth : nth;
}

/* Finds the bound for which "has at least k rows within it" says most, over all k from 2; a minimum
** or maximum stands for k = 1. Returns a missing value if there is none. */
static vs_value filters_best_bound(vs_path_trial *along, filters_sweep *sweep) {
  const filters_numbers *numbers = sweep->numbers;
  const size_t classes = along->trial->class_count;
  size_t best_count = 0, inside = 0, outside = 0;
  double best = 0;
  for (size_t from = 0, to = 0, pending = 0; from < numbers->count; from = to) {
    uint64_t key = numbers->sorted[filters_place(sweep, from)].key;
    for (; to < numbers->count && numbers->sorted[filters_place(sweep, to)].key == key; to++) {
      size_t entrance = numbers->sorted[filters_place(sweep, to)].index;
      size_t count = ++sweep->passed[entrance];
      vs_trial_tally(along, entrance, &sweep->at_least[count * classes]);
      if (count > 1 && sweep->changed[count] != from + 1) sweep->pending[pending++] = count;
      sweep->changed[count] = from + 1;
    }
    if (best_count && !outside && sweep->changed[best_count] == from + 1) outside = from;
    for (; pending && to < numbers->count; pending--) {
      size_t count = sweep->pending[pending - 1];
      double evidence = vs_trial_evidence(along, &sweep->at_least[count * classes]);
      if (evidence > best || (evidence == best && inside == from && count < best_count))
        best = evidence, best_count = count, inside = from, outside = 0;
    }
  }
  if (!best_count) return vs_missing();
  vs_value kept = vs_real(filters_number_at(numbers, filters_place(sweep, inside)));
  vs_value left = vs_real(
      filters_number_at(numbers, filters_place(sweep, outside ? outside : numbers->count - 1)));
  return vs_column_cut(&(vs_column){.kind = VS_RANGE}, &kept, &left).value;
}

static size_t filters_of_number(vs_path_trial *along, const vs_selection *selection,
                                vs_path_column column, vs_pool *scratch, vs_filter *filters) {
  filters_numbers numbers =
      filters_sort(along, selection, vs_join_column(&along->join, column), scratch);
  size_t count = 0, counts = numbers.largest + 1;
  if (numbers.distinct < 2 || !vs_work(scratch->context, 40 * numbers.count)) return 0;
  along->work += 50 * numbers.count;
  double nats = vs_ln((double)VS_MIN(numbers.distinct, 2 * FILTERS_DISTINCT_BOUNDS));
  for (size_t i = 0; numbers.distinct <= FILTERS_FEW_VALUES && i < numbers.count; i++) {
    if (i && numbers.sorted[i].key == numbers.sorted[i - 1].key) continue;
    vs_bound point = {vs_real(filters_number_at(&numbers, i))};
    filters[count++] = (vs_filter){{.is_interval = true, .low = point, .high = point}, nats};
  }
  for (int from_top = 1; from_top >= 0 && numbers.distinct > 2; from_top--) {
    filters_sweep sweep = {&numbers,
                           from_top,
                           VS_NEW(scratch, uint32_t, along->entrance_count),
                           VS_NEW(scratch, uint32_t, counts * along->trial->class_count),
                           VS_NEW(scratch, size_t, counts),
                           VS_NEW(scratch, size_t, counts)};
    vs_value bound = vs_ok(scratch->context) ? filters_best_bound(along, &sweep) : vs_missing();
    if (!bound.type) continue;
    vs_test *test = &filters[count].test;
    filters[count++] = (vs_filter){{.is_interval = true}, nats};
    (from_top ? &test->low : &test->high)->value = bound;
  }
  return count;
}

size_t vs_choose_filters(vs_path_trial *along, const vs_selection *selection, vs_path_column column,
                         vs_filter filters[VS_MAX_FILTERS]) {
  vs_kind kind = column.column->column.kind;
  if (vs_is_temporal(kind)) return 0;
  vs_pool scratch = vs_pool_for(along->pool->context);
  along->work += 5 * selection->tuples.size;
  size_t count = (kind == VS_RANGE ? filters_of_number : filters_of_category)(
      along, selection, column, &scratch, filters);
  vs_pool_clear(&scratch);
  return vs_ok(scratch.context) ? count : 0;
}
