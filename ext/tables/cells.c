// outlier_cells(source, columns [, rule [, k]]): a row for each outlying cell.
#include "stats/rules/auto.h"
#include "store/fit_bytes.h"
#include "tables/cell_search.h"
#include "tables/judging.h"
#include "tables/tables.h"

#define WINDOW_ROWS                                                                                \
  { NULL, 1, INFINITY, "a whole number of rows, at least 1", NO_WINDOW, .whole = true }

static const Option CELLS_OPTIONS[] = {
    SOURCE_ARGUMENT,
    {.name = "arg_columns"},
    RULE_ARGUMENTS,
    DATASET_OPTIONS,
    {.name = "order_by"},
    {.name = "how"},
    {.name = "how_high"},
    {.name = "how_missing"},
    DECIMALS_OPTION,
    {.name = "fence_low"},
    {.name = "fence_high"},
    {"window_radius", .number = WINDOW_ROWS, .needs = "order_by", .excludes = "window_lookback"},
    {"window_lookback", .number = WINDOW_ROWS, .needs = "order_by"},
    {.name = "using_fit"},
};

static const ResultColumn CELLS_COLUMNS[] = {CELL_COLUMNS};

// NULL is no way to ask for the default here, since 'null' may have been meant.
static How how_option(Task *task, const Arguments *arguments, const char *name, bool for_gaps,
                      How fallback) {
  sqlite3_value *value = argument_given(arguments, name);
  if (!value) return fallback;
  How how = read_how(task, value, name, (HowUse){for_gaps, .has_table = true});
  if (how.kind->basis == FROM_NEIGHBORS) {
    char subject[48];
    require_argument(task, arguments,
                     sqlite3_snprintf(sizeof subject, subject, "%s = %Q", name, how.kind->name),
                     "order_by");
  }
  return how;
}

// Nor is it here: a subquery that found no fit must not have the table judge itself.
static void read_stored_fit(Task *task, const Arguments *arguments, CellQuery *query) {
  static const char *const of_fitting[] = {"arg_rule", "arg_k", "window_radius", "window_lookback"};
  sqlite3_value *value = argument_given(arguments, "using_fit");
  if (!value) return;
  for (int i = 0; i < COUNT_OF(of_fitting); i++) {
    if (argument(arguments, of_fitting[i])) {
      task_fail(task, "using_fit has its own rule and fences, so %s has no use; leave it out",
                of_fitting[i]);
    }
  }
  const Rule *rule = read_rule_fit(task, value, "using_fit", &query->stored_fit);
  if (!rule) {
    task_fail(task, "using_fit is NULL; give a fit, such as auto_fit(x) of rows that hold numbers");
    return;
  }
  query->setting.rule = rule;
  query->has_stored_fit = true;
}

static CellQuery read_cell_query(Task *task, const Arguments *arguments) {
  CellQuery query = {.setting = rule_setting_of(task, arguments)};
  read_stored_fit(task, arguments, &query);
  query.radius = (int64_t)min_real(argument_number(task, arguments, "window_radius"), MAX_VALUES);
  query.lookback =
      (int64_t)min_real(argument_number(task, arguments, "window_lookback"), MAX_VALUES);
  How by_default = how_named(query.setting.rule == auto_rule() ? "median" : "clip");
  query.how_low = how_option(task, arguments, "how", false, by_default);
  query.how_high = how_option(task, arguments, "how_high", false, query.how_low);
  query.how_missing = how_option(task, arguments, "how_missing", true, (How){0});
  query.decimals = argument_number(task, arguments, "decimals");
  return query;
}

static void compute_cells(Task *task, const Arguments *arguments, TableResult *result) {
  CellQuery query = read_cell_query(task, arguments);
  DatasetRequest request = {
      arguments,
      .roles = {{"the columns", argument(arguments, "arg_columns"), .is_required = true}},
      .time = argument(arguments, "order_by"), .time_title = "order_by", .needs_key = true};
  if (cell_listing_read(task, &request, (CellListing *)result))
    find_cells(task, &query, (CellListing *)result);
}

static void release_cells(TableResult *result) { cell_listing_end((CellListing *)result); }

void define_outlier_cells(Registry *registry) {
  static const TableFunction function = {
      "outlier_cells",         CELLS_COLUMNS,       COUNT_OF(CELLS_COLUMNS), CELLS_OPTIONS,
      COUNT_OF(CELLS_OPTIONS), sizeof(CellListing), compute_cells,           release_cells};
  define_table_function(registry, &function);
}
