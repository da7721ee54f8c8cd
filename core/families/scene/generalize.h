/* The first half of Winston's procedure: what the positive examples have in common. */
#ifndef VS_FAMILIES_SCENE_GENERALIZE_H
#define VS_FAMILIES_SCENE_GENERALIZE_H

#include "families/scene/description.h"

/* Distinct scenes in canonical order, the smallest first. Borrowed. */
typedef struct {
  const vs_scene *scenes;
  size_t count;
} vs_scenes;

/* Fills an empty description with the links of the first positive, of which there must be one.
** Each further positive drops the links that it lacks and enlarges the sets of values. Then sets
** climb their tree, unless that lets a negative in. The description borrows from the scenes. */
bool vs_generalize_scenes(const vs_scene_language *language, vs_scenes positives,
                          vs_scenes negatives, vs_description *description);

#endif
