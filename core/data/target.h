/* The target: what is to be explained, with an answer for each example. */
#ifndef VS_DATA_TARGET_H
#define VS_DATA_TARGET_H

#include "data/infer.h"
#include "data/provenance.h"

#define VS_MAX_CLASSES 1000

/* These are bits, so that a function can name all that it takes. */
typedef enum {
  VS_TARGET_NONE = 1,        /* there is no label */
  VS_TARGET_BINARY = 2,      /* yes or no */
  VS_TARGET_CLASSES = 4,     /* words, or a few whole numbers */
  VS_TARGET_NUMBER = 8,      /* a measurement */
  VS_TARGET_IN_MEASURE = 16, /* no kind: the label is in a measure, with no value that means yes */
} vs_target_kind;

/* The pool that it was read in owns the arrays. */
typedef struct {
  vs_target_kind kind;
  double *answers;   /* by example: 1 or 0, the index of its class, or the number */
  vs_value *classes; /* each in its commonest spelling, ordered without regard to case */
  size_t class_count;
} vs_target;

/* The labels that were numbers in text, as they were written: a raw value does not recall whether
** it was 1, 1.0 or +1. Starts zeroed. */
typedef struct {
  vs_dictionary texts;
  size_t *rows, capacity; /* by code */
} vs_numerals;

/* Counts one, in `pool`. Past some thousands of different ones, none is of any use. */
void vs_count_numeral(vs_pool *pool, vs_numerals *numerals, vs_value text);

/* The label's column in a raw table. All is borrowed. */
typedef struct {
  const vs_examples *table;
  size_t column;
  const vs_column *declared; /* the user's entry for it, or NULL */
  vs_hints hints;
  unsigned kinds;              /* those that the caller takes */
  size_t failed_row;           /* set where a failure is the fault of one row */
  const vs_numerals *numerals; /* or NULL */
} vs_label_column;

/* Reads the labels, and completes the provenance's label from what they show. A comparison, a value
** that means yes, and words for yes and no make a binary target; other labels make the first of
** classes and a number that suits them and that the caller takes. A row without a label gets NaN.
** The answers can be given to vs_drop(). */
bool vs_target_read(vs_label_column *labels, vs_provenance *provenance, vs_target *target);

/* The same for a table of one raw column, whatever that holds, as classes. */
bool vs_classes_read(const vs_examples *labels, const vs_numerals *numerals, const char *name,
                     vs_target *target);

/* The answer for a raw label, in a target that is binary or a number. NaN if there is none. */
double vs_plain_answer(const vs_label *label, vs_target_kind kind, vs_value value,
                       vs_pool *scratch);

/* What all spellings of a class have in common, given one of them, raw or as it was held. Text that
** changes goes to `scratch`. */
vs_value vs_class_key(vs_value class, vs_pool *scratch);

#endif
