// ols_influence(source, response, predictors): every row's pull on its group's regression.
// Only the models are computed ahead; a measure is worked out when its column is read.
#include "stats/column_model.h"
#include "tables/table_function.h"
#include "values/result.h"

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

static Model model_of_group(const InfluenceResult *result, int32_t group) {
  int width = result->base.scan.column_count;
  return model_view(result->models + group * model_doubles(width), width);
}

static void compute_influence(Task *task, const Options *options, TableResult *base) {
  InfluenceResult *result = (InfluenceResult *)base;
  Scan *scan = &base->scan;
  if (!scan_run(task, scan, options, SCAN_FOR_MODEL)) return;
  int width = scan->column_count;
  result->models = task_alloc(task, scan->group_count * model_doubles(width), sizeof(double));
  ColumnModeller modeller;
  column_modeller_begin(&modeller, task, width);
  for (int i = 0; i < width; i++) modeller.columns[i] = scan->columns[i].values;
  for (int32_t group = 0; group < scan->group_count && task_ok(task); group++) {
    Model model = model_of_group(result, group);
    fit_columns(&modeller, scan_group(scan, group), &model);
  }
  column_modeller_end(&modeller);
  base->count = scan->rows;
}

static void give_influence_column(sqlite3_context *context, Task *task, TableResult *base,
                                  int64_t row, int column) {
  const Scan *scan = &base->scan;
  double values[MAX_MODEL_COLUMNS + 1];
  scan_copy_row(scan, row, values);
  if (!mark_if_incomplete(values, scan->column_count)) return;
  Model model = model_of_group((InfluenceResult *)base, scan->group_of ? scan->group_of[row] : 0);
  Measure measure = INFLUENCE_COLUMNS[column - FIRST_OWN_COLUMN].measure;
  InfluenceForm form = INFLUENCE_COLUMNS[column - FIRST_OWN_COLUMN].form;
  double value = model_measure(&model, values, measure);
  if (isnan(value)) return;
  if (form == AS_NUMBER) {
    sqlite3_result_double(context, value);
  } else if (form == AS_FLAG) {
    double cutoff = model_cutoff(&model, measure);
    if (!isnan(cutoff)) sqlite3_result_int(context, fabs(value) > cutoff);
  } else {
    double dfbetas[MAX_MODEL_COLUMNS + 1];
    model_dfbetas(&model, values, dfbetas);
    sqlite3_str *json = sqlite3_str_new(task->db);
    append_json_numbers(json, dfbetas, model.width);
    result_string(context, task, json);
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
