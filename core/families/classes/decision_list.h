/* A decision list (Rivest, 1987): rules in order, each for one of several classes. A row gets the
** class of the first rule that it satisfies. The last rule has no condition. */
#ifndef VS_FAMILIES_CLASSES_DECISION_LIST_H
#define VS_FAMILIES_CLASSES_DECISION_LIST_H

#include "data/sample.h"
#include "data/target.h"
#include "language/predicate.h"

#define VS_MAX_LIST_RULES 2000

/* The training rows of one class, or their weight. */
typedef struct {
  uint32_t label; /* the class's index in the target */
  double rows;
} vs_class_count;

typedef struct {
  vs_predicate condition; /* a conjunction */
  uint32_t predicts;
  /* The rows for which it is the first rule, by ascending class; no count is zero. */
  vs_class_count *counts;
  size_t count_count;
  double vote; /* the chance that a new such row is of the class `predicts` */
  bool sure;   /* whether the prediction is also the verdict */
} vs_list_rule;

/* The pool that it was made in owns all arrays. */
typedef struct {
  vs_list_rule *rules;
  size_t rule_count;     /* with the last */
  vs_predicate familiar; /* as in a rule set: a row that fails it gets no verdict */
  bool cut_short, has_copies;
  double confidence, observations;
  vs_sampling sampling;
  uint8_t *findings; /* a vs_finding for each input column */
} vs_decision_list;

/* Learns from canonical examples and a target of classes; the examples' own labels are not looked
** at. It honours the options max_rules, max_conditions, min_rows and confidence. The list points
** into the examples. The order of the rows does not matter. */
bool vs_decision_list_learn(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                            const vs_target *target, vs_decision_list *list);

#endif
