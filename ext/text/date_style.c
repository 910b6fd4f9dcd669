#include "text/date_style.h"

const char *date_order_name(int index) {
  static const char *const names[] = {"dmy", "mdy", "ymd"};
  return index < COUNT_OF(names) ? names[index] : NULL;
}

// 31-Jan-24 starts with the day, unless the user says otherwise.
static bool may_be_year_first(ParsedTime time) {
  return !isnan(time.year_first) && (!time.has_month_name || isnan(time.day_first));
}

void tally_date(DateTally *tally, ParsedTime time) {
  if (!is_a_time(time)) return;
  bool by_day = !isnan(time.day_first), by_month = !isnan(time.month_first);
  tally->only_day_first += by_day && !by_month;
  tally->only_month_first += by_month && !by_day;
  tally->not_year_first += isnan(time.year_first) && !time.has_month_name;
  if (time.has_short_year) {
    assert(time.fields[0] < 100 && time.fields[2] < 100);
    tally->only_year_first += !by_day && !by_month;
    tally->maybe_year_first += (by_day || by_month) && may_be_year_first(time);
    tally->in_first[time.fields[0]] = tally->in_last[time.fields[2]] = true;
    return;
  }
  double year = 1970 + (by_day ? time.day_first : time.month_first) / (12 * MEAN_MONTH);
  if (!is_likely_year(year)) return;
  tally->long_year_sum += year;
  tally->long_years++;
}

// The least and the greatest of a field's values that could be days.
typedef struct {
  int least, greatest;
} DayRange;

static DayRange range_of_days(const bool *in_field) {
  DayRange range = {1, 31};
  while (range.greatest > 1 && !in_field[range.greatest]) range.greatest--;
  while (range.least < range.greatest && !in_field[range.least]) range.least++;
  return range;
}

// Whether one field runs through a month and the other does not come near it. Less would not do:
// 01/12/31 to 24/12/31 are 24 days in a row, or 24 ends of years.
static bool is_field_of_days(const bool *in_field, const bool *in_other) {
  DayRange field = range_of_days(in_field), other = range_of_days(in_other);
  int width = field.greatest - field.least;
  return field.greatest >= 29 && width >= 25 && 2 * (other.greatest - other.least) <= width;
}

// A few cells may be wrong, but more show a column of mixed orders.
static bool outweighs(int64_t cells, int64_t others) { return cells > 4 * others; }

static DateOrder shown_order(const DateTally *tally) {
  bool fits_year_first = tally->maybe_year_first + tally->only_year_first > 0;
  if (fits_year_first && is_field_of_days(tally->in_last, tally->in_first) &&
      outweighs(tally->maybe_year_first + tally->only_year_first, tally->not_year_first))
    return YEAR_FIRST;
  if (fits_year_first && !is_field_of_days(tally->in_first, tally->in_last)) {
    if (outweighs(tally->only_year_first, tally->not_year_first)) return YEAR_FIRST;
    if (!outweighs(tally->not_year_first, tally->only_year_first)) return DATE_ORDER_UNKNOWN;
  }
  if (outweighs(tally->only_day_first, tally->only_month_first)) return DAY_FIRST;
  if (outweighs(tally->only_month_first, tally->only_day_first)) return MONTH_FIRST;
  return DATE_ORDER_UNKNOWN;
}

// The years lie on a circle of a hundred, which is cut at its widest gap. POSIX cuts it before 69,
// and that stands unless another gap is wider.
static int first_year_of(const bool *in_field) {
  int first_year = POSIX_FIRST_YEAR, widest = 0, previous = POSIX_FIRST_YEAR - 1;
  while (previous > POSIX_FIRST_YEAR - 100 && !in_field[previous % 100]) previous--;
  for (int year = POSIX_FIRST_YEAR; year < POSIX_FIRST_YEAR + 100; year++) {
    if (!in_field[year % 100]) continue;
    if (year - previous > widest) {
      if (widest > 0) first_year = 1900 + year % 100;
      widest = year - previous;
    }
    previous = year;
  }
  return first_year;
}

DateStyle settle_date_style(const DateTally *tally, DateOrder given) {
  DateStyle style = {.order = given ? given : shown_order(tally)};
  if (tally->long_years > 0) {
    style.first_year = (int)(tally->long_year_sum / tally->long_years) - 50;
  } else {
    style.first_year = first_year_of(style.order == YEAR_FIRST ? tally->in_first : tally->in_last);
  }
  return style;
}

// The order that gives a cell its only reading; unknown if it has several.
static DateOrder only_order(ParsedTime time) {
  bool by_day = !isnan(time.day_first), by_month = !isnan(time.month_first);
  if (!by_day && !by_month) return YEAR_FIRST;
  if (by_day && by_month && time.day_first != time.month_first) return DATE_ORDER_UNKNOWN;
  double seconds = by_day ? time.day_first : time.month_first;
  if (may_be_year_first(time) && time.year_first != seconds) return DATE_ORDER_UNKNOWN;
  return by_day ? DAY_FIRST : MONTH_FIRST;
}

// The seconds by which a date moves, from POSIX's century to the style's.
static double century_shift(ParsedTime time, DateOrder order, int first_year) {
  int year = time.fields[order == YEAR_FIRST ? 0 : 2];
  bool starts_with_month = order == MONTH_FIRST && !time.has_month_name;
  int month = time.fields[starts_with_month ? 0 : 1];
  int day = time.fields[order == YEAR_FIRST ? 2 : starts_with_month ? 1 : 0];
  return date_start((Date){full_year(year, first_year), month, day}) -
         date_start((Date){full_year(year, POSIX_FIRST_YEAR), month, day});
}

double time_in_style(ParsedTime time, DateStyle style) {
  DateOrder order = style.order ? style.order : only_order(time);
  if (!order) return NAN;
  double seconds = order == DAY_FIRST     ? time.day_first
                   : order == MONTH_FIRST ? time.month_first
                                          : time.year_first;
  if (!time.has_short_year || !style.first_year) return seconds;
  return seconds + century_shift(time, order, style.first_year);
}

IsoTime iso_time(ParsedTime time, DateStyle style) {
  enum { DATE_LENGTH = 10, DATETIME_LENGTH = 19 };
  IsoTime iso = {""};
  TimeText whole = time_text(time_in_style(time, style));
  memcpy(iso.text, whole.text, time.has_clock ? DATETIME_LENGTH : DATE_LENGTH);
  if (!*iso.text || time.fraction_digits == 0) return iso;
  long long digits = llround(time.fraction * pow(10, time.fraction_digits));
  sqlite3_snprintf(sizeof iso.text - DATETIME_LENGTH, iso.text + DATETIME_LENGTH, ".%0*lld",
                   time.fraction_digits, digits);
  return iso;
}
