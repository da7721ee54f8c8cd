/* Synthetic rows: the real rows, and many more that are made up near them and labelled by boosted
** trees. */
#ifndef VS_FAMILIES_RULES_SYNTHETIC_H
#define VS_FAMILIES_RULES_SYNTHETIC_H

#include "data/dataset.h"

/* Builds, in `pool`, a dataset with the features of `dataset`. Its rows depend only on the set of
** real ones, and together count for as many observations as those. */
bool vs_synthetic_dataset(vs_pool *pool, const vs_dataset *dataset, vs_dataset *synthetic);

#endif
