// There are two passes. The first finds suspects, and the second judges every cell again by models
// that were fitted without them.
#include "stats/impute/context.h"

#include "stats/impute/column_model.h"
#include "stats/impute/error_scale.h"
#include "stats/impute/long_tail.h"

// Each cell is predicted by one tree of each round, so there are many rounds of two folds.
static const ForestSize CONTEXT_FOREST = {.rounds = 16, .folds = 2, .tree_rows = 1024};

// The k at which the first pass takes a cell for a suspect, and the most rows it reads.
#define SUSPECT_K 3.0
enum { SUSPECT_ROWS = 8192 };

// The fewest cells of a column from which a scale can be had, and the most that it is fitted to.
enum { FEWEST_JUDGED_CELLS = 6, SCALE_CELLS = 4096 };

// A column that is not to be listed takes the blame only if its error is clearly the larger.
#define UNLISTED_ERROR_WEIGHT 0.67F

// What judges the cells of one column.
typedef struct {
  int column;
  Variable *variable;
  ColumnModel *model;
  ErrorScale scale;
  TailCells tail_cells; // those that are confirmed are not judged
  // By position: for a cell that is too far from its prediction, how far, in the column's standard
  // deviations. Otherwise 0.
  float *errors;
} ColumnJudge;

typedef struct {
  Task *task;
  Variables table;
  ColumnJudge *judges;
  int judge_count;
  int listed_count; // the first judges; the others are of the columns that these draw on

  // Room for an entry for each row.
  int32_t *rows;  // the positions of the rows that are being judged
  int32_t *asked; // the positions of the cells that are being predicted
  double *expected;
  Spread *spreads;
} ContextSearch;

static double judged_value(const ContextSearch *search, const ColumnJudge *judge,
                           int32_t position) {
  return judge->variable->source.values[group_row(search->table.rows, position)];
}

// In the column's standard deviations.
static double standard_error(const Variable *variable, double value, double expected) {
  return variable_standardize(variable, SCALE_PLAIN, value) -
         variable_standardize(variable, SCALE_PLAIN, expected);
}

static bool predict_asked(ContextSearch *search, const ColumnJudge *judge, int32_t count) {
  column_model_predict(judge->model, search->task, search->asked, count, search->expected,
                       search->spreads);
  return task_ok(search->task);
}

// Asks for a sample of the cells that are not gross errors, and returns its size. Suspects count,
// or else the scale would shrink from pass to pass.
static int32_t ask_for_sample(ContextSearch *search, const ColumnJudge *judge) {
  int32_t count = 0;
  for (int32_t i = 0; i < search->table.rows.count && count < SCALE_CELLS; i++) {
    int32_t position = search->table.shuffled[i];
    search->asked[count] = position;
    count += variable_in_range(judge->variable, judged_value(search, judge, position));
  }
  return count;
}

static void fit_judge(ContextSearch *search, ColumnJudge *judge) {
  Task *task = search->task;
  column_model_free(judge->model);
  judge->model = column_model_fit(task, &search->table, judge->column, CONTEXT_FOREST);
  int32_t count = ask_for_sample(search, judge);
  double *values = task_alloc(task, count, sizeof *values);
  if (values && predict_asked(search, judge, count)) {
    double *errors = search->expected;
    for (int32_t i = 0; i < count; i++) {
      double value = judged_value(search, judge, search->asked[i]);
      values[i] = variable_standardize(judge->variable, SCALE_PLAIN, value);
      errors[i] = standard_error(judge->variable, value, search->expected[i]);
    }
    judge->scale = error_scale_fit(task, values, errors, search->spreads, count);
  }
  sqlite3_free(values);
}

// Judges one column's cells in the first `row_count` of the search's rows.
static void judge_cells(ContextSearch *search, ColumnJudge *judge, int32_t row_count, double k) {
  int32_t count = 0;
  for (int32_t i = 0; i < row_count; i++) {
    int32_t position = search->rows[i];
    if (tail_cell_is_confirmed(&judge->tail_cells, position)) continue;
    search->asked[count] = position;
    count += !isnan(judged_value(search, judge, position));
  }
  if (!predict_asked(search, judge, count)) return;
  for (int32_t i = 0; i < count; i++) {
    double value = judged_value(search, judge, search->asked[i]);
    double error = standard_error(judge->variable, value, search->expected[i]);
    double sd = error_sd(&judge->scale, side_of_error(error), search->spreads[i]);
    double size = min_real(fabs(error), FLT_MAX);
    judge->errors[search->asked[i]] = fabs(error) > k * sd ? (float)size : 0;
  }
}

// Hides the row's largest error that is not hidden yet, if there is one. A wrong cell passes only a
// part of its error on to the predictions of the others, so its own is the largest.
static bool hide_worst_cell(ContextSearch *search, int32_t position) {
  const ColumnJudge *worst = NULL;
  float largest = 0;
  for (int j = 0; j < search->judge_count; j++) {
    const ColumnJudge *judge = &search->judges[j];
    float error = judge->errors[position] * (j < search->listed_count ? 1 : UNLISTED_ERROR_WEIGHT);
    if (error > largest && variable_has(judge->variable, position)) {
      worst = judge;
      largest = error;
    }
  }
  if (worst) variable_hide(worst->variable, position);
  return worst != NULL;
}

// In the first `count` of the search's rows, hides the cells that are off by over k sd, one to a
// row at a time. The rest of that row is then judged again without it.
static void hide_wrong_cells(ContextSearch *search, int32_t count, double k) {
  while (count > 0 && task_ok(search->task)) {
    for (int j = 0; j < search->judge_count && task_ok(search->task); j++) {
      judge_cells(search, &search->judges[j], count, k);
    }
    int32_t changed = 0;
    for (int32_t i = 0; i < count && task_tick(search->task, search->judge_count); i++) {
      int32_t position = search->rows[i];
      if (hide_worst_cell(search, position)) search->rows[changed++] = position;
    }
    count = changed;
  }
}

// Adds a judge, and fits it, if the column is one that can be judged.
static void add_judge(ContextSearch *search, int column) {
  Variable *variable = &search->table.variables[column];
  if (variable->source.is_category || variable->count < FEWEST_JUDGED_CELLS) return;
  ColumnJudge *judge = &search->judges[search->judge_count++];
  *judge = (ColumnJudge){.column = column, .variable = variable};
  judge->errors = task_alloc_zeroed(search->task, search->table.rows.count, sizeof(float));
  if (judge->errors) fit_judge(search, judge);
}

static bool is_drawn_on(const ContextSearch *search, int column) {
  for (int j = 0; j < search->listed_count; j++) {
    const ColumnModel *model = search->judges[j].model;
    if (column_model_draws_on(model, &search->table.variables[column])) return true;
  }
  return false;
}

// The predictors are judged too, so that a listed cell is not blamed for an error in one of them.
static void add_judges(ContextSearch *search, int listed) {
  int column = 0;
  for (; column < listed && task_ok(search->task); column++) add_judge(search, column);
  search->listed_count = search->judge_count;
  for (; column < search->table.count && task_ok(search->task); column++) {
    if (is_drawn_on(search, column)) add_judge(search, column);
  }
}

static void confirm_tail_cells(ContextSearch *search) {
  for (int j = 0; j < search->judge_count && task_ok(search->task); j++) {
    ColumnJudge *judge = &search->judges[j];
    judge->tail_cells = tail_cells_find(search->task, judge->variable, search->table.rows.count,
                                        judge->scale.untied_tail);
    for (int earlier = 0; earlier < j; earlier++) {
      ColumnJudge *other = &search->judges[earlier];
      tail_cells_confirm(search->task, &judge->tail_cells, &other->tail_cells);
    }
  }
}

static void refit_judges(ContextSearch *search) {
  for (int j = 0; j < search->judge_count && task_ok(search->task); j++) {
    fit_judge(search, &search->judges[j]);
  }
}

// Suspects matter only among the rows that models are fitted to, which lead the shuffled ones.
static void hide_suspects(ContextSearch *search) {
  if (!task_ok(search->task)) return;
  int32_t count = (int32_t)min_int(search->table.rows.count, SUSPECT_ROWS);
  memcpy(search->rows, search->table.shuffled, sizeof(int32_t) * count);
  hide_wrong_cells(search, count, SUSPECT_K);
}

static void judge_all_rows(ContextSearch *search, double k) {
  if (!task_ok(search->task)) return;
  for (int32_t i = 0; i < search->table.rows.count; i++) search->rows[i] = i;
  hide_wrong_cells(search, search->table.rows.count, k);
}

static void show_suspects(ContextSearch *search) {
  for (int j = 0; j < search->judge_count; j++) {
    const ColumnJudge *judge = &search->judges[j];
    for (int32_t i = 0; i < search->table.rows.count && task_tick(search->task, 1); i++) {
      if (variable_has(judge->variable, i)) continue;
      variable_show(judge->variable, i, judged_value(search, judge, i));
    }
  }
}

static void hide_confirmed_cells(ContextSearch *search) {
  for (int j = 0; j < search->judge_count; j++) {
    const ColumnJudge *judge = &search->judges[j];
    for (int32_t i = 0; i < judge->tail_cells.count && task_tick(search->task, 1); i++) {
      int32_t position = judge->tail_cells.positions[i];
      if (tail_cell_is_confirmed(&judge->tail_cells, position)) {
        variable_hide(judge->variable, position);
      }
    }
  }
}

// Predictions from far out in a tail are rough, so a cell must be wrong without them too.
static void recheck_without_confirmed_cells(ContextSearch *search, double k) {
  hide_confirmed_cells(search);
  int32_t row_count = search->table.rows.count;
  for (int j = 0; j < search->listed_count && task_tick(search->task, row_count); j++) {
    ColumnJudge *judge = &search->judges[j];
    int32_t count = 0;
    for (int32_t i = 0; i < row_count; i++) {
      if (judge->errors[i] > 0) search->rows[count++] = i;
    }
    judge_cells(search, judge, count, k);
  }
}

static void list_wrong_cells(ContextSearch *search, const ColumnJudge *judge, ContextCells *found) {
  int32_t count = 0;
  for (int32_t i = 0; i < search->table.rows.count; i++) {
    search->asked[count] = i;
    count += judge->errors[i] > 0;
  }
  if (count == 0 || !predict_asked(search, judge, count)) return;
  ContextCell *cells = task_reserve(search->task, found->cells, &found->capacity,
                                    found->count + count, sizeof *cells);
  if (!cells) return;
  found->cells = cells;
  const Standardizer *plain = &judge->variable->standardizer[SCALE_PLAIN];
  double column_sd = plain->sd / plain->unit;
  for (int32_t i = 0; i < count; i++) {
    cells[found->count++] = (ContextCell){
        .column = judge->column,
        .position = search->asked[i],
        .expected = search->expected[i],
        .sd_below = column_sd * error_sd(&judge->scale, ERROR_BELOW, search->spreads[i]),
        .sd_above = column_sd * error_sd(&judge->scale, ERROR_ABOVE, search->spreads[i])};
  }
}

static void context_search_begin(ContextSearch *search, Task *task, const ImputeTable *table) {
  *search = (ContextSearch){.task = task};
  variables_begin(&search->table, task, table);
  int32_t count = table->rows.count;
  search->rows = task_alloc(task, count, sizeof(int32_t));
  search->asked = task_alloc(task, count, sizeof(int32_t));
  search->expected = task_alloc(task, count, sizeof(double));
  search->spreads = task_alloc(task, count, sizeof(Spread));
  search->judges = task_alloc(task, table->column_count, sizeof(ColumnJudge));
}

static void context_search_end(ContextSearch *search) {
  for (int j = 0; j < search->judge_count; j++) {
    column_model_free(search->judges[j].model);
    tail_cells_end(&search->judges[j].tail_cells);
    sqlite3_free(search->judges[j].errors);
  }
  sqlite3_free(search->judges);
  sqlite3_free(search->rows);
  sqlite3_free(search->asked);
  sqlite3_free(search->expected);
  sqlite3_free(search->spreads);
  variables_end(&search->table);
}

ContextCells find_context_cells(Task *task, const ImputeTable *table, int listed, double k) {
  assert(listed <= table->column_count && k >= 0);
  ContextSearch search;
  context_search_begin(&search, task, table);
  add_judges(&search, listed);
  confirm_tail_cells(&search);
  hide_suspects(&search);
  refit_judges(&search);
  show_suspects(&search);
  judge_all_rows(&search, k);
  recheck_without_confirmed_cells(&search, k);
  ContextCells found = {0};
  for (int j = 0; j < search.listed_count && task_ok(task); j++) {
    list_wrong_cells(&search, &search.judges[j], &found);
  }
  context_search_end(&search);
  return found;
}
