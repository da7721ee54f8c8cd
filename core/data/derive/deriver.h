/* What the sources of derived features share. See data/derive.h. */
#ifndef VS_DATA_DERIVE_DERIVER_H
#define VS_DATA_DERIVE_DERIVER_H

#include "data/derive.h"

typedef struct {
  vs_column feature;
  vs_seen seen;
  vs_example_column cells;
} vs_derived_column;

typedef struct {
  vs_pool *pool, *scratch; /* the second is cleared after each source */
  const vs_schema *schema;
  const vs_examples *examples;
  const vs_target *target; /* or NULL */
  vs_derived_column *made;
  size_t count, capacity;
} vs_deriver;

/* The price of one of so many candidates. It is never zero, so that a plain column wins a tie. */
double vs_selection_nats(size_t candidates);

/* How many features one input of a kind may give, so that memory stays in proportion to the
** table. */
size_t vs_deriver_room(const vs_deriver *deriver, vs_kind kind);

/* Adds a finished column. */
bool vs_deriver_append(vs_deriver *deriver, const vs_derived_column *column);

/* Computes a feature whose values are numbers, and adds it. Its argument is copied. */
bool vs_deriver_compute(vs_deriver *deriver, vs_derivation derivation, double selection_nats);

/* The sources. Each fails the context if it cannot finish. */
void vs_derive_from_text(vs_deriver *deriver, uint32_t input);
void vs_derive_from_json(vs_deriver *deriver, uint32_t input);
void vs_derive_from_pairs(vs_deriver *deriver);

#endif
