/* The version space before the first positive example: the whole language, less the hypotheses
** that cover a negative example.
**
** Where every column lists its values, descriptions are numbered in mixed radix and hypotheses by
** the combinatorial number system, so one bit for each records which are gone. */
#ifndef VS_FAMILIES_OBJECTS_COUNT_H
#define VS_FAMILIES_OBJECTS_COUNT_H

#include "families/family.h"
#include "families/objects/terms.h"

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

#endif
