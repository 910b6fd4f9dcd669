#include "stats/impute/impute.h"

#include "stats/impute/column_model.h"
#include "stats/relations/relation.h"

// A column of at most so many numbers, each in so many rows on average, holds codes.
enum { MOST_CODES = 10, ROWS_PER_CODE = 4 };

// The commonest number of a column is more than chance if it is in this share of the rows, and in
// so many.
#define COMMON_SHARE 0.1
enum { FEWEST_COMMON_ROWS = 5 };

struct Imputer {
  const DataTable *source;
  Variables table;
  RowSample sample;
  Relations relations;
};

Imputer *imputer_new(Task *task, const DataTable *table) {
  Imputer *imputer = task_alloc_zeroed(task, 1, sizeof *imputer);
  if (!imputer) return NULL;
  imputer->source = table;
  variables_begin(&imputer->table, task, table);
  row_sample_draw(&imputer->sample, task, table);
  imputer->relations = find_relations(task, &imputer->sample);
  if (task_ok(task)) return imputer;
  imputer_free(imputer);
  return NULL;
}

void imputer_free(Imputer *imputer) {
  if (!imputer) return;
  variables_end(&imputer->table);
  row_sample_end(&imputer->sample);
  sqlite3_free(imputer->relations.items);
  sqlite3_free(imputer);
}

void imputer_hide(Imputer *imputer, int column, int32_t position) {
  code_cell(&imputer->table, &imputer->table.coded, column, position, NAN);
}

// NaN unless the relations give it from the predictors that the row has.
static double exact_value(const Imputer *imputer, int column, int32_t position) {
  if (imputer->relations.count == 0 || column >= MAX_MODEL_COLUMNS) return NAN;
  double row[MAX_MODEL_COLUMNS];
  for (int i = 0; i < min_int(imputer->table.count, MAX_MODEL_COLUMNS); i++) {
    bool is_usable = i != column && imputer->source->columns[i].is_predictor &&
                     coded_has(&imputer->table.coded, i, position);
    row[i] = is_usable ? table_value(imputer->source, i, position) : NAN;
  }
  complete_by_relations(&imputer->relations, &imputer->sample, row);
  return row[column];
}

// A median is one of the column's own values if those are a few codes, or if most of the rows like
// this one have the commonest.
static double typical_value(const Imputer *imputer, const ColumnModel *model, int column,
                            const Prediction *prediction, double estimate) {
  const Variable *variable = &imputer->table.variables[column];
  const Levels *values = &imputer->sample.values[column];
  if (variable->source.is_category || variable->count == 0 || values->count == 0) return estimate;
  double commonest = values->values[0];
  int32_t frequency = frequency_of(values, commonest);
  bool is_common = frequency >= FEWEST_COMMON_ROWS && frequency >= COMMON_SHARE * values->total;
  if (is_common && share_of_neighbors(model, prediction, commonest) > 0.5) return commonest;

  estimate = max_real(variable->least, min_real(estimate, variable->greatest));
  if (values->count > MOST_CODES || values->total < ROWS_PER_CODE * values->count) {
    return prediction->is_informed
               ? decimal_round(estimate,
                               place_of_step(&imputer->sample.roundness[column], estimate))
               : estimate;
  }
  double nearest = commonest;
  for (int32_t i = 1; i < values->count; i++) {
    if (fabs(values->values[i] - estimate) < fabs(nearest - estimate)) nearest = values->values[i];
  }
  return nearest;
}

static void predict_batch(Task *task, const Imputer *imputer, const ColumnModel *model, int column,
                          const int32_t *positions, int32_t count, const double *shifts,
                          double *predictions) {
  ArenaMark mark = arena_mark(task);
  Prediction *batch = arena_alloc(task, count, sizeof *batch);
  if (batch && column_model_predict(model, task, &imputer->table.coded, positions, count, batch)) {
    for (int32_t i = 0; i < count && task_tick(task, 64 * (int64_t)imputer->relations.count); i++) {
      predictions[i] = exact_value(imputer, column, positions[i]);
      if (!isnan(predictions[i])) continue;
      double estimate = predicted_value(model, &batch[i]) + shifts[i];
      predictions[i] = typical_value(imputer, model, column, &batch[i], estimate);
    }
  }
  arena_release(task, mark);
}

bool imputer_predict(Task *task, Imputer *imputer, int column, const int32_t *positions,
                     int32_t count, double *predictions) {
  assert(column >= 0 && column < imputer->table.count);
  if (count == 0) return task_ok(task);
  ColumnModel *model = column_model_fit(task, &imputer->table, column, MODEL_FILLS);
  ArenaMark mark = arena_mark(task);
  double *shifts = arena_alloc_zeroed(task, count, sizeof *shifts);
  if (shifts && imputer->source->times && !imputer->source->columns[column].is_category) {
    ErrorSeries errors = {model, &imputer->table, column, imputer->source->times};
    expect_errors_in_time(task, &errors, positions, count, shifts);
  }
  for (int32_t first = 0; shifts && first < count && task_ok(task); first += TREE_BATCH) {
    int32_t size = (int32_t)min_int(count - first, TREE_BATCH);
    predict_batch(task, imputer, model, column, positions + first, size, shifts + first,
                  predictions + first);
  }
  arena_release(task, mark);
  column_model_free(model);
  return task_ok(task);
}
