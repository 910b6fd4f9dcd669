// outlier_cells(source, columns [, rule [, k]]): a row for each outlying cell.
#include "stats/rules/auto.h"
#include "stats/slips/context.h"
#include "store/fit_bytes.h"
#include "tables/cell_search.h"
#include "tables/judging.h"
#include "tables/tables.h"
#include "text/times.h"

// 'context' judges a cell by its row, and so is no rule for the functions of one column.
static const Rule CONTEXT_RULE = {"context", CONTEXT_DEFAULT_K, 0, DBL_MAX, "at least 0", NULL,
                                  true};

// The rules of one column, and then 'context'.
static const char *cells_rule_choice(int index) {
  if (rule_choice(index)) return rule_choice(index);
  return rule_choice(index - 1) ? CONTEXT_RULE.name : NULL;
}

static const Option CELLS_OPTIONS[] = {
    SOURCE_ARGUMENT,
    {.name = "arg_columns"},
    {"arg_rule", "the rule", .choice = cells_rule_choice},
    {"arg_k", .title = "k"},
    CELL_QUERY_OPTIONS,
    {.name = "how"},
    {.name = "how_high"},
    {.name = "how_missing"},
    {"fence_low", .is_bound = true},
    {"fence_high", .is_bound = true},
    {"window_radius", .needs = "order_by", .excludes = "window_lookback"},
    {"window_lookback", .needs = "order_by"},
    {.name = "using_fit"},
};

typedef struct {
  CellListing cells;
  CellQuery query;
  bool is_explained;
} CellsResult;

// Explaining takes a model, so it waits until a cause or a replacement is read.
static Cell get_explained_field(Task *task, TableResult *base, int64_t row, int variant) {
  CellsResult *result = (CellsResult *)base;
  if (!result->is_explained && is_explained_by_checks(&result->query)) {
    explain_cells(task, &result->query, &result->cells);
    result->is_explained = task_ok(task);
  }
  return get_cell_field(task, base, row, variant);
}

static const ResultColumn CELLS_COLUMNS[] = {CELL_COLUMNS_WITH(get_explained_field),
                                             {"cause", get_explained_field, .variant = CELL_CAUSE}};

// NULL is no way to ask for the default here, since 'null' may have been meant.
static How how_option(Task *task, const Arguments *arguments, const char *name, bool for_gaps,
                      How fallback) {
  sqlite3_value *value = argument_given(arguments, name);
  return value ? read_how_option(task, arguments, value, name, for_gaps) : fallback;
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

static void read_rule(Task *task, const Arguments *arguments, CellQuery *query) {
  int choice = argument_choice(task, arguments, "arg_rule");
  query->in_context = choice != NO_CHOICE && !rule_choice(choice);
  if (!query->in_context) {
    query->setting = rule_setting_of(task, arguments);
    return;
  }
  query->setting =
      read_rule_setting(task, &CONTEXT_RULE, argument(arguments, "arg_k"),
                        argument(arguments, "fence_low"), argument(arguments, "fence_high"));
  query->setting.rule = auto_rule();
}

// The size of a window in time is in seconds here, as the units of the times are not yet known.
static Window read_window(Task *task, const Arguments *arguments) {
  bool looks_back = argument(arguments, "window_lookback");
  const char *name = looks_back ? "window_lookback" : "window_radius";
  sqlite3_value *value = argument(arguments, name);
  if (!value) return (Window){.kind = WINDOW_NONE};
  WindowKind kind = looks_back ? WINDOW_LOOKBACK : WINDOW_RADIUS;
  Cell cell = cell_of(task, value);
  double seconds = cell.type == SQLITE_TEXT ? parse_duration(cell.bytes, cell.length) : NAN;
  if (seconds > 0) return (Window){kind, .is_in_time = true, .size = seconds};
  Parameter rows = {name, 1, INFINITY,
                    "a whole number of rows, at least 1, or a duration such as '7 days'",
                    .whole = true};
  return (Window){kind, .size = read_parameter(task, value, rows)};
}

static How default_how(const CellQuery *query) {
  if (query->in_context) return how_named("model");
  return is_explained_by_checks(query) ? (How){0} : how_named("clip");
}

static CellQuery read_cell_query(Task *task, const Arguments *arguments) {
  CellQuery query = {0};
  read_rule(task, arguments, &query);
  read_stored_fit(task, arguments, &query);
  query.window = read_window(task, arguments);
  if (query.in_context && query.window.kind != WINDOW_NONE) {
    task_fail(task,
              "the rule 'context' judges a cell by its row, and takes no window; leave that out");
  }
  query.how_low = how_option(task, arguments, "how", false, default_how(&query));
  query.how_high = how_option(task, arguments, "how_high", false, query.how_low);
  query.how_missing = how_option(task, arguments, "how_missing", true, (How){0});
  return query;
}

static void compute_cells(Task *task, const Arguments *arguments, TableResult *base) {
  CellListing *result = (CellListing *)base;
  CellQuery query = read_cell_query(task, arguments);
  DatasetRequest request = prepare_cell_query(task, arguments, &query);
  if (is_explained_by_checks(&query)) {
    request.roles[ROLE_CHECKED] = request.roles[ROLE_LISTED];
    request.roles[ROLE_CHECKED].all_has_categories = true;
  }
  if (!cell_listing_read(task, &request, result)) return;
  const ColumnSet *listed = &result->listing.data.roles[ROLE_LISTED];
  if (query.has_stored_fit && !listed->is_named && listed->count > 1) {
    task_fail(task, "using_fit is of one column, and '*' takes %d; name those that it suits",
              listed->count);
    return;
  }
  if (query.window.is_in_time) query.window.size *= dataset_time_per_second(&result->listing.data);
  find_cells(task, &query, result);
  ((CellsResult *)base)->query = query;
}

static void release_cells(TableResult *result) { cell_listing_end((CellListing *)result); }

void define_outlier_cells(Registry *registry) {
  static const TableFunction function = {
      "outlier_cells",         CELLS_COLUMNS,       COUNT_OF(CELLS_COLUMNS), CELLS_OPTIONS,
      COUNT_OF(CELLS_OPTIONS), sizeof(CellsResult), compute_cells,           release_cells};
  define_table_function(registry, &function);
}
