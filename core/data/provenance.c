#include "data/provenance.h"

void vs_put_provenance(vs_buffer *buffer, const vs_provenance *provenance) {
  vs_put_label(buffer, &provenance->label);
  if (!provenance->label.column) return;
  vs_put_note(buffer, &provenance->choice);
  vs_put_varint(buffer, provenance->notes.count);
  for (size_t i = 0; i < provenance->notes.count; i++)
    vs_put_note(buffer, &provenance->notes.items[i]);
}

/* Format 1 stored sentences. Each becomes the one value of a note that shows it as it is. */
static vs_note provenance_get_sentence(vs_reader *reader, vs_pool *pool, const char *code,
                                       const char *column) {
  size_t size;
  const char *text = vs_get_counted(reader, &size);
  vs_value sentence = vs_text(text, size);
  const vs_value *kept = vs_copy(pool, &sentence, sizeof sentence);
  return (vs_note){code, column, kept, kept != NULL};
}

bool vs_get_provenance(vs_reader *reader, vs_pool *pool, vs_provenance *provenance) {
  *provenance = (vs_provenance){0};
  if (!vs_get_label(reader, pool, &provenance->label) || !provenance->label.column)
    return vs_ok(reader->context);
  bool old = reader->format == 1;
  provenance->choice = old ? provenance_get_sentence(reader, pool, "stored_remarks", NULL)
                           : vs_get_note(reader, pool);
  vs_note remarks = {0};
  if (old) remarks = provenance_get_sentence(reader, pool, "stored_remarks", NULL);
  size_t count = (size_t)vs_get_varint(reader, vs_reader_left(reader) / 2);
  vs_notes *notes = &provenance->notes;
  if (!VS_RESERVE(pool, notes->items, notes->capacity, count + 1)) return false;
  while (notes->count < count && vs_work(reader->context, 50))
    notes->items[notes->count++] =
        old ? provenance_get_sentence(reader, pool, "stored_left_out", vs_get_string(reader, pool))
            : vs_get_note(reader, pool);
  if (remarks.count && remarks.values->size) notes->items[notes->count++] = remarks;
  return vs_ok(reader->context);
}
