/* The second half of Winston's procedure: near misses mark links as must or must-not.
**
** A negative example is aligned with the description as closely as the demands so far allow, and
** its differences become a new demand. That repeats until no alignment is left. The nearest
** negatives go first, and those that they exclude teach nothing more. */
#ifndef VS_FAMILIES_SCENE_RESTRICT_H
#define VS_FAMILIES_SCENE_RESTRICT_H

#include "families/scene/generalize.h"

/* Adds demands, and links that are to be absent, to what vs_generalize_scenes() made. Every
** positive still matches the whole description. Some negatives may be left unexcluded. */
bool vs_restrict_description(const vs_scene_language *language, vs_scenes positives,
                             vs_scenes negatives, vs_description *description);

#endif
