#include "language/format.h"

#include "language/numeral.h"

/* No longer text is a number that was written for people. */
#define FORMAT_LONGEST_NUMBER 64

/* Models store the rows' numbers, in both tables. Inference prefers the earlier layout. */
static const vs_layout format_layouts[] = {
    [VS_LAYOUT_ISO] = {"Ymd", "2024-01-31"},
    [VS_LAYOUT_SECONDS] = {"", "1706659200", 1000},
    [VS_LAYOUT_MILLISECONDS] = {"", "1706659200000", 1},
    [VS_LAYOUT_YMD] = {"Ymd", "2024.1.31"},
    [VS_LAYOUT_DMY] = {"dmY", "31/01/2024"},
    [VS_LAYOUT_MDY] = {"mdY", "01/31/2024"},
    [VS_LAYOUT_YEAR_MONTH] = {"Ym", "2024-01"},
    {"dmy", "31/01/24"},
    {"mdy", "01/31/24"},
    {"ymd", "24/01/31"},
    {"dnY", "31 Jan 2024"},
    {"dny", "31-Jan-24"},
    {"ndY", "Jan 31, 2024"},
    {"nY", "Jan 2024"},
    {"mY", "01/2024"},
};

static const vs_rewrite format_rewrites[] = {
    {" ", ""},
    {"\xc2\xa0", ""},     /* no-break space */
    {"\xe2\x80\xaf", ""}, /* narrow no-break space */
    {"\xe2\x80\x89", ""}, /* thin space */
    {"'", ""},
    {"\xe2\x80\x99", ""}, /* curly apostrophe */
    {"_", ""},
    {"\xe2\x88\x92", "-"}, /* minus sign */
    {"\xe2\x80\x93", "-"}, /* en dash */
    {"(", "-"},
    {")", ""},
    [VS_REWRITE_INFINITY] = {"inity", ""},
    {"inf", "9e999"},
    {"Inf", "9e999"},
    {"INF", "9e999"},
    [VS_REWRITE_COMMA_GROUPS] = {",", ""},
    [VS_REWRITE_POINT_GROUPS] = {".", ""},
    [VS_REWRITE_DECIMAL_COMMA] = {",", "."},
};

static_assert(VS_COUNT(format_layouts) == VS_LAYOUT_COUNT, "every layout is counted");

const vs_layout *vs_layout_at(size_t row) {
  return &format_layouts[row];
}

const vs_rewrite *vs_rewrite_at(size_t row) {
  return &format_rewrites[row];
}

/* A text being rewritten, with room for "inf" to become "9e999" throughout. */
typedef struct {
  char text[2 * FORMAT_LONGEST_NUMBER];
} format_draft;

static bool format_begin(format_draft *draft, const vs_value *text) {
  vs_value bare = vs_trimmed(*text);
  if (bare.size > FORMAT_LONGEST_NUMBER || memchr(bare.text, 0, bare.size)) return false;
  memcpy(draft->text, bare.text, bare.size);
  draft->text[bare.size] = 0;
  return true;
}

static void format_replace(format_draft *draft, const vs_rewrite *rewrite) {
  size_t from = strlen(rewrite->from), to = strlen(rewrite->to);
  for (char *at = draft->text; from && (at = strstr(at, rewrite->from)) != NULL; at += to) {
    memmove(at + to, at + from, strlen(at + from) + 1);
    memcpy(at, rewrite->to, to);
  }
}

uint32_t vs_rewrites_in(const vs_value *text) {
  format_draft draft;
  uint32_t found = 0;
  if (!format_begin(&draft, text)) return 0;
  for (size_t row = 0; row < VS_REWRITE_COMMA_GROUPS; row++)
    if (strstr(draft.text, format_rewrites[row].from)) found |= 1U << row;
  return found;
}

/* Whether some mark follows a digit that is not zero, and is followed by three digits and then the
** decimal mark or the end. So 12,5 is never taken for 125. */
static bool format_is_grouped(const char *text, char mark) {
  for (const char *at = strpbrk(text, "123456789"); at && (at = strchr(at, mark)) != NULL; at++) {
    if (strspn(at + 1, "0123456789") != 3) continue;
    if (at[4] == (mark == ',' ? '.' : ',') || !at[4 + strspn(at + 4, " \t\n\v\f\r")]) return true;
  }
  return false;
}

bool vs_read_number(vs_context *context, const vs_format *format, vs_value *value) {
  format_draft draft;
  if (value->type != VS_TEXT || !format_begin(&draft, value)) return value->type == VS_NUMBER;
  format_replace(&draft, &(vs_rewrite){format->affix, ""});
  for (uint32_t left = format->rewrites; left; left &= left - 1) {
    int row = __builtin_ctz(left);
    bool groups = row == VS_REWRITE_COMMA_GROUPS || row == VS_REWRITE_POINT_GROUPS;
    if (!groups || format_is_grouped(draft.text, *format_rewrites[row].from))
      format_replace(&draft, &format_rewrites[row]);
  }
  vs_value bare = vs_trimmed(vs_text(draft.text, strlen(draft.text)));
  if (!vs_read_any_numeral(context, bare.text, bare.size, value)) return false;
  value->stored = VS_STORED_NUMERAL;
  return true;
}

bool vs_format_is_sound(const vs_format *format) {
  return !(format->rewrites >> VS_REWRITE_COUNT) && format->layout < VS_LAYOUT_COUNT &&
         format->clock <= VS_CLOCK_LOOSE && format->letters <= VS_UNICODE_CASE &&
         (format->layout || format->clock != VS_CLOCK_LOOSE);
}
