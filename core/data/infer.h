/* Inference: the kind of a column that nobody declared, and the format of any, from its name and
** its values.
**
** It never looks at labels or at the order of rows, nor at whether a number was stored as text. */
#ifndef VS_DATA_INFER_H
#define VS_DATA_INFER_H

#include "language/examples.h"
#include "language/note.h"

/* What is known of a column besides its values. */
typedef struct {
  bool nocase;             /* it is declared NOCASE */
  bool primary;            /* it is the table's primary key */
  bool links;              /* it is part of a foreign key that is followed */
  bool wanted;             /* the user named it, so it is never left out */
  bool derives;            /* features are derived, so it may be text or json */
  bool two_sources;        /* its rows are those of two sources, so a counter may start again */
  uint64_t sampled_from;   /* the rows of the source, if the table is a sample of them; or zero */
  vs_given decimal, dates; /* those options, which settle what the values do not */
} vs_hints;

/* Text is in the pool given to vs_infer(). */
typedef struct {
  vs_kind kind; /* VS_IGNORE if it is left out */
  vs_note note; /* why it is left out, or what is odd about it; it may have no code */
  vs_format format;
  /* If the column is too ambiguous to learn from, for the error: a clause on what it holds, the way
  ** out, and the first row at fault. */
  const char *problem, *remedy;
  size_t row;
} vs_inference;

/* Gives a named entry the format of one column of a raw table and, unless it has one, its kind.
** The result is meaningless after a failure. */
vs_inference vs_infer(vs_pool *pool, const vs_examples *table, size_t column, vs_column *entry,
                      vs_hints hints);

#endif
