/* Practice rows: the real rows, and many more that are made up near them and labelled by boosted
** trees. */
#ifndef VS_FAMILIES_RULES_PRACTICE_H
#define VS_FAMILIES_RULES_PRACTICE_H

#include "families/rules/grid.h"

/* Builds, in `pool`, a grid with the features of `grid`. Its rows depend only on the set of real
** ones, and together count for as many observations as those. */
bool vs_practice_grid(vs_pool *pool, const vs_grid *grid, vs_grid *practice);

#endif
