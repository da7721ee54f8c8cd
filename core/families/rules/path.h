/* Chooses the rule set: which class its rules predict, what a condition has to earn, and what a
** rare class weighs. */
#ifndef VS_FAMILIES_RULES_PATH_H
#define VS_FAMILIES_RULES_PATH_H

#include "families/rules/search.h"

typedef struct {
  bool may_predict[2]; /* whether the rules may be for no, and for yes; one at least */
  /* What a mistake on a positive costs, that on a negative being 1. Zero to have it chosen, and
  ** then set. */
  double positive_weight;
} vs_rule_choice;

/* Leaves the chosen set in the search. */
void vs_choose_rules(vs_search *search, vs_rule_choice *choice);

#endif
