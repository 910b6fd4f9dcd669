#include "stats/series/switching.h"

// A switch is a change between two good rows, of this multiple of the upper quartile of changes.
#define SWITCH_MULTIPLE 10

// Switches are frequent where this many in a row come within so many rows.
enum { FEWEST_SWITCHES = 4, SWITCHING_ROWS = 256 };

// The fences pass the levels by this share of the distance between them.
#define SWITCH_HEADROOM 0.1

double least_switch(Task *task, const Readings *readings) {
  Series series = readings->series;
  double *changes = task_alloc(task, series.count, sizeof *changes);
  if (!changes) return INFINITY;
  for (int64_t i = 1; i < series.count; i++)
    changes[i - 1] = series.values[i] - series.values[i - 1];
  double usual = sampled_size_quantile(task, changes, series.count - 1, 0.75);
  sqlite3_free(changes);
  return SWITCH_MULTIPLE * max_real(usual, readings->resolution / 4);
}

// Whether a change is between good rows, and is not a cycle's doing.
static bool is_unforeseen(const Decomposition *parts, int64_t row) {
  double change = parts->transformed[row] - parts->transformed[row - 1];
  return fabs(parts->adjusted[row] - parts->adjusted[row - 1]) > 0.75 * fabs(change);
}

// Covers the rows from well before the first of some switches to well after the last.
static void cover_switches(Series series, const int64_t *rows, int64_t *covered,
                           SeriesFences fences) {
  Extent levels = NO_EXTENT;
  for (int s = 0; s < FEWEST_SWITCHES; s++) {
    levels = extent_with(levels, series.values[rows[s] - 1]);
    levels = extent_with(levels, series.values[rows[s]]);
  }
  double margin = (levels.high - levels.low) * (0.5 + SWITCH_HEADROOM);
  int64_t begin = max_int(*covered, rows[0] - SWITCHING_ROWS / 2);
  *covered = min_int(series.count, rows[FEWEST_SWITCHES - 1] + SWITCHING_ROWS / 2);
  for (int64_t i = begin; i < *covered; i++) {
    widen_fences(fences, i, (levels.low + levels.high) / 2, margin);
  }
}

void allow_for_switching(Task *task, const Readings *readings, const Decomposition *parts,
                         double least, SeriesFences fences) {
  Series series = readings->series;
  int64_t latest[FEWEST_SWITCHES] = {0}; // the rows of the last switches, or 0
  int64_t covered = 0;
  for (int64_t i = 1; i < series.count && task_tick(task, 1); i++) {
    if (fabs(series.values[i] - series.values[i - 1]) <= least || !is_unforeseen(parts, i))
      continue;
    memmove(latest, latest + 1, sizeof latest - sizeof *latest);
    latest[FEWEST_SWITCHES - 1] = i;
    if (latest[0] > 0 && i - latest[0] <= SWITCHING_ROWS) {
      cover_switches(series, latest, &covered, fences);
    }
  }
}
