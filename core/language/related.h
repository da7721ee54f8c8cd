/* Related features: what an example gets from other tables.
**
** A path leads from the example's row along foreign keys, and reaches the rows that a join would.
** While each step goes to a parent, that is at most one row, and a feature is one of its columns.
** After a step to children, a feature aggregates the rows reached, or those that pass one test:
**
**     loan -> account => trans        min(account.trans.balance where type = credit, 30 days)
**
** A model stores this structure as the argument of a passed feature. It holds names and never SQL.
** Whoever fills one in owns its pointers. */
#ifndef VS_LANGUAGE_RELATED_H
#define VS_LANGUAGE_RELATED_H

#include "base/limits.h"
#include "language/predicate.h"

#define VS_MAX_KEY_PARTS 16

/* How two keys are compared. NULL and '' match nothing. Models store these numbers. */
typedef enum {
  VS_MATCH_VALUE,  /* by SQL's =, with the near key converted to the type of the far one */
  VS_MATCH_TEXT,   /* the same, where both were text */
  VS_MATCH_NUMBER, /* as numbers, since 7 stood beside '7' or '7.0' */
  VS_MATCH_FOLDED, /* without padding and ASCII case */
} vs_key_match;

/* A column of the table that a step leaves, and one of the table that it enters. */
typedef struct {
  const char *near, *far;
  vs_key_match match;
} vs_key_part;

/* A column of a related table, with what its SQL needs to know of its values. */
typedef struct {
  vs_column column;
  vs_seen seen;
} vs_related_column;

typedef struct {
  const char *schema; /* NULL unless the table's name alone would find another table */
  const char *table;
  const char *role; /* what people call the step: the table or, if that is ambiguous, its key */
  bool many;        /* it may reach several rows */
  const vs_key_part *parts;
  size_t part_count;
  /* NULL, or the date by which rows after the example's are left out. A row without a date is left
  ** out too, if the step reaches many. */
  const vs_related_column *date;
} vs_step;

typedef struct {
  const char *source;             /* the name by which exported SQL refers to the example's table */
  const vs_related_column *as_of; /* NULL unless a step has a date */
  vs_step steps[VS_MAX_STEPS];
  size_t length;
} vs_path;

/* Models store these numbers. Over no values the count and the sum are 0, and the others
** missing. */
typedef enum { VS_VALUE, VS_ROW_COUNT, VS_MINIMUM, VS_MAXIMUM, VS_SUM, VS_MEAN } vs_aggregate;

/* A column of the table that one of a path's steps enters. */
typedef struct {
  const vs_related_column *column; /* NULL if there is none */
  size_t step;
} vs_path_column;

typedef struct vs_related {
  const vs_path *path;
  vs_aggregate aggregate;
  vs_path_column measure; /* none in a count */
  vs_path_column filter;
  vs_test test;  /* of the filter, as feature 0: an interval, one value, or the missing value */
  unsigned days; /* if not zero, only rows of so many days up to the example's date count */
  /* If not zero, a sum or mean is rounded to so many decimals, so that the order in which an engine
  ** adds does not show. */
  unsigned decimals;
} vs_related;

#define VS_MAX_DECIMALS 15

/* The first step that reaches many rows, or else the last. Features look at no step before it. */
size_t vs_path_first_read(const vs_path *path);

/* The step from there on whose date a window applies to, or SIZE_MAX. */
size_t vs_path_dated_step(const vs_path *path);

/* A schema of that one column, to which it points. */
vs_schema vs_related_schema(const vs_related_column *column);

/* A passed feature, with its name and kind. The pool gets a copy of `related` itself. */
vs_column vs_related_feature(vs_pool *pool, const vs_related *related);

/* Reads and validates the argument of a passed feature, in which its values stay. NULL on
** failure. */
const vs_related *vs_get_related(vs_pool *pool, const vs_value *argument);

/* NULL if a feature comes from no other table. */
VS_INLINE const vs_related *vs_related_of(const vs_column *feature) {
  return feature->derivation ? feature->derivation->related : NULL;
}

VS_INLINE bool vs_is_aggregate(const vs_column *feature) {
  return vs_related_of(feature) && vs_related_of(feature)->aggregate != VS_VALUE;
}

VS_INLINE bool vs_may_be_missing(const vs_related *related) {
  return related->aggregate != VS_ROW_COUNT && related->aggregate != VS_SUM;
}

/* A test that only asks whether some related row exists: a count of at least 1, or a minimum below
** a bound. */
typedef struct {
  bool wanted;   /* else there must be none */
  vs_test bound; /* on the measure, if there is one, as feature 0 */
} vs_existence;

bool vs_as_existence(const vs_related *related, const vs_test *test, vs_existence *existence);

/* The least and greatest count that an interval accepts. The greatest may be infinite. */
void vs_accepted_counts(const vs_test *test, double *least, double *most);

#endif
