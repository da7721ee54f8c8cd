/* The conjunction that is being grown or refitted, judged on the open rows. In a set of rules they
** are those that no other rule covers.
**
** It keeps the rows that pass all its conditions and those that fail at most one, so that trying
** the rule without any one condition takes a single pass. */
#ifndef VS_DATA_GROWER_H
#define VS_DATA_GROWER_H

#include "data/split.h"

/* The cost of a rule, beyond that of its conditions. */
#define VS_RULE_COST 0.3
/* Gains below this are not real. */
#define VS_ROUNDING_ERROR 1e-6

/* The dataset's pool owns all arrays. */
typedef struct {
  vs_dataset *dataset;
  vs_histogram_cache *cache;
  /* These four are for the user of the grower to set. */
  bool sought; /* the class that the rule predicts */
  vs_objective objective;
  size_t max_conditions;
  uint64_t *open;

  vs_conjunction rule;
  vs_counts counts;                       /* of `passing` */
  uint64_t *held[VS_MAX_RULE_CONDITIONS]; /* all rows that satisfy each condition */
  uint64_t *passing, *near;               /* open rows that fail none, and at most one */
  uint64_t *rest;                         /* set by vs_grower_without() */
  uint64_t *trial, *spare;
} vs_grower;

bool vs_grower_begin(vs_dataset *dataset, vs_grower *grower);

double vs_conjunction_cost(const vs_conjunction *rule);

VS_INLINE double vs_grower_value(const vs_grower *grower) {
  return vs_score_of(&grower->objective, grower->counts) -
         grower->objective.penalty * vs_conjunction_cost(&grower->rule);
}

/* Starts from a rule, against the current open rows. */
void vs_grower_load(vs_grower *grower, const vs_conjunction *rule);

/* Sets `rest` to the open rows that pass all conditions but number `at`, and weighs them. With
** `at` one past the last condition, that is `passing`. */
vs_counts vs_grower_without(vs_grower *grower, size_t at);

/* Puts a condition in place of number `at`, or after the last. Others may move. */
void vs_grower_put(vs_grower *grower, size_t at, const vs_condition *condition);
void vs_grower_drop(vs_grower *grower, size_t at);

/* The score that a condition in place `at` has to beat. */
double vs_grower_score(const vs_grower *grower, size_t at);

/* The same as vs_grower_put(), after vs_grower_without(), but only if it raises the rule's value by
** more than `margin`. Returns whether it did. */
bool vs_grower_try(vs_grower *grower, size_t at, const vs_condition *condition, double margin);

/* The evidence, beyond its description, that a condition singles out the class `sought` among some
** rows. Overwrites `trial`. */
double vs_grower_support(vs_grower *grower, const vs_condition *condition, const uint64_t *among,
                         bool sought);

/* Sets `rows` to all that the rule covers, open or not. */
void vs_grower_rows(vs_grower *grower, uint64_t *rows);

/* Drops, swaps and adds conditions while that raises the rule's value, and returns whether it did.
** Unless `thorough`, conditions whose surroundings have not changed are not tried again. */
bool vs_refit_rule(vs_grower *grower, bool thorough);

/* A conjunction, with the statistics of the open rows that it covers. */
typedef struct {
  vs_conjunction rule;
  vs_counts counts;
  double value; /* as vs_grower_value() would have it */
} vs_candidate;

/* Beam search: extends the best `width` conjunctions of each length by one condition, up to the
** grower's limit. Writes those of every length to `found`, which has room for `width` of each, and
** returns how many they are. The best comes first. The grower's rule is lost. */
size_t vs_beam_search(vs_grower *grower, size_t width, vs_candidate *found);

/* For VS_NET_REWARD. Adds the most promising conditions until the rule is pure, keeps its best
** beginning, and refits that. Returns whether the rule is then worth its penalty. */
bool vs_grow_rule(vs_grower *grower);

/* For VS_NET_REWARD. Moves bound number `at` from the edge of a bin to the best value nearby, if
** that gains enough. Returns whether it did. */
bool vs_refine_threshold(vs_grower *grower, size_t at);

/* Moves bound number `at` to a round number. If `exactly`, no open row changes sides for the worse;
** otherwise the number is from the middle of those that do about as well as the best. */
void vs_round_threshold(vs_grower *grower, size_t at, bool exactly);

#endif
