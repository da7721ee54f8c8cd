/* A model of the scene family, and its verdicts, in words. The description's parts are called
** part1, part2 and so on. */
#ifndef VS_FAMILIES_SCENE_REPORT_H
#define VS_FAMILIES_SCENE_REPORT_H

#include "families/scene/concept.h"

/* The description as an AND of links, in `pool`. */
vs_predicate vs_description_predicate(vs_pool *pool, const vs_description *description);

/* Says how a scene matches a description or fails to, with the scene's own names for its parts.
** `verdict` is the description's. */
void vs_say_alignment(vs_buffer *buffer, const vs_description *description, const vs_scene *scene,
                      vs_comparing *pair, vs_verdict verdict);

/* vs_family's facts(). */
size_t vs_scene_facts(void *learnt, vs_pool *pool, vs_fact *facts);

#endif
