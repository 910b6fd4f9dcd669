// How a model turns rows into points: each column is centred and scaled, and those that were
// constant are left out. If all were, the points have one coordinate, which is 0.
#ifndef OUTLIER_STATS_MODELS_SCALER_H
#define OUTLIER_STATS_MODELS_SCALER_H

#include "base/byte_stream.h"
#include "stats/neighbors/points.h"

// Coordinates are clamped to this size, so that a sum of their squares is finite.
#define LARGEST_COORDINATE 0x1p500

typedef enum {
  SCALING_SD,    // by the standard deviation
  SCALING_NONE,  // all columns by one power of two, which is exact
  SCALING_ROBUST // by a winsorized mean absolute deviation
} Scaling;

// Rows of columns that hold finite values there.
typedef struct {
  const double *const *columns;
  int count; // of columns
  GroupRows rows;
} CompleteRows;

// A value x has the coordinate (x * power - center) / spread. `power` is a power of two, which
// keeps the arithmetic from overflow. A constant column has a power of 1, its value as the center,
// and a spread of 0.
typedef struct {
  double power, center, spread;
} ColumnScale;

typedef struct {
  Scaling scaling;
  int columns, dimensions;
  double unit; // what a distance of 1 between points is as a score
  ColumnScale scales[MAX_MODEL_COLUMNS];
} Scaler;

static inline bool column_is_constant(const ColumnScale *scale) { return scale->spread == 0; }

// Fits the scaler to at least one row, and makes the rows' points. False on failure.
INTERNAL bool scaler_fit(Task *task, Scaler *scaler, Scaling scaling, CompleteRows data,
                         Points *points);

INTERNAL bool scaler_points(Task *task, const Scaler *scaler, CompleteRows data, Points *points);

INTERNAL void scaler_point(const Scaler *scaler, const double *row, double *point);

// The first constant column from whose value the row differs.
enum { NO_DEPARTURE = -1 };
INTERNAL int scaler_departure(const Scaler *scaler, const double *row);

// The column that a dimension stands for; the first, if all are constant.
INTERNAL int scaler_column(const Scaler *scaler, int dimension);

// The row that a point stands for.
INTERNAL void scaler_row(const Scaler *scaler, const double *point, double *row);

// The greatest squared distance that may be equal to `distance` but for the rounding that scaling
// brought. Both are measured from `point`, whose coordinates are `step` apart.
INTERNAL double scaler_tie_limit(const Scaler *scaler, const double *point, int step,
                                 double distance);

static inline double take_coordinate(ByteReader *reader) {
  return take_bounded(reader, -LARGEST_COORDINATE, LARGEST_COORDINATE);
}

// Ranges of coordinates.
INTERNAL void put_ranges(ByteWriter *writer, const Extent *ranges, int count);
INTERNAL void take_ranges(ByteReader *reader, Extent *ranges, int count);

// A scaler under SCALING_NONE is never stored.
INTERNAL void scaler_encode(const Scaler *scaler, ByteWriter *writer);
INTERNAL bool scaler_decode(Scaler *scaler, Scaling scaling, int columns, ByteReader *reader);

#endif
