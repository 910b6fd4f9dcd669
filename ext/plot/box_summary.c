#include "plot/box_summary.h"

static Box summarize_box(Task *task, const BoxData *data, Scratch *scratch, Extent *all) {
  Sample sample;
  sample_of_column(&sample, task, data->values, data->count, scratch);
  RuleSetting iqr = rule_default(rule_by_number(0));
  Box box = {sample.count, 0, rule_fences(&iqr, &sample), NAN, NO_EXTENT};
  if (box.n > 0) box.median = sample_quantile(&sample, 0.5);
  // With few values, the last inlier may lie inside the box; the whisker then ends at the box.
  box.whiskers = (Extent){box.fences.anchor_low, box.fences.anchor_high};
  for (int64_t i = 0; i < data->count && task_tick(task, 1); i++) {
    double x = data->values[i];
    bool outlier = box_marks(&box, x);
    box.outliers += outlier;
    extent_include(outlier ? all : &box.whiskers, x);
  }
  extent_include(all, box.whiskers.low);
  extent_include(all, box.whiskers.high);
  return box;
}

Box *summarize_boxes(Task *task, const BoxData *data, int count, Extent *all) {
  Box *boxes = task_alloc(task, count, sizeof *boxes);
  Scratch scratch = {0};
  for (int i = 0; boxes && i < count; i++) boxes[i] = summarize_box(task, &data[i], &scratch, all);
  sqlite3_free(scratch.values);
  if (task_ok(task)) return boxes;
  sqlite3_free(boxes);
  return NULL;
}
