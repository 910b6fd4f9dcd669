// The squared distance from the mean, by the sample covariance.
#include "stats/models/ellipsoid.h"
#include "stats/models/method.h"

void score_mahalanobis(Task *task, const Points *points, const MethodSettings *settings,
                       Scoring *out) {
  (void)settings;
  Ellipsoid ellipsoid;
  ellipsoid_begin(&ellipsoid, task, points);
  GroupRows all = {.count = points->count};
  out->threshold = ellipsoid_threshold(ellipsoid_fit(&ellipsoid, all));
  ellipsoid_distances(&ellipsoid, all, out->scores);
  ellipsoid_end(&ellipsoid);
}
