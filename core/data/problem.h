/* A learning problem: a source's rows as examples, with a declaration, a target and provenance.
** Every function that explores a table starts from one; vs_source_explore() in ext feeds it.
**
** The rows are kept raw until all have come. Then the labels are read, the rows without one are
** dropped, and each column that the user did not declare gets a kind, or is left out, or is refused
** as ambiguous. Of a large source only a sample is kept; see sampling/reservoir.h. */
#ifndef VS_DATA_PROBLEM_H
#define VS_DATA_PROBLEM_H

#include "data/target.h"

/* Takes a raw value for each of the source's columns. Returns false on failure. */
typedef bool vs_row_taker(void *detail, const vs_value *row, bool of_second_source);

/* How the host reads a source again. The columns that are not `needed` are missing. */
typedef struct vs_rereader {
  void (*read)(const struct vs_rereader *self, const bool *needed, vs_row_taker *take,
               void *detail);
} vs_rereader;

/* What becomes of a source that has more rows than vs_sample_limit(). */
typedef enum {
  VS_KEEP_ALL_ROWS,
  VS_SAMPLE_BY_LABEL, /* keeps rare classes whole; a measurement is sampled evenly */
  VS_SAMPLE_EVENLY,
} vs_sampling_plan;

/* The pool that it was loaded in owns all pointers. */
typedef struct {
  vs_declaration declaration; /* every column but the label, and the user's options */
  /* Raw, in the declaration's columns and, unless they are a sample, the source's order.
  ** `positive` is set if the target is binary. */
  vs_examples examples;
  vs_target target;
  vs_provenance provenance;
  vs_example_column ids; /* by example; see `with_ids` */
  size_t *places;        /* by example, if keys are followed: its place among the rows that came */
  uint64_t skipped;      /* rows without a label */
  size_t label_place;    /* as in the request */
  vs_example_column *all_columns; /* with `keeps_all`: raw, by column of the source */
  size_t first_count; /* if there were two sources: the examples of the first, which come first */
  vs_header header;
  const vs_rereader *rereader; /* from the host, for a sample; NULL if keys are followed */
} vs_problem;

/* All is borrowed, and must outlive the problem. */
typedef struct {
  unsigned targets; /* the kinds of target that the function takes */
  bool with_ids;    /* without it, an id that is no number is replaced by the row's position */
  vs_header header;
  vs_hints *hints;    /* by column */
  vs_label label;     /* as vs_label_parse() left it */
  size_t label_place; /* SIZE_MAX if there is no label */
  vs_value positive;  /* raw; missing if none was given */
  vs_declaration given;
  /* For a profile: keeps the columns that are left out, and refuses none for its values. */
  bool keeps_all;
  vs_sampling_plan sampling;
} vs_request;

typedef struct vs_loader vs_loader;

/* Checks the request, and flags the source's columns that are needed. The pool owns the loader.
** NULL on failure. */
vs_loader *vs_loader_new(vs_pool *pool, const vs_request *request, bool *needed);

/* Takes a raw value for each of the source's columns; those not needed must be missing. */
bool vs_loader_add(vs_loader *loader, const vs_value *row, const vs_value *id);

/* Takes, as it was written, a label that is a number in text. A class is named so. */
void vs_loader_add_numeral(vs_loader *loader, vs_value text);

/* Notes that the rows from here on are those of a second source. */
void vs_loader_next_source(vs_loader *loader);

/* There is at least one example, but there may be no column. */
bool vs_loader_finish(vs_loader *loader, vs_problem *problem);

#endif
