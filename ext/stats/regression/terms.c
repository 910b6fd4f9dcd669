#include "stats/regression/terms.h"

void expand_row(const RegressionVariables *variables, Terms terms, int64_t row, double *out) {
  memset(out, 0, (size_t)terms.width * sizeof *out);
  out[0] = variables->response[row];
  for (int i = 0; i < variables->predictor_count; i++) {
    const double *values = variables->predictors[i].values;
    if (values) {
      out[terms.first_place[i]] = values[row];
    } else {
      int place = indicator_place(variables, terms, i, row);
      if (place > 0) out[place] = 1;
    }
  }
}

void regression_data_begin(RegressionData *data, Task *task, const RegressionVariables *variables) {
  *data = (RegressionData){.task = task, .variables = variables};
  data->terms.first_place = data->first_place;
  data->terms.level = data->level;
}

void regression_data_end(RegressionData *data) { sqlite3_free(data->row_list); }

typedef bool RowTest(const RegressionVariables *variables, int64_t row);

static bool row_has_weight(const RegressionVariables *variables, int64_t row) {
  return variables->weights[row] > 0;
}

// Narrows data->rows to those that pass a test. They are only listed if one fails.
static inline void keep_rows_if(RegressionData *data, RowTest *passes) {
  GroupRows rows = data->rows;
  int work = data->variables->predictor_count + 1;
  int32_t kept = 0;
  while (kept < rows.count && passes(data->variables, group_row(rows, kept))) {
    if (!task_tick(data->task, work)) return;
    kept++;
  }
  if (kept == rows.count) return;

  // If the rows are in the list already, it has room for them and stays where it is.
  int32_t *list =
      task_reserve(data->task, data->row_list, &data->row_capacity, rows.count, sizeof *list);
  if (!list) return;
  data->row_list = list;
  for (int32_t i = 0; i < kept; i++) list[i] = group_row(rows, i);
  for (int32_t i = kept + 1; i < rows.count && task_tick(data->task, work); i++) {
    int32_t row = group_row(rows, i);
    list[kept] = row;
    kept += passes(data->variables, row);
  }
  data->rows = (GroupRows){.rows = list, .count = kept};
}

// Lists the levels that occur in the rows, in ascending order, and returns their number. It stops
// at `limit` of them.
static int list_levels(const RegressionData *data, const int32_t *levels, int32_t *out, int limit) {
  int count = 0;
  for (int32_t i = 0; i < data->rows.count && count < limit; i++) {
    if (!task_tick(data->task, count)) break;
    int32_t level = levels[group_row(data->rows, i)];
    int position = count_levels_below(out, count, level);
    if (position < count && out[position] == level) continue;
    memmove(out + position + 1, out + position, (size_t)(count - position) * sizeof *out);
    out[position] = level;
    count++;
  }
  return count;
}

static void find_terms(RegressionData *data) {
  const RegressionVariables *variables = data->variables;
  int room = MAX_MODEL_COLUMNS; // for indicators
  for (int i = 0; i < variables->predictor_count; i++) room -= !variables->predictors[i].levels;

  int place = 1;
  for (int i = 0; i < variables->predictor_count; i++) {
    const Predictor *predictor = &variables->predictors[i];
    data->first_place[i] = place;
    if (!predictor->levels) {
      place++;
      continue;
    }
    int32_t levels[MAX_MODEL_COLUMNS + 2]; // the reference, the room, and one too many
    int level_count = list_levels(data, predictor->levels, levels, room + 2);
    if (level_count == room + 2) {
      task_fail(data->task,
                "the levels of %s take the model past the limit of %d terms; merge its rare "
                "levels, or fit each level alone with group_by",
                predictor->name, MAX_MODEL_COLUMNS);
      return;
    }
    for (int k = 1; k < level_count; k++) {
      data->level[place++] = levels[k];
      room--;
    }
  }
  data->first_place[variables->predictor_count] = place;
  data->terms.width = place;
}

// A running mean, which cannot overflow.
static double mean_of_weights(const RegressionData *data) {
  double mean = 0;
  for (int32_t i = 0; i < data->rows.count && task_tick(data->task, 1); i++) {
    double share = 1.0 / (i + 1);
    mean += (data->variables->weights[group_row(data->rows, i)] - mean) * share;
  }
  return mean;
}

bool regression_data_select(RegressionData *data, GroupRows group) {
  data->rows = group;
  data->mean_weight = 1;
  keep_rows_if(data, row_is_complete);
  if (!task_ok(data->task)) return false;
  find_terms(data);
  if (data->variables->weights) {
    keep_rows_if(data, row_has_weight);
    data->mean_weight = mean_of_weights(data);
  }
  return task_ok(data->task);
}
