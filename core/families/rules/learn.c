/* From examples to a concept: runs the search, then puts the rows into groups and judges how far
** each can be trusted. */
#include "base/sort.h"
#include "families/rules/concept.h"
#include "families/rules/plan.h"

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
  vs_grid *grid = search->grid;
  vs_rules_concept *learnt = job->learnt;
  size_t count = learnt->rule_count = search->set.count;
  double *precisions = VS_NEW(grid->pool, double, count), unit = grid->sample.unit;
  uint64_t *left = vs_copy(grid->pool, grid->all, grid->words * sizeof *left);
  learnt->rules = VS_NEW(grid->pool, vs_rule, count);
  job->order = VS_NEW(grid->pool, size_t, count);
  job->groups = VS_NEW(grid->pool, learn_group, count + 1 + LEARN_MOST_PARTS);
  if (!vs_ok(grid->pool->context)) return false;
  for (size_t r = 0; r < count; r++) {
    vs_hits hits = vs_grid_weigh(grid, search->rows[r], search->rows[r], learnt->predicts);
    precisions[r] = (hits.right + unit) / (hits.right + hits.wrong + 2 * unit);
    job->order[r] = r;
  }
  if (!vs_sort(grid->pool->context, job->order, count, sizeof(size_t), learn_by_precision,
               precisions))
    return false;
  for (size_t r = 0; r < count; r++) {
    uint64_t *rows = search->rows[job->order[r]];
    vs_hits hits = vs_grid_weigh(grid, rows, rows, true);
    learnt->rules[r] =
        (vs_rule){vs_conjunction_tests(grid, &search->set.rules[job->order[r]]), learnt->predicts,
                  hits.right * grid->sample.scale, hits.wrong * grid->sample.scale};
    vs_predicate_columns(&learnt->rules[r].condition, job->tested);
    vs_bits_and(rows, rows, left, grid->words);
    vs_bits_and_not(left, left, rows, grid->words);
    job->groups[r] = (learn_group){.rule = r, .rows = rows};
  }
  job->groups[count] = (learn_group){.rule = count, .rows = left};
  job->group_count = count + 1;
  return vs_ok(grid->pool->context);
}

/* Finds a group's best split. It keeps to the columns that the rules test, so that a verdict needs
** no other values than a prediction. */
static void learn_find_split(learn_job *job, learn_group *group) {
  vs_draft *draft = &job->search->draft;
  vs_grid *grid = draft->grid;
  vs_hits all = vs_grid_weigh(grid, group->rows, group->rows, true);
  bool rarer = all.right < all.wrong;
  double promise = 0;
  group->support = 0;
  if (!all.right || !all.wrong) return;
  vs_histogram histogram = vs_tally(draft->tallies, group->rows, rarer);
  for (size_t f = 0; f < grid->feature_count; f++)
    if (job->tested[grid->features[f].column])
      vs_scan(grid, &grid->features[f], &histogram, NULL, &promise, &group->split);
  if (promise == 0) return;
  vs_condition_rows(grid, &group->split, draft->trial, draft->spare);
  vs_hits kept = vs_grid_weigh(grid, draft->trial, group->rows, rarer);
  double evidence = vs_evidence(kept, vs_hits_without(histogram.total, kept)) / grid->sample.unit;
  group->support = VS_MAX(evidence - vs_condition_nats(grid, &group->split) - LEARN_PART_NATS, 0);
}

/* Splits the groups whose rows differ most in their labels. */
static void learn_split_groups(learn_job *job) {
  vs_grid *grid = job->search->grid;
  learn_group *groups = job->groups;
  for (size_t g = 0; g < job->group_count; g++) learn_find_split(job, &groups[g]);
  for (size_t parts = 0; parts < LEARN_MOST_PARTS; parts++) {
    learn_group *part = groups;
    for (size_t g = 0; g < job->group_count; g++)
      if (groups[g].support > part->support) part = &groups[g];
    uint64_t *rows = part->support > 0 ? vs_grid_set(grid) : NULL;
    if (!rows) return;
    learn_group *rest = part + 1;
    memmove(rest, part, (size_t)(groups + job->group_count++ - part) * sizeof *part);
    part->part.conditions[part->part.count++] = part->split;
    part->rows = rows;
    vs_condition_rows(grid, &part->split, rows, job->search->draft.spare);
    vs_bits_and(rows, rows, rest->rows, grid->words);
    vs_bits_and_not(rest->rows, rest->rows, rows, grid->words);
    learn_find_split(job, part);
    learn_find_split(job, rest);
  }
}

/* Rules look better on the rows that chose them than on new ones, the more so the longer they are
** and the more noise there is to fit. Returns the mistakes that a group's conditions may hide. */
static double learn_hidden_mistakes(const learn_job *job, const learn_group *group, double size) {
  const vs_rule_set *set = &job->search->set;
  const uint32_t *weight = job->search->grid->sample.weight;
  vs_hits left = vs_search_uncovered(job->search);
  double cost = vs_conjunction_cost(&group->part), all = 0;
  if (group->rule < set->count) {
    cost += vs_conjunction_cost(&set->rules[job->order[group->rule]]);
  } else {
    for (size_t r = 0; r < set->count; r++) all += vs_conjunction_cost(&set->rules[r]);
    cost += all * size * job->search->grid->sample.unit / VS_MAX(left.right + left.wrong, 1U);
  }
  double errors = (vs_search_covered(job->search).wrong + left.right) /
                  (double)VS_MAX(weight[0] + weight[1], 1U);
  return cost * (LEARN_OPTIMISM + LEARN_OPTIMISM_PER_ERROR * errors);
}

static vs_rules_group learn_judge(const learn_job *job, const learn_group *found) {
  vs_grid *grid = job->search->grid;
  const vs_training *sample = &grid->sample;
  vs_hits hits = vs_grid_weigh(grid, found->rows, found->rows, true);
  double size = (hits.right + hits.wrong) / sample->unit;
  double doubt = 0.5 + learn_hidden_mistakes(job, found, size);
  vs_rules_group group = {found->rule, vs_conjunction_tests(grid, &found->part),
                          hits.right * sample->scale, hits.wrong * sample->scale,
                          (hits.right / sample->unit + doubt) / (size + 2 * doubt)};
  bool yes = vs_group_predicts(job->learnt, &group);
  double confidence = job->learnt->confidence;
  group.sure = size > 0 &&
               (yes ? hits.right : hits.wrong) >= confidence * (hits.right + hits.wrong) &&
               (yes ? group.vote : 1 - group.vote) >= VS_MIN(confidence, LEARN_MOST_PROVABLE);
  return group;
}

/* Whether a rule singles out a value of a feature, which says nothing about the numbers near it. */
static bool learn_takes_as_codes(const vs_rule_set *set, const vs_feature *feature) {
  for (size_t r = 0; feature->point_cost > 0 && r < set->count; r++)
    for (size_t i = 0; i < set->rules[r].count; i++) {
      const vs_condition *condition = &set->rules[r].conditions[i];
      if (condition->feature == feature && condition->relation == VS_AMONG) return true;
    }
  return false;
}

static bool learn_write_groups(const learn_job *job) {
  vs_grid *grid = job->search->grid;
  vs_rules_concept *learnt = job->learnt;
  learnt->group_count = job->group_count;
  learnt->groups = VS_NEW(grid->pool, vs_rules_group, job->group_count);
  for (size_t g = 0; learnt->groups && g < job->group_count; g++)
    learnt->groups[g] = learn_judge(job, &job->groups[g]);
  learnt->familiar = vs_node(grid->pool, VS_AND, grid->feature_count);
  for (size_t f = 0; f < grid->feature_count; f++) {
    const vs_feature *feature = &grid->features[f];
    vs_test test;
    if (job->tested[feature->column] &&
        vs_feature_familiar(grid, feature, learn_takes_as_codes(&job->search->set, feature), &test))
      vs_append(&learnt->familiar, vs_leaf(test));
  }
  return vs_ok(grid->pool->context);
}

bool vs_rules_learn(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                    vs_rules_concept *learnt) {
  vs_grid grid;
  if (!vs_grid_build(pool, schema, examples, &grid)) return false;
  vs_search *search = vs_search_new(
      &grid, (size_t)learn_option(schema, VS_OPTION_MAX_RULES, VS_MAX_RULES),
      (size_t)learn_option(schema, VS_OPTION_MAX_CONDITIONS, VS_MAX_RULE_CONDITIONS), LEARN_BUDGET);
  learn_job job = {search, learnt, VS_NEW(pool, bool, schema->width)};
  if (!search || !job.tested) return false;
  double positive_weight =
      vs_plan_rules(search, learn_option(schema, VS_OPTION_POSITIVE_WEIGHT, 0));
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
