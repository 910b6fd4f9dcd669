// The rows that the method 'knn' finds rare, among those that have no error and no gap.
#include "report/evidence.h"
#include "stats/models/model.h"
#include "stats/models/reasons.h"

// The edge of any cloud has rows just past the cutoff, which are not worth a reader's time.
static const double CLEAR_MARGIN = 1.5;

static bool row_is_sound(Evidence *evidence, int column_count, int32_t row) {
  for (int i = 0; i < column_count; i++) {
    ColumnEvidence *found = &evidence->columns[i];
    if (!isfinite(found->column->values[row])) return false;
    if (suspect_in_row(&found->suspects[DOUBT_IN_TIME], row)) return false;
  }
  return !row_has_outlier(evidence, row);
}

// The arrays here are by row of the dataset, as the reasons need them.
static void explain_rare_rows(Evidence *evidence, CompleteRows data, const bool *is_rare) {
  Task *task = evidence->task;
  uint8_t *top_columns = task_alloc(task, evidence->data.rows, sizeof *top_columns);
  double *expected = task_alloc(task, evidence->data.rows, sizeof *expected);
  ScoredRows scored = {.data = data, .is_suspect = is_rare};
  if (expected && find_top_columns(task, &scored, top_columns) &&
      find_top_expected(task, &scored, top_columns, true, expected)) {
    for (int i = 0; i < suspects_kept(&evidence->rare_rows); i++) {
      Suspect *rare = &evidence->rare_rows.worst[i];
      rare->expected = expected[rare->row];
      evidence->rare_columns[i] = top_columns[rare->row];
    }
  }
  sqlite3_free(top_columns);
  sqlite3_free(expected);
}

static void score_sound_rows(Evidence *evidence, CompleteRows data) {
  Task *task = evidence->task;
  const Method *method = method_named("knn");
  bool *is_rare = task_alloc_zeroed(task, evidence->data.rows, sizeof *is_rare);
  Scoring scoring = scoring_begin(task, data.rows.count);
  Model model = {0};
  if (task_ok(task) && model_fit(task, &model, method, method_defaults(method), data, scoring)) {
    for (int32_t i = 0; i < data.rows.count && task_tick(task, 2); i++) {
      int32_t row = group_row(data.rows, i);
      is_rare[row] = scoring.scores[i] > model.cutoff;
      if (scoring.scores[i] <= CLEAR_MARGIN * model.cutoff) continue;
      suspects_add(&evidence->rare_rows, (Suspect){row, scoring.scores[i], NAN});
    }
    if (evidence->rare_rows.count > 0) explain_rare_rows(evidence, data, is_rare);
  }
  model_end(&model);
  scoring_end(scoring);
  sqlite3_free(is_rare);
}

void examine_rare_rows(Evidence *evidence) {
  Task *task = evidence->task;
  int column_count = evidence->column_count;
  if (column_count < 2 || column_count > MAX_MODEL_COLUMNS) return;
  const double *columns[MAX_MODEL_COLUMNS];
  for (int i = 0; i < column_count; i++) columns[i] = evidence->columns[i].column->values;

  GroupRows candidates = evidence->model_rows;
  int32_t *rows = task_alloc(task, candidates.count, sizeof *rows);
  int32_t count = 0;
  for (int32_t i = 0; i < candidates.count && task_tick(task, column_count); i++) {
    int32_t row = group_row(candidates, i);
    if (row_is_sound(evidence, column_count, row)) rows[count++] = row;
  }
  if (count > 0 && task_ok(task)) {
    score_sound_rows(evidence, (CompleteRows){columns, column_count, {rows, .count = count}});
  }
  sqlite3_free(rows);
}
