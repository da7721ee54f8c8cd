/* The graph of foreign keys around a source, and the paths through it.
**
** The host adds the keys. vs_graph_plan() then names the tables that are reached, the host loads
** them and the examples, and vs_graph_complete() settles what depends on their values. */
#ifndef VS_DATA_RELATED_GRAPH_H
#define VS_DATA_RELATED_GRAPH_H

#include "data/header.h"
#include "data/related/database.h"

/* The shortest are taken. */
#define VS_MAX_PATHS 100

enum { VS_CHILD, VS_PARENT };

typedef struct {
  vs_related_table *tables[2]; /* the child and the parent */
  const char *columns[2][VS_MAX_KEY_PARTS];
  size_t part_count;
  bool declared; /* else it was inferred */
} vs_foreign_key;

/* What features can use of one table. */
typedef struct {
  const vs_related_table *table;
  vs_related_column *columns;
  size_t count;
  const vs_related_column *date; /* by which it is cut, or NULL */
} vs_usable_columns;

typedef struct {
  vs_path path;
  /* By step: the key that it follows, the side of that key that it enters, and what is there. */
  const vs_foreign_key *keys[VS_MAX_STEPS];
  int sides[VS_MAX_STEPS];
  const vs_usable_columns *usable[VS_MAX_STEPS];
} vs_route;

/* The host fills in the first part. The database's pool owns the arrays. */
typedef struct {
  vs_database database;
  const vs_declaration *declaration; /* the user's, for its options */
  const char *source;                /* as in a vs_path */
  vs_header header;                  /* the source's */
  /* The table whose keys the source has. If there is none, it is the database's examples. */
  vs_related_table *home;
  vs_foreign_key *keys;
  size_t key_count, key_capacity;

  vs_route *routes; /* from short to long */
  size_t route_count;
  vs_usable_columns *usable;
  size_t usable_count;
  vs_notes notes; /* on links, dates, and what was left out */
} vs_graph;

/* Finds the paths, and gives the tables that they enter, and the examples, their key fields. */
bool vs_graph_plan(vs_graph *graph);

bool vs_graph_complete(vs_graph *graph);

/* For graph.c. Infers the kinds of the columns of a table that a step enters, and chooses its date.
** The result is in the graph's `usable`. `is_lookup` says that many rows share each of its own. */
const vs_usable_columns *vs_graph_examine(vs_graph *graph, vs_related_table *table, bool is_lookup);

/* The examples' column that as_of names, or NULL if there is none or on failure. */
const vs_related_column *vs_graph_read_as_of(vs_graph *graph);

#endif
