/* A learnt rule set, as it is stored.
**
** The rules predict one class, and a row that matches none gets the other. For verdicts and
** votes the rows fall into *groups*: a row belongs to the first whose condition it satisfies.
** Each rule has a group, the most precise rule first, and so have the rows of no rule; ahead of
** each may come parts of it that were found to be surer or less sure than the rest. */
#ifndef VS_FAMILIES_RULES_CONCEPT_H
#define VS_FAMILIES_RULES_CONCEPT_H

#include "data/sample.h"
#include "families/family.h"
#include "language/matcher.h"

#define VS_DEFAULT_CONFIDENCE 0.9

typedef struct {
  size_t rule;       /* the count of rules, for the rows that match none */
  vs_predicate part; /* a conjunction; empty for the last group of each rule */
  double positives, negatives;
  double vote;
  bool sure; /* whether the prediction is also the verdict */
} vs_rules_group;

#define VS_POINTS_PER_NAT 64
#define VS_MOST_POINTS 1024
#define VS_MOST_TERMS 64

/* The log-odds of yes for a row, as points for its group and for each term that it satisfies. */
typedef struct {
  size_t count;        /* of terms; if there are none, a row has its group's vote */
  vs_predicate *terms; /* conjunctions of one test */
  int32_t *points;     /* by term, and then by group */
  int32_t threshold;   /* a sum stays above this where the rules say yes, and below it elsewhere */
  vs_matcher *matcher; /* once decoded */
} vs_scorecard;

/* The pool that it was made in owns all arrays. */
typedef struct {
  const vs_schema *schema;
  bool predicts;
  bool cut_short; /* the search ran out of its budget */
  double confidence, positive_weight;
  /* Format 1 lacks these: its `findings` and `unique_positives` are NULL. */
  bool has_copies; /* some rows were copies of others, and counted as one observation with them */
  bool within_shared; /* the rules were kept inside what a handful of positives share */
  double observations;
  vs_sampling sampling;
  vs_scorecard scorecard;
  uint8_t *findings;        /* a vs_finding for each input column */
  double *unique_positives; /* by rule: those that no other rule covers */
  vs_rule *rules;           /* each covers the most of what those before it leave */
  size_t rule_count;
  vs_rules_group *groups;
  size_t group_count;
  /* A conjunction that a row fails if it has a value unlike any that was learnt from. Such a row
  ** gets no verdict. */
  vs_predicate familiar;
  /* Once decoded: each group's whole condition and then `familiar`, and their matcher. */
  vs_predicate *conditions;
  vs_matcher *matcher;
} vs_rules_concept;

VS_INLINE bool vs_group_predicts(const vs_rules_concept *learnt, const vs_rules_group *group) {
  return (group->rule < learnt->rule_count) == learnt->predicts;
}

VS_INLINE vs_verdict vs_group_verdict(const vs_rules_concept *learnt, const vs_rules_group *group) {
  return !group->sure ? VS_UNDECIDED : vs_group_predicts(learnt, group) ? VS_YES : VS_NO;
}

/* Learns from canonical examples. The concept is built in `pool`, and points into the examples. */
bool vs_rules_learn(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                    vs_rules_concept *learnt);

void vs_rules_encode(const vs_rules_concept *learnt, vs_buffer *buffer);

/* A row's group in a decoded concept. Sets whether the row is familiar. */
const vs_rules_group *vs_rules_group_of(vs_rules_concept *learnt, const vs_value *row,
                                        bool *familiar);

/* The chance of yes for a row, in a decoded concept. */
double vs_rules_vote(vs_rules_concept *learnt, const vs_value *row);

/* Members of vs_family, whose comments they follow. */
void *vs_rules_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);
vs_predicate vs_rules_predicate(void *state, vs_pool *pool, vs_form form);

#endif
