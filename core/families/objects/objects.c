/* The objects family: a concept is a multiset of Q descriptions, and covers an instance if each
** can have an object of its own. This file puts a decoded model into reasons and listings. */
#include "families/listing.h"
#include "families/measure.h"
#include "families/objects/concept.h"
#include "families/objects/pairing.h"

static bool objects_collapse(void *learnt, vs_statement *cause) {
  switch (((vs_objects_concept *)learnt)->stored.stage) {
  case VS_EMPTIED: vs_clause(cause, "negative_shares_all", NULL); return true;
  case VS_SHORT_POSITIVE: vs_clause(cause, "short_positive", NULL); return true;
  default: return false;
  }
}

static vs_verdict objects_covers(void *learnt, const vs_instance *instance) {
  return vs_objects_verdict(learnt, vs_objects_read(learnt, instance));
}

static double objects_vote(void *learnt, const vs_instance *instance) {
  return vs_objects_vote(learnt, vs_objects_read(learnt, instance));
}

static size_t objects_paired(const vs_objects_concept *model, vs_bag hypothesis, vs_bag bag) {
  return vs_paired_count(model->pool->context, &model->vocabulary, hypothesis, bag);
}

static bool objects_predict(void *learnt, const vs_instance *instance) {
  vs_objects_concept *model = learnt;
  vs_bag bag = vs_objects_read(model, instance);
  return model->best.count && objects_paired(model, model->best, bag) == model->best.count;
}

static void objects_state(vs_statement *reason, const char *code, const vs_objects_concept *model,
                          vs_bag hypothesis) {
  vs_predicate predicate = vs_bag_predicate(reason->pool, &model->vocabulary, hypothesis);
  vs_clause(reason, code, &predicate);
}

/* States which description of a hypothesis finds no object in a bag, and which have taken them. */
static void objects_state_lack(vs_statement *reason, const vs_objects_concept *model,
                               vs_bag hypothesis, vs_bag bag) {
  size_t paired = objects_paired(model, hypothesis, bag);
  if (paired == hypothesis.count) return;
  vs_bag lacking = {hypothesis.terms + paired * model->vocabulary.width, 1};
  bool contested = objects_paired(model, lacking, bag);
  vs_predicate predicate = vs_bag_predicate(reason->pool, &model->vocabulary, lacking);
  if (predicate.count) VS_CLAUSE(reason, "lacks_object", predicate.children, contested);
  if (contested)
    objects_state(reason, "besides_objects", model, (vs_bag){hypothesis.terms, paired});
}

/* The first member of a boundary that covers a bag, or that does not. */
static vs_bag objects_witness(const vs_objects_concept *model, const vs_bags *boundary, vs_bag bag,
                              bool covering) {
  vs_bag member = model->best;
  for (size_t i = 0; i < boundary->count && vs_ok(model->pool->context); i++) {
    member = vs_bags_at(boundary, model->vocabulary.width, i);
    if ((objects_paired(model, member, bag) == member.count) == covering) break;
  }
  return member;
}

static void objects_explain(void *learnt, const vs_instance *instance, vs_statement *reason) {
  vs_objects_concept *model = learnt;
  vs_bag bag = vs_objects_read(model, instance);
  vs_verdict verdict = vs_objects_verdict(model, bag);
  VS_CLAUSE(reason, "verdict", NULL, verdict);
  if (bag.count < model->vocabulary.wanted) {
    VS_CLAUSE(reason, "too_few_objects", NULL, (double)bag.count, (double)model->vocabulary.wanted);
  } else if (model->stored.stage == VS_NO_POSITIVE) {
    vs_clause(reason, verdict == VS_NO ? "inside_negative" : "no_positive", NULL);
  } else if (verdict == VS_NO) {
    objects_state_lack(reason, model, model->best, bag);
    if (model->general.count > 1) vs_clause(reason, "no_other_covers", NULL);
  } else {
    const vs_stored_objects *stored = &model->stored;
    const vs_bags *met = verdict == VS_YES ? &stored->specific : &stored->general;
    vs_bag witness = objects_witness(model, met, bag, true);
    bool telling = verdict == VS_YES || vs_bag_conditions(witness, model->vocabulary.width);
    objects_state(reason, telling ? "has_objects" : "not_ruled_out", model, witness);
    if (verdict == VS_UNDECIDED) {
      vs_clause(reason, "unlike_positives", NULL);
      objects_state_lack(reason, model, objects_witness(model, &stored->specific, bag, false), bag);
    }
  }
}

/* The other forms serve exported SQL, which objects do not have, and collapsed models, which keep
** nothing. */
static vs_predicate objects_predicate(void *learnt, vs_pool *pool, vs_form form) {
  const vs_objects_concept *model = learnt;
  if (model->stored.stage != VS_BOUNDED || form != VS_FORM_RULE) return (vs_predicate){.op = VS_OR};
  return vs_bag_predicate(pool, &model->vocabulary, model->best);
}

static vs_rule *objects_rules(void *learnt, vs_pool *pool, size_t *count) {
  const vs_objects_concept *model = learnt;
  vs_rule rule = {objects_predicate(learnt, pool, VS_FORM_RULE), true,
                  (double)model->vocabulary.schema->positives, 0};
  vs_rule *rules = vs_copy(pool, &rule, sizeof rule);
  *count = rules && model->stored.stage == VS_BOUNDED;
  return rules;
}

static vs_size objects_size(void *learnt) {
  vs_objects_concept *model = learnt;
  if (model->stored.stage == VS_NO_POSITIVE) return vs_unrefuted_size(&model->unrefuted);
  const vs_candidate_list *space = vs_objects_space(model);
  return vs_size_of(vs_wide_of(space ? (double)space->count : 0), true);
}

/* Lists one candidate list as S, and then another, if there is one, as G. */
typedef struct {
  vs_listing listing;
  const vs_candidate_list *first, *second;
  size_t position;
} objects_listing;

static bool objects_next(vs_listing *listing, vs_pool *pool, vs_member *member) {
  objects_listing *scan = (objects_listing *)listing;
  bool first = scan->position < scan->first->count;
  const vs_candidate_list *list = first ? scan->first : scan->second;
  size_t index = scan->position++ - (first ? 0 : scan->first->count);
  if (!list || index >= list->count) return false;
  vs_bag_term terms[VS_MAX_WANTED_OBJECTS * VS_MAX_OBJECT_COLUMNS];
  *member = (vs_member){first ? 'S' : 'G', vs_bag_predicate(pool, list->vocabulary,
                                                            vs_candidate_at(list, index, terms))};
  return vs_ok(pool->context);
}

static vs_listing *objects_list(vs_pool *pool, const vs_candidate_list *first,
                                const vs_candidate_list *second) {
  objects_listing scan = {{objects_next}, first, second, 0};
  return first ? vs_copy(pool, &scan, sizeof scan) : NULL;
}

static vs_listing *objects_boundary(void *learnt, vs_pool *pool) {
  vs_objects_concept *model = learnt;
  const vs_schema *schema = model->vocabulary.schema;
  if (!schema->positives && !schema->negatives) {
    vs_predicate wildcards = vs_node(pool, VS_OBJECTS, model->vocabulary.wanted);
    for (size_t i = 0; i < model->vocabulary.wanted; i++)
      vs_append(&wildcards, (vs_predicate){VS_AND});
    return vs_listing_of_one(pool, wildcards, "G");
  }
  return model->stored.stage == VS_NO_POSITIVE
             ? vs_unrefuted_list(&model->unrefuted, pool, true)
             : objects_list(pool, &model->specific, &model->general);
}

static vs_listing *objects_hypotheses(void *learnt, vs_pool *pool) {
  vs_objects_concept *model = learnt;
  return model->stored.stage == VS_NO_POSITIVE ? vs_unrefuted_list(&model->unrefuted, pool, false)
                                               : objects_list(pool, vs_objects_space(model), NULL);
}

static size_t objects_facts(void *learnt, vs_pool *, vs_fact *facts) {
  const vs_objects_concept *model = learnt;
  facts[0] = (vs_fact){.key = "objects", .number = (double)model->vocabulary.wanted};
  if (model->stored.stage != VS_BOUNDED) return 1;
  facts[1] = (vs_fact){.key = "s_members", .number = (double)model->specific.count};
  facts[2] = (vs_fact){.key = "g_members", .number = (double)model->general.count};
  return 3;
}

static void objects_remarks(void *learnt, vs_statement *remarks) {
  const vs_objects_concept *model = learnt;
  VS_CLAUSE(remarks, "object_count", NULL, (double)model->vocabulary.wanted);
}

static const vs_space_interface objects_space_interface = {
    .size = objects_size,
    .boundary = objects_boundary,
    .hypotheses = objects_hypotheses,
    .ask = vs_objects_ask,
};

const vs_family vs_objects_family = {
    .name = "objects",
    .tag = 4,
    .structure = VS_OBJECT_SET,
    .learner = {.begin = vs_objects_begin,
                .add = vs_objects_add,
                .absorb = vs_objects_absorb,
                .encode = vs_objects_encode},
    .predictor = {.decode = vs_objects_decode,
                  .collapse = objects_collapse,
                  .status = vs_objects_status,
                  .covers = objects_covers,
                  .predict = objects_predict,
                  .vote = objects_vote,
                  .explain = objects_explain,
                  .predicate = objects_predicate,
                  .rules = objects_rules,
                  .facts = objects_facts,
                  .remarks = objects_remarks},
    .space = &objects_space_interface,
};
