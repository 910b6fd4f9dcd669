// The grammar: an optional weekday, a date of two or three fields, an optional time of day, and an
// optional zone. C's asctime() puts the year after them all.
#include "text/times.h"

#include "text/characters.h"
#include "text/number.h"

typedef struct {
  const char *next, *end;
  bool is_since_0_3;
} TimeScanner;

static inline bool take(TimeScanner *text, char c) {
  if (text->next == text->end || *text->next != c) return false;
  text->next++;
  return true;
}

static bool take_letter(TimeScanner *text, char capital) {
  return take(text, capital) || take(text, (char)(capital + 'a' - 'A'));
}

static bool take_spaces(TimeScanner *text) {
  const char *start = text->next;
  text->next = skip_spaces(start, text->end);
  return text->next > start;
}

// A run of digits, or a month's name.
typedef struct {
  int value;
  int width; // in digits
  bool is_name;
} DateField;

static inline DateField take_digits(TimeScanner *text, int most) {
  DateField field = {0};
  for (; field.width < most && text->next < text->end && is_digit(*text->next); field.width++) {
    field.value = field.value * 10 + (*text->next++ - '0');
  }
  return field;
}

static const char *end_of_letters(const TimeScanner *text) {
  const char *end = text->next;
  while (end < text->end && is_letter(*end)) end++;
  return end;
}

static bool take_one_of(TimeScanner *text, const char *const *words) {
  const char *end = end_of_letters(text);
  if (!is_among_words(text->next, end, words)) return false;
  text->next = end;
  return true;
}

// Takes a name, or its first three letters or more, and gives its place from 1; otherwise 0.
static int take_name(TimeScanner *text, const char *const *names) {
  int length = (int)(end_of_letters(text) - text->next);
  for (int i = 0; length >= 3 && names[i]; i++) {
    if (sqlite3_strnicmp(text->next, names[i], length) != 0 || (int)strlen(names[i]) < length)
      continue;
    text->next += length;
    take(text, '.');
    return i + 1;
  }
  return 0;
}

static void skip_weekday(TimeScanner *text) {
  static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                         "Friday", "Saturday", "Sunday",    NULL};
  if (!take_name(text, weekdays)) return;
  take(text, ',');
  take_spaces(text);
}

static inline DateField take_date_field(TimeScanner *text) {
  static const char *const months[] = {"January",  "February", "March",  "April",     "May",
                                       "June",     "July",     "August", "September", "October",
                                       "November", "December", NULL};
  static const char *const ordinals[] = {"st", "nd", "rd", "th", NULL};
  DateField field = take_digits(text, 8);
  if (field.width > 0) {
    if (field.width <= 2 && text->next < text->end && *text->next >= 'a')
      take_one_of(text, ordinals);
    return field;
  }
  int month = take_name(text, months);
  return (DateField){month, .is_name = month > 0};
}

// Gives '-', '/' or '.' for that sign alone, and ' ' for spaces with or without a sign.
static inline char take_date_separator(TimeScanner *text) {
  if (take(text, '-')) return '-';
  if (take(text, '/')) return '/';
  char sign = take(text, '.') ? '.' : take(text, ',') ? ' ' : 0;
  return take_spaces(text) ? ' ' : sign;
}

static bool is_day_or_month(DateField field) { return field.width == 1 || field.width == 2; }

// -1 for what is no year.
static int year_of(DateField field) {
  if (field.width == 2) return full_year(field.value, POSIX_FIRST_YEAR);
  return field.width == 4 ? field.value : -1;
}

static ParsedTime sure_time(double seconds) {
  return (ParsedTime){.day_first = seconds, .month_first = seconds, .year_first = seconds};
}

static ParsedTime period_from(double seconds) {
  ParsedTime time = sure_time(seconds);
  time.is_period = true;
  return time;
}

static double start_of(int year, DateField month, DateField day) {
  bool is_sound = (month.is_name || is_day_or_month(month)) && is_day_or_month(day);
  return is_sound ? date_start((Date){year, month.value, day.value}) : NAN;
}

static Date date_of_eight_digits(int digits) {
  return (Date){digits / 10000, digits / 100 % 100, digits % 100};
}

double time_of_eight_digits(double number) {
  if (!is_likely_year(number / 10000) || number != floor(number)) return NAN;
  return date_start(date_of_eight_digits((int)number));
}

// 2024-01, 1/2024, 01.2024 or Jan 2024: the start of that month.
static ParsedTime month_of_year(DateField first, char separator, DateField second) {
  DateField day = {.value = 1, .width = 1};
  if (first.width == 4) {
    bool is_month = second.is_name || (second.width == 2 && (separator == '-' || separator == '/'));
    return period_from(is_month ? start_of(first.value, second, day) : NAN);
  }
  if (second.width != 4) return sure_time(NAN);
  ParsedTime time = period_from(start_of(second.value, first, day));
  if (first.is_name) return time;
  time.is_number = separator == '.';
  bool is_month =
      separator != ' ' && is_likely_year(second.value) && (!time.is_number || first.width == 2);
  return is_month ? time : sure_time(NAN);
}

// What follows the W of 2024-W03 or 2024-W03-4. In ISO 8601 a week starts on Monday, and belongs to
// the year of its Thursday.
static ParsedTime take_week(TimeScanner *text, int year) {
  DateField week = take_digits(text, 2);
  bool has_dash = take(text, '-');
  DateField day = take_digits(text, 1);
  double new_year = date_start((Date){year, 1, 1});
  double days_to_thursday = fmod(7 - fmod(new_year / DAY, 7), 7); // 1970 began on one
  double thursday = new_year + (days_to_thursday + 7 * (week.value - 1)) * DAY;
  if (week.width != 2 || week.value == 0 || thursday > date_start((Date){year, 12, 31}))
    return sure_time(NAN);
  if (day.width == 0 && !has_dash) return period_from(thursday - 3 * DAY);
  return sure_time(day.value >= 1 && day.value <= 7 ? thursday + (day.value - 4) * DAY : NAN);
}

// What follows the year of 2020-Q1, 2015M01 or 2023-W01.
static ParsedTime take_part_of_year(TimeScanner *text, int year) {
  text->is_since_0_3 = true;
  if (!is_likely_year(year)) return sure_time(NAN);
  if (take_letter(text, 'W')) return take_week(text, year);
  int month = 0;
  if (take_letter(text, 'Q')) {
    month = 3 * take_digits(text, 1).value - 2;
  } else if (take_letter(text, 'M')) {
    month = take_digits(text, 2).value;
  }
  return period_from(text->next == text->end ? date_start((Date){year, month, 1}) : NAN);
}

static bool is_at_letter_and_digit(const TimeScanner *text) {
  return text->end - text->next >= 2 && is_letter(text->next[0]) && is_digit(text->next[1]);
}

// Takes the year off the end of "Jan 31 09:00:00 2024".
static DateField take_last_year(TimeScanner *text) {
  if (text->end - text->next < 5 || text->end[-5] != ' ') return (DateField){0};
  TimeScanner year = {.next = text->end - 4, .end = text->end};
  text->end -= 5;
  text->is_since_0_3 = true;
  DateField field = take_digits(&year, 4);
  return field.width == 4 ? field : (DateField){0};
}

// Three fields, of which the first is no year of four digits.
static ParsedTime date_in_any_order(DateField first, DateField second, DateField third) {
  ParsedTime time = {.has_month_name = first.is_name || second.is_name};
  DateField day = first.is_name ? second : first, month = first.is_name ? first : second;
  time.day_first = start_of(year_of(third), month, day);
  time.month_first = time.has_month_name ? time.day_first : start_of(year_of(third), day, month);
  bool may_start_with_year = first.width == 2 && third.width <= 2;
  if (may_start_with_year && (third.width == 2 || !time.has_month_name)) {
    time.year_first = start_of(year_of(first), second, third);
  } else {
    bool is_sure = time.day_first == time.month_first && third.width == 4;
    time.year_first = is_sure ? time.day_first : NAN;
  }
  time.has_short_year = third.width <= 2;
  time.fields[0] = (uint8_t)day.value;
  time.fields[1] = (uint8_t)month.value;
  time.fields[2] = (uint8_t)third.value;
  return time;
}

static ParsedTime take_date(TimeScanner *text) {
  DateField first = take_date_field(text);
  if (first.width == 8) { // ISO 8601's basic form
    if (text->next < text->end) return sure_time(date_start(date_of_eight_digits(first.value)));
    ParsedTime time = sure_time(time_of_eight_digits(first.value));
    time.is_number = true;
    return time;
  }
  if (first.value == 0 && first.width == 0) return sure_time(NAN);
  char separator = take_date_separator(text);
  if (first.width == 4 && is_at_letter_and_digit(text)) return take_part_of_year(text, first.value);
  DateField second = take_date_field(text);
  if (text->next == text->end) return month_of_year(first, separator, second);
  TimeScanner after_second = *text;
  char second_separator = take_date_separator(text);
  DateField third = take_date_field(text);
  if (first.is_name && take(text, ':')) { // that was the hour
    *text = after_second;
    third = take_last_year(text);
  }

  bool has_name = first.is_name || second.is_name;
  if (!has_name && (separator != second_separator || separator == ' ')) return sure_time(NAN);
  ParsedTime time = first.width == 4 ? sure_time(start_of(first.value, second, third))
                                     : date_in_any_order(first, second, third);
  time.has_month_name = has_name;
  time.starts_with_long_year = first.width == 4;
  time.separator = separator;
  return time;
}

static void take_fraction(TimeScanner *text, ParsedTime *time) {
  bool has_fraction = text->end - text->next >= 2 && is_digit(text->next[1]);
  if (!has_fraction || !(take(text, '.') || take(text, ','))) return;
  double digits = 0, unit = 1;
  for (; text->next < text->end && is_digit(*text->next); text->next++) {
    if (time->fraction_digits == DBL_DIG) continue;
    digits = digits * 10 + (*text->next - '0');
    unit *= 10;
    time->fraction_digits++;
  }
  time->fraction = digits / unit;
}

// 13:45, 13:45:00.25, 134500, 1:45 PM or, after a T, 13, in whole seconds; NaN if it is none of
// these. A leap second is the first of the next minute, as in Unix time.
static double take_time_of_day(TimeScanner *text, bool follows_t, ParsedTime *time) {
  static const char *const morning[] = {"AM", NULL}, *const afternoon[] = {"PM", NULL};
  DateField hour = take_digits(text, 2);
  bool has_colons = take(text, ':');
  DateField minute = take_digits(text, 2), second = {0};
  bool has_seconds = has_colons ? take(text, ':') : text->next < text->end && is_digit(*text->next);
  if (has_seconds) {
    second = take_digits(text, 2);
    take_fraction(text, time);
  }
  bool is_bare_hour = follows_t && hour.width == 2 && !has_colons && minute.width == 0;
  bool is_leap_second = minute.value == 59 && second.value == 60;
  if (is_bare_hour || is_leap_second) text->is_since_0_3 = true;
  if (hour.width == 0 || (minute.width != 2 && !is_bare_hour)) return NAN;
  if (has_seconds && second.width != 2) return NAN;
  if (hour.value > 24 || minute.value > 59 || (second.value > 59 && !is_leap_second)) return NAN;
  if (text->next < text->end) {
    take_spaces(text);
    bool is_afternoon = take_one_of(text, afternoon);
    if (is_afternoon || take_one_of(text, morning)) {
      if (hour.value > 12) return NAN;
      hour.value = hour.value % 12 + (is_afternoon ? 12 : 0);
    }
  }
  return hour.value * HOUR + minute.value * MINUTE + second.value;
}

// One of the names in RFC 2822, in seconds ahead of UTC; otherwise 0.
static int take_zone_name(TimeScanner *text) {
  static const struct {
    char name[4];
    int hours;
  } zones[] = {{"UT", 0},   {"EDT", -4}, {"EST", -5}, {"CDT", -5}, {"CST", -6},
               {"MDT", -6}, {"MST", -7}, {"PDT", -7}, {"PST", -8}};
  const char *end = end_of_letters(text);
  for (int i = 0; end == text->end && i < COUNT_OF(zones); i++) {
    if (!is_word(text->next, end, zones[i].name)) continue;
    text->next = end;
    text->is_since_0_3 = true;
    return zones[i].hours * HOUR;
  }
  return 0;
}

// As in "+0100 (CET)", where the offset has said it all.
static void skip_comment(TimeScanner *text) {
  if (text->next == text->end || *text->next != '(' || text->end[-1] != ')') return;
  text->next = text->end;
  text->is_since_0_3 = true;
}

// Z, UTC, EST, +01, +0100 or +01:00, in seconds ahead of UTC; NaN if it is malformed.
static double take_zone(TimeScanner *text) {
  static const char *const utc[] = {"Z", "UTC", "GMT", NULL};
  take_spaces(text);
  bool is_utc = take_one_of(text, utc);
  int sign = take(text, '+') ? 1 : take(text, '-') ? -1 : 0;
  if (sign == 0) return is_utc ? 0 : take_zone_name(text);
  DateField hours = take_digits(text, 2);
  bool has_colon = take(text, ':');
  DateField minutes = take_digits(text, 2);
  bool is_sound = hours.width == 2 && hours.value <= 14 && minutes.value <= 59 &&
                  (minutes.width == 2 || (minutes.width == 0 && !has_colon));
  if (!is_sound) return NAN;
  take_spaces(text);
  take_one_of(text, utc); // as Go writes it: +0000 UTC
  skip_comment(text);
  return sign * (hours.value * HOUR + minutes.value * MINUTE);
}

// All that follows a date, in seconds since its start in UTC; NaN if it is malformed.
static double take_clock_and_zone(TimeScanner *text, ParsedTime *time) {
  take(text, ',');
  if (text->next < text->end && *text->next == 't') text->is_since_0_3 = true;
  bool follows_t = take_letter(text, 'T');
  if (time->is_period || (!follows_t && !take_spaces(text))) return NAN;
  time->has_clock = text->next == text->end || !is_letter(*text->next);
  double seconds = time->has_clock ? take_time_of_day(text, follows_t, time) : 0;
  time->has_zone = text->next < text->end;
  if (time->has_zone) seconds -= take_zone(text);
  if (seconds != 0) time->has_clock = true;
  return text->next == text->end ? seconds : NAN;
}

ParsedTime parse_time(const char *text, int64_t length) {
  TimeScanner scanner = {.next = text, .end = text + length};
  trim_blanks(&scanner.next, &scanner.end);
  skip_weekday(&scanner);
  ParsedTime time = take_date(&scanner);
  if (is_a_time(time) && scanner.next < scanner.end) {
    double seconds = take_clock_and_zone(&scanner, &time);
    time.day_first += seconds;
    time.month_first += seconds;
    time.year_first += seconds;
  }
  time.is_since_0_3 = scanner.is_since_0_3 || (isnan(time.day_first) && isnan(time.month_first));
  return time;
}

double parse_duration(const char *text, int64_t length) {
  static const struct {
    double seconds;
    const char *names[6];
  } units[] = {{0.001, {"ms", "millisecond", "milliseconds"}},
               {1, {"s", "sec", "secs", "second", "seconds"}},
               {MINUTE, {"min", "mins", "minute", "minutes"}},
               {HOUR, {"h", "hr", "hrs", "hour", "hours"}},
               {DAY, {"d", "day", "days"}},
               {7 * DAY, {"w", "week", "weeks"}},
               {MEAN_MONTH, {"month", "months"}},
               {12 * MEAN_MONTH, {"year", "years"}}};
  ParsedNumber count;
  parse_quantity(text, length, MARK_ANY, &count);
  const char *name = count.unit.text;
  for (int i = 0; i < COUNT_OF(units); i++) {
    if (is_among_words(name, strchr(name, 0), units[i].names))
      return count.number * units[i].seconds;
  }
  return NAN;
}
