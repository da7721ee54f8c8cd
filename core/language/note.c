#include "language/note.h"

#include "language/codec.h"

/* More than vs_quote() shows, so that it can tell that a text goes on. */
#define NOTE_LONGEST_TEXT 128

vs_note vs_note_keep(vs_pool *pool, vs_note note) {
  vs_value *values = VS_NEW(pool, vs_value, note.count);
  if (!values) return (vs_note){0};
  for (size_t i = 0; i < note.count; i++) {
    vs_value value = note.values[i];
    if (vs_has_bytes(&value)) value.size = VS_MIN(value.size, NOTE_LONGEST_TEXT);
    values[i] = vs_value_keep(pool, value);
  }
  note.values = values;
  return note;
}

bool vs_notes_add(vs_pool *pool, vs_notes *notes, vs_note note) {
  if (note.code && VS_RESERVE(pool, notes->items, notes->capacity, notes->count + 1))
    notes->items[notes->count++] = vs_note_keep(pool, note);
  return vs_ok(pool->context);
}

void vs_put_note(vs_buffer *buffer, const vs_note *note) {
  vs_put_string(buffer, note->code ? note->code : "");
  vs_put_varint(buffer, note->column != NULL);
  if (note->column) vs_put_string(buffer, note->column);
  vs_put_values(buffer, note->values, note->count);
}

vs_note vs_get_note(vs_reader *reader, vs_pool *pool) {
  vs_note note = {vs_get_string(reader, pool)};
  if (note.code && !*note.code) note.code = NULL;
  if (vs_get_varint(reader, 1)) note.column = vs_get_string(reader, pool);
  size_t count = (size_t)vs_get_varint(reader, vs_reader_left(reader));
  vs_value *values = VS_NEW(pool, vs_value, count);
  for (; values && note.count < count && vs_work(reader->context, 10); note.count++)
    values[note.count] = vs_get_value(reader);
  note.values = values;
  return note;
}
