// The rows of a series, made safe to compute with.
#ifndef OUTLIER_STATS_SERIES_READINGS_H
#define OUTLIER_STATS_SERIES_READINGS_H

#include "stats/series/series.h"

// With fewer readings, none is judged.
enum { FEWEST_READINGS = 5 };

// Times and scaled values are held within these, so that sums of their squares stay finite.
#define LARGEST_TIME 1e200
#define LARGEST_READING 1e30

// A series as its caller has it. Times ascend within LARGEST_TIME, and a missing value is NaN.
typedef struct {
  const double *times, *values;
  int64_t count;
  double second;      // the length of one second, if the times are a clock's
  bool is_local_time; // the times are a clock's, and name no zone

  // Series that move with this one, at the same times.
  int predictor_count;
  const double *predictors; // one after another, each of `count` values
} SeriesRows;

typedef struct {
  // A row for each of the caller's, with usual values near 1 in size. The value is NaN if it is
  // missing, infinite or a repeat, or belongs to a run of one value far outside all the others.
  Series series;
  double *values;    // those of `series`
  int64_t known;     // the values that are not NaN
  double unit;       // the power of two that turns a value back into the caller's
  double resolution; // the sensor's smallest step, on the scale of `series`
} Readings;

// The values are the arena's.
INTERNAL Readings gather_readings(Task *task, SeriesRows rows);

// Whether a row repeats the time and the value of the one before, and so is the same reading.
static inline bool repeats_row_before(SeriesRows rows, int64_t row) {
  return row > 0 && rows.times[row] == rows.times[row - 1] &&
         rows.values[row] == rows.values[row - 1];
}

#endif
