// Powers of two that bring values near 1, so that their squares neither overflow nor vanish.
// Multiplying by one is exact.
#ifndef OUTLIER_STATS_SCALE_H
#define OUTLIER_STATS_SCALE_H

#include "base/host.h"

// A scale serves until a scaled value passes this.
#define SCALED_LIMIT 0x1p64

// 2^-floor(log2 |x|), kept within 2^-1022 .. 2^1022 so that its inverse is normal too.
static inline double scale_for(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  int64_t biased_exponent = (int64_t)(bits >> 52 & 0x7FF);
  bits = (uint64_t)(2046 - max_int(1, min_int(biased_exponent, 2045))) << 52;
  memcpy(&x, &bits, sizeof x);
  return x;
}

#endif
