// A digest stands for many values by a few centroids, each a value with a weight. It is compressed
// as the merging t-digest is (Dunning and Ertl), with one limit on weight throughout: a pass from
// left to right joins neighbours for as long as their weight stays within the limit.
//
// A joined centroid does not lie at its members' mean, but at the roundest binary number in their
// range, which is a node of the tree of a q-digest (Shrivastava and others). So weight only ever
// moves to a rounder number, and the weight that has crossed any point lies on at most 64 centroids
// to either side, however many merges there were. Whole numbers stay whole, and a value that is
// heavier than the limit stays where it is.
//
// The DIGEST_TAIL least and greatest distinct values are the tails, and are never joined. The
// moments of the values between the tails are kept apart, so that a mean can leave out a remote
// value without subtracting it.
#ifndef OUTLIER_STATS_SKETCH_DIGEST_H
#define OUTLIER_STATS_SKETCH_DIGEST_H

#include "stats/order/weighted.h"

// This number is part of the stored format.
enum { DIGEST_TAIL = 256 };

typedef struct {
  double value;
  int64_t weight; // at least 1
} Centroid;

// Starts zeroed, as the digest of no values.
typedef struct {
  int64_t n;           // the sum of the weights
  int64_t count;       // of centroids
  Centroid *centroids; // in ascending order of value, none twice
  Moments inner;       // of the values between the tails
} Digest;

static inline void digest_end(Digest *digest) {
  sqlite3_free(digest->centroids);
  *digest = (Digest){0};
}

// The indexes of the centroids between the tails.
static inline Span digest_inner(const Digest *digest) {
  int64_t begin = min_int(DIGEST_TAIL, digest->count);
  return (Span){begin, max_int(begin, digest->count - DIGEST_TAIL)};
}

// The three functions that make a digest give an empty one on failure. At a `resolution` of r, a
// joined centroid takes at most 1/r of the weight, and spans at most 1/r of all doubles, so that it
// never bridges a gap in scale. Then at most 3r centroids lie between the tails.

// Of at least one finite value, in order. It is exact if at most `resolution` are distinct.
INTERNAL Digest digest_of_sorted(Task *task, const double *values, int64_t count,
                                 int64_t resolution);

INTERNAL Digest digest_merged(Task *task, const Digest *a, const Digest *b);
INTERNAL Digest digest_compressed(Task *task, const Digest *digest, int64_t resolution);

// The digest is not empty. End the result with digest_values_end(), after a failure too.
INTERNAL WeightedValues digest_values(Task *task, const Digest *digest);
INTERNAL void digest_values_end(WeightedValues *weighted);

#endif
