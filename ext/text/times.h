// What a piece of text says as a time, or as a duration.
#ifndef OUTLIER_TEXT_TIMES_H
#define OUTLIER_TEXT_TIMES_H

#include "text/calendar.h"

// Unix time, under each order of day, month and year; NaN where that gives no real date. The three
// are the same for text that leaves no doubt, such as 2024-01-02. A year of two digits is from 1969
// to 2068 here. text/date_style.h chooses the order and the century for a column.
typedef struct {
  double day_first, month_first, year_first; // whole seconds
  double fraction;                           // of a second
  uint8_t fraction_digits;
  uint8_t fields[3];   // if it has a short year: as written, but with a month's name in the middle
  bool has_short_year; // of two digits
  bool has_month_name, starts_with_long_year;
  char separator; // after the first field: '-', '/', '.', ' ' or 0
  bool has_clock, has_zone;
  bool is_period;    // a month, quarter or week, of which this is the start
  bool is_number;    // it could be a plain number too, like 20240131 or 01.2024
  bool is_since_0_3; // 0.2 took this form for text, and so do the row checks of stored plans
} ParsedTime;

static inline bool is_a_time(ParsedTime time) {
  return !isnan(time.day_first) || !isnan(time.month_first) || !isnan(time.year_first);
}

// The year that two digits stand for, in the hundred years from `first_year`.
enum { POSIX_FIRST_YEAR = 1969 };
static inline int full_year(int two_digits, int first_year) {
  return first_year + (two_digits + 100 - first_year % 100) % 100;
}

// Only within these years is something that could be a number taken for a date.
static inline bool is_likely_year(double year) { return year >= 1900 && year < 2101; }

// A time without a zone is taken to be in UTC.
INTERNAL ParsedTime parse_time(const char *text, int64_t length);

// The start of the day that a number like 20240131 names, from 1900 to 2100; otherwise NaN.
INTERNAL double time_of_eight_digits(double number);

// The seconds in text like '7 days' or '90s'; otherwise NaN. Months and years have their mean
// length.
INTERNAL double parse_duration(const char *text, int64_t length);

#endif
