#include "stats/models/ellipsoid.h"

#include "stats/linear/factor.h"
#include "stats/linear/matrix.h"

// An axis is flat if its residuals are below this share of its coordinates, as in R's lm().
static const double FLAT_SHARE = 1e-7;

// sqrt(pi / 2)
static const double SD_PER_MEAN_DEVIATION = 1.2533141373155003;

// Any number made finite, even NaN.
static double made_finite(double x) { return max_real(min_real(x, DBL_MAX), -DBL_MAX); }

static int64_t slope_count(int dimensions) { return (int64_t)dimensions * (dimensions - 1) / 2; }

// The slopes of an axis on each earlier one.
static inline double *axis_slopes(const Ellipsoid *ellipsoid, int axis) {
  return ellipsoid->slopes + slope_count(axis);
}

bool ellipsoid_begin(Task *task, Ellipsoid *ellipsoid, int dimensions) {
  *ellipsoid = (Ellipsoid){.dimensions = dimensions};
  ellipsoid->axes = arena_alloc(task, dimensions, sizeof(EllipsoidAxis));
  ellipsoid->slopes = arena_alloc(task, slope_count(dimensions), sizeof(double));
  return ellipsoid->axes && ellipsoid->slopes;
}

void ellipsoid_copy(Ellipsoid *to, const Ellipsoid *from) {
  assert(to->dimensions == from->dimensions);
  to->rank = from->rank;
  memcpy(to->axes, from->axes, (size_t)from->dimensions * sizeof(EllipsoidAxis));
  memcpy(to->slopes, from->slopes, (size_t)slope_count(from->dimensions) * sizeof(double));
}

void ellipsoid_set_axis(Ellipsoid *ellipsoid, int axis, double center, double sd) {
  ellipsoid->axes[axis] = (EllipsoidAxis){.center = center, .sd = sd};
  memset(axis_slopes(ellipsoid, axis), 0, (size_t)axis * sizeof(double));
}

// It holds the factor's own workspace, a block of rows, and the factor.
double *ellipsoid_workspace(Task *task, int dimensions) {
  return arena_alloc(task, 2 * factor_workspace(dimensions) + factor_doubles(dimensions),
                     sizeof(double));
}

// A factor takes the first value of a row as its last column, so axis j is column j + 1 of R if the
// rows are rotated by one place.
static int place_in_row(int axis, int dimensions) { return (axis + 1) % dimensions; }

static Factor factor_points(Task *task, const Points *points, GroupRows rows, double *workspace) {
  int width = points->dimensions;
  double *block = workspace + factor_workspace(width);
  Factor factor = factor_view(block + factor_workspace(width), width);
  for (int32_t begin = 0; begin < rows.count && task_ok(task); begin += FACTOR_BLOCK) {
    int size = (int)min_int(FACTOR_BLOCK, rows.count - begin);
    for (int axis = 0; axis < width; axis++) {
      const double *column = points_column(points, axis);
      double *out = block + place_in_row(axis, width);
      for (int i = 0; i < size; i++, out += width) *out = column[group_row(rows, begin + i)];
    }
    if (begin == 0) factor_begin(factor, block);
    factor_add_rows(task, factor, block, size, workspace);
  }
  return factor;
}

// Reads an axis from R, once the rows of the earlier flat axes have been dropped from it.
static void read_axis(Ellipsoid *ellipsoid, int axis, Factor factor, int32_t count) {
  int column = axis + 1;
  int place = place_in_row(axis, ellipsoid->dimensions);
  double scale = factor.scale[place];
  double root_degrees = sqrt((double)max_int(count - 1, 1));

  double diagonal = factor_row(factor, column)[column];
  double squares = diagonal * diagonal; // of the coordinates about their mean
  for (int earlier = 0; earlier < axis; earlier++) {
    double entry = factor_row(factor, earlier + 1)[column];
    squares += entry * entry;
    double earlier_sd = ellipsoid->axes[earlier].sd;
    double slope = earlier_sd > 0 ? entry / scale / root_degrees / earlier_sd : 0;
    axis_slopes(ellipsoid, axis)[earlier] = made_finite(slope);
  }

  EllipsoidAxis *out = &ellipsoid->axes[axis];
  out->center = factor.shift[place] + factor.r[column] / factor.r[0] / scale;
  double flat_limit = FLAT_SHARE * sqrt(squares);
  out->sd = diagonal > flat_limit ? diagonal / scale / root_degrees : 0;
  // No residual of the fitted points is above the diagonal; doubling leaves room for rounding.
  out->tolerance = out->sd > 0 ? 0 : 2 * flat_limit / scale;
}

bool ellipsoid_fit(Task *task, Ellipsoid *ellipsoid, const Points *points, GroupRows rows,
                   double *workspace) {
  if (!task_ok(task)) return false;
  assert(rows.count > 0);
  Factor factor = factor_points(task, points, rows, workspace);
  if (!task_ok(task)) return false;
  ellipsoid->rank = 0;
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    read_axis(ellipsoid, axis, factor, rows.count);
    if (ellipsoid->axes[axis].sd > 0) {
      ellipsoid->rank++;
    } else {
      factor_drop(factor, axis + 1, workspace);
    }
  }
  return true;
}

bool ellipsoid_fit_all(Task *task, Ellipsoid *ellipsoid, const Points *points) {
  ArenaMark mark = arena_mark(task);
  double *workspace = ellipsoid_workspace(task, ellipsoid->dimensions);
  ellipsoid_fit(task, ellipsoid, points, (GroupRows){.count = points->count}, workspace);
  arena_release(task, mark);
  return task_ok(task);
}

// The residuals of `count` points, axis after axis. Their coordinates are `stride` apart.
static inline void find_residuals(const Ellipsoid *ellipsoid, const double *restrict coordinates,
                                  int64_t stride, int count, double *restrict residuals) {
  for (int axis = 0; axis < ellipsoid->dimensions; axis++, coordinates += stride) {
    double rest[TILE];
    for (int i = 0; i < count; i++) rest[i] = coordinates[i] - ellipsoid->axes[axis].center;
    const double *slopes = axis_slopes(ellipsoid, axis);
    for (int earlier = 0; earlier < axis; earlier++) {
      for (int i = 0; i < count; i++) rest[i] -= slopes[earlier] * residuals[earlier * count + i];
    }
    for (int i = 0; i < count; i++) residuals[axis * count + i] = rest[i];
  }
}

static inline void distances_from_residuals(const Ellipsoid *ellipsoid,
                                            const double *restrict residuals, int count,
                                            double *restrict out) {
  for (int i = 0; i < count; i++) out[i] = 0;
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    double sd = ellipsoid->axes[axis].sd;
    for (int i = 0; sd > 0 && i < count; i++) {
      double z = residuals[axis * count + i] / sd;
      out[i] += z * z;
    }
  }
  for (int i = 0; i < count; i++) out[i] = min_real(out[i], DBL_MAX); // also the NaN of an overflow
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    if (ellipsoid->axes[axis].sd > 0) continue;
    for (int i = 0; i < count; i++) {
      if (fabs(residuals[axis * count + i]) > ellipsoid->axes[axis].tolerance) out[i] = INFINITY;
    }
  }
}

VECTORIZED static void tile_residuals(const Ellipsoid *ellipsoid, const Points *points,
                                      int32_t begin, double *residuals) {
  find_residuals(ellipsoid, points->values + begin, points->stride, TILE, residuals);
}

VECTORIZED static void tile_mahalanobis(const Ellipsoid *ellipsoid, const double *residuals,
                                        double *out) {
  distances_from_residuals(ellipsoid, residuals, TILE, out);
}

static int64_t work_per_tile(const Ellipsoid *ellipsoid) {
  return (int64_t)ellipsoid->dimensions * (ellipsoid->dimensions + TILE);
}

void ellipsoid_distances(Task *task, const Ellipsoid *ellipsoid, const Points *points,
                         double *out) {
  double residuals[MAX_MODEL_COLUMNS * TILE];
  for (int32_t begin = 0; begin < points->count && task_tick(task, work_per_tile(ellipsoid));
       begin += TILE) {
    tile_residuals(ellipsoid, points, begin, residuals);
    tile_mahalanobis(ellipsoid, residuals, out + begin);
  }
}

double ellipsoid_distance(const Ellipsoid *ellipsoid, const double *point) {
  double residuals[MAX_MODEL_COLUMNS];
  double distance;
  find_residuals(ellipsoid, point, 1, 1, residuals);
  distances_from_residuals(ellipsoid, residuals, 1, &distance);
  return distance;
}

void ellipsoid_widen(Task *task, Ellipsoid *ellipsoid, const Points *points) {
  if (ellipsoid->rank == ellipsoid->dimensions) return;
  double residuals[MAX_MODEL_COLUMNS * TILE];
  double sums[MAX_MODEL_COLUMNS] = {0}; // of the residuals that are off the plane
  for (int32_t begin = 0; begin < points->count && task_tick(task, work_per_tile(ellipsoid));
       begin += TILE) {
    tile_residuals(ellipsoid, points, begin, residuals);
    int count = (int)min_int(TILE, points->count - begin);
    for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
      for (int i = 0; i < count; i++) {
        double size = fabs(residuals[axis * TILE + i]);
        if (size > ellipsoid->axes[axis].tolerance) sums[axis] += size;
      }
    }
  }
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    EllipsoidAxis *widened = &ellipsoid->axes[axis];
    double sd = min_real(SD_PER_MEAN_DEVIATION * sums[axis] / points->count, DBL_MAX);
    if (widened->sd > 0 || sd == 0) continue;
    widened->sd = sd;
    widened->tolerance = 0;
    ellipsoid->rank++;
  }
}

// How much an axis's coordinate moves with one standard deviation of the residual of `source`.
static double axis_loading(const Ellipsoid *ellipsoid, int axis, int source) {
  assert(source <= axis);
  double slope = source == axis ? 1 : axis_slopes(ellipsoid, axis)[source];
  return slope * ellipsoid->axes[source].sd;
}

double ellipsoid_covariance(const Ellipsoid *ellipsoid, int a, int b) {
  double sum = 0;
  for (int source = 0; source <= min_int(a, b); source++) {
    sum += axis_loading(ellipsoid, a, source) * axis_loading(ellipsoid, b, source);
  }
  return sum;
}

void ellipsoid_correlations(const Ellipsoid *ellipsoid, double *sds, double *correlations) {
  int dimensions = ellipsoid->dimensions;
  for (int axis = 0; axis < dimensions; axis++) {
    sds[axis] = 0;
    for (int source = 0; source <= axis; source++) {
      sds[axis] = hypot(sds[axis], axis_loading(ellipsoid, axis, source));
    }
  }
  memset(correlations, 0, sizeof(double) * dimensions * dimensions);
  for (int source = 0; source < dimensions; source++) {
    double loadings[MAX_MODEL_COLUMNS] = {0};
    for (int axis = source; axis < dimensions; axis++) {
      if (sds[axis] > 0) loadings[axis] = axis_loading(ellipsoid, axis, source) / sds[axis];
    }
    add_outer_product(correlations, loadings, 1, dimensions);
  }
}

void ellipsoid_point(const Ellipsoid *ellipsoid, const double *z, double *point) {
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    point[axis] = ellipsoid->axes[axis].center;
    for (int source = 0; source <= axis; source++) {
      point[axis] += axis_loading(ellipsoid, axis, source) * z[source];
    }
  }
}

void ellipsoid_encode(const Ellipsoid *ellipsoid, ByteWriter *writer) {
  for (int axis = 0; axis < ellipsoid->dimensions; axis++) {
    put_double(writer, ellipsoid->axes[axis].center);
    put_double(writer, ellipsoid->axes[axis].sd);
    put_double(writer, ellipsoid->axes[axis].tolerance);
  }
  put_doubles(writer, ellipsoid->slopes, slope_count(ellipsoid->dimensions));
}

void ellipsoid_decode(Task *task, Ellipsoid *ellipsoid, int dimensions, ByteReader *reader) {
  if (!ellipsoid_begin(task, ellipsoid, dimensions)) return;
  for (int axis = 0; axis < dimensions; axis++) {
    EllipsoidAxis *out = &ellipsoid->axes[axis];
    out->center = take_bounded(reader, -DBL_MAX, DBL_MAX);
    out->sd = take_bounded(reader, 0, DBL_MAX);
    out->tolerance = take_bounded(reader, 0, DBL_MAX);
    ellipsoid->rank += out->sd > 0;
  }
  for (int64_t i = 0; i < slope_count(dimensions); i++) {
    ellipsoid->slopes[i] = take_bounded(reader, -DBL_MAX, DBL_MAX);
  }
}
