#include "stats/series/counter.h"

// A counter rises at least this often, and so many times for each fall to 0 and each other fall.
enum { FEWEST_RISES = 20, RISES_PER_RESTART = 4, RISES_PER_FALL = 30 };

// The fences pass the readings on either side by this many steps of the sensor, times k.
#define COUNTER_SLACK 0.01

// A fall has lasted if this many readings stay below the one before it.
enum { LASTING_ROWS = 2 };

bool is_counter(Task *task, Series series) {
  int64_t rises = 0, restarts = 0, falls = 0;
  double last = NAN;
  for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
    double value = series.values[i];
    rises += value > last;
    restarts += value < last && value == 0;
    falls += value < last && value != 0;
    if (!isnan(value)) last = value;
  }
  return rises >= FEWEST_RISES && rises >= RISES_PER_RESTART * restarts + RISES_PER_FALL * falls;
}

// The good rows are those inside the model's fences. Of two rows that are out of order, the later
// is wrong if the next makes up for it, and otherwise the earlier if it alone is too high.
static void keep_rows_in_order(Task *task, Series series, SeriesFences fences, double *kept) {
  for (int64_t i = 0; i < series.count; i++) {
    kept[i] = is_outside_fences(fences, i, series.values[i]) ? NAN : series.values[i];
  }
  Series good = series_with_values(series, kept);
  int64_t earlier = -1, last = -1;
  for (int64_t row = series_neighbor(good, -1, 1), next = 0; row >= 0 && task_tick(task, 1);
       row = next) {
    next = series_neighbor(good, row, 1);
    bool falls = last >= 0 && kept[row] < kept[last];
    if (falls && next >= 0 && kept[next] >= kept[last]) {
      kept[row] = NAN;
      continue;
    }
    if (falls && earlier >= 0 && kept[row] >= kept[earlier]) {
      kept[last] = NAN;
    } else {
      earlier = last;
    }
    last = row;
  }
}

void fence_counter(Task *task, const Readings *readings, double k, SeriesFences fences) {
  Series series = readings->series;
  ArenaMark mark = arena_mark(task);
  double *kept = arena_alloc(task, series.count, sizeof *kept);
  if (!kept) return;
  keep_rows_in_order(task, series, fences, kept);
  double slack = COUNTER_SLACK * k * readings->resolution, before = NAN;
  bool was_reset = false;
  for (int64_t i = 0, next = 0; i < series.count && task_tick(task, 1); i++) {
    if (next == i) next = series_neighbor(series_with_values(series, kept), i, 1);
    if (next < 0) {
      // A counter that has been reset may have been again, in its newest readings.
      if (was_reset) fences.low[i] = min_real(fences.low[i], -slack);
      continue;
    }
    Extent between = {before, kept[next]};
    if (!isnan(kept[i])) before = kept[i];
    was_reset |= between.low > between.high;
    if (!(between.low <= between.high)) continue;
    fences.expected[i] = extent_clamp(between, fences.expected[i]);
    fences.low[i] = between.low - slack;
    fences.high[i] = between.high + slack;
  }
  arena_release(task, mark);
}

void find_resets(Task *task, Series series, EventList *events) {
  const double *values = series.values;
  for (int64_t i = 2; i < series.count && task_tick(task, 1); i++) {
    double before = min_real(values[i - 2], values[i - 1]);
    if (values[i] >= before) continue;
    int64_t end = min_int(series.count, i + LASTING_ROWS), row = i + 1;
    while (row < end && values[row] < values[i - 1]) row++;
    if (row < i + LASTING_ROWS) continue;
    add_event(task, events, (Event){EVENT_RESET, i, i, .size = values[i] - values[i - 1]});
  }
}
