#include "stats/models/scaler.h"

#include "stats/order/sample.h"

// The robust spread caps each deviation at DEVIATION_CAP times this quantile of the nonzero ones.
static const double DEVIATION_QUANTILE = 0.9, DEVIATION_CAP = 3;

enum { ROUGH_MEDIAN_VALUES = 15 };

// Unscaled columns are brought near 2^450. That leaves their squares the most room below, while
// their sums stay finite.
enum { UNSCALED_EXPONENT = 450, GREATEST_SHIFT = 1000 };

// Rounding moves a distance by less than this share of the size of the coordinates.
static const double ROUNDING_SHARE = 4 * DBL_EPSILON;

// Distances that differ by more than this share never tie, however large the coordinates.
static const double WIDEST_TIE = 1e-6;

static void gather_column(CompleteRows data, int column, double power, double *out) {
  const double *values = data.columns[column];
  for (int32_t i = 0; i < data.rows.count; i++) out[i] = values[group_row(data.rows, i)] * power;
}

// The median of a few evenly spaced values. Unlike the mean, a wild value cannot pull it so far
// from the others that subtracting it would round away their differences.
static double rough_median(Task *task, const double *values, int32_t count) {
  double spaced[ROUGH_MEDIAN_VALUES];
  int size = (int)min_int(count, ROUGH_MEDIAN_VALUES);
  for (int i = 0; i < size; i++) spaced[i] = values[(int64_t)i * count / size];
  return array_at_rank(task, spaced, size, (size - 1) / 2);
}

// Centres on the median, and scales by the mean absolute deviation with the largest deviations
// capped. Unlike the median absolute deviation, that is not 0 when most values are the same.
static void fit_robust_scale(Task *task, const double *values, int32_t count, Scratch *scratch,
                             ColumnScale *scale) {
  Sample sample;
  sample_of_column(&sample, task, values, count, scratch);
  if (sample.count == 0) return;
  double center = sample_at(&sample, (count - 1) / 2);

  double *deviations = scratch->values;
  int32_t nonzero = 0;
  for (int32_t i = 0; i < count; i++) {
    deviations[nonzero] = fabs(values[i] - center);
    nonzero += values[i] != center;
  }
  assert(nonzero > 0);
  int64_t rank = (int64_t)(DEVIATION_QUANTILE * (nonzero - 1));
  double cap = DEVIATION_CAP * array_at_rank(task, deviations, nonzero, rank);

  double sum = 0;
  for (int32_t i = 0; i < count; i++) sum += min_real(fabs(values[i] - center), cap);
  scale->center = center;
  scale->spread = max_real(sum / count, DBL_MIN);
}

static void fit_sd_scale(Task *task, const double *values, int32_t count, ColumnScale *scale) {
  scale->center = rough_median(task, values, count);
  Moments moments = moments_of(task, values, count, scale->center);
  scale->spread = moments_mean_sd(&moments).sd;
}

static void count_dimensions(Scaler *scaler) {
  int varying = 0;
  for (int column = 0; column < scaler->columns; column++) {
    varying += !column_is_constant(&scaler->scales[column]);
  }
  scaler->dimensions = (int)max_int(varying, 1);
}

// Finds the constant columns, and gives each of the others its power of two.
static void choose_powers(Task *task, Scaler *scaler, CompleteRows data) {
  double overall = 0;
  for (int column = 0; column < data.count && task_tick(task, data.rows.count); column++) {
    Extent range = extent_of(data.columns[column], data.rows);
    if (range.low == range.high) {
      scaler->scales[column] = (ColumnScale){.power = 1, .center = range.low, .spread = 0};
      continue;
    }
    double largest = max_real(-range.low, range.high);
    scaler->scales[column] = (ColumnScale){.power = scale_for(largest), .center = 0, .spread = 1};
    overall = max_real(overall, largest);
  }
  scaler->unit = 1;
  if (scaler->scaling != SCALING_NONE || overall == 0 || !task_ok(task)) return;
  int shift = (int)min_int(UNSCALED_EXPONENT - ilogb(overall), GREATEST_SHIFT);
  scaler->unit = ldexp(1, -shift);
  for (int column = 0; column < data.count; column++) {
    if (!column_is_constant(&scaler->scales[column]))
      scaler->scales[column].power = ldexp(1, shift);
  }
}

// `x` has been multiplied by the scale's power.
static inline double coordinate_of(ColumnScale scale, double x) {
  double coordinate = (x - scale.center) / scale.spread;
  return max_real(min_real(coordinate, LARGEST_COORDINATE), -LARGEST_COORDINATE);
}

VECTORIZED static void to_coordinates(ColumnScale scale, double *values, int32_t count) {
  for (int32_t i = 0; i < count; i++) values[i] = coordinate_of(scale, values[i]);
}

// Makes room for the points. If all columns are constant, that is all there is to do.
static bool begin_scaled_points(Task *task, const Scaler *scaler, int32_t count, Points *points) {
  if (!points_begin(task, points, count, scaler->dimensions)) return false;
  if (scaler->dimensions == 1) memset(points->values, 0, (size_t)count * sizeof(double));
  return true;
}

bool scaler_fit(Task *task, Scaler *scaler, Scaling scaling, CompleteRows data, Points *points) {
  int32_t count = data.rows.count;
  assert(count > 0 && data.count <= MAX_MODEL_COLUMNS);
  *points = (Points){0};
  scaler->scaling = scaling;
  scaler->columns = data.count;
  choose_powers(task, scaler, data);
  if (!task_ok(task)) return false;
  count_dimensions(scaler);
  if (!begin_scaled_points(task, scaler, count, points)) return false;

  Scratch scratch = {0};
  int dimension = 0;
  for (int column = 0; column < data.count && task_tick(task, count); column++) {
    ColumnScale *scale = &scaler->scales[column];
    if (column_is_constant(scale)) continue;
    double *values = points_column(points, dimension++);
    gather_column(data, column, scale->power, values);
    if (scaling == SCALING_SD) fit_sd_scale(task, values, count, scale);
    if (scaling == SCALING_ROBUST) fit_robust_scale(task, values, count, &scratch, scale);
    to_coordinates(*scale, values, count);
  }
  sqlite3_free(scratch.values);
  return task_ok(task);
}

bool scaler_points(Task *task, const Scaler *scaler, CompleteRows data, Points *points) {
  assert(data.count == scaler->columns);
  if (!begin_scaled_points(task, scaler, data.rows.count, points)) return false;
  int dimension = 0;
  for (int column = 0; column < data.count && task_tick(task, data.rows.count); column++) {
    ColumnScale scale = scaler->scales[column];
    if (column_is_constant(&scale)) continue;
    double *values = points_column(points, dimension++);
    gather_column(data, column, scale.power, values);
    to_coordinates(scale, values, data.rows.count);
  }
  return task_ok(task);
}

void scaler_point(const Scaler *scaler, const double *row, double *point) {
  point[0] = 0;
  int dimension = 0;
  for (int column = 0; column < scaler->columns; column++) {
    ColumnScale scale = scaler->scales[column];
    if (!column_is_constant(&scale))
      point[dimension++] = coordinate_of(scale, row[column] * scale.power);
  }
}

int scaler_departure(const Scaler *scaler, const double *row) {
  for (int column = 0; column < scaler->columns; column++) {
    const ColumnScale *scale = &scaler->scales[column];
    if (column_is_constant(scale) && row[column] != scale->center) return column;
  }
  return NO_DEPARTURE;
}

int scaler_column(const Scaler *scaler, int dimension) {
  int varying = 0;
  for (int column = 0; column < scaler->columns; column++) {
    if (column_is_constant(&scaler->scales[column])) continue;
    if (varying == dimension) return column;
    varying++;
  }
  return 0;
}

void scaler_row(const Scaler *scaler, const double *point, double *row) {
  int dimension = 0;
  for (int column = 0; column < scaler->columns; column++) {
    ColumnScale scale = scaler->scales[column];
    double coordinate = column_is_constant(&scale) ? 0 : point[dimension++];
    row[column] = (coordinate * scale.spread + scale.center) / scale.power;
  }
}

// The size counts the center too, since a value such as 1000.1 was rounded before it was centred.
double scaler_tie_limit(const Scaler *scaler, const double *point, int step, double distance) {
  if (scaler->scaling == SCALING_NONE) return distance;
  double length = sqrt(distance);
  double size = length;
  for (int column = 0; column < scaler->columns; column++) {
    ColumnScale scale = scaler->scales[column];
    if (column_is_constant(&scale)) continue;
    size += fabs(*point) + fabs(scale.center / scale.spread) + length;
    point += step;
  }
  length += min_real(ROUNDING_SHARE * size, WIDEST_TIE * length);
  return min_real(length * length, DBL_MAX);
}

void put_ranges(ByteWriter *writer, const Extent *ranges, int count) {
  for (int i = 0; i < count; i++) {
    put_double(writer, ranges[i].low);
    put_double(writer, ranges[i].high);
  }
}

void take_ranges(ByteReader *reader, Extent *ranges, int count) {
  for (int i = 0; i < count; i++) {
    ranges[i].low = take_coordinate(reader);
    ranges[i].high = take_bounded(reader, ranges[i].low, LARGEST_COORDINATE);
  }
}

void scaler_encode(const Scaler *scaler, ByteWriter *writer) {
  assert(scaler->scaling != SCALING_NONE);
  for (int column = 0; column < scaler->columns; column++) {
    put_double(writer, scaler->scales[column].power);
    put_double(writer, scaler->scales[column].center);
    put_double(writer, scaler->scales[column].spread);
  }
}

bool scaler_decode(Scaler *scaler, Scaling scaling, int columns, ByteReader *reader) {
  if (!reader_require(reader, columns >= 1 && columns <= MAX_MODEL_COLUMNS)) return false;
  scaler->scaling = scaling;
  scaler->columns = columns;
  scaler->unit = 1;
  for (int column = 0; column < columns; column++) {
    ColumnScale *scale = &scaler->scales[column];
    scale->power = take_bounded(reader, DBL_MIN, DBL_MAX);
    scale->center = take_bounded(reader, -DBL_MAX, DBL_MAX);
    scale->spread = take_bounded(reader, 0, DBL_MAX);
  }
  count_dimensions(scaler);
  return !reader->failed;
}
