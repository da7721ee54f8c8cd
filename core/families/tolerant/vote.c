#include "families/tolerant/volume.h"

typedef struct {
  const vs_level *cell; /* one that has the face */
  vs_wide conditions;
  uint64_t row; /* the last that it was worked out for */
  double share;
} cell_voter_face;

typedef struct {
  uint32_t *codes; /* by cell; NULL until a row needs the column */
  cell_voter_face *faces;
} cell_voter_column;

struct vs_cell_voter {
  vs_pool *pool;
  const vs_code_lattice *lattice;
  const vs_grid *grid;
  const vs_regions *cells;
  const double *shares;
  cell_voter_column *columns;
  uint64_t row;
  /* Scratch: the cells that still count, and for how much. */
  uint32_t *live;
  double *covering;
};

vs_cell_voter *vs_cell_voter_new(vs_pool *pool, const vs_code_lattice *lattice, const vs_grid *grid,
                                 const vs_regions *cells, const double *shares) {
  vs_cell_voter voter = {pool,
                         lattice,
                         grid,
                         cells,
                         shares,
                         .columns = VS_NEW(pool, cell_voter_column, lattice->width),
                         .live = VS_NEW(pool, uint32_t, cells->count),
                         .covering = VS_NEW(pool, double, cells->count)};
  return vs_ok(pool->context) ? vs_copy(pool, &voter, sizeof voter) : NULL;
}

static void cell_voter_find_faces(vs_cell_voter *voter, size_t c, vs_pool *scratch) {
  const vs_code_lattice *lattice = voter->lattice;
  const vs_code_axis *axis = &lattice->axes[c];
  size_t size = axis->chains * sizeof(vs_level), capacity = 0;
  cell_voter_column column = {VS_NEW(voter->pool, uint32_t, voter->cells->count)};
  char *key = vs_new(scratch, 2, size);
  vs_dictionary known = {0};
  for (size_t i = 0; i < voter->cells->count && vs_work(scratch->context, 50 + size); i++) {
    const vs_level *cell = vs_region_at(lattice, voter->cells, i);
    memcpy(key, cell + axis->chain, size);
    memcpy(key + size, cell + lattice->chain_count + axis->chain, size);
    vs_value face = vs_blob(key, 2 * size);
    size_t count = known.count;
    column.codes[i] = vs_dictionary_add(scratch, &known, &face);
    if (known.count > count && VS_RESERVE(voter->pool, column.faces, capacity, known.count))
      column.faces[count] = (cell_voter_face){cell, vs_volume_on_axis(voter->grid, c, cell, NULL)};
  }
  if (vs_ok(scratch->context)) voter->columns[c] = column;
}

/* Narrows the `count` live cells to the hypotheses that accept a point. Returns how many are
** left. */
static size_t cell_voter_narrow(vs_cell_voter *voter, size_t c, const vs_vote_point *point,
                                size_t count) {
  const cell_voter_column *column = &voter->columns[c];
  if (!column->codes) {
    vs_pool scratch = vs_pool_for(voter->pool->context);
    cell_voter_find_faces(voter, c, &scratch);
    vs_pool_clear(&scratch);
  }
  if (!vs_work(voter->pool->context, 10 * count) || !column->codes) return 0;
  size_t left = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t cell = voter->live[i];
    cell_voter_face *face = &column->faces[column->codes[cell]];
    if (face->row != voter->row) {
      bool sure = vs_axis_surely_accepts(&voter->lattice->axes[c], face->cell, point->place);
      face->share = sure ? 1
                         : vs_wide_ratio(vs_volume_on_axis(voter->grid, c, face->cell, point),
                                         face->conditions);
      face->row = voter->row;
    }
    voter->live[left] = cell;
    voter->covering[left] = voter->covering[i] * face->share;
    left += face->share > 0;
  }
  return left;
}

double vs_cell_voter_share(vs_cell_voter *voter, const vs_level *core, const vs_value *row) {
  const vs_code_lattice *lattice = voter->lattice;
  size_t count = voter->cells->count;
  memcpy(voter->covering, voter->shares, count * sizeof *voter->shares);
  for (size_t i = 0; i < count; i++) voter->live[i] = (uint32_t)i;
  voter->row++;
  /* Intervals go last: they have the most faces, and the others rule out many cells. */
  for (int intervals = 0; intervals <= 1; intervals++)
    for (size_t c = 0; c < lattice->width; c++) {
      const vs_code_axis *axis = &lattice->axes[c];
      if ((axis->shape == VS_SHAPE_INTERVAL) != intervals ||
          (axis->nested && vs_axis_is_full(lattice, axis, core)))
        continue;
      vs_vote_point point = vs_grid_point(voter->grid, c, &row[c]);
      if (!vs_axis_surely_accepts(axis, core, point.place))
        count = cell_voter_narrow(voter, c, &point, count);
    }
  double vote = 0;
  for (size_t i = 0; i < count; i++) vote += voter->covering[i];
  return vote;
}
