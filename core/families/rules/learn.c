/* From examples to a concept: runs the search, then puts the rows into groups and judges how far
** each can be trusted. */
#include "base/sort.h"
#include "families/rules/concept.h"
#include "families/rules/path.h"

/* About two seconds. */
#define LEARN_BUDGET 1.5e9
#define LEARN_MOST_PARTS 12
/* Evidence beyond its description that it takes to split a group. */
#define LEARN_PART_NATS 3
/* Mistakes that a unit of cost may have hidden in training: at least, and more for each unit of the
** rules' error rate. */
#define LEARN_OPTIMISM 0.3
#define LEARN_OPTIMISM_PER_ERROR 10
/* No number of rows proves certainty, so above this confidence only the rows themselves count. */
#define LEARN_MOST_PROVABLE 0.99

typedef struct {
  size_t rule;
  vs_conjunction part;
  uint64_t *rows;
  vs_condition split; /* the best */
  double support;     /* for that split; zero if none is worth making */
} learn_group;

typedef struct {
  vs_search *search;
  vs_rules_concept *learnt;
  bool *tested;  /* by column: whether a rule tests it */
  size_t *order; /* of the search's rules */
  learn_group *groups;
  size_t group_count;
} learn_job;

static double learn_option(const vs_schema *schema, vs_option_name name, double otherwise) {
  const vs_option *option = &schema->declaration.options[name];
  return option->given ? option->number : otherwise;
}

/* The more precise first; of two pure rules, the wider. */
static int learn_by_precision(const void *a, const void *b, const void *detail) {
  const double *precisions = detail;
  return VS_ORDER(precisions[*(const size_t *)b], precisions[*(const size_t *)a]);
}

/* Writes the rules in order, and gives each a group of the rows that no earlier one covers. */
static bool learn_list_rules(learn_job *job) {
  vs_search *search = job->search;
  vs_dataset *dataset = search->dataset;
  vs_rules_concept *learnt = job->learnt;
  size_t count = learnt->rule_count = search->set.count;
  double *precisions = VS_NEW(dataset->pool, double, count), unit = dataset->sample.unit;
  uint64_t *left = vs_copy(dataset->pool, dataset->all, dataset->words * sizeof *left);
  learnt->rules = VS_NEW(dataset->pool, vs_rule, count);
  job->order = VS_NEW(dataset->pool, size_t, count);
  job->groups = VS_NEW(dataset->pool, learn_group, count + 1 + LEARN_MOST_PARTS);
  if (!vs_ok(dataset->pool->context)) return false;
  for (size_t r = 0; r < count; r++) {
    vs_counts counts =
        vs_dataset_weigh(dataset, search->rows[r], search->rows[r], learnt->predicts);
    precisions[r] = (counts.right + unit) / (counts.right + counts.wrong + 2 * unit);
    job->order[r] = r;
  }
  if (!vs_sort(dataset->pool->context, job->order, count, sizeof(size_t), learn_by_precision,
               precisions))
    return false;
  for (size_t r = 0; r < count; r++) {
    uint64_t *rows = search->rows[job->order[r]];
    vs_counts counts = vs_dataset_weigh(dataset, rows, rows, true);
    learnt->rules[r] = (vs_rule){vs_conjunction_tests(dataset, &search->set.rules[job->order[r]]),
                                 learnt->predicts, counts.right * dataset->sample.scale,
                                 counts.wrong * dataset->sample.scale};
    vs_predicate_columns(&learnt->rules[r].condition, job->tested);
    vs_bits_and(rows, rows, left, dataset->words);
    vs_bits_and_not(left, left, rows, dataset->words);
    job->groups[r] = (learn_group){.rule = r, .rows = rows};
  }
  job->groups[count] = (learn_group){.rule = count, .rows = left};
  job->group_count = count + 1;
  return vs_ok(dataset->pool->context);
}

/* Finds a group's best split. It keeps to the columns that the rules test, so that a verdict needs
** no other values than a prediction. */
static void learn_find_split(learn_job *job, learn_group *group) {
  vs_grower *grower = &job->search->grower;
  vs_dataset *dataset = grower->dataset;
  vs_counts all = vs_dataset_weigh(dataset, group->rows, group->rows, true);
  bool rarer = all.right < all.wrong;
  double gain = 0;
  group->support = 0;
  if (!all.right || !all.wrong) return;
  vs_histogram histogram = vs_histogram_of(grower->cache, group->rows, rarer);
  for (size_t f = 0; f < dataset->feature_count; f++)
    if (job->tested[dataset->features[f].column])
      vs_best_split_on(dataset, &dataset->features[f], &histogram, NULL, &gain, &group->split);
  if (gain == 0) return;
  vs_condition_rows(dataset, &group->split, grower->trial, grower->spare);
  vs_counts kept = vs_dataset_weigh(dataset, grower->trial, group->rows, rarer);
  double evidence =
      vs_evidence(kept, vs_counts_without(histogram.total, kept)) / dataset->sample.unit;
  group->support =
      VS_MAX(evidence - vs_condition_nats(dataset, &group->split) - LEARN_PART_NATS, 0);
}

/* Splits the groups whose rows differ most in their labels. */
static void learn_split_groups(learn_job *job) {
  vs_dataset *dataset = job->search->dataset;
  learn_group *groups = job->groups;
  for (size_t g = 0; g < job->group_count; g++) learn_find_split(job, &groups[g]);
  for (size_t parts = 0; parts < LEARN_MOST_PARTS; parts++) {
    learn_group *part = groups;
    for (size_t g = 0; g < job->group_count; g++)
      if (groups[g].support > part->support) part = &groups[g];
    uint64_t *rows = part->support > 0 ? vs_dataset_row_set(dataset) : NULL;
    if (!rows) return;
    learn_group *rest = part + 1;
    memmove(rest, part, (size_t)(groups + job->group_count++ - part) * sizeof *part);
    part->part.conditions[part->part.count++] = part->split;
    part->rows = rows;
    vs_condition_rows(dataset, &part->split, rows, job->search->grower.spare);
    vs_bits_and(rows, rows, rest->rows, dataset->words);
    vs_bits_and_not(rest->rows, rest->rows, rows, dataset->words);
    learn_find_split(job, part);
    learn_find_split(job, rest);
  }
}

/* Rules look better on the rows that chose them than on new ones, the more so the longer they are
** and the more noise there is to fit. Returns the mistakes that a group's conditions may hide. */
static double learn_hidden_mistakes(const learn_job *job, const learn_group *group, double size) {
  const vs_rule_set *set = &job->search->set;
  const uint32_t *weight = job->search->dataset->sample.weight;
  vs_counts left = vs_search_uncovered(job->search);
  double cost = vs_conjunction_cost(&group->part), all = 0;
  if (group->rule < set->count) {
    cost += vs_conjunction_cost(&set->rules[job->order[group->rule]]);
  } else {
    for (size_t r = 0; r < set->count; r++) all += vs_conjunction_cost(&set->rules[r]);
    cost += all * size * job->search->dataset->sample.unit / VS_MAX(left.right + left.wrong, 1U);
  }
  double errors = (vs_search_covered(job->search).wrong + left.right) /
                  (double)VS_MAX(weight[0] + weight[1], 1U);
  return cost * (LEARN_OPTIMISM + LEARN_OPTIMISM_PER_ERROR * errors);
}

static vs_rules_group learn_judge(const learn_job *job, const learn_group *found) {
  vs_dataset *dataset = job->search->dataset;
  const vs_sample *sample = &dataset->sample;
  vs_counts counts = vs_dataset_weigh(dataset, found->rows, found->rows, true);
  double size = (counts.right + counts.wrong) / sample->unit;
  double doubt = 0.5 + learn_hidden_mistakes(job, found, size);
  vs_rules_group group = {found->rule, vs_conjunction_tests(dataset, &found->part),
                          counts.right * sample->scale, counts.wrong * sample->scale,
                          (counts.right / sample->unit + doubt) / (size + 2 * doubt)};
  bool yes = vs_group_predicts(job->learnt, &group);
  double confidence = job->learnt->confidence;
  group.sure = size > 0 &&
               (yes ? counts.right : counts.wrong) >= confidence * (counts.right + counts.wrong) &&
               (yes ? group.vote : 1 - group.vote) >= VS_MIN(confidence, LEARN_MOST_PROVABLE);
  return group;
}

/* Whether a rule singles out a value of a feature, which says nothing about the numbers near it. */
static bool learn_takes_as_codes(const vs_rule_set *set, const vs_binned_feature *feature) {
  for (size_t r = 0; feature->point_cost > 0 && r < set->count; r++)
    for (size_t i = 0; i < set->rules[r].count; i++) {
      const vs_condition *condition = &set->rules[r].conditions[i];
      if (condition->feature == feature && condition->relation == VS_AMONG) return true;
    }
  return false;
}

static bool learn_write_groups(const learn_job *job) {
  vs_dataset *dataset = job->search->dataset;
  vs_rules_concept *learnt = job->learnt;
  learnt->group_count = job->group_count;
  learnt->groups = VS_NEW(dataset->pool, vs_rules_group, job->group_count);
  for (size_t g = 0; learnt->groups && g < job->group_count; g++)
    learnt->groups[g] = learn_judge(job, &job->groups[g]);
  learnt->familiar = vs_node(dataset->pool, VS_AND, dataset->feature_count);
  for (size_t f = 0; f < dataset->feature_count; f++) {
    const vs_binned_feature *feature = &dataset->features[f];
    vs_test test;
    if (job->tested[feature->column] &&
        vs_seen_values_test(dataset, feature, learn_takes_as_codes(&job->search->set, feature),
                            &test))
      vs_append(&learnt->familiar, vs_leaf(test));
  }
  return vs_ok(dataset->pool->context);
}

bool vs_rules_learn(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                    vs_rules_concept *learnt) {
  vs_dataset dataset;
  if (!vs_dataset_build(pool, schema, examples, &dataset)) return false;
  vs_search *search = vs_search_new(
      &dataset, (size_t)learn_option(schema, VS_OPTION_MAX_RULES, VS_MAX_RULES),
      (size_t)learn_option(schema, VS_OPTION_MAX_CONDITIONS, VS_MAX_RULE_CONDITIONS), LEARN_BUDGET);
  learn_job job = {search, learnt, VS_NEW(pool, bool, schema->width)};
  if (!search || !job.tested) return false;
  double positive_weight =
      vs_choose_rules(search, learn_option(schema, VS_OPTION_POSITIVE_WEIGHT, 0));
  *learnt = (vs_rules_concept){
      .schema = schema,
      .predicts = search->set.predicts,
      .cut_short = !vs_search_has_budget(search),
      .confidence = learn_option(schema, VS_OPTION_CONFIDENCE, VS_DEFAULT_CONFIDENCE),
      .positive_weight = positive_weight};
  if (!learn_list_rules(&job)) return false;
  learn_split_groups(&job);
  return learn_write_groups(&job);
}
