/* Target leakage: columns that give the label away, as a reason for leaving does for who left.
** Rules that use one are right and useless, since it is known only afterwards. Only the user can
** tell, so such a column stays in, and gets a caution. It is suspected if
**
**   - it is filled in for a good part of one class, and next to never for the other; or
**   - on a large table its values alone, or one threshold on them, are almost always right. */
#ifndef VS_DATA_LEAKS_H
#define VS_DATA_LEAKS_H

#include "language/examples.h"
#include "language/note.h"

/* Adds a note, kept in the table's pool, for each such column of a raw table. The order of the rows
** does not matter. Most columns are cleared after a small part of their rows. */
bool vs_find_leaks(const vs_declaration *declaration, const vs_examples *examples, vs_notes *notes);

/* Adds the note if a column that alone makes so many errors is almost always right. `totals` are
** the rows of each label. */
void vs_note_if_leak(vs_pool *pool, const char *column, const double totals[2], double errors,
                     vs_notes *notes);

/* Whether a note is one of those. */
bool vs_is_leak(const vs_note *note);

#endif
