/* The parts of a blob that rule sets and decision lists have in common. Each reader validates. */
#ifndef VS_FAMILIES_RULES_STORED_H
#define VS_FAMILIES_RULES_STORED_H

#include "data/sample.h"
#include "families/family.h"

/* Well above what is learnt, and low enough to keep a forged model cheap to decode. */
#define VS_MOST_STORED_TESTS 64
#define VS_MOST_STORED_WEIGHT 1e30

/* A number from zero to `most`. */
void vs_put_amount(vs_buffer *buffer, double amount);
double vs_get_amount(vs_reader *reader, double most);

/* A conjunction of at most `most` tests. */
vs_predicate vs_get_conjunction(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                                size_t most);

/* A vs_finding for each input column. */
void vs_put_findings(vs_buffer *buffer, const vs_schema *schema, const uint8_t *findings);
uint8_t *vs_get_findings(vs_reader *reader, vs_pool *pool, const vs_schema *schema);

/* The rows of a sample, and 1 if the counts are of all the rows. Nothing if there was no sample. */
void vs_put_sampling(vs_buffer *buffer, vs_sampling sampling);
vs_sampling vs_get_sampling(vs_reader *reader);

#endif
