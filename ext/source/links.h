/* Foreign keys that nobody declared, as in tables that came from CSV files.
**
** In a table that declares none, a column links to another table's unique column that holds its
** values, and that has the same name or is the `id` of the table that it is named after. Each
** column gets one parent at most. */
#ifndef VS_EXT_SOURCE_LINKS_H
#define VS_EXT_SOURCE_LINKS_H

#include "source/catalog.h"

/* Adds the keys that lie within so many steps of the catalog's home. It reads only the columns
** whose names allow a link, each at most twice. */
bool vs_infer_links(vs_catalog *catalog, size_t steps);

#endif
