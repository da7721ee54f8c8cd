/* The dataset: the examples as binned rows, laid out for counting.
**
** A set of rows is a bitset of `words` words, in which each class starts at a word of its own:
**
**     | negatives ... 0 0 0 | positives ... 0 0 |
**     0                     ^ negative_words
**
** The order within a class is that of arrival, and cannot show, since only sums are taken. */
#ifndef VS_DATA_DATASET_H
#define VS_DATA_DATASET_H

#include "base/bitset.h"
#include "data/bins.h"
#include "data/evidence.h"

/* What a condition costs for having to be read, beyond the nats that single it out. */
#define VS_READING_NATS (3 * VS_LN_2)

/* A node of a tree, and the bins that lie wholly within it. */
typedef struct {
  uint32_t node;
  uint8_t first, last;
} vs_node_bins;

/* A column that conditions can test. */
typedef struct {
  size_t column; /* in the schema */
  vs_bins bins;
  size_t offset; /* of its first bin in a histogram */
  unsigned plane_count;
  uint64_t *planes; /* for each bit of a bin's number, the rows in which it is set */
  vs_node_bins *branches;
  size_t branch_count;
  /* What conditions cost, a typical one being 1. The cost of a form that the column does not have
  ** is zero or NULL. Value sets go by how many values they list. */
  double bound_cost, point_cost, branch_cost, missing_cost, *set_costs;
  /* What "does not contain" costs more than "contains", and the bin that it accepts. */
  double absence_cost;
  uint8_t absence_bin;
  bool barred; /* no split is sought on it; for the user of the dataset to set */
} vs_binned_feature;

/* A vs_counts in one word, so that one addition serves both halves. */
typedef uint64_t vs_residual;

VS_INLINE vs_residual vs_residual_of(int32_t excess, uint32_t variance) {
  return (uint64_t)(uint32_t)excess << 32 | variance;
}

VS_INLINE vs_counts vs_residual_counts(vs_residual sum) {
  return (vs_counts){(uint32_t)(sum >> 32), (uint32_t)sum};
}

/* Its pool owns all arrays. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  vs_sample sample;
  size_t words, negative_words;
  uint64_t *all; /* the set of all rows */
  vs_binned_feature *features;
  size_t feature_count, bin_count;
  bool *needs_long_list; /* by column of the schema; such a column is left out */
  double typical_nats;   /* what it takes to single out a condition of cost 1 */
  /* Features with many bins are counted row by row, from a byte each. */
  size_t wide_count;
  uint32_t *wide_offsets;
  uint8_t *wide; /* [row][feature] */
  /* The others are counted 64 rows at a time, from a bitset for each bin. */
  size_t narrow_count;
  uint32_t *narrow_offsets;
  uint64_t *narrow; /* [word][bin] */
  /* NULL, or what a search adds up in place of the classes' weights, if the sample is for it. By
  ** bit: how far the row is above what was expected, and the variance of that. */
  const vs_residual *residuals;
  uint32_t least_weight; /* that a split may keep; zero unless the user of the dataset sets it */
  uint64_t work;         /* done so far; the same for any order of the rows */
} vs_dataset;

/* The schema and the sample's examples must outlive the dataset. */
bool vs_dataset_build(vs_pool *pool, const vs_schema *schema, const vs_sample *sample,
                      vs_dataset *dataset);

/* Builds a dataset with the features of `like` and other rows, which have bins but no values. That
** of row r for feature f is `bins[f * stride + sample->index[r]]`. */
bool vs_dataset_like(vs_pool *pool, const vs_dataset *like, const vs_sample *sample,
                     const uint8_t *bins, size_t stride, vs_dataset *dataset);

/* Writes a feature's bin for each bit of a set of rows, `stride` bytes apart. */
void vs_dataset_unpack(const vs_dataset *dataset, const vs_binned_feature *feature, uint8_t *bins,
                       size_t stride);

/* Accounts for work, and returns whether all is well. */
VS_INLINE bool vs_dataset_work(vs_dataset *dataset, uint64_t units) {
  dataset->work += units;
  return vs_work(dataset->pool->context, units);
}

/* With this many rows each step is slow and its counts are reliable, so a search makes fewer
** rounds. */
VS_INLINE bool vs_dataset_is_large(const vs_dataset *dataset) {
  return vs_sample_size(&dataset->sample) > 10000;
}

/* Whether the rows are so few for the columns that some column explains any odd row. */
VS_INLINE bool vs_dataset_is_wide(const vs_dataset *dataset) {
  return dataset->feature_count >= 12 &&
         vs_sample_size(&dataset->sample) < 4 * (double)dataset->feature_count;
}

/* The row of the sample that a bit stands for. */
VS_INLINE size_t vs_dataset_row(const vs_dataset *dataset, size_t bit) {
  size_t positives_from = 64 * dataset->negative_words;
  return bit < positives_from ? bit : bit - positives_from + dataset->sample.negatives;
}

/* A new, empty set of rows. NULL on failure. */
VS_INLINE uint64_t *vs_dataset_row_set(const vs_dataset *dataset) {
  return VS_NEW(dataset->pool, uint64_t, dataset->words);
}

/* The weight of the rows in both sets, of which those of the class `sought` are right; or the sum
** of their residuals. */
vs_counts vs_dataset_weigh(vs_dataset *dataset, const uint64_t *a, const uint64_t *b, bool sought);

/* The rows in both sets, by class, in observations. */
vs_observed vs_dataset_observe(vs_dataset *dataset, const uint64_t *a, const uint64_t *b,
                               bool sought);

/* The significance of the class `sought` being commoner in the rows of `whole` that are in `part`
** than in its others. */
double vs_dataset_significance(vs_dataset *dataset, const uint64_t *part, const uint64_t *whole,
                               bool sought);

/* Sets `rows` to those whose bin is in the bitset `bins`. */
void vs_dataset_select(vs_dataset *dataset, const vs_binned_feature *feature, const uint64_t *bins,
                       uint64_t *rows);

#endif
