#include "stats/series/phases.h"

#include "stats/series/peers.h"
#include "stats/series/running_median.h"

// An error is usual at its phase, up to this multiple of the second largest among its peers.
#define PEER_MARGIN 2

// An edge is a step of this share of the cycles' whole swing, in a cycle of at least so many rows.
#define EDGE_SHARE 0.5
enum { SHORTEST_EDGED_CYCLE = 20 };

// The fences pass the other side of an edge by this share of its height.
#define EDGE_HEADROOM 0.25

// A job that runs on most nights, or a ramp that has moved, leaves errors in the cycles around.
static void allow_for_peers(Task *task, Series errors, double period, SeriesFences fences) {
  PeerFinder finder;
  peer_finder_begin(&finder, errors, period);
  for (int64_t row = 0; row < errors.count && task_tick(task, 8 * (int64_t)PEER_BATCH);) {
    int members = find_peers_of_rows(&finder, row);
    for (int member = 0; member < members; member++, row++) {
      double second_largest = peer_of_rank(&finder, member, finder.counts[member] - 2);
      widen_fences(fences, row, fences.expected[row], PEER_MARGIN * max_real(second_largest, 0));
    }
  }
}

// How many rows early or late an edge may come: the hour by which clocks change, or in a cycle that
// no clock drives, a fiftieth of it.
static int64_t edge_reach(const Decomposition *parts) {
  double period = parts->cycles.periods[0];
  double second = parts->series.second;
  double slack =
      fmod(period, SECONDS_PER_DAY * second) == 0 ? SECONDS_PER_HOUR * second : period / 50;
  return (int64_t)clamp_real(round(slack / parts->series.step), 1, LONGEST_RUN);
}

// Rows beside an edge may be on its other side, even where no other cycle has yet shown that.
static void allow_for_edges(Task *task, const Decomposition *parts, SeriesFences fences) {
  int64_t count = parts->series.count;
  const double *seasonal = parts->seasonal;
  double swing = central_range(task, seasonal, count);
  int64_t reach = edge_reach(parts);
  for (int64_t i = reach; i < count && task_tick(task, 1); i++) {
    int64_t earlier = i - reach;
    double rise = seasonal[i] - seasonal[earlier];
    if (fabs(rise) <= EDGE_SHARE * swing) continue;
    widen_fences(fences, earlier, fences.expected[earlier] + rise, EDGE_HEADROOM * fabs(rise));
    widen_fences(fences, i, fences.expected[i] - rise, EDGE_HEADROOM * fabs(rise));
  }
}

void allow_for_phases(Task *task, const Decomposition *parts, SeriesFences fences) {
  if (parts->cycles.count == 0) return;
  double *errors = task_alloc(task, parts->series.count, sizeof *errors);
  if (!errors) return;
  for (int64_t i = 0; i < parts->series.count; i++) {
    errors[i] = fabs(parts->transformed[i] - fences.expected[i]);
  }
  for (int c = 0; c < parts->cycles.count; c++) {
    Series series = series_with_values(parts->series, errors);
    allow_for_peers(task, series, parts->cycles.periods[c], fences);
  }
  sqlite3_free(errors);
  if (parts->cycles.periods[0] >= SHORTEST_EDGED_CYCLE * parts->series.step) {
    allow_for_edges(task, parts, fences);
  }
}
