#include "text/calendar.h"

enum { LAST_YEAR = 9999, DAYS_BEFORE_1970 = 719528 };

static bool is_leap_year(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

// Since 1970. `month` may be 13, for the end of the year.
static int days_before_month(int year, int month) {
  static const int in_year[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  int leap_days = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
  if (month > 2 && is_leap_year(year)) leap_days++;
  return 365 * year + leap_days + in_year[month - 1] - DAYS_BEFORE_1970;
}

double date_start(Date date) {
  if (date.year < 0 || date.year > LAST_YEAR || date.month < 1 || date.month > 12) return NAN;
  int days = days_before_month(date.year, date.month) + date.day - 1;
  bool exists =
      date.day >= 1 && (date.day <= 28 || days < days_before_month(date.year, date.month + 1));
  return exists ? (double)days * DAY : NAN;
}

bool date_at(double seconds, Date *date) {
  double days = floor(seconds / DAY);
  if (!(days >= days_before_month(0, 1) && days < days_before_month(LAST_YEAR, 13))) return false;
  int year = (int)((days + DAYS_BEFORE_1970) / 365.2425) + 1;
  while (days_before_month(year, 1) > days) year--;
  int month = 12;
  while (days_before_month(year, month) > days) month--;
  *date = (Date){year, month, (int)days - days_before_month(year, month) + 1};
  return true;
}

// Zeros fill the width. This is several times as fast as sqlite3_snprintf().
static char *write_time_field(char *out, int value, int width, char after) {
  for (int i = width - 1; i >= 0; i--, value /= 10) out[i] = (char)('0' + value % 10);
  out[width] = after;
  return out + width + 1;
}

TimeText time_text(double seconds) {
  TimeText time = {""};
  double milliseconds = round(seconds * 1000);
  Date date;
  if (!date_at(milliseconds / 1000, &date)) return time;
  int in_day = (int)(milliseconds - date_start(date) * 1000), second = in_day / 1000;
  char *next = write_time_field(time.text, date.year, 4, '-');
  next = write_time_field(next, date.month, 2, '-');
  next = write_time_field(next, date.day, 2, ' ');
  next = write_time_field(next, second / HOUR, 2, ':');
  next = write_time_field(next, second % HOUR / MINUTE, 2, ':');
  next = write_time_field(next, second % MINUTE, 2, '.');
  write_time_field(next, in_day % 1000, 3, 0);
  return time;
}
