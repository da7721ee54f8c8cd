/* Witnesses: the few rows that a sample needs so as to show every sort of value in a column.
**
** Inference can turn on one value in millions, such as a stray word among numbers. So each sort of
** value has a witness, which is the row of least hash that holds one. While a column has few
** values, each is a sort of its own. Past that, sorts are shapes: a text with its digits masked, or
** a number's sign and magnitude. If those are too many as well, only a text's first byte counts. */
#ifndef VS_DATA_SAMPLING_WITNESSES_H
#define VS_DATA_SAMPLING_WITNESSES_H

#include "language/dictionary.h"

#define VS_WITNESS_CACHE_BITS 9

typedef struct {
  enum { VS_BY_VALUE, VS_BY_SHAPE, VS_BY_START } grain;
  vs_dictionary sorts;
  uint64_t *hashes; /* by sort: that of its witness */
  size_t capacity;
} vs_witness_set;

/* Starts zeroed but for the first two members. The pool owns the arrays. */
typedef struct {
  vs_pool *pool;
  size_t most_texts;      /* sorts, before they are made coarser */
  vs_witness_set sets[2]; /* by whether the values are numbers */
  /* Recent values, each with the hash of a row that holds it. No greater hash is a witness's. */
  struct {
    uint64_t tag, row_hash;
  } cache[1 << VS_WITNESS_CACHE_BITS];
} vs_witnesses;

/* A word that tells a value from all but surely every other. */
VS_INLINE uint64_t vs_value_tag(const vs_value *value) {
  return vs_value_key(value) + vs_dictionary_shape(value) * 0xbf58476d1ce4e5b9U;
}

/* A number's sign and exponent, negated unless it is whole. */
VS_INLINE int vs_number_shape(double number) {
  bool whole = fabs(number) >= VS_EXACT_BELOW || number == (double)(int64_t)number;
  return (int)(vs_load_u64(&number) >> 52) * (2 * whole - 1);
}

bool vs_witness_uncached(vs_witnesses *witnesses, const vs_value *value, uint64_t row_hash);

/* Notes a value, given its tag, and returns whether its row is now a witness. */
VS_INLINE bool vs_witness(vs_witnesses *witnesses, const vs_value *value, uint64_t tag,
                          uint64_t row_hash) {
  if (value->type == VS_NUMBER && witnesses->sets[true].grain != VS_BY_VALUE)
    tag = 2 * (uint64_t)vs_number_shape(value->number) + 1;
  size_t at = (size_t)((tag ^ tag >> 32) * 0x9e3779b97f4a7c15U >> (64 - VS_WITNESS_CACHE_BITS));
  if (witnesses->cache[at].tag == tag && witnesses->cache[at].row_hash <= row_hash) return false;
  witnesses->cache[at].tag = tag;
  witnesses->cache[at].row_hash = row_hash;
  return vs_witness_uncached(witnesses, value, row_hash);
}

#endif
