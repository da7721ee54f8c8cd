#include "data/infer_text.h"

#include "data/header.h"
#include "language/date.h"

#define LOOK_LONGEST 48
#define LOOK_LONGEST_UNIT 8

/* Each list is of byte strings, each followed by a bar. */
#define LOOK_SPACES " |\xc2\xa0|\xe2\x80\xaf|\xe2\x80\x89|"
#define LOOK_SIGNS                                                                                 \
  LOOK_SPACES "$|R$|US$|\xe2\x82\xac|\xc2\xa3|\xc2\xa5|\xe2\x82\xb9|USD|EUR|GBP|CHF|%|(|)|"        \
              "\xe2\x88\x92|\xe2\x80\x93|-|+|'|=|\"|"
#define LOOK_GROUPERS LOOK_SPACES ",|.|'|\xe2\x80\x99|_|"

typedef struct {
  const char *at, *end;
} look_cursor;

static bool look_skip(look_cursor *cursor, const char *choices) {
  for (const char *bar; (bar = strchr(choices, '|')) != NULL; choices = bar + 1) {
    size_t size = (size_t)(bar - choices);
    if (size > (size_t)(cursor->end - cursor->at) || memcmp(cursor->at, choices, size) != 0)
      continue;
    cursor->at += size;
    return true;
  }
  return false;
}

static size_t look_digits(look_cursor *cursor) {
  const char *start = cursor->at;
  while (cursor->at < cursor->end && vs_is_digit(*cursor->at)) cursor->at++;
  return (size_t)(cursor->at - start);
}

static bool look_month(look_cursor *cursor) {
  const char *start = cursor->at;
  while (cursor->at < cursor->end && vs_lower(*cursor->at) >= 'a' && vs_lower(*cursor->at) <= 'z')
    cursor->at++;
  return vs_is_among(start, (size_t)(cursor->at - start),
                     "jan feb mar apr may jun jul aug sep sept oct nov dec january february march "
                     "april june july august september october november december ");
}

/* Three fields, of which one may be a month's name, and then perhaps a time. */
static bool look_is_date(look_cursor cursor) {
  size_t digits[3];
  bool named = false, dotted = false;
  for (size_t i = 0; i < 3; i++) {
    dotted |= i && cursor.at < cursor.end && *cursor.at == '.';
    if (i && !look_skip(&cursor, named || !digits[0] ? ", |. |/|-|.| |" : "/|-|. |.| |"))
      return false;
    bool spaced = i && cursor.at[-1] == ' ';
    digits[i] = look_digits(&cursor);
    if (!digits[i] && (named || i == 2 || !look_month(&cursor))) return false;
    named |= !digits[i];
    if (spaced && !named && !dotted) return false;
    if (digits[i] <= 2) look_skip(&cursor, "st|nd|rd|th|");
  }
  if (cursor.at < cursor.end && !look_skip(&cursor, " |T|,|")) return false;
  if (digits[1] > 2) return false;
  if (digits[0] == 4) return digits[2] <= 2;
  /* 1.2.10 is more likely a version. */
  bool short_year = digits[2] == 2 && (!dotted || named || digits[0] + digits[1] == 4);
  return digits[0] <= 2 && (digits[2] == 4 || short_year);
}

/* Reads digits with their separators. A plain numeral counts as signed, and none as a word. */
static vs_look look_number(look_cursor *cursor) {
  size_t lead = look_digits(cursor), groups = 0;
  char grouper = 0;
  while (lead && lead <= 3 && cursor->at < cursor->end && (!groups || *cursor->at == grouper)) {
    look_cursor next = *cursor;
    if (!look_skip(&next, LOOK_GROUPERS)) break;
    size_t digits = look_digits(&next);
    /* India groups by two, all but the last three digits. */
    bool lakh = digits == 2 && *cursor->at == ',' && next.end - next.at >= 4 && *next.at == ',';
    if (digits != 3 && !lakh) break;
    grouper = *cursor->at;
    groups++;
    *cursor = next;
  }
  look_cursor next = *cursor;
  bool decimals = look_skip(&next, ".|,|") && *cursor->at != grouper && look_digits(&next);
  bool comma = decimals && *cursor->at == ',';
  if (decimals) *cursor = next;
  if (!lead && !decimals) return VS_LOOKS_WORD;
  next = *cursor;
  if (look_skip(&next, "e+|e-|E+|E-|e|E|") && look_digits(&next)) *cursor = next;
  if (groups > 1 || (groups && (decimals || grouper != '.'))) return VS_LOOKS_GROUPED;
  return comma ? VS_LOOKS_COMMA : VS_LOOKS_SIGNED;
}

vs_look vs_look_of(const vs_value *text, vs_value *unit) {
  vs_value bare = vs_trimmed(*text), date = bare;
  if (text->type != VS_TEXT || bare.size > LOOK_LONGEST) return VS_LOOKS_WORD;
  size_t digit = 0;
  while (digit < bare.size && !vs_is_digit(bare.text[digit])) digit++;
  if (digit == bare.size) return VS_LOOKS_WORD;
  if (vs_read_date(&(vs_format){0}, &date)) return VS_LOOKS_ISO_DATE;
  look_cursor cursor = {bare.text, bare.text + bare.size};
  if (look_is_date(cursor)) return VS_LOOKS_OTHER_DATE;

  while (look_skip(&cursor, LOOK_SIGNS)) continue;
  bool padded = cursor.end - cursor.at > 1 && cursor.at[0] == '0' && vs_is_digit(cursor.at[1]);
  vs_look look = look_number(&cursor);
  if (look == VS_LOOKS_WORD) return look;
  const char *after = cursor.at;
  /* 65+ is a class of numbers, and not one of them. */
  while (cursor.at < cursor.end && *cursor.at != '+' && look_skip(&cursor, LOOK_SIGNS)) continue;
  if (cursor.at == cursor.end) return padded ? VS_LOOKS_CODE : look;
  *unit = vs_trimmed(vs_text(after, (size_t)(cursor.end - after)));
  for (size_t i = 0; i < unit->size; i++)
    if (vs_is_digit(unit->text[i])) return VS_LOOKS_WORD;
  return unit->size <= LOOK_LONGEST_UNIT ? VS_LOOKS_MEASURE : VS_LOOKS_WORD;
}
