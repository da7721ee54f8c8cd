/* Growing byte buffers, and readers that take the same encodings back.
**
** Writing never needs a check: on failure the context is failed and the write is dropped.
** Reading past the end, or a number above its limit, fails the context as a damaged model and
** gives zero from then on. Integers are LEB128 varints or little-endian. */
#ifndef VS_BASE_BUFFER_H
#define VS_BASE_BUFFER_H

#include <string.h>

#include "base/pool.h"

typedef struct {
  vs_pool *pool; /* owns `bytes` */
  char *bytes;
  size_t size, capacity;
} vs_buffer;

VS_INLINE vs_buffer vs_buffer_in(vs_pool *pool) {
  return (vs_buffer){.pool = pool};
}

/* Room for at least one and up to `size` more bytes, or NULL. The caller adds what it used to
** `buffer->size`. */
VS_INLINE char *vs_buffer_room(vs_buffer *buffer, size_t size) {
  bool room = VS_RESERVE(buffer->pool, buffer->bytes, buffer->capacity, buffer->size + size + 1);
  return room ? buffer->bytes + buffer->size : NULL;
}

VS_INLINE char *vs_store_varint(char *at, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *at++ = (char)(number | 0x80);
  *at = (char)number;
  return at + 1;
}

/* Reads a varint that this process wrote, so without checks. */
VS_INLINE const char *vs_load_varint(const char *at, uint64_t *number) {
  *number = 0;
  for (unsigned shift = 0;; shift += 7) {
    *number |= (uint64_t)(*at & 0x7f) << shift;
    if (!(*at++ & 0x80)) return at;
  }
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "models are stored in memory order");

VS_INLINE uint64_t vs_load_u64(const void *at) {
  uint64_t number;
  memcpy(&number, at, sizeof number);
  return number;
}

void vs_put_bytes(vs_buffer *buffer, const void *bytes, size_t size);
void vs_put_byte(vs_buffer *buffer, unsigned byte);
void vs_put_varint(vs_buffer *buffer, uint64_t number);
/* A length, then the bytes. */
void vs_put_counted(vs_buffer *buffer, const void *bytes, size_t size);
void vs_put_string(vs_buffer *buffer, const char *text);

/* Text, without a terminator. */
void vs_put(vs_buffer *buffer, const char *text);
/* Never format a real with it: that follows the locale. See vs_put_real() and vs_put_fixed(). */
void vs_putf(vs_buffer *buffer, const char *format, ...) VS_PRINTF(2);
/* The text between two `quote` characters, with those inside doubled, as SQL has it. */
void vs_put_quoted(vs_buffer *buffer, char quote, const char *text, size_t size);
/* `number` with a fixed count of decimals, at most 6. Its size must be below 1e12. */
void vs_put_fixed(vs_buffer *buffer, double number, int decimals);
/* The contents as a C string, valid until the next write. Empty after a failure. */
const char *vs_buffer_text(vs_buffer *buffer);

typedef struct {
  vs_context *context;
  const char *at, *end; /* borrowed */
  unsigned format;    /* of the stored model that is read; zero for bytes that this release wrote */
  const char *damage; /* the error for damaged bytes, if they are no model */
} vs_reader;

VS_INLINE size_t vs_reader_left(const vs_reader *reader) {
  return (size_t)(reader->end - reader->at);
}

/* Fails the reader unless `sound`, and returns whether all is well so far. */
VS_INLINE bool vs_require(vs_reader *reader, bool sound) {
  if (VS_RARELY(!sound)) {
    reader->at = reader->end;
    if (reader->damage) vs_fail(reader->context, "%s", reader->damage);
    vs_fail_damaged(reader->context);
  }
  return sound && vs_ok(reader->context);
}

/* The next `size` bytes, in place, or NULL. */
const char *vs_get_bytes(vs_reader *reader, size_t size);
/* A varint of at most `limit`. Bound a count by vs_reader_left() before allocating for it. */
uint64_t vs_get_varint(vs_reader *reader, uint64_t limit);
/* What vs_put_counted() wrote, in place. Never NULL. */
const char *vs_get_counted(vs_reader *reader, size_t *size);
/* The same as a C string in `pool`. NULL if there is no memory. */
const char *vs_get_string(vs_reader *reader, vs_pool *pool);

#endif
