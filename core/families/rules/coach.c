#include "families/rules/coach.h"

#include "families/rules/practice.h"

/* With fewer rows the trees know no better. With more, or with many for each condition, the rows
** settle the rules themselves. */
#define COACH_LEAST_ROWS 100
#define COACH_MOST_ROWS 5000
#define COACH_MOST_ROWS_PER_CONDITION 200
#define COACH_MOST_CELLS 1000000
/* Trees are poor at pure logic, so some bound must be on a column with this many bins. */
#define COACH_MEASURED_BINS 7
/* A set is left alone if each part has evidence for this many times its description. */
#define COACH_SETTLED 1.3
/* The mistakes that a condition may hide, if it was fitted to the real rows and if it was not. */
#define COACH_HIDDEN_BEFORE 3.2
#define COACH_HIDDEN_AFTER 1.5

static bool coach_may_help(vs_search *search) {
  const vs_rule_set *set = &search->set;
  double size = vs_training_size(&search->grid->sample);
  bool measured = false;
  for (const vs_conjunction *rule = set->rules; rule < set->rules + set->count; rule++)
    for (size_t i = 0; i < rule->count; i++)
      measured |= vs_is_bound(&rule->conditions[i]) &&
                  rule->conditions[i].feature->bins.count >= COACH_MEASURED_BINS;
  return measured && size >= COACH_LEAST_ROWS && size <= COACH_MOST_ROWS &&
         size <= COACH_MOST_ROWS_PER_CONDITION * (double)vs_rule_set_conditions(set) &&
         size * (double)search->grid->feature_count <= COACH_MOST_CELLS &&
         vs_search_mistakes(search) > 0 && vs_search_has_budget(search) &&
         !vs_search_withstands(search, COACH_SETTLED);
}

/* Copies a set for use on another grid with the same features. */
static void coach_carry(const vs_rule_set *set, const vs_grid *from, const vs_grid *to,
                        vs_rule_set *copy) {
  vs_rule_set_copy(to->pool, copy, set);
  for (vs_conjunction *rule = copy->rules; rule < copy->rules + copy->count; rule++)
    for (vs_condition *condition = rule->conditions; condition < rule->conditions + rule->count;
         condition++) {
      condition->feature = to->features + (condition->feature - from->features);
      if (condition->relation != VS_AMONG) vs_condition_place(to, condition, condition->bound);
    }
}

/* Improves both sets on the practice rows, and sets `coached` to the better one. Those rows have
** less noise, so a condition need earn less, the more so the fewer real rows there are. */
static void coach_train(vs_search *search, const vs_rule_set *rival, vs_grid *practice,
                        vs_rule_set *coached) {
  vs_search *trainee = vs_search_new(practice, search->max_rules, search->draft.max_conditions,
                                     search->budget - search->grid->work);
  if (!trainee) return;
  double worth = 1 / practice->sample.unit, least = INFINITY;
  double discount = 0.1 * sqrt(sqrt(vs_training_size(&practice->sample)));
  trainee->draft.tariff = (vs_tariff){worth, worth, discount * vs_search_fair_price(search)};
  vs_rule_set start = {0};
  for (int turn = 0; turn < 2; turn++) {
    coach_carry(turn ? rival : &search->set, search->grid, practice, &start);
    vs_search_load(trainee, &start);
    vs_search_improve(trainee, true);
    if (vs_search_loss(trainee) >= least) continue;
    least = vs_search_loss(trainee);
    coach_carry(&trainee->set, practice, search->grid, coached);
  }
}

void vs_coach(vs_search *search, const vs_rule_set *rival) {
  if (!coach_may_help(search)) return;
  vs_pool pool = vs_pool_for(search->grid->pool->context);
  vs_grid practice;
  vs_rule_set coached = {0}, own = {0};
  if (vs_practice_grid(&pool, search->grid, &practice))
    coach_train(search, rival, &practice, &coached);
  vs_pool_clear(&pool);
  double expected = vs_search_mistakes(search) +
                    COACH_HIDDEN_BEFORE * (double)vs_rule_set_conditions(&search->set);
  vs_rule_set_copy(search->grid->pool, &own, &search->set);
  vs_search_load(search, &coached);
  vs_search_finish(search, 0);
  double hidden = COACH_HIDDEN_AFTER * (double)vs_rule_set_conditions(&search->set);
  if (!search->set.count || vs_search_mistakes(search) + hidden > expected)
    vs_search_load(search, &own);
}
