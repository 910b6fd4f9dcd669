// robust_coefficients(source, response, predictors): the MM estimate of each term.
#include "stats/robust/mm_fit.h"
#include "tables/coefficient_table.h"
#include "tables/tables.h"

static const ResultColumn ROBUST_COEFFICIENT_COLUMNS[] = {
    COEFFICIENT_COLUMNS, {"n", .get = get_term_n}, TERM_FIGURE(sigma)};

static const Option ROBUST_COEFFICIENT_OPTIONS[] = {REGRESSION_OPTIONS, RANDOM_STATE_OPTION};

typedef struct {
  CoefficientTable *table;
  int64_t seed;
  RobustRows rows;
} RobustCoefficientWork;

static void add_robust_coefficients(void *context, const RegressionData *data, int32_t group) {
  RobustCoefficientWork *work = context;
  CoefficientRow *rows = coefficient_table_add(work->table, data, group);
  MmFit fit;
  if (!rows || !mm_fit(&fit, data, &work->rows, work->seed)) return;
  double estimates[MAX_PLACES], errors[MAX_PLACES] = {0};
  mm_fit_coefficients(&fit, data, estimates);
  mm_fit_std_errors(&fit, &work->rows, errors);
  for (int place = 0; place < data->terms.width; place++) {
    rows[place].estimate = estimates[place];
    rows[place].std_error = errors[place];
    rows[place].degrees = data->rows.count - fit.kept.rank;
    rows[place].sigma = fit.sigma;
  }
}

static void compute_robust_coefficients(Task *task, const Arguments *arguments,
                                        TableResult *result) {
  RobustCoefficientWork work = {.table = (CoefficientTable *)result};
  work.seed = (int64_t)argument_number(task, arguments, "random_state");
  DatasetRequest request = {.arguments = arguments, .needs_fixed_order = true};
  if (!coefficient_table_read(task, request, work.table)) return;
  regression_fit_groups(task, &work.table->regression, add_robust_coefficients, &work);
  robust_rows_end(&work.rows);
}

void define_robust_coefficients(Registry *registry) {
  static const TableFunction function = {.name = "robust_coefficients",
                                         .columns = ROBUST_COEFFICIENT_COLUMNS,
                                         .column_count = COUNT_OF(ROBUST_COEFFICIENT_COLUMNS),
                                         .options = ROBUST_COEFFICIENT_OPTIONS,
                                         .option_count = COUNT_OF(ROBUST_COEFFICIENT_OPTIONS),
                                         .result_size = sizeof(CoefficientTable),
                                         .compute = compute_robust_coefficients,
                                         .release = release_coefficient_table};
  define_table_function(registry, &function);
}
