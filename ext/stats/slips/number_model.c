#include "stats/slips/number_model.h"

// Fewer values than this say nothing of what another should be.
enum { FEWEST_MODELLED_VALUES = 3 };

// A row that is right breaks a relation at least this often, and in half of the rows that do.
#define LEAST_EXCEPTIONS 0.002

// The rows by which it is judged how often a relation would hold by chance.
enum { CHANCE_ROWS = 16 };

static double judged_cell(const NumberModel *model, int column, int32_t position) {
  const bool *is_spared = model->columns[column].is_spared;
  if (is_spared && is_spared[position]) return NAN;
  return table_value(model->table, column, position);
}

void read_judged_row(const NumberModel *model, int32_t position, double *row) {
  for (int i = 0; i < model->table->column_count; i++) row[i] = judged_cell(model, i, position);
}

void show_row(NumberModel *model, const double *row) {
  for (int column = 0; column < model->variables.count; column++) {
    code_cell(&model->variables, &model->batch, column, 0, row[column]);
  }
}

Expectation expect_cell(NumberModel *model, int32_t position, int column, Prediction *prediction) {
  const Distribution *distribution = &model->columns[column].distribution;
  int32_t first = 0, id = model->batch.ids[0] = sample_id(&model->sample, position);
  if (!column_model_predict(distribution->model, model->task, &model->batch, &first, 1,
                            prediction)) {
    *prediction = (Prediction){0};
  }
  return expectation_of(distribution, prediction, id);
}

static bool looks_like_column(const NumberModel *model, int column, double x) {
  const Roundness *roundness = &model->sample.roundness[column];
  if (is_far_out(model, column, x) || is_odd_code(model, column, x)) return false;
  return roundness->is_computed || decimal_round(x, roundness->last_place) == x;
}

void screen_rows(NumberModel *model, const int32_t *positions, int32_t count, CellScreen *screen,
                 void *context, bool *marks) {
  assert(count <= model->batch.count);
  int width = model->table->column_count;
  for (int32_t i = 0; i < count; i++) model->batch.ids[i] = sample_id(&model->sample, positions[i]);
  for (int column = 0; column < width && task_tick(model->task, 8 * (int64_t)count); column++) {
    for (int32_t i = 0; i < count; i++) {
      code_cell(&model->variables, &model->batch, column, i,
                judged_cell(model, column, positions[i]));
    }
  }
  for (int column = 0; column < width; column++) {
    if (!is_modelled(model, column)) continue;
    const Distribution *distribution = &model->columns[column].distribution;
    bool is_ordinary[TREE_BATCH];
    VariableScale scale = distribution->weights[SCALE_LOG] > distribution->weights[SCALE_PLAIN]
                              ? SCALE_LOG
                              : SCALE_PLAIN;
    mark_ordinary_cells(distribution->model, model->task, &model->batch, count, scale,
                        model->ordinary_spreads, is_ordinary);
    int32_t asked[TREE_BATCH], size = 0;
    for (int32_t i = 0; i < count; i++) {
      double x = judged_cell(model, column, positions[i]);
      if (!marks[i] && !isnan(x) && !(is_ordinary[i] && looks_like_column(model, column, x)))
        asked[size++] = i;
    }
    if (!column_model_predict(distribution->model, model->task, &model->batch, asked, size,
                              model->predictions))
      return;
    for (int32_t i = 0; i < size; i++) {
      Expectation cell =
          expectation_of(distribution, &model->predictions[i], model->batch.ids[asked[i]]);
      marks[asked[i]] =
          screen(model, &cell, judged_cell(model, column, positions[asked[i]]), context);
    }
  }
}

// A relation is evidence by as much as the distributions alone would not make it hold.
static double odds_of_relation(NumberModel *model, const Relation *relation) {
  double chances[CHANCE_ROWS * MAX_RELATION_COLUMNS];
  int count = 0, rows = 0;
  for (int32_t i = 0; i < model->sample.count && rows < CHANCE_ROWS && task_ok(model->task); i++) {
    int32_t position = model->sample.positions[i];
    read_judged_row(model, position, model->row);
    if (test_relation(relation, model->row) != RELATION_HOLDS) continue;
    rows++;
    show_row(model, model->row);
    for (int member = 0; member < relation->count; member++) {
      int column = relation->members[member].column;
      if (!is_modelled(model, column)) continue;
      Expectation cell = expect_cell(model, position, column, model->predictions);
      IntervalOdds odds = weigh_interval(&cell, solve_relation(relation, model->row, column));
      if (!isnan(odds.number)) chances[count++] = odds.total;
    }
  }
  double chance = count > 0 ? max_real(array_median(model->task, chances, count), 1e-9) : 1;
  double exceptions = LEAST_EXCEPTIONS + 0.5 * relation->broken_share;
  return (1 - exceptions) / exceptions / chance;
}

static void end_distributions(NumberModel *model) {
  for (int i = 0; i < model->variables.count; i++)
    distribution_end(&model->columns[i].distribution);
  variables_end(&model->variables);
}

void number_model_refit(NumberModel *model) {
  Task *task = model->task;
  end_distributions(model);
  DataTable trusted = {model->trusted_columns, model->table->column_count,
                       .rows = {.count = model->sample.count}, .seed = model->table->seed,
                       .is_sound = true};
  variables_begin(&model->variables, task, &trusted);
  for (int column = 0; column < model->variables.count && task_ok(task); column++) {
    if (model->variables.variables[column].count < FEWEST_MODELLED_VALUES) continue;
    distribution_fit(&model->columns[column].distribution, task, &model->variables, column,
                     &model->sample.roundness[column], model->error_share);
  }
  for (int i = 0; i < model->relations.count && task_ok(task); i++) {
    model->relation_odds[i] = odds_of_relation(model, &model->relations.items[i]);
  }
}

static void begin_column(NumberModel *model, int column) {
  NumberColumn *known = &model->columns[column];
  const RowSample *sample = &model->sample;
  for (int slip = 0; slip < SLIP_COUNT; slip++) known->rates[slip] = slip_at(slip)->rate;
  find_odd_codes(model->task, sample, column, known->odd_codes);
  if (!sample->is_category[column]) {
    known->is_spared = spare_by_labels(model->task, model->table, column, sample->fences[column]);
  }
  double *trusted = trusted_cell(model, column, 0);
  for (int32_t i = 0; i < sample->count; i++) {
    double x = sample_row(sample, i)[column];
    trusted[i] = is_far_out(model, column, x) || is_odd_code(model, column, x) ? NAN : x;
  }
  model->trusted_columns[column] = model->table->columns[column];
  model->trusted_columns[column].values = trusted;
  model->batch.scores[column] =
      task_alloc(model->task, model->batch.count, SCALE_COUNT * sizeof(float));
}

void number_model_begin(NumberModel *model, Task *task, const DataTable *table) {
  int width = table->column_count;
  model->task = task;
  model->table = table;
  row_sample_draw(&model->sample, task, table);
  model->relations = find_relations(task, &model->sample);
  model->relation_odds = task_alloc(task, model->relations.count, sizeof(double));
  model->trusted = task_alloc(task, (int64_t)width * model->sample.count, sizeof(double));
  model->trusted_columns = task_alloc(task, width, sizeof(DataColumn));
  model->row = task_alloc(task, width, sizeof(double));
  model->batch.count = (int32_t)min_int(table->rows.count, TREE_BATCH);
  model->batch.ids = task_alloc(task, model->batch.count, sizeof(int32_t));
  model->batch.scores = task_alloc_zeroed(task, width, sizeof(float *));
  model->predictions = task_alloc(task, max_int(model->batch.count, width), sizeof(Prediction));
  model->columns = task_alloc_zeroed(task, width, sizeof(NumberColumn));
  for (int column = 0; column < width && task_ok(task); column++) begin_column(model, column);
  if (task_ok(task)) number_model_refit(model);
}

void number_model_end(NumberModel *model) {
  end_distributions(model);
  for (int column = 0; model->columns && column < model->table->column_count; column++) {
    sqlite3_free(model->columns[column].is_spared);
    sqlite3_free(model->batch.scores[column]);
  }
  row_sample_end(&model->sample);
  sqlite3_free(model->relations.items);
  sqlite3_free(model->relation_odds);
  sqlite3_free(model->trusted);
  sqlite3_free(model->trusted_columns);
  sqlite3_free(model->row);
  sqlite3_free(model->batch.ids);
  sqlite3_free(model->batch.scores);
  sqlite3_free(model->predictions);
  sqlite3_free(model->columns);
}
