/* Fitting: the one choice of family, for vs_fit and for family=auto in a `vs` table. */
#ifndef VS_MODEL_FIT_H
#define VS_MODEL_FIT_H

#include "data/problem.h"
#include "model/learner.h"

/* The declarations to choose between, each with only the options that its family takes. They
** point into the declaration that they came from. */
typedef struct {
  vs_declaration first; /* the one to take if there are no examples */
  vs_declaration rules;
  bool undecided; /* whether examples can make it `rules` instead */
} vs_candidates;

bool vs_fit_candidates(vs_context *context, const vs_declaration *declaration,
                       vs_candidates *candidates);

/* For an exact learner of the first candidate: whether vs_fit_examples() is sure to choose it. If
** not, the choice takes the examples themselves. */
bool vs_fit_keeps_exact(const vs_candidates *candidates, const vs_learner *learner);

/* Learns from a raw table in the declaration's columns, and writes the model to an empty buffer.
** Unless the options name a family, that is the exact one where a conjunction fits and is no
** accident, and else rules. `classes` is NULL unless the declaration says classes=on. `provenance`
** may be empty; its choice is filled in here. `skipped` rows had no label. The table is used up,
** and its pool serves as scratch. */
bool vs_fit_examples(const vs_declaration *declaration, vs_examples *examples,
                     const vs_target *classes, vs_provenance provenance, uint64_t skipped,
                     vs_buffer *blob);

/* The same for a problem, which is used up. If its examples are a sample, rules are learnt from
** that and counted again on the whole source, while a version space is given all the source's rows.
*/
bool vs_fit_problem(vs_problem *problem, vs_buffer *blob);

#endif
