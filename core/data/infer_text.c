#include "data/infer_text.h"

#include "data/header.h"
#include "language/date.h"
#include "language/raw.h"

#define LOOK_LONGEST 48
#define LOOK_LONGEST_UNIT 8

/* Each list is of byte strings, each followed by a bar. */
#define LOOK_SPACES " |\xc2\xa0|\xe2\x80\xaf|\xe2\x80\x89|"
#define LOOK_SIGNS LOOK_SPACES "(|)|\xe2\x88\x92|\xe2\x80\x93|-|+|'|=|\"|"
#define LOOK_POINT_CURRENCIES "$|US$|USD|£|GBP|¥|JPY|₹|INR|Rs.|Rs|₩|₪|₱|฿|"
#define LOOK_CURRENCIES                                                                            \
  LOOK_POINT_CURRENCIES "€|EUR|CHF|R$|BRL|A$|AUD|C$|CA$|CAD|NZ$|HK$|₽|₺|₴|₫|zł|Kč|kr.|kr|Rp|"
#define LOOK_GROUPERS LOOK_SPACES ",|.|'|\xe2\x80\x99|_|"

typedef struct {
  const char *at, *end;
} look_cursor;

static bool look_skip(look_cursor *cursor, const char *choices) {
  if (cursor->at == cursor->end || !strchr(choices, *cursor->at)) return false;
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
  return cursor->at - start >= 3 &&
         vs_is_among(start, (size_t)(cursor->at - start),
                     "jan feb mar apr may jun jul aug sep sept oct nov dec january february march "
                     "april june july august september october november december ");
}

/* Three fields, of which one may be a month's name, and then perhaps a time. */
static bool look_is_date(look_cursor cursor) {
  size_t digits[3] = {};
  bool named = false, dotted = false, spaced = false;
  for (size_t i = 0; i < 3; i++) {
    dotted |= i && cursor.at < cursor.end && *cursor.at == '.';
    bool joined = i && !look_skip(&cursor, named ? ",|/|-|.| |" : "/|-|.| |");
    spaced |= i && cursor.at[-1] == ' ';
    if (i && !joined) look_skip(&cursor, " |");
    digits[i] = look_digits(&cursor);
    /* Only a month's name needs nothing around it, as in 01Apr2024. */
    if (joined && (digits[1] || !digits[0])) return false;
    if (!digits[i] && (named || i == 2 || !look_month(&cursor))) return false;
    named |= !digits[i];
    if (digits[i] <= 2) look_skip(&cursor, "st|nd|rd|th|");
  }
  if (cursor.at < cursor.end && !look_skip(&cursor, " |T|,|")) return false;
  if (digits[1] > 2 || (spaced && !named)) return false;
  if (digits[0] == 4) return digits[2] <= 2;
  /* 1.2.10 is more likely a version. */
  bool short_year = digits[2] == 2 && (!dotted || named || digits[0] + digits[1] == 4);
  return digits[0] <= 2 && (digits[2] == 4 || short_year);
}

static bool look_year(look_cursor *cursor) {
  return look_skip(cursor, "19|20|") && look_digits(cursor) == 2;
}

/* 2024-01, 01/2024 or Jan 2024. */
static bool look_is_month(look_cursor cursor) {
  look_cursor next = cursor;
  if (look_year(&next))
    return look_skip(&next, "-|/|") && look_digits(&next) == 2 && next.at == next.end;
  size_t digits = look_digits(&cursor);
  bool month = digits ? digits <= 2 && look_skip(&cursor, "-|/|")
                      : look_month(&cursor) && look_skip(&cursor, ", |. |/|-| |");
  return month && look_year(&cursor) && cursor.at == cursor.end;
}

/* Skips the groups of digits that follow the first, and returns how many they are. */
static size_t look_groups(look_cursor *cursor, char *mark) {
  size_t groups = 0;
  for (; cursor->at < cursor->end && (!groups || *cursor->at == *mark); groups++) {
    look_cursor next = *cursor;
    if (!look_skip(&next, LOOK_GROUPERS)) break;
    size_t digits = look_digits(&next);
    /* India groups by two, all but the last three digits. */
    bool lakh = digits == 2 && *cursor->at == ',' && next.end - next.at >= 4 && *next.at == ',';
    if (digits != 3 && !lakh) break;
    *mark = *cursor->at;
    *cursor = next;
  }
  return groups;
}

/* Reads digits with their separators, and adds to `marks`. Returns false if there are none. */
static bool look_number(look_cursor *cursor, unsigned *marks) {
  const char *start = cursor->at;
  size_t lead = look_digits(cursor);
  char mark = 0;
  size_t groups = lead && lead <= 3 && *start != '0' ? look_groups(cursor, &mark) : 0;
  look_cursor next = *cursor;
  bool decimals = look_skip(&next, ".|,|") && *cursor->at != mark && look_digits(&next);
  if (!lead && !decimals) return false;
  if (decimals) *marks |= *cursor->at == ',' ? VS_MARKS_COMMA_DECIMAL : VS_MARKS_POINT_DECIMAL;
  if (decimals) *cursor = next;
  bool either = groups == 1 && !decimals;
  if (mark == ',') *marks |= either ? VS_MARKS_COMMA_EITHER : VS_MARKS_COMMA_GROUP;
  if (mark == '.') *marks |= either ? VS_MARKS_POINT_EITHER : VS_MARKS_POINT_GROUP;
  if (*marks & VS_MARKS_EITHER && cursor->at[-1] == '0') *marks |= VS_MARKS_TRAILING_ZERO;
  if (!groups && !decimals && lead >= 3)
    *marks |= lead == 3 ? VS_MARKS_BARE_HUNDREDS : VS_MARKS_BARE_THOUSANDS;
  next = *cursor;
  if (look_skip(&next, "e+|e-|E+|E-|e|E|") && look_digits(&next)) *cursor = next;
  return true;
}

/* Skips signs, among which may be one of `affixes`. */
static void look_signs(look_cursor *cursor, const char *affixes, vs_value *affix) {
  for (;;) {
    const char *start = cursor->at;
    if (!affix->type && look_skip(cursor, affixes))
      *affix = vs_text(start, (size_t)(cursor->at - start));
    else if (!look_skip(cursor, LOOK_SIGNS))
      return;
  }
}

static bool look_is_listed(const vs_value *text, const char *choices) {
  look_cursor cursor = {text->text, text->text + text->size};
  return text->type && look_skip(&cursor, choices) && cursor.at == cursor.end;
}

static vs_appearance look_as_number(look_cursor cursor) {
  vs_appearance seen = {VS_LOOKS_NUMBER, 0, vs_missing()}, word = {VS_LOOKS_WORD};
  look_signs(&cursor, LOOK_CURRENCIES "%|", &seen.affix);
  if (look_is_listed(&seen.affix, LOOK_POINT_CURRENCIES)) seen.marks |= VS_MARKS_POINT_CURRENCY;
  bool padded = cursor.end - cursor.at > 1 && cursor.at[0] == '0' && vs_is_digit(cursor.at[1]);
  if (!look_number(&cursor, &seen.marks)) return word;
  look_cursor unit = cursor;
  vs_value suffix = seen.affix;
  look_signs(&cursor, LOOK_CURRENCIES "%|", &suffix);
  /* 65+ is a class of numbers, and not one of them. */
  if (cursor.at == cursor.end && cursor.end[-1] != '+') {
    seen.affix = suffix;
    if (look_is_listed(&suffix, LOOK_CURRENCIES)) seen.marks |= VS_MARKS_CURRENCY;
    if (padded && !suffix.type && !(seen.marks & VS_MARKS_COMMA_DECIMAL)) seen.look = VS_LOOKS_CODE;
    return seen;
  }
  while (look_skip(&unit, LOOK_SPACES)) continue;
  if (seen.affix.type || unit.end - unit.at > LOOK_LONGEST_UNIT) return word;
  for (const char *at = unit.at; at < unit.end; at++)
    if (vs_is_digit(*at) || !*at) return word;
  return (vs_appearance){VS_LOOKS_MEASURE, seen.marks,
                         vs_text(unit.at, (size_t)(unit.end - unit.at))};
}

vs_appearance vs_appearance_of(const vs_value *text) {
  vs_value bare = vs_trimmed(*text), read = bare;
  if (text->type != VS_TEXT || bare.size > LOOK_LONGEST) return (vs_appearance){VS_LOOKS_WORD};
  if (text->stored & VS_STORED_EXPONENT) return (vs_appearance){VS_LOOKS_EXPONENT};
  size_t digit = 0;
  while (digit < bare.size && !vs_is_digit(bare.text[digit])) digit++;
  look_cursor cursor = {bare.text, bare.text + bare.size};
  if (digit == bare.size) {
    if (vs_is_marker(&bare)) return (vs_appearance){VS_LOOKS_MARKER};
    look_skip(&cursor, "+|-|");
    bool infinite = look_skip(&cursor, "infinity|Infinity|inf|Inf|INF|") && cursor.at == cursor.end;
    return (vs_appearance){infinite ? VS_LOOKS_NUMBER : VS_LOOKS_WORD};
  }
  if (vs_read_date(&(vs_format){}, &read)) return (vs_appearance){VS_LOOKS_ISO_DATE};
  if (look_is_date(cursor)) return (vs_appearance){VS_LOOKS_OTHER_DATE};
  if (look_is_month(cursor)) return (vs_appearance){VS_LOOKS_MONTH};
  return vs_read_time(&read) ? (vs_appearance){VS_LOOKS_TIME} : look_as_number(cursor);
}
