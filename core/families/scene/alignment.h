/* Aligning a description with a scene: giving each of its parts a different part of the scene, so
** that the conditions that fail cost least. Parts go without only if the scene has too few.
**
** The problem is NP-hard. The search is branch and bound under a fixed budget of work, and says
** when that ran out. */
#ifndef VS_FAMILIES_SCENE_ALIGNMENT_H
#define VS_FAMILIES_SCENE_ALIGNMENT_H

#include "families/scene/description.h"

typedef enum {
  VS_ALIGN_WHOLE,     /* no condition fails */
  VS_ALIGN_NEAREST,   /* the fewest fail; of equals, the one that lacks the fewest links */
  VS_ALIGN_ALLOWED,   /* the fewest fail, and every demand is met */
  VS_ALIGN_POSSIBLE,  /* every demand is met */
  VS_ALIGN_TO_EXTEND, /* relations count most, and a value counts for less if a tree has one near */
} vs_alignment_goal;

typedef struct {
  bool found;
  bool complete;               /* whether the search ended within its budget */
  uint64_t work;               /* that it took */
  uint8_t image[VS_MAX_PARTS]; /* by part of the description: the scene's, or VS_NO_PART */
} vs_alignment;

/* A description and a scene, with what each condition accepts worked out. */
typedef struct vs_scene_pair vs_scene_pair;

/* The pool owns the result, which borrows both arguments and lasts while their conditions do not
** change. NULL on failure. */
vs_scene_pair *vs_pair_with_scene(vs_pool *pool, const vs_description *description,
                                  const vs_scene *scene);

/* Finds nothing if `pair` is NULL. */
vs_alignment vs_align(vs_scene_pair *pair, vs_alignment_goal goal);

/* Whether the condition of that index holds under an alignment. */
bool vs_condition_holds(const vs_scene_pair *pair, const vs_alignment *alignment, size_t condition);

bool vs_demand_is_met(const vs_scene_pair *pair, const vs_alignment *alignment,
                      vs_scene_demand demand);

/* The part of the description that a part of the scene plays, or VS_OTHER_PART. */
uint8_t vs_role_of(const vs_description *description, const vs_alignment *alignment, unsigned part);

/* Whether a value is in the same tree of a forest as one that a condition accepts. */
bool vs_condition_is_near(const vs_scene_condition *condition, const vs_value *value);

#endif
