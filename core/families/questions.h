/* How questions are ranked, whether a family makes them up or they are picked from a source.
**
** Either answer to a question removes the hypotheses that gave the other. So the best question is
** the one on which the vote is most even (query by committee: Seung, Opper and Sompolinsky
** 1992). */
#ifndef VS_FAMILIES_QUESTIONS_H
#define VS_FAMILIES_QUESTIONS_H

#include "families/family.h"

/* The share of the hypotheses that any answer removes: a half at best, and zero for a decided
** instance. Unlike the distance from a half, it keeps tiny votes apart. */
VS_INLINE double vs_minority(double vote) {
  return VS_MIN(vote, 1 - vote);
}

/* One bit of a word, by a hash of a text or a blob. A word of such bits is a Bloom filter: a value
** whose bit is clear was not among them. */
VS_INLINE uint64_t vs_text_bit(const vs_value *text) {
  return (uint64_t)1 << ((vs_value_key(text) + text->size) * 0x9e3779b97f4a7c15U >> 58);
}

/* The best questions so far, in order. Starts zeroed but for the first two members. */
typedef struct {
  vs_pool *pool; /* owns the list and its values, whose text is borrowed */
  size_t most;
  vs_question *list;
  size_t count, capacity;
} vs_questions;

/* Keeps a copy of an instance if it is undecided, new and among the best, behind those that are as
** good. Returns whether it is now the first. */
bool vs_offer_question(vs_questions *questions, vs_instance instance, double vote);

#endif
