// The entry point.
#include "outlier.h"

#include "dataset/internal_functions.h"
#include "functions/functions.h"
#include "repair/repair.h"
#include "report/report.h"
#include "tables/tables.h"

#ifndef SQLITE_CORE
SQLITE_EXTENSION_INIT1
#endif

enum { OLDEST_HOST = 3031000 };

OUTLIER_API int sqlite3_outlier_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
#ifndef SQLITE_CORE
  if (sqlite3_api != api) sqlite3_api = api; // other threads may be reading it
#endif
  (void)api;
  if (sqlite3_libversion_number() < OLDEST_HOST) {
    const char *format = "outlier: SQLite %s is older than 3.31, the oldest supported; upgrade it";
    if (error) *error = sqlite3_mprintf(format, sqlite3_libversion());
    return SQLITE_ERROR;
  }
  Registry registry = registry_begin(db);
  define_number_functions(&registry);
  define_time_functions(&registry);
  define_column_functions(&registry);
  define_verdict_functions(&registry);
  define_fit_json(&registry);
  define_regression_aggregates(&registry);
  define_regression_scalars(&registry);
  define_model_aggregates(&registry);
  define_sketch_aggregates(&registry);
  define_sketch_fit(&registry);
  define_plot_functions(&registry);
  define_row_reader(&registry);
  define_group_reader(&registry);
  define_outlier_check(&registry);
  define_outlier_profile(&registry);
  define_outlier_columns(&registry);
  define_outlier_summary(&registry);
  define_outlier_cells(&registry);
  define_outlier_gaps(&registry);
  define_ols_influence(&registry);
  define_ols_coefficients(&registry);
  define_robust_coefficients(&registry);
  define_robust_residuals(&registry);
  define_outlier_scores(&registry);
  define_outlier_series(&registry);
  define_outlier_events(&registry);
  define_apply_and_undo(&registry);
  define_outlier_quarantine(&registry);
  define_outlier_restore(&registry);
  define_outlier_copy(&registry);
  define_outlier_sql(&registry);
  define_outlier_report(&registry);
  int rc = registry.task.rc;
  if (error && registry.task.message) *error = sqlite3_mprintf("%s", registry.task.message);
  registry_end(&registry);
  return rc;
}
