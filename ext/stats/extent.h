// An interval that grows to hold values.
#ifndef OUTLIER_STATS_EXTENT_H
#define OUTLIER_STATS_EXTENT_H

#include "base/host.h"

// The least and the greatest of some values.
typedef struct {
  double low, high;
} Extent;

#define NO_EXTENT ((Extent){INFINITY, -INFINITY})

static inline Extent extent_join(Extent a, Extent b) {
  return (Extent){min_real(a.low, b.low), max_real(a.high, b.high)};
}

static inline Extent extent_with(Extent extent, double x) {
  return extent_join(extent, (Extent){x, x});
}

// Passes over a value that is not finite.
static inline void extent_include(Extent *extent, double x) {
  if (isfinite(x)) *extent = extent_with(*extent, x);
}

static inline bool extent_is_empty(Extent extent) { return extent.low > extent.high; }

// Half of high - low. The whole could overflow, so lengths are worked out in halves.
static inline double extent_half_span(Extent extent) { return extent.high / 2 - extent.low / 2; }

// The nearest value to x within the extent.
static inline double extent_clamp(Extent extent, double x) {
  return min_real(max_real(x, extent.low), extent.high);
}

#endif
