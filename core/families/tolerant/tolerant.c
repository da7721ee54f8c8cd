/* The tolerant family's table. A space that has no room for a mistake is an exact one, and is
** passed on to that family. */
#include "families/questions.h"
#include "families/tolerant/concept.h"

static void *tolerant_begin(vs_pool *pool, vs_schema *schema) {
  vs_row_builder *builder = VS_NEW(pool, vs_row_builder, 1);
  return builder && vs_row_builder_begin(pool, schema, builder) ? builder : NULL;
}

static void tolerant_add(void *learner, const vs_example *example) {
  vs_row_builder_add(learner, example);
}

static void tolerant_absorb(void *learner, void *learnt) {
  vs_row_builder_absorb(learner, &((vs_tolerant *)learnt)->distinct);
}

static uint64_t tolerant_least_size(void *learner) {
  return vs_row_builder_least_size(learner);
}

static vs_status tolerant_status(void *learnt) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.predictor.status(model->exact) : vs_tolerant_status(model);
}

static vs_verdict tolerant_covers(void *learnt, const vs_instance *instance) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.predictor.covers(model->exact, instance)
                      : vs_tolerant_covers(model, instance->values);
}

static double tolerant_vote(void *learnt, const vs_instance *instance) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.predictor.vote(model->exact, instance)
                      : vs_tolerant_vote(model, instance->values);
}

/* The join of all the positives, mistaken or not. */
static vs_predicate tolerant_shared(const vs_tolerant *model, vs_pool *pool) {
  const vs_distinct_rows *distinct = &model->distinct;
  vs_level *levels = vs_new_levels(pool, model->lattice, 1);
  for (size_t c = 0; c < model->lattice->width && vs_work(pool->context, 3 * distinct->count); c++)
    for (size_t row = 0; row < distinct->count; row++)
      if (model->weights[1][row])
        vs_axis_admit(&model->lattice->axes[c], levels,
                      (vs_place){VS_AT_CODE, vs_distinct_column(distinct, c)[row]});
  if (!vs_ok(pool->context)) return (vs_predicate){.op = VS_OR};
  return vs_levels_predicate(pool, model->lattice, levels, VS_NARROWEST);
}

static vs_predicate tolerant_predicate(void *learnt, vs_pool *pool, vs_form form) {
  vs_tolerant *model = learnt;
  if (model->exact) return vs_exact_family.predictor.predicate(model->exact, pool, form);
  switch (form) {
  case VS_FORM_RULE: return model->rule;
  case VS_FORM_YES: return vs_levels_predicate(pool, model->lattice, model->core, VS_SURELY);
  case VS_FORM_NO: return vs_tolerant_excluded(model, pool);
  default: return tolerant_shared(model, pool);
  }
}

static vs_predicate tolerant_named(void *learnt, vs_pool *pool) {
  const vs_code_lattice *lattice = ((vs_tolerant *)learnt)->lattice;
  vs_predicate named = vs_node(pool, VS_AND, lattice->width);
  for (uint32_t c = 0; c < lattice->width; c++)
    if (lattice->axes[c].shape == VS_SHAPE_POINT)
      vs_append(&named, vs_leaf((vs_test){.feature = c,
                                          .values = lattice->axes[c].values,
                                          .count = lattice->axes[c].count}));
  return named;
}

static vs_rule *tolerant_rules(void *learnt, vs_pool *pool, size_t *count) {
  vs_tolerant *model = learnt;
  vs_rule *rule = VS_NEW(pool, vs_rule, 1);
  if (!rule) return NULL;
  *rule = (vs_rule){tolerant_predicate(model, pool, VS_FORM_RULE), true,
                    vs_weight_number(model->exact ? model->totals[1] : model->ruled[1]),
                    vs_weight_number(model->ruled[0])};
  *count = rule->condition.op == VS_AND;
  return rule;
}

static vs_summary tolerant_summary(void *learnt) {
  const vs_tolerant *model = learnt;
  return (vs_summary){{vs_weight_number(model->totals[0]), vs_weight_number(model->totals[1])}};
}

static vs_size tolerant_size(void *learnt) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.space->size(model->exact) : vs_tolerant_size(model);
}

static vs_listing *tolerant_boundary(void *learnt, vs_pool *pool) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.space->boundary(model->exact, pool)
                      : vs_tolerant_boundary(model, pool);
}

static vs_listing *tolerant_hypotheses(void *learnt, vs_pool *pool) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.space->hypotheses(model->exact, pool)
                      : vs_tolerant_hypotheses(model, pool);
}

static vs_question *tolerant_ask(void *learnt, vs_pool *pool, size_t *count) {
  vs_tolerant *model = learnt;
  return model->exact ? vs_exact_family.space->ask(model->exact, pool, count)
                      : vs_tolerant_ask(model, pool, count);
}

static const uint64_t *tolerant_positive_texts(void *learnt, vs_pool *pool) {
  const vs_tolerant *model = learnt;
  const vs_distinct_rows *distinct = &model->distinct;
  uint64_t *bits = VS_NEW(pool, uint64_t, model->lattice->width);
  for (size_t c = 0; c < model->lattice->width && vs_work(pool->context, 5 * distinct->count); c++)
    for (size_t row = 0; row < distinct->count; row++) {
      vs_value value = vs_distinct_value(distinct, row, c);
      if (model->weights[1][row] && vs_has_bytes(&value)) bits[c] |= vs_text_bit(&value);
    }
  return bits;
}

static const vs_space_interface tolerant_space_interface = {
    .size = tolerant_size,
    .boundary = tolerant_boundary,
    .hypotheses = tolerant_hypotheses,
    .ask = tolerant_ask,
    .positive_texts = tolerant_positive_texts,
};

const vs_family vs_tolerant_family = {
    .name = "tolerant",
    .tag = 3,
    .structure = VS_ROW,
    .learner = {.begin = tolerant_begin,
                .add = tolerant_add,
                .absorb = tolerant_absorb,
                .least_size = tolerant_least_size,
                .collapsed = vs_tolerant_collapsed,
                .encode = vs_tolerant_encode},
    .predictor = {.decode = vs_tolerant_decode,
                  .collapse = vs_tolerant_collapse,
                  .status = tolerant_status,
                  .covers = tolerant_covers,
                  .vote = tolerant_vote,
                  .explain = vs_tolerant_explain,
                  .predicate = tolerant_predicate,
                  .named = tolerant_named,
                  .rules = tolerant_rules,
                  .summary = tolerant_summary,
                  .facts = vs_tolerant_facts,
                  .remarks = vs_tolerant_remarks},
    .space = &tolerant_space_interface,
};
