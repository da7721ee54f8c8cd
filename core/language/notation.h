/* Reading a hypothesis that is written as a pattern, <Sunny, ?, [3, 7], {a, b}>, or as JSON. These
** are the notations that listings write.
**
** A reader gives the *condition* that is written for each column, with raw values. What that means
** in its column is decided in model/hypothesis.c. */
#ifndef VS_LANGUAGE_NOTATION_H
#define VS_LANGUAGE_NOTATION_H

#include "language/predicate.h"

/* Starts zeroed, as the wildcard. The pool owns the array, and the text is the description's. */
typedef struct {
  enum { VS_WRITTEN_ANY, VS_WRITTEN_VALUES, VS_WRITTEN_OTHERS, VS_WRITTEN_INTERVAL } form;
  vs_bound low, high;
  /* Those that pass or, for VS_WRITTEN_OTHERS, that do not. An interval may list the missing
  ** one. */
  vs_value *values;
  size_t count, capacity;
} vs_written;

bool vs_written_add(vs_pool *pool, vs_written *condition, vs_value value);

/* Each fills in a condition for each of the declaration's columns. */
bool vs_read_pattern(vs_pool *pool, const vs_declaration *declaration, vs_value text,
                     vs_written *conditions);
bool vs_read_json_hypothesis(vs_pool *pool, const vs_declaration *declaration, vs_value object,
                             vs_written *conditions);

#endif
