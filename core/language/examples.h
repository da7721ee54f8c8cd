/* A table of examples in memory, by column, for the families that need all rows at once.
**
** A cell is 8 bytes: a number itself or, inside a NaN, a code into its column's dictionary. So a
** million distinct reals need no dictionary, and equal values have equal cells. Codes and rows
** are in order of arrival, which must not show in a model. */
#ifndef VS_LANGUAGE_EXAMPLES_H
#define VS_LANGUAGE_EXAMPLES_H

#include "language/instance.h"
#include "language/schema.h"

typedef uint64_t vs_cell;

#define VS_CELL_CODED 0x7ff8000000000000U

typedef struct {
  vs_cell *cells;
  vs_dictionary dictionary; /* missing, text, blobs, numbers with a residue, and raw 1.250 */
  uint16_t stored;          /* the VS_STORED_ flags of all its values */
  bool has_decimal_point;   /* may be set if one of its numbers surely has a decimal point */
} vs_example_column;

/* The pool owns all arrays. Those of cells, labels and weights can be given to vs_drop(). */
typedef struct {
  vs_pool *pool;
  size_t width, count, capacity;
  vs_example_column *columns;
  bool *positive;
  int64_t *weights; /* NULL unless the table is weighted */
  bool weighted;
  /* NULL, unless the table is a sample: how many rows each example stands for, itself included. */
  uint32_t *stands_for;
} vs_examples;

bool vs_examples_begin(vs_pool *pool, size_t width, bool weighted, vs_examples *examples);

/* Appends an example with one value for each column, copying its text. */
bool vs_examples_add(vs_examples *examples, const vs_example *example);

VS_INLINE bool vs_cell_is_coded(vs_cell cell) {
  return cell >> 32 == VS_CELL_CODED >> 32;
}

VS_INLINE vs_value vs_cell_value(const vs_example_column *column, vs_cell cell) {
  if (vs_cell_is_coded(cell)) return column->dictionary.values[(uint32_t)cell];
  vs_value value = vs_integer(0);
  memcpy(&value.number, &cell, sizeof cell);
  return value;
}

VS_INLINE uint32_t vs_stands_for(const vs_examples *examples, size_t index) {
  return examples->stands_for ? examples->stands_for[index] : 1;
}

/* The rows that the table stands for. */
uint64_t vs_examples_total(const vs_examples *examples);

/* Builds a table in `pool` of some rows of another, which is no sample. A row may be listed many
** times. If the other is `spent`, its cells are given back on the way. */
bool vs_examples_select(vs_examples *all, const uint32_t *rows, size_t count, bool spent,
                        vs_pool *pool, vs_examples *some);

/* An example, with its values written to `row`. Their text stays the table's. */
vs_example vs_examples_get(const vs_examples *examples, size_t index, vs_value *row);

/* Makes a table of raw values canonical in place, each distinct text once, and adds what it holds
** to the schema. The table has the schema's columns. */
bool vs_examples_read(vs_examples *examples, vs_schema *schema);

#endif
