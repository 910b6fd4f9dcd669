// ols_influence(source, response, predictors): every row's pull on its group's regression.
// Only the models are computed ahead; a measure is worked out when its column is read.
#include "sql/result.h"
#include "stats/regression/ols_columns.h"
#include "tables/table_function.h"
#include "text/json.h"

typedef enum { AS_NUMBER, AS_FLAG, AS_DFBETAS } InfluenceForm;

static const struct {
  Measure measure;
  InfluenceForm form;
} INFLUENCE_COLUMNS[] = {{MEASURE_FITTED, AS_NUMBER},    {MEASURE_RESIDUAL, AS_NUMBER},
                         {MEASURE_LEVERAGE, AS_NUMBER},  {MEASURE_RSTANDARD, AS_NUMBER},
                         {MEASURE_RSTUDENT, AS_NUMBER},  {MEASURE_COOKS_D, AS_NUMBER},
                         {MEASURE_DFFITS, AS_NUMBER},    {MEASURE_COVRATIO, AS_NUMBER},
                         {MEASURE_RSTUDENT, AS_DFBETAS}, {MEASURE_P_BONFERRONI, AS_NUMBER},
                         {MEASURE_LEVERAGE, AS_FLAG},    {MEASURE_COOKS_D, AS_FLAG},
                         {MEASURE_DFFITS, AS_FLAG}};

typedef struct {
  TableResult base;
  double *models; // one for each group that has a complete row
} InfluenceResult;

static OlsModel model_of_group(const InfluenceResult *result, int32_t group) {
  int width = result->base.scan.column_count;
  return ols_view(result->models + group * ols_doubles(width), width);
}

static void compute_influence(Task *task, const Options *options, TableResult *base) {
  InfluenceResult *result = (InfluenceResult *)base;
  Scan *scan = &base->scan;
  if (!scan_run(task, scan, options, SCAN_FOR_MODEL)) return;
  int width = scan->column_count;
  result->models = task_alloc(task, scan->group_count * ols_doubles(width), sizeof(double));
  OlsColumns fitter;
  ols_columns_begin(&fitter, task, width);
  for (int i = 0; i < width; i++) fitter.columns[i] = scan->columns[i].values;
  for (int32_t group = 0; group < scan->group_count && task_ok(task); group++) {
    OlsModel model = model_of_group(result, group);
    ols_columns_fit(&fitter, scan_group(scan, group), &model);
  }
  ols_columns_end(&fitter);
  base->count = scan->rows;
}

static void give_influence_column(sqlite3_context *context, Task *task, TableResult *base,
                                  int64_t row, int column) {
  const Scan *scan = &base->scan;
  double values[MAX_MODEL_COLUMNS + 1];
  scan_copy_row(scan, row, values);
  if (!mark_if_incomplete(values, scan->column_count)) return;
  OlsModel model =
      model_of_group((InfluenceResult *)base, scan->group_of ? scan->group_of[row] : 0);
  Measure measure = INFLUENCE_COLUMNS[column - FIRST_OWN_COLUMN].measure;
  InfluenceForm form = INFLUENCE_COLUMNS[column - FIRST_OWN_COLUMN].form;
  double value = ols_measure(&model, values, measure);
  if (isnan(value)) return;
  if (form == AS_NUMBER) {
    sqlite3_result_double(context, value);
  } else if (form == AS_FLAG) {
    double cutoff = ols_cutoff(&model, measure);
    if (!isnan(cutoff)) sqlite3_result_int(context, fabs(value) > cutoff);
  } else {
    double dfbetas[MAX_MODEL_COLUMNS + 1];
    ols_dfbetas(&model, values, dfbetas);
    sqlite3_str *json = sqlite3_str_new(task_db(task));
    json_numbers(json, dfbetas, model.width);
    result_json(context, task, json);
  }
}

static void release_influence(TableResult *base) {
  sqlite3_free(((InfluenceResult *)base)->models);
}

void define_ols_influence(Registry *registry) {
  static const TableFunction function = {
      "ols_influence",
      "row_id, grp, fitted, residual, leverage, rstandard, rstudent, cooks_d, dffits, covratio, "
      "dfbetas, p_bonferroni, high_leverage, high_cooks_d, high_dffits",
      FIRST_OWN_COLUMN + COUNT_OF(INFLUENCE_COLUMNS),
      .has_row_id = true,
      .options = OPTION_BIT(ARG_RESPONSE) | OPTION_BIT(ARG_PREDICTORS),
      sizeof(InfluenceResult),
      compute_influence,
      give_influence_column,
      release_influence};
  define_table_function(registry, &function);
}
