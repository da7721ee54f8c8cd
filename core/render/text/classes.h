/* The classes of a model, in words and in JSON. */
#ifndef VS_RENDER_TEXT_CLASSES_H
#define VS_RENDER_TEXT_CLASSES_H

#include "analysis/scores.h"
#include "families/classes/concept.h"

/* A class, in quotes only if it could be misread without. */
void vs_say_class(vs_buffer *buffer, const vs_value *class);

/* The rows that the last rule of a list takes, in words. It may be `alone` in the list. */
void vs_say_last_rule(vs_buffer *buffer, bool alone);

/* An object with a number for each of a model's classes. */
void vs_json_by_class(vs_buffer *buffer, const vs_classes_concept *learnt, const double *numbers);

/* An object by label of objects by prediction, whose key is empty where there was none. */
void vs_json_confusion(vs_buffer *buffer, const vs_scores *scores);

#endif
