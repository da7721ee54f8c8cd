#include "language/json_path.h"

#include "base/utf8.h"
#include "language/literal.h"
#include "language/raw.h"

/* The json_check_ functions take the start of a piece of untrusted text, and return its end, or
** NULL if it is malformed. */

VS_INLINE const char *json_skip_space(const char *at, const char *end) {
  while (at < end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')) at++;
  return at;
}

/* The number that four hexadecimal digits spell, or -1. */
static int32_t json_code_unit(const char *at, const char *end) {
  int32_t unit = 0;
  for (int i = 0; i < 4; i++, at++) {
    char digit = at < end ? vs_lower(*at) : 0;
    if (!vs_is_digit(digit) && (digit < 'a' || digit > 'f')) return -1;
    unit = unit * 16 + (vs_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
  }
  return unit;
}

static const char *json_check_string(const char *at, const char *end) {
  if (at == end || *at != '"') return NULL;
  for (at++; at < end && (unsigned char)*at >= ' '; at++) {
    if (*at == '"') return at + 1;
    if (*at != '\\') continue;
    if (++at == end || !*at || !strchr("\"\\/bfnrtu", *at)) return NULL;
    if (*at == 'u' && json_code_unit(at + 1, end) < 0) return NULL;
  }
  return NULL;
}

static const char *json_check_digits(const char *at, const char *end) {
  const char *start = at;
  while (at < end && vs_is_digit(*at)) at++;
  return at > start ? at : NULL;
}

static const char *json_check_number(const char *at, const char *end) {
  at += *at == '-';
  at = at < end && *at == '0' ? at + 1 : json_check_digits(at, end);
  if (at && at < end && *at == '.') at = json_check_digits(at + 1, end);
  if (!at || at == end || vs_lower(*at) != 'e') return at;
  at++;
  return json_check_digits(at + (at < end && (*at == '+' || *at == '-')), end);
}

static const char *json_check_value(const char *at, const char *end, int depth);

static const char *json_check_container(const char *at, const char *end, int depth) {
  const char closing = *at == '{' ? '}' : ']';
  at = json_skip_space(at + 1, end);
  if (at < end && *at == closing) return at + 1;
  for (; depth < VS_JSON_MAX_DEPTH; at = json_skip_space(at + 1, end)) {
    if (closing == '}') {
      at = json_check_string(at, end);
      if (at) at = json_skip_space(at, end);
      if (!at || at == end || *at != ':') return NULL;
      at = json_skip_space(at + 1, end);
    }
    at = json_check_value(at, end, depth + 1);
    if (at) at = json_skip_space(at, end);
    if (!at || at == end || (*at != ',' && *at != closing)) return NULL;
    if (*at == closing) return at + 1;
  }
  return NULL;
}

static const char *json_check_value(const char *at, const char *end, int depth) {
  if (at == end) return NULL;
  if (*at == '"') return json_check_string(at, end);
  if (*at == '{' || *at == '[') return json_check_container(at, end, depth);
  if (*at == '-' || vs_is_digit(*at)) return json_check_number(at, end);
  const char *word = *at == 't' ? "true" : *at == 'f' ? "false" : "null";
  size_t size = strlen(word);
  return (size_t)(end - at) >= size && !memcmp(at, word, size) ? at + size : NULL;
}

bool vs_is_json_object(const vs_value *value) {
  if (value->type != VS_TEXT) return false;
  const char *end = value->text + value->size, *at = json_skip_space(value->text, end);
  at = at < end && *at == '{' ? json_check_container(at, end, 0) : NULL;
  return at && json_skip_space(at, end) == end;
}

bool vs_json_next_member(vs_value *rest, vs_json_member *member) {
  const char *end = rest->text + rest->size, *at = json_skip_space(rest->text, end);
  if (at == end || (*at != '{' && *at != ',')) return false;
  const char *key = json_skip_space(at + 1, end), *after_key = json_check_string(key, end);
  at = after_key ? json_skip_space(after_key, end) : end;
  if (at == end) return false;
  const char *json = json_skip_space(at + 1, end), *after = json_check_value(json, end, 0);
  if (!after) return false;
  *member = (vs_json_member){vs_text(key + 1, (size_t)(after_key - key) - 2),
                             vs_text(json, (size_t)(after - json))};
  *rest = vs_text(after, (size_t)(end - after));
  return true;
}

bool vs_json_next_element(vs_value *rest, vs_value *element) {
  const char *end = rest->text + rest->size, *at = json_skip_space(rest->text, end);
  if (at == end || (*at != '[' && *at != ',')) return false;
  const char *json = json_skip_space(at + 1, end), *after = json_check_value(json, end, 0);
  if (!after) return false;
  *element = vs_text(json, (size_t)(after - json));
  *rest = vs_text(after, (size_t)(end - after));
  return true;
}

/* No escape is shorter than what it stands for. */
vs_value vs_json_unescape(const vs_value *string, vs_pool *scratch) {
  const char *at = string->text, *end = at + string->size;
  static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
  char *start = vs_new(scratch, (size_t)(end - at), 1), *to = start;
  if (!start) return vs_text("", 0);
  while (at < end) {
    bool escaped = *at == '\\';
    at += escaped;
    if (!escaped || *at != 'u') {
      const char *letter = escaped ? strchr(letters, *at) : NULL;
      *to++ = *(letter ? &controls[letter - letters] : at);
      at++;
      continue;
    }
    int32_t point = json_code_unit(at + 1, end);
    at += 5;
    bool paired = point >> 10 == 0x36 && end - at >= 6 && at[0] == '\\' && at[1] == 'u';
    if (paired) point = 0x10000 + ((point & 0x3ff) << 10) + (json_code_unit(at + 2, end) & 0x3ff);
    at += paired ? 6 : 0;
    to = vs_utf8_encode(to, (int32_t)point);
  }
  return vs_text(start, (size_t)(to - start));
}

vs_value vs_json_scalar(const vs_value *json, vs_pool *scratch) {
  char first = json->text[0];
  if (first == 't' || first == 'f') return vs_integer(first == 't');
  if (first == 'n' || first == '{' || first == '[') return vs_missing();
  vs_value text = first == '"' ? vs_text(json->text + 1, json->size - 2) : *json, value;
  if (first == '"' && memchr(text.text, '\\', text.size)) text = vs_json_unescape(&text, scratch);
  vs_read_text(scratch->context, text.text, text.size, NULL, &value);
  value = vs_plainly(scratch->context, value);
  if (first != '"' && value.type == VS_NUMBER) value.stored = VS_STORED_NUMBER;
  return value;
}

static bool json_is_nameable(const vs_value *key) {
  for (size_t i = 0; i < key->size; i++)
    if ((unsigned char)key->text[i] < ' ' || strchr("\"'\\?*", key->text[i])) return false;
  return key->size > 0;
}

bool vs_json_path_append(vs_buffer *path, const vs_value *key) {
  if (!json_is_nameable(key)) return false;
  vs_put(path, ".");
  if (vs_is_plain_word(key->text, key->size))
    vs_put_bytes(path, key->text, key->size);
  else
    vs_put_quoted(path, '"', key->text, key->size);
  return true;
}

bool vs_json_next_key(vs_value *rest, vs_value *key) {
  const char *at = rest->text, *end = at + rest->size;
  at += at < end && *at == '$';
  if (end - at < 2 || *at++ != '.') return false;
  bool quoted = *at == '"';
  const char *start = at + quoted;
  for (at = start; at < end && *at != (quoted ? '"' : '.');) at++;
  if (quoted && at == end) return false;
  *key = vs_text(start, (size_t)(at - start));
  *rest = vs_text(at + quoted, (size_t)(end - at - quoted));
  return true;
}

bool vs_is_json_path(const vs_value *path) {
  if (path->size < 2 || path->text[0] != '$') return false;
  vs_value rest = vs_text(path->text + 1, path->size - 1), key;
  while (rest.size) {
    if (rest.text[0] != '.' || !vs_json_next_key(&rest, &key) || !json_is_nameable(&key))
      return false;
    if (key.text[-1] != '"' && !vs_is_plain_word(key.text, key.size)) return false;
  }
  return true;
}

vs_value vs_json_extract(const vs_value *object, const vs_value *path, vs_pool *scratch) {
  if (object->type != VS_TEXT) return vs_missing();
  vs_json_member member = {.json = *object};
  for (vs_value keys = *path, key; vs_json_next_key(&keys, &key);) {
    vs_value members = member.json;
    do {
      if (!vs_json_next_member(&members, &member)) return vs_missing();
    } while (!vs_value_equal(&member.key, &key));
  }
  return vs_json_scalar(&member.json, scratch);
}
