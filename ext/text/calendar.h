// The Gregorian calendar in UTC, to and from Unix time. SQLite's date functions would cost a
// statement a row, and stop at the millisecond.
#ifndef OUTLIER_TEXT_CALENDAR_H
#define OUTLIER_TEXT_CALENDAR_H

#include "base/host.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MEAN_MONTH = 2629746 }; // in seconds

typedef struct {
  int year, month, day;
} Date;

// The Unix time at which a date starts; NaN if there is no such date in the years 0 to 9999.
INTERNAL double date_start(Date date);

// The date of a Unix time. False outside those years.
INTERNAL bool date_at(double seconds, Date *date);

typedef struct {
  char text[24];
} TimeText;

// As 2024-01-31 13:45:00.250, to the nearest millisecond; "" outside those years.
INTERNAL TimeText time_text(double seconds);

#endif
