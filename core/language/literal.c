#include "language/literal.h"

#include "language/numeral.h"

#define EXCERPT_BYTES 60
static_assert(sizeof(vs_excerpt) > 3 * EXCERPT_BYTES + 6, "an excerpt of NULs fits");

static bool literal_is_letter(char c) {
  return (vs_lower(c) >= 'a' && vs_lower(c) <= 'z') || c == '_' || (c & 0x80);
}

bool vs_is_plain_word(const char *text, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (!literal_is_letter(text[i]) && !(i && vs_is_digit(text[i]))) return false;
  return size > 0;
}

void vs_put_literal(vs_buffer *buffer, const vs_value *value) {
  switch (value->type) {
  case VS_MISSING: vs_put(buffer, "NULL"); break;
  case VS_NUMBER: vs_put_number(buffer, value); break;
  case VS_TEXT: vs_put_quoted(buffer, '\'', value->text, value->size); break;
  default:
    vs_put(buffer, "x'");
    for (size_t i = 0; i < 2 * (size_t)value->size; i++)
      vs_put_byte(buffer, "0123456789abcdef"[(uint8_t)value->text[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    vs_put(buffer, "'");
  }
}

static bool literal_needs_quotes(const vs_value *text) {
  if (!text->size || vs_trimmed(*text).size != text->size) return true;
  for (size_t i = 0; i < text->size; i++)
    if (strchr(",'\"<>=?(){}[]|", text->text[i])) return true;
  return vs_same_letters(text->text, text->size, "missing", 7);
}

void vs_put_visibly(vs_buffer *buffer, const vs_value *value) {
  if (value->type != VS_TEXT || !memchr(value->text, 0, value->size)) {
    vs_put_literal(buffer, value);
    return;
  }
  vs_put(buffer, "'");
  for (size_t i = 0; i < value->size && vs_work(buffer->pool->context, 5); i++) {
    if (value->text[i] == '\'') vs_put(buffer, "'");
    if (value->text[i])
      vs_put_bytes(buffer, &value->text[i], 1);
    else
      vs_put(buffer, "\xe2\x90\x80");
  }
  vs_put(buffer, "'");
}

void vs_put_word(vs_buffer *buffer, const vs_value *value) {
  if (value->type == VS_MISSING)
    vs_put(buffer, "missing");
  else if (value->type == VS_TEXT && !literal_needs_quotes(value))
    vs_put_bytes(buffer, value->text, value->size);
  else
    vs_put_visibly(buffer, value);
}

void vs_put_name(vs_buffer *buffer, const char *name) {
  size_t size = strlen(name);
  if (vs_is_plain_word(name, size))
    vs_put_bytes(buffer, name, size);
  else
    vs_put_quoted(buffer, '"', name, size);
}

vs_excerpt vs_quote(vs_context *context, const vs_value *value) {
  vs_value shown = *value;
  bool cut = vs_has_bytes(value) && value->size > EXCERPT_BYTES;
  if (cut) shown.size = EXCERPT_BYTES;
  while (cut && shown.size && (shown.text[shown.size] & 0xc0) == 0x80) shown.size--;

  vs_pool pool = vs_pool_for(context);
  vs_buffer buffer = vs_buffer_in(&pool);
  vs_put_visibly(&buffer, &shown);
  if (cut) vs_put(&buffer, "...");
  vs_excerpt excerpt = {""};
  if (buffer.size) memcpy(excerpt.text, buffer.bytes, buffer.size);
  vs_pool_clear(&pool);
  return excerpt;
}
