/* Notes: what core has to tell people, as a code and values. The words for each code are in
** render/text/notes.c, and a new kind of note is one entry there.
**
** A code is a short name, such as "primary_key". Models store it as it is, so it never changes its
** meaning, and a release that does not know it can still show it. */
#ifndef VS_LANGUAGE_NOTE_H
#define VS_LANGUAGE_NOTE_H

#include "language/value.h"

/* Its pointers are borrowed. */
typedef struct {
  const char *code;   /* NULL where there is nothing to say */
  const char *column; /* the one that it is about, or NULL */
  const vs_value *values;
  size_t count;
  const struct vs_predicate *predicate; /* only in a family's statement, which is never stored */
} vs_note;

/* A note with values, which last as long as the enclosing block. */
#define VS_NOTE(code, column, ...)                                                                 \
  ((vs_note){code, column, (const vs_value[]){__VA_ARGS__},                                        \
             sizeof((const vs_value[]){__VA_ARGS__}) / sizeof(vs_value)})

/* The same note with its values copied into `pool`, and long texts cut short. */
vs_note vs_note_keep(vs_pool *pool, vs_note note);

/* Starts zeroed. */
typedef struct {
  vs_note *items;
  size_t count, capacity;
} vs_notes;

/* Appends a note, kept in `pool`, unless it has no code. */
bool vs_notes_add(vs_pool *pool, vs_notes *notes, vs_note note);

void vs_put_note(vs_buffer *buffer, const vs_note *note);
/* The text of its values stays in the reader's bytes. */
vs_note vs_get_note(vs_reader *reader, vs_pool *pool);

#endif
