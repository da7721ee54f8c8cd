/* Hypotheses in the textbook's notation: <Sunny, ?, [3, 7], {a, b}>. */
#ifndef VS_RENDER_TEXT_PATTERN_H
#define VS_RENDER_TEXT_PATTERN_H

#include "language/predicate.h"

/* Descriptions of objects are set in braces. Any other predicate is written in words. */
void vs_put_pattern(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *hypothesis);

/* One column's part of a pattern. A NULL test is the wildcard. */
void vs_put_pattern_condition(vs_buffer *buffer, const vs_column *column, const vs_test *test);

#endif
