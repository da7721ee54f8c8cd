#include "families/scene/description.h"

#include "families/scene/alignment.h"

/* Enlarges an attribute's set by the value that a part has for it: a near one, if it has several.
** Returns false if it has none. */
static bool scene_enlarge_set(vs_pool *pool, vs_scene_condition *condition, const vs_scene *scene,
                              unsigned part) {
  const vs_value *value = NULL;
  for (const vs_scene_link *link = scene->links; link < scene->links + scene->link_count; link++)
    if (link->subject == part && vs_value_equal(&link->relation, &condition->relation) &&
        (!value || vs_condition_is_near(condition, &link->value)))
      value = &link->value;
  size_t count = condition->value_count;
  if (!value || !vs_work(pool->context, scene->link_count + 2 * count)) return false;
  vs_value *values =
      vs_resize(pool, count > 1 ? (vs_value *)condition->values : NULL, count + 1, sizeof *values);
  if (!values) return false;
  if (count == 1) values[0] = condition->values[0];
  size_t at = vs_values_below(values, count, value);
  memmove(values + at + 1, values + at, (count - at) * sizeof *values);
  values[at] = *value;
  condition->values = values;
  condition->value_count++;
  return true;
}

static void scene_admit_positive(vs_description *description, vs_pool *scratch,
                                 const vs_scene *scene) {
  vs_scene_pair *pair = vs_pair_with_scene(scratch, description, scene);
  vs_alignment alignment = vs_align(pair, VS_ALIGN_TO_EXTEND);
  size_t kept = 0;
  for (size_t i = 0; alignment.found && i < description->condition_count; i++) {
    vs_scene_condition condition = description->conditions[i];
    if (vs_condition_holds(pair, &alignment, i) ||
        (condition.column && scene_enlarge_set(description->pool, &condition, scene,
                                               alignment.image[condition.subject])))
      description->conditions[kept++] = condition;
  }
  description->condition_count = kept;
}

/* Drops the parts that no link is left on, and renumbers the others. */
static void scene_drop_idle_parts(vs_description *description) {
  vs_scene_condition *conditions = description->conditions;
  uint8_t numbers[VS_MAX_PARTS + 1] = {0}, count = 0;
  for (size_t i = 0; i < description->condition_count; i++)
    numbers[conditions[i].subject] = numbers[conditions[i].object] = 1;
  for (size_t part = 0; part < description->part_count; part++)
    if (numbers[part]) numbers[part] = count++;
  numbers[VS_NO_PART] = VS_NO_PART;
  for (size_t i = 0; i < description->condition_count; i++) {
    conditions[i].subject = numbers[conditions[i].subject];
    conditions[i].object = numbers[conditions[i].object];
  }
  description->part_count = count;
}

/* Two sets on one part can grow into the same one. */
static void scene_drop_repeats(vs_description *description) {
  vs_scene_condition *conditions = description->conditions;
  size_t kept = 0;
  for (size_t i = 0; i < description->condition_count; i++) {
    size_t same = 0;
    while (same < kept && !vs_same_condition(&conditions[same], &conditions[i])) same++;
    if (same == kept) conditions[kept++] = conditions[i];
    if (!vs_work(description->pool->context, 2 * kept)) break;
  }
  description->condition_count = kept;
}

/* Replaces the values that share a tree of the forest by their lowest common ancestor. */
static vs_scene_condition scene_climbed(vs_pool *pool, vs_scene_condition condition) {
  vs_value *nodes = VS_NEW(pool, vs_value, condition.value_count);
  if (!nodes) return condition;
  size_t count = 0;
  for (size_t i = 0; i < condition.value_count; i++) {
    uint32_t node = (uint32_t)condition.values[i].number;
    uint32_t join =
        count ? vs_tree_join(condition.column, (uint32_t)nodes[count - 1].number, node) : VS_ABSENT;
    count += join == VS_ABSENT;
    nodes[count - 1] = vs_integer(join == VS_ABSENT ? node : join);
  }
  condition.values = nodes;
  condition.value_count = count;
  return condition;
}

static bool scene_matches_whole(const vs_description *description, vs_pool *scratch,
                                const vs_scene *scene) {
  vs_pool_reset(scratch);
  return vs_align(vs_pair_with_scene(scratch, description, scene), VS_ALIGN_WHOLE).found;
}

static void scene_climb_tree(vs_description *description, vs_pool *scratch, size_t index,
                             vs_scenes negatives) {
  vs_scene_condition *condition = &description->conditions[index], seen = *condition;
  if (!seen.column || seen.column->kind != VS_TREE || seen.value_count == 1) return;
  vs_scene_condition climbed = *condition = scene_climbed(description->pool, seen);
  for (size_t i = 0; i < negatives.count && vs_ok(scratch->context); i++) {
    if (!scene_matches_whole(description, scratch, &negatives.scenes[i])) continue;
    *condition = seen;
    if (!scene_matches_whole(description, scratch, &negatives.scenes[i])) return;
    *condition = climbed;
  }
}

bool vs_generalize_scenes(const vs_scene_language *language, vs_scenes positives,
                          vs_scenes negatives, vs_description *description) {
  vs_pool scratch = vs_pool_for(description->pool->context);
  description->part_count = positives.scenes->part_count;
  for (size_t i = 0; i < positives.scenes->link_count; i++) {
    vs_scene_condition condition = vs_condition_of(language, &positives.scenes->links[i]);
    if (!vs_add_condition(description, &condition)) return false;
  }
  for (size_t i = 1; i < positives.count && vs_ok(scratch.context); i++) {
    vs_pool_reset(&scratch);
    scene_admit_positive(description, &scratch, &positives.scenes[i]);
    scene_drop_idle_parts(description);
  }
  for (size_t i = 0; i < description->condition_count && vs_ok(scratch.context); i++)
    scene_climb_tree(description, &scratch, i, negatives);
  scene_drop_repeats(description);
  vs_pool_clear(&scratch);
  return vs_ok(scratch.context);
}
