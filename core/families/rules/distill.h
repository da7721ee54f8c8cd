/* Distillation. On a small, noisy table many rule sets make about the same mistakes, and the one
** that makes the fewest owes that to chance. An average of many trees judges new rows better, but
** cannot be read. Refitting the rules to rows that such trees have labelled carries some of that
** judgement over. */
#ifndef VS_FAMILIES_RULES_DISTILL_H
#define VS_FAMILIES_RULES_DISTILL_H

#include "families/rules/search.h"

/* Where distillation is likely to help, replaces the search's finished set by a distilled one.
** `other` is a set for the other class, to start from as well. Both classes must weigh the same. */
void vs_distill(vs_search *search, const vs_rule_set *other);

#endif
