#include "families/exact/backlog.h"

#define BACKLOG_FIRST_CHUNK 992
#define BACKLOG_LARGEST_CHUNK ((size_t)4 << 20)

static bool backlog_extend(vs_backlog *backlog, size_t room) {
  size_t capacity = backlog->last ? 4 * backlog->last->capacity : BACKLOG_FIRST_CHUNK;
  capacity = VS_MAX(VS_MIN(capacity, BACKLOG_LARGEST_CHUNK), room);
  vs_backlog_chunk *chunk = vs_resize(backlog->pool, NULL, sizeof *chunk + capacity, 1);
  if (!chunk) return false;
  *chunk = (vs_backlog_chunk){.capacity = capacity};
  *(backlog->last ? &backlog->last->next : &backlog->first) = chunk;
  backlog->last = chunk;
  return true;
}

void vs_backlog_add(vs_backlog *backlog, const vs_value *row) {
  const size_t width = backlog->schema->width;
  const vs_seen *seen = backlog->schema->seen;
  size_t room = 0;
  for (size_t c = 0; c < width; c++) room += seen[c].settled ? 1 : vs_value_room(&row[c]);
  if (VS_RARELY(!backlog->last || backlog->last->size + room > backlog->last->capacity) &&
      !backlog_extend(backlog, room))
    return;
  vs_backlog_chunk *chunk = backlog->last;
  char *at = chunk->bytes + chunk->size;
  backlog->latest = at;
  for (size_t c = 0; c < width; c++) {
    unsigned type = seen[c].settled ? VS_INSIDE : row[c].type;
    if (type >= VS_INSIDE)
      *at++ = (char)type;
    else
      at = vs_store_value(at, &row[c]);
  }
  chunk->size = (size_t)(at - chunk->bytes);
  backlog->count++;
}

void vs_backlog_clear(vs_backlog *backlog) {
  for (vs_backlog_chunk *chunk = backlog->first, *next; chunk; chunk = next) {
    next = chunk->next;
    vs_drop(backlog->pool, chunk);
  }
  *backlog = (vs_backlog){backlog->pool, backlog->schema};
}

const char *vs_backlog_next(vs_backlog_cursor *cursor, vs_value *row) {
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
