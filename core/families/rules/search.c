#include "families/rules/search.h"

/* New rules are grown from the best first condition on each of a few features, and on one more
** before the search gives up. */
#define SEARCH_STARTS 2
#define SEARCH_LAST_STARTS 3
#define SEARCH_SWEEPS 2
#define SEARCH_ROUNDS 3
/* How much dearer wrongly covered rows are made, to perturb the rules loose. */
#define SEARCH_PERTURBATION 6
/* The noise penalty estimates the one that cross-validation would choose. These come from a
** regression of its logarithm on those of the mistakes and of their share, over public tables. */
#define SEARCH_PENALTY 0.78
#define SEARCH_MISTAKES_POWER 0.17
#define SEARCH_SHARE_POWER 0.15
/* On a large noisy table, dozens of conditions each gain a little, and which of them are found
** changes with a few rows. So a condition must also be worth reading. It has to put right this many
** mistakes where a hundred are left, growing by the power below, or else this share of all that the
** rules gain. These cost about one point of accuracy on public tables, and a quarter of the
** length. */
#define SEARCH_READING_PENALTY 1.0
#define SEARCH_READING_POWER 0.75
#define SEARCH_READING_SHARE 0.05
/* It also has to put right this share of the mistakes that its own rule still makes, or of that
** rule's gain. */
#define SEARCH_OWN_SHARE 0.25

vs_search *vs_search_new(vs_dataset *dataset, size_t max_rules, size_t max_conditions,
                         uint64_t budget) {
  vs_search *search = VS_NEW(dataset->pool, vs_search, 1);
  if (!search) return NULL;
  search->dataset = dataset;
  search->max_rules = VS_MIN(max_rules, VS_MAX_RULES);
  search->budget = budget;
  search->on_trust = vs_sample_size(&dataset->sample) < VS_HANDFUL;
  search->once = vs_dataset_row_set(dataset);
  search->twice = vs_dataset_row_set(dataset);
  if (!vs_grower_begin(dataset, &search->grower)) return NULL;
  search->grower.max_conditions = VS_MIN(max_conditions, VS_MAX_RULE_CONDITIONS);
  return search;
}

void vs_rule_set_copy(vs_pool *pool, vs_rule_set *to, const vs_rule_set *from) {
  to->predicts = from->predicts;
  to->count = VS_RESERVE(pool, to->rules, to->capacity, from->count) ? from->count : 0;
  if (to->count) memcpy(to->rules, from->rules, to->count * sizeof *to->rules);
}

size_t vs_rule_set_conditions(const vs_rule_set *set) {
  size_t conditions = 0;
  for (size_t r = 0; r < set->count; r++) conditions += set->rules[r].count;
  return conditions;
}

/* Brings `once` and `twice` up to date with the rules from number `from` on. */
static void search_unite(vs_search *search, size_t from) {
  const size_t words = search->dataset->words;
  uint64_t *restrict once = search->once, *restrict twice = search->twice;
  if (!from) {
    memset(once, 0, words * sizeof *once);
    memset(twice, 0, words * sizeof *twice);
  }
  for (size_t r = from; r < search->set.count && vs_dataset_work(search->dataset, words / 2 + 1);
       r++) {
    const uint64_t *restrict rows = search->rows[r];
    for (size_t w = 0; w < words; w++) {
      twice[w] |= once[w] & rows[w];
      once[w] |= rows[w];
    }
  }
}

/* Stores the grower as a rule, but leaves `once` and `twice` behind. */
static void search_store(vs_search *search, size_t rule) {
  vs_rule_set *set = &search->set;
  if (!search->rows[rule]) search->rows[rule] = vs_dataset_row_set(search->dataset);
  if (!search->rows[rule] ||
      !VS_RESERVE(search->dataset->pool, set->rules, set->capacity, rule + 1))
    return;
  set->count += rule == set->count;
  set->rules[rule] = search->grower.rule;
  vs_grower_rows(&search->grower, search->rows[rule]);
}

void vs_search_keep(vs_search *search, size_t rule) {
  size_t from = rule == search->set.count ? rule : 0;
  search_store(search, rule);
  search_unite(search, from);
}

void vs_search_drop(vs_search *search, size_t rule) {
  size_t last = --search->set.count;
  uint64_t *freed = search->rows[rule];
  search->set.rules[rule] = search->set.rules[last];
  search->rows[rule] = search->rows[last];
  search->rows[last] = freed;
  search_unite(search, 0);
}

void vs_search_load(vs_search *search, const vs_rule_set *set) {
  search->set.predicts = search->grower.sought = set->predicts;
  search->set.count = 0;
  for (size_t r = 0; r < set->count && vs_ok(search->dataset->pool->context); r++) {
    vs_grower_load(&search->grower, &set->rules[r]);
    search_store(search, r);
  }
  search_unite(search, 0);
}

/* Opens the rows that no rule covers, but for the one whose rows are `own`. */
static void search_open_rows(vs_search *search, const uint64_t *own) {
  const size_t words = search->dataset->words;
  const uint64_t *all = search->dataset->all, *once = search->once, *twice = search->twice;
  uint64_t *restrict open = search->grower.open;
  for (size_t w = 0; w < words; w++) open[w] = all[w] & ~(twice[w] | (once[w] & ~own[w]));
  if (search->each_pays) {
    size_t split = search->dataset->negative_words, from = search->grower.sought ? 0 : split;
    memcpy(open + from, all + from, (search->grower.sought ? split : words - split) * sizeof *open);
  }
  vs_dataset_work(search->dataset, words / 2);
}

void vs_search_open(vs_search *search, size_t rule) {
  search_open_rows(search, search->rows[rule]);
  vs_grower_load(&search->grower, &search->set.rules[rule]);
}

vs_counts vs_search_covered(vs_search *search) {
  return vs_dataset_weigh(search->dataset, search->once, search->once, search->grower.sought);
}

vs_counts vs_search_uncovered(vs_search *search) {
  const uint32_t *weight = search->dataset->sample.weight;
  bool sought = search->grower.sought;
  return vs_counts_without((vs_counts){weight[sought], weight[!sought]}, vs_search_covered(search));
}

double vs_search_mistakes(vs_search *search) {
  const vs_objective *objective = &search->grower.objective;
  return objective->reward * vs_search_uncovered(search).right +
         objective->loss * vs_search_covered(search).wrong;
}

double vs_search_loss(vs_search *search) {
  double cost = 0;
  for (size_t r = 0; r < search->set.count; r++) cost += vs_conjunction_cost(&search->set.rules[r]);
  return vs_search_mistakes(search) + search->grower.objective.penalty * cost;
}

double vs_search_noise(vs_search *search) {
  const uint32_t *weight = search->dataset->sample.weight;
  double mistakes = vs_search_covered(search).wrong + vs_search_uncovered(search).right;
  return mistakes / VS_MAX(VS_MIN(weight[false], weight[true]), 1U);
}

/* It grows slowly with the number of mistakes and with their share. */
double vs_noise_penalty(double mistakes, double size) {
  return SEARCH_PENALTY * vs_exp(SEARCH_MISTAKES_POWER * vs_ln(mistakes + 0.5) +
                                 SEARCH_SHARE_POWER * vs_ln(10 * (mistakes + 0.5) / size + 0.05));
}

double vs_reading_penalty(double mistakes) {
  return SEARCH_READING_PENALTY * vs_exp(SEARCH_READING_POWER * vs_ln((mistakes + 0.5) / 100));
}

/* Each condition counts as one more mistake, for the one that it may hide. */
double vs_search_noise_penalty(vs_search *search) {
  double mistakes = vs_search_mistakes(search) + (double)vs_rule_set_conditions(&search->set);
  double penalty = vs_noise_penalty(mistakes, vs_sample_size(&search->dataset->sample));
  if (search->drafts) return VS_DRAFT_PENALTY * penalty;
  double gain = vs_score_of(&search->grower.objective, vs_search_covered(search));
  return VS_MAX(
      penalty, VS_MIN(vs_reading_penalty(vs_search_mistakes(search)), SEARCH_READING_SHARE * gain));
}

static bool search_refit(vs_search *search, bool thorough) {
  vs_objective *objective = &search->grower.objective;
  const double usual = objective->penalty;
  if (!search->each_pays && !search->drafts)
    objective->penalty =
        VS_MAX(usual, SEARCH_OWN_SHARE * VS_MIN(objective->loss * search->grower.counts.wrong,
                                                vs_score_of(objective, search->grower.counts)));
  bool refitted = vs_refit_rule(&search->grower, thorough);
  objective->penalty = usual;
  return refitted;
}

/* Refits every rule, and drops those that do not pay. */
static void search_sweep(vs_search *search, bool thorough) {
  bool changed = true;
  for (int sweep = 0; changed && sweep < SEARCH_SWEEPS; sweep++, thorough = false) {
    changed = false;
    for (size_t r = search->set.count; r-- && vs_search_has_budget(search);) {
      vs_search_open(search, r);
      bool refitted = search_refit(search, thorough), pays = vs_grower_value(&search->grower) > 0;
      if (!pays)
        vs_search_drop(search, r);
      else if (refitted)
        vs_search_keep(search, r);
      else
        search->set.rules[r] = search->grower.rule;
      changed |= refitted || !pays;
    }
  }
}

/* Adds a rule, if one that pays can be grown. */
static bool search_add(vs_search *search) {
  vs_grower *grower = &search->grower;
  if (search->set.count >= search->max_rules || !vs_search_has_budget(search) ||
      grower->objective.reward * vs_search_uncovered(search).right <= grower->objective.penalty)
    return false;
  search_open_rows(search, search->twice);
  vs_histogram histogram = vs_histogram_of(grower->cache, grower->open, grower->sought);
  vs_split starts[SEARCH_LAST_STARTS];
  vs_conjunction best = {0};
  size_t count = vs_best_splits(search->dataset, &histogram, NULL, SEARCH_LAST_STARTS, starts);
  if (!count) count = vs_any_split(search->dataset, &histogram, &starts->condition);
  double most = 0;
  for (size_t i = 0; i < count && (i < SEARCH_STARTS || !best.count); i++) {
    vs_grower_load(grower, &(vs_conjunction){1, {starts[i].condition}});
    if (!vs_grow_rule(grower) || vs_grower_value(grower) <= most) continue;
    most = vs_grower_value(grower);
    best = grower->rule;
  }
  /* Gain favours large segments, and can miss the one small one that there is. */
  if (!best.count && !search->set.count) {
    histogram = vs_histogram_of(grower->cache, grower->open, grower->sought);
    most = grower->objective.penalty * VS_RULE_COST;
    best.count =
        vs_best_split(search->dataset, &histogram, &grower->objective, &most, best.conditions);
  }
  if (!best.count) return false;
  vs_grower_load(grower, &best);
  vs_search_keep(search, search->set.count);
  return true;
}

static void search_descend(vs_search *search, bool thorough) {
  int rounds = vs_dataset_is_large(search->dataset) ? 1 : SEARCH_ROUNDS;
  search_sweep(search, thorough);
  for (int round = 0; round < rounds && search_add(search); round++) {
    while (search_add(search)) continue;
    search_sweep(search, false);
  }
}

/* No one move splits a rule that is too general into several that are right. Making its mistakes
** dearer for a while does: it narrows, and new rules take up the rows that it lets go. Nor does
** one move clear an exception that lies within several rules, unless each has to pay for it. */
void vs_search_improve(vs_search *search, bool perturb) {
  vs_objective *objective = &search->grower.objective, usual = *objective;
  if (!perturb || !vs_dataset_is_large(search->dataset)) search_descend(search, false);
  if (!perturb || !vs_search_has_budget(search) || vs_search_mistakes(search) == 0) return;
  double loss = vs_search_loss(search);
  vs_rule_set_copy(search->dataset->pool, &search->before, &search->set);
  objective->loss *= SEARCH_PERTURBATION;
  search->each_pays = true;
  search_descend(search, true);
  search->each_pays = false;
  *objective = usual;
  search_descend(search, true);
  if (vs_search_loss(search) > loss) vs_search_load(search, &search->before);
}
