/* Dates, as milliseconds since 1970 in UTC, and times of day, as milliseconds since midnight. They
** are read as SQLite's julianday() reads their ISO-8601 form, so that exported SQL can agree. */
#ifndef VS_LANGUAGE_DATE_H
#define VS_LANGUAGE_DATE_H

#include "language/format.h"

#define VS_DAY 86400000
#define VS_DATE_SIZE 32
#define VS_EARLIEST_DATE (-62167219200000.0) /* 0000-01-01 */
#define VS_LATEST_DATE 253402300799999.0     /* the end of 9999 */
#define VS_LATEST_TIME 89999999              /* 24:59:59.999, which SQLite allows */
#define VS_MONTH_NAMES "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"

/* Each turns a raw value into its number. It returns false, and changes nothing, if it cannot. */
bool vs_read_date(const vs_format *format, vs_value *value);
bool vs_read_time(vs_value *value);

/* Writes HH:MM, with the seconds unless they are zero, and returns it as a text value. */
vs_value vs_format_time(double time, char text[VS_DATE_SIZE]);

/* Writes YYYY-MM-DD, with the time unless it is midnight, and returns it as a text value. */
vs_value vs_format_date(double time, char text[VS_DATE_SIZE]);

/* Parts of a date, in UTC: 1 for Monday to 7 for Sunday, 1 to 12, and 0 to 23. */
int vs_weekday_of(double time);
int vs_month_of(double time);
int vs_hour_of(double time);

/* The start of a year, or else of a month, day, hour, minute or second, in (before, after]. */
double vs_roundest_date(double before, double after);

#endif
