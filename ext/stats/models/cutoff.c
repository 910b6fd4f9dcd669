#include "stats/models/cutoff.h"

#include "stats/order/sample.h"

enum { POINTS_PER_FALSE_ALARM = 100 };

// An ordinary coordinate is within this many IQRs of the quartiles: 4 sd, if it is normal.
static const double ORDINARY_FENCE = 2.5;

// The greatest cutoff of distances is Q3 (Q3 / Q1)^LOG_FENCE, with the ratio held within limits
// that make it 4 to 10 times Q3.
enum { LOG_FENCE = 5 };
static const double LEAST_QUARTILE_RATIO = 1.32, GREATEST_QUARTILE_RATIO = 1.6;

Quartiles quartiles_of(Task *task, const double *values, int64_t count) {
  Quartiles quartiles = {DBL_MAX, DBL_MAX};
  Scratch scratch = {0};
  Sample sample;
  sample_of_column(&sample, task, values, count, &scratch);
  if (sample.count > 0) {
    quartiles.q1 = sample_quantile(&sample, 0.25);
    quartiles.q3 = sample_quantile(&sample, 0.75);
  }
  sqlite3_free(scratch.values);
  return quartiles;
}

// Turns to NaN the scores of the points that have a coordinate that is not ordinary.
static void drop_extreme_points(Task *task, const Points *points, double *scores) {
  for (int d = 0; d < points->dimensions && task_tick(task, points->count); d++) {
    const double *column = points_column(points, d);
    Quartiles quartiles = quartiles_of(task, column, points->count);
    double margin = ORDINARY_FENCE * (quartiles.q3 - quartiles.q1);
    for (int32_t i = 0; i < points->count; i++) {
      if (column[i] < quartiles.q1 - margin || column[i] > quartiles.q3 + margin) scores[i] = NAN;
    }
  }
}

double cutoff_between(Task *task, const Points *points, const double *scores, double least,
                      double greatest) {
  double *ordinary = task_alloc(task, points->count, sizeof(double));
  if (!ordinary) return least;
  memcpy(ordinary, scores, (size_t)points->count * sizeof(double));
  drop_extreme_points(task, points, ordinary);
  int64_t count = copy_finite(ordinary, ordinary, points->count);
  int64_t above = max_int(count / POINTS_PER_FALSE_ALARM, 1);
  double cutoff = count > above ? array_at_rank(task, ordinary, count, count - 1 - above) : least;
  sqlite3_free(ordinary);
  return max_real(least, min_real(cutoff, greatest));
}

double distance_cutoff(Task *task, const Points *points, const double *scores) {
  Quartiles quartiles = quartiles_of(task, scores, points->count);
  double ratio = GREATEST_QUARTILE_RATIO;
  if (quartiles.q3 < ratio * quartiles.q1) ratio = quartiles.q3 / quartiles.q1;
  ratio = max_real(ratio, LEAST_QUARTILE_RATIO);
  double log_fence = quartiles.q3;
  for (int i = 0; i < LOG_FENCE; i++) log_fence *= ratio; // pow() differs between platforms
  return cutoff_between(task, points, scores, upper_fence(quartiles, FAR_FENCE), log_fence);
}
