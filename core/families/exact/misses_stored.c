/* The stored form of the nearest misses. The axes follow from S, and are not stored.
**
**     for each axis   its values, ascending; or, if it has none, the count of its levels: 0 or 1
**     a varint        the count of misses
**     for each miss   its support, a bit for each axis with levels, padded to whole bytes; then a
**                     varint level for each axis in it that has several */
#include "families/exact/misses.h"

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
