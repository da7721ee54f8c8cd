#include "families/scene/description.h"

#include "language/codec.h"

vs_scene_condition vs_condition_of(const vs_scene_language *language, const vs_scene_link *link) {
  return (vs_scene_condition){link->relation, vs_scene_attribute(language, &link->relation),
                              &link->value,   1,
                              link->subject,  link->object,
                              VS_PRESENT};
}

bool vs_condition_accepts(const vs_scene_condition *condition, const vs_value *value) {
  size_t at = vs_values_below(condition->values, condition->value_count, value);
  if (at < condition->value_count && vs_value_equal(&condition->values[at], value)) return true;
  const uint32_t *last = condition->column ? condition->column->last : NULL;
  while (last && at--)
    if (value->number <= last[(size_t)condition->values[at].number]) return true;
  return false;
}

bool vs_same_condition(const vs_scene_condition *a, const vs_scene_condition *b) {
  bool same = a->subject == b->subject && a->object == b->object &&
              a->value_count == b->value_count && vs_value_equal(&a->relation, &b->relation);
  for (size_t i = 0; same && i < a->value_count; i++)
    same = vs_value_equal(&a->values[i], &b->values[i]);
  return same;
}

bool vs_add_condition(vs_description *description, const vs_scene_condition *condition) {
  if (!VS_RESERVE(description->pool, description->conditions, description->condition_capacity,
                  description->condition_count + 1))
    return false;
  description->conditions[description->condition_count++] = *condition;
  return true;
}

static bool demand_implies(vs_scene_demand a, vs_scene_demand b) {
  size_t found = 0;
  for (size_t i = 0; i < b.count && found < a.count; i++)
    found += b.conditions[i] == a.conditions[found];
  return found == a.count;
}

bool vs_add_demand(vs_description *description, vs_scene_demand demand) {
  vs_pool *pool = description->pool;
  vs_scene_demand *old = description->demands;
  for (size_t i = 0; i < description->demand_count; i++)
    if (!vs_work(pool->context, old[i].count + demand.count) || demand_implies(old[i], demand))
      return false;
  size_t kept = 0;
  for (size_t i = 0; i < description->demand_count; i++)
    if (!demand_implies(demand, old[i])) old[kept++] = old[i];
  demand.conditions = vs_copy(pool, demand.conditions, demand.count * sizeof(uint16_t));
  if (!demand.conditions ||
      !VS_RESERVE(pool, description->demands, description->demand_capacity, kept + 1))
    return false;
  description->demands[kept] = demand;
  description->demand_count = kept + 1;
  return true;
}

void vs_put_scene_description(vs_buffer *buffer, const vs_description *description) {
  vs_put_varint(buffer, description->part_count);
  vs_put_varint(buffer, description->condition_count);
  for (size_t i = 0; i < description->condition_count; i++) {
    const vs_scene_condition *condition = &description->conditions[i];
    vs_put_varint(buffer, condition->role);
    vs_put_varint(buffer, condition->subject);
    vs_put_varint(buffer, condition->object);
    vs_put_value(buffer, &condition->relation);
    vs_put_values(buffer, condition->values, condition->value_count);
  }
  vs_put_varint(buffer, description->demand_count);
  for (size_t i = 0; i < description->demand_count; i++) {
    const vs_scene_demand *demand = &description->demands[i];
    vs_put_varint(buffer, demand->count);
    for (size_t j = 0; j < demand->count; j++) vs_put_varint(buffer, demand->conditions[j]);
  }
}

static bool description_has_end(const vs_description *description, vs_condition_role role,
                                unsigned end) {
  return end < description->part_count || (end == VS_OTHER_PART && role != VS_PRESENT);
}

static void description_get_condition(vs_reader *reader, const vs_scene_language *language,
                                      vs_description *description) {
  vs_scene_condition condition = {.role =
                                      (vs_condition_role)vs_get_varint(reader, VS_SUSPECT_LINK)};
  condition.subject = (uint8_t)vs_get_varint(reader, VS_OTHER_PART);
  condition.object = (uint8_t)vs_get_varint(reader, VS_OTHER_PART);
  condition.relation = vs_get_value(reader);
  condition.column = vs_scene_attribute(language, &condition.relation);
  condition.values = vs_get_sorted_values(reader, description->pool, &condition.value_count);
  bool sound = condition.value_count &&
               description_has_end(description, condition.role, condition.subject) &&
               (condition.object == VS_NO_PART ||
                description_has_end(description, condition.role, condition.object));
  size_t cost = 10 + 5 * language->declaration->entry_count;
  for (size_t i = 0; sound && i < condition.value_count && vs_work(reader->context, cost); i++)
    sound = vs_scene_admits(language, &condition.relation, condition.object, &condition.values[i]);
  if (vs_require(reader, sound)) vs_add_condition(description, &condition);
}

static vs_scene_demand description_get_demand(vs_reader *reader,
                                              const vs_description *description) {
  size_t count = (size_t)vs_get_varint(reader, description->condition_count);
  uint16_t *conditions = VS_NEW(description->pool, uint16_t, count);
  vs_require(reader, count);
  for (size_t i = 0; conditions && i < count && vs_work(reader->context, 5); i++) {
    conditions[i] = (uint16_t)vs_get_varint(reader, description->condition_count - 1);
    vs_require(reader, !i || conditions[i - 1] < conditions[i]);
  }
  return (vs_scene_demand){conditions, count};
}

bool vs_get_scene_description(vs_reader *reader, const vs_scene_language *language,
                              vs_description *description) {
  description->part_count = (size_t)vs_get_varint(reader, VS_MAX_PARTS);
  size_t count = (size_t)vs_get_varint(reader, VS_MAX_CONDITIONS);
  for (size_t i = 0; i < count && vs_ok(reader->context); i++)
    description_get_condition(reader, language, description);
  count = (size_t)vs_get_varint(reader, VS_MAX_DEMANDS);
  description->demands = VS_NEW(description->pool, vs_scene_demand, count);
  while (description->demands && description->demand_count < count && vs_ok(reader->context))
    description->demands[description->demand_count++] = description_get_demand(reader, description);
  return vs_ok(reader->context);
}
