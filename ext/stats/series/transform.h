// Square roots, which make cycles and noise that grow with the level more nearly additive.
#ifndef OUTLIER_STATS_SERIES_TRANSFORM_H
#define OUTLIER_STATS_SERIES_TRANSFORM_H

#include "stats/series/series.h"

// The identity up to the knee, so that every number has an image, and a square root above it.
typedef struct {
  double knee; // positive; infinite for no transformation
} Transform;

static inline double transform_value(Transform transform, double x) {
  return x > transform.knee ? 2 * sqrt(x * transform.knee) - transform.knee : x;
}

static inline double transform_back(Transform transform, double y) {
  return y > transform.knee ? (y + transform.knee) * (y + transform.knee) / (4 * transform.knee)
                            : y;
}

// The derivative of transform_value(), at the x whose image is y.
static inline double transform_slope(Transform transform, double y) {
  return y > transform.knee ? 2 * transform.knee / (y + transform.knee) : 1;
}

#endif
