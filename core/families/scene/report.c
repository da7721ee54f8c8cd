#include "families/scene/concept.h"

#include "language/literal.h"
#include "language/wording.h"

/* Lists in a sentence are cut short after this many. */
#define SCENE_LINKS_SHOWN 12
#define SCENE_CASES_SHOWN 3
/* A description names this many of the demands that have several links. */
#define SCENE_GROUPS_SHOWN 8

/* Whose names to use for the parts of a description. */
typedef struct {
  const vs_scene *scene; /* NULL for the description's own */
  const vs_alignment *alignment;
} part_naming;

static void scene_say_part(vs_buffer *buffer, part_naming naming, unsigned part) {
  if (part == VS_OTHER_PART)
    vs_put(buffer, "another part");
  else if (!naming.scene)
    vs_putf(buffer, "part%u", part + 1);
  else if (naming.alignment->image[part] == VS_NO_PART)
    vs_put(buffer, "a further part");
  else
    vs_put_word(buffer, &naming.scene->names[naming.alignment->image[part]]);
}

/* A property reads "part1 is standing". */
static bool scene_is_property(const vs_scene_condition *link) {
  return link->object == VS_NO_PART && !link->column;
}

static void scene_say_relation(vs_buffer *buffer, const vs_scene_condition *link) {
  if (scene_is_property(link))
    vs_put(buffer, "is");
  else
    vs_put_word(buffer, &link->relation);
}

static void scene_say_object(vs_buffer *buffer, part_naming naming,
                             const vs_scene_condition *link) {
  if (scene_is_property(link)) vs_put_word(buffer, &link->relation);
  if (link->object != VS_NO_PART) scene_say_part(buffer, naming, link->object);
  for (size_t i = 0; link->column && i < link->value_count; i++) {
    if (!vs_work(buffer->pool->context, 50)) return;
    if (i) vs_put(buffer, " or ");
    vs_say_value(buffer, link->column, &link->values[i]);
  }
}

static void scene_say_link(vs_buffer *buffer, part_naming naming, const vs_scene_condition *link) {
  scene_say_part(buffer, naming, link->subject);
  vs_put(buffer, " ");
  scene_say_relation(buffer, link);
  vs_put(buffer, " ");
  scene_say_object(buffer, naming, link);
}

/* Starts the next item of a list. Returns false if it is past those that are shown. */
static bool scene_say_next(vs_buffer *buffer, size_t *said, size_t shown, const char *separator) {
  if (*said && *said <= shown) vs_put(buffer, separator);
  if (*said == shown) vs_put(buffer, "...");
  return (*said)++ < shown;
}

/* By condition, in `pool`: whether it is a demand of its own, a must or a must-not link. */
static bool *scene_musts(vs_pool *pool, const vs_description *description) {
  bool *musts = VS_NEW(pool, bool, description->condition_count);
  for (size_t d = 0; musts && d < description->demand_count; d++)
    if (description->demands[d].count == 1) musts[description->demands[d].conditions[0]] = true;
  return musts;
}

/* What has been written, as a string of its own. Empties the buffer. */
static const char *scene_take_text(vs_buffer *buffer) {
  const char *text = vs_copy(buffer->pool, vs_buffer_text(buffer), buffer->size);
  buffer->size = 0;
  return text ? text : "";
}

static vs_predicate scene_link(vs_buffer *text, const vs_description *description, size_t index,
                               bool demanded) {
  const vs_scene_condition *condition = &description->conditions[index];
  bool absent = condition->role != VS_PRESENT;
  vs_link link = {.emphasis = !demanded ? VS_LINK_USUAL
                              : absent  ? VS_LINK_MUST_NOT
                                        : VS_LINK_MUST,
                  .is_attribute = condition->object == VS_NO_PART,
                  .number = index};
  scene_say_part(text, (part_naming){0}, condition->subject);
  link.subject = scene_take_text(text);
  if (absent && !demanded) vs_put(text, "never ");
  scene_say_relation(text, condition);
  link.relation = scene_take_text(text);
  scene_say_object(text, (part_naming){0}, condition);
  link.object = scene_take_text(text);
  return (vs_predicate){.op = VS_LINK, .link = link};
}

vs_predicate vs_description_predicate(vs_pool *pool, const vs_description *description) {
  vs_predicate whole = vs_node(pool, VS_AND, description->condition_count + SCENE_GROUPS_SHOWN);
  const bool *musts = scene_musts(pool, description);
  vs_buffer text = vs_buffer_in(pool);
  for (size_t i = 0; musts && i < description->condition_count; i++)
    if (description->conditions[i].role != VS_SUSPECT_LINK)
      vs_append(&whole, scene_link(&text, description, i, musts[i]));
  for (size_t d = 0, groups = 0; d < description->demand_count && groups < SCENE_GROUPS_SHOWN;
       d++) {
    vs_scene_demand demand = description->demands[d];
    if (demand.count == 1 || demand.count > SCENE_LINKS_SHOWN) continue;
    vs_predicate group = vs_node(pool, VS_OR, demand.count);
    for (size_t i = 0; i < demand.count; i++)
      vs_append(&group, scene_link(&text, description, demand.conditions[i], true));
    vs_append(&whole, group);
    groups++;
  }
  return whole;
}

/* By condition, in `pool`: whether it is a demand of its own that an alignment does not meet. */
static bool *scene_blame(vs_pool *pool, const vs_description *description,
                         const vs_scene_pair *pair, const vs_alignment *alignment) {
  bool *blamed = VS_NEW(pool, bool, description->condition_count);
  for (size_t d = 0; blamed && d < description->demand_count; d++) {
    vs_scene_demand demand = description->demands[d];
    if (!vs_work(pool->context, 20 * demand.count)) return NULL;
    if (demand.count == 1) blamed[*demand.conditions] = !vs_demand_is_met(pair, alignment, demand);
  }
  return blamed;
}

/* Lists the links that decide a verdict, and returns how many there are. */
static size_t scene_say_deciding(vs_buffer *buffer, const vs_description *description,
                                 const vs_scene_pair *pair, part_naming naming,
                                 vs_verdict verdict) {
  static const char *const outcomes[2][2] = {{" is missing", " is in no positive example"},
                                             {" is required but missing", " is forbidden"}};
  const bool *blamed = scene_blame(buffer->pool, description, pair, naming.alignment);
  size_t said = 0;
  for (size_t i = 0; blamed && i < description->condition_count; i++) {
    const vs_scene_condition *link = &description->conditions[i];
    bool deciding = verdict == VS_YES  ? link->role == VS_PRESENT
                    : verdict == VS_NO ? blamed[i]
                                       : link->role != VS_SUSPECT_LINK &&
                                             !vs_condition_holds(pair, naming.alignment, i);
    if (!deciding || !scene_say_next(buffer, &said, SCENE_LINKS_SHOWN, ", ")) continue;
    if (verdict != VS_YES) vs_put(buffer, "the link (");
    scene_say_link(buffer, naming, link);
    if (verdict != VS_YES)
      vs_putf(buffer, ")%s", outcomes[verdict == VS_NO][link->role != VS_PRESENT]);
  }
  return said;
}

/* Names the first demand that an alignment does not meet, and returns whether there is one. */
static bool scene_say_unmet(vs_buffer *buffer, const vs_description *description,
                            const vs_scene_pair *pair, part_naming naming) {
  const vs_scene_demand *demand = description->demands, *end = demand + description->demand_count;
  while (demand < end && vs_demand_is_met(pair, naming.alignment, *demand)) demand++;
  if (demand == end) return false;
  bool present = true;
  for (size_t i = 0; i < demand->count; i++)
    present &= description->conditions[demand->conditions[i]].role == VS_PRESENT;
  vs_put(buffer, present ? "at least one of these links must be there, and none is: "
                         : "at least one of these must hold, and none does: ");
  for (size_t i = 0, said = 0; i < demand->count; i++) {
    const vs_scene_condition *link = &description->conditions[demand->conditions[i]];
    if (!scene_say_next(buffer, &said, SCENE_LINKS_SHOWN, ", ")) break;
    vs_put(buffer, link->role == VS_PRESENT ? "(" : "not (");
    scene_say_link(buffer, naming, link);
    vs_put(buffer, ")");
  }
  return true;
}

void vs_say_alignment(vs_buffer *buffer, const vs_description *description, const vs_scene *scene,
                      vs_scene_pair *pair, vs_verdict verdict) {
  static const vs_alignment_goal goals[] = {
      [VS_NO] = VS_ALIGN_NEAREST, [VS_YES] = VS_ALIGN_WHOLE, [VS_UNDECIDED] = VS_ALIGN_ALLOWED};
  vs_alignment alignment = vs_align(pair, goals[verdict]);
  if (!alignment.found || (verdict == VS_UNDECIDED && !alignment.complete)) {
    vs_put(buffer, "the search for the closest match ran out of its budget");
    return;
  }
  part_naming naming = {scene, &alignment};
  bool said = scene_say_deciding(buffer, description, pair, naming, verdict) ||
              (verdict == VS_NO && scene_say_unmet(buffer, description, pair, naming));
  if (!said) vs_put(buffer, "the positive examples have no link in common");
  if (verdict == VS_UNDECIDED) vs_put(buffer, ", but no near miss shows that this rules it out");
}

/* The demands that leave open which of several links matters, or NULL if there are none. */
static const char *scene_open_demands(vs_pool *pool, const vs_description *description) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, "Some near misses differ in several links at once, so it is not known which of "
                "those matters. A scene is ruled out if it ");
  size_t cases = 0;
  for (size_t d = 0; d < description->demand_count; d++) {
    vs_scene_demand demand = description->demands[d];
    if (demand.count == 1 || !scene_say_next(&text, &cases, SCENE_CASES_SHOWN, "; or ")) continue;
    for (size_t i = 0, said = 0; i < demand.count; i++) {
      const vs_scene_condition *link = &description->conditions[demand.conditions[i]];
      if (!scene_say_next(&text, &said, SCENE_LINKS_SHOWN, " and ")) break;
      vs_put(&text, link->role == VS_PRESENT ? "lacks (" : "has (");
      scene_say_link(&text, (part_naming){0}, link);
      vs_put(&text, ")");
    }
  }
  vs_put(&text, ".");
  return cases ? vs_buffer_text(&text) : NULL;
}

static void scene_say_stored(vs_buffer *buffer, const vs_scene_concept *model,
                             const vs_value *bytes) {
  vs_scene scene;
  if (!vs_get_scene(buffer->pool, &model->language, bytes, &scene)) return;
  vs_put(buffer, "{");
  for (size_t i = 0, said = 0; i < scene.link_count; i++) {
    if (!scene_say_next(buffer, &said, SCENE_LINKS_SHOWN, ", ")) break;
    vs_scene_condition link = vs_condition_of(&model->language, &scene.links[i]);
    scene_say_link(buffer, (part_naming){0}, &link);
  }
  vs_put(buffer, "}");
}

static const char *scene_unexcluded(vs_pool *pool, const vs_scene_concept *model) {
  vs_buffer text = vs_buffer_in(pool);
  vs_put(&text, "The description cannot exclude ");
  vs_say_count(&text, model->unexcluded, "near miss", "near misses");
  vs_put(&text, "; check the labels, add the links that tell them from the positives, or add a "
                "positive example with no spare parts: ");
  for (size_t i = 0, said = 0; i < model->scene_counts[false]; i++) {
    if (model->verdicts[i] == VS_NO) continue;
    if (!scene_say_next(&text, &said, SCENE_CASES_SHOWN, "; ")) break;
    scene_say_stored(&text, model, &model->scenes[false][i]);
    if (model->verdicts[i] == VS_YES) vs_put(&text, " matches it in full");
  }
  vs_put(&text, ".");
  return vs_buffer_text(&text);
}

size_t vs_scene_facts(void *learnt, vs_pool *pool, vs_fact *facts) {
  const vs_scene_concept *model = learnt;
  if (!model->scene_counts[true]) {
    facts[0] = (vs_fact){.sentence = "There is no positive example yet, and so no description."};
    return 1;
  }
  vs_predicate links = vs_description_predicate(pool, &model->description);
  double counts[VS_LINK_MUST_NOT + 1] = {0};
  size_t count = 0, groups = 0;
  for (; count < links.count && links.children[count].op == VS_LINK; count++)
    counts[links.children[count].link.emphasis]++;
  for (size_t d = 0; d < model->description.demand_count; d++)
    groups += model->description.demands[d].count > 1;
  vs_buffer text = vs_buffer_in(pool);
  vs_say_predicate(&text, model->schema, &links);
  const vs_fact all[] = {
      {.key = "description", .type = VS_FACT_TEXT, .text = vs_buffer_text(&text)},
      {.key = "parts", .number = (double)model->description.part_count},
      {.key = "links", .number = (double)count},
      {.key = "must", .number = counts[VS_LINK_MUST]},
      {.key = "must_not", .number = counts[VS_LINK_MUST_NOT]},
      {.key = "at_least_one",
       .number = (double)groups,
       .sentence = scene_open_demands(pool, &model->description)},
      {.key = "unexcluded",
       .number = (double)model->unexcluded,
       .sentence = model->unexcluded ? scene_unexcluded(pool, model) : NULL},
  };
  memcpy(facts, all, sizeof all);
  return VS_COUNT(all);
}
