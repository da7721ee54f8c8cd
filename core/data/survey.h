/* A survey of one raw column: what inference knows of its values. Only the files of inference use
** this header. */
#ifndef VS_DATA_SURVEY_H
#define VS_DATA_SURVEY_H

#include "data/header.h"
#include "data/infer.h"
#include "data/infer_text.h"

/* Some of the column's texts. */
typedef struct {
  size_t rows, distinct;
  const vs_value *sample; /* the least, so that the order of rows does not show */
} vs_texts;

typedef struct {
  vs_pool *pool, *scratch; /* the first is for what outlives the survey */
  vs_example_column column;
  size_t rows;
  const char *name;
  vs_naming naming;
  vs_hints hints;
  size_t *counts;          /* by code */
  uint8_t *look_of;        /* by code: a vs_look, or VS_LOOKS_COUNT if it is a number or missing */
  size_t present, numbers; /* rows that are not missing; those that hold a number */
  size_t commonest;        /* the rows of the most frequent text */
  vs_texts markers, texts, looks[VS_LOOKS_COUNT];
} vs_survey;

/* Fills in all from `counts` on. */
bool vs_survey_take(vs_survey *survey);

/* Makes the survey one of the numbers that the column holds when read in a format. */
bool vs_survey_read_numbers(vs_survey *survey, const vs_format *format);

VS_INLINE vs_value vs_survey_value(const vs_survey *survey, size_t row) {
  return vs_cell_value(&survey->column, survey->column.cells[row]);
}

/* Adds the value of a code to some texts. */
void vs_survey_count(const vs_survey *survey, size_t code, vs_texts *texts);

/* The texts whose look is from `first` to `last`. */
vs_texts vs_survey_looking(const vs_survey *survey, vs_look first, vs_look last);

/* The rows that would not be missing in a column of numbers, dates or times. */
VS_INLINE size_t vs_survey_filled(const vs_survey *survey) {
  return survey->present - survey->looks[VS_LOOKS_MARKER].rows;
}

/* Whether so many rows are four fifths of those. */
VS_INLINE bool vs_survey_is_most(const vs_survey *survey, size_t rows) {
  return rows && 5 * rows >= 4 * vs_survey_filled(survey);
}

/* How many different numbers there are. Stops counting at `enough`. */
size_t vs_survey_distinct_numbers(const vs_survey *survey, size_t enough);

/* The least and greatest number. Sets `whole`, unless it is NULL, to whether all are whole. */
vs_span vs_survey_span(const vs_survey *survey, bool *whole);

/* The inference for a column that its values do not settle. `sample` is in the column's
** dictionary, or NULL for its first number, and `problem` has a %s for it. */
vs_inference vs_survey_unsettled(const vs_survey *survey, const vs_value *sample,
                                 const char *problem, const char *remedy);

#define VS_REMEDY_STRAYS "correct such values or set them to NULL, as nullif() does"

/* Each takes the column to be of its kind, and chooses the format that reads all its values. */
vs_inference vs_infer_numbers(const vs_survey *survey);
vs_inference vs_infer_dates(const vs_survey *survey);
vs_inference vs_infer_times(const vs_survey *survey);

/* Whether the column's numbers could be seconds or milliseconds since 1970, and then as what. */
bool vs_infer_epoch(const vs_survey *survey, vs_inference *inference);

/* VS_JSON or VS_FREE_TEXT if a column that would be a category is better read as such, and else
** VS_UNDECLARED. */
vs_kind vs_infer_prose(const vs_survey *survey, bool nearly_unique);

/* Whether every number that has a unit has the same one. */
bool vs_survey_has_one_unit(const vs_survey *survey);

#endif
