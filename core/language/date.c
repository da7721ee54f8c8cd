#include "language/date.h"

#include <stdio.h>

#define DATE_EARLIEST (-62167219200000.0) /* 0000-01-01 */
#define DATE_LATEST 253402300799999.0     /* the end of 9999 */

typedef struct {
  const char *at, *end;
} date_cursor;

static bool date_skip(date_cursor *cursor, char expected) {
  if (cursor->at == cursor->end || *cursor->at != expected) return false;
  cursor->at++;
  return true;
}

static bool date_field(date_cursor *cursor, int digits, int most, int *field) {
  for (*field = 0; digits--; cursor->at++) {
    if (cursor->at == cursor->end || !vs_is_digit(*cursor->at)) return false;
    *field = *field * 10 + (*cursor->at - '0');
  }
  return *field <= most;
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

static bool date_zone(date_cursor *cursor, double *time) {
  while (date_skip(cursor, ' ')) continue;
  int sign = date_skip(cursor, '+') ? -1 : date_skip(cursor, '-'), hours, minutes;
  if (!sign) return date_skip(cursor, 'Z') || date_skip(cursor, 'z') || cursor->at == cursor->end;
  if (!date_field(cursor, 2, 14, &hours) || !date_skip(cursor, ':') ||
      !date_field(cursor, 2, 59, &minutes))
    return false;
  *time += sign * (hours * 60 + minutes) * 60000.0;
  return true;
}

static bool date_clock(date_cursor *cursor, double *time) {
  int hours, minutes, seconds = 0, digit;
  if (!date_skip(cursor, 'T') && !date_skip(cursor, ' ')) return false;
  if (!date_field(cursor, 2, 24, &hours) || !date_skip(cursor, ':') ||
      !date_field(cursor, 2, 59, &minutes))
    return false;
  double fraction = 0, scale = 1;
  if (date_skip(cursor, ':')) {
    if (!date_field(cursor, 2, 59, &seconds)) return false;
    if (date_skip(cursor, '.')) {
      for (; scale < 1e15 && date_field(cursor, 1, 9, &digit); scale *= 10)
        fraction = fraction * 10 + digit;
      if (scale == 1) return false;
      while (date_field(cursor, 1, 9, &digit)) continue;
    }
  }
  *time += (hours * 60 + minutes) * 60000.0 + floor((seconds + fraction / scale) * 1000 + 0.5);
  return date_zone(cursor, time);
}

/* Two digits, or a number above 99. */
VS_INLINE unsigned date_pair(const char *text) {
  unsigned tens = (unsigned char)text[0] - (unsigned)'0',
           ones = (unsigned char)text[1] - (unsigned)'0';
  return VS_MAX(tens, ones) > 9 ? 100 : tens * 10 + ones;
}

bool vs_read_date(vs_value *value) {
  if (value->type != VS_TEXT || value->size < 10) return false;
  vs_value bare = vs_text(value->text, value->size);
  if (VS_RARELY(bare.text[0] <= ' ' || bare.text[bare.size - 1] <= ' ')) bare = vs_trimmed(bare);
  if (bare.size < 10) return false;
  const char *text = bare.text, separator = text[4] == '/' ? '/' : '-';
  unsigned century = date_pair(text), year = date_pair(text + 2), month = date_pair(text + 5);
  unsigned day = date_pair(text + 8);
  if ((century > 99) | (year > 99) | (month - 1 > 11) | (day - 1 > 30) | (text[4] != separator) |
      (text[7] != separator))
    return false;
  month += (century * 100 + year) * 12 - 1;
  int64_t days = date_month_start(month) + day - 1;
  if (day > 28 && days >= date_month_start(month + 1)) return false;
  date_cursor cursor = {text + 10, text + bare.size};
  double time = (double)days * VS_DAY;
  if (cursor.at < cursor.end && (!date_clock(&cursor, &time) || cursor.at < cursor.end))
    return false;
  if (time < DATE_EARLIEST || time > DATE_LATEST) return false;

  uint16_t stored = bare.stored | (value->size > 10 ? VS_STORED_TIME : 0) |
                    (separator == '/' ? VS_STORED_SLASHED | VS_STORED_TIME : 0);
  *value = vs_real(time);
  value->stored = stored;
  return true;
}

static double date_clamp(double time) {
  return VS_MIN(VS_MAX(time, DATE_EARLIEST), DATE_LATEST);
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
  return (int)(((int64_t)(date_clamp(time) - DATE_EARLIEST) / VS_DAY + 5) % 7) + 1;
}

int vs_month_of(double time) {
  return (int)(date_month_of(date_clamp(time)) % 12) + 1;
}

int vs_hour_of(double time) {
  return (int)((int64_t)(date_clamp(time) - DATE_EARLIEST) % VS_DAY / (VS_DAY / 24));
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
