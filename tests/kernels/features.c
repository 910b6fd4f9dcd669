// The scales of stats/impute/variable.c, and the level means of features.c.
#include "kernels.h"

#include "stats/impute/features.h"

// A target is its level's effect plus its own noise. Its level's mean should follow the effect, and
// know nothing of the noise: a model would learn to trust what no new row has.
static void test_level_means(Task *task, Random *random) {
  enum { LEVELS = 1000, ROWS = 6 * LEVELS };
  const double *effects = random_values(task, random, LEVELS);
  const double *noise = random_values(task, random, ROWS);
  double levels[ROWS];
  float targets[ROWS], means[ROWS];
  for (int i = 0; i < ROWS; i++) {
    levels[i] = i % LEVELS;
    targets[i] = (float)(effects[i % LEVELS] + noise[i]);
  }
  DataColumn column = {levels, .is_category = true, .is_predictor = true};
  Variables table;
  variables_begin(&table, task, &(DataTable){&column, 1, .rows = {.count = ROWS}});
  RowValues rows = {&table.coded, arena_rows(task, ROWS), ROWS, {targets, targets}};
  Features features = {.table = &table};
  features_add_level_mean(&features, task, 0, rows);
  feature_read(&features, 0, SCALE_PLAIN, rows, means, 1);

  double squares = 0, with_effect = 0, with_noise = 0;
  for (int i = 0; i < ROWS; i++) {
    if (isnan(means[i])) continue;
    squares += means[i] * means[i];
    with_effect += means[i] * effects[i % LEVELS];
    with_noise += means[i] * noise[i];
  }
  expect_near("a-level-mean-is-shrunk-to-predict-the-effect", with_effect / squares, 1, 0.06);
  expect_near("a-level-mean-leaks-nothing-of-its-own-row", with_noise / squares, 0, 0.06);
  features_end(&features);
  variables_end(&table);
}

// The slope is the Jacobian that lets densities on the two scales be compared.
static void test_scales(Task *task, Random *random) {
  enum { ROWS = 200 };
  double *values = random_values(task, random, ROWS);
  for (int i = 0; i < ROWS; i++) values[i] = 100 * exp(2 * values[i]) - 30;
  DataColumn column = {.values = values};
  Variables table;
  variables_begin(&table, task, &(DataTable){&column, 1, .rows = {.count = ROWS}});
  const Variable *variable = table.variables;
  const double xs[] = {-10, 0, 40, 500}, h = 1e-4;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    for (int i = 0; i < COUNT_OF(xs); i++) {
      double z = variable_standardize(variable, scale, xs[i]);
      double rise = variable_standardize(variable, scale, xs[i] + h) -
                    variable_standardize(variable, scale, xs[i] - h);
      expect_near("a-scale-has-its-inverse", variable_restore(variable, scale, z), xs[i], 1e-9);
      expect_near("a-scale-has-its-slope", rise / (2 * h) / variable_slope(variable, scale, xs[i]),
                  1, 1e-6);
    }
  }
  variables_end(&table);
}

void test_features(Task *task, Random *random) {
  test_level_means(task, random);
  test_scales(task, random);
}
