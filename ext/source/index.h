/* A copy of a source's needed columns, by id. It keeps a join linear where the database has no
** index to look ids up in. The source's pool owns it. */
#ifndef VS_EXT_SOURCE_INDEX_H
#define VS_EXT_SOURCE_INDEX_H

#include "source/source.h"

/* Reads and keeps all the rows that are left. NULL on failure. */
vs_source_index *vs_source_index_build(vs_source *source);

bool vs_source_index_seek(vs_source_index *index, const vs_source *source, sqlite3_value *id);

/* Makes the next row of that id the source's current one. Returns false if there is none. */
bool vs_source_index_next(vs_source_index *index, vs_source *source);

#endif
