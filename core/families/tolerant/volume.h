/* How many conditions a region has on each axis.
**
** The ends of an interval lie on a grid of whole *positions*. With a step that is the declared one.
** Without, it is a fine one over the bounds declared, or over those seen and a margin on each side.
** Each value and each gap adds a point, so that it measures volume and yet nothing that is possible
** has none. */
#ifndef VS_FAMILIES_TOLERANT_VOLUME_H
#define VS_FAMILIES_TOLERANT_VOLUME_H

#include "families/measure.h"
#include "families/tolerant/lattice.h"

/* The positions that the two ends of an interval can take, inclusive. */
typedef struct {
  double lower[2], upper[2];
} vs_end_positions;

/* A value, as a vote needs it. */
typedef struct {
  vs_place place;
  double position; /* of a number on an interval */
} vs_point;

typedef struct vs_measure vs_measure;

/* The pool owns it, and it borrows the lattice. NULL on failure. */
vs_measure *vs_measure_new(vs_pool *pool, const vs_code_lattice *lattice);

vs_point vs_measure_point(const vs_measure *measure, size_t column, const vs_value *value);

/* Here and below, `region` is a bottom and then a top. */
vs_end_positions vs_measure_ends(const vs_measure *measure, size_t column, const vs_level *region);

/* Whether "missing only" is among a region's conditions on an interval. */
bool vs_region_has_missing_only(const vs_code_lattice *lattice, size_t column,
                                const vs_level *region);

/* The conditions on one axis; with a point, only those that accept it. */
vs_wide vs_measure_count(const vs_measure *measure, size_t column, const vs_level *region,
                         const vs_point *point);

/* The hypotheses of a region, the empty concept not counted. */
vs_wide vs_measure_volume(const vs_measure *measure, const vs_level *region);

#endif
