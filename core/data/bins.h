/* Bins: a column's values, sorted into at most 256 classes that the search counts by.
**
** Bin 0 is always missing. In an ordered column the others are consecutive runs of values. In a
** category each value has its own, up to a limit. Bins depend only on the
** set of rows, not on their order. */
#ifndef VS_DATA_BINS_H
#define VS_DATA_BINS_H

#include "data/sample.h"

#define VS_MAX_BINS 256

/* A value of a category, and its bin. */
typedef struct {
  vs_value value;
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
  size_t value_count;
  uint32_t *sizes; /* by bin: how many values it holds */
  unsigned others; /* the bin of the values that are never named, and of unseen ones; or zero */
  bool closed;     /* the values are few and all frequent, so that an unseen one is a surprise */
  vs_category_value *members; /* ascending; those of the bin `others` only if `closed` */
  size_t member_count;
  bool needs_long_list; /* the column decides the label, but only through too long a list */
} vs_bins;

/* How many values a list has to name for a bin. */
VS_INLINE size_t vs_values_in_bin(const vs_bins *bins, unsigned bin) {
  return bin && bins->sizes ? bins->sizes[bin] : 1;
}

/* Both write the bin of each row of the sample to `of_row`, and leave garbage in `scratch`.
** `any_list` lifts the limit on the values that may be named. */
bool vs_bin_numbers(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                    unsigned wanted, vs_bins *bins, uint8_t *of_row);
bool vs_bin_categories(vs_pool *pool, vs_pool *scratch, const vs_sample *sample, size_t column,
                       bool any_list, vs_bins *bins, uint8_t *of_row);

#endif
