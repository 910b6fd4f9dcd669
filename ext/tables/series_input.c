#include "tables/series_input.h"

DatasetRequest series_request(Task *task, const Arguments *arguments) {
  sqlite3_value *time = argument(arguments, "arg_time");
  if (!time) task_fail(task, "the time is missing; name its column after the source");
  Role columns = {"the columns", argument(arguments, "arg_columns"), .is_required = true};
  Role predictors = {"predictors", argument(arguments, "predictors"), .is_model = true};
  return (DatasetRequest){arguments, .roles = {columns, predictors}, .time = time,
                          .time_title = "time"};
}

double read_cycle(Task *task, const Dataset *data, const Arguments *arguments) {
  sqlite3_value *value = argument(arguments, "cycle");
  if (!value || !task_ok(task)) return FIND_CYCLES;
  const char *text = sqlite3_value_type(value) == SQLITE_TEXT ? read_text(task, value) : NULL;
  if (text && sqlite3_stricmp(text, "none") == 0) return NO_CYCLE;
  double period = dataset_time_span(task, data, arguments, "cycle");
  task_amend(task, "; ", "for no cycle, give 'none'");
  return period;
}
