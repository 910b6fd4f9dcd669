// Numbers of about 106 bits, held as the unevaluated sum of two doubles.
// Products need operands below 2^995 in size; a larger one gives a result that is not finite.
#ifndef OUTLIER_BASE_WIDE_H
#define OUTLIER_BASE_WIDE_H

#include "base/host.h"

typedef struct {
  double high, low;
} Wide;

static inline double wide_round(Wide a) { return a.high + a.low; }
static inline Wide wide_times(Wide a, double power_of_two) {
  return (Wide){a.high * power_of_two, a.low * power_of_two};
}

// a + b, exactly (Knuth).
static inline Wide exact_sum(double a, double b) {
  double sum = a + b, from_b = sum - a;
  return (Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

// The leading 26 bits of a, and the rest (Veltkamp).
static inline Wide split_in_halves(double a) {
  double raised = a * 134217729.0, high = raised - (raised - a);
  return (Wide){high, a - high};
}

// a * b, exactly (Dekker). fma() is a slow call in a portable build.
static inline Wide exact_product(double a, double b) {
  Wide x = split_in_halves(a), y = split_in_halves(b);
  double product = a * b;
  return (Wide){product,
                ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

static inline Wide wide_add(Wide a, Wide b) {
  Wide sum = exact_sum(a.high, b.high);
  return (Wide){sum.high, a.low + (b.low + sum.low)};
}

static inline Wide wide_multiply(Wide a, Wide b) {
  Wide product = exact_product(a.high, b.high);
  return (Wide){product.high, product.low + (a.high * b.low + a.low * (b.high + b.low))};
}

static inline Wide wide_divide(Wide a, double b) {
  double quotient = a.high / b;
  Wide back = exact_product(quotient, b);
  return (Wide){quotient, ((a.high - back.high) - back.low + a.low) / b};
}

#endif
