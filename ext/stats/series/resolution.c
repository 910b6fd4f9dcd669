#include "stats/series/resolution.h"

// The sensor's step is this quantile of the changes from one reading to a different one.
#define SMALL_CHANGE_SHARE 0.1

// In a series that hardly ever changes, the only changes may be the outliers. So they show the step
// only if there are this many, and this share of the rows more, or if they are this small beside
// the values.
enum { FEWEST_CHANGES = 16 };
#define CHANGING_SHARE 0.04
#define SMALL_BESIDE_VALUES 0.05

// The finest decimal step that is looked for.
#define FINEST_DECIMAL 1e-6

static bool is_whole_steps(double steps) {
  if (steps != 0 && fabs(steps) < 0.5) return false;
  return fabs(steps - rint(steps)) <= FINEST_DECIMAL;
}

// The greatest of 1, 0.1, 0.01, ... that divides every value, or 0.
static double decimal_resolution(const double *values, int64_t count) {
  double per_unit = 1;
  for (int64_t i = 0; i < count; i++) {
    while (!is_whole_steps(values[i] * per_unit)) {
      per_unit *= 10;
      if (1 / per_unit < FINEST_DECIMAL) return 0;
    }
  }
  return 1 / per_unit;
}

double sensor_resolution(Task *task, const double *values, int64_t count) {
  double *changes = task_alloc(task, count, sizeof *changes);
  if (!changes) return 0;
  int64_t change_count = 0;
  for (int64_t i = 1; i < count; i++) {
    if (values[i] != values[i - 1]) changes[change_count++] = fabs(values[i] - values[i - 1]);
  }
  double small_change = sampled_quantile(task, changes, change_count, SMALL_CHANGE_SHARE);
  sqlite3_free(changes);
  bool changes_often = (double)change_count >= FEWEST_CHANGES + CHANGING_SHARE * (double)count;
  double usual_size = sampled_size_quantile(task, values, count, 0.5);
  bool is_small = change_count > 0 && small_change <= SMALL_BESIDE_VALUES * usual_size;
  return changes_often || is_small ? small_change : decimal_resolution(values, count);
}
