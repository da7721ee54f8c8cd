#include "base/buffer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void vs_put_bytes(vs_buffer *buffer, const void *bytes, size_t size) {
  char *room = vs_buffer_room(buffer, size);
  if (!room || !size) return;
  memcpy(room, bytes, size);
  buffer->size += size;
}

void vs_put_byte(vs_buffer *buffer, unsigned byte) {
  char *room = vs_buffer_room(buffer, 1);
  if (!room) return;
  *room = (char)byte;
  buffer->size++;
}

void vs_put_varint(vs_buffer *buffer, uint64_t number) {
  char *room = vs_buffer_room(buffer, 10);
  if (room) buffer->size += (size_t)(vs_store_varint(room, number) - room);
}

void vs_put_counted(vs_buffer *buffer, const void *bytes, size_t size) {
  vs_put_varint(buffer, size);
  vs_put_bytes(buffer, bytes, size);
}

void vs_put_string(vs_buffer *buffer, const char *text) {
  vs_put_counted(buffer, text, strlen(text));
}

void vs_put(vs_buffer *buffer, const char *text) {
  vs_put_bytes(buffer, text, strlen(text));
}

void vs_putf(vs_buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *room = vs_buffer_room(buffer, size);
  if (!room) return;
  va_start(arguments, format);
  buffer->size += (size_t)vsnprintf(room, size + 1, format, arguments);
  va_end(arguments);
}

void vs_put_quoted(vs_buffer *buffer, char quote, const char *text, size_t size) {
  char *start = vs_buffer_room(buffer, 2 * size + 2), *at = start;
  if (!start) return;
  *at++ = quote;
  for (size_t i = 0; i < size; i++) {
    if (text[i] == quote) *at++ = quote;
    *at++ = text[i];
  }
  *at++ = quote;
  buffer->size += (size_t)(at - start);
}

void vs_put_fixed(vs_buffer *buffer, double number, int decimals) {
  long long scale = 1;
  for (int i = 0; i < decimals; i++) scale *= 10;
  long long scaled = llround(fabs(number) * (double)scale);
  vs_putf(buffer, "%s%lld", number < 0 && scaled ? "-" : "", scaled / scale);
  if (decimals) vs_putf(buffer, ".%0*lld", decimals, scaled % scale);
}

const char *vs_buffer_text(vs_buffer *buffer) {
  char *end = vs_buffer_room(buffer, 0);
  if (!end) return "";
  *end = 0;
  return buffer->bytes;
}

const char *vs_get_bytes(vs_reader *reader, size_t size) {
  if (!vs_require(reader, size <= vs_reader_left(reader))) return NULL;
  reader->at += size;
  return reader->at - size;
}

uint64_t vs_get_varint(vs_reader *reader, uint64_t limit) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
    unsigned char byte = (unsigned char)*reader->at++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return vs_require(reader, number <= limit) ? number : 0;
  }
  vs_require(reader, false);
  return 0;
}

const char *vs_get_counted(vs_reader *reader, size_t *size) {
  *size = (size_t)vs_get_varint(reader, UINT32_MAX);
  const char *bytes = vs_get_bytes(reader, *size);
  if (!bytes) *size = 0;
  return bytes ? bytes : "";
}

const char *vs_get_string(vs_reader *reader, vs_pool *pool) {
  size_t size;
  const char *text = vs_get_counted(reader, &size);
  return vs_copy(pool, text, size);
}
