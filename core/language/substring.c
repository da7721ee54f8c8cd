#include "language/substring.h"

#define SUBSTRING_EACH_BYTE 0x0101010101010101U

bool vs_is_search_word(const vs_value *word) {
  size_t owed = 0; /* continuation bytes */
  for (size_t i = 0; i < word->size; i++) {
    unsigned char byte = (unsigned char)word->text[i];
    if (((byte & 0xc0) == 0x80) != (owed > 0)) return false;
    if (byte < ' ' || byte > 0xf4 || (byte >= 'A' && byte <= 'Z') || strchr("%_\\\x7f", byte))
      return false;
    owed = owed ? owed - 1 : (size_t)(byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
  }
  return !owed && word->size && word->size <= VS_LONGEST_SEARCH_WORD;
}

VS_INLINE bool substring_is_at(const char *at, const vs_value *word) {
  size_t same = 0;
  while (same < word->size && vs_lower(at[same]) == word->text[same]) same++;
  return same == word->size;
}

/* Every processor that matters compares this many bytes at once, so there is no choice to make. */
#define SUBSTRING_LANES 16
typedef uint8_t substring_bytes __attribute__((vector_size(SUBSTRING_LANES)));
typedef uint64_t substring_halves __attribute__((vector_size(SUBSTRING_LANES)));

/* The lanes that may hold a byte: the bit that tells ASCII letters' cases apart is set in all. */
VS_INLINE substring_halves substring_sift(const char *at, char wanted) {
  substring_bytes bytes;
  memcpy(&bytes, at, sizeof bytes);
  return (substring_halves)((bytes | 0x20) == (uint8_t)(wanted | 0x20));
}

/* The first place at which the word stands, or SIZE_MAX. Places are sifted by the word's first and
** last bytes. */
static size_t substring_find(const vs_value *text, const vs_value *word) {
  if (text->size < word->size) return SIZE_MAX;
  const size_t reach = word->size - 1, places = text->size - reach;
  const char first = word->text[0], last = word->text[reach];
  for (size_t from = 0; places >= SUBSTRING_LANES && from < places; from += SUBSTRING_LANES) {
    const char *at = text->text + VS_MIN(from, places - SUBSTRING_LANES);
    substring_halves both = substring_sift(at, first) & substring_sift(at + reach, last);
    const uint64_t halves[2] = {both[0], both[1]};
    for (size_t half = 0; VS_RARELY(halves[0] | halves[1]) && half < 2; half++)
      for (uint64_t hits = halves[half] & SUBSTRING_EACH_BYTE; hits; hits &= hits - 1) {
        const char *place = at + 8 * half + __builtin_ctzll(hits) / 8;
        if (substring_is_at(place, word)) return (size_t)(place - text->text);
      }
  }
  for (size_t place = 0; places < SUBSTRING_LANES && place < places; place++)
    if (substring_is_at(text->text + place, word)) return place;
  return SIZE_MAX;
}

bool vs_text_contains(const vs_value *text, const vs_value *word) {
  size_t place = substring_find(text, word);
  return place != SIZE_MAX && !memchr(text->text, 0, place);
}

bool vs_text_starts_with(const vs_value *text, const vs_value *word) {
  return text->size >= word->size && substring_is_at(text->text, word);
}

static const char *substring_end(const vs_value *text) {
  const char *nul = memchr(text->text, 0, text->size);
  return nul ? nul : text->text + text->size;
}

size_t vs_text_length(const vs_value *text) {
  vs_value bare = *text;
  while (bare.size && bare.text[bare.size - 1] == ' ') bare.size--;
  const char *at = bare.text, *end = substring_end(&bare);
  while (at < end && *at == ' ') at++;
  size_t length = 0;
  while (at < end) {
    if (end - at >= 8 && !(vs_load_u64(at) & 0x80 * SUBSTRING_EACH_BYTE)) {
      at += 8;
      length += 8;
      continue;
    }
    length++;
    if ((unsigned char)*at++ >= 0xc0)
      while (at < end && (*at & 0xc0) == 0x80) at++;
  }
  return length;
}

size_t vs_text_digit_run(const vs_value *text, size_t most) {
  const char *start = text->text;
  size_t size = (size_t)(substring_end(text) - start), longest = 0;
  /* A longer run than the longest so far must have a digit at `at`, so the rest can be skipped. */
  for (size_t at = 0; at < size && longest < most; at += longest + 1) {
    if (!vs_is_digit(start[at])) continue;
    size_t from = at;
    while (from && vs_is_digit(start[from - 1])) from--;
    while (at < size && vs_is_digit(start[at])) at++;
    longest = VS_MAX(longest, at - from);
  }
  return VS_MIN(longest, most);
}

bool vs_same_word(const vs_value *a, const vs_value *b) {
  if (a->type != VS_TEXT || b->type != VS_TEXT) return vs_value_equal(a, b);
  vs_value left = vs_trimmed(*a), right = vs_trimmed(*b);
  return vs_same_letters(left.text, left.size, right.text, right.size);
}
