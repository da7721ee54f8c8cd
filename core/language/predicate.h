/* The predicate tree: what families emit, and all that rendering sees.
**
** Logic is two-valued, since every test says whether it accepts a missing value. An AND of
** nothing is true and an OR of nothing is false. A hypothesis is an AND of tests, at most one for
** each column. Nodes are copied freely; the pool that they were made in owns their arrays, and
** their text may be the model's. */
#ifndef VS_LANGUAGE_PREDICATE_H
#define VS_LANGUAGE_PREDICATE_H

#include "language/schema.h"

/* A test on one column's canonical value.
**
** An interval accepts the numbers within its bounds. On a tree it is one node, [node, last], and
** only there can it be negated, in a predicate that is neither stored nor put in words.
** A membership test accepts its values or, if negated, all others. With no values it reads
** "is missing" (plain, with `missing` set) or "is not missing" (negated, without). */
typedef struct {
  uint32_t feature; /* its index in the schema */
  bool is_interval;
  bool negated;
  bool missing; /* whether a missing value passes, negated or not */
  vs_bound low, high;
  const vs_value *values; /* ascending, and none of them missing */
  size_t count;
} vs_test;

typedef enum { VS_LINK_USUAL, VS_LINK_MUST, VS_LINK_MUST_NOT } vs_emphasis;

/* One end of a link. */
typedef struct {
  enum {
    VS_PART_NUMBERED,  /* a description's own */
    VS_PART_NAMED,     /* a scene's */
    VS_PART_UNMATCHED, /* a description's, to which no part of the scene answers */
    VS_PART_OUTSIDE,   /* any that the description does not have */
  } kind;
  unsigned number; /* from 0 */
  const vs_value *name;
} vs_part;

/* A link of a scene or of its description. */
typedef struct {
  vs_part subject, object;
  const vs_value *relation;
  /* An attribute has no object. It takes one of these values of a column or, if there is no
  ** column, is a property, which the relation names. */
  const vs_column *column;
  const vs_value *values;
  size_t value_count;
  bool is_attribute;
  bool never; /* no positive example has it, though nothing demands that */
  vs_emphasis emphasis;
  size_t number; /* the same wherever the description names this link */
} vs_link;

typedef enum {
  VS_AND,
  VS_OR,
  VS_NOT,
  VS_TEST,
  VS_OBJECTS, /* each child, a hypothesis, must match a different object */
  /* A scene's description is an AND of these, and of ORs of them: a near miss that differs in
  ** several links shows only that one of those matters. */
  VS_LINK,
} vs_operator;

typedef struct vs_predicate {
  vs_operator op;
  size_t count;
  struct vs_predicate *children;
  union {
    vs_test test;
    vs_link link;
  };
} vs_predicate;

/* A node with no children yet, and room for `room` of them. On failure it has no room, and
** vs_append() drops what it is given. */
vs_predicate vs_node(vs_pool *pool, vs_operator op, size_t room);
void vs_append(vs_predicate *node, vs_predicate child);
vs_predicate vs_not(vs_pool *pool, vs_predicate child);

VS_INLINE bool vs_is_link_group(const vs_predicate *predicate) {
  return predicate->op == VS_OR && predicate->count && predicate->children->op == VS_LINK;
}

VS_INLINE vs_predicate vs_leaf(vs_test test) {
  return (vs_predicate){.op = VS_TEST, .test = test};
}

/* The test that accepts one canonical value, which may be missing. It points to `value`. */
vs_test vs_test_equal(size_t column, const vs_value *value);
/* The test that accepts a node of a tree and all below it. */
vs_test vs_test_node(const vs_schema *schema, size_t column, uint32_t node);

bool vs_test_holds(const vs_test *test, const vs_value *value);

/* A bit for each of up to 32 integers that passes, the lowest for `first`. */
uint32_t vs_test_accepts(const vs_test *test, int first, int last);

/* Evaluates a predicate of AND, OR, NOT and tests on a row of canonical values. */
bool vs_predicate_holds(const vs_predicate *predicate, const vs_value *row);

/* The same in Kleene's three-valued logic, where a test may go either way if its feature's entry in
** `unknown` is not missing. Returns 1 or 0, or -1 if the result depends on such a test. */
int vs_predicate_truth(const vs_predicate *predicate, const vs_value *row, const vs_value *unknown);

/* Whether an interval holds just one number. */
bool vs_test_is_point(const vs_test *test);

/* How many conditions a reader sees: a value set or a node is one, a two-sided range two. */
size_t vs_predicate_conditions(const vs_schema *schema, const vs_predicate *predicate);

/* Sets the flag of each column that the predicate tests. */
void vs_predicate_columns(const vs_predicate *predicate, bool *tested);

/* The stored form of a predicate of AND, OR, NOT and tests. Reading validates it against the
** schema, and leaves its text in the reader's bytes. */
void vs_put_predicate(vs_buffer *buffer, const vs_predicate *predicate);
vs_predicate vs_get_predicate(vs_reader *reader, vs_pool *pool, const vs_schema *schema);

/* Whether a predicate is an AND of tests. */
bool vs_is_conjunction(const vs_predicate *predicate);

#endif
