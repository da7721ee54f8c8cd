/* Conditions and values in plain words, for reasons and reports. */
#ifndef VS_RENDER_TEXT_WORDING_H
#define VS_RENDER_TEXT_WORDING_H

#include "language/predicate.h"

/* A canonical value as users write it: oak, 3.5, 2024-01-31, missing. */
void vs_say_value(vs_buffer *buffer, const vs_column *column, const vs_value *value);

/* A whole predicate: wood is oak and age is at most 30. A long list is cut short. */
void vs_say_predicate(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *predicate);

/* The same for a rule or one of its tests, as the reader of a table would put it: where the least
** class is 1, "class is 1" rather than "class is at most 1". */
void vs_say_rule(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *rule);

/* The rows that a conjunction selects: the same, or all rows. It makes the buffer printable. */
void vs_say_selection(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *conjunction);

/* The three parts of a link, which reads "part1 supports part3" or "part1 is standing". */
typedef struct {
  const char *subject, *relation, *object;
} vs_link_words;

vs_link_words vs_word_link(vs_pool *pool, const vs_link *link);

/* The tests of a conjunction that a row passes, with its values: wood is oak and age is 22 (at
** most 30). */
void vs_say_passes(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *conjunction,
                   const vs_value *row);

/* The tests that it fails: wood is pine (not oak) and age is 45 (not at most 30). */
void vs_say_failures(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *conjunction,
                     const vs_value *row);

/* A count with its noun: 1 row, 12,000 rows. */
void vs_say_count(vs_buffer *buffer, uint64_t count, const char *singular, const char *plural);

/* A count of rows that weights may have made fractional, rounded: 1,200, 37 or 2.5. */
void vs_say_amount(vs_buffer *buffer, double amount);

/* A share, rounded, but to 0% only if it is none and to 100% only if it is all: 12.5%. */
void vs_say_percent(vs_buffer *buffer, double share);

#endif
