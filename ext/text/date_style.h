// How a column writes its dates: which field comes first, and the century of a two-digit year. No
// one cell need show either, so the cells are tallied first and read afterwards.
#ifndef OUTLIER_TEXT_DATE_STYLE_H
#define OUTLIER_TEXT_DATE_STYLE_H

#include "text/times.h"

typedef enum { DATE_ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST, YEAR_FIRST } DateOrder;

// "dmy", "mdy" and "ymd" for the orders from DAY_FIRST on, and then NULL.
INTERNAL const char *date_order_name(int index);

// Zeroed, it reads only what leaves no doubt.
typedef struct {
  DateOrder order;
  int first_year; // of the hundred that two digits stand for; 0 for POSIX's 1969
} DateStyle;

// Starts zeroed.
typedef struct {
  int64_t only_day_first, only_month_first; // cells that the other of the two cannot read
  int64_t only_year_first, not_year_first;
  int64_t maybe_year_first;         // and maybe not, like 24/01/31
  bool in_first[100], in_last[100]; // the values of those fields, where the year is short
  double long_year_sum, long_years; // of the years that have four digits
} DateTally;

// Ignores what is no time.
INTERNAL void tally_date(DateTally *tally, ParsedTime time);

// The order is `given`, or else what nearly all the cells that show one show, or else unknown.
INTERNAL DateStyle settle_date_style(const DateTally *tally, DateOrder given);

// Unix time in whole seconds. NaN if there is no such date in the style's order or, where that is
// unknown, if there are several.
INTERNAL double time_in_style(ParsedTime time, DateStyle style);

typedef struct {
  char text[40];
} IsoTime;

// As SQLite's date() writes it or, if it has a time of day, datetime(), with any fraction of a
// second. "" where time_in_style() gives NaN.
INTERNAL IsoTime iso_time(ParsedTime time, DateStyle style);

#endif
