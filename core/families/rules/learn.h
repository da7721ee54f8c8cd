/* The steps from a finished search to a concept. All results are built in the dataset's pool. */
#ifndef VS_FAMILIES_RULES_LEARN_H
#define VS_FAMILIES_RULES_LEARN_H

#include "families/rules/concept.h"
#include "families/rules/search.h"

/* About two seconds. */
#define VS_SEARCH_BUDGET 1500000000

double vs_option_or(const vs_schema *schema, vs_option_name name, double otherwise);

/* A search within the limits that the declaration sets. NULL on failure. */
vs_search *vs_search_as_declared(vs_dataset *dataset);

/* Adds to the vs_finding of each input column. One is related to the label if it is itself, or
** through a feature derived from it. `supports` may be NULL, or gets that of each feature's best
** condition. */
bool vs_note_findings(vs_search *search, uint8_t *findings, double *supports);

/* The conjunction that a row fails if a column that is `tested` has a value unlike any learnt
** from. */
vs_predicate vs_familiar_values(const vs_dataset *dataset, const vs_rule_set *set,
                                const bool *tested);

/* Rules look better on the rows that chose them than on new ones, the more so the longer they are
** and the more noise there is to fit. Returns the observations of each answer to add to a group's
** own, given the cost of its conditions and the share of all rows that the rules get wrong. */
double vs_group_doubt(double cost, double error_rate);

/* Whether a prediction is also a verdict, given its share of a group's rows and its vote. */
bool vs_group_is_sure(double share, double vote, double confidence);

/* A handful of examples cannot show where a concept ends: "size is not 33" fits six documents
** and one rejection, and covers every other file in the world. So if no conjunction fits them,
** the rules stay inside S, the conjunction of what the positives share.
**
** If that is the case, sets `shared` to S, takes the negatives that it explains out of the
** sample, and returns true. Returns false otherwise, and on failure. */
bool vs_keep_to_shared(vs_pool *pool, const vs_schema *schema, vs_sample *sample,
                       vs_predicate *shared);

/* Writes the groups of a concept whose rules are the search's, in the same order. `outside` is the
** weight of the negatives that were taken out of the sample. Returns the group of each bit of a set
** of rows, modulo 256, or NULL on failure. */
uint8_t *vs_rules_group_rows(vs_search *search, uint32_t outside, vs_rules_concept *learnt);

/* Writes the scorecard of a concept that has its groups, if the rules leave enough unexplained.
** `supports` has that of each feature's best condition. */
bool vs_rules_fit_scorecard(vs_search *search, const double *supports, const uint8_t *group_of_bit,
                            vs_rules_concept *learnt);

#endif
