/* The reasons of candidate elimination, as a lecturer would give them. */
#ifndef VS_RENDER_TEXT_ELIMINATION_H
#define VS_RENDER_TEXT_ELIMINATION_H

#include "analysis/conflicts.h"
#include "analysis/trace.h"

const char *vs_action_name(vs_action action);

/* Why a member of S or G was removed, kept or added. `ids` names the examples. */
void vs_say_move(vs_buffer *buffer, const vs_schema *schema, const vs_example_column *ids,
                 const vs_move *move);

/* Why whatever covers a conflict's witnesses covers its negative. `joined` is their join. */
void vs_say_conflict(vs_buffer *buffer, const vs_schema *schema, const vs_example_column *ids,
                     const vs_conflict *conflict, const vs_predicate *joined);

#endif
