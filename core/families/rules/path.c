/* The penalty of a condition starts high and falls step by step, each search starting from the
 *rules
 ** of the last, so that the strongest rules come first. It stops at a penalty that follows the
 *noise
 ** which the rules leave: where few mistakes remain, a condition need put right only a row or two.
 ** That chooses as well as cross-validating the penalty does, at a fifth of the work. */
#include "families/rules/path.h"

#include "families/rules/distill.h"

#define PATH_FIRST_PENALTY 8       /* as a multiple of the fair penalty without rules */
#define PATH_PERTURBED_PENALTY 1.5 /* as a multiple of the fair penalty */
#define PATH_TIE 1e-6
#define PATH_STEP 2.5
#define PATH_LEAST_PENALTY 0.2
/* The share of their description that rules need evidence for. */
#define PATH_STRICTNESS 0.7
/* After this much work, only the better of the two classes is pursued. Many rows tell
** sooner which that is. */
#define PATH_BOTH_SIDES_WORK 100000000
#define PATH_BOTH_SIDES_WORK_ON_MANY 10000000
/* Up to this much work, or this share of mistakes, penaltys below the fair one are tried too. */
#define PATH_IDLE_WORK 1e6
#define PATH_NEARLY_EXACT 0.02
/* Fewer rows can show no evidence, so rules that fit them all are taken on trust. */
#define PATH_FEW_ROWS 32
/* A rare class of which the rules find less is given more weight. */
#define PATH_LEAST_RECALL 0.3
/* What F1 counts for, beside accuracy, in deciding whether that helped. */
#define PATH_F1_SHARE 0.13

typedef struct {
  vs_search *search;
  vs_pool *pool;
  double costs[2]; /* of a mistake on one observation of each class */
  double penalty;
  bool signal; /* some set on the way has shown evidence */
  vs_rule_set sides[2], best;
} path_job;

/* Scales the costs so that the lighter class counts for as many observations as the rarer has. */
static void path_weigh_classes(path_job *path, double positive_weight) {
  const uint32_t *weight = path->search->dataset->sample.weight;
  double scale = VS_MIN(weight[0], weight[1]) / VS_MIN(weight[0], positive_weight * weight[1]);
  path->costs[0] = scale;
  path->costs[1] = scale * positive_weight;
}

static void path_load(path_job *path, const vs_rule_set *set) {
  double unit = path->search->dataset->sample.unit;
  path->search->grower.objective = (vs_objective){
      path->costs[set->predicts] / unit, path->costs[!set->predicts] / unit, path->penalty};
  vs_search_load(path->search, set);
}

/* No rules, so that every row gets the class that is costlier to miss. */
static void path_load_nothing(path_job *path) {
  const uint32_t *weight = path->search->dataset->sample.weight;
  path_load(path,
            &(vs_rule_set){.predicts = path->costs[1] * weight[1] <= path->costs[0] * weight[0]});
}

/* Lowers the penalty to the fair one, with rules for the lighter class and, in `both_sides`, for
 *the
 ** other too. Leaves the better set loaded. */
static void path_descend(path_job *path, bool both_sides) {
  vs_search *search = path->search;
  bool many = vs_dataset_is_large(search->dataset);
  uint64_t deadline =
      search->dataset->work + (many ? PATH_BOTH_SIDES_WORK_ON_MANY : PATH_BOTH_SIDES_WORK);
  path_load_nothing(path);
  bool leader = search->set.predicts;
  double fair = vs_search_noise_penalty(search);
  path->penalty = PATH_FIRST_PENALTY * fair;
  for (size_t i = 0; i < 2; i++) path->sides[i].predicts = i, path->sides[i].count = 0;
  for (;;) {
    double losses[2] = {INFINITY, INFINITY};
    for (int turn = !both_sides; turn < 2; turn++) {
      bool predicts = turn ? leader : !leader;
      path_load(path, &path->sides[predicts]);
      vs_search_improve(search, path->penalty < PATH_PERTURBED_PENALTY * fair);
      losses[predicts] =
          vs_search_loss(search) - path->penalty * VS_RULE_COST * (double)search->set.count;
      path->signal = path->signal || vs_search_has_signal(search);
      vs_rule_set_copy(path->pool, &path->sides[predicts], &search->set);
    }
    /* Only conditions count here, and a tie goes to yes: "a or b" reads better than
    ** "unless neither". */
    bool winner = losses[true] <= losses[false] + PATH_TIE;
    if (winner != leader) path_load(path, &path->sides[leader = winner]);
    both_sides &= search->dataset->work < deadline || !search->set.count;
    fair = vs_search_noise_penalty(search);
    if (path->penalty < 1.15 * fair || !vs_search_has_budget(search)) return;
    path->penalty = VS_MAX(path->penalty / PATH_STEP, fair);
  }
}

/* Tries lower penaltys, for concepts that have many small cases but no noise. A longer set is taken
** only if it says more than its length. */
static void path_look_further(path_job *path) {
  vs_search *search = path->search;
  double size = vs_sample_size(&search->dataset->sample), most = vs_search_support(search, 1);
  bool idle = search->dataset->work < PATH_IDLE_WORK, leader = search->set.predicts;
  if (!idle && vs_search_mistakes(search) > PATH_NEARLY_EXACT * size) return;
  vs_rule_set_copy(path->pool, &path->best, &search->set);
  for (bool better = true, exact = vs_search_mistakes(search) == 0;
       !exact && (better || idle) && path->penalty > PATH_LEAST_PENALTY &&
       vs_search_has_budget(search);) {
    path->penalty /= 2;
    better = false;
    for (int turn = 0; turn <= idle && !exact; turn++) {
      vs_rule_set *other = &path->sides[turn ? !leader : leader];
      path_load(path, other);
      vs_search_improve(search, true);
      vs_rule_set_copy(path->pool, other, &search->set);
      double support = vs_search_support(search, 1);
      bool trusted = size < PATH_FEW_ROWS && vs_search_mistakes(search) == 0;
      if (!trusted && (support <= most || support <= 0)) continue;
      better = true;
      most = support;
      exact = vs_search_mistakes(search) == 0;
      path->signal = path->signal || vs_search_has_signal(search);
      vs_rule_set_copy(path->pool, &path->best, &search->set);
    }
  }
  path_load(path, &path->best);
}

/* Finishes the set. Pruning may leave the rules for yes as short and as right as those for no. */
static void path_finish(path_job *path, double strictness) {
  vs_search *search = path->search;
  vs_search_finish(search, strictness);
  if (search->set.predicts || !search->set.count) return;
  double mistakes = vs_search_mistakes(search);
  vs_rule_set_copy(path->pool, &path->best, &search->set);
  path_load(path, &path->sides[true]);
  vs_search_finish(search, strictness);
  if (vs_search_mistakes(search) > mistakes + PATH_TIE ||
      vs_rule_set_conditions(&search->set) > vs_rule_set_conditions(&path->best))
    path_load(path, &path->best);
}

/* Leaves the finished set for these class weights loaded. `boosted` says that the user did not ask
** for them, so that each rule has to prove itself in full. */
static void path_fit(path_job *path, double positive_weight, bool boosted) {
  vs_search *search = path->search;
  path_weigh_classes(path, positive_weight);
  path->signal = false;
  path_descend(path, !boosted);
  if (!boosted) path_look_further(path);
  path->signal |=
      vs_sample_size(&search->dataset->sample) < PATH_FEW_ROWS && vs_search_mistakes(search) == 0;
  if (path->signal) path_finish(path, boosted ? 1 : PATH_STRICTNESS);
  if (!path->signal || !search->set.count)
    path_load_nothing(path);
  else if (positive_weight == 1)
    vs_distill(search, &path->sides[!search->set.predicts]);
}

/* Accuracy and a little of the rare class's F1. Sets the share of that class that is found. */
static double path_merit(vs_search *search, bool rare, double *recall) {
  const uint32_t *weight = search->dataset->sample.weight;
  vs_counts in = vs_search_covered(search), out = vs_search_uncovered(search);
  double found = search->set.predicts == rare ? in.right : out.wrong,
         mistakes = in.wrong + out.right;
  *recall = found / weight[rare];
  return PATH_F1_SHARE * 2 * found / (2 * found + mistakes) - mistakes / (weight[0] + weight[1]);
}

double vs_choose_rules(vs_search *search, double positive_weight) {
  const uint32_t *weight = search->dataset->sample.weight;
  path_job path = {search, search->dataset->pool, {1, 1}};
  double chosen = positive_weight > 0 ? positive_weight : 1, recall;
  if (!search->dataset->feature_count) {
    path.costs[1] = chosen;
    path_load_nothing(&path);
    return chosen;
  }
  path_fit(&path, chosen, false);
  if (positive_weight > 0) return chosen;

  bool rare = weight[1] < weight[0];
  double most = path_merit(search, rare, &recall);
  vs_rule_set kept = {0};
  vs_rule_set_copy(path.pool, &kept, &search->set);
  for (uint64_t boost = 2; recall < PATH_LEAST_RECALL && boost * weight[rare] <= weight[!rare] &&
                           vs_search_has_budget(search);
       boost += boost / 2) {
    double tried = rare ? (double)boost : 1 / (double)boost;
    path_fit(&path, tried, true);
    double merit = path_merit(search, rare, &recall);
    if (!search->set.count) continue;
    if (merit < most) break;
    if (merit == most) continue;
    most = merit;
    chosen = tried;
    vs_rule_set_copy(path.pool, &kept, &search->set);
  }
  path_weigh_classes(&path, chosen);
  path_load(&path, &kept);
  return chosen;
}
