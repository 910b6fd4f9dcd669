#include "plot/axis.h"

#include "text/calendar.h"

// clang-format off
static const double DATE_STEPS[] = {
    0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 15, 30,
    MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
    HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR,
    DAY, 2 * DAY, 4 * DAY, 7 * DAY, 14 * DAY, MEAN_MONTH, 2 * MEAN_MONTH, 3 * MEAN_MONTH, 6 * MEAN_MONTH};
// clang-format on

// Past the table, round numbers of years.
static double date_step_seconds(int step) {
  int past = step - COUNT_OF(DATE_STEPS);
  return past < 0 ? DATE_STEPS[step] : round_step_times(past, 12) * MEAN_MONTH;
}

int date_step_at_least(double seconds) {
  int step = 0;
  while (date_step_seconds(step) < seconds) step++;
  return step;
}

// Where the parts of a TimeText end.
enum {
  YEAR_END = 4,
  MONTH_END = 7,
  DATE_END = 10,
  MINUTE_END = 16,
  SECOND_END = 19,
  TIME_END = 23
};

static void write_time_part(char *out, double seconds, int start, int end) {
  sqlite3_snprintf(end - start + 1, out, "%s", time_text(seconds).text + start);
}

// A multiple of the mean month is within days of a real month's start, so its middle is in it.
static double start_of_month(double roughly) {
  Date date;
  if (!date_at(roughly + MEAN_MONTH / 2.0, &date)) return NAN;
  date.day = 1;
  return date_start(date);
}

// A tick's label ends with the smallest part of a time that changes from one tick to the next.
static int label_end_for_step(double size) {
  if (size >= 12.0 * MEAN_MONTH) return YEAR_END;
  if (size >= MEAN_MONTH) return MONTH_END;
  if (size >= DAY) return DATE_END;
  if (size >= MINUTE) return MINUTE_END;
  return size >= 1 ? SECOND_END : TIME_END;
}

void date_ticks(Extent extent, int step, Ticks *ticks) {
  double size = date_step_seconds(step);
  int label_start = size >= DAY ? 0 : DATE_END + 1;
  // Years count from the year 0, and weeks from a Monday.
  double origin = size >= MEAN_MONTH ? -1970.0 * 12 * MEAN_MONTH : size >= 7 * DAY ? 4 * DAY : 0;
  int64_t first = (int64_t)floor((extent.low - origin) / size);
  ticks->count = 0;
  for (int64_t i = first; i < first + MAX_TICKS; i++) {
    double value = origin + (double)i * size;
    if (size >= MEAN_MONTH) value = start_of_month(value);
    if (!(value >= extent.low && value <= extent.high)) continue;
    int n = ticks->count++;
    bool new_day = n == 0 || floor(value / DAY) != floor(ticks->at[n - 1].value / DAY);
    ticks->at[n].value = value;
    write_time_part(ticks->at[n].label.text, value, label_start, label_end_for_step(size));
    write_time_part(ticks->at[n].date, value, 0, size < DAY && new_day ? DATE_END : 0);
  }
}

Label date_label(double seconds) {
  Label label;
  int end = fmod(seconds, DAY) == 0 ? DATE_END : fmod(seconds, 1) == 0 ? SECOND_END : TIME_END;
  write_time_part(label.text, seconds, 0, end);
  return label;
}
