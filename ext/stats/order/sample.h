// Finite values to take statistics of: an array, a sliding frame as it now stands, or the weighted
// values of a sketch.
// Every statistic is written once against this, whichever way the values arrived.
// Except for sample_mean_sd(), they need at least one value.
#ifndef OUTLIER_STATS_ORDER_SAMPLE_H
#define OUTLIER_STATS_ORDER_SAMPLE_H

#include "stats/order/frame.h"
#include "stats/order/selection.h"
#include "stats/order/weighted.h"

enum { DEFAULT_QUANTILE_TYPE = 7 };

// Memory that samples borrow one after another. Starts zeroed; `values` is for sqlite3_free().
typedef struct {
  double *values;
  int64_t capacity;
} Scratch;

// Room for `count` values, with nothing kept of the old ones; NULL on failure.
INTERNAL double *scratch_room(Task *task, Scratch *scratch, int64_t count);

typedef struct {
  Task *task;
  int64_t count;
  // At most one of these two is set; neither is for an array.
  Frame *frame;
  const WeightedValues *weighted;

  SortedRun run;  // sorted values around the rank last found, which answer nearby ranks
  MeanSd mean_sd; // cached, if `has_mean_sd`
  bool has_mean_sd;
  Selection selection; // for an array
} Sample;

// Copies the finite values to `out`, which may be `values`, and counts them.
INTERNAL int64_t copy_finite(double *out, const double *values, int64_t count);

// The sample borrows an array of finite values, and reorders it.
INTERNAL void sample_of_array(Sample *sample, Task *task, double *values, int64_t count);

// The sample copies the finite values of a column to `scratch`. It is empty on failure.
INTERNAL void sample_of_column(Sample *sample, Task *task, const double *column, int64_t rows,
                               Scratch *scratch);
INTERNAL void sample_of_frame(Sample *sample, Frame *frame);

// The sample borrows the values. It cannot serve sample_outside() or sample_sorted().
INTERNAL void sample_of_weighted(Sample *sample, Task *task, const WeightedValues *weighted);

// The slow path of sample_at().
INTERNAL double sample_find(Sample *sample, int64_t rank);

// The value of a rank, from 0.
static inline double sample_at(Sample *sample, int64_t rank) {
  // Unsigned, so that one comparison also refuses ranks before the run.
  uint64_t offset = (uint64_t)(rank - sample->run.first_rank);
  if (offset < (uint64_t)sample->run.count) return sample->run.values[offset];
  return sample_find(sample, rank);
}

// How many values are below x.
INTERNAL int64_t sample_count_below(Sample *sample, double x);

// The ranks of the values from `low` to `high`, both included.
INTERNAL Span sample_ranks_between(Sample *sample, double low, double high);

// The value at a position, from 1, that may lie between two values.
INTERNAL double sample_at_position(Sample *sample, double position);

// R's quantile(), by default and of any type from 1 to 9.
static inline double sample_quantile(Sample *sample, double p) {
  return sample_at_position(sample, 1 + (double)(sample->count - 1) * p);
}
INTERNAL double sample_quantile_of_type(Sample *sample, double p, int type);

// The median distance from `median`.
INTERNAL double sample_mad(Sample *sample, double median);

// The standard deviation of normal values, over their MAD. It is rounded as in R's mad().
#define SD_PER_MAD 1.4826

// One statistic of an array of finite values, which it reorders. NaN if there are none.
INTERNAL double array_quantile(Task *task, double *values, int64_t count, double p);
INTERNAL double array_median(Task *task, double *values, int64_t count);

typedef struct {
  double median, mad;
} MedianMad;
INTERNAL MedianMad array_median_mad(Task *task, double *values, int64_t count);

INTERNAL MeanSd sample_mean_sd(Sample *sample);

// The same for the values from `low` to `high`, of which there must be one. The bounds are finite.
INTERNAL MeanSd sample_mean_sd_between(Sample *sample, double low, double high);

// Counts the values of an array that are outside the bounds.
INTERNAL int64_t sample_outside(Sample *sample, double low, double high);

// Counts the values that are not outside the bounds, and finds their mean.
INTERNAL int64_t sample_within(Sample *sample, double low, double high, double *mean);

// All the values in order, or NULL on failure. Those of a frame are a copy, in the arena.
INTERNAL const double *sample_sorted(Sample *sample);

// The medcouple of Brys, Hubert and Struyf (2004), a robust skewness, as robustbase's mc().
INTERNAL double sample_medcouple(Sample *sample);

#endif
