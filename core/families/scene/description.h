/* The description of a structure: Winston's model.
**
** Its *conditions* are links among numbered parts, each to be present or to be absent. Its
** *demands* are what the near misses taught: sets of conditions of which at least one must hold.
** A near miss with one difference gives a demand of one condition, a must or a must-not link. */
#ifndef VS_FAMILIES_SCENE_DESCRIPTION_H
#define VS_FAMILIES_SCENE_DESCRIPTION_H

#include "families/scene/graph.h"

/* In a link that is to be absent: any part of the scene that plays no role in the description. */
#define VS_OTHER_PART (VS_NO_PART + 1)

#define VS_MAX_CONDITIONS (2 * VS_MAX_LINKS)
#define VS_MAX_DEMANDS 1024

typedef enum {
  VS_PRESENT,
  VS_ABSENT_LINK,
  /* Absent from the positives, and present in a near miss that also lacks links. It takes part in
  ** demands, but a scene that has it can still match the whole description. */
  VS_SUSPECT_LINK,
} vs_condition_role;

typedef struct {
  vs_value relation;
  const vs_column *column; /* of an attribute, else NULL */
  /* Ascending. An attribute needs one of them, or in a tree a node below one. Other links have
  ** the single value missing. */
  const vs_value *values;
  size_t value_count;
  uint8_t subject, object;
  vs_condition_role role;
} vs_scene_condition;

typedef struct {
  uint16_t *conditions; /* ascending */
  size_t count;
} vs_scene_demand;

/* Starts zeroed but for the pool, which owns the arrays. Text is borrowed. */
typedef struct {
  vs_pool *pool;
  size_t part_count;
  vs_scene_condition *conditions;
  size_t condition_count, condition_capacity;
  vs_scene_demand *demands;
  size_t demand_count, demand_capacity;
} vs_description;

/* The condition that a link is present. It points to the link's value. */
vs_scene_condition vs_condition_of(const vs_scene_language *language, const vs_scene_link *link);

bool vs_condition_accepts(const vs_scene_condition *condition, const vs_value *value);

/* Whether two conditions are about the same link, whatever their roles. */
bool vs_same_condition(const vs_scene_condition *a, const vs_scene_condition *b);

bool vs_add_condition(vs_description *description, const vs_scene_condition *condition);

/* Adds a copy of a demand, in place of those that it implies. Returns false if it is implied
** already, or on failure. */
bool vs_add_demand(vs_description *description, vs_scene_demand demand);

void vs_put_scene_description(vs_buffer *buffer, const vs_description *description);

/* Reads into an empty description, and validates. */
bool vs_get_scene_description(vs_reader *reader, const vs_scene_language *language,
                              vs_description *description);

/* generalize.c: the first half of Winston's procedure: what the positive examples have in
** common. */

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

/* restrict.c: the second half of Winston's procedure: near misses mark links as must or must-not.
**
** A negative example is aligned with the description as closely as the demands so far allow, and
** its differences become a new demand. That repeats until no alignment is left. The nearest
** negatives go first, and those that they exclude teach nothing more. */

/* Adds demands, and links that are to be absent, to what vs_generalize_scenes() made. Every
** positive still matches the whole description. Some negatives may be left unexcluded. */
bool vs_restrict_description(const vs_scene_language *language, vs_scenes positives,
                             vs_scenes negatives, vs_description *description);

#endif
