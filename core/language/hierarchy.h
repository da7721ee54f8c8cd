/* A hierarchy, gathered from (child, parent) pairs and written as a declaration's tree(...). */
#ifndef VS_LANGUAGE_HIERARCHY_H
#define VS_LANGUAGE_HIERARCHY_H

#include "language/dictionary.h"

/* Starts zeroed but for the pool, which owns all pointers. */
typedef struct {
  vs_pool *pool;
  vs_dictionary nodes;
  uint32_t *parent; /* by node; VS_ABSENT at the top */
  size_t capacity;
} vs_hierarchy;

/* A node is at the top unless some pair gives it a parent other than itself. Either value may be
** missing. Fails on a second parent. */
void vs_hierarchy_add(vs_hierarchy *hierarchy, const vs_value *child, const vs_value *parent);

/* Writes siblings in ascending order, so that the order of the pairs does not show. Fails on a
** cycle. Writes nothing if there are no nodes. */
void vs_put_hierarchy(vs_buffer *buffer, const vs_hierarchy *hierarchy);

#endif
