#include "stats/order/moments.h"

void moments_rescale(Moments *moments, double scale) {
  double ratio = scale / moments->scale;
  moments->sum = wide_times(moments->sum, ratio);
  moments->squares = wide_times(wide_times(moments->squares, ratio), ratio);
  moments->scale = scale;
}

void moments_merge(Moments *into, const Moments *other) {
  Moments rescaled;
  if (other->scale < into->scale) {
    moments_rescale(into, other->scale);
  } else if (other->scale > into->scale) {
    rescaled = *other;
    moments_rescale(&rescaled, into->scale);
    other = &rescaled;
  }
  into->count += other->count;
  into->sum = wide_add(into->sum, other->sum);
  into->squares = wide_add(into->squares, other->squares);
}

// With d = old shift - new shift, the sum grows by n d, and the squares by d (old sum + new sum).
static void moments_reshift(Moments *moments, double shift) {
  if (scale_for(shift) < moments->scale) moments_rescale(moments, scale_for(shift));
  Wide d = exact_sum(moments->shift * moments->scale, -shift * moments->scale);
  Wide sum = wide_add(moments->sum, wide_multiply(d, (Wide){moments->count, 0}));
  moments->squares = wide_add(moments->squares, wide_multiply(d, wide_add(moments->sum, sum)));
  moments->sum = sum;
  moments->shift = shift;
}

void moments_combine(Moments *into, Moments other) {
  if (other.count == 0) return;
  if (into->count == 0) {
    *into = other;
    return;
  }
  moments_reshift(&other, into->shift);
  moments_merge(into, &other);
}

void moments_add_copies(Moments *moments, double x, int64_t copies) {
  Moments run = moments_begin(x);
  run.count = (double)copies;
  moments_combine(moments, run);
}

enum { MOMENT_LANES = 8, MOMENT_BLOCK = 512 };

// Independent wide sums, laid out so that the compiler can add to all with vector instructions.
typedef struct {
  double high[MOMENT_LANES], low[MOMENT_LANES];
} WideLanes;

static inline Wide lane_sum(const WideLanes *lanes, int lane) {
  return (Wide){lanes->high[lane], lanes->low[lane]};
}

static inline void set_lane_sum(WideLanes *lanes, int lane, Wide sum) {
  lanes->high[lane] = sum.high;
  lanes->low[lane] = sum.low;
}

// Adds MOMENT_BLOCK values. Adds nothing, and returns false, if one is too large for the scale.
VECTORIZED static bool add_moment_block(Moments *moments, const double *values) {
  WideLanes sums = {0};
  WideLanes squares = {0};
  double scale = moments->scale;
  double scaled_shift = moments->shift * scale;
  for (int i = 0; i < MOMENT_BLOCK; i += MOMENT_LANES) {
    for (int lane = 0; lane < MOMENT_LANES; lane++) {
      Wide sum = lane_sum(&sums, lane);
      Wide square = lane_sum(&squares, lane);
      add_deviation(&sum, &square, values[i + lane] * scale, scaled_shift);
      set_lane_sum(&sums, lane, sum);
      set_lane_sum(&squares, lane, square);
    }
  }
  Moments block = {.count = MOMENT_BLOCK, .scale = scale};
  for (int lane = 0; lane < MOMENT_LANES; lane++) {
    block.sum = wide_add(block.sum, lane_sum(&sums, lane));
    block.squares = wide_add(block.squares, lane_sum(&squares, lane));
  }
  // Within the limit, a deviation is at most twice SCALED_LIMIT.
  if (!(block.squares.high <= 4 * MOMENT_BLOCK * SCALED_LIMIT * SCALED_LIMIT)) return false;
  moments_merge(moments, &block);
  return true;
}

Moments moments_of(Task *task, const double *values, int64_t count, double shift) {
  Moments moments = moments_begin(shift);
  for (int64_t begin = 0; begin < count; begin += MOMENT_BLOCK) {
    int64_t size = min_int(MOMENT_BLOCK, count - begin);
    if (!task_tick(task, size)) break;
    if (size == MOMENT_BLOCK && add_moment_block(&moments, values + begin)) continue;
    for (int64_t i = begin; i < begin + size; i++) moments_add(&moments, values[i]);
  }
  return moments;
}

MeanSd moments_mean_sd(const Moments *moments) {
  double n = moments->count;
  if (n < 1) return (MeanSd){NAN, NAN};
  if (n < 2) return (MeanSd){moments->shift, NAN};

  // n * mean = n * shift + sum
  Wide total = wide_add(exact_product(n, moments->shift * moments->scale), moments->sum);
  double mean = wide_round(wide_divide(total, n));

  // n * (n - 1) * variance = n * squares - sum^2
  Wide n_squares = wide_multiply(moments->squares, (Wide){n, 0});
  Wide sum_squared = wide_multiply(moments->sum, moments->sum);
  Wide spread = wide_add(n_squares, wide_times(sum_squared, -1));
  double variance = wide_round(wide_divide(spread, n * (n - 1)));

  double unscale = 1 / moments->scale;
  return (MeanSd){mean * unscale, sqrt(max_real(variance, 0)) * unscale};
}

typedef struct {
  WideLanes sums;
  double counts[MOMENT_LANES];
} RangeLanes;

// A value outside the range is multiplied by 0, since a branch would stop vectorization.
static inline void add_if_within(RangeLanes *lanes, int lane, double x, double low, double high,
                                 double scale) {
  double within = ((x < low) | (x > high)) ? 0 : 1;
  Wide sum = wide_add(lane_sum(&lanes->sums, lane), (Wide){x * scale * within, 0});
  set_lane_sum(&lanes->sums, lane, sum);
  lanes->counts[lane] += within;
}

VECTORIZED static RangeSum sum_in_lanes(const double *values, int64_t count, double low,
                                        double high, double scale) {
  RangeLanes lanes = {0};
  int64_t i = 0;
  for (; i + MOMENT_LANES <= count; i += MOMENT_LANES) {
#pragma GCC unroll 1
    for (int lane = 0; lane < MOMENT_LANES; lane++) {
      add_if_within(&lanes, lane, values[i + lane], low, high, scale);
    }
  }
  for (; i < count; i++) add_if_within(&lanes, 0, values[i], low, high, scale);

  RangeSum range = {0};
  int lanes_used = count < MOMENT_LANES ? 1 : MOMENT_LANES;
  for (int lane = 0; lane < lanes_used; lane++) {
    range.count += (int64_t)lanes.counts[lane];
    range.sum = wide_add(range.sum, lane_sum(&lanes.sums, lane));
  }
  return range;
}

RangeSum range_sum(const double *values, int64_t count, double low, double high, double scale) {
  return sum_in_lanes(values, count, low, high, scale);
}
