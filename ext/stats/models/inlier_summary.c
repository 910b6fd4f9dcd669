#include "stats/models/inlier_summary.h"

static const double TWO_PI = 6.283185307179586;

bool summarize_inliers(Task *task, InlierSummary *summary, const Scaler *scaler,
                       CompleteRows inliers) {
  ellipsoid_begin(task, &summary->ellipsoid, scaler->dimensions);
  ArenaMark mark = arena_mark(task);
  Points points;
  scaler_points(task, scaler, inliers, &points);
  ellipsoid_fit_all(task, &summary->ellipsoid, &points);
  GroupRows all = {.count = points.count};
  for (int d = 0; d < scaler->dimensions && task_tick(task, all.count); d++) {
    summary->ranges[d] = extent_of(points_column(&points, d), all);
  }
  arena_release(task, mark);
  return task_ok(task);
}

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
    point[d] = extent_clamp(summary->ranges[d], point[d]);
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
