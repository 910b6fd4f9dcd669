// stats/linear/, against plain loops.
#include "kernels.h"

#include "stats/linear/factor.h"
#include "stats/linear/matrix.h"

static void test_products(Task *task, Random *random, int size) {
  const double *x = random_values(task, random, size);
  const double *y = random_values(task, random, size);
  double sum = 0;
  for (int i = 0; i < size; i++) sum += x[i] * y[i];
  expect_near("a-dot-product-takes-every-term", dot_product(x, y, size), sum, 1e-14);

  double *matrix = arena_alloc_zeroed(task, (int64_t)size * size, sizeof(double));
  double *product = random_values(task, random, size);
  add_outer_product(matrix, x, 3, size);
  multiply_symmetric(product, matrix, y, size);
  for (int i = 0; i < size; i++) {
    expect_near("an-outer-product-projects-on-its-vector", product[i], 3 * x[i] * sum, 1e-13);
  }
}

static void test_inverse(Task *task, Random *random, int size) {
  double *matrix = arena_alloc_zeroed(task, (int64_t)size * size, sizeof(double));
  double *inverse = random_values(task, random, (int64_t)size * size);
  for (int i = 0; i < 2 * size; i++) {
    add_outer_product(matrix, random_values(task, random, size), 1, size);
  }
  memcpy(inverse, matrix, sizeof(double) * size * size);
  expect_true("a-sum-of-squares-is-positive-definite", invert_positive_definite(inverse, size));
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) {
      double entry = 0;
      for (int k = 0; k < size; k++) entry += matrix[i * size + k] * inverse[k * size + j];
      expect_near("a-matrix-times-its-inverse-is-the-identity", entry, i == j, 1e-11);
    }
  }
}

enum { WIDTH = 4, ROWS = 2 * FACTOR_BLOCK + 37 };

// What a column of R holds for a row.
static double entered_value(Factor factor, const double *row, int column) {
  if (column == 0) return 1;
  int place = column % WIDTH;
  return (row[place] - factor.shift[place]) * factor.scale[place];
}

// R'R = X'X, but for a column that was dropped.
static void expect_cross_products(const char *name, Factor factor, const double *rows,
                                  int dropped) {
  for (int a = 0; a <= WIDTH; a++) {
    for (int b = 0; b <= a; b++) {
      if (a == dropped || b == dropped) continue;
      double of_factor = 0, of_rows = 0;
      for (int i = 0; i <= b; i++) of_factor += factor_row(factor, i)[a] * factor_row(factor, i)[b];
      for (ptrdiff_t i = 0; i < ROWS; i++) {
        const double *row = rows + i * WIDTH;
        of_rows += entered_value(factor, row, a) * entered_value(factor, row, b);
      }
      expect_near(name, of_factor, of_rows, 1e-11);
    }
  }
}

static Factor factor_of_rows(Task *task, const double *rows, int count, double *workspace) {
  Factor factor = factor_view(arena_alloc(task, factor_doubles(WIDTH), sizeof(double)), WIDTH);
  factor_begin(factor, rows);
  factor_add_rows(task, factor, rows, count, workspace);
  return factor;
}

static void test_factor(Task *task, Random *random) {
  double *rows = random_values(task, random, (int64_t)ROWS * WIDTH);
  double *workspace = random_values(task, random, factor_workspace(WIDTH));
  rows[200 * WIDTH + 1] = 1e30; // which changes its column's scale
  Factor whole = factor_of_rows(task, rows, ROWS, workspace);
  expect_cross_products("a-factor-has-the-cross-products-of-its-rows", whole, rows, -1);

  factor_drop(whole, 2, workspace);
  expect_cross_products("dropping-a-column-keeps-the-others", whole, rows, 2);
  expect_near("a-dropped-column-explains-nothing", factor_row(whole, 2)[WIDTH], 0, 0);

  enum { FIRST = 100 };
  Factor first = factor_of_rows(task, rows, FIRST, workspace);
  Factor rest = factor_of_rows(task, rows + (ptrdiff_t)FIRST * WIDTH, ROWS - FIRST, workspace);
  factor_reshift(rest, first.shift);
  factor_merge(first, rest, workspace);
  expect_cross_products("merged-factors-are-that-of-all-the-rows", first, rows, -1);
}

void test_linear(Task *task, Random *random) {
  for (int size = 1; size <= 9; size++) {
    test_products(task, random, size);
    test_inverse(task, random, size);
  }
  double saddle[] = {1, 2, 2, 1};
  expect_true("a-saddle-is-not-positive-definite", !invert_positive_definite(saddle, 2));
  test_factor(task, random);
}
