/* The examples that a tolerant model keeps: each distinct row, with how much weight said yes to it
** and how much said no.
**
** Stored form: the values of each axis that is not declared; the number of rows; the codes of each
** column, bit-packed; and the weights for yes and for no, bit-packed in units of their greatest
** common divisor. Rows are in the order of a hash of their codes. */
#ifndef VS_FAMILIES_TOLERANT_LEDGER_H
#define VS_FAMILIES_TOLERANT_LEDGER_H

#include "families/tolerant/lattice.h"

/* Low enough that the sum of two costs cannot overflow. */
#define VS_MAX_TOTAL_WEIGHT ((int64_t)4000000000000 * VS_WEIGHT_ONE)

/* Rows as they arrive. The pool owns everything. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_dictionary *columns; /* each column's values */
  vs_dictionary rows;     /* blobs of their codes */
  uint32_t *row;
  int64_t (*weights)[2]; /* by row, then by label */
  size_t capacity;
  int64_t total;
} vs_intake;

/* Rows in canonical order. The pool that it was made in owns the arrays. */
typedef struct {
  vs_code_lattice lattice;
  size_t count;
  uint32_t *codes;     /* by column, then by row */
  int64_t *weights[2]; /* by label, then by row */
} vs_ledger;

bool vs_intake_begin(vs_pool *pool, const vs_schema *schema, vs_intake *intake);
void vs_intake_add(vs_intake *intake, const vs_example *example);
void vs_intake_absorb(vs_intake *intake, const vs_ledger *ledger);
/* The ledger borrows the intake's text. */
bool vs_intake_finish(const vs_intake *intake, vs_pool *pool, vs_ledger *ledger);

VS_INLINE const uint32_t *vs_ledger_column(const vs_ledger *ledger, size_t column) {
  return ledger->codes + column * ledger->count;
}

void vs_ledger_row(const vs_ledger *ledger, size_t row, vs_value *values);

/* The greatest common divisor of some weights, or 1 if they are all zero. */
int64_t vs_weights_unit(const int64_t *weights, size_t count);

void vs_put_ledger(vs_buffer *buffer, const vs_ledger *ledger);
bool vs_get_ledger(vs_reader *reader, vs_pool *pool, const vs_schema *schema, vs_ledger *ledger);

#endif
