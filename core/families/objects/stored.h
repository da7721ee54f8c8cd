/* What a model of the objects family stores. docs/objects.md gives the bytes.
**
** After the first positive example that is S and G, which determine the version space and so do
** not depend on the order of the examples. Before it, the space is too large to list, and the
** distinct negative examples stand for it. */
#ifndef VS_FAMILIES_OBJECTS_STORED_H
#define VS_FAMILIES_OBJECTS_STORED_H

#include "families/objects/terms.h"

/* How many values, the least ones seen, a column without a list keeps to make questions of. */
#define VS_SPARE_VALUES 16

typedef enum {
  VS_NO_POSITIVE,
  VS_BOUNDED,
  VS_EMPTIED,        /* collapsed */
  VS_SHORT_POSITIVE, /* collapsed by a positive example of fewer than Q objects */
} vs_objects_stage;

typedef struct {
  vs_bag_term terms[VS_SPARE_VALUES]; /* in the order of their values */
  size_t count;
} vs_spares;

typedef struct {
  vs_objects_stage stage;
  vs_bags negatives;         /* with no positive */
  vs_bags specific, general; /* when bounded */
} vs_stored_objects;

VS_INLINE vs_stored_objects vs_nothing_stored(vs_pool *pool) {
  return (vs_stored_objects){VS_NO_POSITIVE, {pool}, {pool}, {pool}};
}

/* Writes the same bytes whatever the numbering of terms and the order of bags and objects. */
void vs_put_stored_objects(vs_buffer *buffer, const vs_bag_vocabulary *vocabulary,
                           const vs_spares *spares, const vs_stored_objects *stored);

/* Reads and validates, filling in the dictionaries of a new vocabulary. */
bool vs_get_stored_objects(vs_reader *reader, vs_pool *pool, vs_bag_vocabulary *vocabulary,
                           vs_stored_objects *stored);

#endif
