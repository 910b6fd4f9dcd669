#include "stats/regression/linear_fit.h"

#include "stats/scale.h"

// Only the exponent matters, and integers compare faster than doubles.
VECTORIZED static double scale_of_column(const double *values, GroupRows rows) {
  int64_t largest = 0;
  for (int32_t i = 0; i < rows.count; i++) {
    double size = fabs(values[group_row(rows, i)]);
    int64_t bits;
    memcpy(&bits, &size, sizeof bits);
    largest = max_int(largest, bits);
  }
  double size;
  memcpy(&size, &largest, sizeof size);
  return scale_for(size);
}

// Fills design->model from some of the group's rows. Returns task_ok().
static bool solve_weighted_rows(const RegressionData *data, DesignMatrix *design, GroupRows rows) {
  if (!design_matrix_select(design, data, rows)) return false;
  for (int j = 0; j < design->numeric_count && task_tick(data->task, rows.count); j++) {
    design->numeric[j].scale = scale_of_column(design->numeric[j].values, rows);
  }
  const double *weights = data->variables->weights;
  if (!weights) return design_matrix_solve(design, NULL);

  double *roots = task_alloc(data->task, rows.count, sizeof *roots);
  if (!roots) return false;
  for (int32_t i = 0; i < rows.count; i++) {
    roots[i] = sqrt(weights[group_row(rows, i)] / data->mean_weight);
  }
  bool solved = design_matrix_solve(design, roots);
  sqlite3_free(roots);
  return solved;
}

// After the struct come the model, the reference, and the two arrays of the terms.
static LinearFit *copy_linear_fit(const RegressionData *data, const OlsModel *model) {
  int width = data->terms.width;
  int place_count = data->variables->predictor_count + 1;
  size_t model_bytes = (size_t)ols_doubles(width) * sizeof(double);
  size_t bytes = sizeof(LinearFit) + model_bytes + width * sizeof(double) +
                 (place_count + width) * sizeof(int32_t);
  LinearFit *fit = arena_alloc(data->task, 1, bytes);
  if (!fit) return NULL;
  fit->variables = data->variables;
  fit->mean_weight = data->mean_weight;
  fit->model = ols_view(fit->memory, width);
  memcpy(fit->memory, model->totals, model_bytes);
  fit->reference = fit->memory + ols_doubles(width);
  fit->terms.width = width;
  fit->terms.first_place = (int32_t *)(fit->reference + width);
  fit->terms.level = fit->terms.first_place + place_count;
  memcpy(fit->terms.first_place, data->terms.first_place, place_count * sizeof(int32_t));
  memcpy(fit->terms.level, data->terms.level, width * sizeof(int32_t));
  return fit;
}

static void project_reference(LinearFit *fit, const DesignMatrix *design) {
  const OlsModel *model = &fit->model;
  double deviations[MAX_PLACES];
  for (int place = 1; place < model->width; place++) {
    deviations[place] = ols_deviation(model, 0, place);
  }
  for (int j = 1; j < design->numeric_count; j++) deviations[design->numeric[j].place] = 0;
  fit->reference[0] = 0;
  for (int place = 1; place < model->width; place++) {
    fit->reference[0] += model->slope[place] * deviations[place];
    fit->reference[place] = ols_whiten(model, deviations, place);
  }
}

LinearFit *linear_fit_new(const RegressionData *data, DesignMatrix *design) {
  if (data->rows.count == 0 || !solve_weighted_rows(data, design, data->rows)) return NULL;
  LinearFit *fit = copy_linear_fit(data, &design->model);
  if (fit) project_reference(fit, design);
  return fit;
}

// Starts from the reference, and adds one term for each predictor.
static inline Projection project_from_reference(const LinearFit *fit, int64_t row) {
  const RegressionVariables *variables = fit->variables;
  const OlsModel *model = &fit->model;
  int width = model->width;
  Projection projection = {.explained = fit->reference[0], .variance = 1 / model->totals[OLS_N]};
  int places[MAX_MODEL_COLUMNS];
  double changes[MAX_MODEL_COLUMNS];
  int count = 0;
  for (int i = 0; i < variables->predictor_count; i++) {
    const double *values = variables->predictors[i].values;
    int place = values ? fit->terms.first_place[i] : indicator_place(variables, fit->terms, i, row);
    if (place == 0) continue;
    places[count] = place;
    changes[count] = values ? ols_deviation(model, values[row], place) : 1;
    projection.explained += model->slope[place] * changes[count];
    count++;
  }
  for (int j = 1; j < width; j++) {
    const double *whitener = ols_whitener_row(model, j);
    double z = fit->reference[j];
    for (int k = 0; k < count && places[k] <= j; k++) z += whitener[places[k]] * changes[k];
    projection.variance += z * z;
  }
  return projection;
}

static double relative_weight(const LinearFit *fit, int64_t row) {
  const double *weights = fit->variables->weights;
  return weights ? weights[row] / fit->mean_weight : 1;
}

double linear_fit_measure(const LinearFit *fit, int64_t row, Measure measure) {
  double weight = relative_weight(fit, row);
  if (weight == 0 && measure != MEASURE_FITTED && measure != MEASURE_RESIDUAL) return NAN;
  double y = fit->variables->response[row];
  return ols_measure_projected(&fit->model, project_from_reference(fit, row), y, weight, measure);
}

void linear_fit_dfbetas(const LinearFit *fit, int64_t row, double *out) {
  double values[MAX_PLACES];
  expand_row(fit->variables, fit->terms, row, values);
  ols_dfbetas(&fit->model, values, relative_weight(fit, row), out);
}

double linear_fit_sigma(const LinearFit *fit) {
  return ols_sigma(&fit->model) * sqrt(fit->mean_weight);
}

static bool has_reference_row(const RegressionData *data, int predictor, GroupRows rows) {
  for (int32_t i = 0; i < rows.count && task_tick(data->task, data->terms.width); i++) {
    if (indicator_place(data->variables, data->terms, predictor, group_row(rows, i)) == 0) {
      return true;
    }
  }
  return false;
}

// The intercept and a category's terms are relative to its reference. If that has lost all its
// rows, the refit's are relative to some other level, and cannot be compared with the fit's.
static void clear_terms_that_lost_reference(const RegressionData *data, GroupRows kept,
                                            double *coefficients) {
  const int32_t *first_place = data->terms.first_place;
  for (int i = 0; i < data->variables->predictor_count; i++) {
    if (!data->variables->predictors[i].levels) continue;
    if (has_reference_row(data, i, kept) || !has_reference_row(data, i, data->rows)) continue;
    coefficients[0] = NAN;
    for (int place = first_place[i]; place < first_place[i + 1]; place++) coefficients[place] = NAN;
  }
}

void linear_fit_without_influential(const LinearFit *fit, const RegressionData *data,
                                    DesignMatrix *design, double *out) {
  for (int place = 0; place < fit->terms.width; place++) out[place] = NAN;
  int32_t *list = task_alloc(data->task, data->rows.count, sizeof *list);
  if (!list) return;
  GroupRows kept = {.rows = list};
  double cutoff = ols_cutoff(&fit->model, MEASURE_COOKS_D);
  int64_t work = (int64_t)fit->terms.width * (data->variables->predictor_count + 1);
  for (int32_t i = 0; i < data->rows.count && task_tick(data->task, work); i++) {
    int32_t row = group_row(data->rows, i);
    bool is_influential = linear_fit_measure(fit, row, MEASURE_COOKS_D) > cutoff;
    list[kept.count] = row;
    kept.count += !is_influential;
  }
  if (kept.count > 0 && solve_weighted_rows(data, design, kept)) {
    ols_coefficients(&design->model, out);
    clear_terms_that_lost_reference(data, kept, out);
  }
  sqlite3_free(list);
}
