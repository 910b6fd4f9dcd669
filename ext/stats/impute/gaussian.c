#include "stats/impute/gaussian.h"

#include "stats/linear/matrix.h"

// Every round of EM but the last reads only this many rows.
enum { EM_ROUNDS = 8, EM_EARLY_ROWS = 512 };

// A row has full weight until its squared distance is this many times the usual one.
#define FULL_WEIGHT_LIMIT 3.0

// The ridge, in units of predictors / rows, is a constant plus a share of the ratio of noise to
// signal, which has a limit.
#define RIDGE_CONSTANT 0.005
#define RIDGE_NOISE_SHARE 0.2
#define NOISE_RATIO_LIMIT 10.0

// Added to every variance, so that the covariance can always be inverted.
#define LEAST_RIDGE 1e-7

#define GREATEST_LEVERAGE 0.99

// A prediction widens as it would under a multivariate t with this many degrees of freedom.
#define ROW_DEGREES 10.0

// A row less the mean, with its gaps filled by their conditional means.
typedef struct {
  double centered[MAX_ROW_WIDTH];
  int gaps[MAX_ROW_WIDTH];
  int gap_count;
  double covariance[MAX_ROW_WIDTH * MAX_ROW_WIDTH]; // [gap_count][gap_count]
} Completion;

static inline const double *precision_row(const Gaussian *gaussian, int row) {
  return gaussian->precision + (ptrdiff_t)row * gaussian->width;
}

// With precision P, the gaps M given the other values O have covariance inverse(P_MM), and mean
// -inverse(P_MM) P_MO x_O.
static void complete_row(const Gaussian *gaussian, const float *row, Completion *out) {
  int gap_count = 0;
  for (int i = 0; i < gaussian->width; i++) {
    bool missing = isnan(row[i]);
    out->centered[i] = missing ? 0 : row[i] - gaussian->mean[i];
    out->gaps[gap_count] = i;
    gap_count += missing;
  }
  out->gap_count = gap_count;
  double pull[MAX_ROW_WIDTH];
  for (int a = 0; a < gap_count; a++) {
    const double *precision = precision_row(gaussian, out->gaps[a]);
    pull[a] = dot_product(precision, out->centered, gaussian->width);
    for (int b = 0; b < gap_count; b++)
      out->covariance[a * gap_count + b] = precision[out->gaps[b]];
  }
  invert_positive_definite(out->covariance, gap_count);
  for (int a = 0; a < gap_count; a++) {
    const double *covariance = matrix_row(out->covariance, gap_count, a);
    out->centered[out->gaps[a]] = -dot_product(covariance, pull, gap_count);
  }
}

// The squared Mahalanobis distance of the values that a completed row had.
VECTORIZED static double squared_mahalanobis(const Gaussian *gaussian, const double *centered) {
  double product[MAX_ROW_WIDTH];
  multiply_symmetric(product, gaussian->precision, centered, gaussian->width);
  return dot_product(product, centered, gaussian->width);
}

// What one round of EM adds up, about the mean of the round before.
typedef struct {
  double weight;
  double sums[MAX_ROW_WIDTH];
  double products[MAX_ROW_WIDTH * MAX_ROW_WIDTH]; // [width][width]
} ExpectedSums;

VECTORIZED static void add_completion(ExpectedSums *total, const Completion *row, int width,
                                      double weight) {
  total->weight += weight;
  add_multiple(total->sums, row->centered, weight, width);
  add_outer_product(total->products, row->centered, weight, width);
  for (int a = 0; a < row->gap_count; a++) {
    double *products = matrix_row(total->products, width, row->gaps[a]);
    for (int b = 0; b < row->gap_count; b++) {
      products[row->gaps[b]] += weight * row->covariance[a * row->gap_count + b];
    }
  }
}

static double row_weight(const Gaussian *gaussian, double squared_distance) {
  double limit = FULL_WEIGHT_LIMIT * gaussian->width;
  return squared_distance > limit ? limit / squared_distance : 1;
}

static void set_precision(Gaussian *gaussian, const double *covariance, double ridge) {
  int width = gaussian->width;
  memcpy(gaussian->precision, covariance, sizeof(double) * width * width);
  for (int i = 0; i < width; i++) {
    bool is_predictor = i < width - 1;
    gaussian->precision[i * width + i] += LEAST_RIDGE + (is_predictor ? ridge : 0);
  }
  invert_positive_definite(gaussian->precision, width);
}

// The noise is the residual variance of the response, and the signal the sum of its squared
// coefficients (Hoerl, Kennard and Baldwin, 1975).
static double suitable_ridge(const Gaussian *gaussian, int32_t count) {
  int predictors = gaussian->width - 1;
  const double *precision = precision_row(gaussian, predictors);
  double variance = 1 / precision[predictors];
  double squares = dot_product(precision, precision, predictors) * variance * variance;
  double noise_ratio = min_real(variance / squares, NOISE_RATIO_LIMIT);
  return (RIDGE_CONSTANT + RIDGE_NOISE_SHARE * noise_ratio) * predictors / count;
}

static void em_round(Gaussian *gaussian, Task *task, FeatureRows rows, double ridge) {
  int width = gaussian->width;
  ExpectedSums total;
  total.weight = 0;
  memset(total.sums, 0, sizeof total.sums);
  memset(total.products, 0, sizeof(double) * width * width);
  Completion row;
  for (int32_t i = 0; i < rows.count && task_tick(task, (int64_t)width * width); i++) {
    complete_row(gaussian, feature_row(rows, i), &row);
    double weight = row_weight(gaussian, squared_mahalanobis(gaussian, row.centered));
    add_completion(&total, &row, width, weight);
  }
  if (!task_ok(task)) return;
  double *shift = total.sums;
  double *covariance = total.products;
  for (int i = 0; i < width; i++) shift[i] /= total.weight;
  for (int i = 0; i < width; i++) {
    gaussian->mean[i] += shift[i];
    for (int j = 0; j < width; j++) {
      covariance[i * width + j] = covariance[i * width + j] / total.weight - shift[i] * shift[j];
    }
  }
  gaussian->weight = total.weight;
  gaussian->response_variance = covariance[width * width - 1] + LEAST_RIDGE;
  set_precision(gaussian, covariance, ridge);
}

void gaussian_fit(Gaussian *gaussian, Task *task, FeatureRows rows) {
  int width = rows.width;
  assert(width >= 2 && rows.count > 0);
  gaussian->width = width;
  memset(gaussian->mean, 0, sizeof gaussian->mean);
  memset(gaussian->precision, 0, sizeof(double) * width * width);
  for (int i = 0; i < width; i++) gaussian->precision[i * width + i] = 1;

  FeatureRows early_rows = rows;
  early_rows.count = (int32_t)min_int(rows.count, EM_EARLY_ROWS);
  double ridge = (double)width / rows.count;
  for (int round = 1; round <= EM_ROUNDS && task_ok(task); round++) {
    em_round(gaussian, task, round < EM_ROUNDS ? early_rows : rows, ridge);
    ridge = suitable_ridge(gaussian, rows.count);
  }
}

double gaussian_coefficient(const Gaussian *gaussian, int predictor) {
  int last = gaussian->width - 1;
  return -precision_row(gaussian, last)[predictor] / precision_row(gaussian, last)[last];
}

Conditional gaussian_predict(const Gaussian *gaussian, float *row) {
  int last = gaussian->width - 1;
  double response = row[last] - gaussian->mean[last];
  row[last] = NAN;
  Completion completion;
  complete_row(gaussian, row, &completion);
  double variance = completion.covariance[completion.gap_count * completion.gap_count - 1];
  double complete_variance = 1 / precision_row(gaussian, last)[last];
  double distance = max_real(squared_mahalanobis(gaussian, completion.centered), 0);
  int observed = gaussian->width - completion.gap_count;
  Conditional found = {.gap_variance =
                           max_real(variance - complete_variance, 0) / gaussian->response_variance,
                       .widening = (ROW_DEGREES + distance) / (ROW_DEGREES + observed)};
  if (!isnan(response)) {
    // Leaving a row out divides its residual by 1 - leverage.
    double residual = response - completion.centered[last];
    double weight = row_weight(gaussian, distance + residual * residual / variance);
    double leverage = min_real(weight * (1 + distance) / gaussian->weight, GREATEST_LEVERAGE);
    found.pull = residual * leverage / (1 - leverage);
    completion.centered[last] -= found.pull;
  }
  for (int a = 0; a < completion.gap_count; a++) {
    int gap = completion.gaps[a];
    row[gap] = (float)(gaussian->mean[gap] + completion.centered[gap]);
  }
  return found;
}
