// Box-Cox transformations, which make cycles and noise that grow with the level additive.
#ifndef OUTLIER_STATS_SERIES_TRANSFORM_H
#define OUTLIER_STATS_SERIES_TRANSFORM_H

#include "stats/series/periods.h"
#include "stats/series/readings.h"

typedef enum { POWER_ONE, POWER_HALF, POWER_ZERO } Power;

// The identity, the square root or the logarithm of x / knee. Below the knee it continues as a
// straight line, so that every number has an image.
typedef struct {
  Power power;
  double knee; // positive
} Transform;

static inline double transform_value(Transform transform, double x) {
  if (transform.power == POWER_ONE) return x;
  double ratio = x / transform.knee;
  if (ratio <= 1) return ratio - 1;
  return transform.power == POWER_HALF ? 2 * (sqrt(ratio) - 1) : log(ratio);
}

static inline double transform_back(Transform transform, double y) {
  if (transform.power == POWER_ONE) return y;
  if (y <= 0) return (y + 1) * transform.knee;
  double ratio = transform.power == POWER_HALF ? (y / 2 + 1) * (y / 2 + 1) : exp(y);
  return min_real(ratio * transform.knee, 2 * LARGEST_READING);
}

// The derivative of transform_value().
static inline double transform_slope(Transform transform, double x) {
  if (transform.power == POWER_ONE) return 1;
  x = max_real(x, transform.knee);
  return 1 / (transform.power == POWER_HALF ? sqrt(x * transform.knee) : x);
}

// The transformation under which the series is likeliest. No value is NaN.
INTERNAL Transform choose_transform(Task *task, Series series, const Cycles *cycles);

#endif
