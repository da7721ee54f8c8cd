/* A decoded model of the objects family, and what it says about a bag. Verdicts need only S and G.
** The whole version space is listed when a vote, a size or a question first needs it. */
#ifndef VS_FAMILIES_OBJECTS_CONCEPT_H
#define VS_FAMILIES_OBJECTS_CONCEPT_H

#include "families/family.h"
#include "families/objects/candidates.h"
#include "families/objects/count.h"
#include "families/objects/stored.h"

/* The pool owns all pointers. */
typedef struct {
  vs_pool *pool;
  vs_bag_vocabulary vocabulary;
  vs_stored_objects stored;
  const bool *tested;
  vs_candidate_list specific, general;
  vs_candidate_list space; /* empty until it is needed */
  vs_bag best;             /* the best rule */
  vs_unrefuted unrefuted;  /* with no positive example */
  vs_bags instance;        /* scratch */
} vs_objects_concept;

/* vs_family's decode(). */
void *vs_objects_decode(vs_pool *pool, const vs_schema *schema, vs_reader *reader, bool *tested);

/* An instance as a bag, valid until the next call. Empty on failure. */
vs_bag vs_objects_read(vs_objects_concept *model, const vs_instance *instance);

/* The version space of a bounded model, or NULL on failure. */
vs_candidate_list *vs_objects_space(vs_objects_concept *model);

vs_verdict vs_objects_verdict(vs_objects_concept *model, vs_bag bag);
double vs_objects_vote(vs_objects_concept *model, vs_bag bag);

/* learn.c: the learner of the objects family: list, then eliminate.
**
** It holds examples until the positive ones have few enough generalisations in common to list.
** From then on each example strikes hypotheses off that list and is forgotten. These functions
** are the learning half of vs_family. */

void *vs_objects_begin(vs_pool *pool, vs_schema *schema);
void vs_objects_add(void *state, const vs_example *example);
void vs_objects_absorb(void *state, void *learnt);
void vs_objects_encode(void *state, vs_buffer *buffer);

/* ask.c: what is left to learn about a concept over objects: whether anything is, and what to ask.
** Both go by the *known values*: a tree's leaves, a category's list, or else the values that the
** model keeps. These two functions are members of vs_family. */

vs_status vs_objects_status(void *learnt);

/* Searches for instances of Q objects whose votes are near one half. */
vs_question *vs_objects_ask(void *learnt, vs_pool *pool, size_t *count);

#endif
