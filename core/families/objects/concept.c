#include "families/objects/concept.h"

/* The member of G with the fewest conditions or, where no negative example has shaped G, the
** member of S with the most. */
static vs_bag objects_best_rule(const vs_objects_concept *model) {
  size_t width = model->vocabulary.width, best = 0, best_score = 0;
  bool general = model->vocabulary.schema->negatives > 0;
  const vs_bags *boundary = general ? &model->stored.general : &model->stored.specific;
  for (size_t b = 0; b < boundary->count; b++) {
    vs_bag member = vs_bags_at(boundary, width, b);
    size_t conditions = vs_bag_conditions(member, width);
    size_t score = general ? member.count * width - conditions : conditions;
    if (score <= best_score) continue;
    best = b;
    best_score = score;
  }
  return vs_bags_at(boundary, width, best);
}

static void objects_flag_tested(const vs_candidate_list *list, bool *tested) {
  size_t width = list->vocabulary->width;
  for (size_t i = 0; i < list->description_count * width; i++)
    tested[i % width] |= list->descriptions[i] != VS_WILDCARD;
}

void *vs_objects_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested) {
  vs_objects_concept *model = VS_NEW(pool, vs_objects_concept, 1);
  if (!model || !vs_bag_vocabulary_begin(pool, schema, &model->vocabulary) ||
      !vs_get_stored_objects(reader, pool, &model->vocabulary, &model->stored))
    return NULL;
  model->pool = model->instance.pool = pool;
  model->tested = tested;
  model->specific = model->general = model->space = vs_no_candidates(pool, &model->vocabulary);
  if (model->stored.stage == VS_NO_POSITIVE) {
    memset(tested, true, schema->width);
    vs_unrefuted_begin(pool, &model->vocabulary, &model->stored.negatives, &model->unrefuted);
  } else if (model->stored.stage == VS_BOUNDED &&
             vs_candidates_from(&model->specific, &model->stored.specific) &&
             vs_candidates_from(&model->general, &model->stored.general)) {
    model->best = objects_best_rule(model);
    objects_flag_tested(&model->specific, tested);
  }
  return vs_ok(pool->context) ? model : NULL;
}

vs_bag vs_objects_read(vs_objects_concept *model, const vs_instance *instance) {
  const vs_bag_vocabulary *vocabulary = &model->vocabulary;
  size_t width = vocabulary->width;
  size_t objects = vs_count_objects(model->pool->context, vocabulary, instance);
  model->instance.count = 0;
  vs_bag_term *terms = objects ? vs_bags_append(&model->instance, width, objects) : NULL;
  if (!terms) return (vs_bag){0};
  for (size_t c = 0; c < width; c++)
    for (size_t i = c; i < instance->count; i += width)
      terms[i] = model->tested[c] ? vs_term_of(vocabulary, c, &instance->values[i]) : VS_WILDCARD;
  return (vs_bag){terms, objects};
}

vs_candidate_list *vs_objects_space(vs_objects_concept *model) {
  bool listed =
      model->space.count || vs_list_between(&model->space, &model->specific, &model->general);
  return listed ? &model->space : NULL;
}

vs_verdict vs_objects_verdict(vs_objects_concept *model, vs_bag bag) {
  if (bag.count < model->vocabulary.wanted) return VS_NO;
  if (model->stored.stage == VS_NO_POSITIVE)
    return vs_unrefuted_excludes(&model->unrefuted, bag) ? VS_NO : VS_UNDECIDED;
  if (!vs_candidates_covering(&model->general, bag, 1, NULL)) return VS_NO;
  size_t covering = vs_candidates_covering(&model->specific, bag, SIZE_MAX, NULL);
  return covering == model->specific.count ? VS_YES : VS_UNDECIDED;
}

double vs_objects_vote(vs_objects_concept *model, vs_bag bag) {
  vs_verdict verdict = vs_objects_verdict(model, bag);
  if (verdict != VS_UNDECIDED) return verdict == VS_YES;
  if (model->stored.stage == VS_NO_POSITIVE) return vs_unrefuted_vote(&model->unrefuted, bag);
  vs_candidate_list *space = vs_objects_space(model);
  if (!space) return 0;
  return (double)vs_candidates_covering(space, bag, SIZE_MAX, NULL) / (double)space->count;
}
