#include "sql/instant.h"

#include "sql/statement.h"

// In a pattern, 9 is any digit and 5 is one up to 5.
static bool starts_like(const char *text, const char *end, const char *pattern) {
  for (; *pattern; pattern++, text++) {
    if (text >= end) return false;
    bool digit = *pattern == '9' || *pattern == '5';
    if (digit ? *text < '0' || *text > *pattern : *text != *pattern) return false;
  }
  return true;
}

static int two_digits(const char *text) { return 10 * (text[0] - '0') + (text[1] - '0'); }

typedef struct KnownDay {
  char midnight[24]; // as SQLite reads it: the date, and maybe 00:00 and a zone
  double seconds;
} KnownDay;

// NaN unless SQLite takes the text for a date, on a day that the month has.
static double seconds_at_midnight(Task *task, InstantReader *reader, const KnownDay *day) {
  enum { KNOWN_DAYS = 16384 }; // 44 years
  if (!reader->days) {
    reader->to_seconds =
        statement_prepare(task, "SELECT round((julianday(?1) - 2440587.5) * 86400) "
                                "WHERE date(substr(?1, 1, 10), '+0 days') = substr(?1, 1, 10)");
    if (!(reader->days = task_alloc_zeroed(task, KNOWN_DAYS, sizeof *day))) return NAN;
  }
  const char *date = day->midnight;
  unsigned place =
      (unsigned)(two_digits(date + 2) * 372 + two_digits(date + 5) * 31 + two_digits(date + 8));
  KnownDay *known = &reader->days[place % KNOWN_DAYS];
  if (memcmp(known->midnight, date, sizeof day->midnight) == 0) return known->seconds;
  *known = *day;
  statement_bind(task, reader->to_seconds, 1, text_cell(known->midnight));
  if (statement_step(task, reader->to_seconds)) {
    Cell seconds = statement_cell(task, reader->to_seconds, 0);
    if (seconds.type == SQLITE_FLOAT) known->seconds = seconds.real;
  }
  sqlite3_reset(reader->to_seconds);
  return known->seconds;
}

// Moves past HH:MM[:SS[.fraction]] and gives its seconds, with the fraction in `low`.
static Wide read_time_of_day(const char **cursor, const char *end) {
  const char *text = *cursor;
  if (!starts_like(text, end, "99:59") || two_digits(text) > 24) return (Wide){NAN, 0};
  Wide time = {3600 * two_digits(text) + 60 * two_digits(text + 3), 0};
  text += 5;
  if (starts_like(text, end, ":59")) {
    time.high += two_digits(text + 1);
    text += 3;
    if (starts_like(text, end, ".9") || starts_like(text, end, ",9")) {
      double unit = 1;
      for (text++; starts_like(text, end, "9"); text++) {
        if (unit < 1e15) {
          time.low = time.low * 10 + (*text - '0');
          unit *= 10;
        }
      }
      time.low /= unit;
    }
  }
  *cursor = text;
  return time;
}

// SQLite reads the calendar and the zone, once for each day. The time of day is added here, which
// spares a statement a row, and keeps the digits past the millisecond where SQLite stops.
static Wide read_date(Task *task, InstantReader *reader, const char *text, const char *end) {
  enum { MONTH_END = 7, DAY_END = 10, TIME_END = 16 }; // in 2024-01-31T13:45
  KnownDay day = {"0000-00-01", NAN};
  Wide time = {0, 0};
  trim_blanks(&text, &end);
  if (!starts_like(text, end, end - text == MONTH_END ? "9999-99" : "9999-99-99")) {
    return (Wide){NAN, 0};
  }
  memcpy(day.midnight, text, (size_t)min_int(end - text, DAY_END));
  if (end - text > DAY_END) {
    const char *zone = text + DAY_END + 1;
    time = read_time_of_day(&zone, end);
    zone += zone < end && *zone == ' ';
    size_t length = (size_t)(end - zone);
    if (length > 6 || (length && memchr(zone, 0, length))) return (Wide){NAN, 0};
    memcpy(day.midnight + DAY_END, (char[]){text[DAY_END], '0', '0', ':', '0', '0'},
           TIME_END - DAY_END);
    memcpy(day.midnight + TIME_END, zone, length);
    // SQLite knows a zone only as +HH:MM; ISO 8601 also has +HHMM and +HH.
    if (length == 3 || length == 5) {
      sqlite3_snprintf(4, day.midnight + TIME_END + 3, ":%.2s", length == 5 ? zone + 3 : "00");
    }
  }
  return exact_sum(seconds_at_midnight(task, reader, &day) + time.high, time.low);
}

Wide read_instant(Task *task, InstantReader *reader, Cell cell, const char *place) {
  if (cell.type == SQLITE_FLOAT && reader->saw_number) return (Wide){cell.real, 0};
  Wide instant = {NAN, 0};
  if (cell.type == SQLITE_TEXT && !reader->saw_number) {
    instant = read_date(task, reader, cell.bytes, cell.bytes + cell.length);
    reader->saw_date |= !isnan(instant.high);
    if (!isnan(instant.high)) return instant;
  }
  ParsedNumber parsed = cell_number(cell, MARK_ANY);
  if (parsed.status == NUMBER_AMBIGUOUS) fail_unreadable(task, cell, parsed.status, place);
  if (parsed.status == NUMBER_UNREADABLE || (parsed.status == NUMBER_OK && reader->saw_date)) {
    task_fail(task,
              "%s%s cannot be placed; the cells must be all numbers, or all real ISO 8601 dates "
              "like 2024-01-31 or 2024-01-31 13:45:00",
              cell_text(cell).text, place);
  }
  if ((reader->marks |= parsed.mark) == MARK_BOTH) fail_mixed_marks(task, cell, place);
  reader->saw_number |= parsed.status == NUMBER_OK;
  if (!parsed.is_integer) return (Wide){parsed.number, 0};
  int64_t last_bits = parsed.integer % 2048;
  return exact_sum((double)(parsed.integer - last_bits), (double)last_bits);
}

void instant_reader_end(InstantReader *reader) {
  sqlite3_finalize(reader->to_seconds);
  sqlite3_free(reader->days);
}
