/* Learning with any family: examples and models go in, and a blob comes out. */
#ifndef VS_MODEL_LEARNER_H
#define VS_MODEL_LEARNER_H

#include "language/raw.h"
#include "model/model.h"

/* The pool owns the learner and all that it points to. After a failure it is not to be used. */
typedef struct {
  vs_pool *pool;
  const vs_family *family;
  vs_schema schema; /* count a row without a label in its `skipped` */
  void *state;
  const bool *settled;  /* by column; see vs_learner_interface */
  vs_buffer provenance; /* encoded */
  size_t most_bytes;    /* of the model */
  size_t weigh_at;      /* the memory in the pool at which its size is next looked at */
} vs_learner;

/* Starts with no examples. The declaration's pool must outlive the learner. NULL on failure. */
vs_learner *vs_learner_new(vs_pool *pool, const vs_declaration *declaration);

/* Starts with a model's declaration and examples, and keeps no pointer into the model. */
vs_learner *vs_learner_continue(vs_pool *pool, vs_model *model);

/* Adds a model's examples. Refuses another declaration, and a family that cannot. */
bool vs_learner_absorb(vs_learner *learner, vs_model *model);

/* Lowers the limit on the model's size. A model that is sure to pass it is refused while examples
** are still being added, at about that much memory. */
void vs_learner_limit(vs_learner *learner, size_t most_bytes);
void vs_learner_weigh(vs_learner *learner);

/* Reads a raw label as vs_read_label() does. To a learner of classes, any that is there is a no. */
VS_INLINE int vs_learner_read_label(const vs_learner *learner, const vs_value *label) {
  if (VS_RARELY(learner->family == &vs_classes_family))
    return vs_label_is_missing(&(vs_label){.na_is_class = true}, label) ? -1 : 0;
  return vs_read_label(learner->pool->context, label);
}

/* Adds an example whose values are canonical and have been through vs_observe(). */
VS_INLINE void vs_learner_add_observed(vs_learner *learner, const vs_example *example) {
  learner->schema.positives += example->positive;
  learner->schema.negatives += !example->positive;
  learner->family->learner.add(learner->state, example);
  if (VS_RARELY(learner->pool->held >= learner->weigh_at)) vs_learner_weigh(learner);
}

/* Adds an example whose values are canonical, as vs_bind_example() gives them. */
bool vs_learner_add(vs_learner *learner, const vs_example *example);

/* Gives a new learner of rows all its examples, as raw values in the schema's columns. The table
** is changed, and must outlive the learner, as must the target, which only one of classes needs. */
bool vs_learner_adopt(vs_learner *learner, vs_examples *examples, const vs_target *target);

void vs_learner_set_provenance(vs_learner *learner, const vs_provenance *provenance);

/* Writes the model of the examples so far to an empty buffer. More may follow. */
bool vs_learner_encode(vs_learner *learner, vs_buffer *blob);

#endif
