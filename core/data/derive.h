/* Deriving features: the step between reading a table and binning it.
**
**     a date      its weekday, month and hour; the days to another date
**     a text      its words, its start, its length and its longest run of digits
**     JSON        each common scalar path
**     two columns of like values: which is the greater, or whether they are the same
**
** Words and pairs are too many to keep, so a sample of the rows screens them against the target.
** Each feature then carries in `selection_nats` the logarithm of the number of candidates that it
** came from, kept or not. A search that charges this finds no more in noise than it did before. */
#ifndef VS_DATA_DERIVE_H
#define VS_DATA_DERIVE_H

#include "data/target.h"

/* Whether features may be derived from the columns. The version-space families take none. */
bool vs_derives(const vs_declaration *declaration);

/* Appends features to the schema of a canonical table, and their columns to the table, unless the
** declaration says derive=off. The two structures are changed but not the arrays that they had, so
** a caller that wants the originals passes copies. The pool owns all that is new.
**
** If `target` is NULL, the table's labels are the target. The order of rows does not matter. */
bool vs_derive_features(vs_pool *pool, const vs_target *target, vs_schema *schema,
                        vs_examples *examples);

#endif
