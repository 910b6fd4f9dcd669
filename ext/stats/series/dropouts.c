#include "stats/series/dropouts.h"

#include "stats/series/noise.h"
#include "stats/series/running_median.h"

// A run lacks the cycles if its changes are less than this share of those with the cycles taken
// off.
#define CYCLELESS_SHARE 0.75

// The rows from `begin` up to `end`.
typedef struct {
  int64_t begin, end;
} RowRun;

// A long run that is wholly outside its fences is repaired from the readings around it.
static bool is_long_and_partly_outside(Series series, RowRun run, SeriesFences fences) {
  int64_t count = run.end - run.begin;
  if (count <= LONGEST_RUN) return false;
  int64_t outside = 0;
  for (int64_t i = run.begin; i < run.end; i++) {
    outside += is_outside_fences(fences, i, series.values[i]);
  }
  return outside > 0 && outside < count;
}

static bool lacks_cycles(const Decomposition *parts, RowRun run) {
  double with_cycles = 0, without_cycles = 0;
  for (int64_t i = run.begin + 1; i < run.end; i++) {
    double change = parts->transformed[i] - parts->transformed[i - 1];
    with_cycles += fabs(change);
    without_cycles += fabs(change - (parts->seasonal[i] - parts->seasonal[i - 1]));
  }
  return with_cycles <= CYCLELESS_SHARE * without_cycles;
}

// Takes in `k` standard deviations of the run's own noise, about its own running median.
static void cover_run(Task *task, Series series, RowRun run, double k, SeriesFences fences) {
  Series own = series_slice(series, run.begin, run.end);
  double *levels = task_alloc(task, 2 * own.count, sizeof *levels);
  if (!levels) return;
  double *errors = levels + own.count;
  running_median(task, own, levels);
  if (task_ok(task)) {
    for (int64_t i = 0; i < own.count; i++) errors[i] = own.values[i] - levels[i];
    double margin = k * robust_deviation(task, errors, own.count, UPPER_QUARTILE);
    for (int64_t i = 0; i < own.count; i++) widen_fences(fences, run.begin + i, levels[i], margin);
  }
  sqlite3_free(levels);
}

static void cover_steady_runs(Task *task, Series series, const Decomposition *parts,
                              double largest_change, double k, SeriesFences fences) {
  RowRun run = {0, 0};
  while (run.end < series.count && task_tick(task, run.end - run.begin)) {
    run = (RowRun){run.end, series_next_jump(series, run.end, largest_change)};
    if (run.end - run.begin == series.count) return;
    if (is_long_and_partly_outside(series, run, fences) && lacks_cycles(parts, run)) {
      cover_run(task, series, run, k, fences);
    }
  }
}

// A sensor may come back for a moment. That reading is far from the stuck value on both sides of
// it, but near the readings from before and after the dropout.
static void cover_if_revival(Series series, int64_t row, SeriesFences fences) {
  const double *values = series.values;
  double stuck = values[row - 1];
  if (values[row + 1] != stuck || values[row] == stuck) return;
  int64_t before = row - 1, after = row + 1;
  while (before > 0 && values[before] == stuck) before--;
  while (after < series.count - 1 && values[after] == stuck) after++;
  // A spike in a constant series has only other spikes to be near.
  if (is_outside_fences(fences, before, values[before]) ||
      is_outside_fences(fences, after, values[after]))
    return;
  double reach = fabs(values[row] - stuck) / 2;
  if (fabs(values[row] - values[before]) < reach && fabs(values[row] - values[after]) < reach) {
    widen_fences(fences, row, (values[before] + values[after]) / 2, reach);
  }
}

void allow_for_dropouts(Task *task, const Readings *readings, const Decomposition *parts,
                        double least_jump, double k, SeriesFences fences) {
  // A dropout is a run of one value, or a noisy run between two jumps.
  cover_steady_runs(task, readings->series, parts, 0, k, fences);
  cover_steady_runs(task, readings->series, parts, least_jump, k, fences);
  Series series = readings->series;
  for (int64_t row = 1; row < series.count - 1 && task_tick(task, 1); row++) {
    if (is_outside_fences(fences, row, series.values[row])) cover_if_revival(series, row, fences);
  }
}
