/* The draft: the one rule that is being worked on, judged on the rows that other rules leave open.
**
** It keeps the rows that pass all its conditions and those that fail at most one, so that trying
** the rule without any one condition takes a single pass. */
#ifndef VS_FAMILIES_RULES_DRAFT_H
#define VS_FAMILIES_RULES_DRAFT_H

#include "families/rules/scan.h"

/* The cost of a rule, beyond that of its conditions. */
#define VS_RULE_COST 0.3

/* The grid's pool owns all arrays. */
typedef struct {
  vs_grid *grid;
  vs_tallies *tallies;
  /* These four are for the user of the draft to set. */
  bool sought; /* the class that the rule predicts */
  vs_tariff tariff;
  size_t max_conditions;
  uint64_t *open;

  vs_conjunction rule;
  vs_hits hits;                           /* of `passing` */
  uint64_t *held[VS_MAX_RULE_CONDITIONS]; /* all rows that satisfy each condition */
  uint64_t *passing, *near;               /* open rows that fail none, and at most one */
  uint64_t *rest;                         /* set by vs_draft_without() */
  uint64_t *trial, *spare;
} vs_draft;

bool vs_draft_begin(vs_grid *grid, vs_draft *draft);

double vs_conjunction_cost(const vs_conjunction *rule);

VS_INLINE double vs_draft_value(const vs_draft *draft) {
  return vs_worth(&draft->tariff, draft->hits) -
         draft->tariff.price * vs_conjunction_cost(&draft->rule);
}

/* Starts from a rule, against the current open rows. */
void vs_draft_load(vs_draft *draft, const vs_conjunction *rule);

/* Sets `rest` to the open rows that pass all conditions but number `at`, and weighs them. With
** `at` one past the last condition, that is `passing`. */
vs_hits vs_draft_without(vs_draft *draft, size_t at);

/* Puts a condition in place of number `at`, or after the last. Others may move. */
void vs_draft_put(vs_draft *draft, size_t at, const vs_condition *condition);
void vs_draft_drop(vs_draft *draft, size_t at);

/* The same as vs_draft_put(), after vs_draft_without(), but only if it raises the rule's value by
** more than `margin`. Returns whether it did. */
bool vs_draft_try(vs_draft *draft, size_t at, const vs_condition *condition, double margin);

/* Sets `rows` to all that the rule covers, open or not. */
void vs_draft_rows(vs_draft *draft, uint64_t *rows);

/* Drops, swaps and adds conditions while that raises the rule's value, and returns whether it did.
** Unless `thorough`, conditions whose surroundings have not changed are not tried again. */
bool vs_draft_refit(vs_draft *draft, bool thorough);

/* Adds the most promising conditions until the rule is pure, keeps its best beginning, and refits
** that. Returns whether the rule is then worth its price. */
bool vs_draft_grow(vs_draft *draft);

/* Moves bound number `at` from the edge of a bin to the best value nearby, if that gains enough.
** Returns whether it did. */
bool vs_draft_sharpen(vs_draft *draft, size_t at);

/* Moves bound number `at` to a round number. If `exactly`, no open row changes sides for the worse;
** otherwise the number is from the middle of those that do about as well as the best. */
void vs_draft_round(vs_draft *draft, size_t at, bool exactly);

#endif
