/* Following foreign keys from a source that is learnt from, as its declaration's follow= asks.
**
** Open this before the source is started, keep each row that may become an example, and finish when
** it is known which did. The result is a complete graph, for vs_add_related_features(). */
#ifndef VS_EXT_SOURCE_FOLLOW_H
#define VS_EXT_SOURCE_FOLLOW_H

#include "data/related/graph.h"
#include "source/related.h"

/* The source's pool owns all. It must stay where it was opened. */
typedef struct {
  vs_graph graph;
  vs_example_reader reader;
} vs_follower;

/* Finds the links and reads the related tables. `label` is the label's column, or NULL. Unless
** `hints` is NULL, marks the source's columns that are keys in it. The declaration must outlive the
** follower. NULL on failure. */
vs_follower *vs_follow_open(vs_source *source, const vs_declaration *declaration, const char *label,
                            vs_hints *hints);

/* Keeps the keys of the source's current row. */
bool vs_follow_keep(vs_follower *follower, const vs_source *source);

/* `places` says, in ascending order, which `count` of the kept rows are the examples. If it is
** NULL, all are. */
bool vs_follow_finish(vs_follower *follower, const size_t *places, size_t count);

#endif
