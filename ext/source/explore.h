/* The one path by which a function explores a table. */
#ifndef VS_EXT_SOURCE_EXPLORE_H
#define VS_EXT_SOURCE_EXPLORE_H

#include "data/problem.h"
#include "values.h"

/* The arguments (source, label [, positive [, declaration]]); those left off are NULL. */
typedef struct {
  sqlite3_value *source, *label, *positive, *declaration;
  unsigned targets;       /* the vs_target_kind bits that the function takes */
  bool with_ids;          /* whether it needs the rows' ids */
  bool allows_no_columns; /* whether it goes on when every column is left out */
  bool keeps_all;         /* as in a vs_request */
  vs_sampling_plan sampling;
  /* Related features are not computed again, so where keys are followed, a sample's counts are
  ** estimates. A function that cannot say so keeps all the rows. */
  bool takes_estimates;
  /* For comparing two sources: the one whose rows follow, with columns of the same names, and the
  ** label, if there is one, as text. */
  sqlite3_value *second_source;
  const char *measured;
} vs_exploration;

/* Reads the whole source into a problem that `pool` owns, and closes it again. The problem may
** point into the arguments, and can read the source again only while those last. */
bool vs_source_explore(vs_connection *connection, vs_pool *pool, const vs_exploration *exploration,
                       vs_problem *problem);

#endif
