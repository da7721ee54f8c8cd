/*     pattern   := "<" condition {"," condition} ">"
**     condition := "?" | ["not"] values | (value | interval) ["or missing"]
**     values    := value | "{" value {"," value} "}"
**     interval  := ("[" | "(") (value | "-inf") "," (value | "inf") ("]" | ")")
**     value     := "missing" | an SQL literal | a run of anything but , < > ( ) [ ] { } */
#include "language/notation.h"

#include "language/json_path.h"
#include "language/literal.h"

static constexpr char notation_or_missing[] = " or missing";

typedef struct {
  vs_pool *pool;
  const char *at, *end;
} notation_reader;

bool vs_written_add(vs_pool *pool, vs_written *condition, vs_value value) {
  if (!vs_work(pool->context, 50) ||
      !VS_RESERVE(pool, condition->values, condition->capacity, condition->count + 1))
    return false;
  condition->values[condition->count++] = value;
  return true;
}

static bool notation_expect(notation_reader *reader, bool found, const char *what) {
  vs_context *context = reader->pool->context;
  if (found) return vs_ok(context);
  vs_value rest = vs_text(reader->at, (size_t)(reader->end - reader->at));
  return vs_fail(context,
                 "%s is expected %s%s; write a pattern such as <oak, ?, [3, 7], {a, b}> or a JSON "
                 "object, and quote values that hold signs",
                 what, rest.size ? "near " : "at the end of the description",
                 rest.size ? vs_quote(context, &rest).text : "");
}

/* Passes over spaces, and then over `word` if that is next. */
static bool notation_accept(notation_reader *reader, const char *word) {
  while (reader->at < reader->end && vs_is_space(*reader->at)) reader->at++;
  size_t size = strlen(word);
  if ((size_t)(reader->end - reader->at) < size || !vs_same_letters(reader->at, size, word, size))
    return false;
  reader->at += size;
  return true;
}

/* The text up to the closing quote, within which a quote is doubled. */
static vs_buffer notation_quoted(notation_reader *reader) {
  vs_buffer text = vs_buffer_in(reader->pool);
  while (notation_expect(reader, reader->at < reader->end, "a closing quote")) {
    char c = *reader->at++;
    if (c == '\'' && (reader->at == reader->end || *reader->at != '\'')) break;
    reader->at += c == '\'';
    vs_put_byte(&text, (unsigned char)c);
  }
  return text;
}

static vs_value notation_blob(notation_reader *reader) {
  static constexpr char digits[] = "0123456789abcdef";
  vs_buffer text = notation_quoted(reader);
  for (size_t i = 0; i < text.size; i++) {
    const char *digit = memchr(digits, vs_lower(text.bytes[i]), sizeof digits - 1);
    if (!digit || text.size % 2) {
      notation_expect(reader, false, "a blob of whole bytes");
      break;
    }
    text.bytes[i / 2] = (char)((i % 2 ? 16 * text.bytes[i / 2] : 0) + (digit - digits));
  }
  return vs_blob(text.bytes, text.size / 2);
}

/* Reads a value. `absent` is the bare word that stands for none. */
static vs_value notation_value(notation_reader *reader, const char *absent) {
  vs_value word, value;
  if (notation_accept(reader, "x'")) return notation_blob(reader);
  if (notation_accept(reader, "'")) {
    vs_buffer text = notation_quoted(reader);
    word = vs_text(text.size ? text.bytes : "", text.size);
  } else {
    const char *start = reader->at;
    while (reader->at < reader->end && !strchr(",<>()[]{}", *reader->at)) reader->at++;
    word = vs_trimmed(vs_text(start, (size_t)(reader->at - start)));
    size_t suffix = sizeof notation_or_missing - 1;
    if (word.size > suffix &&
        vs_same_letters(word.text + word.size - suffix, suffix, notation_or_missing, suffix))
      word = vs_trimmed(vs_text(word.text, word.size - suffix));
    reader->at = word.size ? word.text + word.size : start;
    if (!notation_expect(reader, word.size, "a value") ||
        vs_same_letters(word.text, word.size, absent, strlen(absent)))
      return vs_missing();
  }
  vs_read_text(reader->pool->context, word.text, word.size, NULL, &value);
  return value;
}

static void notation_interval(notation_reader *reader, vs_written *condition) {
  condition->form = VS_WRITTEN_INTERVAL;
  condition->low.value = notation_value(reader, "-inf");
  if (!notation_expect(reader, notation_accept(reader, ","), "a comma")) return;
  condition->high.value = notation_value(reader, "inf");
  condition->high.open = notation_accept(reader, ")");
  notation_expect(reader, condition->high.open || notation_accept(reader, "]"), "] or )");
}

static void notation_condition(notation_reader *reader, vs_written *condition) {
  if (notation_accept(reader, "?")) return;
  condition->low.open = notation_accept(reader, "(");
  if (condition->low.open || notation_accept(reader, "[")) {
    notation_interval(reader, condition);
  } else {
    condition->form = notation_accept(reader, "not ") ? VS_WRITTEN_OTHERS : VS_WRITTEN_VALUES;
    bool braced = notation_accept(reader, "{");
    while (vs_written_add(reader->pool, condition, notation_value(reader, "missing")) && braced &&
           notation_accept(reader, ","))
      continue;
    if (braced) notation_expect(reader, notation_accept(reader, "}"), "a comma or }");
  }
  if (condition->form != VS_WRITTEN_OTHERS && notation_accept(reader, notation_or_missing + 1))
    vs_written_add(reader->pool, condition, vs_missing());
}

bool vs_read_pattern(vs_pool *pool, const vs_declaration *declaration, vs_value text,
                     vs_written *conditions) {
  notation_reader reader = {pool, text.text, text.text + text.size};
  size_t count = 0, width = declaration->column_count;
  if (!notation_expect(&reader, notation_accept(&reader, "<"), "< or a whole JSON object"))
    return false;
  do {
    vs_written surplus = {};
    notation_condition(&reader, count < width ? &conditions[count] : &surplus);
    count++;
  } while (vs_work(pool->context, 50) && notation_accept(&reader, ","));
  if (!notation_expect(&reader, notation_accept(&reader, ">"), "a comma or >") ||
      !notation_expect(&reader, notation_accept(&reader, "") && reader.at == reader.end, "nothing"))
    return false;
  return count == width ||
         vs_fail(pool->context,
                 "the space has %u columns but the pattern has %u; write a condition or ? for each",
                 (unsigned)width, (unsigned)count);
}

static bool notation_refuse_json(vs_pool *pool, const vs_value *json) {
  return vs_fail(pool->context,
                 "%s is no condition; write a value, an array of values, {\"not\": [...]}, or an "
                 "object of min, max, above, below and missing",
                 vs_quote(pool->context, json).text);
}

static vs_value notation_json_scalar(vs_pool *pool, const vs_value *json) {
  if (*json->text == '{' || *json->text == '[') notation_refuse_json(pool, json);
  vs_value value = vs_json_scalar(json, pool);
  /* JSON has no blobs, and holds the string of a blob's literal instead. */
  if (value.type != VS_TEXT || value.size < 3 || memcmp(value.text, "x'", 2) != 0 ||
      value.text[value.size - 1] != '\'')
    return value;
  return notation_blob(&(notation_reader){pool, value.text + 2, value.text + value.size});
}

/* One value, or an array of them. */
static void notation_json_values(vs_pool *pool, vs_value json, vs_written *condition) {
  if (*json.text != '[') {
    vs_written_add(pool, condition, notation_json_scalar(pool, &json));
    return;
  }
  for (vs_value element; vs_ok(pool->context) && vs_json_next_element(&json, &element);)
    vs_written_add(pool, condition, notation_json_scalar(pool, &element));
}

static bool notation_has_key(const vs_json_member *member, const char *key) {
  return vs_same_letters(member->key.text, member->key.size, key, strlen(key));
}

static void notation_json_condition(vs_pool *pool, vs_value json, vs_written *condition) {
  condition->form = *json.text == '{' ? VS_WRITTEN_INTERVAL : VS_WRITTEN_VALUES;
  if (condition->form == VS_WRITTEN_VALUES) {
    notation_json_values(pool, json, condition);
    return;
  }
  vs_json_member member;
  vs_value rest = json;
  for (size_t count = 0; vs_work(pool->context, 50) && vs_json_next_member(&rest, &member);
       count++) {
    bool above = notation_has_key(&member, "above"), below = notation_has_key(&member, "below");
    vs_bound *bound = above || notation_has_key(&member, "min")   ? &condition->low
                      : below || notation_has_key(&member, "max") ? &condition->high
                                                                  : NULL;
    bool interval = condition->form == VS_WRITTEN_INTERVAL;
    if (!count && notation_has_key(&member, "not")) {
      condition->form = VS_WRITTEN_OTHERS;
      notation_json_values(pool, member.json, condition);
    } else if (interval && bound && !bound->value.type) {
      *bound = (vs_bound){notation_json_scalar(pool, &member.json), above || below};
    } else {
      vs_value flag = notation_json_scalar(pool, &member.json);
      int allowed = interval && notation_has_key(&member, "missing") ? vs_truth_of(&flag) : -1;
      if (allowed < 0) notation_refuse_json(pool, &json);
      if (allowed > 0) vs_written_add(pool, condition, vs_missing());
    }
  }
}

bool vs_read_json_hypothesis(vs_pool *pool, const vs_declaration *declaration, vs_value object,
                             vs_written *conditions) {
  vs_json_member member;
  while (vs_work(pool->context, 10 * declaration->column_count) &&
         vs_json_next_member(&object, &member)) {
    vs_value key = vs_json_unescape(&member.key, pool);
    const char *name = vs_copy(pool, key.text, key.size);
    if (!name) return false;
    size_t c = vs_declaration_find(declaration, name);
    if (c == SIZE_MAX)
      return vs_fail(pool->context, "the space has no column %s; use the names that vs_info lists",
                     vs_quote(pool->context, &key).text);
    if (conditions[c].form)
      return vs_fail(pool->context, "column %.100s has two conditions; keep one", name);
    notation_json_condition(pool, member.json, &conditions[c]);
  }
  return vs_ok(pool->context);
}
