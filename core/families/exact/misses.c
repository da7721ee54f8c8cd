#include "families/exact/misses.h"

/* With S, these fill one word of a matcher. */
#define MISSES_LIGHT 63
#define MISSES_MOST_LIGHT 1023

bool vs_misses_allocate(vs_pool *pool, vs_misses *misses, size_t count) {
  misses->by_bit = VS_NEW(pool, vs_axis *, misses->axes.axis_count);
  misses->by_grade = VS_NEW(pool, vs_axis *, misses->axes.axis_count);
  if (!vs_ok(pool->context)) return false;
  misses->bits = misses->grades = 0;
  for (size_t a = 0; a < misses->axes.axis_count; a++) {
    vs_axis *axis = &misses->axes.axes[a];
    axis->bit = axis->level_count ? (uint32_t)misses->bits : VS_ABSENT;
    axis->grade = axis->level_count > 1 ? (uint32_t)misses->grades : VS_ABSENT;
    if (axis->level_count) misses->by_bit[misses->bits++] = axis;
    if (axis->level_count > 1) misses->by_grade[misses->grades++] = axis;
  }
  misses->words = vs_words(misses->bits);
  misses->count = count;
  misses->supports = vs_new(pool, count, misses->words * sizeof *misses->supports);
  misses->levels = vs_new(pool, count, misses->grades * sizeof *misses->levels);
  return vs_ok(pool->context);
}

void vs_misses_join(const vs_misses *misses, const vs_value *row, vs_miss miss) {
  const vs_axes *axes = &misses->axes;
  memset(miss.support, 0, misses->words * sizeof *miss.support);
  memset(miss.levels, 0, misses->grades * sizeof *miss.levels);
  for (size_t i = 0; i < axes->specific.count; i++) {
    const vs_test *test = axes->constraints[i].test;
    const vs_axis *axis = axes->constraints[i].axis;
    if (axis->direction == VS_AXIS_OTHER) {
      /* Without a branch, as it is often a coin toss. */
      if (axis->level_count)
        miss.support[axis->bit / 64] |= (uint64_t)vs_is_other(test, &row[test->feature])
                                        << axis->bit % 64;
      continue;
    }
    vs_value value = row[test->feature];
    axis = vs_locate(axes->schema, &axes->constraints[i], &value);
    uint32_t level = axis ? vs_axis_level(axis, &value) : 0;
    if (!level) continue;
    vs_set_bit(miss.support, axis->bit);
    if (axis->grade != VS_ABSENT) miss.levels[axis->grade] = level;
  }
}

void vs_miss_row(const vs_misses *misses, size_t index, vs_value *row) {
  vs_miss miss = vs_miss_at(misses, index);
  for (size_t c = 0; c < misses->axes.schema->width; c++) row[c] = (vs_value){.type = VS_INSIDE};
  VS_EACH_BIT(bit, miss.support, misses->words) {
    const vs_axis *axis = misses->by_bit[bit];
    row[axis->column] = vs_level_cell(axis, vs_miss_level(miss, axis));
  }
}

const vs_constraint *vs_constraint_of(const vs_axes *axes, const vs_axis *axis) {
  const vs_constraint *first = axes->constraints;
  for (size_t count = axes->specific.count; count > 1; count -= count / 2)
    if (first[count / 2].axis <= axis) first += count / 2;
  return first;
}

vs_predicate *vs_misses_conjunctions(const vs_misses *misses, vs_pool *pool, size_t count) {
  const vs_axes *axes = &misses->axes;
  vs_predicate *conjunctions = VS_NEW(pool, vs_predicate, count + 1);
  if (!conjunctions) return NULL;
  conjunctions[0] = axes->specific;
  for (size_t i = 0; i < count && vs_work(pool->context, 20 * misses->bits); i++) {
    vs_miss miss = vs_miss_at(misses, i);
    conjunctions[i + 1] = vs_node(pool, VS_AND, vs_miss_weight(misses, miss));
    VS_EACH_BIT(bit, miss.support, misses->words) {
      const vs_axis *axis = misses->by_bit[bit];
      vs_append(&conjunctions[i + 1],
                vs_leaf(vs_level_test(axes->schema, vs_constraint_of(axes, axis), axis,
                                      vs_miss_level(miss, axis))));
    }
  }
  return vs_ok(pool->context) ? conjunctions : NULL;
}

size_t vs_misses_light(const vs_misses *misses) {
  size_t count = VS_MIN(misses->count, MISSES_LIGHT);
  while (count < VS_MIN(misses->count, MISSES_MOST_LIGHT) &&
         vs_miss_weight(misses, vs_miss_at(misses, count)) == 1)
    count++;
  return count;
}

int vs_miss_order(const vs_misses *misses, vs_miss a, vs_miss b) {
  for (size_t w = misses->words; w--;) {
    if (a.support[w] == b.support[w]) continue;
    size_t a_weight = vs_miss_weight(misses, a), b_weight = vs_miss_weight(misses, b);
    return a_weight != b_weight ? VS_ORDER(a_weight, b_weight)
                                : VS_ORDER(a.support[w], b.support[w]);
  }
  for (size_t g = 0; g < misses->grades; g++)
    if (a.levels[g] != b.levels[g]) return VS_ORDER(a.levels[g], b.levels[g]);
  return 0;
}

/* The stored form of the nearest misses. The axes follow from S, and are not stored.
**
**     for each axis   its values, ascending; or, if it has none, the count of its levels: 0 or 1
**     a varint        the count of misses
**     for each miss   its support, a bit for each axis with levels, padded to whole bytes; then a
**                     varint level for each axis in it that has several */

void vs_put_misses(vs_buffer *buffer, const vs_misses *misses) {
  for (size_t a = 0; a < misses->axes.axis_count; a++) {
    const vs_axis *axis = &misses->axes.axes[a];
    if (vs_axis_has_values(axis))
      vs_put_values(buffer, axis->values, axis->level_count);
    else
      vs_put_varint(buffer, axis->level_count);
  }
  vs_put_varint(buffer, misses->count);
  for (size_t i = 0; i < misses->count && vs_work(buffer->pool->context, 10 + misses->grades);
       i++) {
    vs_miss miss = vs_miss_at(misses, i);
    vs_put_bytes(buffer, miss.support, (misses->bits + 7) / 8);
    for (size_t g = 0; g < misses->grades; g++)
      if (miss.levels[g]) vs_put_varint(buffer, miss.levels[g]);
  }
}

/* Whether a value could be a level of the axis: one that lies on it, where it says. */
static bool stored_level_is_sound(const vs_axes *axes, const vs_axis *axis, const vs_value *level) {
  vs_value cell = *level;
  bool numeric = vs_schema_shape(axes->schema, axis->column) != VS_SHAPE_SUBSET;
  if (numeric && cell.type != VS_NUMBER) return false;
  if (axis->direction == VS_AXIS_UP && cell.number == -1) cell = vs_missing();
  return vs_column_admits(&axes->schema->columns[axis->column], &cell) &&
         vs_locate(axes->schema, vs_constraint_of(axes, axis), &cell) == axis &&
         vs_value_equal(&cell, level);
}

static void stored_get_miss(vs_reader *reader, const vs_misses *misses, vs_miss miss) {
  size_t size = (misses->bits + 7) / 8;
  const char *support = vs_get_bytes(reader, size);
  if (!support) return;
  memcpy(miss.support, support, size);
  if (!vs_require(reader, vs_next_bit(miss.support, misses->words, misses->bits) == SIZE_MAX))
    return;
  for (size_t g = 0; g < misses->grades; g++) {
    const vs_axis *axis = misses->by_grade[g];
    if (!vs_bit(miss.support, axis->bit)) continue;
    miss.levels[g] = (uint32_t)vs_get_varint(reader, axis->level_count);
    vs_require(reader, miss.levels[g] > 0);
  }
}

bool vs_get_misses(vs_reader *reader, vs_pool *pool, const vs_specific *specific,
                   vs_misses *misses) {
  vs_axes *axes = &misses->axes;
  if (!vs_axes_begin(pool, specific, axes)) return false;
  size_t bits = 0;
  for (size_t a = 0; a < axes->axis_count; a++) {
    vs_axis *axis = &axes->axes[a];
    if (vs_axis_has_values(axis))
      axis->values = vs_get_sorted_values(reader, pool, &axis->level_count);
    else
      axis->level_count = (size_t)vs_get_varint(reader, 1);
    for (size_t i = 0; axis->values && i < axis->level_count && vs_work(reader->context, 30); i++)
      vs_require(reader, stored_level_is_sound(axes, axis, &axis->values[i]));
    bits += axis->level_count > 0;
  }
  size_t count =
      (size_t)vs_get_varint(reader, bits ? vs_reader_left(reader) / ((bits + 7) / 8) : 1);
  if (!vs_ok(reader->context) || !vs_misses_allocate(pool, misses, count)) return false;
  for (size_t i = 0; i < count && vs_work(reader->context, 20 + 3 * misses->grades); i++) {
    stored_get_miss(reader, misses, vs_miss_at(misses, i));
    vs_require(reader,
               !i || vs_miss_order(misses, vs_miss_at(misses, i - 1), vs_miss_at(misses, i)) < 0);
  }
  return vs_ok(reader->context);
}
