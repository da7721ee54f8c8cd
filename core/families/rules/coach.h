/* Coaching. On a small, noisy table many rule sets make about the same mistakes, and the one that
** makes the fewest owes that to chance. An average of many trees judges new rows better, but cannot
** be read. Refitting the rules to rows that such trees have labelled carries some of that judgement
** over. */
#ifndef VS_FAMILIES_RULES_COACH_H
#define VS_FAMILIES_RULES_COACH_H

#include "families/rules/search.h"

/* Where coaching is likely to help, replaces the search's finished set by a coached one. `rival` is
** a set for the other class, to start from as well. Both classes must weigh the same. */
void vs_coach(vs_search *search, const vs_rule_set *rival);

#endif
