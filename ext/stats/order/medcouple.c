// The medcouple is the median of (r - 1) / (r + 1), where r is the ratio of a distance above the
// median to one below, over all such pairs. The ratios form a matrix that ascends along its rows
// and columns, so one staircase walk, in linear time, counts those up to a bound. The search picks
// its bounds by interpolation, mixed with bisection so that it takes at most 136 walks.
#include "stats/order/sample.h"

// How many walks are all by interpolation. After them, every other one bisects.
enum { INTERPOLATED_WALKS = 8 };

// The matrix of ratios, which is never stored.
typedef struct {
  const double *upper, *lower; // the values from the median up, and up to the median
  int64_t rows, columns;
  double median;
} Ratios;

typedef struct {
  int64_t count;       // of the ratios up to a bound
  double below, above; // the greatest of them, and the least of the others
} RatioCut;

static inline double ratio_at(const Ratios *ratios, int64_t row, int64_t column) {
  // Halved, so that the distances cannot overflow.
  double above = ratios->upper[row] / 2 - ratios->median / 2;
  double below = fabs(ratios->median / 2 - ratios->lower[column] / 2);
  double ratio = above / below;
  if (!isnan(ratio)) return ratio;
  // Both values equal the median. Such pairs count as a skew of -1, 0 or 1, by whether they lie
  // before, on or after the antidiagonal of their block.
  int64_t past_antidiagonal = row + column + 1 - ratios->columns;
  if (past_antidiagonal == 0) return 1;
  return past_antidiagonal < 0 ? 0 : INFINITY;
}

static RatioCut cut_ratios(Task *task, const Ratios *ratios, double bound) {
  RatioCut cut = {.count = 0, .below = 0, .above = INFINITY};
  int64_t row = 0;
  int64_t column = ratios->columns - 1;
  while (row < ratios->rows && column >= 0 && task_tick(task, 1)) {
    double ratio = ratio_at(ratios, row, column);
    if (ratio <= bound) {
      cut.below = max_real(cut.below, ratio);
      cut.count += column + 1;
      row++;
    } else {
      cut.above = min_real(cut.above, ratio);
      column--;
    }
  }
  return cut;
}

static double skew_of_ratio(double ratio) { return isinf(ratio) ? 1 : (ratio - 1) / (ratio + 1); }

// The double that has as many doubles between it and `low` as between it and `high`. Neither is
// negative, so their bits are in the same order as they are.
static double halfway_in_bits(double low, double high) {
  double unsigned_low = fabs(low); // it may be -0
  uint64_t low_bits, high_bits;
  memcpy(&low_bits, &unsigned_low, sizeof low_bits);
  memcpy(&high_bits, &high, sizeof high_bits);
  uint64_t middle_bits = low_bits + (high_bits - low_bits) / 2;
  double middle;
  memcpy(&middle, &middle_bits, sizeof middle);
  return middle;
}

// The ratio whose skew lies `share` of the way from that of `low` to that of `high`.
static double interpolate_ratio(double low, double high, double share) {
  double skew = (1 - share) * skew_of_ratio(low) + share * skew_of_ratio(high);
  return (1 + skew) / (1 - skew);
}

// The ratio of a rank, from 0.
static double select_ratio(Task *task, const Ratios *ratios, int64_t rank) {
  double low = 0;
  double high = INFINITY;
  int64_t count_below = 0;                                // ratios below `low`
  int64_t count_through = ratios->rows * ratios->columns; // ratios up to `high`
  for (int walk = 0; low < high && task_ok(task); walk++) {
    double share = ((double)(rank - count_below) + 0.5) / (double)(count_through - count_below);
    double bound = interpolate_ratio(low, high, share);
    bool interpolate = walk < INTERPOLATED_WALKS || walk % 2;
    if (!(interpolate && bound >= low && bound < high)) bound = halfway_in_bits(low, high);
    RatioCut cut = cut_ratios(task, ratios, bound);
    if (cut.count == rank) return cut.above;
    if (cut.count == rank + 1) return cut.below;
    if (cut.count > rank) {
      high = cut.below;
      count_through = cut.count;
    } else {
      low = cut.above;
      count_below = cut.count;
    }
  }
  return low;
}

static double medcouple_of_sorted(Task *task, const double *sorted, int64_t n, double median) {
  int64_t below = 0;   // values below the median
  int64_t through = n; // values up to it
  while (sorted[below] < median) below++;
  while (sorted[through - 1] > median) through--;
  if (below == 0) return through == n ? 0 : 1;
  if (through == n) return -1;

  Ratios ratios = {.upper = sorted + below,
                   .lower = sorted,
                   .rows = n - below,
                   .columns = through,
                   .median = median};
  int64_t pairs = ratios.rows * ratios.columns;
  double skew = skew_of_ratio(select_ratio(task, &ratios, (pairs - 1) / 2));
  // Of two middle pairs, mc() takes the mean up to 100 values, and the lower one past that.
  if (pairs % 2 || n > 100) return skew;
  return (skew + skew_of_ratio(select_ratio(task, &ratios, pairs / 2))) / 2;
}

double sample_medcouple(Sample *sample) {
  if (sample->count < 3) return 0;
  ArenaMark mark = arena_mark(sample->task);
  const double *sorted = sample_sorted(sample);
  double skew = NAN;
  if (sorted) {
    skew = medcouple_of_sorted(sample->task, sorted, sample->count, sample_quantile(sample, 0.5));
  }
  arena_release(sample->task, mark);
  return skew;
}
