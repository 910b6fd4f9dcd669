// The rows of a series that can be learnt from, made safe to compute with. Missing values,
// infinities and sentinels such as -999 are left out. A row that repeats the time and the value of
// the reading before it is the same reading.
#ifndef OUTLIER_STATS_SERIES_READINGS_H
#define OUTLIER_STATS_SERIES_READINGS_H

#include "stats/series/series.h"

// With fewer readings, none is judged.
enum { FEWEST_READINGS = 5 };

// Scaled values are held within this, so that sums of their squares stay finite.
#define LARGEST_READING 1e50

// A series as its caller has it. Times are finite and ascending, and a missing value is NaN.
typedef struct {
  const double *times, *values;
  int64_t count;
  double second; // the length of one second, if the times are a clock's
} SeriesRows;

typedef struct {
  Series series;     // no value is NaN; usual ones are near 1 in size, and all have finite squares
  double unit;       // the power of two that turns such a value back into the caller's
  double resolution; // the sensor's smallest step, on the scale of `series`
  double *times, *values;
  int32_t *rows; // the caller's first row for each reading
} Readings;

// Call readings_end() even after a failure.
INTERNAL Readings gather_readings(Task *task, SeriesRows rows);
INTERNAL void readings_end(Readings *readings);

static inline bool rows_are_same_reading(SeriesRows rows, int64_t a, int64_t b) {
  return rows.times[a] == rows.times[b] && rows.values[a] == rows.values[b];
}

#endif
