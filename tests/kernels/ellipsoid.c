// stats/models/ellipsoid.c and the blame of reasons.c, against the covariance from plain sums.
#include "kernels.h"

#include "stats/linear/matrix.h"
#include "stats/models/reasons.h"

enum { DIMENSIONS = 4, POINTS = 3000 };

typedef struct {
  double mean[DIMENSIONS], covariance[DIMENSIONS][DIMENSIONS], precision[DIMENSIONS][DIMENSIONS];
} PlainMoments;

// Each column is the one before it plus noise, so that they are correlated.
static Points chained_points(Task *task, Random *random) {
  Points points;
  points_begin(task, &points, POINTS, DIMENSIONS);
  for (int i = 0; i < POINTS; i++) {
    double sum = 0;
    for (int d = 0; d < DIMENSIONS; d++) {
      sum += (random_share(random) + random_share(random)) / (d + 1);
      points_column(&points, d)[i] = sum * pow(10, d);
    }
  }
  return points;
}

static PlainMoments plain_moments(const Points *points) {
  PlainMoments plain = {0};
  for (int a = 0; a < DIMENSIONS; a++) {
    const double *x = points_column(points, a);
    for (int i = 0; i < POINTS; i++) plain.mean[a] += x[i] / POINTS;
    for (int b = 0; b <= a; b++) {
      const double *y = points_column(points, b);
      double sum = 0;
      for (int i = 0; i < POINTS; i++) sum += (x[i] - plain.mean[a]) * (y[i] - plain.mean[b]);
      plain.covariance[a][b] = plain.covariance[b][a] = sum / (POINTS - 1);
    }
  }
  memcpy(plain.precision, plain.covariance, sizeof plain.precision);
  invert_positive_definite((double *)plain.precision, DIMENSIONS);
  return plain;
}

// P (x - mean), and the squared distance.
static double pulls_of(const PlainMoments *plain, const double *point, double *pulls) {
  double centered[DIMENSIONS];
  for (int d = 0; d < DIMENSIONS; d++) centered[d] = point[d] - plain->mean[d];
  multiply_symmetric(pulls, (const double *)plain->precision, centered, DIMENSIONS);
  return dot_product(pulls, centered, DIMENSIONS);
}

static void test_fit(Task *task, const Points *points, const PlainMoments *plain) {
  Ellipsoid ellipsoid;
  ellipsoid_begin(task, &ellipsoid, DIMENSIONS);
  ellipsoid_fit_all(task, &ellipsoid, points);
  double sds[DIMENSIONS], correlations[DIMENSIONS * DIMENSIONS];
  ellipsoid_correlations(&ellipsoid, sds, correlations);
  for (int a = 0; a < DIMENSIONS; a++) {
    for (int b = 0; b < DIMENSIONS; b++) {
      double covariance = plain->covariance[a][b];
      expect_near("an-ellipsoid-has-the-covariance", ellipsoid_covariance(&ellipsoid, a, b),
                  covariance, 1e-11);
      expect_near("correlations-scale-to-the-covariance",
                  correlations[a * DIMENSIONS + b] * sds[a] * sds[b], covariance, 1e-11);
    }
  }
  const double z[DIMENSIONS] = {1, -2, 0.5, 3};
  double point[DIMENSIONS], pulls[DIMENSIONS];
  ellipsoid_point(&ellipsoid, z, point);
  expect_near("a-point-is-as-far-as-its-standard-scores", pulls_of(plain, point, pulls), 14.25,
              1e-9);
  expect_near("a-distance-is-mahalanobis", ellipsoid_distance(&ellipsoid, point), 14.25, 1e-9);
}

// The blame's ridge moves a score by a few percent, so near ties are not judged.
static void test_blame(Task *task, const Points *points, const PlainMoments *plain) {
  const double *columns[DIMENSIONS];
  for (int d = 0; d < DIMENSIONS; d++) columns[d] = points_column(points, d);
  const bool is_unusual[POINTS] = {0};
  ScoredRows scored = {.data = {columns, DIMENSIONS, {.count = POINTS}}, .is_unusual = is_unusual};
  uint8_t blamed[POINTS];
  find_top_columns(task, &scored, blamed);
  double least_share = 1;
  for (int i = 0; i < POINTS; i++) {
    double point[DIMENSIONS], z[DIMENSIONS], greatest = 0;
    copy_point(points, i, point);
    pulls_of(plain, point, z);
    for (int d = 0; d < DIMENSIONS; d++) {
      z[d] = fabs(z[d]) / sqrt(plain->precision[d][d]);
      greatest = fmax(greatest, z[d]);
    }
    if (greatest > 1) least_share = fmin(least_share, z[blamed[i]] / greatest);
  }
  expect_near("the-blamed-column-is-farthest-from-its-conditional-mean", least_share, 1, 0.05);
}

void test_ellipsoid(Task *task, Random *random) {
  Points points = chained_points(task, random);
  PlainMoments plain = plain_moments(&points);
  test_fit(task, &points, &plain);
  test_blame(task, &points, &plain);
}
