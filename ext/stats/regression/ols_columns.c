#include "stats/regression/ols_columns.h"

// The memory holds a block of rows, the factor's workspace, and the factor.
void ols_columns_begin(OlsColumns *fitter, Task *task, int width) {
  int64_t doubles = 2 * factor_workspace(width) + factor_doubles(width);
  *fitter = (OlsColumns){.task = task, .width = width};
  fitter->memory = task_alloc(task, doubles, sizeof(double));
}

void ols_columns_end(OlsColumns *fitter) { sqlite3_free(fitter->memory); }

bool ols_columns_fit(OlsColumns *fitter, GroupRows rows, const OlsModel *model) {
  Task *task = fitter->task;
  if (!task_ok(task)) return false;
  int width = fitter->width;
  double *block = fitter->memory;
  double *workspace = block + factor_workspace(width);
  Factor factor = factor_view(workspace + factor_workspace(width), width);
  int64_t n = 0;
  int held = 0; // rows in the block
  for (int32_t i = 0; i < rows.count && task_tick(task, width); i++) {
    double *row = block + (ptrdiff_t)held * width;
    ols_columns_row(fitter, group_row(rows, i), row);
    if (!mark_if_incomplete(row, width)) continue;
    if (n == 0) factor_begin(factor, row);
    n++;
    held++;
    if (held == FACTOR_BLOCK) {
      factor_add_rows(task, factor, block, held, workspace);
      held = 0;
    }
  }
  factor_add_rows(task, factor, block, held, workspace);
  if (n == 0 || !task_ok(task)) return false;
  ols_solve(model, factor, n, rows.count - n, workspace);
  return true;
}
