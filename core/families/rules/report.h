/* What a rule set says of a row and of itself: members of vs_family, whose comments they follow. */
#ifndef VS_FAMILIES_RULES_REPORT_H
#define VS_FAMILIES_RULES_REPORT_H

#include "data/sample.h"
#include "families/family.h"

void vs_rules_reason(void *state, const vs_instance *instance, vs_statement *reason);
vs_summary vs_rules_summary(void *state);
size_t vs_rules_facts(void *state, vs_pool *pool, vs_fact *facts);
void vs_rules_remarks(void *state, vs_statement *remarks);

/* Clauses that a decision list has too. The first returns whether the row is unfamiliar. */
bool vs_state_unfamiliar(const vs_predicate *familiar, const vs_value *row, vs_statement *reason);
void vs_state_copies(const vs_schema *schema, vs_sampling sampling, double observations,
                     vs_statement *remarks);
void vs_state_sampling(vs_sampling sampling, vs_statement *remarks);

/* Fills in the facts about a sample, if there was one, and returns how many they are. */
size_t vs_sampling_facts(vs_sampling sampling, vs_fact *facts);

#endif
