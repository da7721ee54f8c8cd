#include "data/related/join.h"

#include "language/numeral.h"

bool vs_join_open(vs_database *database, const vs_path *path, vs_join *join) {
  size_t first = vs_path_first_read(path);
  *join = (vs_join){database, path, first, path->length - first};
  vs_related_table *near = &database->examples;
  if (path->as_of) join->as_of = vs_database_field(database, near, path->as_of->column.name, false);
  for (size_t s = 0; s < path->length; s++) {
    const vs_step *step = &path->steps[s];
    vs_related_table *far = vs_database_table(database, step->schema, step->table);
    for (size_t i = 0; i < step->part_count; i++)
      join->steps[s].near[i] = vs_database_field(database, near, step->parts[i].near, true);
    join->steps[s].index = vs_key_index_for(database, far, step->parts, step->part_count);
    const vs_related_field *dates =
        step->date ? vs_database_read(database, far, &step->date->column, NULL) : NULL;
    join->steps[s].dates = dates ? dates->numbers : NULL;
    join->steps[s].table = near = far;
  }
  return vs_ok(database->pool->context);
}

/* The group that a step enters from a row of the table before it. */
static uint32_t join_group_after(const vs_join *join, size_t step, uint32_t row) {
  vs_value key[VS_MAX_KEY_PARTS];
  for (size_t i = 0; i < join->path->steps[step].part_count; i++)
    key[i] = vs_related_cell(join->steps[step - 1].table, join->steps[step].near[i], row);
  return vs_key_group(join->steps[step].index, key);
}

VS_INLINE bool join_is_in_time(const vs_join *join, size_t step, uint32_t row, double as_of) {
  const double *dates = join->steps[step].dates;
  return !dates || (join->path->steps[step].many ? dates[row] <= as_of : !(dates[row] > as_of));
}

/* Whether a group has no more rows than its step may reach. */
static bool join_check_group(const vs_join *join, size_t s, uint32_t group) {
  const vs_step *step = &join->path->steps[s];
  const uint32_t *starts = &join->steps[s].index->starts[group];
  return step->many || starts[1] - starts[0] == 1 ||
         vs_fail(join->database->pool->context,
                 "several rows of %.100s have the same %.100s, which was unique when the model was "
                 "learnt; delete the repeats, or fit again",
                 step->table, step->parts->far);
}

static double join_read_date(const vs_join *join, vs_value value) {
  bool read = vs_column_try_read(&join->path->as_of->column, &value, join->database->pool);
  return read && value.type == VS_NUMBER ? value.number : NAN;
}

vs_entrance vs_join_enter(const vs_join *join, const vs_value *example) {
  const vs_path *path = join->path;
  double as_of = path->as_of ? join_read_date(join, example[join->as_of]) : 0;
  vs_value key[VS_MAX_KEY_PARTS];
  for (size_t i = 0; i < path->steps->part_count; i++) key[i] = example[join->steps->near[i]];
  uint32_t group = vs_key_group(join->steps->index, key);
  for (size_t s = 0; s < join->first && group != VS_ABSENT; s++) {
    const vs_key_index *index = join->steps[s].index;
    uint32_t row = index->rows[index->starts[group]];
    group = join_check_group(join, s, group) && join_is_in_time(join, s, row, as_of)
                ? join_group_after(join, s + 1, row)
                : VS_ABSENT;
  }
  return (vs_entrance){group != VS_ABSENT && vs_path_dated_step(path) != SIZE_MAX ? as_of : 0,
                       group};
}

uint32_t vs_entrance_number(vs_pool *pool, vs_dictionary *entrances, vs_entrance entrance) {
  vs_value key = vs_blob(&entrance, sizeof entrance);
  return vs_dictionary_add(pool, entrances, &key);
}

static bool join_reach_from(const vs_join *join, size_t step, uint32_t group, double as_of,
                            uint32_t *tuple, vs_tuples *tuples) {
  if (group == VS_ABSENT) return true;
  const vs_key_index *index = join->steps[step].index;
  size_t from = index->starts[group], to = index->starts[group + 1], width = join->width;
  bool last = step + 1 == join->path->length;
  if (tuples->limit && tuples->size > tuples->limit) return false;
  if (!join_check_group(join, step, group) || !vs_work(tuples->pool->context, 10 * (to - from)) ||
      (last && !VS_RESERVE(tuples->pool, tuples->rows, tuples->capacity,
                           tuples->size + width * (to - from))))
    return false;
  for (; from < to; from++) {
    uint32_t row = tuple[step - join->first] = index->rows[from];
    if (!join_is_in_time(join, step, row, as_of)) continue;
    if (last)
      for (size_t i = 0; i < width; i++) tuples->rows[tuples->size++] = tuple[i];
    else if (!join_reach_from(join, step + 1, join_group_after(join, step + 1, row), as_of, tuple,
                              tuples))
      return false;
  }
  return true;
}

bool vs_join_reach(const vs_join *join, vs_entrance entrance, vs_tuples *tuples) {
  uint32_t tuple[VS_MAX_STEPS] = {0};
  /* So that even no tuples have an address. */
  return VS_RESERVE(tuples->pool, tuples->rows, tuples->capacity, 1) &&
         join_reach_from(join, join->first, (uint32_t)entrance.group, entrance.as_of, tuple,
                         tuples);
}

static const vs_related_field *join_field(const vs_join *join, vs_path_column column) {
  if (!column.column) return NULL;
  return vs_database_read(join->database, join->steps[column.step].table, &column.column->column,
                          NULL);
}

vs_joined_column vs_join_column(const vs_join *join, vs_path_column column) {
  const vs_related_field *field = join_field(join, column);
  return field ? (vs_joined_column){field->numbers, column.step - join->first}
               : (vs_joined_column){0};
}

vs_selector vs_join_selector(const vs_join *join, const vs_related *related) {
  const vs_test *test = &related->test;
  vs_selector selector = {vs_join_column(join, related->filter), .negated = test->negated,
                          .missing = test->missing, .window = (double)related->days * VS_DAY};
  if (related->days) {
    size_t step = vs_path_dated_step(join->path);
    selector.dates = (vs_joined_column){join->steps[step].dates, step - join->first};
  }
  if (test->is_interval) {
    selector.low = test->low.value.type ? test->low.value.number : -INFINITY;
    selector.high = test->high.value.type ? test->high.value.number : INFINITY;
  } else if (selector.filter.numbers) {
    selector.low = selector.high =
        test->count
            ? vs_related_code(join->database, join_field(join, related->filter), *test->values)
            : VS_ABSENT;
  }
  return selector;
}

bool vs_join_select(const vs_join *join, const vs_selector *selector, double as_of,
                    const uint32_t *rows, size_t size, vs_tuples *to) {
  if (!VS_RESERVE(to->pool, to->rows, to->capacity, to->size + size + 1)) return false;
  const vs_selector own = *selector;
  const size_t width = join->width;
  uint32_t *kept = to->rows + to->size;
  /* Without a branch on the outcome, which nothing predicts. */
  for (const uint32_t *end = rows + size; rows < end; rows += width) {
    bool passes = true;
    if (own.filter.numbers) {
      double value = own.filter.numbers[rows[own.filter.place]];
      bool within = (value >= own.low) & (value <= own.high), missing = isnan(value);
      passes = (missing & own.missing) | (!missing & (within != own.negated));
    }
    if (own.dates.numbers) passes &= own.dates.numbers[rows[own.dates.place]] > as_of - own.window;
    kept[0] = rows[0];
    for (size_t i = 1; i < width; i++) kept[i] = rows[i];
    kept += passes * width;
  }
  to->size = (size_t)(kept - to->rows);
  return vs_work(to->pool->context, 3 * size);
}

vs_totals vs_join_total(const vs_join *join, vs_joined_column measure, const uint32_t *rows,
                        size_t size) {
  vs_totals totals = {0, INFINITY, -INFINITY};
  if (!measure.numbers) {
    size_t tuples = size / join->width;
    return (vs_totals){(double)tuples};
  }
  /* Knuth's two-sum keeps what each addition rounds off, so the order of the rows does not show. */
  double lost = 0;
  for (size_t at = measure.place; at < size; at += join->width) {
    double value = measure.numbers[rows[at]], sum = totals.sum + value, added = sum - totals.sum;
    if (isnan(value)) continue;
    lost += (totals.sum - (sum - added)) + (value - added);
    totals = (vs_totals){totals.count + 1, VS_MIN(totals.minimum, value),
                         VS_MAX(totals.maximum, value), sum};
  }
  if (isfinite(lost)) totals.sum += lost;
  return totals;
}

double vs_aggregate_of(const vs_related *related, const vs_totals *totals) {
  vs_aggregate aggregate = related->aggregate;
  if (aggregate == VS_ROW_COUNT) return totals->count;
  if (totals->count == 0) return aggregate == VS_SUM ? 0 : NAN;
  if (aggregate < VS_SUM) return aggregate == VS_MAXIMUM ? totals->maximum : totals->minimum;
  double value = aggregate == VS_SUM ? totals->sum : totals->sum / totals->count;
  if (!related->decimals) return value;
  double scale = vs_decimal(1, (int)related->decimals);
  return fabs(value * scale) < VS_EXACT_BELOW ? round(value * scale) / scale + 0.0 : value;
}
