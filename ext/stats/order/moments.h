// The mean and standard deviation, from wide sums of (x - shift) and its square.
// With one of the values as the shift, cancellation costs at most log2(n) of their 106 bits, so the
// results are all but correctly rounded, whatever the order of the values.
#ifndef OUTLIER_STATS_ORDER_MOMENTS_H
#define OUTLIER_STATS_ORDER_MOMENTS_H

#include "base/task.h"
#include "base/wide.h"
#include "stats/scale.h"

typedef struct {
  double count, shift, scale;
  Wide sum, squares; // of (x - shift) * scale
} Moments;

typedef struct {
  double mean, sd; // NaN with too few values
} MeanSd;

static inline Moments moments_begin(double shift) {
  return (Moments){.shift = shift, .scale = scale_for(shift)};
}

// Changes to a smaller scale, a power of two.
INTERNAL void moments_rescale(Moments *moments, double scale);

// Adds d = scaled - scaled_shift to `sum`, and d^2 to `squares`.
static inline void add_deviation(Wide *sum, Wide *squares, double scaled, double scaled_shift) {
  Wide deviation = exact_sum(scaled, -scaled_shift);
  Wide square = exact_product(deviation.high, deviation.high);
  square.low += 2 * deviation.high * deviation.low;
  *sum = wide_add(*sum, deviation);
  *squares = wide_add(*squares, square);
}

// x is finite.
static inline void moments_add(Moments *moments, double x) {
  if (fabs(x * moments->scale) > SCALED_LIMIT) moments_rescale(moments, scale_for(x));
  add_deviation(&moments->sum, &moments->squares, x * moments->scale,
                moments->shift * moments->scale);
  moments->count++;
}

// The two have the same shift.
INTERNAL void moments_merge(Moments *into, const Moments *other);

// The two may have any shifts, and either may be empty.
INTERNAL void moments_combine(Moments *into, Moments other);

// Adds x, which is finite, `copies` times. If `moments` is empty, x becomes its shift.
INTERNAL void moments_add_copies(Moments *moments, double x, int64_t copies);

// The values are finite, and the shift is one of them.
INTERNAL Moments moments_of(Task *task, const double *values, int64_t count, double shift);

INTERNAL MeanSd moments_mean_sd(const Moments *moments);

// The values of a closed range: how many, and the sum of each times a scale.
typedef struct {
  int64_t count;
  Wide sum;
} RangeSum;

// A NaN bound excludes nothing.
INTERNAL RangeSum range_sum(const double *values, int64_t count, double low, double high,
                            double scale);

#endif
