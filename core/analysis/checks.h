/* Questions that check a model, rather than narrow it down.
**
** A verdict is certain only if the concept has the shape that the family assumes. Checks are a
** stratified random sample of the pool, with one stratum for each way to be wrong:
**
**     the rows that a rule covers                      it may lack a condition
**     those of them with values that no positive had   the same, where it is likeliest
**     the rows that fail just one of a rule's tests    that test may be too narrow
**     the rows next to a bound of a rule set           the bound may be misplaced
**     the rows that no rule covers                     the concept may have another case
**
** A stratum's share of the draws does not depend on its size, and that of a rule falls as
** examples bear it out. The draw is seeded by the rows' ids and the count of examples, so it can
** be repeated, and each new label gives a new one. */
#ifndef VS_ANALYSIS_CHECKS_H
#define VS_ANALYSIS_CHECKS_H

#include "model/model.h"

typedef struct vs_checks vs_checks;

/* The pool owns it, and it borrows the model. NULL on failure. */
vs_checks *vs_checks_new(vs_pool *pool, vs_model *model);

/* Adds a row by its number. It is bound for verdicts, and the columns that those do not need are
** canonical too, or else missing. */
void vs_checks_add(vs_checks *checks, size_t number, const vs_value *row, const vs_value *id);

/* By number, below `count`: a priority from 0 to 1, or zero for a row that was not added. Rows in
** descending order of it are a sample without replacement. NULL on failure. */
const double *vs_checks_draw(vs_checks *checks, size_t count);

#endif
