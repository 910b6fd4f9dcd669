// Fitting a Distribution: the column's own shape by kernels, and the weights and the stretches by
// EM, on cells that were each predicted without their row.
#include "stats/slips/distribution.h"

enum { MIXTURE_CELLS = 2048, MIXTURE_ROUNDS = 10 };

// Each part starts with a weight, and keeps that of so many cells. The column's own part starts
// small, since it looks just like the errors that hold another row's value.
static const double FIRST_WEIGHTS[PART_COUNT] = {0.32, 0.32, 0.003, 0.32};
#define BELL_PRIOR_CELLS 1.0
#define OTHER_PRIOR_CELLS 0.1

// A stretch is drawn towards where it is, as if by this many more cells.
#define STRETCH_PRIOR_CELLS 5.0

// The bandwidth is Silverman's.
static void fit_shape(Distribution *fit) {
  const float *scores = coded_column(&fit->table->coded, fit->column, SCALE_LOG);
  double bins[SHAPE_POINTS] = {0};
  for (int32_t i = 0; i < fit->table->rows.count; i++) {
    if (fabsf(scores[i]) < SHAPE_REACH)
      bins[lroundf((scores[i] + SHAPE_REACH) * SHAPE_POINTS_PER_SD)]++;
  }
  fit->bandwidth = 0.9 * pow(fit->variable->count, -0.2);
  double points = fit->bandwidth * SHAPE_POINTS_PER_SD;
  for (int distance = 0; distance < 4 * points; distance++) {
    double kernel = exp(-distance * distance / (2 * points * points));
    for (int i = 0; i + distance < SHAPE_POINTS; i++) {
      fit->shape[i] += (float)(kernel * bins[i + distance]);
      if (distance > 0) fit->shape[i + distance] += (float)(kernel * bins[i]);
    }
  }
}

typedef struct {
  Location at;
  Bell bells[SCALE_COUNT];
  double new_width, repeat_width; // the two terms that f is multiplied by
  double share_nearby;
} FittedCell;

static FittedCell describe_fitted_cell(const Expectation *cell) {
  FittedCell fitted = {locate_number(cell, cell->own),
                       .share_nearby = share_nearby(cell, cell->own)};
  memcpy(fitted.bells, cell->prediction->bells, sizeof fitted.bells);
  fitted.new_width = width_at(cell->of->roundness, cell->own);
  fitted.repeat_width = share_in_column(cell, cell->own) / fitted.at.column_density;
  return fitted;
}

// The rows are in random order. Returns how many cells it describes.
static int32_t describe_fitted_cells(const Distribution *fit, Task *task, FittedCell *cells,
                                     int32_t most) {
  const CodedRows *rows = &fit->table->coded;
  Prediction *predictions = arena_alloc(task, min_int(most, TREE_BATCH), sizeof *predictions);
  int32_t count = 0;
  for (int32_t next = 0; next < rows->count && count < most && task_ok(task);) {
    int32_t positions[TREE_BATCH], size = 0;
    for (; next < rows->count && size < min_int(TREE_BATCH, most - count); next++) {
      if (coded_has(rows, fit->column, next)) positions[size++] = next;
    }
    if (!column_model_predict(fit->model, task, rows, positions, size, predictions)) break;
    for (int32_t i = 0; i < size; i++) {
      Expectation cell = expectation_of(fit, &predictions[i], positions[i]);
      if (share_lost_to_gaps(&cell) < 1) cells[count++] = describe_fitted_cell(&cell);
    }
  }
  return count;
}

// What one round of EM adds up: how many cells each part explains, and in what way.
typedef struct {
  double cells[PART_COUNT];
  double squares[SCALE_COUNT]; // of the distances from each bell, weighted as a t density does
  double repeated, fresh;      // among the cells that could have been either
} MixtureSums;

static void add_fitted_cell(MixtureSums *sums, const Distribution *fit, const FittedCell *cell,
                            double error_share) {
  double dense = 1 - cell->at.sparseness;
  double as_repeat = fit->repeat_share * dense * cell->repeat_width;
  double width = (1 - fit->repeat_share * dense) * cell->new_width + as_repeat;
  double parts[PART_COUNT], squared_z[SCALE_COUNT];
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    parts[scale] =
        width * bell_density(fit, cell->bells[scale], scale, &cell->at, &squared_z[scale]);
  }
  parts[PART_COLUMN] = width * cell->at.column_density;
  parts[PART_NEIGHBORS] = cell->share_nearby;
  double as_wild = cell->at.wild_density * cell->new_width;
  double total = error_share * ((1 - WILD_SHARE) * parts[PART_COLUMN] + WILD_SHARE * as_wild);
  for (int part = 0; part < PART_COUNT; part++) total += parts[part] *= fit->weights[part];
  if (!(total > 0 && width > 0 && isfinite(total))) return;

  for (int part = 0; part < PART_COUNT; part++) sums->cells[part] += parts[part] / total;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    double weight = (BELL_DEGREES + 1) / (BELL_DEGREES + squared_z[scale]);
    sums->squares[scale] += parts[scale] / total * weight * squared_z[scale];
  }
  double smooth = (parts[SCALE_PLAIN] + parts[SCALE_LOG] + parts[PART_COLUMN]) / total;
  sums->repeated += smooth * as_repeat / width;
  sums->fresh += smooth * (1 - fit->repeat_share) * dense * cell->new_width / width;
}

static void update_mixture(Distribution *fit, MixtureSums sums) {
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    fit->stretches[scale] *= sqrt((sums.squares[scale] + STRETCH_PRIOR_CELLS) /
                                  (sums.cells[scale] + STRETCH_PRIOR_CELLS));
  }
  double all = 0;
  for (int part = 0; part < PART_COUNT; part++) {
    all += sums.cells[part] += part < SCALE_COUNT ? BELL_PRIOR_CELLS : OTHER_PRIOR_CELLS;
  }
  for (int part = 0; part < PART_COUNT; part++) fit->weights[part] = sums.cells[part] / all;
  fit->repeat_share = (sums.repeated + 0.5) / (sums.repeated + sums.fresh + 1);
}

static void fit_mixture(Distribution *fit, Task *task, double error_share) {
  ArenaMark mark = arena_mark(task);
  int32_t most = (int32_t)min_int(fit->variable->count, MIXTURE_CELLS);
  FittedCell *cells = arena_alloc(task, most, sizeof *cells);
  int32_t count = describe_fitted_cells(fit, task, cells, most);
  memcpy(fit->weights, FIRST_WEIGHTS, sizeof fit->weights);
  for (int scale = 0; scale < SCALE_COUNT; scale++) fit->stretches[scale] = 0.8;
  fit->repeat_share = 0.3;
  for (int round = 0; round < MIXTURE_ROUNDS && task_tick(task, 32 * (int64_t)count); round++) {
    MixtureSums sums = {.fresh = 0};
    for (int32_t i = 0; i < count; i++) add_fitted_cell(&sums, fit, &cells[i], error_share);
    update_mixture(fit, sums);
  }
  arena_release(task, mark);
}

void distribution_fit(Distribution *distribution, Task *task, const Variables *table, int column,
                      const Roundness *roundness, double error_share) {
  const Variable *variable = &table->variables[column];
  assert(variable->count > 0);
  *distribution = (Distribution){table, column, variable, .roundness = roundness};
  distribution->model = column_model_fit(task, table, column, MODEL_JUDGES);
  distribution->values = rank_levels(task, variable->source.values, table->rows);
  if (!task_ok(task)) return;
  for (int32_t i = 0; i < table->rows.count; i++) {
    double x = variable_value(table, column, i);
    distribution->negatives += x < 0;
    distribution->zeros += x == 0;
    distribution->positives += x > 0;
  }
  fit_shape(distribution);
  fit_mixture(distribution, task, error_share);
}

void distribution_end(Distribution *distribution) {
  column_model_free(distribution->model);
  levels_end(&distribution->values);
  *distribution = (Distribution){0};
}
