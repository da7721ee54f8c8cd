/* Picks the rows of a pool that are most worth a label: the undecided ones, the most even vote
** first, and then if asked for, those that check the model (checks.h).
**
** The rows wait in a heap. A vote can cost far more than a bound on it, so a row gets its true vote
** only once it reaches the top, and the first pick needs few of them. */
#ifndef VS_ANALYSIS_PICKER_H
#define VS_ANALYSIS_PICKER_H

#include "analysis/checks.h"

typedef struct {
  size_t row; /* counted among those that vs_picker_offer() took */
  double merit;
  double vote; /* NaN until it is counted */
} vs_pick;

/* The pool owns the arrays. */
typedef struct {
  vs_pool *pool;
  vs_model *model;
  vs_checks *checks; /* or NULL */
  /* The first `waiting` are the heap. The rest have left it, and are in order from the end. */
  vs_pick *picks;
  size_t count, capacity, waiting;
} vs_picker;

/* The model must be usable, and its instances rows. */
bool vs_picker_begin(vs_pool *pool, vs_model *model, bool check, vs_picker *picker);

/* Returns whether a row is worth asking about, and so has been given the next number. It is bound
** for verdicts, or for checks as vs_checks_add() has it. `id` tells it from the others. */
bool vs_picker_offer(vs_picker *picker, const vs_instance *row, const vs_value *id);

/* Ranks the rows, once all have been offered. */
void vs_picker_finish(vs_picker *picker);

/* Gives the vote of a row again, by its number. */
typedef double (*vs_row_vote)(void *state, size_t row);

/* The nth best of the `count` rows, from zero. Any but the next must have been asked for before. */
vs_pick vs_picker_nth(vs_picker *picker, size_t nth, vs_row_vote vote_of, void *state);

#endif
