#include "tables/cell_query.h"

#include "stats/rules/auto.h"
#include "tables/judging.h"

How read_how_option(Task *task, const Arguments *arguments, sqlite3_value *value, const char *title,
                    bool for_gaps) {
  How how = read_how(task, value, title, (HowUse){for_gaps, .has_table = true});
  if (how.kind->basis == FROM_NEIGHBORS) {
    char subject[48];
    sqlite3_snprintf(sizeof subject, subject, "%s = %Q", title, how.kind->name);
    require_argument(task, arguments, subject, "order_by");
  }
  return how;
}

static bool is_by_model(How how) { return how.kind && how.kind->basis == FROM_MODEL; }

static bool needs_model(const CellQuery *query) {
  return query->in_context || is_by_model(query->how_low) || is_by_model(query->how_high) ||
         is_by_model(query->how_missing);
}

bool is_explained_by_checks(const CellQuery *query) {
  return query->setting.rule == auto_rule() && !query->in_context;
}

bool judges_codes(const CellQuery *query) {
  return query->setting.rule != auto_rule() || query->has_stored_fit;
}

static bool draws_on_cells(How how) {
  return is_by_model(how) ||
         (how.kind && (how.kind->basis == FROM_NEIGHBORS || how.kind->basis == FROM_FREQUENCIES));
}

// No replacement may be drawn from a code, whatever the rule.
static bool needs_codes_set_aside(const CellQuery *query) {
  return !judges_codes(query) || draws_on_cells(query->how_low) ||
         draws_on_cells(query->how_high) || draws_on_cells(query->how_missing);
}

// A column that nobody named must not make the call fail.
Role predictors_role(sqlite3_value *names) {
  return (Role){.title = "predictors",
                .names = names,
                .defaults_to_all = true,
                .named_categories = true,
                .all_has_categories = true,
                .is_lenient = !names};
}

DatasetRequest prepare_cell_query(Task *task, const Arguments *arguments, CellQuery *query) {
  query->decimals = argument_number(task, arguments, "decimals");
  query->seed = (int64_t)argument_number(task, arguments, "random_state");
  DatasetRequest request = {.arguments = arguments,
                            .time = argument(arguments, "order_by"),
                            .time_title = "order_by",
                            .categories = argument(arguments, "categories"),
                            .needs_key = true};
  request.keeps_totals = judges_totals(&query->setting);
  request.keeps_codes = !needs_codes_set_aside(query);
  request.roles[ROLE_LISTED] =
      (Role){"the columns", argument(arguments, "arg_columns"), .is_required = true};
  sqlite3_value *predictors = argument(arguments, "predictors");
  if (!needs_model(query)) {
    if (predictors)
      task_fail(task, "predictors has no use without 'model' or 'context'; leave it out");
    return request;
  }
  request.roles[ROLE_PREDICTORS] = predictors_role(predictors);
  request.needs_fixed_order = true;
  return request;
}

void replace_within_bounds(const CellQuery *query, const Column *column, FoundCell *cell, double x,
                           int places) {
  const RuleSetting *setting = &query->setting;
  double value = number_as_written(column, cell->row);
  bool is_out_of_bounds = value < setting->low || value > setting->high;
  if (isnan(x) && is_out_of_bounds) x = value;
  replace_by_number(cell, x, places, setting->low, setting->high);
}

void replace_like_column(const CellQuery *query, const Column *column, FoundCell *cell, double x) {
  if (!column->has_levels) {
    replace_within_bounds(query, column, cell, x, replacement_places(column, query->decimals));
  } else if (!isnan(x)) {
    cell->replacement_type = REPLACE_BY_LEVEL;
    cell->replacement = x;
  }
}
