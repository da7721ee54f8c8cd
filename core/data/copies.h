/* Rows that are no independent evidence.
**
** Oversampling copies rows, and a join repeats one customer's values and label on each of their
** orders. Counting those as separate rows makes chance look like a pattern. Rows are taken for
** copies of each other if they nearly always share their label, and either
**
**   - they agree in all columns, or in all that go with the label, far more often than the
**     columns' own frequencies would make them; or
**   - they agree in one column of many values, whose order says nothing about the label.
**
** Rows that repeat naturally, as in a table of two small categories, are not copies. A row with
** a `count` is taken as so many equal rows. */
#ifndef VS_DATA_COPIES_H
#define VS_DATA_COPIES_H

#include "language/examples.h"

/* The most values of one column that a model names, unless the column is declared `set`. */
#define VS_MAX_NAMED_VALUES 20

/* Looks at the declared columns of a raw or canonical table, at those that it has through parents,
** and at a label for each row. Returns a key for each row, which only its copies share, in an array
** from `pool`. Returns NULL if there are no copies, or on failure. The order of the rows does not
** matter. */
uint64_t *vs_find_copies(vs_pool *pool, const vs_examples *examples,
                         const vs_declaration *declaration, const bool *labels);

#endif
