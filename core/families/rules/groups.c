/* Puts the rows into groups, and judges how far each can be trusted. */
#include "base/sort.h"
#include "families/rules/learn.h"

#define GROUPS_MOST_PARTS 12
/* Mistakes that a unit of cost may have hidden in training: at least, and more for each unit of the
** rules' error rate. */
#define GROUPS_OPTIMISM 0.3
#define GROUPS_OPTIMISM_PER_ERROR 10
/* No number of rows proves certainty, so above this confidence only the rows themselves count. */
#define GROUPS_MOST_PROVABLE 0.99

typedef struct {
  size_t rule;
  double precision; /* of the whole rule */
  vs_conjunction part;
  uint64_t *rows;
  vs_condition split; /* the best */
  double support;     /* for that split; zero if none is worth making */
} groups_entry;

typedef struct {
  vs_search *search;
  vs_rules_concept *learnt;
  bool *tested; /* by column: whether a rule tests it */
  groups_entry *groups;
  size_t group_count;
  vs_counts outside; /* rows of no rule that the dataset leaves out; the positives are right */
} groups_job;

static int groups_by_precision(const void *a, const void *b, const void *unused) {
  (void)unused;
  const groups_entry *x = a, *y = b;
  return x->precision != y->precision ? VS_ORDER(y->precision, x->precision)
                                      : VS_ORDER(x->rule, y->rule);
}

/* Gives each rule a group of the rows that no more precise one covers. Of two pure rules, the wider
** is the more precise. */
static bool groups_of_rules(groups_job *job) {
  vs_search *search = job->search;
  vs_dataset *dataset = search->dataset;
  const size_t count = search->set.count;
  const double unit = dataset->sample.of_examples.unit;
  uint64_t *left = vs_copy(dataset->pool, dataset->all, dataset->words * sizeof *left);
  groups_entry *groups = job->groups =
      VS_NEW(dataset->pool, groups_entry, count + 1 + GROUPS_MOST_PARTS);
  if (!vs_ok(dataset->pool->context)) return false;
  for (size_t r = 0; r < count; r++) {
    uint64_t *rows = vs_copy(dataset->pool, search->rows[r], dataset->words * sizeof *rows);
    if (!rows) return false;
    vs_counts counts = vs_dataset_weigh(dataset, rows, rows, search->set.predicts);
    groups[r] = (groups_entry){r, (counts.right + unit) / (counts.right + counts.wrong + 2 * unit),
                               .rows = rows};
    vs_predicate_columns(&job->learnt->rules[r].condition, job->tested);
  }
  if (!vs_sort(dataset->pool->context, groups, count, sizeof *groups, groups_by_precision, NULL))
    return false;
  for (size_t g = 0; g < count; g++) {
    vs_bits_and(groups[g].rows, groups[g].rows, left, dataset->words);
    vs_bits_and_not(left, left, groups[g].rows, dataset->words);
  }
  groups[count] = (groups_entry){.rule = count, .rows = left};
  job->group_count = count + 1;
  return true;
}

/* Finds a group's best split. It keeps to the columns that the rules test, so that a verdict needs
** no other values than a prediction. */
static void groups_find_split(groups_job *job, groups_entry *group) {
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
  group->support =
      VS_MAX(vs_grower_support(grower, &group->split, group->rows, rarer) - VS_SIGNAL_NATS, 0);
}

/* Splits the groups whose rows differ most in their labels. */
static void groups_split(groups_job *job) {
  vs_dataset *dataset = job->search->dataset;
  groups_entry *groups = job->groups;
  for (size_t g = 0; g < job->group_count; g++) groups_find_split(job, &groups[g]);
  for (size_t parts = 0; parts < GROUPS_MOST_PARTS; parts++) {
    groups_entry *part = groups;
    for (size_t g = 0; g < job->group_count; g++)
      if (groups[g].support > part->support) part = &groups[g];
    uint64_t *rows = part->support > 0 ? vs_dataset_row_set(dataset) : NULL;
    if (!rows) return;
    groups_entry *rest = part + 1;
    memmove(rest, part, (size_t)(groups + job->group_count++ - part) * sizeof *part);
    part->part.conditions[part->part.count++] = part->split;
    part->rows = rows;
    vs_condition_rows(dataset, &part->split, rows, job->search->grower.spare);
    vs_bits_and(rows, rows, rest->rows, dataset->words);
    vs_bits_and_not(rest->rows, rest->rows, rows, dataset->words);
    groups_find_split(job, part);
    groups_find_split(job, rest);
  }
}

double vs_group_doubt(double cost, double error_rate) {
  return 0.5 + cost * (GROUPS_OPTIMISM + GROUPS_OPTIMISM_PER_ERROR * error_rate);
}

bool vs_group_is_sure(double share, double vote, double confidence) {
  return share >= confidence && vote >= VS_MIN(confidence, GROUPS_MOST_PROVABLE);
}

/* The rows of no rule share the cost of all the rules. */
static double groups_doubt(const groups_job *job, const groups_entry *group, double size) {
  const vs_rule_set *set = &job->search->set;
  const uint32_t *weight = job->search->dataset->sample.weight;
  vs_counts left = vs_search_uncovered(job->search);
  double cost = vs_conjunction_cost(&group->part), all = 0;
  if (group->rule < set->count) {
    cost += vs_conjunction_cost(&set->rules[group->rule]);
  } else {
    for (size_t r = 0; r < set->count; r++) all += vs_conjunction_cost(&set->rules[r]);
    cost += all * size * job->search->dataset->sample.of_examples.unit /
            VS_MAX(left.right + left.wrong, 1U);
  }
  double errors = (vs_search_covered(job->search).wrong + left.right) /
                  (double)VS_MAX(weight[0] + weight[1], 1U);
  return vs_group_doubt(cost, errors);
}

static vs_rules_group groups_judge(const groups_job *job, const groups_entry *found) {
  vs_dataset *dataset = job->search->dataset;
  const vs_sample *sample = &dataset->sample;
  vs_counts counts = vs_dataset_weigh(dataset, found->rows, found->rows, true);
  if (found == &job->groups[job->group_count - 1]) counts = vs_counts_with(counts, job->outside);
  double size = (counts.right + counts.wrong) / sample->of_examples.unit;
  double doubt = groups_doubt(job, found, size);
  vs_rules_group group = {found->rule, vs_conjunction_tests(dataset, &found->part),
                          counts.right * sample->of_examples.scale,
                          counts.wrong * sample->of_examples.scale,
                          (counts.right / sample->of_examples.unit + doubt) / (size + 2 * doubt)};
  bool yes = vs_group_predicts(job->learnt, &group);
  double share =
      (yes ? counts.right : counts.wrong) / (double)VS_MAX(counts.right + counts.wrong, 1U);
  group.sure = vs_group_is_sure(share, yes ? group.vote : 1 - group.vote, job->learnt->confidence);
  return group;
}

/* Whether a rule singles out a value of a feature, which says nothing about the numbers near it. */
static bool groups_takes_as_codes(const vs_rule_set *set, const vs_binned_feature *feature) {
  for (size_t r = 0; feature->point_cost > 0 && r < set->count; r++)
    for (size_t i = 0; i < set->rules[r].count; i++) {
      const vs_condition *condition = &set->rules[r].conditions[i];
      if (condition->feature == feature && condition->relation == VS_AMONG) return true;
    }
  return false;
}

vs_predicate vs_familiar_values(const vs_dataset *dataset, const vs_rule_set *set,
                                const bool *tested) {
  vs_predicate familiar = vs_node(dataset->pool, VS_AND, dataset->feature_count);
  for (size_t f = 0; f < dataset->feature_count; f++) {
    const vs_binned_feature *feature = &dataset->features[f];
    vs_test test;
    if (tested[feature->column] &&
        vs_seen_values_test(dataset, feature, groups_takes_as_codes(set, feature), &test))
      vs_append(&familiar, vs_leaf(test));
  }
  return familiar;
}

static bool groups_write(const groups_job *job) {
  vs_dataset *dataset = job->search->dataset;
  vs_rules_concept *learnt = job->learnt;
  learnt->group_count = job->group_count;
  learnt->groups = VS_NEW(dataset->pool, vs_rules_group, job->group_count);
  for (size_t g = 0; learnt->groups && g < job->group_count; g++)
    learnt->groups[g] = groups_judge(job, &job->groups[g]);
  learnt->familiar = vs_familiar_values(dataset, &job->search->set, job->tested);
  return vs_ok(dataset->pool->context);
}

uint8_t *vs_rules_group_rows(vs_search *search, uint32_t outside, vs_rules_concept *learnt) {
  const vs_dataset *dataset = search->dataset;
  groups_job job = {search, learnt, VS_NEW(dataset->pool, bool, learnt->schema->width),
                    .outside = {0, outside}};
  uint8_t *of_bit = VS_NEW(dataset->pool, uint8_t, 64 * dataset->words);
  if (!vs_ok(dataset->pool->context) || !groups_of_rules(&job)) return NULL;
  groups_split(&job);
  for (size_t g = 0; g < job.group_count; g++)
    VS_EACH_BIT(bit, job.groups[g].rows, dataset->words) of_bit[bit] = (uint8_t)g;
  return groups_write(&job) ? of_bit : NULL;
}
