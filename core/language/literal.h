/* Values and names written for people: in declarations, patterns and error messages. */
#ifndef VS_LANGUAGE_LITERAL_H
#define VS_LANGUAGE_LITERAL_H

#include "language/value.h"

/* Whether the text is one word of letters, digits and underscores that starts with no digit. */
bool vs_is_plain_word(const char *text, size_t size);

/* Writes a value as SQL spells it: NULL, 12, 'text' or x'00'. A NUL in text is written as it is. */
void vs_put_literal(vs_buffer *buffer, const vs_value *value);

/* The same, but most programs stop showing text at a NUL, so that is written as its symbol. */
void vs_put_visibly(vs_buffer *buffer, const vs_value *value);

/* Writes a value, with quotes only if it could be misread without. */
void vs_put_word(vs_buffer *buffer, const vs_value *value);

/* Writes a column's name, in double quotes unless it is a plain word. */
void vs_put_name(vs_buffer *buffer, const char *name);

typedef struct {
  char text[192];
} vs_excerpt;

/* A literal for an error message, cut short if it is long. */
vs_excerpt vs_quote(vs_context *context, const vs_value *value);

#endif
