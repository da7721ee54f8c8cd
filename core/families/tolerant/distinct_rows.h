/* The examples that a tolerant model keeps: each distinct row, with how much weight said yes to it
** and how much said no.
**
** Stored form: the values of each axis that is not declared; the number of rows; the codes of each
** column, bit-packed; and the weights for yes and for no, bit-packed in units of their greatest
** common divisor. Rows are in the order of a hash of their codes. */
#ifndef VS_FAMILIES_TOLERANT_DISTINCT_ROWS_H
#define VS_FAMILIES_TOLERANT_DISTINCT_ROWS_H

#include "families/tolerant/lattice.h"
#include "language/examples.h"

/* Low enough that the sum of two costs cannot overflow. */
#define VS_MAX_TOTAL_WEIGHT ((int64_t)4000000000000 * VS_WEIGHT_ONE)

/* Rows in canonical order. The pool that it was made in owns the arrays. */
typedef struct {
  vs_code_lattice lattice;
  size_t count;
  uint32_t *codes;     /* by column, then by row */
  int64_t *weights[2]; /* by label, then by row */
} vs_distinct_rows;

VS_INLINE const uint32_t *vs_distinct_column(const vs_distinct_rows *distinct, size_t column) {
  return distinct->codes + column * distinct->count;
}

VS_INLINE vs_value vs_distinct_value(const vs_distinct_rows *distinct, size_t row, size_t column) {
  return vs_axis_value(&distinct->lattice.axes[column], vs_distinct_column(distinct, column)[row]);
}

/* The bits that numbers up to `largest` are packed in. At least one, so that a model's size bounds
** the memory that its rows take. */
VS_INLINE unsigned vs_bits_for(uint64_t largest) {
  return 64 - (unsigned)__builtin_clzll(largest | 1);
}

/* The greatest common divisor of some weights, or 1 if they are all zero. */
int64_t vs_weights_unit(const int64_t *weights, size_t count);

void vs_put_distinct_rows(vs_buffer *buffer, const vs_distinct_rows *distinct);
bool vs_get_distinct_rows(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                          vs_distinct_rows *distinct);

/* row_builder.c: examples as they arrive, with repeats folded into weights, until they are coded as
** distinct rows. */

typedef struct {
  uint32_t hash;
  uint32_t end; /* the example's index plus one; zero in an empty slot */
} vs_row_builder_slot;

/* The pool of the examples owns everything. */
typedef struct {
  const vs_schema *schema;
  /* No two have the same values and label, but for the last. It is looked up when the next one
  ** comes, by which time its slot has been fetched from memory. */
  vs_examples examples;
  uint32_t last_hash;
  vs_row_builder_slot *slots;
  size_t slot_count;
  int64_t total;
} vs_row_builder;

bool vs_row_builder_begin(vs_pool *pool, const vs_schema *schema, vs_row_builder *builder);
void vs_row_builder_add(vs_row_builder *builder, const vs_example *example);
void vs_row_builder_absorb(vs_row_builder *builder, const vs_distinct_rows *distinct);
/* A number of bytes that the stored form of its rows has at least. */
uint64_t vs_row_builder_least_size(const vs_row_builder *builder);
/* The result borrows the builder's text. */
bool vs_row_builder_finish(const vs_row_builder *builder, vs_pool *pool,
                           vs_distinct_rows *distinct);

#endif
