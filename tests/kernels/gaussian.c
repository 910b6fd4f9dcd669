// stats/impute/gaussian.c, against a closed form and against refitting.
#include "kernels.h"

#include "stats/impute/gaussian.h"
#include "stats/linear/matrix.h"

// Uniform predictors of unit variance, so that no row is far enough out to lose weight. The
// response is their sum and some noise, scaled to unit variance too.
static FeatureRows linear_rows(Task *task, Random *random, int count, int width) {
  FeatureRows rows = {arena_alloc_zeroed(task, (int64_t)count * whole_lanes(width), sizeof(float)),
                      count, width};
  for (int i = 0; i < count; i++) {
    const double *values = random_values(task, random, width);
    double sum = 0;
    for (int j = 0; j < width; j++) {
      feature_row(rows, i)[j] = (float)(sqrt(3) * values[j]);
      sum += sqrt(3) * values[j];
    }
    *last_in_row(rows, i) = (float)(sum / sqrt(width));
  }
  return rows;
}

typedef struct {
  double x, y, xx, xy, yy; // the means, and the mean products about them
} PairMoments;

static PairMoments moments_of_pairs(FeatureRows rows, int step) {
  PairMoments m = {0};
  double share = (double)step / rows.count;
  for (int i = 0; i < rows.count; i += step) {
    double x = feature_row(rows, i)[0], y = feature_row(rows, i)[1];
    m = (PairMoments){m.x + share * x, m.y + share * y, m.xx + share * x * x, m.xy + share * x * y,
                      m.yy + share * y * y};
  }
  return (PairMoments){m.x, m.y, m.xx - m.x * m.x, m.xy - m.x * m.y, m.yy - m.y * m.y};
}

// Where only x has gaps, the greatest likelihood has a closed form (Anderson, 1957): the moments of
// y in all the rows, and the regression of x on y in the complete ones.
static void test_em(Task *task, Random *random) {
  FeatureRows rows = linear_rows(task, random, 500, 2);
  PairMoments all = moments_of_pairs(rows, 1), complete = moments_of_pairs(rows, 2);
  double slope = complete.xy / complete.yy;
  for (int i = 1; i < rows.count; i += 2) feature_row(rows, i)[0] = NAN;

  Gaussian gaussian;
  gaussian_fit(&gaussian, task, rows);
  double covariance[4];
  memcpy(covariance, gaussian.precision, sizeof covariance);
  invert_positive_definite(covariance, 2);
  expect_near("em-finds-the-likeliest-mean", gaussian.mean[0],
              complete.x + slope * (all.y - complete.y), 0.01);
  expect_near("em-finds-the-likeliest-covariance", covariance[1], slope * all.yy, 0.01);
  expect_near("em-adds-the-conditional-variance-of-gaps", covariance[0],
              complete.xx + slope * slope * (all.yy - complete.yy), 0.01);
}

static float prediction_of(const Gaussian *gaussian, const float *features, float response) {
  float row[MAX_ROW_WIDTH];
  memcpy(row, features, sizeof(float) * gaussian->width);
  row[gaussian->width - 1] = response;
  gaussian_predict(gaussian, row);
  return row[gaussian->width - 1];
}

// The ridge differs a little between the two fits, so they agree only to a share of a row's pull.
static void test_leaving_out(Task *task, Random *random) {
  enum { ROWS = 40, WIDTH = 4 };
  FeatureRows rows = linear_rows(task, random, ROWS, WIDTH);
  FeatureRows others = linear_rows(task, random, ROWS - 1, WIDTH);
  Gaussian with, without;
  gaussian_fit(&with, task, rows);
  double errors = 0, pulls = 0;
  for (int left = 0; left < ROWS; left++) {
    for (int i = 0; i < others.count; i++) {
      memcpy(feature_row(others, i), feature_row(rows, i + (i >= left)), sizeof(float) * WIDTH);
    }
    gaussian_fit(&without, task, others);
    const float *row = feature_row(rows, left);
    double refitted = prediction_of(&without, row, NAN);
    errors += fabs(prediction_of(&with, row, row[WIDTH - 1]) - refitted);
    pulls += fabs(prediction_of(&with, row, NAN) - refitted);
  }
  expect_near("a-fitted-row-is-predicted-as-by-a-fit-without-it", errors / pulls, 0, 0.1);
}

void test_gaussian(Task *task, Random *random) {
  test_em(task, random);
  test_leaving_out(task, random);
}
