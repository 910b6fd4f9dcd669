// The median of (r - 1) / (r + 1), where r is the ratio of a distance above the median to one
// below. The ratios form a matrix that ascends along rows and columns, so one linear walk counts
// those up to a bound. Interpolation picks the bounds, and bisection caps the walks at 136.
#include "stats/order/medcouple.h"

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
  double ratio = (ratios->upper[row] / 2 - ratios->median / 2) /
                 fabs(ratios->median / 2 - ratios->lower[column] / 2);
  if (!isnan(ratio)) return ratio;
  // Pairs of values tied with the median count as evenly split about no skew.
  int64_t side = row + column + 1 - ratios->columns;
  return side < 0 ? 0 : side > 0 ? INFINITY : 1;
}

static RatioCut cut_ratios(Task *task, const Ratios *ratios, double bound) {
  RatioCut cut = {0, 0, INFINITY};
  for (int64_t row = 0, column = ratios->columns - 1;
       row < ratios->rows && column >= 0 && task_tick(task, 1);) {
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

// Both are at least 0, so their bits order as they do.
static double halfway_in_bits(double low, double high) {
  uint64_t bits[2];
  memcpy(bits, (double[]){fabs(low), high}, sizeof bits);
  bits[0] += (bits[1] - bits[0]) / 2;
  memcpy(&low, bits, sizeof low);
  return low;
}

static double select_ratio(Task *task, const Ratios *ratios, int64_t rank) {
  double low = 0, high = INFINITY;
  int64_t count_below = 0, count_through = ratios->rows * ratios->columns;
  for (int walk = 0; low < high && task_ok(task); walk++) {
    double share = ((double)(rank - count_below) + 0.5) / (double)(count_through - count_below);
    double skew = (1 - share) * skew_of_ratio(low) + share * skew_of_ratio(high);
    double bound = (1 + skew) / (1 - skew);
    bool interpolate = walk < 8 || walk % 2;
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
  int64_t below = 0, through = n;
  while (sorted[below] < median) below++;
  while (sorted[through - 1] > median) through--;
  if (below == 0 || through == n) return (through < n) - (below > 0);
  Ratios ratios = {sorted + below, sorted, n - below, through, median};
  int64_t pairs = ratios.rows * ratios.columns;
  double skew = skew_of_ratio(select_ratio(task, &ratios, (pairs - 1) / 2));
  // Of two middle pairs, mc() takes the mean up to 100 values, and the lower one past that.
  if (pairs % 2 || n > 100) return skew;
  return (skew + skew_of_ratio(select_ratio(task, &ratios, pairs / 2))) / 2;
}

double sample_medcouple(Sample *sample) {
  if (sample->count < 3) return 0;
  double *copy;
  const double *sorted = sample_sorted(sample, &copy);
  double skew = NAN;
  if (sorted) {
    skew = medcouple_of_sorted(sample->task, sorted, sample->count, sample_quantile(sample, 0.5));
  }
  sqlite3_free(copy);
  return skew;
}
