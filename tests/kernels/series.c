// The Kalman smoother of stats/series/, against the inverse of the whole covariance matrix, and the
// choice of a transform.
#include "kernels.h"

#include "stats/linear/matrix.h"
#include "stats/series/model.h"
#include "stats/series/smoother.h"

enum { ROWS = 24, LONGEST_RUN = 4 };

// Stands for the unknown level. It and the smoother's own prior limit the agreement.
static const double LEVEL_VARIANCE = 1e7, TOLERANCE = 1e-4;

// Half the variance of a part's change over a lag, up to a factor.
static double semivariance(int part, double lag) {
  double time_scale = part < 4 ? 2 : 16;
  if (part == 0) return lag > 0;
  if (part == 1) return lag;
  double faded = 1 - exp(-lag / time_scale);
  return part % 2 == 0 ? faded : lag - time_scale * faded;
}

// The generalised covariance of a part whose change over one step has a variance of 1.
static double part_covariance(int part, double a, double b) {
  return -semivariance(part, fabs(a - b)) / (2 * semivariance(part, 1));
}

// The precision Q of the rows, and u = Q y.
typedef struct {
  double q[ROWS * ROWS], u[ROWS];
} DenseModel;

static DenseModel dense_model(Series series, const LevelModel *model) {
  DenseModel dense;
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j < ROWS; j++) {
      double sum = LEVEL_VARIANCE;
      for (int part = 0; part < LEVEL_PARTS; part++) {
        sum += model->variances[part] * part_covariance(part, series.times[i], series.times[j]);
      }
      dense.q[i * ROWS + j] = sum;
    }
  }
  invert_positive_definite(dense.q, ROWS);
  multiply_symmetric(dense.u, dense.q, series.values, ROWS);
  return dense;
}

// By generalised least squares on the indicator z of the rows: z' Q y and z' Q z.
static void expect_offset(const char *name, Offset found, const DenseModel *dense, int begin,
                          int end) {
  Offset expected = {0};
  for (int i = begin; i < end; i++) {
    expected.sum += dense->u[i];
    for (int j = begin; j < end; j++) expected.precision += dense->q[i * ROWS + j];
  }
  expect_near(name, found.sum, expected.sum, TOLERANCE);
  expect_near(name, found.precision, expected.precision, TOLERANCE);
}

static void test_offsets(const Smoother *smoother, const DenseModel *dense) {
  for (int row = 1; row + LONGEST_RUN < ROWS; row++) {
    expect_offset("a-step-is-its-gls-estimate", offset_of_step(smoother, row), dense, row, ROWS);
    Offset offsets[LONGEST_RUN];
    offsets_of_runs(smoother, row, LONGEST_RUN, offsets);
    for (int n = 1; n <= LONGEST_RUN; n++) {
      expect_offset("a-run-is-its-gls-estimate", offsets[n - 1], dense, row, row + n);
    }
  }
}

// The smoother's prior on the first level grows with the walk, which adds up to 1% to a trace.
static void test_gradient(const Smoother *smoother, const DenseModel *dense) {
  const double *times = smoother->series.times;
  for (int part = 0; part < LEVEL_PARTS; part++) {
    double gradient = 0; // u' K u - trace(Q K)
    for (int i = 0; i < ROWS; i++) {
      for (int j = 0; j < ROWS; j++) {
        double weight = dense->u[i] * dense->u[j] - dense->q[i * ROWS + j];
        gradient += weight * part_covariance(part, times[i], times[j]);
      }
    }
    double found = smoother->observed.variances[part] - smoother->foreseen.variances[part];
    expect_near("the-smoother-has-the-gradient-of-the-likelihood", found, gradient, 0.02);
  }
}

static void test_smoother(Task *task, Random *random) {
  double times[ROWS] = {0};
  for (int i = 1; i < ROWS; i++) times[i] = times[i - 1] + 0.3 + 3 * random_share(random);
  double *values = random_values(task, random, ROWS);
  Series series = {times, values, ROWS, .step = 1, .long_step = 3};
  LevelModel model = {{0.5, 0.2, 0.9, 0.3, 0.7, 0.1}};
  const double no_steps[ROWS] = {0};
  Smoother smoother = smoother_begin(task, series, no_steps, &model, 0);
  smooth(task, &smoother);
  DenseModel dense = dense_model(series, &model);
  test_offsets(&smoother, &dense);
  test_gradient(&smoother, &dense);

  for (int row = 0; row < ROWS; row++) {
    double value = values[row], variance = 1 / dense.q[row * ROWS + row];
    for (int is_blank = 0; is_blank <= 1; is_blank++) {
      values[row] = is_blank ? NAN : value;
      smooth(task, &smoother);
      expect_near("a-row-is-predicted-from-the-others", smoother.expected[row],
                  value - dense.u[row] * variance, TOLERANCE);
      expect_near("a-prediction-has-the-conditional-variance", smoother.variances[row], variance,
                  TOLERANCE);
    }
    values[row] = value;
  }
}

static void test_transform(void) {
  const Transform root = {3};
  const double xs[] = {-5, 2, 4, 1000}, h = 1e-5;
  for (int i = 0; i < COUNT_OF(xs); i++) {
    double y = transform_value(root, xs[i]);
    double rise = transform_value(root, xs[i] + h) - transform_value(root, xs[i] - h);
    expect_near("a-transform-has-its-inverse", transform_back(root, y), xs[i], 1e-14);
    expect_near("a-transform-has-its-slope", transform_slope(root, y), rise / (2 * h), 1e-7);
  }
}

// Of a line that rises tenfold, with noise that grows as a power of its level.
static bool takes_square_roots(Task *task, Random *random, double power) {
  enum { COUNT = 600 };
  double times[COUNT];
  double *values = random_values(task, random, COUNT);
  for (int i = 0; i < COUNT; i++) {
    double level = 100 + 900.0 * i / COUNT;
    times[i] = i;
    values[i] = level + 10 * pow(level / 300, power) * values[i];
  }
  Readings readings = gather_readings(task, (SeriesRows){times, values, .count = COUNT});
  return isfinite(fit_series_model(task, &readings, NO_CYCLE).transform.knee);
}

void test_series(Task *task, Random *random) {
  test_smoother(task, random);
  test_transform();
  // Roots shrink any errors, so without their Jacobian they would always be taken.
  expect_true("even-noise-takes-no-transform", !takes_square_roots(task, random, 0));
  expect_true("noise-that-grows-takes-square-roots", takes_square_roots(task, random, 0.5));
}
