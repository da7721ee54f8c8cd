/* What the features of a text measure. Each agrees with the SQLite expression beside it, and so
** folds the case of ASCII letters alone and takes a text to end at its first NUL. */
#ifndef VS_LANGUAGE_SUBSTRING_H
#define VS_LANGUAGE_SUBSTRING_H

#include "language/value.h"

#define VS_LONGEST_SEARCH_WORD 64

/* Whether a text can be searched for: it is short, is whole UTF-8 characters, has no capital ASCII
** letter or control character, and has nothing that a LIKE pattern would have to escape. */
bool vs_is_search_word(const vs_value *word);

/* text LIKE '%word%', and text LIKE 'word%', for a search word. */
bool vs_text_contains(const vs_value *text, const vs_value *word);
bool vs_text_starts_with(const vs_value *text, const vs_value *word);

/* length(trim(text)) */
size_t vs_text_length(const vs_value *text);

/* The greatest N up to `most` for which text GLOB '*[0-9]...[0-9]*', with N digits, holds. */
size_t vs_text_digit_run(const vs_value *text, size_t most);

/* Whether two values are equal, texts but for their padding and the case of ASCII letters. */
bool vs_same_word(const vs_value *a, const vs_value *b);

#endif
