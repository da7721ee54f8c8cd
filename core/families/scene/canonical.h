/* Canonical form: a numbering of a scene's parts that depends on its links alone, so that names
** and row order leave no trace.
**
** Parts are told apart by their surroundings until nothing changes. Where some are still alike,
** each is singled out in turn, and the numbering with the least list of links wins. Two numberings
** with equal lists reveal a symmetry, which prunes the search (McKay's method). */
#ifndef VS_FAMILIES_SCENE_CANONICAL_H
#define VS_FAMILIES_SCENE_CANONICAL_H

#include "families/scene/graph.h"

/* The stored bytes of a scene from vs_scene_read(), as a blob in `pool`. Two scenes give the same
** bytes exactly if one is the other with its parts renamed. Missing on failure. */
vs_value vs_canonical_scene(vs_pool *pool, const vs_scene *scene);

#endif
