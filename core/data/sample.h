/* The sample: the rows that a search counts, each on the yes side or the no side.
**
** A row has a weight and an amount of evidence, which differ. Weight is importance: a search adds
** it up to see what a condition gains. Evidence is what the row proves, in observations. A plain
** row is one observation, and a row with a `count` is that many. Under a `weight`, the rows
** together are at most Kish's effective number, and none is more than one. Copies of a row (see
** copies.h) are one observation together, whatever their counts. A row of a sampled table (see
** sampling/reservoir.h) weighs as much as all the rows that it stands for, but proves no more than
** it would alone. */
#ifndef VS_DATA_SAMPLE_H
#define VS_DATA_SAMPLE_H

#include "language/examples.h"

/* Evidence is summed in fixed point, so that the order of rows cannot matter. */
#define VS_ONE_OBSERVATION 65536

/* What each example weighs and proves, whatever is asked of it. */
typedef struct {
  const vs_examples *examples;
  uint32_t *weights;  /* by example, below 2^31 together; NULL if all are 1 */
  uint32_t *evidence; /* by example; NULL if it is the weight over `unit` */
  double unit;        /* the weight of one observation, on average */
  double scale;       /* what a weight of 1 stands for, in the user's terms */
  double row_weight;  /* the mean weight of a row; with a `count`, of one that is counted */
  /* In a sampled table, `unit` and `row_weight` are those of a typical row, which stands for
  ** `spacing` rows; and the table weighs `oversize` times its observations. Else both are 1. */
  double spacing, oversize;
  bool counts_rows, has_copies;
} vs_weighting;

/* Whether a number of rows, as the user would count them, has to be taken from their weight. */
VS_INLINE bool vs_rows_go_by_weight(const vs_weighting *weighting) {
  return weighting->counts_rows || weighting->examples->stands_for;
}

/* If so, that number. */
VS_INLINE double vs_rows_of_weight(const vs_weighting *weighting, double weight) {
  return weight *
         (weighting->counts_rows ? weighting->scale : weighting->spacing / weighting->row_weight);
}

/* For a sampled table: sets the unit of a search, given the rows that each row of its rarest class
** stands for. A rare class is kept whole and a common one is not. The unit of the common class
** would make light of the rare one, and that of the rare class would take the other's luck for a
** pattern, so it is their geometric mean. */
void vs_set_spacing(vs_weighting *weighting, double of_rarest);

/* What a model recalls of the sample that it was learnt from. */
typedef struct {
  double rows;    /* zero if all were searched */
  bool recounted; /* whether its counts are of all the rows, rather than estimates */
} vs_sampling;

VS_INLINE vs_sampling vs_sampling_of(const vs_examples *examples) {
  return (vs_sampling){examples->stands_for ? (double)examples->count : 0};
}

/* Weighs canonical examples. Copies are sought with `labels`, which has one for each example. The
** pool owns the arrays. */
bool vs_weigh_examples(vs_pool *pool, const vs_schema *schema, const vs_examples *examples,
                       const bool *labels, vs_weighting *weighting);

/* The negatives, then the positives. Examples of no weight are left out. */
typedef struct {
  vs_weighting of_examples;
  size_t count, negatives;
  uint32_t *index;    /* of each row among the examples */
  uint32_t *weights;  /* by row; NULL if all are 1 */
  uint32_t weight[2]; /* of all negatives and of all positives */
  bool for_residuals; /* the search will add up residuals, so the labels only guide the binning */
} vs_sample;

/* The sample of a yes-or-no target, with a label for each example. The pool owns the arrays. */
bool vs_sample_of_labels(vs_pool *pool, const vs_weighting *weighting, const bool *labels,
                         vs_sample *sample);

VS_INLINE uint32_t vs_sample_weight(const vs_sample *sample, size_t row) {
  return sample->weights ? sample->weights[row] : 1;
}

/* The observations that a row amounts to. */
VS_INLINE double vs_sample_evidence(const vs_sample *sample, size_t row) {
  const vs_weighting *weighting = &sample->of_examples;
  return weighting->evidence ? (double)weighting->evidence[sample->index[row]] / VS_ONE_OBSERVATION
                             : vs_sample_weight(sample, row) / weighting->unit;
}

/* The observations that the whole sample amounts to. */
VS_INLINE double vs_sample_size(const vs_sample *sample) {
  return (sample->weight[0] + sample->weight[1]) / sample->of_examples.unit;
}

VS_INLINE vs_value vs_sample_value(const vs_sample *sample, size_t column, size_t row) {
  const vs_example_column *cells = &sample->of_examples.examples->columns[column];
  return vs_cell_value(cells, cells->cells[sample->index[row]]);
}

#endif
