// A matrix of features, laid out so that loops can take FEATURE_LANES of a row at a time.
#ifndef OUTLIER_STATS_IMPUTE_FEATURE_ROWS_H
#define OUTLIER_STATS_IMPUTE_FEATURE_ROWS_H

#include "base/task.h"

enum { FEATURE_LANES = 16, MAX_ROW_WIDTH = 2 * FEATURE_LANES };

// Goes before a loop over the lanes. GCC would otherwise unroll it, and then fail to vectorise it.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 8
#define LANE_LOOP _Pragma("GCC unroll 1")
#else
#define LANE_LOOP
#endif

// The last of a row's `width` values is the target, or a prediction of it. Zeros follow, up to a
// whole number of lanes.
typedef struct {
  float *values; // for sqlite3_free()
  int32_t count;
  int width;
} FeatureRows;

static inline int32_t whole_lanes(int32_t count) {
  return (count + FEATURE_LANES - 1) / FEATURE_LANES * FEATURE_LANES;
}

// All zeros. It has no rows on failure.
static inline FeatureRows feature_rows_new(Task *task, int32_t count, int width) {
  assert(width <= MAX_ROW_WIDTH);
  float *values = task_alloc_zeroed(task, (int64_t)count * whole_lanes(width), sizeof(float));
  return (FeatureRows){values, values ? count : 0, width};
}

static inline float *feature_row(FeatureRows rows, int32_t row) {
  return rows.values + (size_t)row * (size_t)whole_lanes(rows.width);
}

static inline float *last_in_row(FeatureRows rows, int32_t row) {
  return feature_row(rows, row) + rows.width - 1;
}

// Adds up FEATURE_LANES numbers, in an order that suits vectors.
static inline float sum_of_lanes(const float *lanes) {
  enum { QUARTER = FEATURE_LANES / 4 };
  float sums[QUARTER];
  LANE_LOOP
  for (int i = 0; i < QUARTER; i++) {
    sums[i] = (lanes[i] + lanes[i + 2 * QUARTER]) + (lanes[i + QUARTER] + lanes[i + 3 * QUARTER]);
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

#endif
