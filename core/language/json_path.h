/* JSON objects (RFC 8259), and the scalars that paths such as $.user."first name" lead to.
**
** A scalar is given as SQLite's json_extract() gives it, and is then read like any other raw value:
** true and false are 1 and 0, null is missing, and a string may be a number. Of two members with
** one key the first counts. Arrays are passed over. */
#ifndef VS_LANGUAGE_JSON_PATH_H
#define VS_LANGUAGE_JSON_PATH_H

#include "language/value.h"

/* Deeper text is not taken for JSON. */
#define VS_JSON_MAX_DEPTH 100

/* A member of an object. Both point into its text; the key is without its quotes. */
typedef struct {
  vs_value key, json;
} vs_json_member;

/* Whether a value is the text of one well-formed object. */
bool vs_is_json_object(const vs_value *value);

/* Steps through a well-formed object: `rest` starts as its text. Returns false at the end. */
bool vs_json_next_member(vs_value *rest, vs_json_member *member);

/* The same for an array, whose elements are given as their JSON. */
bool vs_json_next_element(vs_value *rest, vs_value *element);

/* The text of a well-formed string that is given without its quotes, in `scratch`. */
vs_value vs_json_unescape(const vs_value *string, vs_pool *scratch);

/* The raw value of a member's JSON. Missing for null, an array or an object. Text with escapes is
** copied to `scratch`. */
vs_value vs_json_scalar(const vs_value *json, vs_pool *scratch);

/* Adds a step to a path, which starts as $. Returns false, and adds nothing, for a key that some
** engine's paths could not name: one that is empty, or has a quote, an escape or a wildcard. */
bool vs_json_path_append(vs_buffer *path, const vs_value *key);

/* Whether a text is a path that vs_json_path_append() could have made. */
bool vs_is_json_path(const vs_value *path);

/* Steps through the keys of a path: `rest` starts as its text. Returns false at the end. */
bool vs_json_next_key(vs_value *rest, vs_value *key);

/* The raw scalar at a path in a well-formed object, or missing if there is none. */
vs_value vs_json_extract(const vs_value *object, const vs_value *path, vs_pool *scratch);

#endif
