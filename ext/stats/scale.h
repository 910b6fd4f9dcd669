// Powers of two that bring values near 1, so that their squares neither overflow nor vanish.
// Multiplying by one is exact.
#ifndef OUTLIER_STATS_SCALE_H
#define OUTLIER_STATS_SCALE_H

#include "base/host.h"

// A scale serves until a scaled value passes this.
#define SCALED_LIMIT 0x1p64

// 2^-floor(log2 |x|), kept within 2^-1022 .. 2^1022 so that its inverse is normal too.
static inline double scale_for(double x) {
  enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7FF, EXPONENT_BIAS = 1023, MAX_EXPONENT = 1022 };
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  int64_t exponent = (int64_t)((bits >> FRACTION_BITS) & EXPONENT_MASK) - EXPONENT_BIAS;
  exponent = max_int(-MAX_EXPONENT, min_int(exponent, MAX_EXPONENT));
  bits = (uint64_t)(EXPONENT_BIAS - exponent) << FRACTION_BITS;
  double scale;
  memcpy(&scale, &bits, sizeof scale);
  return scale;
}

// True if `scale` is one that scale_for() gives, and x is finite and within its limit.
static inline bool scale_serves(double scale, double x) {
  return scale == 1 / scale_for(scale) && fabs(x * scale) <= SCALED_LIMIT;
}

#endif
