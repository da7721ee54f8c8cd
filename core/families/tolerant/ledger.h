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

/* Rows in canonical order. The pool that it was made in owns the arrays. */
typedef struct {
  vs_code_lattice lattice;
  size_t count;
  uint32_t *codes;     /* by column, then by row */
  int64_t *weights[2]; /* by label, then by row */
} vs_ledger;

VS_INLINE const uint32_t *vs_ledger_column(const vs_ledger *ledger, size_t column) {
  return ledger->codes + column * ledger->count;
}

VS_INLINE vs_value vs_ledger_value(const vs_ledger *ledger, size_t row, size_t column) {
  return vs_axis_value(&ledger->lattice.axes[column], vs_ledger_column(ledger, column)[row]);
}

/* The greatest common divisor of some weights, or 1 if they are all zero. */
int64_t vs_weights_unit(const int64_t *weights, size_t count);

void vs_put_ledger(vs_buffer *buffer, const vs_ledger *ledger);
bool vs_get_ledger(vs_reader *reader, vs_pool *pool, const vs_schema *schema, vs_ledger *ledger);

#endif
