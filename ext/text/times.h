// What a piece of text says as a time, or as a duration.
#ifndef OUTLIER_TEXT_TIMES_H
#define OUTLIER_TEXT_TIMES_H

#include "text/calendar.h"

// Unix time, under each order of day and month; NaN where that gives no real date. The two are the
// same for text that leaves no doubt, such as 2024-01-02.
typedef struct {
  double day_first, month_first; // whole seconds
  double fraction;               // of a second
  bool is_number;                // it could be a plain number too, like 20240131 or 01.2024
} ParsedTime;

static inline bool is_a_time(ParsedTime time) {
  return !isnan(time.day_first) || !isnan(time.month_first);
}

// A time without a zone is taken to be in UTC.
INTERNAL ParsedTime parse_time(const char *text, int64_t length);

// The start of the day that a number like 20240131 names, from 1900 to 2100; otherwise NaN.
INTERNAL double time_of_eight_digits(double number);

// The seconds in text like '7 days' or '90s'; otherwise NaN. Months and years have their mean
// length.
INTERNAL double parse_duration(const char *text, int64_t length);

#endif
