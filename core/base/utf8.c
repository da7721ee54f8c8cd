#include "base/utf8.h"

bool vs_is_utf8(const char *text, size_t size) {
  for (const char *end = text + size; text < end;)
    if (vs_utf8_decode(&text, end) < 0) return false;
  return true;
}

/* Whether each of eight bytes is from a space to a tilde. Any other shows a top bit in one of the
** three terms, and no carry comes before the first such byte. */
static bool utf8_is_plain_ascii(uint64_t bytes) {
  const uint64_t ones = 0x0101010101010101U;
  return !((bytes | (bytes + ones) | (bytes - ' ' * ones)) & 0x80 * ones);
}

VS_INLINE void utf8_replace(vs_buffer *buffer, bool keeps_controls) {
  if (!buffer->size) return;
  vs_buffer mended = vs_buffer_in(buffer->pool);
  const char *copied = buffer->bytes, *end = copied + buffer->size;
  for (const char *at = copied; at < end;) {
    while (end - at >= 8 && utf8_is_plain_ascii(vs_load_u64(at))) at += 8;
    if (at == end) break;
    const char *start = at;
    int32_t character = vs_utf8_decode(&at, end);
    if (keeps_controls ? character >= 0 : vs_is_printable(character)) continue;
    if (!vs_work(buffer->pool->context, 20)) return;
    vs_put_bytes(&mended, copied, (size_t)(start - copied));
    vs_put(&mended, "\xef\xbf\xbd");
    copied = at;
  }
  if (!mended.size) return;
  vs_put_bytes(&mended, copied, (size_t)(end - copied));
  *buffer = mended;
}

void vs_make_printable(vs_buffer *buffer) {
  utf8_replace(buffer, false);
}

void vs_make_utf8(vs_buffer *buffer) {
  utf8_replace(buffer, true);
}
