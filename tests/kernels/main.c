#define SQLITE_CORE // this file calls SQLite itself, and the others go through the extension's
                    // table
#include "kernels.h"

#include "outlier.h"

#include <stdio.h>
#include <stdlib.h>

static int passed, failed;

void expect_true(const char *name, bool holds) {
  if (!holds) printf("==== %s FAILED\n", name);
  passed += holds;
  failed += !holds;
}

void expect_near(const char *name, double found, double expected, double tolerance) {
  bool is_near = fabs(found - expected) <= tolerance * fmax(fabs(expected), 1);
  expect_true(name, is_near);
  if (!is_near) printf("found %.17g, expected %.17g\n", found, expected);
}

double *random_values(Task *task, Random *random, int64_t count) {
  double *values = arena_alloc(task, count, sizeof(double));
  if (!values) abort();
  for (int64_t i = 0; i < count; i++) values[i] = 2 * random_share(random) - 1;
  return values;
}

int main(void) {
  // Opening a connection hands the extension SQLite's allocator.
  sqlite3 *db;
  sqlite3_auto_extension((void (*)(void))sqlite3_outlier_init);
  if (sqlite3_open(":memory:", &db) != SQLITE_OK) return 1;

  KernelTest *const tests[] = {test_linear,   test_order,  test_distributions, test_ellipsoid,
                               test_gaussian, test_series, test_features,      test_relations};
  for (int i = 0; i < COUNT_OF(tests); i++) {
    Task task = {.name = "kernels"};
    Random random = random_begin(1);
    tests[i](&task, &random);
    expect_true("the-task-has-not-failed", task_ok(&task));
    task_end(&task);
  }
  sqlite3_close(db);
  printf("kernels: %d passed, %d failed\n", passed, failed);
  return failed > 0;
}
