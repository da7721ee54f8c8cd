/* S, the join of the positives, and the few other facts about each column that the exact family
** keeps. None of it depends on the order of the examples, or on whether an undeclared column
** proves to be a range or a category. */
#ifndef VS_EXACT_SPECIFIC_H
#define VS_EXACT_SPECIFIC_H

#include "language/predicate.h"

/* The least of some texts, in an order that is cheap to test. It stands for them in questions. */
typedef struct {
  uint64_t key;
  vs_value value; /* missing while there is none */
  char *room;
  size_t capacity;
} vs_least_text;

VS_INLINE uint64_t vs_least_text_key(const vs_value *text) {
  return text->size > 8 ? vs_load_u64(text->text) : vs_value_key(text);
}

/* Whether the key, size and type alone show that the sample is this text. It has no branches, as
** the outcome is often a coin toss. */
VS_INLINE bool vs_least_text_surely_is(const vs_least_text *sample, const vs_value *text,
                                       uint64_t key) {
  return (key == sample->key) & (text->size == sample->value.size) &
         (text->type == sample->value.type) & (text->size <= 8);
}

typedef struct {
  bool is_set;
  bool missing;       /* whether a positive was */
  bool several_texts; /* whether the positives had more than `text` */
  vs_span span;       /* the positives' numbers */
  vs_least_text text;
  uint64_t text_bits;    /* the vs_text_bit() of each of the positives' texts */
  vs_least_text other;   /* a negative's text that differs, while the positives agree */
  vs_dictionary members; /* in a set: the positives' values, but for missing */
  vs_dictionary known;   /* in a set without a list: those of all examples */
} vs_shared;

/* The pool owns all pointers. */
typedef struct {
  vs_pool *pool;
  const vs_schema *schema;
  bool exists; /* whether there has been a positive */
  vs_shared *columns;
} vs_specific;

bool vs_specific_begin(vs_pool *pool, const vs_schema *schema, vs_specific *specific);

/* Generalises S to cover a positive. */
void vs_generalize(vs_specific *specific, const vs_value *row);

/* Whether the column still has anything to note about negatives. Once false, it stays so. */
bool vs_specific_watches(const vs_specific *specific, size_t column);

/* Notes a negative's value in a watched column. Before the first positive, only in a set. */
void vs_specific_note(vs_specific *specific, size_t column, const vs_value *value);

/* The same, quickly. Returns true only if the value is a text, and not the one that all positives
** have had so far. */
VS_INLINE bool vs_specific_note_other(vs_specific *specific, size_t column, const vs_value *value) {
  const vs_shared *shared = &specific->columns[column];
  if (VS_RARELY(shared->is_set) || !vs_has_bytes(value)) {
    if (shared->is_set) vs_specific_note(specific, column, value);
    return false;
  }
  uint64_t key = vs_least_text_key(value);
  bool same = vs_least_text_surely_is(&shared->text, value, key);
  bool known = vs_least_text_surely_is(&shared->other, value, key);
  if (VS_RARELY(!(same | known | (key > shared->other.key))))
    vs_specific_note(specific, column, value);
  return ((key != shared->text.key) | (value->size != shared->text.value.size)) &
         !shared->several_texts;
}

void vs_specific_merge(vs_specific *specific, const vs_specific *other);

/* S's test on a column, with copies of its values in `pool`. Returns false for a wildcard. */
bool vs_specific_test(const vs_specific *specific, size_t column, vs_pool *pool, vs_test *test);

/* The values of a set column that can be members, but for missing and "any other". */
VS_INLINE const vs_dictionary *vs_set_domain(const vs_specific *specific, size_t column) {
  const vs_dictionary *listed = &specific->schema->columns[column].listed;
  return listed->count ? listed : &specific->columns[column].known;
}

void vs_put_specific(vs_buffer *buffer, const vs_specific *specific);
bool vs_get_specific(vs_reader *reader, vs_pool *pool, const vs_schema *schema,
                     vs_specific *specific);

#endif
