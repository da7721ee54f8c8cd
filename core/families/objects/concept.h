/* A decoded model of the objects family, and what it says about a bag. Verdicts need only S and G.
** The whole version space is listed when a vote, a size or a question first needs it. */
#ifndef VS_FAMILIES_OBJECTS_CONCEPT_H
#define VS_FAMILIES_OBJECTS_CONCEPT_H

#include "families/family.h"
#include "families/objects/candidates.h"

/* stored.c: what a model of the objects family stores. docs/format.md gives the bytes.
**
** After the first positive example that is S and G, which determine the version space and so do
** not depend on the order of the examples. Before it, the space is too large to list, and the
** distinct negative examples stand for it. */

/* How many values, the least ones seen, a column without a list keeps to make questions of. */
#define VS_SPARE_VALUES 16

typedef enum {
  VS_NO_POSITIVE,
  VS_BOUNDED,
  VS_EMPTIED,        /* collapsed */
  VS_SHORT_POSITIVE, /* collapsed by a positive example of fewer than Q objects */
} vs_objects_stage;

typedef struct {
  vs_bag_term terms[VS_SPARE_VALUES]; /* in the order of their values */
  size_t count;
} vs_spares;

typedef struct {
  vs_objects_stage stage;
  vs_bags negatives;         /* with no positive */
  vs_bags specific, general; /* when bounded */
} vs_stored_objects;

VS_INLINE vs_stored_objects vs_nothing_stored(vs_pool *pool) {
  return (vs_stored_objects){VS_NO_POSITIVE, {pool}, {pool}, {pool}};
}

/* Writes the same bytes whatever the numbering of terms and the order of bags and objects. */
void vs_put_stored_objects(vs_buffer *buffer, const vs_bag_vocabulary *vocabulary,
                           const vs_spares *spares, const vs_stored_objects *stored);

/* Reads and validates, filling in the dictionaries of a new vocabulary. */
bool vs_get_stored_objects(vs_reader *reader, vs_pool *pool, vs_bag_vocabulary *vocabulary,
                           vs_stored_objects *stored);

/* count.c: the version space before the first positive example: the whole language, less the
** hypotheses that cover a negative example.
**
** Where every column lists its values, descriptions are numbered in mixed radix and hypotheses by
** the combinatorial number system, so one bit for each records which are gone. */

/* The pool owns the arrays. The vocabulary and the negatives are borrowed. */
typedef struct {
  vs_pool *pool;
  const vs_bag_vocabulary *vocabulary;
  const vs_bags *negatives;
  uint64_t *signatures;  /* by negative: a bit for each of its objects, by hash */
  bool taken;            /* whether the rest is set */
  double size;           /* negative if undefined */
  uint64_t descriptions; /* in the language; zero unless its hypotheses can be numbered */
  uint64_t count;        /* the size to the last digit, if they can */
  uint64_t *gone;        /* by hypothesis; NULL if there is no negative, or no size */
} vs_unrefuted;

bool vs_unrefuted_begin(vs_pool *pool, const vs_bag_vocabulary *vocabulary,
                        const vs_bags *negatives, vs_unrefuted *unrefuted);

/* Whether it can be shown, within a budget, that no hypothesis left covers a bag of Q objects or
** more. */
bool vs_unrefuted_excludes(vs_unrefuted *unrefuted, vs_bag bag);

/* Undefined unless the language is finite and small enough to count. */
vs_size vs_unrefuted_size(vs_unrefuted *unrefuted);

/* The vote of a bag that is not excluded, strictly between 0 and 1. */
double vs_unrefuted_vote(vs_unrefuted *unrefuted, vs_bag bag);

/* Lists the space, or only G. Fails where there is no size. */
vs_listing *vs_unrefuted_list(vs_unrefuted *unrefuted, vs_pool *pool, bool only_general);

/* concept.c: the decoded model. The pool owns all pointers. */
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
