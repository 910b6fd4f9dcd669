// ols_coefficients(source, response, predictors): the least-squares estimate of each term.
#include "stats/regression/linear_fit.h"
#include "tables/coefficient_table.h"
#include "tables/tables.h"

static const ResultColumn OLS_COEFFICIENT_COLUMNS[] = {
    COEFFICIENT_COLUMNS, TERM_FIGURE(estimate_without), {"n", .get = get_term_n}, TERM_FIGURE(r2),
    TERM_FIGURE(sigma),
};

static const Option OLS_COEFFICIENT_OPTIONS[] = {REGRESSION_OPTIONS};

typedef struct {
  CoefficientTable *table;
  DesignMatrix design;
} OlsCoefficientWork;

static void add_ols_coefficients(void *context, const RegressionData *data, int32_t group) {
  OlsCoefficientWork *work = context;
  CoefficientRow *rows = coefficient_table_add(work->table, data, group);
  ArenaMark mark = arena_mark(data->task);
  LinearFit *fit = rows ? linear_fit_new(data, &work->design) : NULL;
  if (!fit) return;
  double estimates[MAX_PLACES], errors[MAX_PLACES], refitted[MAX_PLACES];
  ols_coefficients(&fit->model, estimates);
  ols_std_errors(&fit->model, errors);
  linear_fit_without_influential(fit, data, &work->design, refitted);
  for (int place = 0; place < data->terms.width; place++) {
    rows[place].estimate = estimates[place];
    rows[place].std_error = errors[place];
    rows[place].estimate_without = refitted[place];
    rows[place].degrees = (int32_t)ols_degrees(&fit->model);
    rows[place].r2 = ols_r2(&fit->model);
    rows[place].sigma = linear_fit_sigma(fit);
  }
  arena_release(data->task, mark);
}

static void compute_ols_coefficients(Task *task, const Arguments *arguments, TableResult *result) {
  OlsCoefficientWork work = {.table = (CoefficientTable *)result};
  if (!coefficient_table_read(task, (DatasetRequest){.arguments = arguments}, work.table)) return;
  regression_fit_groups(task, &work.table->regression, add_ols_coefficients, &work);
  design_matrix_end(&work.design);
}

void define_ols_coefficients(Registry *registry) {
  static const TableFunction function = {.name = "ols_coefficients",
                                         .columns = OLS_COEFFICIENT_COLUMNS,
                                         .column_count = COUNT_OF(OLS_COEFFICIENT_COLUMNS),
                                         .options = OLS_COEFFICIENT_OPTIONS,
                                         .option_count = COUNT_OF(OLS_COEFFICIENT_OPTIONS),
                                         .result_size = sizeof(CoefficientTable),
                                         .compute = compute_ols_coefficients,
                                         .release = release_coefficient_table};
  define_table_function(registry, &function);
}
