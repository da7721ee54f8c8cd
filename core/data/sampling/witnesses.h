/* Witnesses: the few rows that a sample needs so as to show every sort of value in a column.
**
** Inference can turn on one value in millions, such as a stray word among numbers. So each sort of
** value has a witness, which is the row of least hash that holds one. While a column has few
** values, each is a sort of its own. Past that, sorts are shapes: a text with its digits masked, or
** a number's sign and magnitude. If those are too many as well, only a text's first byte counts. */
#ifndef VS_DATA_SAMPLING_WITNESSES_H
#define VS_DATA_SAMPLING_WITNESSES_H

#include "language/dictionary.h"

/* Starts zeroed but for the first two members. The pool owns the arrays. */
typedef struct {
  vs_pool *pool;
  size_t most; /* sorts, before they are made coarser */
  enum { VS_BY_VALUE, VS_BY_SHAPE, VS_BY_START } grain;
  vs_dictionary sorts;
  uint64_t *hashes; /* by sort: that of its witness */
  size_t capacity;
} vs_witnesses;

/* Notes a value, and returns whether its row is now a witness. */
bool vs_witness(vs_witnesses *witnesses, const vs_value *value, uint64_t row_hash);

#endif
