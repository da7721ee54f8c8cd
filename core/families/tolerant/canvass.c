#include "families/tolerant/canvass.h"

typedef struct {
  const vs_level *cell; /* one that has the face */
  vs_volume conditions;
  uint64_t row; /* the last that it was worked out for */
  double share;
} canvass_face;

typedef struct {
  uint32_t *codes; /* by cell; NULL until a row needs the column */
  canvass_face *faces;
} canvass_column;

struct vs_canvass {
  vs_pool *pool;
  const vs_code_lattice *lattice;
  const vs_ruler *ruler;
  const vs_regions *cells;
  const double *shares;
  canvass_column *columns;
  uint64_t row;
  /* Scratch: the cells that still count, and for how much. */
  uint32_t *live;
  double *covering;
};

vs_canvass *vs_canvass_new(vs_pool *pool, const vs_code_lattice *lattice, const vs_ruler *ruler,
                           const vs_regions *cells, const double *shares) {
  vs_canvass canvass = {pool,
                        lattice,
                        ruler,
                        cells,
                        shares,
                        .columns = VS_NEW(pool, canvass_column, lattice->width),
                        .live = VS_NEW(pool, uint32_t, cells->count),
                        .covering = VS_NEW(pool, double, cells->count)};
  return vs_ok(pool->context) ? vs_copy(pool, &canvass, sizeof canvass) : NULL;
}

static void canvass_find_faces(vs_canvass *canvass, size_t c, vs_pool *scratch) {
  const vs_code_lattice *lattice = canvass->lattice;
  const vs_code_axis *axis = &lattice->axes[c];
  size_t size = axis->chains * sizeof(vs_level), capacity = 0;
  canvass_column column = {VS_NEW(canvass->pool, uint32_t, canvass->cells->count)};
  char *key = vs_new(scratch, 2, size);
  vs_dictionary known = {0};
  for (size_t i = 0; i < canvass->cells->count && vs_work(scratch->context, 50 + size); i++) {
    const vs_level *cell = vs_region_at(lattice, canvass->cells, i);
    memcpy(key, cell + axis->chain, size);
    memcpy(key + size, cell + lattice->chain_count + axis->chain, size);
    vs_value face = vs_blob(key, 2 * size);
    size_t count = known.count;
    column.codes[i] = vs_dictionary_add(scratch, &known, &face);
    if (known.count > count && VS_RESERVE(canvass->pool, column.faces, capacity, known.count))
      column.faces[count] = (canvass_face){cell, vs_ruler_count(canvass->ruler, c, cell, NULL)};
  }
  if (vs_ok(scratch->context)) canvass->columns[c] = column;
}

/* Narrows the `count` live cells to the hypotheses that accept a spot. Returns how many are left.
 */
static size_t canvass_narrow(vs_canvass *canvass, size_t c, const vs_spot *spot, size_t count) {
  const canvass_column *column = &canvass->columns[c];
  if (!column->codes) {
    vs_pool scratch = vs_pool_for(canvass->pool->context);
    canvass_find_faces(canvass, c, &scratch);
    vs_pool_clear(&scratch);
  }
  if (!vs_work(canvass->pool->context, 10 * count) || !column->codes) return 0;
  size_t left = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t cell = canvass->live[i];
    canvass_face *face = &column->faces[column->codes[cell]];
    if (face->row != canvass->row) {
      bool sure = vs_axis_surely_accepts(&canvass->lattice->axes[c], face->cell, spot->place);
      face->share =
          sure ? 1
               : (double)(vs_ruler_count(canvass->ruler, c, face->cell, spot) / face->conditions);
      face->row = canvass->row;
    }
    canvass->live[left] = cell;
    canvass->covering[left] = canvass->covering[i] * face->share;
    left += face->share > 0;
  }
  return left;
}

double vs_canvass_row(vs_canvass *canvass, const vs_level *core, const vs_value *row) {
  const vs_code_lattice *lattice = canvass->lattice;
  size_t count = canvass->cells->count;
  memcpy(canvass->covering, canvass->shares, count * sizeof *canvass->shares);
  for (size_t i = 0; i < count; i++) canvass->live[i] = (uint32_t)i;
  canvass->row++;
  /* Intervals go last: they have the most faces, and the others rule out many cells. */
  for (int intervals = 0; intervals <= 1; intervals++)
    for (size_t c = 0; c < lattice->width; c++) {
      const vs_code_axis *axis = &lattice->axes[c];
      if ((axis->shape == VS_SHAPE_INTERVAL) != intervals ||
          (axis->nested && vs_axis_is_full(lattice, axis, core)))
        continue;
      vs_spot spot = vs_ruler_spot(canvass->ruler, c, &row[c]);
      if (!vs_axis_surely_accepts(axis, core, spot.place))
        count = canvass_narrow(canvass, c, &spot, count);
    }
  double vote = 0;
  for (size_t i = 0; i < count; i++) vote += canvass->covering[i];
  return vote;
}
