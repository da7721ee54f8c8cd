/* From examples to a concept: sets the search up as the declaration asks, and writes down what it
** found. */
#include "families/rules/learn.h"

#include "families/rules/path.h"

double vs_option_or(const vs_schema *schema, vs_option_name name, double otherwise) {
  const vs_option *option = &schema->declaration.options[name];
  return option->given ? option->number : otherwise;
}

vs_search *vs_search_as_declared(vs_dataset *dataset) {
  const vs_schema *schema = dataset->schema;
  vs_search *search =
      vs_search_new(dataset, (size_t)vs_option_or(schema, VS_OPTION_MAX_RULES, VS_MAX_RULES),
                    (size_t)vs_option_or(schema, VS_OPTION_MAX_CONDITIONS, VS_MAX_RULE_CONDITIONS),
                    VS_SEARCH_BUDGET);
  if (!search) return NULL;
  search->min_rows = vs_option_or(schema, VS_OPTION_MIN_ROWS, 0);
  const vs_weighting *weighting = &dataset->sample.of_examples;
  dataset->least_weight =
      (uint32_t)VS_MIN(search->min_rows * weighting->row_weight / weighting->spacing, UINT32_MAX);
  return search;
}

/* Whoever asks about yes wants rules for yes, unless it is the usual answer. */
static vs_rule_choice learn_choice(const vs_dataset *dataset, bool within_shared) {
  const vs_option *options = dataset->schema->declaration.options;
  const uint32_t *weight = dataset->sample.weight;
  vs_given side = options[VS_OPTION_RULES_FOR].given;
  if (within_shared || (!side && weight[true] <= weight[false])) side = VS_GIVEN_YES;
  vs_rule_choice choice = {{side != VS_GIVEN_YES, side != VS_GIVEN_NO},
                           vs_option_or(dataset->schema, VS_OPTION_POSITIVE_WEIGHT, 0)};
  if (options[VS_OPTION_POSITIVE_WEIGHT].given == VS_GIVEN_BALANCED)
    choice.positive_weight =
        weight[false] && weight[true] ? (double)weight[false] / weight[true] : 1;
  return choice;
}

/* Puts the search's rules in order of importance: each covers the most of its class that those
** before it leave. */
static bool learn_order_rules(vs_search *search) {
  vs_dataset *dataset = search->dataset;
  vs_rule_set *set = &search->set;
  uint64_t *left = vs_copy(dataset->pool, dataset->all, dataset->words * sizeof *left);
  for (size_t place = 0; left && place + 1 < set->count && vs_ok(dataset->pool->context); place++) {
    size_t best = place;
    vs_counts most = {0};
    for (size_t r = place; r < set->count; r++) {
      vs_counts own = vs_dataset_weigh(dataset, search->rows[r], left, set->predicts);
      if (own.right > most.right || (own.right == most.right && own.wrong < most.wrong))
        most = own, best = r;
    }
    vs_conjunction rule = set->rules[best];
    uint64_t *rows = search->rows[best];
    set->rules[best] = set->rules[place], search->rows[best] = search->rows[place];
    set->rules[place] = rule, search->rows[place] = rows;
    vs_bits_and_not(left, left, rows, dataset->words);
  }
  return vs_ok(dataset->pool->context);
}

static bool learn_write_rules(vs_search *search, const vs_predicate *shared,
                              vs_rules_concept *learnt) {
  vs_dataset *dataset = search->dataset;
  const double scale = dataset->sample.of_examples.scale;
  learnt->rule_count = search->set.count;
  learnt->rules = VS_NEW(dataset->pool, vs_rule, learnt->rule_count);
  learnt->unique_positives = VS_NEW(dataset->pool, double, learnt->rule_count);
  for (size_t r = 0; r < learnt->rule_count && vs_ok(dataset->pool->context); r++) {
    const uint64_t *rows = search->rows[r];
    vs_counts counts = vs_dataset_weigh(dataset, rows, rows, true);
    learnt->rules[r] = (vs_rule){
        vs_conjunction_tests_within(dataset, &search->set.rules[r], shared, !learnt->predicts),
        learnt->predicts, counts.right * scale, counts.wrong * scale};
    learnt->unique_positives[r] =
        (counts.right - vs_dataset_weigh(dataset, rows, search->twice, true).right) * scale;
  }
  return vs_ok(dataset->pool->context);
}

/* The support for a feature's best condition, on all rows and for either class. */
static double learn_feature_support(vs_grower *grower, const vs_binned_feature *feature) {
  vs_dataset *dataset = grower->dataset;
  bool rarer = dataset->sample.weight[true] <= dataset->sample.weight[false];
  double support = -INFINITY;
  for (int turn = 0; turn < 2 && support <= VS_SIGNAL_NATS; turn++) {
    bool sought = turn ? !rarer : rarer;
    vs_histogram histogram = vs_histogram_of(grower->cache, dataset->all, sought);
    vs_condition best;
    double gain = 0;
    if (vs_best_split_on(dataset, feature, &histogram, NULL, &gain, &best))
      support = fmax(support, vs_grower_support(grower, &best, dataset->all, sought));
  }
  return support;
}

bool vs_note_findings(vs_search *search, uint8_t *findings, double *supports) {
  vs_dataset *dataset = search->dataset;
  const double needed = vs_search_signal_nats(search);
  for (size_t f = 0; f < dataset->feature_count; f++) {
    size_t column = dataset->features[f].column;
    const vs_derivation *derivation = dataset->schema->columns[column].derivation;
    bool of_one_input = !derivation || vs_operation_arity(derivation->operation) == 1;
    if (derivation) column = derivation->inputs[0];
    if (!supports && (!of_one_input || findings[column])) continue;
    double support = learn_feature_support(&search->grower, &dataset->features[f]);
    if (supports) supports[f] = support;
    if (of_one_input && support > needed) findings[column] = VS_COLUMN_RELATED;
  }
  for (size_t c = 0; c < vs_input_count(dataset->schema); c++)
    if (dataset->needs_long_list[c]) findings[c] = VS_COLUMN_LONG_LIST;
  return vs_ok(dataset->pool->context);
}

static bool learn_write(vs_search *search, const vs_predicate *shared, uint32_t outside,
                        vs_rules_concept *learnt) {
  double *supports = VS_NEW(search->dataset->pool, double, search->dataset->feature_count);
  learnt->findings = VS_NEW(search->dataset->pool, uint8_t, vs_input_count(learnt->schema));
  if (!learn_order_rules(search) || !learn_write_rules(search, shared, learnt) ||
      !vs_note_findings(search, learnt->findings, supports))
    return false;
  const uint8_t *group_of_bit = vs_rules_group_rows(search, outside, learnt);
  return group_of_bit && vs_rules_fit_scorecard(search, supports, group_of_bit, learnt);
}

/* A handful of rows are taken on trust, but related tables have features enough to fit any handful.
** So there the rules need a signal, or else must fit every row and be so short that there are fewer
** like them than ways to shuffle the labels. */
static bool learn_is_accident(vs_search *search) {
  vs_dataset *dataset = search->dataset;
  if (!search->on_trust || !dataset->schema->declaration.passed_count || !search->set.count ||
      vs_search_has_signal(search))
    return false;
  double length =
      (double)vs_rule_set_conditions(&search->set) * vs_ln(2 * (double)dataset->feature_count);
  return vs_search_mistakes(search) > 0 ||
         length >
             vs_dataset_significance(dataset, search->once, dataset->all, search->set.predicts);
}

bool vs_rules_learn(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                    vs_rules_concept *learnt) {
  vs_weighting weighting;
  vs_sample sample;
  if (!vs_weigh_examples(pool, schema, examples, examples->positive, &weighting) ||
      !vs_sample_of_labels(pool, &weighting, examples->positive, &sample))
    return false;
  *learnt = (vs_rules_concept){
      .schema = schema,
      .confidence = vs_option_or(schema, VS_OPTION_CONFIDENCE, VS_DEFAULT_CONFIDENCE),
      .has_copies = weighting.has_copies,
      .sampling = vs_sampling_of(examples),
      .observations = vs_sample_size(&sample) / weighting.oversize};
  const uint32_t negatives = sample.weight[false];
  vs_predicate shared = {.op = VS_AND};
  bool within_shared = schema->declaration.options[VS_OPTION_RULES_FOR].given != VS_GIVEN_NO &&
                       vs_keep_to_shared(pool, schema, &sample, &shared);
  vs_dataset dataset;
  vs_search *search = vs_ok(pool->context) && vs_dataset_build(pool, schema, &sample, &dataset)
                          ? vs_search_as_declared(&dataset)
                          : NULL;
  if (!search) return false;
  vs_rule_choice choice = learn_choice(&dataset, within_shared);
  vs_choose_rules(search, &choice);
  if (learn_is_accident(search))
    vs_search_load(search, &(vs_rule_set){.predicts = sample.weight[true] <= sample.weight[false]});
  /* Where every row would be yes, S is the rule. */
  if (within_shared && !search->set.predicts)
    vs_search_load(search, &(vs_rule_set){true, 1, 1, &(vs_conjunction){0}});
  learnt->predicts = search->set.predicts;
  learnt->within_shared = within_shared && search->set.count;
  learnt->cut_short = !vs_search_has_budget(search);
  learnt->positive_weight = choice.positive_weight;
  dataset.least_weight = 0;
  return learn_write(search, &shared, negatives - sample.weight[false], learnt);
}
