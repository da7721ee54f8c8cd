/* UTF-8, in text that may be anything else. */
#ifndef VS_BASE_UTF8_H
#define VS_BASE_UTF8_H

#include "base/buffer.h"

#define VS_REPLACEMENT_CHARACTER 0xfffd

/* Takes one character. A byte that starts no valid one is given as its negative. */
VS_INLINE int32_t vs_utf8_decode(const char **at, const char *end) {
  static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)(*at)++;
  if (*bytes < 0x80) return *bytes;
  int more = (*bytes >= 0xc0) + (*bytes >= 0xe0) + (*bytes >= 0xf0);
  if (!more || *bytes > 0xf4 || end - *at < more) return -*bytes;
  int32_t character = *bytes & 0x3f >> more;
  for (int i = 1; i <= more; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return -*bytes;
    character = character << 6 | (bytes[i] & 0x3f);
  }
  bool surrogate = character >= 0xd800 && character <= 0xdfff;
  if (character < least[more] || character > 0x10ffff || surrogate) return -*bytes;
  *at += more;
  return character;
}

/* The reverse. Writes up to 4 bytes, and returns their end. */
VS_INLINE char *vs_utf8_encode(char *at, int32_t character) {
  int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
  *at++ = (char)(more ? 0xff80 >> more | character >> 6 * more : VS_MAX(character, -character));
  while (more--) *at++ = (char)(0x80 | (character >> 6 * more & 0x3f));
  return at;
}

bool vs_is_utf8(const char *text, size_t size);

/* False for a byte that is not UTF-8, and for any control character but a tab or a line feed. */
VS_INLINE bool vs_is_printable(int32_t character) {
  return character >= 0xa0 || (character >= ' ' && character < 0x7f) || character == '\n' ||
         character == '\t';
}

/* Puts a replacement character in the place of all in a buffer's text that is not printable. */
void vs_make_printable(vs_buffer *buffer);
/* The same, only for bytes that are not UTF-8. */
void vs_make_utf8(vs_buffer *buffer);

#endif
