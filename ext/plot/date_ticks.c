#include "plot/date_ticks.h"

#include "sql/connection.h"

#include <stdlib.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MONTH = 2629746 }; // the Gregorian mean month

// clang-format off
static const double DATE_STEPS[] = {
    0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 15, 30,
    MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
    HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR,
    DAY, 2 * DAY, 4 * DAY, 7 * DAY, 14 * DAY, MONTH, 2 * MONTH, 3 * MONTH, 6 * MONTH};
// clang-format on

// Past the table, round numbers of years.
static double date_step_seconds(int step) {
  int past = step - COUNT_OF(DATE_STEPS);
  return past < 0 ? DATE_STEPS[step] : round_step_times(past, 12) * MONTH;
}

int date_step_at_least(double seconds) {
  int step = 0;
  while (date_step_seconds(step) < seconds) step++;
  return step;
}

// Writes "" for a time outside SQLite's years 0 to 9999.
static void format_date(Task *task, char *out, int size, const char *format, double seconds,
                        const char *modifier) {
  static const char sql[] = "SELECT coalesce(strftime(?1, ?2, 'unixepoch', ?3), '')";
  sqlite3_stmt *statement = NULL;
  *out = 0;
  if (task_ok(task) &&
      task_check(task, sqlite3_prepare_v2(task_db(task), sql, -1, &statement, NULL))) {
    task_check(task, sqlite3_bind_text(statement, 1, format, -1, SQLITE_STATIC));
    task_check(task, sqlite3_bind_double(statement, 2, seconds));
    task_check(task, sqlite3_bind_text(statement, 3, modifier, -1, SQLITE_STATIC));
    if (task_check(task, sqlite3_step(statement))) {
      sqlite3_snprintf(size, out, "%s",
                       task_require(task, (void *)sqlite3_column_text(statement, 0)));
    }
  }
  sqlite3_finalize(statement);
}

#define AS_IT_IS "+0 seconds"

// A multiple of the mean month is within days of a real month's start, so its middle is in it.
static double start_of_month(Task *task, double roughly) {
  char seconds[32];
  format_date(task, seconds, sizeof seconds, "%s", roughly + MONTH / 2.0, "start of month");
  return *seconds ? (double)strtoll(seconds, NULL, 10) : NAN;
}

void date_ticks(Task *task, Extent extent, int step, Ticks *ticks) {
  double size = date_step_seconds(step);
  const char *format = size >= 12.0 * MONTH ? "%Y"
                       : size >= MONTH      ? "%Y-%m"
                       : size >= DAY        ? "%Y-%m-%d"
                       : size >= MINUTE     ? "%H:%M"
                       : size >= 1          ? "%H:%M:%S"
                                            : "%H:%M:%f";
  // Years count from the year 0, and weeks from a Monday.
  double origin = size >= MONTH ? -1970.0 * 12 * MONTH : size >= 7 * DAY ? 4 * DAY : 0;
  int64_t first = (int64_t)floor((extent.low - origin) / size);
  ticks->count = 0;
  for (int64_t i = first; i < first + MAX_TICKS; i++) {
    double value = origin + (double)i * size;
    if (size >= MONTH) value = start_of_month(task, value);
    if (!(value >= extent.low && value <= extent.high)) continue;
    int n = ticks->count++;
    bool new_day = n == 0 || floor(value / DAY) != floor(ticks->at[n - 1].value / DAY);
    ticks->at[n].value = value;
    ticks->at[n].date[0] = 0;
    format_date(task, ticks->at[n].label.text, sizeof ticks->at->label.text, format, value,
                AS_IT_IS);
    if (size >= DAY || !new_day) continue;
    format_date(task, ticks->at[n].date, sizeof ticks->at->date, "%Y-%m-%d", value, AS_IT_IS);
  }
}

Label date_label(Task *task, double seconds) {
  Label label;
  const char *format = fmod(seconds, DAY) == 0 ? "%Y-%m-%d"
                       : fmod(seconds, 1) == 0 ? "%Y-%m-%d %H:%M:%S"
                                               : "%Y-%m-%d %H:%M:%f";
  format_date(task, label.text, sizeof label.text, format, seconds, AS_IT_IS);
  return label;
}
