/* Bins: a column's values, sorted into at most 256 classes that the search counts by.
**
** Bin 0 is always missing. In an ordered column the others are consecutive runs of values. In a
** category each value has its own, but for the rare ones, which share. Bins depend only on the
** set of rows, not on their order. */
#ifndef VS_DATA_BINS_H
#define VS_DATA_BINS_H

#include "language/examples.h"

#define VS_MAX_BINS 256

/* The rows to learn from: the negatives, then the positives. Examples of no weight are left out. */
typedef struct {
  const vs_examples *examples;
  size_t count, negatives;
  uint32_t *index;    /* of each row among the examples */
  uint32_t *weights;  /* NULL if all are 1 */
  uint32_t weight[2]; /* of all negatives and of all positives; below 2^31 together */
  double unit;        /* the weight that counts as one observation */
  double scale;       /* what a weight of 1 stands for, in the user's terms */
} vs_sample;

VS_INLINE uint32_t vs_sample_weight(const vs_sample *sample, size_t row) {
  return sample->weights ? sample->weights[row] : 1;
}

/* How many observations the sample amounts to. */
VS_INLINE double vs_sample_size(const vs_sample *sample) {
  return (sample->weight[0] + sample->weight[1]) / sample->unit;
}

VS_INLINE vs_value vs_sample_value(const vs_sample *sample, size_t column, size_t row) {
  const vs_example_column *cells = &sample->examples->columns[column];
  return vs_cell_value(cells, cells->cells[sample->index[row]]);
}

/* A value of a category, and its bin. */
typedef struct {
  vs_value value;
  uint32_t weight[2];
  uint32_t code;
  uint8_t bin;
} vs_category_value;

/* The pool given to the function that fills it owns the arrays. */
typedef struct {
  unsigned count;
  bool has_missing;
  bool ordered;
  /* If ordered: */
  bool single;            /* each bin holds one value */
  vs_value *first, *last; /* by bin */
  double resolution;      /* the least distance between two values */
  /* If not: */
  vs_category_value *members; /* ascending; all values but those of the bin `others` */
  size_t member_count;
  unsigned others; /* the bin of rare values, which also stands for unseen ones; or zero */
} vs_bins;

/* Both write the bin of each row of the sample to `of_row`, and leave garbage in `scratch`. */
bool vs_bin_numbers(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                    unsigned wanted, vs_bins *bins, uint8_t *of_row);
bool vs_bin_categories(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                       vs_bins *bins, uint8_t *of_row);

#endif
