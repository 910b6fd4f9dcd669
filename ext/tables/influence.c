// ols_influence(source, response, predictors): every row's pull on its group's regression.
// Only the models are computed ahead; a measure is worked out when its column is read.
#include "stats/regression/ols_columns.h"
#include "tables/listing.h"
#include "tables/tables.h"
#include "text/json.h"

enum { RESPONSE_ROLE, PREDICTORS_ROLE };

typedef struct {
  Listing listing;
  int width;      // the response and the predictors
  double *models; // one for each group that has a complete row
} InfluenceResult;

static OlsModel model_of_group(const InfluenceResult *result, int32_t group) {
  return ols_view(result->models + group * ols_doubles(result->width), result->width);
}

// Fetches a row's values and its group's model. False if the row is incomplete.
static bool row_and_model(const TableResult *base, int64_t row, double *values, OlsModel *model) {
  const InfluenceResult *result = (const InfluenceResult *)base;
  const Dataset *data = &result->listing.data;
  copy_row(&data->roles[RESPONSE_ROLE], row, values);
  copy_row(&data->roles[PREDICTORS_ROLE], row, values + 1);
  *model = model_of_group(result, dataset_group_of(data, row));
  return mark_if_incomplete(values, result->width);
}

static Cell get_measure(Task *task, TableResult *base, int64_t row, int measure) {
  (void)task;
  double values[MAX_MODEL_COLUMNS + 1];
  OlsModel model;
  return row_and_model(base, row, values, &model)
             ? real_or_null(ols_measure(&model, values, measure))
             : NULL_CELL;
}

static Cell get_past_cutoff(Task *task, TableResult *base, int64_t row, int measure) {
  (void)task;
  double values[MAX_MODEL_COLUMNS + 1];
  OlsModel model;
  if (!row_and_model(base, row, values, &model)) return NULL_CELL;
  double size = fabs(ols_measure(&model, values, measure)), cutoff = ols_cutoff(&model, measure);
  return isnan(size) || isnan(cutoff) ? NULL_CELL : integer_cell(size > cutoff);
}

static Cell get_dfbetas(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  double values[MAX_MODEL_COLUMNS + 1], dfbetas[MAX_MODEL_COLUMNS + 1];
  OlsModel model;
  if (!row_and_model(base, row, values, &model)) return NULL_CELL;
  if (isnan(ols_measure(&model, values, MEASURE_RSTUDENT))) return NULL_CELL;
  ols_dfbetas(&model, values, dfbetas);
  sqlite3_str *json = sqlite3_str_new(NULL);
  json_numbers(json, dfbetas, model.width);
  return table_json(base, task_finish_text(task, json));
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

static const Option INFLUENCE_OPTIONS[] = {
    SOURCE_ARGUMENT, {.name = "arg_response"}, {.name = "arg_predictors"}, DATASET_OPTIONS};

static void compute_influence(Task *task, const Arguments *arguments, TableResult *base) {
  InfluenceResult *result = (InfluenceResult *)base;
  const Dataset *data = &result->listing.data;
  Role response = {"the response", argument(arguments, "arg_response"), .is_required = true,
                   .is_single = true};
  Role predictors = {"the predictors", argument(arguments, "arg_predictors"), .is_required = true,
                     .is_model = true};
  DatasetRequest request = {arguments, .roles = {response, predictors}, .needs_key = true};
  if (!listing_read(task, &request, &result->listing)) return;
  result->width = 1 + data->roles[PREDICTORS_ROLE].count;
  result->models = task_alloc(task, data->group_count * ols_doubles(result->width), sizeof(double));
  OlsColumns fitter;
  ols_columns_begin(&fitter, task, result->width);
  fitter.columns[0] = data->roles[RESPONSE_ROLE].columns[0]->values;
  for (int i = 1; i < result->width; i++)
    fitter.columns[i] = data->roles[PREDICTORS_ROLE].columns[i - 1]->values;
  for (int32_t group = 0; group < data->group_count && task_ok(task); group++) {
    OlsModel model = model_of_group(result, group);
    ols_columns_fit(&fitter, dataset_group(data, group), &model);
  }
  ols_columns_end(&fitter);
}

static void release_influence(TableResult *base) {
  InfluenceResult *result = (InfluenceResult *)base;
  sqlite3_free(result->models);
  listing_end(&result->listing);
}

void define_ols_influence(Registry *registry) {
  static const TableFunction function = {"ols_influence",
                                         INFLUENCE_COLUMNS,
                                         COUNT_OF(INFLUENCE_COLUMNS),
                                         INFLUENCE_OPTIONS,
                                         COUNT_OF(INFLUENCE_OPTIONS),
                                         sizeof(InfluenceResult),
                                         compute_influence,
                                         release_influence};
  define_table_function(registry, &function);
}
