/* Learns a decision list with the search for yes-or-no rules.
**
** Each round drafts rules for every class against the others, on the rows that no rule takes yet,
** and appends them, the most precise first. Early rounds want precise rules, and later ones take
** any that is better than the default. Backfitting then refits each rule in its place: only rows
** that reach it and whose fate it changes count, so most rules lose conditions, and many go. */
#include "families/classes/decision_list.h"

#include "base/sort.h"
#include "data/class_dataset.h"
#include "families/rules/learn.h"
#include "families/rules/path.h"

/* The rounds: what a row of the class weighs against one of the others, and whether backfitting
** follows. These and the constants below were chosen by cross-validation on 23 public tables. */
static const struct {
  double weight;
  bool backfits;
} list_rounds[] = {{0.5, false}, {1, false}, {2, true}, {2, true}};
/* A row of a class that is n times rarer than the usual one weighs n to this power. */
#define LIST_RARITY_POWER 0.2
/* The conditions that a rule is taken to have, for the mistakes that they may hide. */
#define LIST_USUAL_CONDITIONS 3
/* A handful of rows is fitted wherever a condition puts a fraction of one right. */
#define LIST_TRUSTING_PENALTY 0.1
#define LIST_BUDGET (2.0 * VS_SEARCH_BUDGET)

typedef struct {
  vs_conjunction rule;
  uint32_t predicts;
  double precision;
  uint64_t *rows; /* all that satisfy it */
} list_entry;

/* All sets of rows are half sets. */
typedef struct {
  vs_class_dataset classes;
  vs_search *search;
  vs_decision_list *list;
  list_entry *entries;
  size_t count, capacity;
  uint32_t otherwise;
  uint64_t *left; /* the rows that reach the rule at hand, or that no rule takes */
  uint64_t *to_cover, *to_avoid;
  double usual_weight, unit;
} list_job;

static double list_worth(const list_job *job, uint32_t label) {
  return vs_exp(LIST_RARITY_POWER *
                vs_ln(VS_MAX(job->usual_weight / VS_MAX(job->classes.weights[label], 1U), 1)));
}

static void list_start_over(list_job *job) {
  memcpy(job->left, job->classes.everyone, job->classes.words * sizeof *job->left);
}

/* Finds the rows that no rule takes, and gives them their commonest class. */
static void list_settle_default(list_job *job) {
  vs_class_dataset *classes = &job->classes;
  uint64_t most = 0;
  list_start_over(job);
  for (size_t e = 0; e < job->count && vs_work(classes->dataset.pool->context, classes->words); e++)
    vs_bits_and_not(job->left, job->left, job->entries[e].rows, classes->words);
  for (uint32_t c = 0; c < classes->class_count; c++) {
    uint64_t own = (uint64_t)vs_class_weigh(classes, job->left, vs_class_members(classes, c))
                       << 32 |
                   classes->weights[c];
    if (own > most) most = own, job->otherwise = c;
  }
}

static void list_append(list_job *job, const vs_conjunction *rule, uint32_t label) {
  vs_class_dataset *classes = &job->classes;
  uint64_t *rows = job->count < VS_MAX_LIST_RULES ? vs_class_row_set(classes) : NULL;
  job->list->cut_short |= !rows;
  if (!rows || !VS_RESERVE(classes->dataset.pool, job->entries, job->capacity, job->count + 1))
    return;
  vs_class_rows(classes, rule, rows);
  /* A longer rule is likelier to be precise by chance. */
  double doubt = (1 + vs_conjunction_cost(rule) / 2) * job->unit;
  double precision = (vs_class_weigh(classes, rows, job->to_cover) + doubt) /
                     (vs_class_weigh(classes, rows, job->left) + 2 * doubt);
  job->entries[job->count++] = (list_entry){*rule, label, precision, rows};
}

static void list_draft_class(list_job *job, uint32_t label, double weight, bool first) {
  vs_class_dataset *classes = &job->classes;
  vs_search *search = job->search;
  vs_bits_and(job->to_cover, job->left, vs_class_members(classes, label), classes->words);
  vs_bits_and_not(job->to_avoid, job->left, job->to_cover, classes->words);
  if (!vs_class_focus(classes, job->to_cover, job->to_avoid)) return;
  if (first) vs_note_findings(search, job->list->findings, NULL);
  /* Once there are rules, a few rows that they leave are often the whole of a small class. */
  search->on_trust = (job->count ? vs_sample_size(&classes->dataset.sample)
                                 : job->list->observations) < VS_HANDFUL;
  /* Each class may use its share of half of the work that is left. */
  double spare = LIST_BUDGET - (double)classes->dataset.work;
  search->budget = classes->dataset.work +
                   (uint64_t)VS_MAX(spare / 2 / (double)(classes->class_count - label), 0);
  vs_choose_rules(search, &(vs_rule_choice){{false, true}, weight * list_worth(job, label)});
  job->list->cut_short |= !vs_search_has_budget(search);
  for (size_t r = 0; search->set.predicts && r < search->set.count; r++)
    list_append(job, &search->set.rules[r], label);
}

static int list_by_precision(const void *a, const void *b, const void *) {
  return VS_ORDER(((const list_entry *)b)->precision, ((const list_entry *)a)->precision);
}

static void list_draft(list_job *job, double weight, bool first) {
  vs_context *context = job->classes.dataset.pool->context;
  const size_t before = job->count;
  for (uint32_t c = 0; c < job->classes.class_count && vs_ok(context); c++)
    list_draft_class(job, c, weight, first);
  if (job->count > before)
    vs_sort(context, job->entries + before, job->count - before, sizeof *job->entries,
            list_by_precision, NULL);
  list_settle_default(job);
}

/* For each place in the list and its end, the rows that the rules from there on would get right. */
static uint64_t *list_right_from(const list_job *job, vs_pool *pool) {
  const vs_class_dataset *classes = &job->classes;
  const size_t words = classes->words;
  uint64_t *right = VS_NEW(pool, uint64_t, (job->count + 1) * words);
  if (!right) return NULL;
  memcpy(right + job->count * words, vs_class_members(classes, job->otherwise),
         words * sizeof *right);
  for (size_t e = job->count; e-- && vs_work(pool->context, words);) {
    const uint64_t *rows = job->entries[e].rows,
                   *own = vs_class_members(classes, job->entries[e].predicts);
    for (size_t w = 0; w < words; w++)
      right[e * words + w] = (rows[w] & own[w]) | (~rows[w] & right[(e + 1) * words + w]);
  }
  return right;
}

static bool list_is_large_enough(list_job *job, const uint64_t *rows) {
  const vs_weighting *weighting = &job->classes.dataset.sample.of_examples;
  double size = vs_rows_go_by_weight(weighting)
                    ? vs_rows_of_weight(weighting, vs_class_weigh(&job->classes, rows, job->left))
                    : (double)vs_bits_count_both(rows, job->left, job->classes.words);
  return size >= job->search->min_rows;
}

/* Refits a rule, given the rows that the later ones get right. Returns whether it is worth
** keeping. */
static bool list_refit(list_job *job, list_entry *entry, const uint64_t *right_later,
                       double penalty, bool last) {
  vs_class_dataset *classes = &job->classes;
  vs_grower *grower = &job->search->grower;
  const uint64_t *own = vs_class_members(classes, entry->predicts);
  for (size_t w = 0; w < classes->words; w++) {
    job->to_cover[w] = job->left[w] & own[w] & ~right_later[w];
    job->to_avoid[w] = job->left[w] & ~own[w] & right_later[w];
  }
  vs_class_focus(classes, job->to_cover, job->to_avoid);
  memcpy(grower->open, classes->dataset.all, classes->dataset.words * sizeof *grower->open);
  grower->sought = true;
  grower->objective =
      (vs_objective){list_worth(job, entry->predicts) / job->unit, 1 / job->unit, penalty};
  vs_grower_load(grower, &entry->rule);
  if ((double)classes->dataset.work < 2 * LIST_BUDGET) vs_refit_rule(grower, true);
  if (vs_grower_value(grower) <= VS_ROUNDING_ERROR) return false;
  for (size_t i = 0; last && i < grower->rule.count; i++)
    vs_round_threshold(grower, i, !grower->counts.wrong);
  entry->rule = grower->rule;
  vs_class_rows(classes, &entry->rule, entry->rows);
  return list_is_large_enough(job, entry->rows);
}

/* One pass over the list, at a multiple of the penalty that suits one class's share of the
** noise. */
static void list_backfit(list_job *job, double multiple, bool last) {
  vs_class_dataset *classes = &job->classes;
  vs_pool scratch = vs_pool_for(classes->dataset.pool->context);
  const uint64_t *right = list_right_from(job, &scratch);
  if (!right) return;
  double mistakes = (classes->weight - vs_class_weigh(classes, right, right)) / job->unit;
  double of_one_class =
      2 * (mistakes + LIST_USUAL_CONDITIONS * (double)job->count) / (double)classes->class_count;
  double penalty =
      job->list->observations < VS_HANDFUL
          ? LIST_TRUSTING_PENALTY
          : VS_DRAFT_PENALTY * vs_noise_penalty(of_one_class, classes->weight / job->unit);
  const uint32_t least_weight = classes->dataset.least_weight;
  size_t kept = 0;
  classes->dataset.least_weight = 0;
  list_start_over(job);
  for (size_t e = 0; e < job->count && vs_ok(scratch.context); e++) {
    list_entry *entry = &job->entries[e];
    if (!list_refit(job, entry, right + (e + 1) * classes->words, multiple * penalty, last))
      continue;
    vs_bits_and_not(job->left, job->left, entry->rows, classes->words);
    job->entries[kept++] = *entry;
  }
  job->count = kept;
  classes->dataset.least_weight = least_weight;
  vs_pool_clear(&scratch);
  list_settle_default(job);
}

static void list_search(list_job *job) {
  const vs_dataset *dataset = &job->classes.dataset;
  list_settle_default(job);
  for (size_t round = 0; round < VS_COUNT(list_rounds) && vs_ok(dataset->pool->context); round++) {
    list_draft(job, list_rounds[round].weight, round == 0);
    if (list_rounds[round].backfits) list_backfit(job, 1, round + 1 == VS_COUNT(list_rounds));
  }
  const size_t most = (size_t)vs_option_or(dataset->schema, VS_OPTION_MAX_RULES, VS_MAX_LIST_RULES);
  for (double multiple = 1; job->count > most && vs_ok(dataset->pool->context); multiple *= 1.25)
    list_backfit(job, multiple, true);
  while (job->count && job->entries[job->count - 1].predicts == job->otherwise) job->count--;
}

/* Counts the rows of `taken` by class, into a rule. `sums` is zero before and after. */
static void list_count(list_job *job, const uint64_t *taken, uint32_t *sums, vs_list_rule *rule) {
  const vs_class_dataset *classes = &job->classes;
  const vs_sample *sample = &classes->dataset.sample;
  size_t present = 0;
  VS_EACH_BIT(row, taken, classes->words) {
    present += !sums[classes->class_of[row]];
    sums[classes->class_of[row]] += vs_sample_weight(sample, row);
  }
  rule->counts = VS_NEW(classes->dataset.pool, vs_class_count, present);
  for (uint32_t c = 0; c < classes->class_count; c++) {
    if (sums[c] && rule->counts)
      rule->counts[rule->count_count++] = (vs_class_count){c, sums[c] * sample->of_examples.scale};
    sums[c] = 0;
  }
  vs_work(classes->dataset.pool->context, classes->words + classes->class_count);
}

/* A vote is drawn towards a half, but never upwards. */
static void list_judge(list_job *job, const uint64_t *taken, double doubt, vs_list_rule *rule) {
  vs_class_dataset *classes = &job->classes;
  double size = vs_class_weigh(classes, taken, taken) / job->unit;
  double right =
      vs_class_weigh(classes, taken, vs_class_members(classes, rule->predicts)) / job->unit;
  double smoothed = (right + 1 / (double)classes->class_count) / (size + 1);
  rule->vote = (right + 2 * doubt * VS_MIN(smoothed, 0.5)) / (size + 2 * doubt);
  rule->sure = size > 0 && vs_group_is_sure(right / size, rule->vote, job->list->confidence);
}

static bool list_write(list_job *job) {
  vs_class_dataset *classes = &job->classes;
  const vs_dataset *dataset = &classes->dataset;
  vs_pool *pool = dataset->pool;
  vs_decision_list *list = job->list;
  vs_rule_set set = {true, job->count, job->count, VS_NEW(pool, vs_conjunction, job->count)};
  bool *tested = VS_NEW(pool, bool, dataset->schema->width);
  uint32_t *sums = VS_NEW(pool, uint32_t, classes->class_count);
  const uint64_t *right = list_right_from(job, pool);
  list->rule_count = job->count + 1;
  list->rules = VS_NEW(pool, vs_list_rule, list->rule_count);
  if (!vs_ok(pool->context)) return false;
  double error_rate =
             1 - vs_class_weigh(classes, right, right) / (double)VS_MAX(classes->weight, 1U),
         all_costs = 0;
  uint64_t *taken = job->to_cover;
  list_start_over(job);
  for (size_t e = 0; e <= job->count; e++) {
    const list_entry *entry =
        e < job->count ? &job->entries[e]
                       : &(list_entry){.predicts = job->otherwise, .rows = classes->everyone};
    vs_list_rule *rule = &list->rules[e];
    *rule = (vs_list_rule){vs_conjunction_tests(dataset, &entry->rule), entry->predicts};
    if (e < job->count) set.rules[e] = entry->rule;
    vs_predicate_columns(&rule->condition, tested);
    vs_bits_and(taken, job->left, entry->rows, classes->words);
    vs_bits_and_not(job->left, job->left, taken, classes->words);
    list_count(job, taken, sums, rule);
    /* The rows of no rule bear one class's share of the cost of all the rules. */
    double cost = e < job->count ? vs_conjunction_cost(&entry->rule)
                                 : all_costs / (double)classes->class_count;
    all_costs += cost;
    list_judge(job, taken, vs_group_doubt(cost, error_rate), rule);
  }
  list->familiar = vs_familiar_values(dataset, &set, tested);
  return vs_ok(pool->context);
}

bool vs_decision_list_learn(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                            const vs_target *target, vs_decision_list *list) {
  list_job job = {.list = list};
  vs_class_dataset *classes = &job.classes;
  if (!vs_class_dataset_build(pool, schema, examples, target, classes)) return false;
  const vs_weighting *weighting = &classes->dataset.sample.of_examples;
  *list = (vs_decision_list){
      .has_copies = weighting->has_copies,
      .confidence = vs_option_or(schema, VS_OPTION_CONFIDENCE, VS_DEFAULT_CONFIDENCE),
      .observations = classes->weight / weighting->unit / weighting->oversize,
      .sampling = vs_sampling_of(examples),
      .findings = VS_NEW(pool, uint8_t, vs_input_count(schema))};
  job.search = vs_search_as_declared(&classes->dataset);
  job.left = vs_class_row_set(classes);
  job.to_cover = vs_class_row_set(classes);
  job.to_avoid = vs_class_row_set(classes);
  if (!vs_ok(pool->context)) return false;
  job.search->drafts = classes->class_count;
  job.unit = weighting->unit;
  for (size_t c = 0; c < classes->class_count; c++)
    job.usual_weight +=
        (double)classes->weights[c] * classes->weights[c] / VS_MAX(classes->weight, 1U);
  list_search(&job);
  return vs_ok(pool->context) && list_write(&job);
}
