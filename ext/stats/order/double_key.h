// Finite doubles as unsigned integers in the same order. Neighbouring doubles have neighbouring
// keys, and the more zero bits a key ends in, the rounder its double is in binary.
#ifndef OUTLIER_STATS_ORDER_DOUBLE_KEY_H
#define OUTLIER_STATS_ORDER_DOUBLE_KEY_H

#include "base/host.h"

// Both the sign bit of a double, and the key of 0 and -0.
#define KEY_OF_ZERO (UINT64_C(1) << 63)

static inline uint64_t key_of_double(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  // A negative double's key is -bits, and another's is bits + 2^63. Signs are hard to predict, so
  // a mask chooses between the two.
  uint64_t negative = 0 - (bits >> 63);
  return (bits ^ (negative | KEY_OF_ZERO)) - negative;
}

static inline double double_of_key(uint64_t key) {
  uint64_t bits = key >= KEY_OF_ZERO ? key - KEY_OF_ZERO : 0 - key;
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// Sets every bit below the highest one that is set.
static inline uint64_t fill_lower_bits(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits |= bits >> shift;
  return bits;
}

// `bits` is not 0. Its lowest set bit is a power of two, so that bit's double holds the count as
// its exponent.
static inline int count_trailing_zeros(uint64_t bits) {
  enum { FRACTION_BITS = 52 };
  uint64_t lowest_bit = bits & (0 - bits);
  return (int)((key_of_double((double)lowest_bit) - key_of_double(1)) >> FRACTION_BITS);
}

// The key from `low` to `high` that ends in the most zero bits. `low` is above 0.
static inline uint64_t roundest_key(uint64_t low, uint64_t high) {
  uint64_t differing = fill_lower_bits((low - 1) ^ high);
  return high & ~(differing >> 1);
}

#endif
