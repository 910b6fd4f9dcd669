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

enum { MOMENT_LANES = 8, MOMENT_BLOCK = 512 };

// Independent lanes let the compiler use vector instructions. Adds nothing, and returns false, if a
// value is too large for the scale.
VECTORIZED static bool add_moment_block(Moments *moments, const double *values) {
  double sum[2][MOMENT_LANES] = {{0}}, squares[2][MOMENT_LANES] = {{0}};
  double scale = moments->scale, scaled_shift = moments->shift * scale;
  for (int i = 0; i < MOMENT_BLOCK; i += MOMENT_LANES) {
    for (int lane = 0; lane < MOMENT_LANES; lane++) {
      Wide s = {sum[0][lane], sum[1][lane]}, q = {squares[0][lane], squares[1][lane]};
      add_deviation(&s, &q, values[i + lane] * scale, scaled_shift);
      sum[0][lane] = s.high;
      sum[1][lane] = s.low;
      squares[0][lane] = q.high;
      squares[1][lane] = q.low;
    }
  }
  Moments block = {.count = MOMENT_BLOCK, .scale = scale};
  for (int lane = 0; lane < MOMENT_LANES; lane++) {
    block.sum = wide_add(block.sum, (Wide){sum[0][lane], sum[1][lane]});
    block.squares = wide_add(block.squares, (Wide){squares[0][lane], squares[1][lane]});
  }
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
  double n = moments->count, unscale = 1 / moments->scale;
  if (n < 2) return (MeanSd){n < 1 ? NAN : moments->shift, NAN};
  // n * mean = n * shift + sum, and n (n - 1) variance = n * squares - sum^2
  Wide total = wide_add(exact_product(n, moments->shift * moments->scale), moments->sum);
  Wide spread = wide_add(wide_multiply(moments->squares, (Wide){n, 0}),
                         wide_times(wide_multiply(moments->sum, moments->sum), -1));
  double variance = wide_round(wide_divide(spread, n * (n - 1)));
  return (MeanSd){wide_round(wide_divide(total, n)) * unscale,
                  sqrt(max_real(variance, 0)) * unscale};
}

static inline void add_if_within(double *high_part, double *low_part, double *count, double x,
                                 double low, double high, double scale) {
  double within = ((x < low) | (x > high)) ? 0 : 1;
  Wide sum = wide_add((Wide){*high_part, *low_part}, (Wide){x * scale * within, 0});
  *high_part = sum.high;
  *low_part = sum.low;
  *count += within;
}

VECTORIZED static RangeSum sum_in_lanes(const double *values, int64_t count, double low,
                                        double high, double scale) {
  enum { LANES = 8 };
  double sum[2][LANES] = {{0}}, counts[LANES] = {0};
  int64_t i = 0;
  for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
      add_if_within(&sum[0][lane], &sum[1][lane], &counts[lane], values[i + lane], low, high,
                    scale);
    }
  }
  for (; i < count; i++) add_if_within(sum[0], sum[1], counts, values[i], low, high, scale);
  RangeSum range = {0};
  for (int lane = 0; lane < (count < LANES ? 1 : LANES); lane++) {
    range.count += (int64_t)counts[lane];
    range.sum = wide_add(range.sum, (Wide){sum[0][lane], sum[1][lane]});
  }
  return range;
}

RangeSum range_sum(const double *values, int64_t count, double low, double high, double scale) {
  return sum_in_lanes(values, count, low, high, scale);
}
