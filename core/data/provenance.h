/* Provenance: what was known about the source that a model came from, and what was noticed in it.
** A model that did not come from vs_fit has an empty one. */
#ifndef VS_DATA_PROVENANCE_H
#define VS_DATA_PROVENANCE_H

#include "data/label.h"
#include "language/note.h"

/* Starts zeroed. Whoever fills it in owns the pointers. */
typedef struct {
  vs_label label; /* without a column in an empty provenance */
  vs_note choice; /* why the family was chosen */
  vs_notes notes; /* cautions, columns left out, and remarks on columns and rows */
} vs_provenance;

void vs_put_provenance(vs_buffer *buffer, const vs_provenance *provenance);
bool vs_get_provenance(vs_reader *reader, vs_pool *pool, vs_provenance *provenance);

#endif
