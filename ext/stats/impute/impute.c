#include "stats/impute/impute.h"

#include "stats/impute/column_model.h"

// A missing cell is predicted by every tree, so each is grown on most of the rows.
static const ForestSize FILLING_FOREST = {.rounds = 6, .folds = 5, .tree_rows = 2048};

struct Imputer {
  Variables table;
  ColumnModel **models; // by column; NULL until needed
};

Imputer *imputer_new(Task *task, const ImputeTable *table) {
  Imputer *imputer = task_alloc(task, 1, sizeof *imputer);
  if (!imputer) return NULL;
  imputer->models = task_alloc_zeroed(task, table->column_count, sizeof(ColumnModel *));
  variables_begin(&imputer->table, task, table);
  if (task_ok(task)) return imputer;
  imputer_free(imputer);
  return NULL;
}

void imputer_free(Imputer *imputer) {
  if (!imputer) return;
  for (int column = 0; column < imputer->table.count; column++) imputer_drop_model(imputer, column);
  variables_end(&imputer->table);
  sqlite3_free(imputer->models);
  sqlite3_free(imputer);
}

void imputer_hide(Imputer *imputer, int column, int32_t position) {
  Variable *variable = &imputer->table.variables[column];
  if (variable->varies) variable_hide(variable, position);
}

bool imputer_predict(Task *task, Imputer *imputer, int column, const int32_t *positions,
                     int32_t count, double *predictions) {
  assert(column >= 0 && column < imputer->table.count);
  if (count == 0) return task_ok(task);
  ColumnModel **model = &imputer->models[column];
  if (!*model) *model = column_model_fit(task, &imputer->table, column, FILLING_FOREST);
  if (*model) column_model_predict(*model, task, positions, count, predictions, NULL);
  return task_ok(task);
}

void imputer_drop_model(Imputer *imputer, int column) {
  column_model_free(imputer->models[column]);
  imputer->models[column] = NULL;
}
