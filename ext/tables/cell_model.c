#include "tables/cell_model.h"

#include "stats/impute/impute.h"

// The listed columns under their own numbers, and then the other predictors. It has no rows yet,
// and its columns are for sqlite3_free().
static DataTable impute_table_of(Task *task, const CellQuery *query, const Dataset *data) {
  const ColumnSet *listed = &data->roles[ROLE_LISTED];
  const ColumnSet *predictors = &data->roles[ROLE_PREDICTORS];
  DataColumn *columns = task_alloc(task, listed->count + predictors->count, sizeof *columns);
  int count = 0;
  for (int i = 0; columns && i < listed->count; i++) {
    const Column *column = listed->columns[i];
    bool is_predictor = !predictors->is_named || place_in_set(predictors, column) != NO_COLUMN;
    columns[count++] = (DataColumn){column->values, column->has_levels, is_predictor};
  }
  for (int i = 0; columns && i < predictors->count; i++) {
    const Column *column = predictors->columns[i];
    if (place_in_set(listed, column) != NO_COLUMN) continue;
    columns[count++] = (DataColumn){column->values, column->has_levels, .is_predictor = true};
  }
  return (DataTable){
      .columns = columns, .column_count = count, .seed = query->seed, .times = data->times};
}

ContextCells *find_context_by_group(Task *task, const CellQuery *query, const Dataset *data) {
  DataTable table = impute_table_of(task, query, data);
  ContextCells *lists = task_alloc_zeroed(task, data->group_count, sizeof *lists);
  for (int32_t group = 0; group < data->group_count && task_tick(task, 256); group++) {
    table.rows = dataset_group(data, group);
    lists[group] =
        find_context_cells(task, &table, data->roles[ROLE_LISTED].count, query->setting.k);
  }
  sqlite3_free((void *)table.columns);
  return lists;
}

void free_context_by_group(const Dataset *data, ContextCells *lists) {
  for (int32_t group = 0; lists && group < data->group_count; group++) {
    sqlite3_free(lists[group].cells);
  }
  sqlite3_free(lists);
}

typedef struct {
  Task *task;
  const CellQuery *query;
  CellListing *result;
  DataTable table;
  int32_t *position_of; // by row, for the group at hand

  // The cells of one column of that group that wait for a prediction.
  int32_t *indexes; // in the listing
  int32_t *positions;
  double *predictions;
} ModelFiller;

static bool awaits_prediction(const FoundCell *cell) {
  return cell->replacement_type == REPLACE_BY_PREDICTION;
}

// `listed` holds indexes in the listing, here and below.
static bool any_awaits_prediction(const CellListing *result, GroupRows listed) {
  for (int32_t i = 0; i < listed.count; i++) {
    if (awaits_prediction(&result->cells[group_row(listed, i)])) return true;
  }
  return false;
}

// Fills the cells of one column, which start at `first` among the listed. Returns where they end.
static int32_t fill_column(ModelFiller *filler, Imputer *imputer, GroupRows listed, int32_t first) {
  FoundCell *cells = filler->result->cells;
  int number = cells[group_row(listed, first)].column;
  int32_t count = 0;
  int32_t end = first;
  for (; end < listed.count && cells[group_row(listed, end)].column == number; end++) {
    int32_t index = group_row(listed, end);
    if (!awaits_prediction(&cells[index])) continue;
    filler->indexes[count] = index;
    filler->positions[count] = filler->position_of[cells[index].row];
    count++;
  }
  imputer_predict(filler->task, imputer, number, filler->positions, count, filler->predictions);
  const Column *column = filler->result->listing.data.roles[ROLE_LISTED].columns[number];
  for (int32_t i = 0; i < count && task_tick(filler->task, 8); i++) {
    FoundCell *cell = &cells[filler->indexes[i]];
    cell->replacement_type = REPLACE_BY_ITSELF; // which it stays if the column has no value
    replace_like_column(filler->query, column, cell, filler->predictions[i]);
  }
  return end;
}

static void fill_group(ModelFiller *filler, GroupRows rows, GroupRows listed) {
  if (!any_awaits_prediction(filler->result, listed)) return;
  filler->table.rows = rows;
  Imputer *imputer = imputer_new(filler->task, &filler->table);
  if (!imputer) return;
  for (int32_t i = 0; i < rows.count; i++) filler->position_of[group_row(rows, i)] = i;
  for (int32_t i = 0; i < listed.count && task_tick(filler->task, 2); i++) {
    const FoundCell *cell = &filler->result->cells[group_row(listed, i)];
    imputer_hide(imputer, cell->column, filler->position_of[cell->row]);
  }
  int32_t next = 0;
  while (next < listed.count && task_ok(filler->task)) {
    next = fill_column(filler, imputer, listed, next);
  }
  imputer_free(imputer);
}

static void fill_groups(ModelFiller *filler) {
  Task *task = filler->task;
  const Dataset *data = &filler->result->listing.data;
  int64_t count = filler->result->listing.base.count;
  int32_t *group_of = task_alloc(task, count, sizeof *group_of);
  int32_t *ends = task_alloc_zeroed(task, data->group_count, sizeof *ends);
  for (int64_t i = 0; i < count && task_tick(task, 1); i++) {
    group_of[i] = dataset_group_of(data, filler->result->cells[i].row);
  }
  int32_t *arranged =
      task_ok(task) ? arrange_by_group(task, group_of, count, ends, data->group_count) : NULL;
  sqlite3_free(group_of);
  for (int32_t group = 0; group < data->group_count && task_tick(task, 256); group++) {
    int32_t begin = group > 0 ? ends[group - 1] : 0;
    GroupRows listed = {arranged, begin, ends[group] - begin};
    fill_group(filler, dataset_group(data, group), listed);
  }
  sqlite3_free(arranged);
  sqlite3_free(ends);
}

void replace_by_model(Task *task, const CellQuery *query, CellListing *result) {
  GroupRows all_listed = {.count = (int32_t)result->listing.base.count};
  if (!task_ok(task) || !any_awaits_prediction(result, all_listed)) return;
  const Dataset *data = &result->listing.data;
  ModelFiller filler = {task, query, result, .table = impute_table_of(task, query, data)};
  int32_t most_cells = (int32_t)min_int(data->largest_group, all_listed.count);
  filler.position_of = task_alloc(task, data->rows, sizeof(int32_t));
  filler.indexes = task_alloc(task, most_cells, sizeof(int32_t));
  filler.positions = task_alloc(task, most_cells, sizeof(int32_t));
  filler.predictions = task_alloc(task, most_cells, sizeof(double));
  if (task_ok(task)) fill_groups(&filler);
  sqlite3_free((void *)filler.table.columns);
  sqlite3_free(filler.position_of);
  sqlite3_free(filler.indexes);
  sqlite3_free(filler.positions);
  sqlite3_free(filler.predictions);
}
