/* The regularisation path. The penalty of a condition starts high and falls step by step, each
** search starting from the rules of the last, so that the strongest rules come first. It stops at a
** penalty that follows the noise which the rules leave: where few mistakes remain, a condition need
** put right only a row or two. That chooses as well as cross-validating the penalty does, at a
** fifth of the work.
**
** If one class is the smaller, each step also chooses the threshold: the rate of that class above
** which a rule should take rows in. Accuracy alone would set it at a half, which finds nothing
** where the class is rare. See path_threshold(). */
#include "families/rules/path.h"

#include "families/rules/distill.h"

/* The first penalty, and the one below which the search is perturbed, as multiples of the last. */
#define PATH_FIRST_PENALTY 8
#define PATH_PERTURBED_PENALTY 1.5
#define PATH_STEP 2.5
#define PATH_LEAST_PENALTY 0.2
#define PATH_TIE 1e-6
/* The share of its description that each part of a nearly exact set needs evidence for, once the
** whole set has shown that it is no accident. */
#define PATH_LEAST_STRICTNESS 0.5
/* After this much work, only the better of the two classes is pursued. Many rows tell sooner which
** that is. */
#define PATH_BOTH_SIDES_WORK 100000000
#define PATH_BOTH_SIDES_WORK_ON_MANY 10000000
/* Up to this much work on so few rows, or this share of mistakes, penalties below the last are
** tried too. */
#define PATH_IDLE_ROWS 500
#define PATH_IDLE_WORK 1e6
#define PATH_NEARLY_EXACT 0.02
/* A draft tries them only below this much noise. */
#define PATH_DRAFT_NOISE 0.1
/* The threshold as a share of F1 is the first of these, plus the second times F1. A half would give
** the greatest F1 (Lipton, Elkan and Narayanaswamy, 2014), which is flat near there. Good rules go
** above that, to save false alarms. Weak ones stay below, as their training F1 is too high. The two
** were chosen by cross-validation on 24 public tables. */
#define PATH_F1_SHARE 0.3
#define PATH_F1_SLOPE 0.6
/* From here on the threshold is a half, which is as good and easier to explain. */
#define PATH_NEARLY_HALF 0.45
/* The threshold stays this many standard errors below the rate within the rules. */
#define PATH_STANDARD_ERRORS 2

typedef struct {
  vs_search *search;
  vs_pool *pool;
  vs_rule_choice *choice;
  bool adapts;     /* whether the threshold is chosen, for rules that predict `smaller` */
  bool smaller;    /* the class that weighs less */
  double costs[2]; /* of a mistake on one observation of each class */
  double penalty;
  bool signal; /* some set on the way has shown evidence */
  vs_rule_set sides[2], best;
} path_job;

/* The dearer mistake costs 1, so that one scale of penalties serves every threshold. */
static void path_weigh_classes(path_job *path, double positive_weight) {
  path->choice->positive_weight = positive_weight;
  path->costs[true] = VS_MIN(positive_weight, 1);
  path->costs[false] = path->costs[true] / positive_weight;
}

/* The threshold that suits rules with these counts inside and outside. It is at least the one at
** which the two rates are equally likely, which gives the split with the most evidence. From there
** it rises towards a share of F1, but only so far that the rules are still clearly above it. */
static double path_threshold(vs_counts in, vs_counts out, double unit) {
  double size = (in.right + in.wrong) / unit;
  double inside = (in.right / unit + 0.5) / (size + 1);
  double outside = (out.right / unit + 0.5) / ((out.right + out.wrong) / unit + 1);
  if (inside <= outside) return 0.5;
  double even = 1 / (1 + vs_ln(inside / outside) / vs_ln((1 - outside) / (1 - inside)));
  double f1 = 2.0 * in.right / (2.0 * in.right + in.wrong + out.right);
  double clear = inside - PATH_STANDARD_ERRORS * sqrt(inside * (1 - inside) / (size + 1));
  double threshold = VS_MAX(even, VS_MIN((PATH_F1_SHARE + PATH_F1_SLOPE * f1) * f1, clear));
  return threshold < PATH_NEARLY_HALF ? threshold : 0.5;
}

/* Sets the classes' weights from the rows that some rules for the smaller class cover. */
static void path_adapt(path_job *path, vs_counts covered) {
  const vs_sample *sample = &path->search->dataset->sample;
  vs_counts all = {sample->weight[path->smaller], sample->weight[!path->smaller]};
  double threshold =
      path_threshold(covered, vs_counts_without(all, covered), sample->of_examples.unit);
  double odds = threshold / (1 - threshold);
  path_weigh_classes(path, path->smaller ? 1 / odds : odds);
}

static void path_set_objective(path_job *path, bool predicts) {
  double unit = path->search->dataset->sample.of_examples.unit;
  path->search->grower.objective =
      (vs_objective){path->costs[predicts] / unit, path->costs[!predicts] / unit, path->penalty};
}

/* The first threshold is that for the condition with the most evidence. That is the best one at
** some threshold, so a few are tried, from just above the rate in the whole table. */
static void path_adapt_to_best_split(path_job *path) {
  static const double odds_ratios[] = {1.15, 1.4, 1.8, 2.5, 4, 10};
  vs_dataset *dataset = path->search->dataset;
  vs_grower *grower = &path->search->grower;
  const vs_histogram histogram = vs_histogram_of(grower->cache, dataset->all, path->smaller);
  const double unit = dataset->sample.of_examples.unit,
               odds = (double)histogram.total.right / histogram.total.wrong;
  double most = -INFINITY;
  for (size_t i = 0; i < VS_COUNT(odds_ratios); i++) {
    vs_condition split;
    double score = -INFINITY;
    if (!vs_best_split(dataset, &histogram,
                       &(vs_objective){1 / unit, odds_ratios[i] * odds / unit, 2}, &score, &split))
      return;
    double support = vs_grower_support(grower, &split, dataset->all, path->smaller);
    if (support <= most) continue;
    most = support;
    path_adapt(path, vs_dataset_weigh(dataset, grower->trial, dataset->all, path->smaller));
  }
}

static void path_load(path_job *path, const vs_rule_set *set) {
  path_set_objective(path, set->predicts);
  vs_search_load(path->search, set);
}

/* The class that costs less in all to miss. Without rules, every row gets the other. */
static bool path_lighter_class(const path_job *path) {
  const uint32_t *weight = path->search->dataset->sample.weight;
  return path->adapts ? path->smaller : path->costs[1] * weight[1] <= path->costs[0] * weight[0];
}

static void path_load_nothing(path_job *path) {
  path_load(path, &(vs_rule_set){.predicts = path_lighter_class(path)});
}

/* Improves the set for one class at the current penalty. Returns its loss, in which only conditions
** count and rules do not: "a or b" reads as well as "unless neither". */
static double path_step(path_job *path, bool predicts, bool perturb) {
  vs_search *search = path->search;
  path_load(path, &path->sides[predicts]);
  vs_search_improve(search, perturb);
  path->signal = path->signal || vs_search_has_signal(search);
  vs_rule_set_copy(path->pool, &path->sides[predicts], &search->set);
  return vs_search_loss(search) - path->penalty * VS_RULE_COST * (double)search->set.count;
}

/* Follows the path for each class that the rules may predict. Leaves the better set loaded. */
static void path_descend(path_job *path) {
  vs_search *search = path->search;
  const bool *may_predict = path->choice->may_predict;
  bool both_sides = may_predict[0] && may_predict[1];
  uint64_t deadline =
      search->dataset->work +
      (vs_dataset_is_large(search->dataset) ? PATH_BOTH_SIDES_WORK_ON_MANY : PATH_BOTH_SIDES_WORK);
  bool leader = both_sides ? path_lighter_class(path) : may_predict[true];
  for (size_t i = 0; i < 2; i++) path->sides[i].predicts = i, path->sides[i].count = 0;
  path_load(path, &path->sides[leader]);
  double last = vs_search_noise_penalty(search);
  path->penalty =
      PATH_FIRST_PENALTY *
      (search->drafts ? last : fmax(last, vs_reading_penalty(vs_search_mistakes(search))));
  for (;;) {
    double losses[2] = {INFINITY, INFINITY};
    bool perturb = !search->drafts && path->penalty < PATH_PERTURBED_PENALTY * last;
    if (both_sides) losses[!leader] = path_step(path, !leader, perturb);
    losses[leader] = path_step(path, leader, perturb);
    bool winner = losses[true] <= losses[false] + PATH_TIE;
    if (winner != leader) path_load(path, &path->sides[leader = winner]);
    both_sides &= search->dataset->work < deadline || !search->set.count;
    last = vs_search_noise_penalty(search);
    if (path->penalty < 1.15 * last || !vs_search_has_budget(search)) return;
    if (path->adapts && search->set.count) {
      vs_counts covered = vs_search_covered(search), left = vs_search_uncovered(search);
      path_adapt(path, leader == path->smaller ? covered : (vs_counts){left.wrong, left.right});
      path_set_objective(path, leader);
      last = vs_search_noise_penalty(search);
    }
    path->penalty = VS_MAX(path->penalty / PATH_STEP, last);
  }
}

/* A handful of rows can prove nothing, so rules that fit them all are taken on trust: the fewer the
** rows, the more their description may exceed their evidence. */
static bool path_fits_a_handful(vs_search *search) {
  return search->on_trust && vs_search_mistakes(search) == 0 &&
         vs_search_support(search) > vs_sample_size(&search->dataset->sample) - VS_HANDFUL;
}

/* Tries lower penalties, for concepts that have many small cases but no noise. A longer set is
** taken only if it says more than its length. */
static void path_look_further(path_job *path) {
  vs_search *search = path->search;
  double size = vs_sample_size(&search->dataset->sample), most = vs_search_support(search);
  bool idle = search->dataset->work < PATH_IDLE_WORK && size < PATH_IDLE_ROWS,
       leader = search->set.predicts;
  if (!idle && vs_search_mistakes(search) > PATH_NEARLY_EXACT * size) return;
  vs_rule_set_copy(path->pool, &path->best, &search->set);
  for (bool better = true, exact = vs_search_mistakes(search) == 0;
       !exact && (better || idle) && path->penalty > PATH_LEAST_PENALTY &&
       vs_search_has_budget(search);) {
    path->penalty /= 2;
    better = false;
    for (int turn = 0; turn <= (idle && path->choice->may_predict[!leader]) && !exact; turn++) {
      path_step(path, turn ? !leader : leader, true);
      double support = vs_search_support(search);
      if (!path_fits_a_handful(search) && (support <= most || support <= 0)) continue;
      better = true;
      most = support;
      exact = vs_search_mistakes(search) == 0;
      vs_rule_set_copy(path->pool, &path->best, &search->set);
    }
  }
  path_load(path, &path->best);
}

/* Noise offers more accidents to fit, and the parts of a noisy set have to prove themselves in
** full. */
static double path_strictness(vs_search *search) {
  return VS_MIN(PATH_LEAST_STRICTNESS + vs_search_noise(search), 1);
}

static bool path_has_negation(const vs_rule_set *set) {
  for (const vs_conjunction *rule = set->rules; rule < set->rules + set->count; rule++)
    for (size_t i = 0; i < rule->count; i++)
      if (vs_condition_is_negation(&rule->conditions[i])) return true;
  return false;
}

/* Finishes the set. The rules for yes replace those for no if pruning leaves them as short and as
** right, or if those for no would be a double negative. */
static void path_finish(path_job *path) {
  vs_search *search = path->search;
  vs_search_finish(search, path_strictness(search));
  if (search->set.predicts || !search->set.count || !path->choice->may_predict[true]) return;
  double mistakes = vs_search_mistakes(search);
  bool double_negative = path_has_negation(&search->set);
  vs_rule_set_copy(path->pool, &path->best, &search->set);
  if (double_negative) path_step(path, true, true);
  path_load(path, &path->sides[true]);
  vs_search_finish(search, path_strictness(search));
  if (double_negative && search->set.count) return;
  if (vs_search_mistakes(search) > mistakes + PATH_TIE ||
      vs_rule_set_conditions(&search->set) > vs_rule_set_conditions(&path->best))
    path_load(path, &path->best);
}

/* Leaves a finished set loaded, and returns whether it has rules. */
static bool path_fit(path_job *path) {
  vs_search *search = path->search;
  path->signal = false;
  if (path->adapts) path_adapt_to_best_split(path);
  path_descend(path);
  if (!search->drafts || search->on_trust || vs_search_noise(search) < PATH_DRAFT_NOISE)
    path_look_further(path);
  if (!path->signal && !path_fits_a_handful(search)) return false;
  path_finish(path);
  if (search->set.count && !search->drafts)
    vs_distill(search, path->choice->may_predict[!search->set.predicts]
                           ? &path->sides[!search->set.predicts]
                           : NULL);
  return search->set.count > 0;
}

/* "Two of these must hold" is a few short rules for no, and many long ones for yes, each with
** too few rows to show. So on a small table the class that was not asked for is searched too,
** and if its rules are far better they are restated. */
static void path_try_other_class(path_job *path, double positive_weight) {
  vs_search *search = path->search;
  const bool *may_predict = path->choice->may_predict;
  double noise = vs_search_noise(search), support = fmax(vs_search_support(search), 0);
  if (may_predict[false] == may_predict[true] || noise == 0 || !search->dataset->feature_count ||
      search->dataset->work > PATH_IDLE_WORK)
    return;
  vs_rule_choice choice = {{may_predict[true], may_predict[false]}};
  path_job other = {search, path->pool, &choice, .smaller = path->smaller};
  path_weigh_classes(&other, positive_weight);
  vs_rule_set_copy(path->pool, &path->best, &search->set);
  if (path_fit(&other) && vs_search_noise(search) < noise / 2 &&
      vs_search_support(search) > support && vs_search_complement(search)) {
    path_set_objective(&other, search->set.predicts);
    vs_search_finish(search, 0);
    path_weigh_classes(path, positive_weight);
  } else {
    path_load(path, &path->best);
  }
}

static void path_choose(path_job *path, double given) {
  const bool searchable = path->search->dataset->feature_count > 0;
  path->adapts = !given && path->smaller;
  if (searchable && path_fit(path)) return;
  /* Where yes is the usual answer, rare cases of no are sought only if there is no other to
  ** give. */
  path->adapts = !given && !path->smaller;
  if (searchable && path->adapts && path_fit(path)) return;
  path->adapts = false;
  path_weigh_classes(path, given ? given : 1);
  path_load_nothing(path);
}

void vs_choose_rules(vs_search *search, vs_rule_choice *choice) {
  const uint32_t *weight = search->dataset->sample.weight;
  const double given = choice->positive_weight;
  path_job path = {search, search->dataset->pool, choice, .smaller = weight[1] <= weight[0]};
  path_weigh_classes(&path, given ? given : 1);
  path_choose(&path, given);
  if (!search->drafts) path_try_other_class(&path, given ? given : 1);
}
