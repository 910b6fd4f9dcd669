// robust_residuals(source, response, predictors): every row's distance from its group's MM
// estimate.
#include "stats/robust/mm_fit.h"
#include "tables/regression_result.h"
#include "tables/tables.h"

// A row is an outlier if its score is above this in size.
static const double ROBUST_SCORE_CUTOFF = 3;

typedef struct {
  RegressionResult regression;
  double *fitted; // by row; NaN if the row is incomplete, or its group has no fit
  double *sigmas; // by group
} RobustResiduals;

static double robust_residual(const TableResult *base, int64_t row) {
  const RobustResiduals *result = (const RobustResiduals *)base;
  return result->regression.variables.response[row] - result->fitted[row];
}

static double robust_score(const TableResult *base, int64_t row) {
  const RobustResiduals *result = (const RobustResiduals *)base;
  double weight = regression_weight(&result->regression.variables, row);
  if (isnan(result->fitted[row]) || weight == 0) return NAN;
  double sigma = result->sigmas[dataset_group_of(&result->regression.listing.data, row)];
  return mm_score(robust_residual(base, row), weight, sigma);
}

static Cell get_robust_fitted(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  return real_or_null(((const RobustResiduals *)result)->fitted[row]);
}

static Cell get_robust_residual(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  return real_or_null(robust_residual(result, row));
}

static Cell get_robust_score(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  return real_or_null(robust_score(result, row));
}

static Cell get_robust_weight(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  return real_or_null(mm_robustness_weight(robust_score(result, row)));
}

static Cell get_robust_verdict(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  double score = robust_score(result, row);
  return isnan(score) ? NULL_CELL : integer_cell(fabs(score) > ROBUST_SCORE_CUTOFF);
}

static const ResultColumn ROBUST_RESIDUAL_COLUMNS[] = {
    ROW_ID_COLUMNS,
    {"fitted", .get = get_robust_fitted},
    {"residual", .get = get_robust_residual},
    {"score", .get = get_robust_score},
    {"weight", .get = get_robust_weight},
    {"is_outlier", .get = get_robust_verdict},
    PLAN_COLUMNS,
};

static const Option ROBUST_RESIDUAL_OPTIONS[] = {REGRESSION_OPTIONS, RANDOM_STATE_OPTION};

typedef struct {
  RobustResiduals *result;
  int64_t seed;
  RobustRows rows;
} RobustResidualWork;

static void predict_robustly(void *context, const RegressionData *data, int32_t group) {
  RobustResidualWork *work = context;
  RobustResiduals *result = work->result;
  MmFit fit;
  bool has_fit = mm_fit(&fit, data, &work->rows, work->seed);
  result->sigmas[group] = has_fit ? fit.sigma : NAN;
  GroupRows rows = dataset_group(&result->regression.listing.data, group);
  for (int32_t i = 0; i < rows.count && task_tick(data->task, data->terms.width); i++) {
    int32_t row = group_row(rows, i);
    bool is_predicted = has_fit && row_is_complete(data->variables, row);
    result->fitted[row] = is_predicted ? mm_fit_predict(&fit, data, row) : NAN;
  }
}

static void compute_robust_residuals(Task *task, const Arguments *arguments, TableResult *base) {
  RobustResiduals *result = (RobustResiduals *)base;
  RobustResidualWork work = {.result = result};
  work.seed = (int64_t)argument_number(task, arguments, "random_state");
  DatasetRequest request = {.arguments = arguments, .needs_key = true, .needs_fixed_order = true};
  if (!regression_read(task, request, &result->regression)) return;
  const Dataset *data = &result->regression.listing.data;
  ArenaMark mark = arena_mark(task);
  result->fitted = arena_alloc(task, data->rows, sizeof(double));
  result->sigmas = arena_alloc(task, data->group_count, sizeof(double));
  arena_keep(task, mark, &result->regression.memory);
  regression_fit_groups(task, &result->regression, predict_robustly, &work);
  robust_rows_end(&work.rows);
}

void define_robust_residuals(Registry *registry) {
  static const TableFunction function = {.name = "robust_residuals",
                                         .columns = ROBUST_RESIDUAL_COLUMNS,
                                         .column_count = COUNT_OF(ROBUST_RESIDUAL_COLUMNS),
                                         .options = ROBUST_RESIDUAL_OPTIONS,
                                         .option_count = COUNT_OF(ROBUST_RESIDUAL_OPTIONS),
                                         .result_size = sizeof(RobustResiduals),
                                         .compute = compute_robust_residuals,
                                         .release = release_regression};
  define_table_function(registry, &function);
}
