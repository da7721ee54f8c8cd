/* Choosing related features for a table of examples. This looks at the target, so cross-validation
** does it anew for each fold. */
#ifndef VS_DATA_RELATED_CHOOSE_H
#define VS_DATA_RELATED_CHOOSE_H

#include "data/related/graph.h"
#include "data/target.h"

/* The most that a search is given. */
#define VS_MAX_RELATED_FEATURES 100

/* Makes the most promising features of a complete graph the declaration's passed ones, and appends
** their columns to a raw table that has a row for each of the database's examples. The table's own
** arrays stay as they are, so it may be a copy of the struct; its pool owns what is new.
**
** An example whose answer is NaN gets its values, but has no say in the choice. `notes` may be
** NULL. */
bool vs_add_related_features(vs_graph *graph, const vs_target *target, vs_declaration *declaration,
                             vs_examples *examples, vs_notes *notes);

#endif
