#include "stats/models/blame.h"

#include "stats/linear/matrix.h"

// Each variance grows by this share, and by RIDGE_PER_RATIO times the columns over the rows. That
// keeps exact relations, and the chance ones among few rows, from deciding everything.
static const double LEAST_BLAME_RIDGE = 1e-3, RIDGE_PER_RATIO = 0.2;

// Fills a row of weights w for each dimension j, such that w . (x - center) is how many standard
// deviations x_j is from its mean given the others. With precision P, they are P_j / sqrt(P_jj).
static void find_blame_weights(const Ellipsoid *inliers, int64_t count, double *weights) {
  int dimensions = inliers->dimensions;
  double ridge = LEAST_BLAME_RIDGE + RIDGE_PER_RATIO * dimensions / (double)count;
  double sds[MAX_MODEL_COLUMNS];
  ellipsoid_correlations(inliers, sds, weights);
  for (int j = 0; j < dimensions; j++) {
    matrix_row(weights, dimensions, j)[j] += sds[j] > 0 ? ridge : 1;
    if (sds[j] == 0) sds[j] = 1;
  }
  invert_positive_definite(weights, dimensions);
  for (int j = 0; j < dimensions; j++) {
    double *row = matrix_row(weights, dimensions, j);
    double root_precision = sqrt(row[j]);
    for (int k = 0; k < dimensions; k++) row[k] = row[k] / root_precision / sds[k];
  }
}

// How many standard deviations a coordinate is from what the others imply. A row that is far out
// can imply, by a slight correlation, a value that no inlier comes near. So the distance counts
// only as far as the end of the inliers' range.
static double surprise_of(const InlierSummary *inliers, const double *weights, const double *point,
                          int dimension) {
  const Ellipsoid *ellipsoid = &inliers->ellipsoid;
  double z = 0;
  for (int d = 0; d < ellipsoid->dimensions; d++) {
    z += weights[d] * (point[d] - ellipsoid->axes[d].center);
  }
  Range range = inliers->ranges[dimension];
  double room = z > 0 ? point[dimension] - range.low : range.high - point[dimension];
  // A coordinate's own weight is 1 over its conditional standard deviation.
  return min_real(fabs(z), fabs(room) * weights[dimension]);
}

static int most_surprising_dimension(const InlierSummary *inliers, const double *weights,
                                     const double *point) {
  int dimensions = inliers->ellipsoid.dimensions;
  int most = 0;
  double greatest = 0;
  for (int d = 0; d < dimensions; d++, weights += dimensions) {
    double surprise = surprise_of(inliers, weights, point, d);
    if (surprise > greatest) {
      greatest = surprise;
      most = d;
    }
  }
  return most;
}

bool blame_columns(Task *task, const Scaler *scaler, const InlierSummary *inliers, int64_t count,
                   CompleteRows data, uint8_t *blamed) {
  int64_t size = (int64_t)scaler->dimensions * scaler->dimensions;
  double *weights = task_alloc(task, size, sizeof(double));
  if (task_tick(task, size * scaler->dimensions))
    find_blame_weights(&inliers->ellipsoid, count, weights);
  for (int32_t i = 0; weights && i < data.rows.count && task_tick(task, size); i++) {
    int32_t row = group_row(data.rows, i);
    double values[MAX_MODEL_COLUMNS];
    for (int column = 0; column < data.count; column++) values[column] = data.columns[column][row];
    int column = scaler_departure(scaler, values);
    if (column == NO_DEPARTURE) {
      double point[MAX_MODEL_COLUMNS];
      scaler_point(scaler, values, point);
      column = scaler_column(scaler, most_surprising_dimension(inliers, weights, point));
    }
    blamed[row] = (uint8_t)column;
  }
  sqlite3_free(weights);
  return task_ok(task);
}
