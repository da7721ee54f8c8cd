/* Letter case, by Unicode's simple case folding, which maps each character to one character.
**
** The two characters that Unicode folds into ASCII, the Kelvin sign and the long s, are left alone,
** so that SQL's lower() is all that an ASCII word needs. Bytes that are not UTF-8 stay as they are.
*/
#ifndef VS_LANGUAGE_CASE_FOLDING_H
#define VS_LANGUAGE_CASE_FOLDING_H

#include "language/value.h"

typedef enum { VS_ASCII_CASE, VS_UNICODE_CASE } vs_case;

/* Trims a text and folds its case, copying it to `scratch` if need be. Returns false on failure. */
bool vs_fold_case(vs_value *text, vs_case letters, vs_pool *scratch);

/* Whether two texts are the same but for Unicode case and padding. */
bool vs_same_but_case(const vs_value *a, const vs_value *b);

/* Whether a text has a letter beyond ASCII that has another case. */
bool vs_has_unicode_case(const vs_value *text);

/* Given the text from `*at` to `end`, in folded form, moves past one character. If that is beyond
** ASCII, writes the other characters that fold to it, and returns how many they are. */
size_t vs_put_other_cases(vs_buffer *buffer, const char **at, const char *end);

#endif
