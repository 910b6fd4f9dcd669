#include "stats/column_model.h"

// The memory holds a block of rows, the factor's workspace, and the factor.
void column_modeller_begin(ColumnModeller *modeller, Task *task, int width) {
  int64_t doubles = 2 * factor_workspace(width) + factor_doubles(width);
  *modeller = (ColumnModeller){task, width, .memory = task_alloc(task, doubles, sizeof(double))};
}

void column_modeller_end(ColumnModeller *modeller) { sqlite3_free(modeller->memory); }

bool fit_columns(ColumnModeller *modeller, GroupRows rows, const Model *model) {
  Task *task = modeller->task;
  if (!task_ok(task)) return false;
  int width = modeller->width, held = 0;
  double *block = modeller->memory, *workspace = block + factor_workspace(width);
  Factor factor = factor_view(workspace + factor_workspace(width), width);
  int64_t n = 0;
  for (int32_t i = 0; i < rows.count && task_tick(task, width); i++) {
    double *row = block + (ptrdiff_t)held * width;
    modeller_row(modeller, group_row(rows, i), row);
    if (!mark_if_incomplete(row, width)) continue;
    if (n++ == 0) factor_begin(factor, row);
    if (++held < FACTOR_BLOCK) continue;
    factor_add_rows(task, factor, block, held, workspace);
    held = 0;
  }
  factor_add_rows(task, factor, block, held, workspace);
  if (n == 0 || !task_ok(task)) return false;
  model_solve(model, factor, n, rows.count - n, workspace);
  return true;
}
