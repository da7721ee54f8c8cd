/* Derived features in plain words, for wording.c. */
#ifndef VS_RENDER_TEXT_FEATURES_H
#define VS_RENDER_TEXT_FEATURES_H

#include "language/predicate.h"

/* Any feature as the subject of a sentence: price; the weekday of placed; order.customer.plan. */
void vs_say_feature(vs_buffer *buffer, const vs_schema *schema, size_t feature);

/* The name of a weekday or month, if that is what a feature's value is. Otherwise NULL. */
const char *vs_calendar_name(const vs_column *feature, const vs_value *value);

/* Some tests have a verb of their own: note contains 'late'; price is below cost. Writes such a
** test, and returns false for any other. */
bool vs_say_relation(vs_buffer *buffer, const vs_schema *schema, const vs_test *test);

#endif
