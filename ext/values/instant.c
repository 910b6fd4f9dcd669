#include "values/instant.h"

#include "values/statement.h"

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

// NaN unless SQLite takes the text for a date, on a day that the month has.
static double seconds_of_hour(Task *task, InstantReader *reader, const char *hour) {
  if (strcmp(hour, reader->hour) == 0) return reader->hour_seconds;
  if (!reader->to_seconds) {
    reader->to_seconds =
        statement_prepare(task, "SELECT round((julianday(?1) - 2440587.5) * 86400) "
                                "WHERE date(substr(?1, 1, 10), '+0 days') = substr(?1, 1, 10)");
  }
  sqlite3_snprintf(sizeof reader->hour, reader->hour, "%s", hour);
  statement_bind(task, reader->to_seconds, 1, text_cell(reader->hour));
  reader->hour_seconds = NAN;
  if (statement_step(task, reader->to_seconds)) {
    Cell seconds = statement_cell(task, reader->to_seconds, 0);
    if (seconds.type == SQLITE_FLOAT) reader->hour_seconds = seconds.real;
  }
  sqlite3_reset(reader->to_seconds);
  return reader->hour_seconds;
}

// SQLite reads the calendar and the zone, once for each run of rows in one hour. Minutes and
// seconds are added here, which also keeps the digits past the millisecond where SQLite stops.
static Wide read_date(Task *task, InstantReader *reader, const char *text, const char *end) {
  enum { MONTH = 7, HOUR = 13 };
  char hour[sizeof reader->hour] = "";
  trim_blanks(&text, &end);
  if (!starts_like(text, end, "9999-99")) return (Wide){NAN, 0};
  const char *rest = text + min_int(end - text, HOUR);
  memcpy(hour, text, (size_t)(rest - text));
  if (end - text == MONTH) memcpy(hour + MONTH, "-01", 4);
  double seconds = 0, fraction = 0;
  if (starts_like(rest, end, ":59")) {
    seconds = 60 * two_digits(rest + 1);
    memcpy(hour + HOUR, ":00", 4);
    rest += 3;
  }
  if (hour[HOUR] && starts_like(rest, end, ":59")) {
    seconds += two_digits(rest + 1);
    rest += 3;
    if (starts_like(rest, end, ".9") || starts_like(rest, end, ",9")) {
      double unit = 1;
      for (rest++; starts_like(rest, end, "9"); rest++) {
        if (unit < 1e15) fraction = fraction * 10 + (*rest - '0'), unit *= 10;
      }
      fraction /= unit;
    }
  }
  // SQLite knows a zone only as +HH:MM; ISO 8601 also has +HHMM and +HH.
  char *zone = strchr(hour, 0);
  if (end - rest > 7 || memchr(text, 0, (size_t)(end - text))) return (Wide){NAN, 0};
  memcpy(zone, rest, (size_t)(end - rest));
  if ((*zone == '+' || *zone == '-') && (end - rest == 3 || end - rest == 5)) {
    sqlite3_snprintf(4, zone + 3, ":%.2s", end - rest == 5 ? rest + 3 : "00");
  }
  return exact_sum(seconds_of_hour(task, reader, hour) + seconds, fraction);
}

Wide read_instant(Task *task, InstantReader *reader, Cell cell, const char *place) {
  Wide instant = {NAN, 0};
  if (cell.type == SQLITE_TEXT && !reader->saw_number) {
    instant = read_date(task, reader, cell.bytes, cell.bytes + cell.length);
    if (!isnan(instant.high)) return reader->saw_date = true, instant;
  }
  Spelling spelling = cell_spelling(cell, MARK_ANY);
  if (spelling.what == SPELLS_TWO_NUMBERS) fail_unreadable(task, cell, spelling.what, place);
  if (spelling.what == SPELLS_NOTHING || (spelling.what == SPELLS_NUMBER && reader->saw_date)) {
    task_fail(task,
              "%s%s gives no order; the cells must be all numbers, or all ISO 8601 dates like "
              "2024-01-31 or 2024-01-31 13:45:00",
              cell_text(cell).text, place);
  }
  if ((reader->marks |= spelling.mark) == MARK_BOTH) fail_mixed_marks(task, cell, place);
  reader->saw_number |= spelling.what == SPELLS_NUMBER;
  if (!spelling.is_integer) return (Wide){spelling.number, 0};
  int64_t last_bits = spelling.integer % 2048;
  return exact_sum((double)(spelling.integer - last_bits), (double)last_bits);
}

void instant_reader_end(InstantReader *reader) {
  sqlite3_finalize(reader->to_seconds);
  reader->to_seconds = NULL;
}
