#include "families/scene/concept.h"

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

static vs_part scene_named_part(part_naming naming, unsigned part) {
  if (part == VS_OTHER_PART || part == VS_NO_PART) return (vs_part){VS_PART_OUTSIDE};
  if (!naming.scene) return (vs_part){VS_PART_NUMBERED, part};
  if (naming.alignment->image[part] == VS_NO_PART) return (vs_part){VS_PART_UNMATCHED};
  return (vs_part){VS_PART_NAMED, .name = &naming.scene->names[naming.alignment->image[part]]};
}

/* It points to the condition. */
static vs_predicate scene_link(part_naming naming, const vs_scene_condition *condition) {
  vs_link link = {.subject = scene_named_part(naming, condition->subject),
                  .object = scene_named_part(naming, condition->object),
                  .relation = &condition->relation,
                  .column = condition->column,
                  .values = condition->values,
                  .value_count = condition->value_count,
                  .is_attribute = condition->object == VS_NO_PART};
  return (vs_predicate){.op = VS_LINK, .link = link};
}

/* A clause about one link, whose number says whether the link should be absent. */
static void scene_state_link(vs_statement *statement, const char *code, part_naming naming,
                             const vs_scene_condition *condition) {
  vs_predicate link = scene_link(naming, condition);
  VS_CLAUSE(statement, code, &link, condition->role != VS_PRESENT);
}

/* Starts the next item of a list. Returns false if it is past those that are shown. */
static bool scene_state_next(vs_statement *statement, size_t *said, size_t shown,
                             const char *separator) {
  if (*said && *said <= shown) vs_clause(statement, separator, NULL);
  if (*said == shown) vs_clause(statement, "and_so_on", NULL);
  return (*said)++ < shown;
}

/* By condition, in `pool`: whether it is a demand of its own, a must or a must-not link. */
static bool *scene_musts(vs_pool *pool, const vs_description *description) {
  bool *musts = VS_NEW(pool, bool, description->condition_count);
  for (size_t d = 0; musts && d < description->demand_count; d++)
    if (description->demands[d].count == 1) musts[description->demands[d].conditions[0]] = true;
  return musts;
}

static vs_predicate scene_described_link(const vs_description *description, size_t index,
                                         bool demanded) {
  const vs_scene_condition *condition = &description->conditions[index];
  bool absent = condition->role != VS_PRESENT;
  vs_predicate node = scene_link((part_naming){0}, condition);
  node.link.emphasis = !demanded ? VS_LINK_USUAL : absent ? VS_LINK_MUST_NOT : VS_LINK_MUST;
  node.link.never = absent && !demanded;
  node.link.number = index;
  return node;
}

vs_predicate vs_description_predicate(vs_pool *pool, const vs_description *description) {
  vs_predicate whole = vs_node(pool, VS_AND, description->condition_count + SCENE_GROUPS_SHOWN);
  const bool *musts = scene_musts(pool, description);
  for (size_t i = 0; musts && i < description->condition_count; i++)
    if (description->conditions[i].role != VS_SUSPECT_LINK)
      vs_append(&whole, scene_described_link(description, i, musts[i]));
  for (size_t d = 0, groups = 0; d < description->demand_count && groups < SCENE_GROUPS_SHOWN;
       d++) {
    vs_scene_demand demand = description->demands[d];
    if (demand.count == 1 || demand.count > SCENE_LINKS_SHOWN) continue;
    vs_predicate group = vs_node(pool, VS_OR, demand.count);
    for (size_t i = 0; i < demand.count; i++)
      vs_append(&group, scene_described_link(description, demand.conditions[i], true));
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
static size_t scene_state_deciding(vs_statement *reason, const vs_description *description,
                                   const vs_scene_pair *pair, part_naming naming,
                                   vs_verdict verdict) {
  static const char *const codes[] = {
      [VS_NO] = "link_demanded", [VS_YES] = "link", [VS_UNDECIDED] = "link_unusual"};
  const bool *blamed = scene_blame(reason->pool, description, pair, naming.alignment);
  size_t said = 0;
  for (size_t i = 0; blamed && i < description->condition_count; i++) {
    const vs_scene_condition *link = &description->conditions[i];
    bool deciding = verdict == VS_YES  ? link->role == VS_PRESENT
                    : verdict == VS_NO ? blamed[i]
                                       : link->role != VS_SUSPECT_LINK &&
                                             !vs_condition_holds(pair, naming.alignment, i);
    if (deciding && scene_state_next(reason, &said, SCENE_LINKS_SHOWN, "comma"))
      scene_state_link(reason, codes[verdict], naming, link);
  }
  return said;
}

/* Names the first demand that an alignment does not meet, and returns whether there is one. */
static bool scene_state_unmet(vs_statement *reason, const vs_description *description,
                              const vs_scene_pair *pair, part_naming naming) {
  const vs_scene_demand *demand = description->demands, *end = demand + description->demand_count;
  while (demand < end && vs_demand_is_met(pair, naming.alignment, *demand)) demand++;
  if (demand == end) return false;
  bool present = true;
  for (size_t i = 0; i < demand->count; i++)
    present &= description->conditions[demand->conditions[i]].role == VS_PRESENT;
  VS_CLAUSE(reason, "none_of_links", NULL, present);
  for (size_t i = 0, said = 0;
       i < demand->count && scene_state_next(reason, &said, SCENE_LINKS_SHOWN, "comma"); i++)
    scene_state_link(reason, "link_option", naming,
                     &description->conditions[demand->conditions[i]]);
  return true;
}

void vs_state_alignment(vs_statement *reason, const vs_description *description,
                        const vs_scene *scene, vs_scene_pair *pair, vs_verdict verdict) {
  static const vs_alignment_goal goals[] = {
      [VS_NO] = VS_ALIGN_NEAREST, [VS_YES] = VS_ALIGN_WHOLE, [VS_UNDECIDED] = VS_ALIGN_ALLOWED};
  vs_alignment alignment = vs_align(pair, goals[verdict]);
  if (!alignment.found || (verdict == VS_UNDECIDED && !alignment.complete)) {
    vs_clause(reason, "match_cut_short", NULL);
    return;
  }
  part_naming naming = {scene, &alignment};
  bool said = scene_state_deciding(reason, description, pair, naming, verdict) ||
              (verdict == VS_NO && scene_state_unmet(reason, description, pair, naming));
  if (!said) vs_clause(reason, "no_common_link", NULL);
  if (verdict == VS_UNDECIDED) vs_clause(reason, "no_near_miss", NULL);
}

/* The demands that leave open which of several links matters. */
static void scene_state_open_demands(vs_statement *remarks, const vs_description *description) {
  size_t cases = 0;
  for (size_t d = 0; d < description->demand_count; d++) {
    vs_scene_demand demand = description->demands[d];
    if (demand.count == 1) continue;
    if (!cases) vs_clause(remarks, "open_demands", NULL);
    if (!scene_state_next(remarks, &cases, SCENE_CASES_SHOWN, "or_else")) continue;
    for (size_t i = 0, said = 0;
         i < demand.count && scene_state_next(remarks, &said, SCENE_LINKS_SHOWN, "and"); i++)
      scene_state_link(remarks, "link_fails", (part_naming){0},
                       &description->conditions[demand.conditions[i]]);
  }
  if (cases) vs_clause(remarks, "end", NULL);
}

/* One of the stored near misses. */
static void scene_state_stored(vs_statement *remarks, const vs_scene_concept *model, size_t index) {
  vs_scene scene;
  if (!vs_get_scene(remarks->pool, &model->language, &model->scenes[false][index], &scene)) return;
  size_t count = VS_MIN(scene.link_count, SCENE_LINKS_SHOWN);
  vs_scene_condition *conditions = VS_NEW(remarks->pool, vs_scene_condition, count);
  vs_predicate links = vs_node(remarks->pool, VS_AND, count);
  for (size_t i = 0; conditions && i < count; i++) {
    conditions[i] = vs_condition_of(&model->language, &scene.links[i]);
    vs_append(&links, scene_link((part_naming){0}, &conditions[i]));
  }
  VS_CLAUSE(remarks, "near_miss", &links, count < scene.link_count,
            model->verdicts[index] == VS_YES);
}

void vs_scene_remarks(void *learnt, vs_statement *remarks) {
  const vs_scene_concept *model = learnt;
  if (!model->scene_counts[true]) {
    vs_clause(remarks, "no_description", NULL);
    return;
  }
  scene_state_open_demands(remarks, &model->description);
  if (!model->unexcluded) return;
  VS_CLAUSE(remarks, "unexcluded", NULL, (double)model->unexcluded);
  for (size_t i = 0, said = 0; i < model->scene_counts[false] && said <= SCENE_CASES_SHOWN; i++)
    if (model->verdicts[i] != VS_NO &&
        scene_state_next(remarks, &said, SCENE_CASES_SHOWN, "semicolon"))
      scene_state_stored(remarks, model, i);
  vs_clause(remarks, "end", NULL);
}

size_t vs_scene_facts(void *learnt, vs_pool *pool, vs_fact *facts) {
  const vs_scene_concept *model = learnt;
  if (!model->scene_counts[true]) return 0;
  vs_predicate links = vs_description_predicate(pool, &model->description);
  double counts[VS_LINK_MUST_NOT + 1] = {0};
  size_t count = 0, groups = 0;
  for (; count < links.count && links.children[count].op == VS_LINK; count++)
    counts[links.children[count].link.emphasis]++;
  for (size_t d = 0; d < model->description.demand_count; d++)
    groups += model->description.demands[d].count > 1;
  const vs_fact all[] = {
      {.key = "description", .type = VS_FACT_PREDICATE, .predicate = links},
      {.key = "parts", .number = (double)model->description.part_count},
      {.key = "links", .number = (double)count},
      {.key = "must", .number = counts[VS_LINK_MUST]},
      {.key = "must_not", .number = counts[VS_LINK_MUST_NOT]},
      {.key = "at_least_one", .number = (double)groups},
      {.key = "unexcluded", .number = (double)model->unexcluded},
  };
  memcpy(facts, all, sizeof all);
  return VS_COUNT(all);
}
