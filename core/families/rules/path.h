/* Chooses the rule set: which class its rules predict, what a condition has to earn, and what a
** rare class weighs. */
#ifndef VS_FAMILIES_RULES_PATH_H
#define VS_FAMILIES_RULES_PATH_H

#include "families/rules/search.h"

/* Leaves the chosen set in the search. `positive_weight` is what a mistake on a positive costs,
** that on a negative being 1, or zero to have it chosen. Returns the weight used. */
double vs_choose_rules(vs_search *search, double positive_weight);

#endif
