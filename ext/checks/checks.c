#include "checks/checks.h"

#include "dataset/column_lists.h"

static Check *const CHECKS[] = {
    check_reading,
    check_numbers,
    check_series,
    check_labels,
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
  bool is_key = column->key_position > 0 || column->is_foreign || column_list_has(data->key, index);
  if (is_key || column->is_generated) return false;
  return finding->suggestion.type != SQLITE_NULL || !column->is_not_null;
}

void settle_findings(Task *task, Inspection *inspection) {
  Findings *findings = &inspection->findings;
  for (int64_t i = 0; i < findings->count; i++) {
    findings->items[i].is_sure &= can_be_written(inspection, &findings->items[i]);
  }
  merge_findings(task, findings);
}

void run_checks(Task *task, const Arguments *arguments, const Dataset *data,
                Inspection *inspection) {
  inspection->data = data;
  inspection->columns = checked_columns(task, arguments, data);
  inspection->seed = (int64_t)argument_number(task, arguments, "random_state");
  for (int i = 0; i < COUNT_OF(CHECKS) && task_ok(task); i++) CHECKS[i](task, inspection);
  settle_findings(task, inspection);
}

void inspection_end(Inspection *inspection) {
  sqlite3_free((void *)inspection->columns.columns);
  findings_end(&inspection->findings);
}
