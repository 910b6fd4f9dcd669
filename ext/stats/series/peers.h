// A time's peers: the values of a series a whole number of periods before and after it.
#ifndef OUTLIER_STATS_SERIES_PEERS_H
#define OUTLIER_STATS_SERIES_PEERS_H

#include "stats/series/series.h"

enum { CYCLES_EACH_SIDE = 4, MAX_PEERS = 2 * CYCLES_EACH_SIDE, PEER_BATCH = 64 };

// Holds the peers of a batch of times, which are found and sorted together.
typedef struct {
  Series series;
  double period;
  double widest_bracket;                // the longest interval across which a peer is interpolated
  int64_t hints[MAX_PEERS];             // the row at which each peer was last found
  double sorted[MAX_PEERS][PEER_BATCH]; // by rank and time; infinity past a time's count
  int counts[PEER_BATCH];
} PeerFinder;

INTERNAL void peer_finder_begin(PeerFinder *finder, Series series, double period);

// Finds the peers of the rows from `first` on, and returns how many rows that batch has.
INTERNAL int find_peers_of_rows(PeerFinder *finder, int64_t first);

// Makes a batch of one time. If that lies in a long gap, its peers are those nearest to the gap.
INTERNAL void find_peers_of_time(PeerFinder *finder, double time);

// The peer of a rank, from 0, for one time of the batch; an infinity past either end.
static inline double peer_of_rank(const PeerFinder *finder, int member, int rank) {
  if (rank < 0) return -INFINITY;
  return rank < MAX_PEERS ? finder->sorted[rank][member] : INFINITY;
}

// The mean of a time's peers without the least and the greatest, if that leaves any. NaN for none.
static inline double trimmed_mean_of_peers(const PeerFinder *finder, int member) {
  int count = finder->counts[member];
  int trimmed = count > 2 ? 1 : 0;
  double sum = 0;
  for (int rank = trimmed; rank < count - trimmed; rank++) sum += finder->sorted[rank][member];
  return count > 0 ? sum / (count - 2 * trimmed) : NAN;
}

#endif
