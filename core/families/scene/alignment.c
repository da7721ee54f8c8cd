#include "families/scene/alignment.h"

#include "base/bitset.h"

/* In steps of about a nanosecond. It decides stored bytes and verdicts, so it is part of the
** format. */
#define ALIGNMENT_BUDGET 5000000
/* Above the sum of all other costs. The cost of what must not fail. */
#define ALIGNMENT_BARRED ((int64_t)1 << 20)

enum { COST_NEAR_VALUE = 1, COST_VALUE = 2, COST_RELATION = 5, COST_FAILURE = 100 };
enum { PULL_ABSENT = 16, PULL_PRESENT = 64, PULL_DEMAND = 4096 };

/* The links of the scene that a condition is about. Sets of parts are bits. */
typedef struct {
  uint64_t subjects;          /* of an attribute or a property; of a relation, to themselves */
  uint64_t near;              /* subjects of a value that is near */
  const uint64_t *neighbours; /* of a relation: objects by subject, then subjects by object */
  int64_t cost;               /* of failing, for the goal at hand */
} compared_condition;

struct vs_scene_pair {
  vs_context *context;
  const vs_description *description;
  size_t parts; /* of the scene */
  compared_condition *compared;
  uint64_t *twins; /* by part of the scene: the earlier ones that no condition tells from it */
  /* The state of a search. */
  vs_alignment_goal goal;
  /* By part of the description, then of the scene, with VS_NO_PART last: what the choice would
  ** cost, given the parts that are placed. */
  int64_t *costs;
  /* The relations between two parts that cost something, listed under both. Those of a part end
  ** where the next one's start. */
  uint16_t *relations;
  uint32_t starts[VS_MAX_PARTS + 2];
  uint32_t pull[VS_MAX_PARTS]; /* how much placing a part tells about the others */
  uint64_t placed, taken;
  vs_alignment current, best;
  int64_t best_cost;
  uint64_t work;
};

bool vs_condition_is_near(const vs_scene_condition *condition, const vs_value *value) {
  const vs_column *column = condition->column;
  for (size_t i = 0; column && column->kind == VS_TREE && i < condition->value_count; i++)
    if (vs_tree_join(column, (uint32_t)condition->values[i].number, (uint32_t)value->number) !=
        VS_ABSENT)
      return true;
  return false;
}

static void compare_condition(vs_pool *pool, vs_scene_pair *pair, const vs_scene *scene,
                              size_t index) {
  const vs_scene_condition *condition = &pair->description->conditions[index];
  compared_condition *compared = &pair->compared[index];
  bool joins = condition->object != VS_NO_PART;
  if (joins && index && condition[-1].object != VS_NO_PART &&
      vs_value_equal(&condition[-1].relation, &condition->relation)) {
    *compared = compared[-1];
    return;
  }
  uint64_t *neighbours = joins ? VS_NEW(pool, uint64_t, 2 * pair->parts) : NULL;
  compared->neighbours = neighbours;
  if (!vs_work(pool->context, scene->link_count * (4 + condition->value_count))) return;
  for (const vs_scene_link *link = scene->links; link < scene->links + scene->link_count; link++) {
    if (joins != (link->object != VS_NO_PART) ||
        !vs_value_equal(&link->relation, &condition->relation))
      continue;
    if (neighbours && link->subject != link->object) {
      vs_set_bit(&neighbours[link->subject], link->object);
      vs_set_bit(&neighbours[pair->parts + link->object], link->subject);
    } else if (vs_condition_accepts(condition, &link->value)) {
      vs_set_bit(&compared->subjects, link->subject);
    } else if (vs_condition_is_near(condition, &link->value)) {
      vs_set_bit(&compared->near, link->subject);
    }
  }
}

/* Whether swapping two parts of the scene changes nothing for a condition. */
static bool compared_alike(const compared_condition *compared, size_t parts, size_t a, size_t b) {
  if (vs_bit(&compared->subjects, a) != vs_bit(&compared->subjects, b) ||
      vs_bit(&compared->near, a) != vs_bit(&compared->near, b))
    return false;
  const uint64_t *out = compared->neighbours;
  if (!out) return true;
  uint64_t rest = ~((uint64_t)1 << a | (uint64_t)1 << b);
  return !(((out[a] ^ out[b]) | (out[parts + a] ^ out[parts + b])) & rest) &&
         vs_bit(&out[a], b) == vs_bit(&out[b], a);
}

vs_scene_pair *vs_pair_with_scene(vs_pool *pool, const vs_description *description,
                                  const vs_scene *scene) {
  size_t count = description->condition_count, parts = scene->part_count;
  vs_scene_pair *pair = VS_NEW(pool, vs_scene_pair, 1);
  if (!pair) return NULL;
  pair->context = pool->context;
  pair->description = description;
  pair->parts = parts;
  pair->compared = VS_NEW(pool, compared_condition, count);
  pair->relations = VS_NEW(pool, uint16_t, 2 * count);
  pair->twins = VS_NEW(pool, uint64_t, parts);
  pair->costs = VS_NEW(pool, int64_t, (description->part_count * (parts + 1)));
  for (size_t i = 0; i < count && vs_ok(pool->context); i++)
    compare_condition(pool, pair, scene, i);
  for (size_t a = 0; a < parts && vs_work(pool->context, a * count); a++)
    for (size_t b = 0; b < a; b++) {
      size_t alike = 0;
      while (alike < count && compared_alike(&pair->compared[alike], parts, a, b)) alike++;
      if (alike == count) vs_set_bit(&pair->twins[a], b);
    }
  return vs_ok(pool->context) ? pair : NULL;
}

/* The parts of the scene that one end of a link stands for. */
static uint64_t alignment_end(const vs_scene_pair *pair, const vs_alignment *alignment,
                              unsigned end) {
  if (end != VS_OTHER_PART)
    return alignment->image[end] == VS_NO_PART ? 0 : (uint64_t)1 << alignment->image[end];
  uint64_t others = pair->parts ? ~(uint64_t)0 >> (64 - pair->parts) : 0;
  for (unsigned part = 0; part < pair->description->part_count; part++)
    others &= ~alignment_end(pair, alignment, part);
  return others;
}

bool vs_condition_holds(const vs_scene_pair *pair, const vs_alignment *alignment,
                        size_t condition) {
  const vs_scene_condition *link = &pair->description->conditions[condition];
  const compared_condition *compared = &pair->compared[condition];
  uint64_t subjects = alignment_end(pair, alignment, link->subject), found = 0;
  if (link->object == VS_NO_PART || link->object == link->subject)
    found = subjects & compared->subjects;
  if (link->object != VS_NO_PART) {
    uint64_t objects = alignment_end(pair, alignment, link->object);
    VS_EACH_BIT(subject, &subjects, 1) found |= compared->neighbours[subject] & objects;
  }
  return (found != 0) == (link->role == VS_PRESENT);
}

bool vs_demand_is_met(const vs_scene_pair *pair, const vs_alignment *alignment,
                      vs_scene_demand demand) {
  for (size_t i = 0; i < demand.count; i++)
    if (vs_condition_holds(pair, alignment, demand.conditions[i])) return true;
  return false;
}

uint8_t vs_role_of(const vs_description *description, const vs_alignment *alignment,
                   unsigned part) {
  for (size_t role = 0; role < description->part_count; role++)
    if (alignment->image[role] == part) return (uint8_t)role;
  return VS_OTHER_PART;
}

static bool alignment_needs_all_parts(const vs_scene_condition *condition) {
  return condition->subject == VS_OTHER_PART || condition->object == VS_OTHER_PART;
}

/* Adds `cost` to each choice for a part under which a condition fails. `having` are the parts of
** the scene with which the link would be present. */
static void alignment_charge(vs_scene_pair *pair, unsigned part,
                             const vs_scene_condition *condition, uint64_t having, int64_t cost) {
  int64_t *costs = pair->costs + part * (pair->parts + 1);
  bool present = condition->role == VS_PRESENT;
  uint64_t failing = present ? ~having : having;
  for (size_t i = 0; i < pair->parts; i++) costs[i] += cost & -(int64_t)(failing >> i & 1);
  if (present) costs[pair->parts] += cost;
  pair->work += pair->parts;
}

/* Charges the relations between a part that has just been placed and those that have not. A sign
** of -1 takes that back. */
static void alignment_propagate(vs_scene_pair *pair, unsigned part, int sign) {
  unsigned image = pair->current.image[part];
  for (size_t at = pair->starts[part]; at < pair->starts[part + 1]; at++) {
    const vs_scene_condition *condition = &pair->description->conditions[pair->relations[at]];
    const compared_condition *compared = &pair->compared[pair->relations[at]];
    bool outward = condition->subject == part;
    unsigned other = outward ? condition->object : condition->subject;
    if (vs_bit(&pair->placed, other)) continue;
    uint64_t having =
        image == VS_NO_PART ? 0 : compared->neighbours[outward ? image : pair->parts + image];
    alignment_charge(pair, other, condition, having, sign * compared->cost);
  }
  pair->work += 2 * (uint64_t)(pair->starts[part + 1] - pair->starts[part]);
}

/* Whether a condition is still open, or else holds. */
static bool alignment_may_hold(vs_scene_pair *pair, size_t index, bool all_placed) {
  const vs_scene_condition *condition = &pair->description->conditions[index];
  pair->work += 5;
  bool open =
      alignment_needs_all_parts(condition)
          ? !all_placed
          : !vs_bit(&pair->placed, condition->subject) ||
                (condition->object != VS_NO_PART && !vs_bit(&pair->placed, condition->object));
  return open || vs_condition_holds(pair, &pair->current, index);
}

static bool alignment_heeds_demands(const vs_scene_pair *pair) {
  return pair->goal == VS_ALIGN_ALLOWED || pair->goal == VS_ALIGN_POSSIBLE;
}

static bool alignment_may_meet_demands(vs_scene_pair *pair, bool all_placed) {
  for (size_t d = 0; d < pair->description->demand_count; d++) {
    const vs_scene_demand *demand = &pair->description->demands[d];
    size_t failed = 0;
    while (failed < demand->count &&
           !alignment_may_hold(pair, demand->conditions[failed], all_placed))
      failed++;
    if (failed == demand->count) return false;
  }
  return true;
}

static void alignment_finish(vs_scene_pair *pair, int64_t cost) {
  for (size_t i = 0; i < pair->description->condition_count; i++)
    if (alignment_needs_all_parts(&pair->description->conditions[i]) &&
        !alignment_may_hold(pair, i, true))
      cost += pair->compared[i].cost;
  if (cost >= pair->best_cost) return;
  pair->best_cost = cost;
  memcpy(pair->best.image, pair->current.image, sizeof pair->best.image);
  pair->best.found = true;
}

/* What a part can still be given: parts of the scene, and perhaps none. */
typedef struct {
  uint8_t choices[VS_MAX_PARTS + 1]; /* columns of `costs` */
  size_t count;
} alignment_choices;

static alignment_choices alignment_choices_left(const vs_scene_pair *pair, size_t unplaced) {
  alignment_choices left = {.count = 0};
  size_t available = 0;
  for (size_t i = 0; i < pair->parts; i++) {
    available += !vs_bit(&pair->taken, i);
    if (!vs_bit(&pair->taken, i) && !(pair->twins[i] & ~pair->taken))
      left.choices[left.count++] = (uint8_t)i;
  }
  if (available < unplaced) left.choices[left.count++] = (uint8_t)pair->parts;
  return left;
}

/* Picks the part with the fewest cheapest choices for its pull, and sums the least costs of the
** others. */
static unsigned alignment_next_part(vs_scene_pair *pair, const alignment_choices *left,
                                    int64_t *others) {
  unsigned next = 0;
  size_t fewest = 0;
  int64_t total = 0, own = 0;
  for (unsigned part = 0; part < pair->description->part_count; part++) {
    if (vs_bit(&pair->placed, part)) continue;
    const int64_t *costs = pair->costs + part * (pair->parts + 1);
    int64_t least = INT64_MAX;
    size_t ties = 0;
    for (size_t i = 0; i < left->count; i++) least = VS_MIN(least, costs[left->choices[i]]);
    for (size_t i = 0; i < left->count; i++) ties += costs[left->choices[i]] == least;
    total += least;
    pair->work += 10 + 2 * left->count;
    if (fewest && (uint64_t)ties * pair->pull[next] >= (uint64_t)fewest * pair->pull[part])
      continue;
    next = part;
    fewest = ties;
    own = least;
  }
  *others = total - own;
  return next;
}

/* Removes and returns the cheapest choice. */
static unsigned alignment_take_cheapest(alignment_choices *left, const int64_t *costs) {
  size_t cheapest = 0;
  for (size_t i = 1; i < left->count; i++)
    if (costs[left->choices[i]] < costs[left->choices[cheapest]]) cheapest = i;
  unsigned choice = left->choices[cheapest];
  left->choices[cheapest] = left->choices[--left->count];
  return choice;
}

static void alignment_search(vs_scene_pair *pair, size_t unplaced, int64_t cost) {
  uint64_t work_before = pair->work, taken = pair->taken;
  if (alignment_heeds_demands(pair) && !alignment_may_meet_demands(pair, !unplaced)) {
    vs_work(pair->context, pair->work - work_before);
    return;
  }
  if (!unplaced) {
    alignment_finish(pair, cost);
    return;
  }
  int64_t others;
  alignment_choices left = alignment_choices_left(pair, unplaced);
  unsigned part = alignment_next_part(pair, &left, &others);
  const int64_t *costs = pair->costs + part * (pair->parts + 1);
  vs_work(pair->context, pair->work - work_before);
  vs_set_bit(&pair->placed, part);
  while (left.count && vs_work(pair->context, 50 + 4 * pair->description->condition_count)) {
    unsigned choice = alignment_take_cheapest(&left, costs);
    if (cost + costs[choice] + others >= pair->best_cost) break;
    pair->work += 50;
    pair->best.complete = pair->work < ALIGNMENT_BUDGET;
    if (!pair->best.complete) break;
    pair->current.image[part] = (uint8_t)(choice < pair->parts ? choice : VS_NO_PART);
    if (choice < pair->parts) vs_set_bit(&pair->taken, choice);
    alignment_propagate(pair, part, 1);
    alignment_search(pair, unplaced - 1, cost + costs[choice]);
    alignment_propagate(pair, part, -1);
    pair->taken = taken;
  }
  vs_clear_bit(&pair->placed, part);
}

/* Sets what each condition costs, and charges those that concern one part. */
static void alignment_price(vs_scene_pair *pair) {
  const vs_description *description = pair->description;
  bool extending = pair->goal == VS_ALIGN_TO_EXTEND;
  for (size_t i = 0; i < description->condition_count; i++) {
    const vs_scene_condition *condition = &description->conditions[i];
    bool counts = condition->role != VS_SUSPECT_LINK && pair->goal != VS_ALIGN_POSSIBLE;
    pair->compared[i].cost = !extending ? counts : condition->column ? COST_VALUE : COST_RELATION;
    if (counts && pair->goal == VS_ALIGN_NEAREST)
      pair->compared[i].cost = COST_FAILURE + (condition->role == VS_PRESENT);
  }
  for (size_t d = 0; d < description->demand_count && alignment_heeds_demands(pair); d++)
    if (description->demands[d].count == 1)
      pair->compared[description->demands[d].conditions[0]].cost = ALIGNMENT_BARRED;
  memset(pair->costs, 0, description->part_count * (pair->parts + 1) * sizeof *pair->costs);
  for (size_t i = 0; i < description->condition_count; i++) {
    const vs_scene_condition *condition = &description->conditions[i];
    const compared_condition *compared = &pair->compared[i];
    if (alignment_needs_all_parts(condition) ||
        (condition->object != VS_NO_PART && condition->object != condition->subject))
      continue;
    int64_t near = extending ? COST_NEAR_VALUE : compared->cost;
    alignment_charge(pair, condition->subject, condition, compared->subjects, near);
    if (extending)
      alignment_charge(pair, condition->subject, condition, compared->subjects | compared->near,
                       compared->cost - near);
  }
}

static bool alignment_is_costly_relation(const vs_scene_pair *pair, size_t index) {
  const vs_scene_condition *link = &pair->description->conditions[index];
  return link->subject < VS_NO_PART && link->object < VS_NO_PART && link->subject != link->object &&
         pair->compared[index].cost;
}

static void alignment_add_pull(vs_scene_pair *pair, size_t index, uint32_t pull) {
  const vs_scene_condition *link = &pair->description->conditions[index];
  if (link->subject < VS_NO_PART) pair->pull[link->subject] += pull;
  if (link->object < VS_NO_PART) pair->pull[link->object] += pull;
}

/* Lists each part's relations, and sets its pull. A part that nothing ties to others goes last, so
** that its choices are not gone through again for a failure that they have no share in. */
static void alignment_plan(vs_scene_pair *pair) {
  const vs_description *description = pair->description;
  const vs_scene_condition *links = description->conditions;
  uint32_t *starts = memset(pair->starts, 0, (description->part_count + 2) * sizeof *starts);
  for (size_t part = 0; part < description->part_count; part++) pair->pull[part] = 1;
  /* Counts sit two places up, so that placing the relations leaves each start where it belongs. */
  for (size_t i = 0; i < description->condition_count; i++) {
    if (!alignment_is_costly_relation(pair, i)) continue;
    starts[links[i].subject + 2]++;
    starts[links[i].object + 2]++;
    alignment_add_pull(pair, i, links[i].role == VS_PRESENT ? PULL_PRESENT : PULL_ABSENT);
  }
  for (size_t part = 0; part < description->part_count; part++)
    starts[part + 2] += starts[part + 1];
  for (size_t i = 0; i < description->condition_count; i++) {
    if (!alignment_is_costly_relation(pair, i)) continue;
    pair->relations[starts[links[i].subject + 1]++] = (uint16_t)i;
    pair->relations[starts[links[i].object + 1]++] = (uint16_t)i;
  }
  for (size_t d = 0; d < description->demand_count && alignment_heeds_demands(pair); d++) {
    vs_scene_demand demand = description->demands[d];
    for (size_t i = 0; i < demand.count; i++)
      alignment_add_pull(pair, demand.conditions[i], PULL_DEMAND / demand.count / demand.count);
    vs_work(pair->context, 5 * demand.count);
  }
}

vs_alignment vs_align(vs_scene_pair *pair, vs_alignment_goal goal) {
  if (!pair) return (vs_alignment){0};
  pair->goal = goal;
  pair->work = 0;
  pair->best = (vs_alignment){.complete = true};
  pair->best_cost = goal == VS_ALIGN_WHOLE ? 1 : ALIGNMENT_BARRED;
  alignment_price(pair);
  alignment_plan(pair);
  alignment_search(pair, pair->description->part_count, 0);
  pair->best.work = pair->work;
  return vs_ok(pair->context) ? pair->best : (vs_alignment){0};
}
