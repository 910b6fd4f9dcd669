// ols_influence(source, response, predictors): every row's pull on its group's regression.
// Only the fits are computed ahead; a measure is worked out when its column is read.
#include "stats/regression/linear_fit.h"
#include "tables/regression_result.h"
#include "tables/tables.h"
#include "text/json.h"

typedef struct {
  RegressionResult regression;
  LinearFit **fits; // by group; NULL for one with no row to fit
} InfluenceResult;

// The fit of a row's group, or NULL if there is none or the row is incomplete.
static inline const LinearFit *fit_of_row(const TableResult *base, int64_t row) {
  const InfluenceResult *result = (const InfluenceResult *)base;
  if (!row_is_complete(&result->regression.variables, row)) return NULL;
  return result->fits[dataset_group_of(&result->regression.listing.data, row)];
}

static Cell get_measure(Task *task, TableResult *result, int64_t row, int measure) {
  (void)task;
  const LinearFit *fit = fit_of_row(result, row);
  return fit ? real_or_null(linear_fit_measure(fit, row, measure)) : NULL_CELL;
}

static Cell get_past_cutoff(Task *task, TableResult *result, int64_t row, int measure) {
  (void)task;
  const LinearFit *fit = fit_of_row(result, row);
  if (!fit) return NULL_CELL;
  double size = fabs(linear_fit_measure(fit, row, measure));
  double cutoff = ols_cutoff(&fit->model, measure);
  return isnan(size) || isnan(cutoff) ? NULL_CELL : integer_cell(size > cutoff);
}

static Cell get_dfbetas(Task *task, TableResult *result, int64_t row, int variant) {
  (void)variant;
  const LinearFit *fit = fit_of_row(result, row);
  if (!fit || isnan(linear_fit_measure(fit, row, MEASURE_RSTUDENT))) return NULL_CELL;
  double dfbetas[MAX_PLACES];
  linear_fit_dfbetas(fit, row, dfbetas);
  sqlite3_str *json = sqlite3_str_new(NULL);
  json_numbers(json, dfbetas, fit->terms.width);
  return table_json(result, task_finish_text(task, json));
}

static const ResultColumn INFLUENCE_COLUMNS[] = {
    ROW_ID_COLUMNS,
    {"fitted", get_measure, .variant = MEASURE_FITTED},
    {"residual", get_measure, .variant = MEASURE_RESIDUAL},
    {"leverage", get_measure, .variant = MEASURE_LEVERAGE},
    {"rstandard", get_measure, .variant = MEASURE_RSTANDARD},
    {"rstudent", get_measure, .variant = MEASURE_RSTUDENT},
    {"cooks_d", get_measure, .variant = MEASURE_COOKS_D},
    {"dffits", get_measure, .variant = MEASURE_DFFITS},
    {"covratio", get_measure, .variant = MEASURE_COVRATIO},
    {"dfbetas", .get = get_dfbetas},
    {"p_bonferroni", get_measure, .variant = MEASURE_P_BONFERRONI},
    {"high_leverage", get_past_cutoff, .variant = MEASURE_LEVERAGE},
    {"high_cooks_d", get_past_cutoff, .variant = MEASURE_COOKS_D},
    {"high_dffits", get_past_cutoff, .variant = MEASURE_DFFITS},
    PLAN_COLUMNS,
};

static const Option INFLUENCE_OPTIONS[] = {REGRESSION_OPTIONS};

typedef struct {
  LinearFit **fits;
  DesignMatrix design;
} InfluenceWork;

static void keep_linear_fit(void *context, const RegressionData *data, int32_t group) {
  InfluenceWork *work = context;
  work->fits[group] = linear_fit_new(data, &work->design);
}

static void compute_influence(Task *task, const Arguments *arguments, TableResult *base) {
  InfluenceResult *result = (InfluenceResult *)base;
  DatasetRequest request = {.arguments = arguments, .needs_key = true};
  if (!regression_read(task, request, &result->regression)) return;
  int32_t group_count = result->regression.listing.data.group_count;
  ArenaMark mark = arena_mark(task);
  result->fits = arena_alloc_zeroed(task, group_count, sizeof(LinearFit *));
  InfluenceWork work = {.fits = result->fits};
  regression_fit_groups(task, &result->regression, keep_linear_fit, &work);
  design_matrix_end(&work.design);
  arena_keep(task, mark, &result->regression.memory);
}

void define_ols_influence(Registry *registry) {
  static const TableFunction function = {.name = "ols_influence",
                                         .columns = INFLUENCE_COLUMNS,
                                         .column_count = COUNT_OF(INFLUENCE_COLUMNS),
                                         .options = INFLUENCE_OPTIONS,
                                         .option_count = COUNT_OF(INFLUENCE_OPTIONS),
                                         .result_size = sizeof(InfluenceResult),
                                         .compute = compute_influence,
                                         .release = release_regression};
  define_table_function(registry, &function);
}
