/* Votes of a small component, from a table. A *corner* takes an option of each chain, and its count
** is that of the consistent hypotheses at or above it. A row asks for part of one option and all
** later ones, which is a mixture of two corners in each chain.
**
** Corners are counted one by one until that has cost as much as a table of them all. Counts are
** whole numbers, so both ways give the same votes. */
#include "families/exact/components.h"

/* What starting a count costs, beyond the work that it accounts for itself. */
#define TABLE_WORK_PER_COUNT 1000

typedef struct {
  vs_voter voter;
  vs_pool *pool;
  vs_counted_component *part;
  size_t *strides, cells;
  int64_t patience; /* the work left before the table is made */
  uint32_t *counts; /* by cell, once it is */
  double total;
  vs_need *corner; /* scratch */
} corner_table;

/* Folds each slab along a chain into the one after it or, with `downwards`, before it. */
VS_INLINE void table_sweep(corner_table *table, uint32_t *cells, size_t f, bool downwards) {
  size_t stride = table->strides[f], length = table->part->component.factors[f].option_count;
  const double *weights = table->part->weights[f];
  for (uint32_t *block = cells;
       block < cells + table->cells && vs_work(table->pool->context, stride * length / 2);
       block += stride * length)
    for (size_t step = 0; step < length; step++) {
      size_t j = downwards ? length - 1 - step : step;
      uint32_t *slab = block + j * stride, weight = (uint32_t)weights[j];
      const uint32_t *done = !step ? slab : downwards ? slab + stride : slab - stride;
      for (size_t i = 0; i < stride; i++)
        slab[i] = downwards ? slab[i] * weight + (step ? done[i] : 0) : slab[i] & done[i];
    }
}

static void table_fill(corner_table *table) {
  const vs_component *component = &table->part->component;
  uint32_t *cells = vs_resize(table->pool, NULL, table->cells, sizeof *cells);
  if (!cells) return;
  for (size_t cell = 0; cell < table->cells; cell++) cells[cell] = 1;
  for (size_t miss = 0; miss < component->miss_count && vs_work(table->pool->context, 50); miss++) {
    size_t cell = 0, f = 0;
    for (; f < component->factor_count; f++) {
      size_t level = vs_level_asked(&component->factors[f], miss);
      if (level >= component->factors[f].option_count) break;
      cell += level * table->strides[f];
    }
    if (f == component->factor_count) cells[cell] = 0;
  }
  for (size_t f = 0; f < component->factor_count; f++) table_sweep(table, cells, f, false);
  for (size_t f = 0; f < component->factor_count; f++) table_sweep(table, cells, f, true);
  if (vs_ok(table->pool->context))
    table->counts = cells;
  else
    vs_drop(table->pool, cells);
}

static double table_count(corner_table *table, size_t cell, size_t count) {
  if (!table->counts) {
    vs_wide counted = vs_count_meeting(table->pool->context, NULL, table->part, table->corner,
                                       count, &table->patience);
    table->patience -= TABLE_WORK_PER_COUNT;
    if (table->patience >= 0) return counted.high;
    table_fill(table);
  }
  return table->counts ? table->counts[cell] : 0;
}

/* Mixes the corners of the needs from `next` on. */
static double table_mix(corner_table *table, const vs_need *needs, size_t count, size_t next,
                        size_t cell) {
  for (; next < count; next++) {
    const vs_need *need = &needs[next];
    vs_need *corner = &table->corner[next];
    size_t stride = table->strides[need->entry->index];
    cell += need->option * stride;
    *corner = *need;
    if (need->share == 1) continue;
    corner->share = 1;
    double near = table_mix(table, needs, count, next + 1, cell);
    bool beyond = near > 0 && ++corner->option < need->factor->option_count;
    double far = beyond ? table_mix(table, needs, count, next + 1, cell + stride) : 0;
    return need->share * near + (1 - need->share) * far;
  }
  return table_count(table, cell, count);
}

static double table_share(vs_voter *voter, const vs_need *needs, size_t count) {
  corner_table *table = (corner_table *)voter;
  return table->total > 0 ? table_mix(table, needs, count, 0, 0) / table->total : 0;
}

vs_voter *vs_voter_by_table(vs_pool *pool, vs_counted_component *part) {
  corner_table *table = VS_NEW(pool, corner_table, 1);
  size_t width = part->component.factor_count, *strides = VS_NEW(pool, size_t, width);
  vs_need *corner = VS_NEW(pool, vs_need, width);
  if (!table || !strides || !corner) return NULL;
  *table = (corner_table){{table_share}, pool, part, strides, 1, .corner = corner};
  for (size_t f = 0; f < width; f++) {
    table->strides[f] = table->cells;
    table->cells *= part->component.factors[f].option_count;
  }
  table->patience = (int64_t)(table->cells * width);
  table->total = table_count(table, 0, 0);
  return vs_ok(pool->context) ? &table->voter : NULL;
}
