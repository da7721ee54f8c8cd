/* The spellings that a model knows in one column, so that the same word in another case, or with
** padding, can be read as the one that was learnt. */
#ifndef VS_LANGUAGE_SPELLINGS_H
#define VS_LANGUAGE_SPELLINGS_H

#include "language/case_folding.h"

typedef struct vs_spellings vs_spellings;

/* The pool owns it, and it borrows the values' text. NULL on failure, or if none of them is
** text. */
vs_spellings *vs_spellings_new(vs_pool *pool, const vs_value *values, size_t count,
                               vs_case letters);

/* Changes a text that is not known, but is like one that is, to that. Returns false on failure. */
bool vs_respell(const vs_spellings *spellings, vs_value *text, vs_pool *scratch);

#endif
