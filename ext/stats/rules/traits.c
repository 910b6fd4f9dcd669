// What `auto` can tell of a column besides its fences.
#include "stats/rules/auto.h"

// Skew is marked if one tail, from the median to the 5th or 95th percentile, is this many times as
// long as the other. An exponential distribution has 3.6.
#define MARKED_SKEW 3.0
enum { FEWEST_FOR_SKEW = 20 };

// Zeros are remote if the gap from them to the bulk is this many times as long as the near tail.
#define REMOTE_ZERO_GAP 1.5
enum { FEWEST_REMOTE_ZEROS = 3 };

// The 5th, 50th and 95th percentiles of a bulk.
typedef struct {
  double low, median, high;
} Shape;

static Shape shape_of(const Subsample *values) {
  int64_t last = values->count - 1;
  int64_t depth = max_int(1, values->count / 20);
  return (Shape){subsample_at(values, depth), subsample_at(values, last / 2),
                 subsample_at(values, last - depth)};
}

static int skew_of(Shape shape) {
  double lower = shape.median - shape.low;
  double upper = shape.high - shape.median;
  if (upper > MARKED_SKEW * lower) return 1;
  return lower > MARKED_SKEW * upper ? -1 : 0;
}

static bool zeros_are_remote(const Bulk *bulk, Shape shape) {
  if (bulk->zero_count < FEWEST_REMOTE_ZEROS || (shape.low <= 0 && shape.high >= 0)) return false;
  if (bulk->dominant_count > 0 && bulk->dominant == 0)
    return false; // zero is the column's usual value
  double near_end = shape.low > 0 ? shape.low : shape.high;
  // Among small whole numbers, 0 is a step like any other.
  if (fabs(near_end) < 10 && bulk_is_whole(bulk)) return false;
  return fabs(near_end) > REMOTE_ZERO_GAP * fabs(shape.median - near_end);
}

ColumnTraits column_traits(Sample *sample) {
  ColumnTraits traits = {0};
  if (sample->count == 0) return traits;
  Bulk bulk = bulk_without_sentinels(sample);
  traits.dominant = bulk.dominant;
  traits.dominant_count = bulk.dominant_count;
  if (bulk.values.count >= FEWEST_WITH_TAILS) {
    Shape shape = shape_of(&bulk.values);
    if (bulk.values.count >= FEWEST_FOR_SKEW && !bulk.dominant_count) traits.skew = skew_of(shape);
    if (zeros_are_remote(&bulk, shape)) traits.remote_zeros = bulk.zero_count;
  }
  return traits;
}
