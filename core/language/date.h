/* ISO-8601 dates and times, as milliseconds since 1970 in UTC. They are read as SQLite's
** julianday() reads them, so that exported SQL agrees. */
#ifndef VS_LANGUAGE_DATE_H
#define VS_LANGUAGE_DATE_H

#include "language/value.h"

#define VS_DAY 86400000
#define VS_DATE_SIZE 32

/* Turns text such as 2024-01-31, 2024/01/31 or 2024-01-31T08:30:00.5+01:00 into its number, and
** adds how it was written to `stored`. Returns false, and changes nothing, if it is no date. */
bool vs_read_date(vs_value *value);

/* Writes YYYY-MM-DD, with the time unless it is midnight, and returns it as a text value. */
vs_value vs_format_date(double time, char text[VS_DATE_SIZE]);

/* Parts of a date, in UTC: 1 for Monday to 7 for Sunday, 1 to 12, and 0 to 23. */
int vs_weekday_of(double time);
int vs_month_of(double time);
int vs_hour_of(double time);

/* The start of a year, or else of a month, day, hour, minute or second, in (before, after]. */
double vs_roundest_date(double before, double after);

#endif
