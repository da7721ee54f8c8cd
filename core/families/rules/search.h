/* The search for a set of rules that all predict one class.
**
** It maximises the worth of the rows that the set covers, less the penalty of its conditions, by
** local moves: refit each rule against the rows that the others leave open, drop it if it no
** longer pays, and grow new rules on what is left. */
#ifndef VS_FAMILIES_RULES_SEARCH_H
#define VS_FAMILIES_RULES_SEARCH_H

#include "data/grower.h"

#define VS_MAX_RULES 400
/* Fewer observations can prove next to nothing, so rules that fit them all are taken on trust. */
#define VS_HANDFUL 32

/* The share of the noise penalty that the rules of a decision list pay, as cross-validation
** chose. */
#define VS_DRAFT_PENALTY 0.62

/* Starts zeroed. The dataset's pool owns the array. */
typedef struct {
  bool predicts;
  size_t count, capacity;
  vs_conjunction *rules;
} vs_rule_set;

/* The dataset's pool owns all arrays. The class and the objective are the grower's. */
typedef struct {
  vs_dataset *dataset;
  vs_grower grower;
  size_t max_rules;
  double min_rows; /* that a finished rule covers */
  uint64_t budget; /* the dataset's work at which improving stops */
  bool on_trust;   /* the rows are a handful */
  /* Zero, or how many searches like this one draft rules that will be refitted together. Each is
  ** then quick and lenient, but needs that many times the odds to show a signal. */
  size_t drafts;
  bool each_pays; /* whether a rule pays for a mistake that another also makes */
  vs_rule_set set, before;
  uint64_t *rows[VS_MAX_RULES]; /* all that each rule covers */
  uint64_t *once, *twice;       /* the rows that at least one rule covers, and at least two */
} vs_search;

/* NULL on failure. */
vs_search *vs_search_new(vs_dataset *dataset, size_t max_rules, size_t max_conditions,
                         uint64_t budget);

void vs_rule_set_copy(vs_pool *pool, vs_rule_set *to, const vs_rule_set *from);

size_t vs_rule_set_conditions(const vs_rule_set *set);

VS_INLINE bool vs_search_has_budget(const vs_search *search) {
  return search->dataset->work < search->budget && vs_ok(search->dataset->pool->context);
}

/* Makes a copy of `set` the current one. */
void vs_search_load(vs_search *search, const vs_rule_set *set);

/* Makes a rule the grower, against the rows that the others leave open. */
void vs_search_open(vs_search *search, size_t rule);
/* Puts the grower in place of a rule, or after the last. */
void vs_search_keep(vs_search *search, size_t rule);
/* The last rule takes its place. */
void vs_search_drop(vs_search *search, size_t rule);

/* The rows that some rule covers, and those that none does. */
vs_counts vs_search_covered(vs_search *search);
vs_counts vs_search_uncovered(vs_search *search);

/* What the set's mistakes cost at the objective, and that plus the penalty of its rules. */
double vs_search_mistakes(vs_search *search);
double vs_search_loss(vs_search *search);

/* The weight of the set's mistakes, as a share of that of the smaller class. */
double vs_search_noise(vs_search *search);

/* What a unit of cost should earn, in mistakes put right, where rules make so many mistakes on so
** many observations; and the same for the search's own set. */
double vs_noise_penalty(double mistakes, double size);
double vs_search_noise_penalty(vs_search *search);

/* The most that it has to earn to be worth reading. */
double vs_reading_penalty(double mistakes);

/* Lowers the loss as far as local moves and the budget allow. To `perturb` finds better sets, and
** takes about three times as long. */
void vs_search_improve(vs_search *search, bool perturb);

/* Replaces the set with rules for the other class that give its examples of that class the same
** answers. Returns false, and leaves any set, if that takes more than the limits allow. */
bool vs_search_complement(vs_search *search);

/* Drops the conditions and rules that chance could explain, and rounds the bounds. What stays has
** evidence for `strictness` times the nats that describe it, and none of it is redundant. */
void vs_search_finish(vs_search *search, double strictness);

/* Whether finishing at this strictness would drop nothing. */
bool vs_search_survives_pruning(vs_search *search, double strictness);

/* The evidence for the set as a whole, less the nats that describe it. */
double vs_search_support(vs_search *search);

VS_INLINE double vs_search_signal_nats(const vs_search *search) {
  return VS_SIGNAL_NATS + (search->drafts ? vs_ln((double)search->drafts) : 0);
}

/* Whether the set, or one of its rules alone, shows more than searching noise would find. */
bool vs_search_has_signal(vs_search *search);

#endif
