/* Examples as they arrive, with repeats folded into weights, and their way into a ledger. */
#ifndef VS_FAMILIES_TOLERANT_INTAKE_H
#define VS_FAMILIES_TOLERANT_INTAKE_H

#include "families/tolerant/ledger.h"
#include "language/examples.h"

typedef struct {
  uint32_t hash;
  uint32_t end; /* the example's index plus one; zero in an empty slot */
} vs_intake_slot;

/* The pool of the examples owns everything. */
typedef struct {
  const vs_schema *schema;
  /* No two have the same values and label, but for the last. It is looked up when the next one
  ** comes, by which time its slot has been fetched from memory. */
  vs_examples examples;
  uint32_t last_hash;
  vs_intake_slot *slots;
  size_t slot_count;
  int64_t total;
} vs_intake;

bool vs_intake_begin(vs_pool *pool, const vs_schema *schema, vs_intake *intake);
void vs_intake_add(vs_intake *intake, const vs_example *example);
void vs_intake_absorb(vs_intake *intake, const vs_ledger *ledger);
/* The ledger borrows the intake's text. */
bool vs_intake_finish(const vs_intake *intake, vs_pool *pool, vs_ledger *ledger);

#endif
