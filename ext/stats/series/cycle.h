// The shape of a cycle, estimated at each time from the same phase of the cycles around it.
#ifndef OUTLIER_STATS_SERIES_CYCLE_H
#define OUTLIER_STATS_SERIES_CYCLE_H

#include "stats/series/series.h"

enum { CYCLES_EACH_SIDE = 4, MAX_PEERS = 2 * CYCLES_EACH_SIDE };

// Finds a time's peers: the values of a series a whole number of periods before and after it.
typedef struct {
  Series series;
  double period;
  double widest_bracket;   // the longest interval across which a peer is interpolated
  int64_t rows[MAX_PEERS]; // where each peer was last found
} PeerFinder;

INTERNAL PeerFinder peer_finder(Series series, double period);

// Writes the peers that exist, and counts them. It is quick when the times asked for ascend.
INTERNAL int find_peers(PeerFinder *finder, double time, double peers[MAX_PEERS]);

// Subtracts a trend too slow to follow the cycle: a line through the medians of whole periods.
// `detrended` may be the series' own values.
INTERNAL void remove_trend(Task *task, Series series, double period, double *detrended);

// How the peers of a row are combined.
typedef enum {
  MEDIAN_WITH_OWN, // withstands an outlier in one of three cycles, but shrinks the row's residual
  MEAN_OF_OTHERS   // a trimmed mean that leaves the row out; NaN for a row with no peers
} PeerAverage;

// The cycle's value at each row of a series that has no trend.
INTERNAL void estimate_cycle(Task *task, Series detrended, double period, PeerAverage average,
                             double *cycle);

// The cycle's value at a time that has no reading, from the nearest cycles that do; 0 if none do.
INTERNAL double cycle_between_rows(PeerFinder *finder, double time);

#endif
