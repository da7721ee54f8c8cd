/* Conditions as the search holds them: a set of one feature's bins, and what it stands for. */
#ifndef VS_DATA_CONDITION_H
#define VS_DATA_CONDITION_H

#include "data/dataset.h"
#include "language/predicate.h"

#define VS_MAX_RULE_CONDITIONS 16

typedef enum { VS_AMONG, VS_AT_LEAST, VS_AT_MOST, VS_UNDER, VS_NOT_UNDER } vs_relation;

typedef struct {
  const vs_binned_feature *feature;
  vs_relation relation;
  uint8_t split[2]; /* bins whose rows have to be tested one by one; zero for none */
  uint64_t bins[VS_MAX_BINS / 64];
  vs_bound bound; /* or the node of a tree; unused by VS_AMONG */
  double cost;
  vs_counts tried; /* what the rest of its rule covered when no better condition was found */
} vs_condition;

typedef struct {
  size_t count;
  vs_condition conditions[VS_MAX_RULE_CONDITIONS];
} vs_conjunction;

VS_INLINE bool vs_is_bound(const vs_condition *condition) {
  return condition->relation == VS_AT_LEAST || condition->relation == VS_AT_MOST;
}

/* Sets the bound or node of a condition that is not VS_AMONG, and the bins that follow from it.
** Whether it accepts missing stays as it is. */
void vs_condition_place(const vs_dataset *dataset, vs_condition *condition, vs_bound bound);

/* Sets `rows` to those that satisfy the condition. Overwrites the set `spare`. */
void vs_condition_rows(vs_dataset *dataset, const vs_condition *condition, uint64_t *rows,
                       uint64_t *spare);

/* Makes one value set of two on the same feature, and returns whether it could. Its cost is
** infinite if it has too many values to name. */
bool vs_condition_absorb(vs_condition *condition, const vs_condition *other);

/* The nats that it takes to single a condition out among all that could have been tried. */
VS_INLINE double vs_condition_nats(const vs_dataset *dataset, const vs_condition *condition) {
  return condition->cost * dataset->typical_nats - VS_READING_NATS;
}

/* The same for a conjunction, whose conditions could have come in any order. */
double vs_conjunction_nats(const vs_dataset *dataset, const vs_conjunction *conjunction);

/* The conditions as an AND of tests, in column order and with the two bounds of a range as one.
** It is built in the dataset's pool. The tests of the conjunction `within` are added. To `affirm`
** is to list the values that are accepted, even if they are the more. */
vs_predicate vs_conjunction_tests_within(const vs_dataset *dataset,
                                         const vs_conjunction *conjunction,
                                         const vs_predicate *within, bool affirm);

VS_INLINE vs_predicate vs_conjunction_tests(const vs_dataset *dataset,
                                            const vs_conjunction *conjunction) {
  return vs_conjunction_tests_within(dataset, conjunction, &(vs_predicate){.op = VS_AND}, false);
}

/* Whether a condition can be written only as what a value is not. */
bool vs_condition_is_negation(const vs_condition *condition);

/* The test for a value like those that a feature has had. False if any value is. Any number
** is, unless the rules take the numbers `as_codes`. */
bool vs_seen_values_test(const vs_dataset *dataset, const vs_binned_feature *feature, bool as_codes,
                         vs_test *test);

#endif
