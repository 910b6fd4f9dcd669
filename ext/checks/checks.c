#include "checks/checks.h"

#include "dataset/column_lists.h"

static const struct {
  Check *run;
  bool is_inferred; // from the table itself, and so left out under only_profile
} CHECKS[] = {
    {check_reading, false},     {check_numbers, true},  {check_series, true},
    {check_labels, true},       {check_profile, false}, // after those that it may overrule
    {check_constraints, false},
};

DatasetRequest check_request(const Arguments *arguments) {
  Role everything = {"the columns", .defaults_to_all = true, .all_is_everything = true,
                     .is_lenient = true};
  return (DatasetRequest){arguments,
                          .roles = {everything},
                          .time = argument(arguments, "order_by"),
                          .time_title = "order_by",
                          .time_is_lenient = true,
                          .needs_key = true,
                          .needs_fixed_order = true};
}

static ColumnSet checked_columns(Task *task, const Arguments *arguments, const Dataset *data) {
  const ColumnSet *all = &data->roles[0];
  ColumnList excluded =
      argument_columns(task, &data->source, argument(arguments, "exclude_columns"));
  ColumnSet checked = {.columns = task_alloc(task, all->count, sizeof(Column *))};
  for (int i = 0; checked.columns && i < all->count; i++) {
    if (column_list_has(excluded, all->columns[i]->index)) continue;
    checked.columns[checked.count++] = all->columns[i];
  }
  sqlite3_free(excluded.columns);
  return checked;
}

static bool can_be_written(const Inspection *inspection, const Finding *finding) {
  if (finding->row == EVERY_ROW || finding->column == EVERY_COLUMN) return false;
  const Dataset *data = inspection->data;
  int index = inspection->columns.columns[finding->column]->index;
  const SourceColumn *column = &data->source.columns[index];
  if (is_key_column(data, index) || column->is_generated) return false;
  return finding->suggestion.type != SQLITE_NULL || !column->is_not_null;
}

void settle_findings(Task *task, Inspection *inspection) {
  Findings *findings = &inspection->findings;
  for (int64_t i = 0; i < findings->count; i++) {
    findings->items[i].is_sure &= can_be_written(inspection, &findings->items[i]);
  }
  merge_findings(task, findings);
}

void inspection_begin(Task *task, const Arguments *arguments, const Dataset *data,
                      Inspection *inspection) {
  inspection->data = data;
  inspection->columns = checked_columns(task, arguments, data);
  inspection->seed = (int64_t)argument_number(task, arguments, "random_state");
}

void run_checks(Task *task, const Arguments *arguments, const Dataset *data,
                Inspection *inspection) {
  inspection_begin(task, arguments, data, inspection);
  bool only_profile = argument_number(task, arguments, "only_profile") == 1;
  for (int i = 0; i < COUNT_OF(CHECKS) && task_ok(task); i++) {
    if (!only_profile || !CHECKS[i].is_inferred) CHECKS[i].run(task, inspection);
  }
  settle_findings(task, inspection);
}

void inspection_end(Inspection *inspection) {
  sqlite3_free((void *)inspection->columns.columns);
  findings_end(&inspection->findings);
}
