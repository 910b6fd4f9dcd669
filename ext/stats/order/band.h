// The ranks near one rank of a long array, found in one pass without changing or copying the array.
#ifndef OUTLIER_STATS_ORDER_BAND_H
#define OUTLIER_STATS_ORDER_BAND_H

#include "stats/order/selection.h"

enum { BAND_LEAST_ROWS = 65536 };

// Ranks count the finite values only. Ties at either bound are counted, not kept.
typedef struct {
  double low, high;
  int64_t first, inner_first, inner_end, end; // ranks: low's ties, those between, high's ties
} Band;

static inline int64_t band_room(int64_t rows) { return rows / 8; }
static inline bool band_holds(const Band *band, int64_t rank) {
  return rank >= band->first && rank < band->end;
}

// Guesses bounds around `share` of the way up, and copies the values between them to `inner`, which
// has band_room(). An unlucky guess gives a band that misses the rank, or holds none.
INTERNAL Band band_gather(Task *task, const double *values, int64_t rows, double share,
                          double *inner);

#endif
