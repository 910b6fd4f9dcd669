// A sample with some ranges of its values left out, and one end of it seen as a tail.
// Nothing is copied: each query is one or two of the sample's own.
#ifndef OUTLIER_STATS_ORDER_SUBSAMPLE_H
#define OUTLIER_STATS_ORDER_SUBSAMPLE_H

#include "stats/order/sample.h"

enum { MAX_OMISSIONS = 12 };

typedef struct {
  Sample *sample;
  int64_t count; // of the values that remain
  int omission_count;
  Span omissions[MAX_OMISSIONS]; // ranks in `sample`: ascending, and not overlapping
} Subsample;

static inline Subsample subsample_of(Sample *sample) {
  return (Subsample){.sample = sample, .count = sample->count};
}

// Leaves out some ranks of the whole sample. It may be called MAX_OMISSIONS times.
INTERNAL void subsample_omit(Subsample *subsample, Span ranks);

// The value of a rank, from 0, among those that remain.
static inline double subsample_at(const Subsample *subsample, int64_t rank) {
  assert(rank >= 0 && rank < subsample->count);
  for (int i = 0; i < subsample->omission_count; i++) {
    if (rank >= subsample->omissions[i].begin) rank += span_size(subsample->omissions[i]);
  }
  return sample_at(subsample->sample, rank);
}

// The lower tail is seen with its signs turned, so that code written for the upper serves both.
typedef struct {
  const Subsample *values;
  double sign; // 1 for the upper tail, -1 for the lower
} Tail;

// The value that has `depth` values beyond it.
static inline double tail_at(Tail tail, int64_t depth) {
  int64_t rank = tail.sign > 0 ? tail.values->count - 1 - depth : depth;
  return tail.sign * subsample_at(tail.values, rank);
}

INTERNAL int64_t tail_count_beyond(Tail tail, double x);

// The nearest value beyond x, and the furthest that is not; NaN if there is none.
INTERNAL double tail_next_beyond(Tail tail, double x);
INTERNAL double tail_last_within(Tail tail, double x);

// The ranks, in the whole sample, of the values beyond x.
INTERNAL Span tail_ranks_beyond(Tail tail, double x);

#endif
