#include "stats/models/reasons.h"

#include "stats/impute/impute.h"
#include "stats/models/blame.h"

// Fewer usual rows than this are joined by as many that are drawn from a stored model's inliers.
enum { DRAWN_ROWS = 256 };

static int32_t count_usual_rows(const ScoredRows *scored) {
  int32_t count = 0;
  for (int32_t i = 0; i < scored->data.rows.count; i++) {
    count += !scored->is_suspect[group_row(scored->data.rows, i)];
  }
  return count;
}

// The rows that are not suspect, listed in `out`; or all, if there are none.
static CompleteRows usual_rows(const ScoredRows *scored, int32_t *out) {
  CompleteRows usual = scored->data;
  int32_t count = 0;
  for (int32_t i = 0; i < scored->data.rows.count; i++) {
    int32_t row = group_row(scored->data.rows, i);
    if (!scored->is_suspect[row]) out[count++] = row;
  }
  if (count > 0) usual.rows = (GroupRows){.rows = out, .count = count};
  return usual;
}

bool find_top_columns(Task *task, const ScoredRows *scored, uint8_t *top_columns) {
  if (scored->stored) {
    return blame_columns(task, &scored->stored->scaler, scored->stored_inliers,
                         scored->stored->rows, scored->data, top_columns);
  }
  Scaler scaler;
  Points points;
  scaler_fit(task, &scaler, SCALING_ROBUST, scored->data, &points);
  sqlite3_free(points.values);
  int32_t *rows = task_alloc(task, scored->data.rows.count, sizeof(int32_t));
  if (!rows) return false;
  CompleteRows usual = usual_rows(scored, rows);
  InlierSummary inliers = {0};
  if (summarize_inliers(task, &inliers, &scaler, usual)) {
    blame_columns(task, &scaler, &inliers, usual.rows.count, scored->data, top_columns);
  }
  inlier_summary_end(&inliers);
  sqlite3_free(rows);
  return task_ok(task);
}

// What the predictions are learned from, as points whose coordinates are the plain values: the rows
// without the blamed cell of each suspect one, and then any drawn rows.
static bool make_training_rows(Task *task, const ScoredRows *scored, const uint8_t *top_columns,
                               Points *table) {
  CompleteRows data = scored->data;
  int32_t drawn = scored->stored && count_usual_rows(scored) < DRAWN_ROWS ? DRAWN_ROWS : 0;
  if (!points_begin(task, table, data.rows.count + drawn, data.count)) return false;
  for (int column = 0; column < data.count && task_tick(task, data.rows.count); column++) {
    double *values = points_column(table, column);
    for (int32_t i = 0; i < data.rows.count; i++) {
      int32_t row = group_row(data.rows, i);
      bool is_blamed = scored->is_suspect[row] && top_columns[row] == column;
      values[i] = is_blamed ? NAN : data.columns[column][row];
    }
  }
  Random random = random_begin(scored->seed);
  int64_t work = (int64_t)data.count * data.count;
  for (int32_t i = data.rows.count; i < table->count && task_tick(task, work); i++) {
    double row[MAX_MODEL_COLUMNS];
    draw_inlier(scored->stored_inliers, &scored->stored->scaler, &random, row);
    for (int column = 0; column < data.count; column++)
      points_column(table, column)[i] = row[column];
  }
  return task_ok(task);
}

static void predict_top_cells(Task *task, Imputer *imputer, const ScoredRows *scored,
                              const uint8_t *top_columns, bool of_suspects, double *expected) {
  GroupRows rows = scored->data.rows;
  int32_t *positions = task_alloc(task, rows.count, sizeof(int32_t));
  double *predictions = task_alloc(task, rows.count, sizeof(double));
  for (int column = 0; column < scored->data.count && task_tick(task, rows.count); column++) {
    int32_t count = 0;
    for (int32_t i = 0; i < rows.count; i++) {
      int32_t row = group_row(rows, i);
      if (top_columns[row] == column && scored->is_suspect[row] == of_suspects)
        positions[count++] = i;
    }
    if (!imputer_predict(task, imputer, column, positions, count, predictions)) break;
    for (int32_t i = 0; i < count; i++) expected[group_row(rows, positions[i])] = predictions[i];
    imputer_drop_model(imputer, column);
  }
  sqlite3_free(positions);
  sqlite3_free(predictions);
}

bool find_top_expected(Task *task, const ScoredRows *scored, const uint8_t *top_columns,
                       bool of_suspects, double *expected) {
  Points training;
  if (make_training_rows(task, scored, top_columns, &training)) {
    ImputeColumn columns[MAX_MODEL_COLUMNS];
    for (int column = 0; column < training.dimensions; column++) {
      columns[column] =
          (ImputeColumn){.values = points_column(&training, column), .is_predictor = true};
    }
    ImputeTable table = {.columns = columns,
                         .column_count = training.dimensions,
                         .rows = {.count = training.count},
                         .seed = scored->seed};
    Imputer *imputer = imputer_new(task, &table);
    if (imputer) predict_top_cells(task, imputer, scored, top_columns, of_suspects, expected);
    imputer_free(imputer);
  }
  sqlite3_free(training.values);
  return task_ok(task);
}
