/* JSON. */
#ifndef VS_RENDER_TEXT_JSON_H
#define VS_RENDER_TEXT_JSON_H

#include "language/instance.h"
#include "language/predicate.h"

void vs_json_text(vs_buffer *buffer, const char *text, size_t size);
void vs_json_string(vs_buffer *buffer, const char *text);

/* Missing is null, and a blob is the string of its SQL literal. */
void vs_json_value(vs_buffer *buffer, const vs_value *value);

/* Starts a member of an object or, with a NULL key, of an array: a comma unless it is the first. */
void vs_json_next(vs_buffer *buffer, const char *key);

/* A hypothesis as an object by column name, without its wildcards. Descriptions of objects make
** an array. */
void vs_json_hypothesis(vs_buffer *buffer, const vs_schema *schema, const vs_predicate *hypothesis);

/* A canonical row as an object by column name, or a set of objects as an array of them. */
void vs_json_instance(vs_buffer *buffer, const vs_schema *schema, vs_structure structure,
                      const vs_instance *instance);

#endif
