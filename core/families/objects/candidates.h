/* Candidate lists: sets of hypotheses, written out.
**
** A list numbers its descriptions in ascending order. A hypothesis is a row of Q such numbers,
** ascending, and the rows ascend too. They thus form a trie, and finding those that cover a bag
** visits only the beginnings that do:
**
**     0 1 3       0 - 1 - 3
**     0 3 3        \- 3 - 3
**     2 3 3       2 - 3 - 3
*/
#ifndef VS_FAMILIES_OBJECTS_CANDIDATES_H
#define VS_FAMILIES_OBJECTS_CANDIDATES_H

#include "families/objects/terms.h"

#define VS_MAX_CANDIDATES 2000000
#define VS_MAX_DESCRIPTIONS 65535

/* The pool owns the arrays. */
typedef struct {
  vs_pool *pool;
  const vs_bag_vocabulary *vocabulary;
  vs_bag_term *descriptions;
  size_t description_count;
  uint16_t *rows;
  size_t count;
  uint32_t *run_ends; /* by cell: the first later row that differs there or before */
  uint64_t *room;     /* for pairing */
  size_t room_capacity;
} vs_candidate_list;

VS_INLINE vs_candidate_list vs_no_candidates(vs_pool *pool, const vs_bag_vocabulary *vocabulary) {
  return (vs_candidate_list){.pool = pool, .vocabulary = vocabulary};
}

VS_INLINE vs_bag vs_candidate_descriptions(const vs_candidate_list *list) {
  return (vs_bag){list->descriptions, list->description_count};
}

/* Empties the list and gives back its memory. */
void vs_candidates_clear(vs_candidate_list *list);

/* Fills an empty list with some hypotheses, in any order. There must be at least one. */
bool vs_candidates_from(vs_candidate_list *list, const vs_bags *hypotheses);

/* Keeps the hypotheses whose flag equals `kept`, or all if there are no flags, and prepares the
** list for what follows. */
bool vs_candidates_keep(vs_candidate_list *list, const bool *flags, bool kept);

/* A hypothesis, with its terms written to `terms`. */
vs_bag vs_candidate_at(const vs_candidate_list *list, size_t index, vs_bag_term *terms);

/* Counts the hypotheses that cover a bag, stopping at `enough`, and sets their flags if there are
** any. */
size_t vs_candidates_covering(vs_candidate_list *list, vs_bag bag, size_t enough, bool *flags);

/* Sets the flags of the hypotheses that are also in `other`, which has the same vocabulary. */
void vs_candidates_shared(const vs_candidate_list *list, const vs_candidate_list *other,
                          bool *flags);

/* Gives a list that has only its descriptions, which are those of `specific` and all above them,
** the hypotheses between two boundaries. Returns false if they are too many, or on failure. */
bool vs_candidates_climb(vs_candidate_list *list, const vs_candidate_list *specific,
                         vs_candidate_list *general);

/* Appends the most specific and the most general members of a version space. */
bool vs_candidates_boundaries(const vs_candidate_list *list, vs_bags *specific, vs_bags *general);

/* generalize.c: listing the hypotheses that cover some bags: first the descriptions that cover an
** object of theirs, then the multisets of those that can be paired. Both searches prune by all the
** bags at once, so the list of one bag alone may be far past the limit. */

/* Fills an empty list with the hypotheses that cover all of one or more bags, each of at least Q
** objects. Of very many bags only the first ones may be heeded, so filter the list by them all.
** Returns false, with the list empty, if it would be longer than `limit`; that is no failure.
** The list is ready for use after vs_candidates_keep(). */
bool vs_list_generalizations(vs_candidate_list *list, const vs_bags *bags, size_t limit);

/* Fills an empty list with the version space that has these boundaries, ready for use. */
bool vs_list_between(vs_candidate_list *list, const vs_candidate_list *specific,
                     vs_candidate_list *general);

/* Fails because a list would pass its limits. Returns false. */
bool vs_refuse_long_list(vs_context *context);

#endif
