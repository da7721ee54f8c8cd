/* The values of related features, example by example, for learning and for classifying alike. */
#ifndef VS_DATA_RELATED_COMPUTE_H
#define VS_DATA_RELATED_COMPUTE_H

#include "data/related/database.h"

typedef struct vs_related_plan vs_related_plan;

/* Plans for some related features in a loaded database. Neighbours share the work that they have in
** common. `pool` owns the plan, and the features must outlive it. NULL on failure. */
vs_related_plan *vs_related_plan_new(vs_pool *pool, vs_database *database,
                                     const vs_column *features, size_t count);

/* Writes a raw value for each feature, given one for each field of the database's examples. Their
** text is the database's. */
bool vs_related_compute(vs_related_plan *plan, const vs_value *example, vs_value *values);

/* The raw column that the nth feature takes its values from, or NULL if it is an aggregate. */
const vs_example_column *vs_related_origin(const vs_related_plan *plan, size_t nth);

#endif
