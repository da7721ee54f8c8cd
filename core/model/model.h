/* A decoded model, and the questions that can be put to one of any family. */
#ifndef VS_MODEL_MODEL_H
#define VS_MODEL_MODEL_H

#include "data/provenance.h"
#include "families/family.h"
#include "language/matcher.h"

typedef enum { VS_FOR_VOTE, VS_FOR_VERDICT, VS_FOR_PREDICTION } vs_purpose;

/* The features that one purpose needs. Each needs all that the next does. Verdicts include
** reasons. */
typedef struct {
  bool *tested; /* by feature: whether the answer depends on it, or on one derived from it */
  /* Those that the caller gives, with the columns that have a domain to check; and the others. */
  uint16_t *checked, *computed;
  size_t checked_count, computed_count;
  vs_value *names; /* of those that are checked */
  /* The schema's, or SIZE_MAX if a passed feature is needed, which has no position. */
  size_t plain_count;
} vs_reading;

/* All its pointers are into its own pool, so it must stay where vs_model_open() put it. */
typedef struct {
  vs_pool pool;
  const char *bytes; /* the blob */
  size_t size;
  unsigned format; /* the blob's version */
  const vs_family *family;
  vs_schema schema;
  vs_provenance provenance;
  void *learnt;
  const char *collapse; /* why no hypothesis is left, or NULL */
  /* The schema's columns as they read values to classify: an undeclared one that has proved to be
  ** a range can no longer read text. */
  vs_column *columns;
  vs_reading readings[3]; /* by vs_purpose */
  vs_matcher *rule;       /* the conjunctions of the best rule, where instances are rows */
  bool rule_is_negated;
  /* By vs_form, where instances are rows: the predicates that have been needed so far. */
  const vs_predicate *forms[VS_FORM_SHARED];
} vs_model;

/* Copies, validates and decodes a blob. Call vs_model_close() even after a failure. */
bool vs_model_open(vs_context *context, const void *bytes, size_t size, vs_model *model);
void vs_model_close(vs_model *model);

bool vs_model_refuse_collapsed(vs_model *model);

/* Returns whether the model can classify. If not, fails with the reason and the remedy. */
VS_INLINE bool vs_model_usable(vs_model *model) {
  return !model->collapse || vs_model_refuse_collapsed(model);
}

/* Fails because the family has no such thing as `what`. Returns false. */
bool vs_model_lacks(vs_model *model, const char *what);

vs_status vs_model_status(vs_model *model);
const char *vs_status_name(vs_status status);
vs_summary vs_model_summary(const vs_model *model);
/* The provenance's notes, and those on columns that follow from the family's summary, in `pool`. */
vs_notes vs_model_notes(const vs_model *model, vs_pool *pool);
vs_size vs_model_size(vs_model *model);
/* Whether a size is exact and fits a 64-bit integer, and which. */
bool vs_size_integer(vs_size size, int64_t *integer);

/* The answers for an instance that model/bind.h made. They need a usable model. One that depends on
** a value that could not be read is VS_UNDECIDED, or NaN. */
vs_verdict vs_predict_unreadable(vs_model *model, const vs_instance *row);
vs_verdict vs_covers_unreadable(vs_model *model, const vs_instance *row);
double vs_vote_unreadable(vs_model *model, const vs_instance *row);

VS_INLINE vs_verdict vs_model_predict(vs_model *model, const vs_instance *instance) {
  if (VS_RARELY(instance->unreadable)) return vs_predict_unreadable(model, instance);
  bool yes = model->rule ? vs_matcher_any(model->rule, instance->values) != model->rule_is_negated
                         : model->family->predictor.predict(model->learnt, instance);
  return yes ? VS_YES : VS_NO;
}

VS_INLINE vs_verdict vs_model_covers(vs_model *model, const vs_instance *instance) {
  if (VS_RARELY(instance->unreadable)) return vs_covers_unreadable(model, instance);
  return model->family->predictor.covers(model->learnt, instance);
}

VS_INLINE double vs_model_vote(vs_model *model, const vs_instance *instance) {
  if (VS_RARELY(instance->unreadable)) return vs_vote_unreadable(model, instance);
  return model->family->predictor.vote(model->learnt, instance);
}

#endif
