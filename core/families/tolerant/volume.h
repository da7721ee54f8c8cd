/* How many conditions a region has on each axis, and so its volume.
**
** The ends of an interval lie on a grid of the column's scale (measure.h). With a step that is the
** declared one. Without, it is of the least length, and each value and each gap adds a point to it,
** so that nothing that is possible has no volume. */
#ifndef VS_FAMILIES_TOLERANT_VOLUME_H
#define VS_FAMILIES_TOLERANT_VOLUME_H

#include "families/measure.h"
#include "families/tolerant/region.h"

/* The positions that the two ends of an interval can take, inclusive. */
typedef struct {
  double lower[2], upper[2];
} vs_end_positions;

/* A value, as a vote needs it. */
typedef struct {
  vs_place place;
  double position; /* of a number on an interval */
} vs_vote_point;

typedef struct vs_grid vs_grid;

/* The pool owns it, and it borrows the lattice. NULL on failure. */
vs_grid *vs_grid_new(vs_pool *pool, const vs_code_lattice *lattice);

vs_vote_point vs_grid_point(const vs_grid *grid, size_t column, const vs_value *value);

/* Here and below, `region` is a bottom and then a top. */
vs_end_positions vs_grid_ends(const vs_grid *grid, size_t column, const vs_level *region);

/* Whether "missing only" is among a region's conditions on an interval. */
bool vs_region_has_missing_only(const vs_code_lattice *lattice, size_t column,
                                const vs_level *region);

/* The conditions on one axis; with a point, only those that accept it. */
vs_wide vs_volume_on_axis(const vs_grid *grid, size_t column, const vs_level *region,
                          const vs_vote_point *point);

/* The hypotheses of a region, the empty concept not counted. */
vs_wide vs_region_volume(const vs_grid *grid, const vs_level *region);

/* vote.c: votes, as sums over the cells into which count.c cuts the space.
**
** A cell's share is a product over the columns, and each factor depends only on the cell's *face*
** there: its bottom and top on that column's chains. Many cells have the same face, so each is
** worked out once for a row, and only if some cell that has it still counts. */

typedef struct vs_cell_voter vs_cell_voter;

/* The pool owns it, and it borrows all the rest. `shares` are the cells' shares of the space. NULL
** on failure. */
vs_cell_voter *vs_cell_voter_new(vs_pool *pool, const vs_code_lattice *lattice, const vs_grid *grid,
                                 const vs_regions *cells, const double *shares);

/* The share of the space that covers a row. `core` is a hypothesis below all the cells. */
double vs_cell_voter_share(vs_cell_voter *voter, const vs_level *core, const vs_value *row);

#endif
