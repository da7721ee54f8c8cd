#include "families/rules/distill.h"

#include "families/rules/synthetic.h"

/* With fewer rows the trees know no better. With more, or with many for each condition, the rows
** settle the rules themselves. */
#define DISTILL_LEAST_ROWS 100
#define DISTILL_MOST_ROWS 5000
#define DISTILL_MOST_ROWS_PER_CONDITION 200
#define DISTILL_MOST_CELLS 1000000
/* Trees are poor at pure logic, so some bound must be on a column with this many bins. */
#define DISTILL_MEASURED_BINS 7
/* A set is left alone if each part has evidence for this many times its description. */
#define DISTILL_SETTLED 1.3
/* The mistakes that a condition may hide, if it was fitted to the real rows and if it was not. */
#define DISTILL_HIDDEN_BEFORE 3.2
#define DISTILL_HIDDEN_AFTER 1.5

static bool distill_may_help(vs_search *search) {
  const vs_rule_set *set = &search->set;
  double size = vs_sample_size(&search->dataset->sample);
  bool measured = false;
  for (const vs_conjunction *rule = set->rules; rule < set->rules + set->count; rule++)
    for (size_t i = 0; i < rule->count; i++)
      measured |= vs_is_bound(&rule->conditions[i]) &&
                  rule->conditions[i].feature->bins.count >= DISTILL_MEASURED_BINS;
  return measured && size >= DISTILL_LEAST_ROWS && size <= DISTILL_MOST_ROWS &&
         size <= DISTILL_MOST_ROWS_PER_CONDITION * (double)vs_rule_set_conditions(set) &&
         size * (double)search->dataset->feature_count <= DISTILL_MOST_CELLS &&
         vs_search_mistakes(search) > 0 && vs_search_has_budget(search) &&
         !vs_search_survives_pruning(search, DISTILL_SETTLED);
}

/* Copies a set for use on another dataset with the same features. */
static void distill_carry(const vs_rule_set *set, const vs_dataset *from, const vs_dataset *to,
                          vs_rule_set *copy) {
  vs_rule_set_copy(to->pool, copy, set);
  for (vs_conjunction *rule = copy->rules; rule < copy->rules + copy->count; rule++)
    for (vs_condition *condition = rule->conditions; condition < rule->conditions + rule->count;
         condition++) {
      condition->feature = to->features + (condition->feature - from->features);
      if (condition->relation != VS_AMONG) vs_condition_place(to, condition, condition->bound);
    }
}

/* Improves both sets on the synthetic rows, and sets `distilled` to the better one. Those rows have
** less noise, so a condition need earn less, the more so the fewer real rows there are. */
static void distill_train(vs_search *search, const vs_rule_set *other, vs_dataset *synthetic,
                          vs_rule_set *distilled) {
  vs_search *student = vs_search_new(synthetic, search->max_rules, search->grower.max_conditions,
                                     search->budget - search->dataset->work);
  if (!student) return;
  double worth = 1 / synthetic->sample.of_examples.unit, least = INFINITY;
  double discount = 0.1 * sqrt(sqrt(vs_sample_size(&synthetic->sample)));
  student->grower.objective =
      (vs_objective){worth, worth, discount * vs_search_noise_penalty(search)};
  vs_rule_set start = {0};
  for (int turn = 0; turn <= (other != NULL); turn++) {
    distill_carry(turn ? other : &search->set, search->dataset, synthetic, &start);
    vs_search_load(student, &start);
    vs_search_improve(student, true);
    if (vs_search_loss(student) >= least) continue;
    least = vs_search_loss(student);
    distill_carry(&student->set, synthetic, search->dataset, distilled);
  }
}

void vs_distill(vs_search *search, const vs_rule_set *other) {
  if (search->grower.objective.reward != search->grower.objective.loss || !distill_may_help(search))
    return;
  vs_pool pool = vs_pool_for(search->dataset->pool->context);
  vs_dataset synthetic;
  vs_rule_set distilled = {0}, own = {0};
  if (vs_synthetic_dataset(&pool, search->dataset, &synthetic))
    distill_train(search, other, &synthetic, &distilled);
  vs_pool_clear(&pool);
  double expected = vs_search_mistakes(search) +
                    DISTILL_HIDDEN_BEFORE * (double)vs_rule_set_conditions(&search->set);
  vs_rule_set_copy(search->dataset->pool, &own, &search->set);
  vs_search_load(search, &distilled);
  vs_search_finish(search, 0);
  double hidden = DISTILL_HIDDEN_AFTER * (double)vs_rule_set_conditions(&search->set);
  if (!search->set.count || vs_search_mistakes(search) + hidden > expected)
    vs_search_load(search, &own);
}
