#include "plot/box_summary.h"

static Box summarize_box(Task *task, const BoxData *data, Scratch *scratch, Extent *all) {
  Sample sample;
  sample_of_column(&sample, task, data->values, data->count, scratch);
  RuleSetting iqr = rule_default(rule_by_number(0));
  assert(iqr.rule->fences == iqr_fences);
  Box box = {.n = sample.count, .fences = rule_fences(&iqr, &sample), .median = NAN};
  if (box.n > 0) box.median = sample_quantile(&sample, 0.5);
  // With few values, the last inlier may lie inside the box; the whisker then ends at the box.
  box.whiskers = (Extent){box.fences.anchor_low, box.fences.anchor_high};
  for (int64_t i = 0; i < data->count && task_tick(task, 1); i++) {
    double x = data->values[i];
    if (box_is_outlier(&box, x)) {
      box.outliers++;
      extent_include(all, x);
    } else {
      extent_include(&box.whiskers, x);
    }
  }
  extent_include(all, box.whiskers.low);
  extent_include(all, box.whiskers.high);
  return box;
}

Box *summarize_boxes(Task *task, const BoxData *data, int count, Extent *all) {
  Box *boxes = arena_alloc(task, count, sizeof *boxes);
  Scratch scratch = {0};
  for (int i = 0; boxes && i < count; i++) boxes[i] = summarize_box(task, &data[i], &scratch, all);
  sqlite3_free(scratch.values);
  return task_ok(task) ? boxes : NULL;
}
