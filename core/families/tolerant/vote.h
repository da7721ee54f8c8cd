/* Votes, as sums over the cells into which count.c cuts the space.
**
** A cell's share is a product over the columns, and each factor depends only on the cell's *face*
** there: its bottom and top on that column's chains. Many cells have the same face, so each is
** worked out once for a row, and only if some cell that has it still counts. */
#ifndef VS_FAMILIES_TOLERANT_VOTE_H
#define VS_FAMILIES_TOLERANT_VOTE_H

#include "families/tolerant/region.h"
#include "families/tolerant/volume.h"

typedef struct vs_cell_voter vs_cell_voter;

/* The pool owns it, and it borrows all the rest. `shares` are the cells' shares of the space. NULL
** on failure. */
vs_cell_voter *vs_cell_voter_new(vs_pool *pool, const vs_code_lattice *lattice, const vs_grid *grid,
                                 const vs_regions *cells, const double *shares);

/* The share of the space that covers a row. `core` is a hypothesis below all the cells. */
double vs_cell_voter_share(vs_cell_voter *voter, const vs_level *core, const vs_value *row);

#endif
