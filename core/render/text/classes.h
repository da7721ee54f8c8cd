/* The classes of a model, in words and in JSON. */
#ifndef VS_RENDER_TEXT_CLASSES_H
#define VS_RENDER_TEXT_CLASSES_H

#include "families/classes/concept.h"

/* The rows that the last rule of a list takes, in words. It may be `alone` in the list. */
void vs_say_last_rule(vs_buffer *buffer, bool alone);

/* Starts the member of a JSON object whose key is a class. */
void vs_json_class_key(vs_buffer *buffer, const vs_value *class);

/* An object with a number for each of a model's classes. */
void vs_json_by_class(vs_buffer *buffer, const vs_classes_concept *learnt, const double *numbers);

#endif
