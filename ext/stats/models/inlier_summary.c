#include "stats/models/inlier_summary.h"

static const double TWO_PI = 6.283185307179586;

bool summarize_inliers(Task *task, InlierSummary *summary, const Scaler *scaler,
                       CompleteRows inliers) {
  Points points;
  scaler_points(task, scaler, inliers, &points);
  ellipsoid_begin(task, &summary->ellipsoid, scaler->dimensions);
  double *workspace = ellipsoid_workspace(task, scaler->dimensions);
  GroupRows all = {.count = points.count};
  ellipsoid_fit(task, &summary->ellipsoid, &points, all, workspace);
  for (int d = 0; d < scaler->dimensions && task_tick(task, all.count); d++) {
    summary->ranges[d] = range_of(points_column(&points, d), all);
  }
  sqlite3_free(workspace);
  sqlite3_free(points.values);
  return task_ok(task);
}

void inlier_summary_end(InlierSummary *summary) { ellipsoid_end(&summary->ellipsoid); }

// By the Box-Muller transform.
static double draw_normal(Random *random) {
  double radius = sqrt(-2 * log(1 - random_share(random)));
  return radius * cos(TWO_PI * random_share(random));
}

void draw_inlier(const InlierSummary *summary, const Scaler *scaler, Random *random, double *row) {
  double z[MAX_MODEL_COLUMNS];
  double point[MAX_MODEL_COLUMNS];
  for (int d = 0; d < scaler->dimensions; d++) z[d] = draw_normal(random);
  ellipsoid_point(&summary->ellipsoid, z, point);
  for (int d = 0; d < scaler->dimensions; d++) {
    point[d] = min_real(max_real(point[d], summary->ranges[d].low), summary->ranges[d].high);
  }
  scaler_row(scaler, point, row);
}

void inlier_summary_encode(const InlierSummary *summary, ByteWriter *writer) {
  ellipsoid_encode(&summary->ellipsoid, writer);
  put_ranges(writer, summary->ranges, summary->ellipsoid.dimensions);
}

void inlier_summary_decode(Task *task, InlierSummary *summary, int dimensions, ByteReader *reader) {
  ellipsoid_decode(task, &summary->ellipsoid, dimensions, reader);
  take_ranges(reader, summary->ranges, dimensions);
}
