/* The concept language as a product of chains over the values that a table holds.
**
** Each column is an *axis* whose values have codes: first those that are not missing, ascending,
** then missing if it has been seen, then "any other" where there can be others. A *chain* is a run
** of codes, taken from one end, and a hypothesis is a *level* on each chain: how many of its codes
** it lets through. It covers a row that all its chains let through.
**
**     codes        0   1   2   3   4   missing
**     lower end        <------------   level 4
**     upper end    -------->           level 3      so: from value 1 to value 2, or missing
**     missing                          level 1
**
** A set has a chain of length one for each member. A category or a tree is *nested*: it has the two
** ends, which must enclose one node or everything. Levels that let nothing through are the empty
** concept. On an interval they stand for all the bounds that lie between the same two values. */
#ifndef VS_FAMILIES_TOLERANT_LATTICE_H
#define VS_FAMILIES_TOLERANT_LATTICE_H

#include "language/instance.h"
#include "language/predicate.h"

typedef uint32_t vs_level;

/* An axis's chains, unless it is a set. Only an interval has the third. */
enum { VS_LOWER_END, VS_UPPER_END, VS_MISSING_BIT };

/* The codes from `from` up to, but without, `to`. Empty unless from < to. */
typedef struct {
  uint32_t from, to;
} vs_run;

typedef struct {
  const vs_column *column;
  vs_shape shape;
  bool nested, has_missing;
  const vs_value *values; /* by code */
  uint32_t count;         /* of those, and so the code of missing */
  uint32_t codes;
  uint32_t span;          /* how many codes the two ends range over */
  uint32_t chain, chains; /* its first, and how many it has */
} vs_code_axis;

typedef struct {
  uint32_t column;
  vs_run codes;
  bool downward;
} vs_code_chain;

/* The pool that it was made in owns the arrays. It borrows the schema and the values. */
typedef struct {
  const vs_schema *schema;
  size_t width, chain_count;
  vs_code_axis *axes;
  vs_code_chain *chains;
  vs_level *ceiling; /* the hypothesis that covers everything */
} vs_code_lattice;

/* Where a value lies on an axis. */
typedef struct {
  enum {
    VS_AT_CODE,
    VS_IN_GAP,         /* a number just below the value of `code`, or above them all */
    VS_UNSEEN_MISSING, /* on an interval or a set that has no code for it */
  } kind;
  uint32_t code;
} vs_place;

/* Whether a column's values come from its declaration rather than from the examples. */
bool vs_axis_is_declared(const vs_schema *schema, size_t column);

/* Begins a lattice, whose axes that are not declared then need `values` and `count`. */
bool vs_code_lattice_begin(vs_pool *pool, const vs_schema *schema, vs_code_lattice *lattice);
bool vs_code_lattice_complete(vs_pool *pool, vs_code_lattice *lattice);

/* Zeroed levels for `count` hypotheses. */
VS_INLINE vs_level *vs_new_levels(vs_pool *pool, const vs_code_lattice *lattice, size_t count) {
  return vs_new(pool, count, lattice->chain_count * sizeof(vs_level));
}

VS_INLINE void vs_copy_levels(const vs_code_lattice *lattice, vs_level *to, const vs_level *from) {
  memcpy(to, from, lattice->chain_count * sizeof *to);
}

/* Whether `a` is at least as specific as `b`. */
bool vs_levels_within(const vs_code_lattice *lattice, const vs_level *a, const vs_level *b);
bool vs_levels_are_empty(const vs_code_lattice *lattice, const vs_level *levels);

/* The codes that level `high` of a chain lets through and level `low` does not. */
VS_INLINE vs_run vs_chain_run(const vs_code_chain *chain, vs_level low, vs_level high) {
  return chain->downward ? (vs_run){chain->codes.to - high, chain->codes.to - low}
                         : (vs_run){chain->codes.from + low, chain->codes.from + high};
}

/* The codes between an axis's two ends. Here and below, `levels` is a whole hypothesis. */
VS_INLINE vs_run vs_axis_run(const vs_code_axis *axis, const vs_level *levels) {
  levels += axis->chain;
  return (vs_run){axis->span - levels[VS_LOWER_END], levels[VS_UPPER_END]};
}

VS_INLINE void vs_axis_set_run(const vs_code_axis *axis, vs_level *levels, vs_run run) {
  levels[axis->chain + VS_LOWER_END] = axis->span - run.from;
  levels[axis->chain + VS_UPPER_END] = run.to;
}

VS_INLINE bool vs_run_within(vs_run a, vs_run b) {
  return a.from >= b.from && a.to <= b.to;
}

VS_INLINE bool vs_run_equal(vs_run a, vs_run b) {
  return a.from == b.from && a.to == b.to;
}

/* On a nested axis: the smallest node that holds a run that is not empty, or else everything. */
vs_run vs_axis_enclose(const vs_code_axis *axis, vs_run run);
/* The node above a node. Everything is its own parent. */
vs_run vs_axis_parent(const vs_code_axis *axis, vs_run node);

bool vs_axis_accepts(const vs_code_axis *axis, const vs_level *levels, uint32_t code);
/* Whether every hypothesis with these levels lets a place through. */
bool vs_axis_surely_accepts(const vs_code_axis *axis, const vs_level *levels, vs_place place);
/* Whether the levels let no code through. */
bool vs_axis_is_shut(const vs_code_axis *axis, const vs_level *levels);
/* Whether an interval's levels can hold a number of its domain. */
bool vs_axis_has_numbers(const vs_code_axis *axis, const vs_level *levels);
bool vs_axis_is_full(const vs_code_lattice *lattice, const vs_code_axis *axis,
                     const vs_level *levels);

vs_place vs_axis_locate(const vs_code_axis *axis, const vs_value *value);
/* The places of an axis are numbered from 0, an interval's gaps between its values. Getting one
** returns whether the known domain has it; of a tree, that is the leaves. */
uint32_t vs_axis_places(const vs_code_axis *axis);
bool vs_axis_place_at(const vs_code_axis *axis, uint32_t number, vs_place *place);
/* The value of a code that is not "any other". */
VS_INLINE vs_value vs_axis_value(const vs_code_axis *axis, uint32_t code) {
  return code < axis->count ? axis->values[code] : vs_missing();
}

/* Raises levels as little as lets a place through. */
void vs_axis_admit(const vs_code_axis *axis, vs_level *levels, vs_place place);

/* to = the least hypothesis above both. `to` may be either. */
void vs_levels_join(const vs_code_lattice *lattice, vs_level *to, const vs_level *a,
                    const vs_level *b);

/* Which of the hypotheses that share their levels is meant. */
typedef enum {
  VS_NARROWEST, /* bounds at the values inside */
  VS_SURELY,    /* the same, and even a column with no bounds refuses an unseen missing value */
  VS_WIDEST,    /* bounds next to the values outside */
  VS_POSSIBLY,  /* the same, and a missing value passes where none was seen */
} vs_extent;

vs_test vs_axis_test(vs_pool *pool, const vs_code_lattice *lattice, uint32_t column,
                     const vs_level *levels, vs_extent extent);

/* Whether a test passes all of the known domain, so that a hypothesis need not show it. */
VS_INLINE bool vs_axis_test_is_idle(const vs_code_axis *axis, const vs_test *test) {
  return test->negated && !test->count && (test->missing || !axis->has_missing);
}

/* A hypothesis as a conjunction, or as false if it is the empty concept. */
vs_predicate vs_levels_predicate(vs_pool *pool, const vs_code_lattice *lattice,
                                 const vs_level *levels, vs_extent extent);

/* Whether an interval's domain has a number in the gap below the value of `code`. */
bool vs_axis_has_gap(const vs_code_axis *axis, uint32_t code);

#endif
