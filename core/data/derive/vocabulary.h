/* The vocabulary of a text column: what might be searched for in it, and which rows have each.
**
** The candidates are the runs of letters, of digits and of both; short runs with the spaces around
** them, since ' 500 ' is not found in 15003; single symbols and ideographs; and the first few of
** these together, as a start. A row has a candidate if LIKE would find it, even within a word. */
#ifndef VS_DATA_DERIVE_VOCABULARY_H
#define VS_DATA_DERIVE_VOCABULARY_H

#include "data/derive/screen.h"

typedef struct {
  vs_value text;
  bool is_start;
  bool is_obscure; /* it is punctuation, or is mostly found within longer words */
  bool is_useful;  /* some row lacks it, and no more readable term is in just the same rows */
} vs_term;

/* The pool that it was built in owns all arrays. */
typedef struct {
  vs_term *terms;
  size_t count, useful_count;
  /* Row r of the screen has the terms found[starts[r]] up to found[starts[r + 1]]. */
  uint32_t *found;
  size_t *starts;
} vs_vocabulary;

/* Lists the terms that enough of the screen's rows have. */
bool vs_vocabulary_build(vs_pool *pool, const vs_screen *screen, const vs_example_column *texts,
                         vs_vocabulary *vocabulary);

#endif
