// stats/order/, against qsort(), and the M-scale against robustbase.
#include "kernels.h"

#include "stats/order/sample.h"
#include "stats/robust/bisquare.h"

#include <stdlib.h>

static int compare_values(const void *first, const void *second) {
  double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

static double *copy_of(Task *task, const double *values, int count) {
  return memcpy(arena_alloc(task, count, sizeof(double)), values, sizeof(double) * count);
}

static double *sorted_copy(Task *task, const double *values, int count) {
  double *copy = copy_of(task, values, count);
  qsort(copy, count, sizeof(double), compare_values);
  return copy;
}

static double quantile_of_sorted(const double *sorted, int count, double p) {
  double position = p * (count - 1);
  double below = sorted[(int)floor(position)], above = sorted[(int)ceil(position)];
  return below + (position - floor(position)) * (above - below);
}

static void test_rank(Task *task, const double *values, const double *sorted, int count, int rank) {
  double *copy = copy_of(task, values, count);
  double found = array_at_rank(task, copy, count, rank);
  expect_near("a-rank-is-a-place-in-the-sorted-values", found, sorted[rank], 0);
  bool is_parted = true;
  for (int i = 0; i < count; i++) is_parted &= i < rank ? copy[i] <= found : copy[i] >= found;
  expect_true("a-rank-parts-the-lesser-values-from-the-greater", is_parted);
}

static void test_array(Task *task, Random *random, const double *values, int count) {
  const double *sorted = sorted_copy(task, values, count);
  test_rank(task, values, sorted, count, random_below(random, count));

  double p = random_share(random);
  expect_near("a-quantile-interpolates",
              array_quantile(task, copy_of(task, values, count), count, p),
              quantile_of_sorted(sorted, count, p), 1e-12);

  double median = quantile_of_sorted(sorted, count, 0.5);
  double *distances = copy_of(task, values, count);
  for (int i = 0; i < count; i++) distances[i] = fabs(values[i] - median);
  MedianMad found = array_median_mad(task, copy_of(task, values, count), count);
  expect_near("the-median-is-the-middle", found.median, median, 1e-14);
  expect_near("the-mad-is-the-median-distance", found.mad,
              quantile_of_sorted(sorted_copy(task, distances, count), count, 0.5), 1e-14);

  double *by_radix = copy_of(task, values, count);
  radix_sort_doubles(task, by_radix, count);
  bool is_sorted = true;
  for (int i = 0; i < count; i++) is_sorted &= by_radix[i] == sorted[i];
  expect_true("the-radix-sort-sorts", is_sorted);
}

// uniroot(function(s) sum(robustbase::Mchi(x / s, 1.54764, "bisquare")) - 5, c(0.1, 10))
static void test_m_scale(Task *task) {
  const double x[] = {-3, -1.2, -0.4, 0.1, 0.3, 0.9, 1.1, 2, 2.5, 40};
  ScaleEquation equation = {.residuals = x, .count = COUNT_OF(x), .target = 5, .least = 1e-9};
  const double guesses[] = {1e-6, 1, 1e6};
  for (int i = 0; i < COUNT_OF(guesses); i++) {
    double scale = bisquare_scale(task, &equation, guesses[i], 1e-12);
    expect_near("the-m-scale-matches-r-from-any-guess", scale, 1.87104010425576, 1e-11);
  }
}

void test_order(Task *task, Random *random) {
  const int counts[] = {1, 2, 3, 16, 17, 100, 513, 5000};
  for (int i = 0; i < COUNT_OF(counts); i++) {
    int count = counts[i];
    double *values = random_values(task, random, count);
    test_array(task, random, values, count);
    // Values that differ only in their last bits, beside one that is far away.
    for (int k = 1; k < count; k++) values[k] = 5 + 1e-9 * values[k];
    test_array(task, random, values, count);
    for (int k = 0; k < count; k++) values[k] = random_below(random, 4);
    test_array(task, random, values, count);
  }
  expect_true("no-values-have-no-median", isnan(array_median(task, NULL, 0)));
  expect_true("no-values-have-no-mad", isnan(array_median_mad(task, NULL, 0).mad));
  test_m_scale(task);
}
