/* Telling a model of several classes from one of yes and no. */
#ifndef VS_MODEL_CLASSES_H
#define VS_MODEL_CLASSES_H

#include "families/classes/concept.h"
#include "model/model.h"

/* The model's classes and rules, or NULL if it answers yes or no. */
VS_INLINE vs_classes_concept *vs_model_classes(const vs_model *model) {
  return model->family == &vs_classes_family ? model->learnt : NULL;
}

/* Returns whether the model answers yes or no. If not, fails with the remedy. */
bool vs_model_is_binary(const vs_model *model);

#endif
