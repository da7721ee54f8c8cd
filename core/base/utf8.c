#include "base/utf8.h"

void vs_make_printable(vs_buffer *buffer) {
  if (!buffer->size) return;
  vs_buffer mended = vs_buffer_in(buffer->pool);
  const char *copied = buffer->bytes, *end = copied + buffer->size;
  for (const char *at = copied; at < end;) {
    const char *start = at;
    if (vs_is_printable(vs_utf8_decode(&at, end))) continue;
    if (!vs_work(buffer->pool->context, 20)) return;
    vs_put_bytes(&mended, copied, (size_t)(start - copied));
    vs_put(&mended, "\xef\xbf\xbd");
    copied = at;
  }
  if (!mended.size) return;
  vs_put_bytes(&mended, copied, (size_t)(end - copied));
  *buffer = mended;
}
