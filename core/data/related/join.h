/* Joins: following a path from one example through the loaded tables, and aggregating what it
** reaches.
**
** What is reached is a list of tuples. A tuple has a row for each step from the first that features
** read, so there are `width` numbers to a tuple. */
#ifndef VS_DATA_RELATED_JOIN_H
#define VS_DATA_RELATED_JOIN_H

#include "data/related/keys.h"

/* Holds pointers into the database and the path. */
typedef struct {
  vs_database *database;
  const vs_path *path;
  size_t first, width;
  size_t as_of; /* the examples' field */
  struct {
    vs_related_table *table;
    const vs_key_index *index;
    size_t near[VS_MAX_KEY_PARTS]; /* the fields of the table before */
    const double *dates;           /* or NULL */
  } steps[VS_MAX_STEPS];
} vs_join;

bool vs_join_open(vs_database *database, const vs_path *path, vs_join *join);

/* Where an example enters the first step that is read. Examples that enter alike, as all those of
** one parent may, reach the same tuples. */
typedef struct {
  double as_of;   /* NaN if it is missing, and 0 if it no longer matters */
  uint64_t group; /* VS_ABSENT if it reaches nothing */
} vs_entrance;

/* `example` has a value for each field of the database's examples. */
vs_entrance vs_join_enter(const vs_join *join, const vs_value *example);

/* The number of an entrance among those in a dictionary, to which it is added if it is new. */
uint32_t vs_entrance_number(vs_pool *pool, vs_dictionary *entrances, vs_entrance entrance);

/* Starts zeroed but for the pool, which owns `rows`. */
typedef struct {
  vs_pool *pool;
  uint32_t *rows;
  size_t size, capacity; /* in rows */
  size_t limit;          /* of `size`, unless it is zero */
} vs_tuples;

/* Appends the tuples that are reached. Returns false on failure and also, leaving the context
** alone, past the limit. */
bool vs_join_reach(const vs_join *join, vs_entrance entrance, vs_tuples *tuples);

/* One column's numbers, as tuples lead to them. */
typedef struct {
  const double *numbers; /* NULL if there is no column */
  size_t place;          /* in a tuple */
} vs_joined_column;

vs_joined_column vs_join_column(const vs_join *join, vs_path_column column);

/* A feature's filter and window, ready to run. */
typedef struct {
  vs_joined_column filter, dates;
  double low, high, window;
  bool negated, missing;
} vs_selector;

vs_selector vs_join_selector(const vs_join *join, const vs_related *related);

/* Appends to `to` those of some tuples that pass. `size` counts their rows. */
bool vs_join_select(const vs_join *join, const vs_selector *selector, double as_of,
                    const uint32_t *rows, size_t size, vs_tuples *to);

typedef struct {
  double count, minimum, maximum, sum;
} vs_totals;

/* Of the values that are not missing or, without a column, of the tuples. */
vs_totals vs_join_total(const vs_join *join, vs_joined_column measure, const uint32_t *rows,
                        size_t size);

/* NaN if it is missing. */
double vs_aggregate_of(const vs_related *related, const vs_totals *totals);

#endif
