/* The ways in which a row can lie outside S.
**
** A column that S constrains has one axis, or three if S has an interval there:
**
**                 below                                    above          absent
**         level 2    level 1    [ S.low ... S.high ]    level 1  level 2    level 1: missing
**
** The levels of an axis are the values at which nearest misses lie. Reaching one level covers all
** before it, except on a keyed axis, whose levels are unrelated. */
#ifndef VS_EXACT_AXES_H
#define VS_EXACT_AXES_H

#include "families/exact/negatives.h"
#include "families/exact/specific.h"

typedef enum {
  VS_AXIS_OTHER,  /* any value but S's category; one level, without a value */
  VS_AXIS_ABSENT, /* likewise */
  VS_AXIS_BELOW,
  VS_AXIS_ABOVE,
  VS_AXIS_UP,    /* in a tree; a level is the node that joins S and the row, or -1 for anything */
  VS_AXIS_KEYED, /* a value outside a set, or any number where all positives are missing */
} vs_direction;

typedef struct {
  uint32_t column;
  vs_direction direction;
  vs_value *values; /* ascending, so against the order of levels when going below or up */
  size_t level_count;
  uint32_t bit;   /* in a miss's support; VS_ABSENT without levels */
  uint32_t grade; /* in a miss's levels; VS_ABSENT with fewer than two */
} vs_axis;

/* S's test on one column, and the first of its axes. */
typedef struct {
  const vs_test *test;
  vs_axis *axis;
} vs_constraint;

/* A snapshot of S, with axes that have no levels yet. The pool owns all pointers, but for the text
** of a set's members, which is the vs_specific's. */
typedef struct {
  const vs_schema *schema;
  vs_predicate specific;      /* S as a hypothesis */
  vs_constraint *constraints; /* one for each of its tests */
  vs_axis *axes;
  size_t axis_count;
} vs_axes;

bool vs_axes_begin(vs_pool *pool, const vs_specific *specific, vs_axes *axes);

VS_INLINE bool vs_axis_has_values(const vs_axis *axis) {
  return axis->direction >= VS_AXIS_BELOW;
}

VS_INLINE bool vs_axis_descends(const vs_axis *axis) {
  return axis->direction == VS_AXIS_BELOW || axis->direction == VS_AXIS_UP;
}

/* The value at a level, counted from 1. */
VS_INLINE const vs_value *vs_level_value(const vs_axis *axis, size_t level) {
  return &axis->values[vs_axis_descends(axis) ? axis->level_count - level : level - 1];
}

vs_axis *vs_locate_in_tree(const vs_schema *schema, const vs_constraint *constraint,
                           vs_value *value);

/* Whether a value or a cell differs from S's category. */
VS_INLINE bool vs_is_other(const vs_test *test, const vs_value *value) {
  if (value->type >= VS_INSIDE) return value->type == VS_OUTSIDE;
  return test->count ? !vs_value_equal(test->values, value) : value->type != VS_MISSING;
}

/* The axis on which a value, or a pending row's cell, lies outside S, or NULL. In a tree the value
** is changed to its place on the axis. */
VS_INLINE vs_axis *vs_locate(const vs_schema *schema, const vs_constraint *constraint,
                             vs_value *value) {
  const vs_test *test = constraint->test;
  vs_axis *axis = constraint->axis;
  if (value->type == VS_INSIDE) return NULL;
  if (axis->direction == VS_AXIS_BELOW) {
    if (value->type != VS_NUMBER) return test->missing ? NULL : axis + 2;
    if (vs_below(value, &test->low.value)) return axis;
    return vs_below(&test->high.value, value) ? axis + 1 : NULL;
  }
  if (axis->direction == VS_AXIS_UP) return vs_locate_in_tree(schema, constraint, value);
  if (axis->direction == VS_AXIS_OTHER) return vs_is_other(test, value) ? axis : NULL;
  return value->type == VS_OUTSIDE || vs_test_holds(test, value) ? NULL : axis;
}

/* The last level that a located value reaches, or its own on a keyed axis. Zero if none. */
uint32_t vs_axis_level(const vs_axis *axis, const vs_value *value);

/* A pending row's cell that lies at a level. */
vs_value vs_level_cell(const vs_axis *axis, size_t level);

/* The test for the values that reach a level. It points into the axis and the constraint. */
vs_test vs_level_test(const vs_schema *schema, const vs_constraint *constraint, const vs_axis *axis,
                      size_t level);

/* The highest node of a tree above S's that does not reach a level. */
uint32_t vs_node_before(const vs_schema *schema, const vs_constraint *constraint, size_t level);

#endif
