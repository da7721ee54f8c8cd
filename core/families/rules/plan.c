/* The price of a condition starts high and falls step by step, each search starting from the rules
** of the last, so that the strongest rules come first. It stops at a price that follows the noise
** which the rules leave: where few mistakes remain, a condition need put right only a row or two.
** That chooses as well as cross-validating the price does, at a fifth of the work. */
#include "families/rules/plan.h"

#include "families/rules/coach.h"

#define PLAN_FIRST_PRICE 8    /* as a multiple of the fair price without rules */
#define PLAN_SHAKEN_PRICE 1.5 /* as a multiple of the fair price */
#define PLAN_TIE 1e-6
#define PLAN_STEP 2.5
#define PLAN_LEAST_PRICE 0.2
/* The share of their description that rules need evidence for. */
#define PLAN_STRICTNESS 0.7
/* After this much work, only the better of the two classes is pursued. Many rows tell
** sooner which that is. */
#define PLAN_RIVALRY_WORK 100000000
#define PLAN_RIVALRY_WORK_ON_MANY 10000000
/* Up to this much work, or this share of mistakes, prices below the fair one are tried too. */
#define PLAN_IDLE_WORK 1e6
#define PLAN_NEARLY_EXACT 0.02
/* Fewer rows can show no evidence, so rules that fit them all are taken on trust. */
#define PLAN_FEW_ROWS 32
/* A rare class of which the rules find less is given more weight. */
#define PLAN_LEAST_RECALL 0.3
/* What F1 counts for, beside accuracy, in deciding whether that helped. */
#define PLAN_F1_SHARE 0.13

typedef struct {
  vs_search *search;
  vs_pool *pool;
  double costs[2]; /* of a mistake on one observation of each class */
  double price;
  bool signal; /* some set on the way has shown evidence */
  vs_rule_set rivals[2], best;
} plan_job;

/* Scales the costs so that the lighter class counts for as many observations as the rarer has. */
static void plan_weigh_classes(plan_job *plan, double positive_weight) {
  const uint32_t *weight = plan->search->grid->sample.weight;
  double scale = VS_MIN(weight[0], weight[1]) / VS_MIN(weight[0], positive_weight * weight[1]);
  plan->costs[0] = scale;
  plan->costs[1] = scale * positive_weight;
}

static void plan_load(plan_job *plan, const vs_rule_set *set) {
  double unit = plan->search->grid->sample.unit;
  plan->search->draft.tariff = (vs_tariff){plan->costs[set->predicts] / unit,
                                           plan->costs[!set->predicts] / unit, plan->price};
  vs_search_load(plan->search, set);
}

/* No rules, so that every row gets the class that is costlier to miss. */
static void plan_load_nothing(plan_job *plan) {
  const uint32_t *weight = plan->search->grid->sample.weight;
  plan_load(plan,
            &(vs_rule_set){.predicts = plan->costs[1] * weight[1] <= plan->costs[0] * weight[0]});
}

/* Lowers the price to the fair one, with rules for the lighter class and, in `rivalry`, for the
** other too. Leaves the better set loaded. */
static void plan_descend(plan_job *plan, bool rivalry) {
  vs_search *search = plan->search;
  bool many = vs_grid_is_long(search->grid);
  uint64_t truce = search->grid->work + (many ? PLAN_RIVALRY_WORK_ON_MANY : PLAN_RIVALRY_WORK);
  plan_load_nothing(plan);
  bool leader = search->set.predicts;
  double fair = vs_search_fair_price(search);
  plan->price = PLAN_FIRST_PRICE * fair;
  for (size_t i = 0; i < 2; i++) plan->rivals[i].predicts = i, plan->rivals[i].count = 0;
  for (;;) {
    double losses[2] = {INFINITY, INFINITY};
    for (int turn = !rivalry; turn < 2; turn++) {
      bool predicts = turn ? leader : !leader;
      plan_load(plan, &plan->rivals[predicts]);
      vs_search_improve(search, plan->price < PLAN_SHAKEN_PRICE * fair);
      losses[predicts] =
          vs_search_loss(search) - plan->price * VS_RULE_COST * (double)search->set.count;
      plan->signal = plan->signal || vs_search_has_signal(search);
      vs_rule_set_copy(plan->pool, &plan->rivals[predicts], &search->set);
    }
    /* Only conditions count here, and a tie goes to yes: "a or b" reads better than
    ** "unless neither". */
    bool winner = losses[true] <= losses[false] + PLAN_TIE;
    if (winner != leader) plan_load(plan, &plan->rivals[leader = winner]);
    rivalry &= search->grid->work < truce || !search->set.count;
    fair = vs_search_fair_price(search);
    if (plan->price < 1.15 * fair || !vs_search_has_budget(search)) return;
    plan->price = VS_MAX(plan->price / PLAN_STEP, fair);
  }
}

/* Tries lower prices, for concepts that have many small cases but no noise. A longer set is taken
** only if it says more than its length. */
static void plan_look_further(plan_job *plan) {
  vs_search *search = plan->search;
  double size = vs_training_size(&search->grid->sample), most = vs_search_support(search, 1);
  bool idle = search->grid->work < PLAN_IDLE_WORK, leader = search->set.predicts;
  if (!idle && vs_search_mistakes(search) > PLAN_NEARLY_EXACT * size) return;
  vs_rule_set_copy(plan->pool, &plan->best, &search->set);
  for (bool better = true, exact = vs_search_mistakes(search) == 0;
       !exact && (better || idle) && plan->price > PLAN_LEAST_PRICE &&
       vs_search_has_budget(search);) {
    plan->price /= 2;
    better = false;
    for (int turn = 0; turn <= idle && !exact; turn++) {
      vs_rule_set *rival = &plan->rivals[turn ? !leader : leader];
      plan_load(plan, rival);
      vs_search_improve(search, true);
      vs_rule_set_copy(plan->pool, rival, &search->set);
      double support = vs_search_support(search, 1);
      bool trusted = size < PLAN_FEW_ROWS && vs_search_mistakes(search) == 0;
      if (!trusted && (support <= most || support <= 0)) continue;
      better = true;
      most = support;
      exact = vs_search_mistakes(search) == 0;
      plan->signal = plan->signal || vs_search_has_signal(search);
      vs_rule_set_copy(plan->pool, &plan->best, &search->set);
    }
  }
  plan_load(plan, &plan->best);
}

/* Finishes the set. Pruning may leave the rules for yes as short and as right as those for no. */
static void plan_finish(plan_job *plan, double strictness) {
  vs_search *search = plan->search;
  vs_search_finish(search, strictness);
  if (search->set.predicts || !search->set.count) return;
  double mistakes = vs_search_mistakes(search);
  vs_rule_set_copy(plan->pool, &plan->best, &search->set);
  plan_load(plan, &plan->rivals[true]);
  vs_search_finish(search, strictness);
  if (vs_search_mistakes(search) > mistakes + PLAN_TIE ||
      vs_rule_set_conditions(&search->set) > vs_rule_set_conditions(&plan->best))
    plan_load(plan, &plan->best);
}

/* Leaves the finished set for these class weights loaded. `boosted` says that the user did not ask
** for them, so that each rule has to prove itself in full. */
static void plan_fit(plan_job *plan, double positive_weight, bool boosted) {
  vs_search *search = plan->search;
  plan_weigh_classes(plan, positive_weight);
  plan->signal = false;
  plan_descend(plan, !boosted);
  if (!boosted) plan_look_further(plan);
  plan->signal |=
      vs_training_size(&search->grid->sample) < PLAN_FEW_ROWS && vs_search_mistakes(search) == 0;
  if (plan->signal) plan_finish(plan, boosted ? 1 : PLAN_STRICTNESS);
  if (!plan->signal || !search->set.count)
    plan_load_nothing(plan);
  else if (positive_weight == 1)
    vs_coach(search, &plan->rivals[!search->set.predicts]);
}

/* Accuracy and a little of the rare class's F1. Sets the share of that class that is found. */
static double plan_merit(vs_search *search, bool rare, double *recall) {
  const uint32_t *weight = search->grid->sample.weight;
  vs_hits in = vs_search_covered(search), out = vs_search_uncovered(search);
  double found = search->set.predicts == rare ? in.right : out.wrong,
         mistakes = in.wrong + out.right;
  *recall = found / weight[rare];
  return PLAN_F1_SHARE * 2 * found / (2 * found + mistakes) - mistakes / (weight[0] + weight[1]);
}

double vs_plan_rules(vs_search *search, double positive_weight) {
  const uint32_t *weight = search->grid->sample.weight;
  plan_job plan = {search, search->grid->pool, {1, 1}};
  double chosen = positive_weight > 0 ? positive_weight : 1, recall;
  if (!search->grid->feature_count) {
    plan.costs[1] = chosen;
    plan_load_nothing(&plan);
    return chosen;
  }
  plan_fit(&plan, chosen, false);
  if (positive_weight > 0) return chosen;

  bool rare = weight[1] < weight[0];
  double most = plan_merit(search, rare, &recall);
  vs_rule_set kept = {0};
  vs_rule_set_copy(plan.pool, &kept, &search->set);
  for (uint64_t boost = 2; recall < PLAN_LEAST_RECALL && boost * weight[rare] <= weight[!rare] &&
                           vs_search_has_budget(search);
       boost += boost / 2) {
    double tried = rare ? (double)boost : 1 / (double)boost;
    plan_fit(&plan, tried, true);
    double merit = plan_merit(search, rare, &recall);
    if (!search->set.count) continue;
    if (merit < most) break;
    if (merit == most) continue;
    most = merit;
    chosen = tried;
    vs_rule_set_copy(plan.pool, &kept, &search->set);
  }
  plan_weigh_classes(&plan, chosen);
  plan_load(&plan, &kept);
  return chosen;
}
