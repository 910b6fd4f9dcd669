#include "stats/series/peers.h"

// A reading this many steps from a time is taken to be at it, as months of unequal length must be.
#define SAME_TIME_STEPS 0.15

void peer_finder_begin(PeerFinder *finder, Series series, double period) {
  double bracket = min_real(period / 12, 3 * series.long_step);
  finder->series = series;
  finder->period = period;
  finder->widest_bracket = max_real(bracket, 1.5 * series.step);
  memset(finder->hints, 0, sizeof finder->hints);
}

// How far a peer lies from its time. The first half are before it.
static double peer_offset(const PeerFinder *finder, int peer) {
  int cycles = peer - CYCLES_EACH_SIDE;
  return (cycles < 0 ? cycles : cycles + 1) * finder->period;
}

// The value at a time, or NaN if no readings are near it.
static inline double value_at_time(const PeerFinder *finder, double time, int64_t *hint) {
  const Series *series = &finder->series;
  double slack = SAME_TIME_STEPS * series->step;
  int64_t row = *hint = series_row_near(series, time - slack, *hint);
  if (row == series->count) return NAN;
  if (series->times[row] <= time + slack) return series->values[row];
  if (row == 0 || series->times[row] - series->times[row - 1] > finder->widest_bracket) return NAN;
  return interpolate_before_row(series, row, time);
}

// Whether the rows from `row` on lie at these times plus `offset`, as evenly spaced rows do.
static bool rows_line_up(const Series *series, int64_t row, const double *times, int count,
                         double offset) {
  if (row + count > series->count) return false;
  double slack = SAME_TIME_STEPS * series->step;
  for (int i = 0; i < count; i++) {
    if (fabs(series->times[row + i] - (times[i] + offset)) > slack) return false;
  }
  return true;
}

static void gather_peer(PeerFinder *finder, int peer, const double *times, int count) {
  double offset = peer_offset(finder, peer);
  double *values = finder->sorted[peer];
  int64_t hint = finder->hints[peer];
  values[0] = value_at_time(finder, times[0] + offset, &hint);
  if (rows_line_up(&finder->series, hint, times, count, offset)) {
    memcpy(values, finder->series.values + hint, (size_t)count * sizeof *values);
    hint += count - 1;
  } else {
    for (int i = 1; i < count; i++) values[i] = value_at_time(finder, times[i] + offset, &hint);
  }
  finder->hints[peer] = hint;
}

// An insertion sort of every time's peers at once, with no branch on their values.
VECTORIZED static void sort_peers(PeerFinder *finder, int count) {
  for (int i = 0; i < count; i++) finder->counts[i] = 0;
  for (int peer = 0; peer < MAX_PEERS; peer++) {
    double *entering = finder->sorted[peer];
    for (int i = 0; i < count; i++) {
      finder->counts[i] += entering[i] < INFINITY;
      entering[i] = min_real(entering[i], INFINITY); // turns NaN into infinity
    }
    for (int rank = peer; rank > 0; rank--) {
      double *lower = finder->sorted[rank - 1], *upper = finder->sorted[rank];
      for (int i = 0; i < count; i++) {
        double least = min_real(lower[i], upper[i]);
        upper[i] = max_real(upper[i], lower[i]);
        lower[i] = least;
      }
    }
  }
}

int find_peers_of_rows(PeerFinder *finder, int64_t first) {
  int count = (int)min_int(PEER_BATCH, finder->series.count - first);
  for (int peer = 0; peer < MAX_PEERS; peer++) {
    gather_peer(finder, peer, finder->series.times + first, count);
  }
  sort_peers(finder, count);
  return count;
}

void find_peers_of_time(PeerFinder *finder, double time) {
  const Series *series = &finder->series;
  int64_t row = series_row_at(*series, time);
  double since = row > 0 ? time - series->times[row - 1] : 0;
  double until = row < series->count ? series->times[row] - time : 0;
  double earlier = time - floor(since / finder->period) * finder->period;
  double later = time + floor(until / finder->period) * finder->period;
  for (int peer = 0; peer < MAX_PEERS; peer++) {
    gather_peer(finder, peer, peer < CYCLES_EACH_SIDE ? &earlier : &later, 1);
  }
  sort_peers(finder, 1);
}
