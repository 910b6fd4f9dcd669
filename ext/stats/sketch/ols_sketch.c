#include "stats/sketch/ols_sketch.h"

bool ols_sketch_begin(Task *task, OlsSketch *sketch, int width) {
  int64_t block_doubles = (int64_t)FACTOR_BLOCK * width;
  int64_t doubles = factor_doubles(width) + block_doubles + factor_workspace(width);
  sketch->memory = task_alloc(task, doubles, sizeof(double));
  if (!sketch->memory) return false;
  sketch->factor = factor_view(sketch->memory, width);
  sketch->block = sketch->memory + factor_doubles(width);
  sketch->workspace = sketch->block + block_doubles;
  return true;
}

void ols_sketch_flush(Task *task, OlsSketch *sketch) {
  factor_add_rows(task, sketch->factor, sketch->block, sketch->block_rows, sketch->workspace);
  sketch->block_rows = 0;
}

void ols_sketch_admit(Task *task, OlsSketch *sketch) {
  double *row = ols_sketch_next_row(sketch);
  if (!mark_if_incomplete(row, sketch->factor.width)) {
    sketch->missing++;
    return;
  }
  if (sketch->n == 0) factor_begin(sketch->factor, row);
  sketch->n++;
  sketch->block_rows++;
  if (sketch->block_rows == FACTOR_BLOCK) ols_sketch_flush(task, sketch);
}

void ols_sketch_merge(Task *task, OlsSketch *into, const OlsSketch *other) {
  assert(into->block_rows == 0 && other->block_rows == 0);
  int64_t width = into->factor.width;
  into->missing += other->missing;
  if (other->n == 0 || !task_tick(task, width * width * width)) return;
  if (into->n == 0) factor_begin(into->factor, other->factor.shift);
  into->n += other->n;
  factor_reshift(other->factor, into->factor.shift);
  factor_merge(into->factor, other->factor, into->workspace);
}

OlsModel ols_sketch_solve(Task *task, const OlsSketch *sketch) {
  assert(sketch->block_rows == 0);
  int width = sketch->factor.width;
  double *memory = arena_alloc(task, ols_doubles(width), sizeof(double));
  if (!memory) return (OlsModel){0};
  OlsModel model = ols_view(memory, width);
  ols_solve(&model, sketch->factor, sketch->n, sketch->missing, sketch->workspace);
  return model;
}
