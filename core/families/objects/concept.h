/* A decoded model of the objects family, and what it says about a bag. Verdicts need only S and G.
** The whole version space is listed when a vote, a size or a question first needs it. */
#ifndef VS_FAMILIES_OBJECTS_CONCEPT_H
#define VS_FAMILIES_OBJECTS_CONCEPT_H

#include "families/objects/candidates.h"
#include "families/objects/census.h"
#include "families/objects/stored.h"

/* The pool owns all pointers. */
typedef struct {
  vs_pool *pool;
  vs_vocabulary vocabulary;
  vs_stored_objects stored;
  const bool *tested;
  vs_candidates specific, general;
  vs_candidates space;      /* empty until it is needed */
  vs_bag best;              /* the best rule */
  vs_objects_census census; /* with no positive example */
  vs_bags instance;         /* scratch */
} vs_objects_concept;

/* vs_family's decode(). */
void *vs_objects_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);

/* An instance as a bag, valid until the next call. Empty on failure. */
vs_bag vs_objects_read(vs_objects_concept *model, const vs_instance *instance);

/* The version space of a bounded model, or NULL on failure. */
vs_candidates *vs_objects_space(vs_objects_concept *model);

vs_verdict vs_objects_verdict(vs_objects_concept *model, vs_bag bag);
double vs_objects_vote(vs_objects_concept *model, vs_bag bag);

#endif
