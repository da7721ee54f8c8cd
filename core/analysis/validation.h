/* Cross-validation: how well a model's way of learning does on rows that it did not see. */
#ifndef VS_ANALYSIS_VALIDATION_H
#define VS_ANALYSIS_VALIDATION_H

#include "analysis/folds.h"
#include "analysis/scores.h"

/* Learns a model for each fold with the declaration of `model`, and adds up their scores. */
bool vs_cross_validate(const vs_model *model, const vs_validation *validation, vs_scores *scores);

#endif
