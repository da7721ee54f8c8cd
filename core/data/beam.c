/* Beam search for the conjunctions that score highest. */
#include "base/sort.h"
#include "data/grower.h"

/* The best conjunctions of one length, the best first. */
typedef struct {
  vs_candidate *kept;
  size_t count, width;
} beam_level;

/* The value that a conjunction has to beat to be kept. */
static double beam_floor(const beam_level *level) {
  return level->count == level->width ? level->kept[level->count - 1].value : -INFINITY;
}

/* The same conditions in another order cover the same rows, and only the better of the two
** stays. */
static void beam_keep(beam_level *level, const vs_candidate *candidate) {
  size_t at = 0;
  while (at < level->count && (level->kept[at].counts.right != candidate->counts.right ||
                               level->kept[at].counts.wrong != candidate->counts.wrong))
    at++;
  if (at == level->width) at--;
  if (at == level->count)
    level->count++;
  else if (candidate->value <= level->kept[at].value)
    return;
  for (; at && level->kept[at - 1].value < candidate->value; at--)
    level->kept[at] = level->kept[at - 1];
  level->kept[at] = *candidate;
}

static vs_counts beam_counts(const vs_histogram *histogram, const vs_condition *condition) {
  const size_t offset = condition->feature->offset;
  vs_counts counts = {0};
  for (size_t bin = 0; bin < condition->feature->bins.count; bin++)
    if (vs_bit(condition->bins, bin))
      counts = vs_counts_with(
          counts, (vs_counts){histogram->right[offset + bin], histogram->wrong[offset + bin]});
  return counts;
}

/* Whether a rule has a condition that one more of this form would only tighten. */
static bool beam_tightens(const vs_conjunction *rule, const vs_condition *condition) {
  for (const vs_condition *own = rule->conditions; own < rule->conditions + rule->count; own++)
    if (own->feature == condition->feature && own->relation == condition->relation &&
        (vs_is_bound(own) || own->feature->set_costs))
      return true;
  return false;
}

/* Offers a conjunction with its best further condition on each feature. */
static void beam_extend(vs_grower *grower, const vs_conjunction *rule, beam_level *next) {
  vs_dataset *dataset = grower->dataset;
  const vs_objective *objective = &grower->objective;
  memcpy(grower->rest, grower->open, dataset->words * sizeof *grower->rest);
  for (size_t i = 0; i < rule->count; i++) {
    vs_condition_rows(dataset, &rule->conditions[i], grower->trial, grower->spare);
    vs_bits_and(grower->rest, grower->rest, grower->trial, dataset->words);
  }
  vs_histogram histogram = vs_histogram_of(grower->cache, grower->rest, grower->sought);
  const double paid = objective->penalty * vs_conjunction_cost(rule);
  vs_candidate longer = {*rule};
  vs_condition *added = &longer.rule.conditions[longer.rule.count++];
  for (size_t f = 0; f < dataset->feature_count; f++) {
    double score = beam_floor(next) + paid;
    if (!vs_best_split_on(dataset, &dataset->features[f], &histogram, objective, &score, added) ||
        beam_tightens(rule, added))
      continue;
    longer.counts = beam_counts(&histogram, added);
    longer.value = score - paid;
    beam_keep(next, &longer);
  }
}

static int beam_by_value(const void *a, const void *b, const void *unused) {
  (void)unused;
  return VS_ORDER(((const vs_candidate *)b)->value, ((const vs_candidate *)a)->value);
}

size_t vs_beam_search(vs_grower *grower, size_t width, vs_candidate *found) {
  beam_level level = {found, 0, width};
  beam_extend(grower, &(vs_conjunction){0}, &level);
  for (size_t length = 1; length < grower->max_conditions; length++) {
    beam_level next = {level.kept + level.count, 0, width};
    for (size_t i = 0; i < level.count; i++) beam_extend(grower, &level.kept[i].rule, &next);
    level = next;
  }
  size_t count = (size_t)(level.kept - found) + level.count;
  return vs_sort(grower->dataset->pool->context, found, count, sizeof *found, beam_by_value, NULL)
             ? count
             : 0;
}
