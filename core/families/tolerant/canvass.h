/* Votes, as sums over the cells of a census.
**
** A cell's share is a product over the columns, and each factor depends only on the cell's *face*
** there: its bottom and top on that column's chains. Many cells have the same face, so each is
** worked out once for a row, and only if some cell that has it still counts. */
#ifndef VS_FAMILIES_TOLERANT_CANVASS_H
#define VS_FAMILIES_TOLERANT_CANVASS_H

#include "families/tolerant/measure.h"
#include "families/tolerant/region.h"

typedef struct vs_canvass vs_canvass;

/* The pool owns it, and it borrows all the rest. `shares` are the cells' shares of the space. NULL
** on failure. */
vs_canvass *vs_canvass_new(vs_pool *pool, const vs_code_lattice *lattice, const vs_ruler *ruler,
                           const vs_regions *cells, const double *shares);

/* The share of the space that covers a row. `core` is a hypothesis below all the cells. */
double vs_canvass_row(vs_canvass *canvass, const vs_level *core, const vs_value *row);

#endif
