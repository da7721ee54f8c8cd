#include "language/date.h"

#include <stdio.h>

typedef struct {
  const char *at, *end;
  vs_clock clock;
  bool carries;
  uint16_t stored; /* the VS_STORED_ flags of what was read */
} date_cursor;

static bool date_skip(date_cursor *cursor, char expected) {
  if (cursor->at == cursor->end || *cursor->at != expected) return false;
  cursor->at++;
  return true;
}

/* Skips all that is among `characters`, whatever its case, and returns whether there was any. */
static bool date_skip_all(date_cursor *cursor, const char *characters) {
  const char *start = cursor->at;
  while (cursor->at < cursor->end && *cursor->at && strchr(characters, vs_lower(*cursor->at)))
    cursor->at++;
  return cursor->at > start;
}

static bool date_rest_is(const date_cursor *cursor, const char *word) {
  return vs_same_letters(cursor->at, (size_t)(cursor->end - cursor->at), word, strlen(word));
}

/* Reads from `fewest` to `most` digits. Returns their number, or -1. */
VS_INLINE int date_digits(date_cursor *cursor, int fewest, int most) {
  int number = 0, digits = 0;
  for (; digits < most && cursor->at < cursor->end && vs_is_digit(*cursor->at); digits++)
    number = number * 10 + (*cursor->at++ - '0');
  return digits < fewest ? -1 : number;
}

static bool date_field(date_cursor *cursor, int digits, int most, int *field) {
  *field = date_digits(cursor, digits, digits);
  return *field >= 0 && *field <= most;
}

/* The day on which a month starts, counted from 1970. Months are counted from January of year 0,
** and years are taken to start in March, so that the leap day comes last. */
static int64_t date_month_start(int64_t month) {
  uint32_t from_march = (uint32_t)(month + 4800 - 2), year = from_march / 12;
  int64_t days = year * 365 + year / 4 - year / 100 + year / 400;
  return days + (from_march % 12 * 153 + 2) / 5 - 865565;
}

static int64_t date_month_of(double time) {
  int64_t day = (int64_t)floor(time / VS_DAY), month = (day + 719528) * 4800 / 146097 + 1;
  while (date_month_start(month) > day) month--;
  return month;
}

/* Reads all that follows the time of day. */
static bool date_zone(date_cursor *cursor, double *time) {
  while (date_skip(cursor, ' ')) continue;
  int sign = date_skip(cursor, '+') ? -1 : date_skip(cursor, '-'), hours, minutes = 0;
  if (!sign && (cursor->at == cursor->end || date_rest_is(cursor, "z"))) return true;
  if (sign && !date_field(cursor, 2, 14, &hours)) return false;
  bool colon = sign && date_skip(cursor, ':');
  if (!colon && cursor->clock != VS_CLOCK_ZONED) return false;
  if (!colon) cursor->stored |= VS_STORED_ZONED;
  if (!sign) return date_rest_is(cursor, "utc") && !memcmp(cursor->at, "UTC", 3);
  if ((colon || cursor->at < cursor->end) && !date_field(cursor, 2, 59, &minutes)) return false;
  *time += sign * (hours * 60 + minutes) * 60000.0;
  return cursor->at == cursor->end;
}

/* Reads any seconds, as milliseconds. Returns -1 if they are malformed. */
static double date_seconds(date_cursor *cursor) {
  int seconds, digit;
  if (!date_skip(cursor, ':')) return 0;
  if (!date_field(cursor, 2, 59, &seconds)) return -1;
  if (!date_skip(cursor, '.')) return seconds * 1000;
  double fraction = 0, scale = 1;
  for (int digits = 0; digits < 15 && date_field(cursor, 1, 9, &digit); digits++) {
    fraction = fraction * 10 + digit;
    scale *= 10;
  }
  while (date_field(cursor, 1, 9, &digit)) continue;
  double rounded = floor((seconds + fraction / scale) * 1000 + 0.5);
  /* 23:59:59.999999 is the end of its day, and not the start of the next. */
  return scale == 1 ? -1 : cursor->carries ? rounded : VS_MIN(rounded, seconds * 1000 + 999);
}

/* Adds the time of day, and reads any AM or PM, but no zone. */
static bool date_clock(date_cursor *cursor, double *time) {
  bool loose = cursor->clock == VS_CLOCK_LOOSE;
  int hours = date_digits(cursor, loose ? 1 : 2, 2), minutes;
  if (hours < 0 || hours > 24 || !date_skip(cursor, ':') || !date_field(cursor, 2, 59, &minutes))
    return false;
  double milliseconds = date_seconds(cursor);
  while (date_skip(cursor, ' ')) continue;
  if (loose && (date_rest_is(cursor, "am") || date_rest_is(cursor, "pm"))) {
    hours = hours % 12 + (vs_lower(*cursor->at) == 'p' ? 12 : 0);
    cursor->at = cursor->end;
  }
  *time += (hours * 60 + minutes) * 60000.0 + milliseconds;
  return milliseconds >= 0;
}

/* Given a day, reads what follows it, and makes `value` the date if all is well. */
VS_INLINE bool date_finish(date_cursor *cursor, unsigned year, unsigned month, unsigned day,
                           vs_value *value) {
  if ((month - 1 > 11) | (day - 1 > 30)) return false;
  month += year * 12 - 1;
  int64_t days = date_month_start(month) + day - 1;
  if (day > 28 && days >= date_month_start(month + 1)) return false;
  double time = (double)days * VS_DAY;
  if (cursor->at < cursor->end &&
      !(date_skip_all(cursor, cursor->clock == VS_CLOCK_LOOSE ? " t," : " t") &&
        date_clock(cursor, &time) && date_zone(cursor, &time)))
    return false;
  if (time < VS_EARLIEST_DATE || time > VS_LATEST_DATE) return false;
  *value = vs_real(time);
  value->stored = cursor->stored;
  return true;
}

/* Two digits, or a number above 99. */
VS_INLINE unsigned date_pair(const char *text) {
  unsigned tens = (unsigned char)text[0] - (unsigned)'0',
           ones = (unsigned char)text[1] - (unsigned)'0';
  return VS_MAX(tens, ones) > 9 ? 100 : tens * 10 + ones;
}

VS_INLINE bool date_read_iso(date_cursor cursor, vs_value *value) {
  const char *text = cursor.at;
  if (cursor.end - text < 10) return false;
  unsigned century = date_pair(text), year = date_pair(text + 2);
  if ((century > 99) | (year > 99) | ((text[4] | 2) != '/') | ((text[7] | 2) != '/')) return false;
  cursor.at += 10;
  return date_finish(&cursor, century * 100 + year, date_pair(text + 5), date_pair(text + 8),
                     value);
}

/* Reads a month's name, of which only the first three letters count. Returns 1 to 12, or -1. */
static int date_month_named(date_cursor *cursor) {
  const char *name = cursor->at;
  date_skip_all(cursor, "abcdefghijklmnopqrstuvwxyz");
  for (size_t month = 1; month <= 12 && cursor->at - name >= 3; month++)
    if (vs_same_letters(name, 3, &VS_MONTH_NAMES[4 * month - 4], 3)) return (int)month;
  return -1;
}

static bool date_read_fields(date_cursor cursor, const char *fields, vs_value *value) {
  int year = 0, month = 0, day = 1;
  for (const char *field = fields; *field; field++) {
    /* Numbers need something between them. */
    if (field > fields && !date_skip_all(&cursor, " ,-./") && *field != 'n' && field[-1] != 'n')
      return false;
    if (*field == 'd') day = date_digits(&cursor, 1, 2);
    if (*field == 'd' && *fields == 'n') date_skip_all(&cursor, "stndrh");
    if (*field == 'm') month = date_digits(&cursor, 1, 2);
    if (*field == 'n') month = date_month_named(&cursor);
    if (*field == 'Y') year = date_digits(&cursor, 4, 4);
    if (*field == 'y') year = date_digits(&cursor, 2, 2);
    if (year < 0) return false;
    /* As POSIX has it. */
    if (*field == 'y') year += year < 69 ? 2000 : 1900;
  }
  return date_finish(&cursor, (unsigned)year, (unsigned)month, (unsigned)day, value);
}

/* Takes the last millisecond that is not after the count, when both are given in the count's unit.
** So SQL can compare the count itself with a bound. */
static bool date_read_count(double unit, vs_value *value) {
  if (value->type != VS_NUMBER) return false;
  double time = floor(value->number * unit + 0.5);
  if (time / unit > value->number) time--;
  if (time < VS_EARLIEST_DATE || time > VS_LATEST_DATE) return false;
  value->number = time + 0.0;
  return true;
}

VS_INLINE date_cursor date_cursor_on(const vs_value *text, const vs_format *format) {
  vs_value bare = vs_text(text->text, text->size);
  if (VS_RARELY(bare.text[0] <= ' ' || bare.text[bare.size - 1] <= ' ')) bare = vs_trimmed(bare);
  return (date_cursor){bare.text, bare.text + bare.size, format->clock, format->carries,
                       VS_STORED_WORD};
}

bool vs_read_date(const vs_format *format, vs_value *value) {
  const vs_layout *layout = format->layout ? vs_layout_at(format->layout) : NULL;
  if (layout && layout->milliseconds) return date_read_count(layout->milliseconds, value);
  if (value->type != VS_TEXT || !value->size) return false;
  date_cursor cursor = date_cursor_on(value, format), iso = cursor;
  if (layout) iso.clock = VS_CLOCK_ISO;
  return date_read_iso(iso, value) || (layout && date_read_fields(cursor, layout->fields, value));
}

bool vs_read_time(vs_value *value) {
  if (value->type != VS_TEXT || !value->size) return false;
  date_cursor cursor = date_cursor_on(value, &(vs_format){.clock = VS_CLOCK_LOOSE});
  double time = 0;
  if (!date_clock(&cursor, &time) || cursor.at < cursor.end) return false;
  *value = vs_real(time);
  value->stored = cursor.stored;
  return true;
}

static double date_clamp(double time) {
  return VS_MIN(VS_MAX(time, VS_EARLIEST_DATE), VS_LATEST_DATE);
}

vs_value vs_format_date(double time, char text[VS_DATE_SIZE]) {
  time = date_clamp(time);
  int64_t month = date_month_of(time);
  unsigned within = (unsigned)(time - (double)date_month_start(month) * VS_DAY);
  unsigned clock = within % VS_DAY;
  (void)snprintf(text, VS_DATE_SIZE, "%04u-%02u-%02u %02u:%02u:%02u.%03u",
                 (unsigned)month / 12 % 10000, (unsigned)month % 12 + 1, within / VS_DAY + 1,
                 clock / 3600000, clock / 60000 % 60, clock / 1000 % 60, clock % 1000);
  return vs_text(text, !clock ? 10 : clock % 1000 ? 23 : 19);
}

int vs_weekday_of(double time) {
  /* The earliest date is a Saturday. */
  return (int)(((int64_t)(date_clamp(time) - VS_EARLIEST_DATE) / VS_DAY + 5) % 7) + 1;
}

int vs_month_of(double time) {
  return (int)(date_month_of(date_clamp(time)) % 12) + 1;
}

int vs_hour_of(double time) {
  return (int)((int64_t)(date_clamp(time) - VS_EARLIEST_DATE) % VS_DAY / (VS_DAY / 24));
}

vs_value vs_format_time(double time, char text[VS_DATE_SIZE]) {
  unsigned clock = (unsigned)VS_MIN(VS_MAX(time, 0), VS_LATEST_TIME);
  (void)snprintf(text, VS_DATE_SIZE, "%02u:%02u:%02u.%03u", clock / 3600000, clock / 60000 % 60,
                 clock / 1000 % 60, clock % 1000);
  return vs_text(text, clock % 1000 ? 12 : clock % 60000 ? 8 : 5);
}

double vs_roundest_date(double before, double after) {
  double middle = date_clamp(before / 2 + after / 2);
  int64_t month = date_month_of(middle);
  static const struct {
    int months, milliseconds;
  } units[] = {{12, 0}, {1, 0}, {0, VS_DAY}, {0, 3600000}, {0, 60000}, {0, 1000}};
  for (size_t u = 0; u < VS_COUNT(units); u++) {
    double starts[2]; /* of the unit that holds the middle, and of the next */
    for (int i = 0; i < 2; i++)
      starts[i] =
          units[u].months
              ? (double)date_month_start((month / units[u].months + i) * units[u].months) * VS_DAY
              : (floor(middle / units[u].milliseconds) + i) * units[u].milliseconds;
    bool early = starts[0] > before, late = starts[1] <= after;
    if (early && (!late || middle - starts[0] <= starts[1] - middle)) return starts[0];
    if (late) return starts[1];
  }
  return after;
}
