#include "stats/models/method.h"

#include "stats/rules/rule.h"

double far_fence(Task *task, const double *scores, int64_t count) {
  Scratch scratch = {0};
  Sample sample;
  sample_of_column(&sample, task, scores, count, &scratch);
  double fence = sample.count > 0 ? iqr_fences(&sample, 3).high : INFINITY;
  sqlite3_free(scratch.values);
  return fence;
}
