#include "families/exact/pending.h"

#define PENDING_FIRST_CHUNK 992
#define PENDING_LARGEST_CHUNK ((size_t)4 << 20)

static bool pending_extend(vs_pending *pending, size_t room) {
  size_t capacity = pending->last ? 4 * pending->last->capacity : PENDING_FIRST_CHUNK;
  capacity = VS_MAX(VS_MIN(capacity, PENDING_LARGEST_CHUNK), room);
  vs_pending_chunk *chunk = vs_resize(pending->pool, NULL, sizeof *chunk + capacity, 1);
  if (!chunk) return false;
  *chunk = (vs_pending_chunk){.capacity = capacity};
  *(pending->last ? &pending->last->next : &pending->first) = chunk;
  pending->last = chunk;
  return true;
}

void vs_pending_add(vs_pending *pending, const vs_value *row) {
  const size_t width = pending->schema->width;
  const bool *settled = pending->settled;
  size_t room = 0;
  for (size_t c = 0; c < width; c++) room += settled[c] ? 1 : vs_value_room(&row[c]);
  if (VS_RARELY(!pending->last || pending->last->size + room > pending->last->capacity) &&
      !pending_extend(pending, room))
    return;
  vs_pending_chunk *chunk = pending->last;
  char *at = chunk->bytes + chunk->size;
  pending->latest = at;
  for (size_t c = 0; c < width; c++) {
    unsigned type = settled[c] ? VS_INSIDE : row[c].type;
    if (type >= VS_INSIDE)
      *at++ = (char)type;
    else
      at = vs_store_value(at, &row[c]);
  }
  chunk->size = (size_t)(at - chunk->bytes);
  pending->count++;
}

void vs_pending_clear(vs_pending *pending) {
  for (vs_pending_chunk *chunk = pending->first, *next; chunk; chunk = next) {
    next = chunk->next;
    vs_drop(pending->pool, chunk);
  }
  *pending = (vs_pending){pending->pool, pending->schema, pending->settled};
}

const char *vs_pending_next(vs_pending_cursor *cursor, vs_value *row) {
  if (cursor->chunk && cursor->at == cursor->chunk->bytes + cursor->chunk->size) {
    cursor->chunk = cursor->chunk->next;
    if (cursor->chunk) cursor->at = cursor->chunk->bytes;
  }
  if (!cursor->chunk) return NULL;
  const char *start = cursor->at, *at = start;
  for (size_t c = 0, width = cursor->width; c < width; c++) {
    if ((*at & ~1) == VS_INSIDE)
      row[c] = (vs_value){.type = (uint16_t)*at++};
    else
      at = vs_load_value(at, &row[c]);
  }
  cursor->at = at;
  return start;
}
