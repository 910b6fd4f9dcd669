// The grammar: an optional weekday, a date of two or three fields, an optional time of day, and an
// optional zone.
#include "text/times.h"

#include "text/characters.h"
#include "text/number.h"

// Only within these years is something that could be a number taken for a date.
enum { FIRST_LIKELY_YEAR = 1900, LAST_LIKELY_YEAR = 2100 };

typedef struct {
  const char *next, *end;
} TimeScanner;

static inline bool take(TimeScanner *text, char c) {
  if (text->next == text->end || *text->next != c) return false;
  text->next++;
  return true;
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

// Two digits are a year from 1969 to 2068, as in POSIX. -1 for what is no year.
static int year_of(DateField field) {
  if (field.width == 2) return field.value + (field.value < 69 ? 2000 : 1900);
  return field.width == 4 ? field.value : -1;
}

static ParsedTime sure_time(double seconds) { return (ParsedTime){seconds, seconds, 0, false}; }

static ParsedTime sure_date(int year, DateField month, DateField day) {
  bool is_sound = (month.is_name || is_day_or_month(month)) && is_day_or_month(day);
  return sure_time(is_sound ? date_start((Date){year, month.value, day.value}) : NAN);
}

static Date date_of_eight_digits(int digits) {
  return (Date){digits / 10000, digits / 100 % 100, digits % 100};
}

static bool is_likely_year(double year) {
  return year >= FIRST_LIKELY_YEAR && year < LAST_LIKELY_YEAR + 1;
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
    return is_month ? sure_date(first.value, second, day) : sure_time(NAN);
  }
  if (second.width != 4) return sure_time(NAN);
  ParsedTime time = sure_date(second.value, first, day);
  if (first.is_name) return time;
  time.is_number = separator == '.';
  bool is_month =
      separator != ' ' && is_likely_year(second.value) && (!time.is_number || first.width == 2);
  return is_month ? time : sure_time(NAN);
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
  DateField second = take_date_field(text);
  if (text->next == text->end) return month_of_year(first, separator, second);
  char second_separator = take_date_separator(text);
  DateField third = take_date_field(text);

  bool has_name = first.is_name || second.is_name;
  if (!has_name && (separator != second_separator || separator == ' ')) return sure_time(NAN);
  if (first.width == 4) return sure_date(first.value, second, third);
  ParsedTime day_first = sure_date(year_of(third), second, first);
  ParsedTime month_first = sure_date(year_of(third), first, second);
  if (has_name) return first.is_name ? month_first : day_first;
  return (ParsedTime){day_first.day_first, month_first.month_first, 0, false};
}

static double take_fraction(TimeScanner *text) {
  bool has_fraction = text->end - text->next >= 2 && is_digit(text->next[1]);
  if (!has_fraction || !(take(text, '.') || take(text, ','))) return 0;
  double digits = 0, unit = 1;
  for (; text->next < text->end && is_digit(*text->next); text->next++) {
    if (unit >= 1e15) continue;
    digits = digits * 10 + (*text->next - '0');
    unit *= 10;
  }
  return digits / unit;
}

// 13:45, 13:45:00.25, 134500 or 1:45 PM, in whole seconds; NaN if it is none of these.
static double take_time_of_day(TimeScanner *text, double *fraction) {
  static const char *const morning[] = {"AM", NULL}, *const afternoon[] = {"PM", NULL};
  DateField hour = take_digits(text, 2);
  bool has_colons = take(text, ':');
  DateField minute = take_digits(text, 2), second = {0};
  bool has_seconds = has_colons ? take(text, ':') : text->next < text->end && is_digit(*text->next);
  if (has_seconds) {
    second = take_digits(text, 2);
    *fraction = take_fraction(text);
  }
  if (hour.width == 0 || minute.width != 2 || (has_seconds && second.width != 2)) return NAN;
  if (hour.value > 24 || minute.value > 59 || second.value > 59) return NAN;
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

// Z, UTC, +01, +0100 or +01:00, in seconds ahead of UTC; NaN if it is malformed.
static double take_zone(TimeScanner *text) {
  static const char *const utc[] = {"Z", "UTC", "GMT", NULL};
  take_spaces(text);
  take_one_of(text, utc);
  int sign = take(text, '+') ? 1 : take(text, '-') ? -1 : 0;
  if (sign == 0) return 0;
  DateField hours = take_digits(text, 2);
  bool has_colon = take(text, ':');
  DateField minutes = take_digits(text, 2);
  bool is_sound = hours.width == 2 && hours.value <= 14 && minutes.value <= 59 &&
                  (minutes.width == 2 || (minutes.width == 0 && !has_colon));
  if (!is_sound) return NAN;
  take_spaces(text);
  take_one_of(text, utc); // as Go writes it: +0000 UTC
  return sign * (hours.value * HOUR + minutes.value * MINUTE);
}

ParsedTime parse_time(const char *text, int64_t length) {
  TimeScanner scanner = {text, text + length};
  trim_blanks(&scanner.next, &scanner.end);
  skip_weekday(&scanner);
  ParsedTime time = take_date(&scanner);
  if (!is_a_time(time) || scanner.next == scanner.end) return time;

  take(&scanner, ',');
  if (!take(&scanner, 'T') && !take_spaces(&scanner)) return sure_time(NAN);
  bool has_clock = scanner.next == scanner.end || !is_letter(*scanner.next);
  double seconds = has_clock ? take_time_of_day(&scanner, &time.fraction) : 0;
  if (scanner.next < scanner.end) seconds -= take_zone(&scanner);
  if (scanner.next < scanner.end) return sure_time(NAN);
  time.day_first += seconds;
  time.month_first += seconds;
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
