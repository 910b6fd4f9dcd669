// A digest stands for many values by a few centroids, each a value with a weight. It is compressed
// as the merging t-digest is (Dunning and Ertl), with one limit on weight throughout: a pass from
// left to right joins neighbours for as long as their weight stays within the limit.
//
// A joined centroid does not lie at its members' mean, but at the roundest binary number in their
// range, which is a node of the tree of a q-digest (Shrivastava and others). So weight only ever
// moves to a rounder number, and the weight that has crossed any point lies on at most 64 centroids
// to either side, however many merges there were. Whole numbers stay whole, and a value that is
// heavier than the limit stays where it is. So do nines such as -999, which may stand for missing.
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

// The ranks of the values between the tails.
INTERNAL Span digest_inner_ranks(const Digest *digest);

// These three lose nothing. They give an empty digest on failure. `values` are finite.
INTERNAL Digest digest_of_sorted(Task *task, const double *values, int64_t count);
INTERNAL Digest digest_merged(Task *task, const Digest *a, const Digest *b);
INTERNAL Digest digest_copy(Task *task, const Digest *digest);

// At a `resolution` of r, a joined centroid takes at most 1/r of the weight. It also spans at most
// 1/r of all doubles, so that it bridges no gap in scale. That leaves at most 3r centroids between
// the tails, and two more for each kind of nines.
INTERNAL void digest_compress(Task *task, Digest *digest, int64_t resolution);

// The digest is not empty. The result is in the arena.
INTERNAL WeightedValues digest_values(Task *task, const Digest *digest);

#endif
